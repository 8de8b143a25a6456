//! What a localization finds, as plain data for any format.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::java::{SourceFile, Span};

/// What is ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Methods, constructors, initializers and fields.
    #[default]
    Method,
    /// Statements. One that spans several lines counts once.
    Statement,
}

impl Level {
    /// Both levels.
    pub const ALL: [Self; 2] = [Self::Method, Self::Statement];

    /// Its name in flags and messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::Statement => "statement",
        }
    }
}

/// The places of a project, in the order in which to look for the fault.
#[derive(Clone, Debug, Default)]
pub struct Localization {
    /// The technique, as `--technique` takes it.
    pub technique: String,
    /// Which of the two rankings was asked for.
    pub level: Level,
    /// The tests whose failure is explained.
    pub failing_tests: Vec<FailingTest>,
    /// How many passing tests they are compared with.
    pub passing_tests: usize,
    /// How many of the mutants ran.
    pub progress: Progress,
    /// Every method, best first.
    pub methods: Vec<Place>,
    /// Every statement, best first.
    pub statements: Vec<Place>,
    /// The files that the places are in, sorted by path.
    pub sources: Vec<SourceFile>,
    /// The failing and the passing tests, with what each executed.
    pub tests: Vec<TestRun>,
    /// If the failures seem to have several causes, the ranking for each.
    pub causes: Vec<Localization>,
    /// At most one for each cause.
    pub fixes: Vec<CandidateFix>,
    pub(crate) evidence: Evidence,
}

impl Localization {
    /// The ranking at [`Self::level`].
    pub fn ranking(&self) -> &[Place] {
        match self.level {
            Level::Method => &self.methods,
            Level::Statement => &self.statements,
        }
    }

    /// The file that `place` is in.
    pub fn source(&self, place: &Place) -> Option<&SourceFile> {
        self.source_at(&place.file)
    }

    pub(crate) fn source_at(&self, path: &str) -> Option<&SourceFile> {
        self.sources.binary_search_by(|source| source.path().cmp(path)).ok().map(|at| &self.sources[at])
    }
}

/// A change with which, in a new JVM, failing tests pass and no passing test fails. It may still be wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CandidateFix {
    /// Its file, relative to the project root.
    pub file: String,
    /// The first line that it changes.
    pub line: u32,
    /// The method that it changes.
    pub method: String,
    /// The code that it replaces.
    pub original: String,
    /// The code that goes there.
    pub replacement: String,
    /// The names of the tests that it makes pass.
    pub failing_tests: Vec<String>,
    #[serde(skip)]
    pub(crate) span: Span,
}

/// A test that fails without any mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FailingTest {
    /// `a.BTest#method`, or `a.BTest#method[3]` for a row.
    pub name: String,
    /// The exception's class and message.
    pub message: String,
}

/// A test as it ran without any mutant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestRun {
    /// `a.BTest#method`.
    pub name: String,
    /// How long it took.
    pub duration: Duration,
    /// If it fails, the exception and its frames in the project, on one line.
    pub stack_trace: Option<String>,
    /// The positions in [`Localization::statements`] of those that it executed.
    pub covered: Vec<usize>,
}

/// How many mutants a ranking rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// Those in statements that a failing test reaches.
    pub reached: usize,
    /// Those of them that are within the threshold and the budget, or else likely to change the first places.
    pub selected: usize,
    /// Those of them that ran.
    pub executed: usize,
    /// False if an interruption or a time limit ended the work early.
    pub complete: bool,
}

/// A method or a statement in a ranking.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Place {
    /// One more than the number of places that rank higher. Tied places share it, and are listed by file and line.
    pub rank: usize,
    /// How many places have this rank, itself included.
    pub tied: usize,
    /// How suspicious it is. It is finite and never rises down the ranking; its scale is the technique's.
    pub score: f64,
    /// Its file, relative to the project root.
    pub file: String,
    /// Its first line; for a method, the line of its name.
    pub line: u32,
    /// Its last line. For an `if`, a loop and the like, the last line before the statements inside.
    pub end_line: u32,
    /// The method that it is, or is in.
    pub method: String,
    /// How many of the failing tests reach it. Places that none reaches rank last.
    pub failing: usize,
    /// How many of the passing tests reach it.
    pub passing: usize,
    /// The first lines of the statements to read first, best first.
    pub lines: Vec<u32>,
    /// Why it is suspicious, in phrases with code between backticks, the strongest first.
    pub evidence: Vec<String>,
}
