//! A team's own history as a source of faults.

mod commit;
mod mine;
mod repository;

pub(super) use commit::Commit;
pub use mine::Tally;
pub use repository::{Commits, Repository};
