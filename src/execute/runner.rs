//! The Java side of execution: its sources, and their compilation against the user's JDK and JUnit.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::IoContext;
use crate::project::{Jdk, TestSuite};
use crate::{Error, Result};

macro_rules! sources {
    ($($name:literal),*) => {
        &[$((concat!($name, ".java"), include_str!(concat!("runner/", $name, ".java")))),*]
    };
}

type Sources = &'static [(&'static str, &'static str)];

const CORE: Sources = sources!(
    "Channel",
    "ClassRun",
    "Compiler",
    "Coupling",
    "Framework",
    "JvmState",
    "Limit",
    "ProjectLoader",
    "Switch",
    "SystemLoader",
    "Worker",
    // For stored verdicts.
    "ClassRewriter",
    "EntryProbes",
    "Touched",
    // For fault localization.
    "Assertions",
    "Checksum",
    "Failures",
    "Probes",
    "Trace"
);

/// A way to run tests, and the class whose presence on the classpath calls for it.
pub(super) struct Framework {
    /// The runner's class for it.
    pub name: &'static str,
    marker: &'static str,
    sources: Sources,
}

/// In order of preference.
static FRAMEWORKS: [Framework; 3] = [
    Framework { name: "Platform", marker: "org/junit/platform/launcher/Launcher.class", sources: sources!("Platform") },
    Framework { name: "JUnit4", marker: "org/junit/runner/Request.class", sources: sources!("JUnit3", "JUnit4") },
    Framework { name: "JUnit3", marker: "junit/framework/TestCase.class", sources: sources!("JUnit3") },
];

/// The compiled runner for one test suite.
pub(super) struct Runner {
    pub classes: PathBuf,
    pub framework: &'static Framework,
}

impl Runner {
    pub(super) fn for_suite(suite: &TestSuite, state_dir: &Path) -> Result<Self> {
        // Opening every jar of a large classpath is slow, and the name nearly always tells.
        let is_junit = |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().contains("junit"));
        let find = |entries: Vec<&PathBuf>| {
            FRAMEWORKS.iter().find(|framework| entries.iter().any(|entry| holds(entry, framework.marker)))
        };
        let framework = find(suite.classpath.iter().filter(is_junit).collect())
            .or_else(|| find(suite.classpath.iter().collect()))
            .ok_or_else(|| {
                Error::project(
                    "JUnit is not on the test classpath",
                    "mutility runs JUnit 3, 4, 5 and 6 tests; add one of them.",
                )
            })?;
        let classes = compile(&suite.jdk, &[CORE, framework.sources].concat(), &suite.classpath, state_dir)?;
        Ok(Self { classes, framework })
    }
}

/// The classes that need no test framework: the switch and the compiler.
pub(super) fn core(jdk: &Jdk, state_dir: &Path) -> Result<PathBuf> {
    compile(jdk, CORE, &[], state_dir)
}

/// A hash of the runner's sources, which tells results of different runners apart.
pub(crate) fn version() -> String {
    let mut hash = blake3::Hasher::new();
    for (_, text) in CORE.iter().chain(FRAMEWORKS.iter().flat_map(|framework| framework.sources)) {
        hash.update(text.as_bytes());
    }
    hash.finalize().to_hex()[..12].to_owned()
}

/// Entries joined as a classpath.
pub(super) fn classpath<'a>(entries: impl IntoIterator<Item = &'a PathBuf>) -> Result<OsString> {
    std::env::join_paths(entries).map_err(|error| {
        Error::input(
            format_args!("a path cannot be put on a classpath: {error}"),
            "Move the project to a path without `:`.",
        )
    })
}

fn holds(entry: &Path, class: &str) -> bool {
    let in_jar = || zip::ZipArchive::new(File::open(entry).ok()?).ok()?.index_for_name(class);
    entry.join(class).is_file() || in_jar().is_some()
}

fn compile(jdk: &Jdk, sources: &[(&str, &str)], libraries: &[PathBuf], state_dir: &Path) -> Result<PathBuf> {
    let names: Vec<&str> = sources.iter().map(|(name, _)| *name).collect();
    let jars: Vec<&PathBuf> = libraries.iter().filter(|entry| entry.is_file()).collect();
    let key = blake3::hash(format!("{} {jdk:?} {names:?} {jars:?}", version()).as_bytes());
    let cache = state_dir.join("runner");
    let classes = cache.join(&key.to_hex()[..16]);
    if classes.join("mutility/runner/Worker.class").is_file() {
        return Ok(classes);
    }

    fs::create_dir_all(&cache).at("create", &cache)?;
    let draft = tempfile::tempdir_in(&cache).at("write in", &cache)?;
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "-XDstringConcat=inline"]);
    javac.args(["-implicit:none", "-sourcepath", "", "-d", ".", "-cp"]).arg(classpath(libraries)?);
    for (name, text) in sources {
        let path = draft.path().join(name);
        fs::write(&path, text).at("write", &path)?;
        javac.arg(name);
    }
    let output = javac.current_dir(draft.path()).output().at("start", &jdk.tool("javac"))?;
    if !output.status.success() {
        return Err(Error::project(
            format_args!("the test runner does not compile:\n{}", String::from_utf8_lossy(&output.stderr).trim()),
            "mutility needs JDK 8 or later, and JUnit 3.8, 4.8 or later in versions that this JDK can read.",
        ));
    }
    // Another run may have got there first, with the same result. What else is there is damaged.
    if fs::rename(draft.path(), &classes).is_err() && !classes.join("mutility/runner/Worker.class").is_file() {
        fs::remove_dir_all(&classes).and_then(|()| fs::rename(draft.path(), &classes)).at("write", &classes)?;
    }
    Ok(classes)
}
