//! Runs mutants against a project's tests.
//!
//! A `Session` weaves and compiles its jobs (`build`), and runs the tests without mutants (`baseline`). Then it
//! judges any job on request: `plan` chooses the tests, and `judge` climbs the `ladder` of isolation with one `trial`
//! after another until the verdict is sure.

mod baseline;
mod build;
mod footprint;
mod janitor;
mod judge;
mod ladder;
mod lane;
mod lanes;
mod observe;
mod outcome;
mod pass;
mod plan;
mod refusals;
mod risky_methods;
mod scope;
mod session;
mod settle;
#[cfg(test)]
mod tests;
pub mod trace;
mod trial;
mod work_dir;
mod workspace;

pub(crate) use footprint::Footprint;
pub(crate) use judge::Judgement;
pub(crate) use outcome::Tell;
pub use outcome::{Event, NotRun, Options, Recording, Status};
#[doc(hidden)]
pub use outcome::{Execution, Test, TestIndex, Verdict};
pub(crate) use scope::{ClassName, Scope};
pub(crate) use session::{Reach, Recorders, Session};

#[doc(hidden)]
pub use crate::weave::Job;
