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
    /// A sentence without its full stop. It may hold values from the user's tests.
    pub evidence: String,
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
        Explained { cause: self, evidence: evidence.into() }
    }
}
