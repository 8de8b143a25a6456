//! What the corpus stores: coordinates, fault identities and outcomes, but no source text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::execute::Status;

/// A library's Maven coordinates, without a version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Library {
    /// Its group id.
    pub group: String,
    /// Its artifact id, which is also its name.
    pub artifact: String,
}

/// Which side of the evaluation a library is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// Choices may be made on it.
    Development,
    /// It is scored only for published figures.
    HoldOut,
}

impl Library {
    /// `group:artifact:version`.
    pub(super) fn coordinates(&self, version: &str) -> String {
        format!("{}:{}:{version}", self.group, self.artifact)
    }

    /// A hash of the name decides, for good: two thirds of all names are for development.
    pub fn split(&self) -> Split {
        let [a, b, c, d, ..] = *blake3::hash(self.artifact.as_bytes()).as_bytes();
        if u32::from_le_bytes([a, b, c, d]) % 3 == 0 { Split::HoldOut } else { Split::Development }
    }
}

/// The faults that one release fixed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Release {
    /// The library.
    pub library: Library,
    /// The release whose tests and sources are used.
    pub version: String,
    /// The release before it, from which method bodies are put back.
    pub previous: String,
    /// The faults.
    pub faults: Vec<Fault>,
    /// How many changed methods were not kept as faults, for each reason.
    pub rejected: BTreeMap<Rejection, usize>,
}

impl Release {
    /// Counts a rejection if it applies, and says whether it did.
    pub(super) fn rejects(&mut self, applies: bool, why: Rejection) -> bool {
        if applies {
            *self.rejected.entry(why).or_default() += 1;
        }
        applies
    }
}

/// Why a changed method is not kept as a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`description` says what each one means")]
pub enum Rejection {
    ExceptionsOnly,
    DoesNotCompile,
    NoTestFails,
    BreaksOldTests,
    SameTriggers,
    ClassIsFull,
    NotConfirmed,
    TooSlow,
}

impl Rejection {
    /// The reason in words.
    pub fn description(self) -> &'static str {
        match self {
            Self::ExceptionsOnly => "only the type or the message of an exception changed",
            Self::DoesNotCompile => "the old body does not compile in the new release",
            Self::NoTestFails => "no test fails with the old body",
            Self::BreaksOldTests => "most of the tests that fail passed in the old release",
            Self::SameTriggers => "another fault has the same trigger tests",
            Self::ClassIsFull => "the class has five faults already",
            Self::NotConfirmed => "no trigger test fails in a usable way once the old body is compiled in",
            Self::TooSlow => "its tests or its kill matrix take too long",
        }
    }
}

/// A release with one method body put back from the release before, which makes tests fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// The file, as its path in the sources jar.
    pub file: String,
    /// The method, named as in results.
    pub method: String,
    /// The lines of the faulty version that the fix changed.
    pub lines: Vec<u32>,
    /// The tests that reach the faulty file.
    pub tests: Vec<TestColumn>,
    /// The mutants of the faulty file: all of them, or a sample drawn blind to the fault.
    pub mutants: Vec<MutantRow>,
}

/// One test of a fault's kill matrix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestColumn {
    /// Its name.
    pub name: String,
    /// Whether it reveals the fault: it passes on the release and fails on the faulty version.
    pub trigger: bool,
    /// Whether the release before did not have it.
    pub new: bool,
}

/// One mutant of a fault's kill matrix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantRow {
    /// The mutant's id on the faulty version.
    pub id: u64,
    /// What became of it.
    #[serde(flatten)]
    pub status: Status,
    /// Positions in [`Fault::tests`] of the tests that reach it, sorted.
    pub covered_by: Vec<u32>,
    /// Positions in [`Fault::tests`] of the tests whose outcome it changes, sorted.
    pub killed_by: Vec<u32>,
}
