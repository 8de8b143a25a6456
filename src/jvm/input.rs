//! What tests read besides the project's code and libraries.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Part;
use super::scratch::Places;
use crate::project::{self, TestSuite};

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

/// Paths are relative to the project's root if they are in its copy or its checkout, and else absolute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// What a file holds, or the names in a folder.
    Content(String),
    /// Whether there is a file or a folder, and how long the file is.
    Entry(String),
    /// The value of an environment variable.
    Variable(String),
    /// Which variables are set.
    VariableNames,
    /// All variables with their values, as a child process gets them.
    Environment,
    /// Something that may differ in any run, such as the answers of a server.
    Untracked,
}

impl Input {
    pub(crate) fn part(&self) -> Part {
        Part::named(&format!("<{self:?}"))
    }
}

/// Tells which of the paths that one JVM reads are inputs.
pub(super) struct InputPaths {
    places: Places,
    /// The JDK and the classpath, which stored verdicts depend on in any case.
    known: Vec<PathBuf>,
}

impl InputPaths {
    pub(super) fn new(places: Places, suite: &TestSuite, runner: &Path) -> Self {
        let known =
            suite.classpath.iter().map(|entry| places.path(entry)).chain([suite.jdk.home.clone(), runner.into()]);
        Self { known: known.filter_map(|path| path.canonicalize().ok()).collect(), places }
    }

    /// For a real path that was `opened`, or else only asked about.
    pub(super) fn input(&self, path: &Path, opened: bool) -> Option<Input> {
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
        Some(if opened { Input::Content(name) } else { Input::Entry(name) })
    }
}
