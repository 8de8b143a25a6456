//! A team's own history as a source of faults.

mod commit;
mod mine;
mod repository;

pub(super) use commit::Commit;
pub(crate) use mine::Tally;
pub(crate) use repository::{Commits, Repository};
