//! Runs mutants against a project's tests.

mod outcome;

pub use outcome::{Event, Execution, Job, NotRun, Options, Recording, Status, Test, TestIndex, Verdict};
