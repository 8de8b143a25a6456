//! What the corpus stores: coordinates, fault identities and outcomes, but no source text.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Sheet;
use crate::execute::Status;

/// A library's Maven coordinates without a version, or the name of a git history.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Library {
    /// Its group id; empty for a git history.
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

    /// Whether it is a git history, whose sources cannot be fetched.
    pub fn is_history(&self) -> bool {
        self.group.is_empty()
    }

    /// A hash of the name decides, for good: two thirds of all names are for development.
    pub fn split(&self) -> Split {
        let [a, b, c, d, ..] = *blake3::hash(self.artifact.as_bytes()).as_bytes();
        if u32::from_le_bytes([a, b, c, d]) % 3 == 0 { Split::HoldOut } else { Split::Development }
    }
}

/// The faults that one release or commit fixed.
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
    /// Some changed methods whose old bodies break no test.
    #[serde(default)]
    pub controls: Vec<Control>,
    /// The tests that were too slow to take part. The next release does not try them unless they have changed.
    #[serde(default)]
    pub slow_tests: BTreeSet<String>,
    /// What mining it took, the build included.
    #[serde(default)]
    pub cpu_seconds: Option<u32>,
}

impl Release {
    pub(super) fn new(library: &Library, version: &str, previous: &str) -> Self {
        Self {
            library: library.clone(),
            version: version.to_owned(),
            previous: previous.to_owned(),
            faults: Vec::new(),
            rejected: BTreeMap::new(),
            controls: Vec::new(),
            slow_tests: BTreeSet::new(),
            cpu_seconds: None,
        }
    }

    /// `artifact version`.
    pub fn name(&self) -> String {
        format!("{} {}", self.library.artifact, self.version)
    }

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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fault {
    /// The file, as its path in the sources jar or from the project's root.
    pub file: String,
    /// The method, named as in results.
    pub method: String,
    /// The lines of the faulty version that the fix changed.
    pub lines: Vec<u32>,
    /// The tests that reach the faulty file.
    pub tests: Vec<TestColumn>,
    /// The mutants of the faulty file: all of them, or a sample drawn blind to the fault.
    pub mutants: Vec<MutantRow>,
    /// The highest id that the sample may hold: `u64::MAX` if it is all mutants.
    #[serde(default)]
    pub sampled_to: u64,
    /// When the file's members changed, if that is known.
    #[serde(default)]
    pub recency: Option<Recency>,
    /// The mutants' features, if the source cannot be fetched again.
    #[serde(default)]
    pub sheet: Option<Sheet>,
}

/// For each member that changed lately, how many versions of its file ago. 0 is the version before the fix, so the
/// fix itself, and with it the old body's being put back, has no part in it.
pub(crate) type Recency = BTreeMap<String, u8>;

/// A changed method whose old body tests reach and pass with. It is as old as a faulty method, but not known to be wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    /// As in a [`Fault`].
    pub file: String,
    /// As in a [`Fault`].
    pub method: String,
    /// As in a [`Fault`].
    pub recency: Option<Recency>,
    /// As in a [`Fault`].
    pub sheet: Option<Sheet>,
}

/// The kill matrix of a whole library, with no fault put back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Whole {
    /// The library.
    pub library: Library,
    /// The release.
    pub version: String,
    /// How many mutants the release has. If the files below have fewer, they are a sample of its files.
    pub all_mutants: usize,
    /// The tests that reach any of the files.
    pub tests: Vec<TestColumn>,
    /// Files with all their mutants.
    pub files: Vec<WholeFile>,
}

/// One file's part of a [`Whole`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WholeFile {
    /// As in a [`Fault`].
    pub file: String,
    /// Their tests are positions in [`Whole::tests`].
    pub mutants: Vec<MutantRow>,
    /// As in a [`Fault`].
    pub sheet: Option<Sheet>,
}

/// One test of a fault's kill matrix.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestColumn {
    /// Its name.
    pub name: String,
    /// Whether it reveals the fault: it passes on the release and fails on the faulty version.
    pub trigger: bool,
    /// Whether the release before did not have it.
    pub new: bool,
    /// What it takes in a warm JVM, in microseconds. Format 1 lacks it.
    #[serde(default)]
    pub micros: Option<u32>,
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
    /// Those of `covered_by` whose run without mutants showed that it would change no value. Format 1 lacks it.
    #[serde(default)]
    pub unchanged_in: Option<Vec<u32>>,
    /// The CPU time of running all the tests that reach it, in microseconds. Format 1 lacks it.
    #[serde(default)]
    pub micros: Option<u32>,
}

impl MutantRow {
    /// A row that no test has a part in.
    pub(super) fn bare(id: u64, status: Status) -> Self {
        Self { id, status, covered_by: Vec::new(), killed_by: Vec::new(), unchanged_in: None, micros: None }
    }
}

/// A time as it is stored: more than two digits would be noise, which does not compress.
pub(super) fn micros(time: Duration) -> u32 {
    let micros = u32::try_from(time.as_micros()).unwrap_or(u32::MAX).max(1);
    micros - micros % 10u32.pow(micros.ilog10().saturating_sub(1))
}
