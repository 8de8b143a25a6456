//! Runs mutants against a project's tests.
//!
//! A `Session` weaves and compiles its jobs (`build`), and runs the tests without mutants (`baseline`). Then it
//! judges any job on request: `plan` chooses the tests, and `judge` climbs the `ladder` of isolation with one `trial`
//! after another until the verdict is sure. Fault localization has it observe jobs instead.

mod baseline;
mod build;
mod dependencies;
mod dependent;
mod footprint;
mod instrument;
mod janitor;
mod judge;
mod ladder;
mod lane;
mod lanes;
mod observation;
mod observe;
mod opening;
mod outcome;
mod pass;
mod plain_compiler;
mod plan;
mod recorders;
mod refusals;
mod rewriting;
mod risky_methods;
mod scope;
mod session;
mod setting;
mod settle;
mod test_compiler;
#[cfg(test)]
mod tests;
mod trial;
mod weaving;
mod work_dir;
mod workspace;
mod woven_cache;

pub(crate) use build::{Build, is_compiled_by};
pub(crate) use footprint::Footprint;
pub(crate) use judge::Judgement;
pub(crate) use ladder::Isolation;
pub(crate) use lane::Lane;
pub(crate) use opening::ClassTrace;
pub(crate) use outcome::Tell;
pub use outcome::{Event, NotRun, Options, Recording, Status};
#[doc(hidden)]
pub use outcome::{Execution, Test, TestIndex, Verdict};
pub(crate) use plain_compiler::PlainCompiler;
pub(crate) use recorders::{FailureCheck, FailureRules, Recorders, StatementProbes};
pub(crate) use rewriting::is_numbered;
pub(crate) use scope::{ClassName, Scope};
pub(crate) use session::{Reach, Session};
pub(crate) use setting::Setting;
pub(crate) use test_compiler::{TestClasses, TestCompiler};
pub(crate) use weaving::Weaving;

#[doc(hidden)]
pub use crate::weave::Job;
