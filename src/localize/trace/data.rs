//! What goes into tracing and what comes out, as plain data.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Pace;
use crate::Stop;
use crate::execute::{FailureCheck, FailureRules, TestIndex};
use crate::java::Span;
use crate::weave::Statement;

/// How much of the test classes before a failing one runs with it, to see whether it needs what those leave behind.
const PRELUDE: Duration = Duration::from_secs(5);

/// How to trace.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many JVMs run tests at once.
    pub workers: NonZeroUsize,
    /// The failing tests to explain, or all if there are none here. Each is `a.BTest#method[3]`, `a.BTest#method`
    /// or `a.BTest`, with or without the package.
    pub chosen_tests: Vec<String>,
    /// Tests that are never run, by their full names.
    pub skipped_tests: Vec<String>,
    /// Whether failures are confirmed in a JVM that is set up as the build would.
    pub compare_with_build: bool,
    /// A test that takes longer without any mutant fails with [`Ending::Timeout`].
    pub longest_test: Duration,
    /// Which passing tests are too slow to meet mutants.
    pub pace: Pace,
    /// The passing tests that a mutant has not met after this long wait until the other mutants have had their turn.
    pub turn: Duration,
    /// The most passing tests that one mutant meets. Those in the failing tests' classes go first.
    pub most_passing_tests: usize,
    /// Whether a mutant meets passing tests only if it changes a failure. One that makes a failing test pass, and has
    /// broken none of the others, then goes on to those that other mutants meet.
    pub failing_first: bool,
    /// The jobs from this position on are only tried as repairs: they meet passing tests if they make a failing one pass.
    pub first_repair: usize,
    /// Whether the files and variables that tests read are noted, as a store needs.
    pub records_inputs: bool,
    /// When to stop early.
    pub stop: Stop,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            chosen_tests: Vec::new(),
            skipped_tests: Vec::new(),
            compare_with_build: true,
            longest_test: Duration::from_secs(30),
            pace: Pace::default(),
            turn: Duration::from_secs(5),
            most_passing_tests: usize::MAX,
            failing_first: false,
            first_repair: usize::MAX,
            records_inputs: false,
            stop: Stop::default(),
        }
    }
}

impl Options {
    pub(super) fn failure_rules(&self) -> FailureRules {
        let check = match () {
            () if !self.compare_with_build => FailureCheck::None,
            () if self.chosen_tests.is_empty() => FailureCheck::Full(PRELUDE),
            () => FailureCheck::Quick,
        };
        let patience = self.longest_test + Duration::from_secs(3);
        FailureRules { limit: self.pace.first_limit(self.longest_test), patience, check }
    }
}

/// What each test executes, and how it ends, without any mutant.
#[derive(Clone, Debug, Default)]
pub struct Spectrum {
    /// The statements of all sources, by file and then by where they start.
    pub statements: Vec<Statement>,
    /// The tests, in a fixed order. A [`TestIndex`] is a position here.
    pub tests: Vec<Test>,
}

impl Spectrum {
    /// The position of the innermost statement that holds `span` of a file.
    pub fn statement_at(&self, file: usize, span: Span) -> Option<u32> {
        let started = self.statements.partition_point(|other| (other.file, other.span.start) <= (file, span.start));
        let mut earlier = (0..started).rev().take_while(|&at| self.statements[at].file == file);
        earlier.find(|&at| self.statements[at].span.contains(span)).map(|at| at as u32)
    }

    /// The tests that fail and are not set aside.
    pub fn failing(&self) -> impl Iterator<Item = (TestIndex, &Test)> {
        (0..).map(TestIndex).zip(&self.tests).filter(|(_, test)| test.is_failing())
    }
}

/// A test method, one row of a parameterized or dynamic one, or a test class that fails outside its tests.
#[derive(Clone, Debug)]
pub struct Test {
    /// `a.BTest#method`, `a.BTest#method[3]`, or the class alone.
    pub name: String,
    /// Its number, if it is a row.
    pub row: Option<u32>,
    /// The entry of [`TestSuite::classes`](crate::project::TestSuite::classes) that it was found through.
    pub class: Arc<str>,
    /// How long it took, with classes still to load.
    pub duration: Duration,
    /// How often it began a statement.
    pub work: u64,
    /// How it fails, if it does.
    pub failure: Option<Failure>,
    /// Why it counts as neither passing nor failing, if so.
    pub set_aside: Option<SetAside>,
    /// The positions in [`Spectrum::statements`] of those it began to execute, sorted.
    pub covered: Vec<u32>,
}

impl Test {
    /// Whether it fails and is not set aside.
    pub fn is_failing(&self) -> bool {
        self.failure.is_some() && self.set_aside.is_none()
    }

    /// Whether `name` stands for it, its method or its class, as in [`Options::chosen_tests`].
    pub fn is_named(&self, name: &str) -> bool {
        let is_meant =
            |own: &str| own.strip_suffix(name).is_some_and(|package| package.is_empty() || package.ends_with('.'));
        [&self.name, self.method(), self.name.split('#').next().unwrap_or_default(), &self.class]
            .into_iter()
            .any(is_meant)
    }

    /// Its name without the row, by which a JVM runs it and the other rows.
    pub(super) fn method(&self) -> &str {
        without_row(&self.name)
    }

    pub(super) fn ending(&self) -> Ending {
        self.failure.as_ref().map_or(Ending::Passed, |failure| failure.ending)
    }
}

pub(super) fn without_row(name: &str) -> &str {
    name.split_once('[').map_or(name, |(method, _)| method)
}

/// Why a test that failed is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SetAside {
    /// It is not among [`Options::chosen_tests`].
    NotChosen,
    /// It passed when it was run again.
    DoesNotRepeat,
    /// It passes after other test classes, as it does in the build.
    PassesInBuild,
    /// It blocks, or ends the JVM, so what it executed is unknown.
    LosesJvm,
}

/// How a test or an assertion ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It passed. An assertion that is not reached in a test that ends normally has passed too.
    #[default]
    Passed,
    /// An assertion failed.
    Assertion,
    /// Another exception was thrown.
    Exception,
    /// It did not end.
    Timeout,
    /// The JVM exited or ran out of memory.
    Crash,
    /// An assertion was not reached, because the test broke off.
    NotReached,
}

/// How a test fails.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// The kind of failure.
    pub ending: Ending,
    /// The exception's class, or nothing for a timeout or crash.
    pub exception: String,
    /// Its message, without identity hashes and temporary paths.
    pub message: String,
    /// The frames in the main and test sources, innermost first, starting with the root cause's.
    pub frames: Vec<Frame>,
}

/// A line of a stack trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The binary name of the class.
    pub class: String,
    /// The method's bare name.
    pub method: String,
    /// The source's path.
    pub file: String,
    /// The line, or 0.
    pub line: u32,
    /// For main code, the position in [`Spectrum::statements`] of the statement there.
    pub statement: Option<u32>,
}

/// What mutants change in tests and assertions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Impacts {
    /// The assertions that run without any mutant in the tests that mutants can meet, by test, each test's a0 first.
    pub assertions: Vec<Assertion>,
    /// One row for each job, in the jobs' order.
    pub rows: Vec<ImpactRow>,
    /// False if the work was stopped before every job had met all its tests.
    pub complete: bool,
}

/// An assertion statement, with all its executions in one test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    /// The test.
    pub test: TestIndex,
    /// Its line in a test source, or 0 for the default assertion a0, which fails if anything else ends the test.
    pub line: u32,
    /// Whether it fails without any mutant.
    pub failed: bool,
}

/// What one mutant changes. Tests in `covered_by` but in neither `unknown` nor `tests` end as without it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImpactRow {
    /// Whether it ran. If not, the rest is empty.
    pub status: RowStatus,
    /// The tests that reach it, sorted.
    pub covered_by: Vec<TestIndex>,
    /// Those of them that it did not meet, or whose outcome cannot be trusted, sorted.
    pub unknown: Vec<TestIndex>,
    /// The tests that end differently, sorted.
    pub tests: Vec<(TestIndex, Change)>,
    /// The positions in [`Impacts::assertions`] of those that end differently or check other values, sorted.
    pub assertions: Vec<(u32, Change)>,
}

/// What became of a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowStatus {
    /// Tests were run.
    Ran,
    /// No failing test reaches it.
    Unreached,
    /// It does not compile.
    Invalid,
    /// The work was stopped first, or it is a repair that would have cost too much.
    #[default]
    NotRun,
}

/// How an outcome under a mutant differs from the one without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The coarsest level at which they differ.
    pub level: Level,
    /// How it ends under the mutant.
    pub ending: Ending,
}

/// How closely two outcomes are compared, coarsest first. A change shows at `level` if `change.level <= level`.
///
/// Tests and a0 use all but [`Self::Value`]; other assertions only that and [`Self::Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Pass or fail: TraPT's type 1.
    Verdict,
    /// Also the [`Ending`].
    Kind,
    /// Also the exception's class: type 2.
    Type,
    /// Also its message: type 3.
    Message,
    /// Also its first stack frame.
    Location,
    /// Also its whole stack trace and its causes: type 4.
    Trace,
    /// The checksum of the values that an assertion checked, or whether it was reached.
    Value,
}
