//! Why a mutant goes undetected.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    /// No test runs it.
    NotReached,
    /// No test gives it a value other than the original's.
    NeverDiffers,
    /// A value differs, but nothing that the nearest tests can see does.
    Lost,
    /// A test can see a difference, and asserts nothing about it.
    NotChecked,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Explained {
    pub cause: Cause,
    /// A sentence without its full stop. Names and values from the user's tests stand between backticks.
    pub evidence: String,
    /// Where a test could be extended.
    pub test: Option<TestLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TestLine {
    /// As `a.BTest#method`.
    pub name: String,
    /// From the project's root.
    pub file: String,
    pub line: u32,
}

impl Cause {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::NotReached => "not reached",
            Self::NeverDiffers => "never differs",
            Self::Lost => "lost on the way",
            Self::NotChecked => "not checked",
            Self::Unknown => "cause unknown",
        }
    }

    pub(super) fn because(self, evidence: impl Into<String>) -> Explained {
        Explained { cause: self, evidence: evidence.into(), test: None }
    }
}

impl Explained {
    pub(crate) fn not_reached() -> Self {
        Cause::NotReached.because("no test runs this code")
    }

    /// All of it in one sentence, without a full stop.
    pub(crate) fn sentence(&self) -> String {
        let test = self.test.as_ref().map(|it| format!("; extend {}", quoted(&format!("{}:{}", it.file, it.line))));
        format!("{}; {}{}", self.cause.words(), self.evidence, test.unwrap_or_default())
    }
}

/// A name, a value or code of the user's, on one line, bounded in length, and between backticks.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    let line = Vec::from_iter(text.lines().map(str::trim)).join(" ");
    let more = if line.chars().count() > LONGEST { "…" } else { "" };
    format!("`{}{more}`", String::from_iter(line.chars().take(LONGEST)).replace('`', "\\u0060"))
}
