//! What goes into an execution and what comes out, as plain data.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stop::Stop;

/// How much of each mutant's row in the kill matrix is filled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recording {
    /// Stop at the first test that detects the mutant.
    #[default]
    FirstKill,
    /// Run every test that reaches the mutant.
    Matrix,
}

/// How to execute.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many JVMs run tests at once.
    pub workers: NonZeroUsize,
    /// How much of the kill matrix to record.
    pub recording: Recording,
    /// Go on when tests fail without any mutant. With [`Recording::Matrix`] such a test kills a
    /// mutant by passing or by failing differently; otherwise it is set aside.
    pub allow_failing_tests: bool,
    /// Tests that are never run, by name.
    pub skipped_tests: Vec<String>,
    /// Sets aside the tests that take longer than this in a warm JVM, or that cannot share one.
    pub longest_test: Option<Duration>,
    /// When to stop early.
    pub stop: Stop,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            recording: Recording::default(),
            allow_failing_tests: false,
            skipped_tests: Vec::new(),
            longest_test: None,
            stop: Stop::default(),
        }
    }
}

/// What became of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "status", content = "reason")]
pub enum Status {
    /// A test failed.
    Killed,
    /// A test did not end.
    Timeout,
    /// The JVM exited or ran out of memory.
    Crashed,
    /// Every test that reaches it passed.
    Survived,
    /// No test reaches it.
    NoCoverage,
    /// It does not compile.
    Invalid,
    /// It was not executed.
    NotRun(NotRun),
}

impl Status {
    /// Whether the tests noticed the mutant.
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout | Self::Crashed)
    }

    /// Whether the mutant shows a gap in the tests.
    pub fn is_undetected(self) -> bool {
        matches!(self, Self::Survived | Self::NoCoverage)
    }
}

/// Why a mutant was not executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotRun {
    /// It is outside the budget or below the threshold.
    Unselected,
    /// Another shard runs it.
    OtherShard,
    /// A comment, an annotation or a flag says to leave it alone.
    Suppressed,
    /// The time budget was spent first.
    OutOfTime,
    /// The user stopped the run first.
    Interrupted,
    /// No test reaches it here, but the build runs further tests that might, or tests that are set aside here.
    MissingTests,
    /// The build rewrites its class after javac, and the mutant would lack that rewriting.
    Rewritten,
}

/// A position in [`Execution::tests`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TestIndex(pub u32);

/// A test method, with all its invocations, as it ran without any mutant.
#[derive(Clone, Debug)]
pub struct Test {
    /// `a.BTest#method`, or the class alone if its methods only work when run together.
    pub name: String,
    /// The entry of [`TestSuite::classes`](crate::project::TestSuite::classes) that it was found through.
    pub class: Arc<str>,
    /// How long it takes in a warm JVM.
    pub duration: Duration,
    /// How it fails without any mutant, if it does.
    pub failure: Option<String>,
    /// Whether it was left out, so that it covers and kills nothing.
    pub set_aside: bool,
    /// The changed files whose classes its test class loads, as positions in [`Execution::files`].
    pub loads: Arc<[usize]>,
}

/// The result for one [`Job`](super::Job).
#[derive(Clone, Debug)]
pub struct Verdict {
    /// What became of it.
    pub status: Status,
    /// The tests that reach it, sorted.
    pub covered_by: Vec<TestIndex>,
    /// The tests that detect it, sorted: at most one with [`Recording::FirstKill`].
    pub killed_by: Vec<TestIndex>,
    /// The compiler's message for an invalid mutant. For any other, a line for what the sandbox refused, and one for
    /// integration tests that it has not met.
    pub detail: Option<String>,
}

impl Verdict {
    /// How the line of a [`Self::detail`] about integration tests begins.
    pub(crate) const NOT_MET: &str = "It was not judged against the integration tests";

    /// A verdict that no test had a part in.
    pub fn bare(status: Status) -> Self {
        Self { status, covered_by: Vec::new(), killed_by: Vec::new(), detail: None }
    }
}

/// The results of one execution.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The tests, in a fixed order.
    pub tests: Vec<Test>,
    /// The paths of the files that the jobs change.
    pub files: Vec<String>,
    /// One verdict for each job, in the jobs' order.
    pub verdicts: Vec<Verdict>,
}

/// Hears of progress.
pub(crate) type Tell<'a> = &'a (dyn Fn(Event) + Sync);

/// Progress, for whoever is watching. Events may come from any thread.
#[derive(Clone, Debug)]
pub enum Event {
    /// The mutants are being woven into the sources and compiled.
    Compiling,
    /// The tests are running without any mutant.
    Baseline {
        /// Test classes finished so far.
        done: usize,
        /// Test classes in all.
        total: usize,
    },
    /// A job got its verdict.
    Judged {
        /// Its position among the jobs.
        job: usize,
        /// What became of it.
        status: Status,
        /// Whether tests were run for it; other verdicts take no time.
        executed: bool,
    },
    /// The mutants are about to run.
    Planned {
        /// How many of the jobs need tests to be run.
        to_execute: usize,
    },
    /// The execution has ended, and took so many verdicts from a [`Store`](crate::store::Store).
    Reused {
        /// How many.
        verdicts: usize,
    },
    /// Something the user should know, as a sentence.
    Warning(String),
}
