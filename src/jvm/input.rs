//! What tests read besides the project's code and libraries.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Part;
use super::scratch::Places;
use crate::project::{self, TestSuite};
use crate::sys::access::Lookup;

/// The starts of paths that belong to the system, and that the JVM or the C library reads by itself.
const SYSTEM: [&str; 20] = [
    "/proc/",
    "/sys/",
    "/dev/",
    "/usr/",
    "/lib",
    "/bin/",
    "/sbin/",
    "/System/",
    "/tmp/hsperfdata_",
    "/tmp/.java_pid",
    "/etc/java",
    "/etc/ld.so",
    "/etc/host",
    "/etc/resolv",
    "/etc/nsswitch",
    "/etc/gai",
    "/etc/passwd",
    "/etc/group",
    "/etc/localtime",
    "/etc/timezone",
];

/// A run that reads more is not tracked.
const MOST_INPUTS: usize = 20_000;

/// Paths are relative to the project's root if they are in its copy or its checkout, and else absolute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// What a file holds, or the names in a folder.
    Content(String),
    /// Whether there is a file or a folder, and how long the file is.
    Entry(String),
    /// Where a link leads.
    Link(String),
    /// The value of an environment variable.
    Variable(String),
    /// Which variables are set.
    VariableNames,
    /// All variables with their values, as a child process gets them.
    Environment,
    /// The day on the calendar.
    Date,
    /// Something that may differ in any run, such as the answers of a server.
    Untracked,
}

impl Input {
    pub(crate) fn part(&self) -> Part {
        Part::named(&format!("<{self:?}"))
    }
}

/// Collects the files that one JVM reads.
pub(super) struct FileInputs {
    places: Places,
    /// The JDK and the classpath, which stored verdicts depend on in any case.
    known: Vec<PathBuf>,
    /// What the present run has written, so that it reads only its own output there.
    replaced: BTreeSet<PathBuf>,
    inputs: BTreeSet<Input>,
}

impl FileInputs {
    pub(super) fn new(places: Places, suite: &TestSuite, runner: &Path) -> Self {
        let (replaced, inputs) = Default::default();
        let known =
            suite.classpath.iter().map(|entry| places.path(entry)).chain([suite.jdk.home.clone(), runner.into()]);
        Self { known: known.filter_map(|path| path.canonicalize().ok()).collect(), places, replaced, inputs }
    }

    pub(super) fn note(&mut self, lookup: Lookup<'_>) {
        let input = match lookup {
            _ if self.inputs.len().max(self.replaced.len()) >= MOST_INPUTS => Some(Input::Untracked),
            Lookup::Read { path, .. } if self.replaced.contains(path) => None,
            Lookup::Read { path, opened: true } => self.input(path, true, Input::Content),
            Lookup::Read { path, opened: false } => self.input(path, false, Input::Entry),
            Lookup::Link(path) => self.input(path, false, Input::Link),
            Lookup::Replaced(path) => {
                self.replaced.extend(self.places.original(path).map(|_| path.to_owned()));
                None
            }
            Lookup::Entry(_) | Lookup::Moving(_) => None,
        };
        self.inputs.extend(input);
    }

    /// What has been read since the last call.
    pub(super) fn take(&mut self) -> BTreeSet<Input> {
        self.replaced.clear();
        std::mem::take(&mut self.inputs)
    }

    /// For a real path that was `opened`, or else only asked about.
    fn input(&self, path: &Path, opened: bool, kind: fn(String) -> Input) -> Option<Input> {
        let is_system = |text: &str| SYSTEM.iter().any(|start| text.starts_with(start));
        // To find a real path, a program asks about each folder on the way.
        let is_on_the_way = !opened && self.known.iter().chain([&self.places.dir]).any(|it| it.starts_with(path));
        if is_on_the_way || self.known.iter().any(|known| path.starts_with(known)) {
            return None;
        }
        let (original, contents) = (self.places.original(path)?, &self.places.contents);
        let name = match original.to_str() {
            None => return Some(Input::Untracked),
            Some(_) if contents.holds(&original) => project::relative(&contents.root, &original),
            Some(text) => Some(text.to_owned()).filter(|text| !is_system(text))?,
        };
        Some(kind(name))
    }
}
