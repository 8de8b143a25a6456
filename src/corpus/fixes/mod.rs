//! Fixes from git histories, each with the features that the project's methods had just before it.
//!
//! Nothing is built or run for these, so there are many. They teach the risk model.

mod mine;
mod record;
#[cfg(test)]
mod tests;

pub(crate) use mine::{FixMiner, Wanted};
pub(crate) use record::{Fix, Fixes};
