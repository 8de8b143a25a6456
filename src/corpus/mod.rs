//! Real faults, mined from consecutive releases or commits, with the kill matrices of their classes.
//!
//! An `edition` is a release (`published`) or a commit (`git`) beside the one before it. `mine` finds its faults,
//! `matrix` runs their mutants, and `labels` joins the stored outcomes with features.

mod addition;
pub(crate) mod compare;
mod edition;
mod extend;
mod file;
mod fixes;
mod git;
mod history;
mod labels;
mod lineage;
mod localization;
mod manifest;
mod materials;
mod matrix;
mod mine;
mod miner;
mod published;
mod record;
mod reversion;
mod sample;
mod sharing;
mod sheet;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod whole;
mod workbench;

pub(crate) use fixes::{Fix, FixMiner, Fixes, Wanted};
pub(crate) use git::{Commits, Repository, Tally};
pub(crate) use labels::{Case, Expense, KillMatrix, Labeller, Subject};
pub(crate) use lineage::Lineage;
#[cfg(test)]
pub(crate) use localization::Defect;
pub(crate) use localization::{FaultyLine, Replayed, Solved, USUAL_EFFORT, record};
pub(crate) use manifest::MANIFEST;
pub use manifest::Series;
pub use materials::Materials;
pub(crate) use miner::{Miner, Mining};
pub(crate) use record::Recency;
pub use record::{Control, Fault, Library, MutantRow, Rejection, Release, Split, TestColumn, Whole, WholeFile};
pub use sheet::Sheet;
pub use store::load;
pub use workbench::unpack;
