//! Finds the classes that are tested less well than similar code elsewhere in the project.
//!
//! Each class is held out, and the others teach which kinds of mutant this project's tests detect.

mod compare;
mod predict;
mod result;
#[cfg(test)]
mod tests;

pub(crate) use compare::{Comparison, FEWEST_CLASSES, FEWEST_MUTANTS, compare};
pub(crate) use predict::{Evidence, chances};
pub use result::{Audit, ClassAudit, Flag, Suspect};
