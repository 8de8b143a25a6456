//! Real faults, mined from consecutive releases, with the kill matrices of their classes.

pub mod compare;
mod history;
mod labels;
mod localization;
mod manifest;
mod materials;
mod mine;
mod record;
mod reversion;
mod store;
#[cfg(test)]
mod tests;
mod workbench;

pub(crate) use labels::{Case, KillMatrix, Subject};
#[cfg(test)]
pub(crate) use localization::Defect;
pub(crate) use localization::Solved;
pub use localization::{FaultyLine, USUAL_EFFORT, record};
pub use manifest::{MANIFEST, Series};
pub use materials::Materials;
pub use mine::{Miner, Mining};
pub use record::{Fault, Library, MutantRow, Rejection, Release, Split, TestColumn};
pub use store::load;
pub use workbench::unpack;
