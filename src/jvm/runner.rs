//! The Java side of execution: its sources, and their compilation against the user's JDK and test framework.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::IoContext;
use crate::project::{self, JUnit, Jdk, TestSuite};
use crate::{Error, Result};

macro_rules! sources {
    ($($name:literal),*) => {
        &[$((concat!($name, ".java"), include_str!(concat!("runner/", $name, ".java")))),*]
    };
}

type Sources = &'static [(&'static str, &'static str)];

const CORE: Sources = sources!(
    "Channel",
    "ChildVisits",
    "ClassRun",
    "Compiler",
    "ContextOwner",
    "Coupling",
    "Databases",
    "Framework",
    "GroupExpression",
    "JvmState",
    "Limit",
    "Message",
    "MethodFilter",
    "MissedClasses",
    "ProjectLoader",
    "SoleSwitch",
    "SpringContexts",
    "Strays",
    "Switch",
    "SystemLoader",
    "TestNames",
    "TestNgCoupling",
    "Worker",
    // For telling whether warm classes are as good as new.
    "Beans",
    "Cell",
    "InitializerProbes",
    "Nature",
    "Peek",
    "Snapshot",
    "Statics",
    "TableRows",
    // For stored verdicts.
    "ClassRewriter",
    "EntryProbes",
    "Environment",
    "Touched",
    // For suggested tests.
    "Observer",
    "Comparison",
    "Later",
    "MockCalls",
    "WebResults",
    // For fault localization.
    "Assertions",
    "Checksum",
    "Failures",
    "Probes",
    "Trace"
);

/// For tests that the build runs on the module path.
const MODULAR: Sources = &[("ModuleLayers.java", include_str!("runner/modular/ModuleLayers.java"))];

/// A way to run tests.
pub(crate) struct Framework {
    /// The runner's class for it.
    pub name: &'static str,
    sources: Sources,
}

static PLATFORM: Framework =
    Framework { name: "Platform", sources: sources!("DirectArguments", "PlainJupiter", "Platform", "SwitchedOff") };
static JUNIT_4: Framework = Framework { name: "JUnit4", sources: sources!("JUnit3", "JUnit4") };
static JUNIT_3: Framework = Framework { name: "JUnit3", sources: sources!("JUnit3") };
static TESTNG: Framework = Framework { name: "TestNg", sources: sources!("TestNg") };

/// The compiled runner for one test suite.
pub(crate) struct Runner {
    pub classes: PathBuf,
    pub framework: &'static Framework,
}

impl Runner {
    pub(crate) fn for_suite(suite: &TestSuite, state_dir: &Path) -> Result<Self> {
        let junit = suite.junit.map(|junit| match junit {
            JUnit::Platform => &PLATFORM,
            JUnit::Four => &JUNIT_4,
            JUnit::Three => &JUNIT_3,
        });
        let has_vintage = suite.classpath.iter().any(|entry| entry.to_string_lossy().contains("junit-vintage-engine"));
        let vintage = (suite.junit == Some(JUnit::Platform) && has_vintage).then_some(&JUNIT_4);
        // Each hands on to the next the classes that are not its own.
        let frameworks: Vec<_> = suite.testng.then_some(&TESTNG).into_iter().chain(junit).chain(vintage).collect();
        let &framework = frameworks
            .first()
            .ok_or_else(|| Error::project("the tests have no framework", "Add JUnit or TestNG to their classpath."))?;
        let core = CORE.iter().chain(MODULAR.iter().filter(|_| suite.is_modular));
        let sources: Vec<_> = core.chain(frameworks.iter().flat_map(|it| it.sources)).copied().collect();
        Ok(Self { classes: compile(&suite.jdk, &sources, &suite.classpath, state_dir)?, framework })
    }

    /// Fills `folder` with what woven classes need in a process that has no runner on its classpath, and with the
    /// file in which `ChildVisits.java` collects their coverage.
    pub(crate) fn equip_children(&self, folder: &Path) -> Result<()> {
        let [from, to] = [&*self.classes, folder].map(|top| top.join("mutility/runner"));
        fs::create_dir_all(&to).and_then(|()| fs::write(to.join("child-visits"), "")).at("write in", folder)?;
        for name in ["Switch.class", "Switch$Runaway.class", "Limit.class", "ChildVisits.class"] {
            fs::copy(from.join(name), to.join(name)).at("write in", folder)?;
        }
        Ok(())
    }
}

/// The classes that need no test framework: the switch and the compiler.
pub(crate) fn core(jdk: &Jdk, state_dir: &Path) -> Result<PathBuf> {
    compile(jdk, CORE, &[], state_dir)
}

/// A hash of the runner's sources, which tells results of different runners apart.
pub(crate) fn version() -> String {
    let mut hash = blake3::Hasher::new();
    for (_, text) in
        CORE.iter().chain(MODULAR).chain([&PLATFORM, &JUNIT_4, &TESTNG].iter().flat_map(|framework| framework.sources))
    {
        hash.update(text.as_bytes());
    }
    hash.finalize().to_hex()[..12].to_owned()
}

/// Entries joined as a classpath.
pub(crate) fn classpath<'a>(entries: impl IntoIterator<Item = &'a PathBuf>) -> Result<OsString> {
    std::env::join_paths(entries).map_err(|error| {
        Error::input(
            format_args!("a path cannot be put on a classpath: {error}"),
            "Move the project to a path without `:`.",
        )
    })
}

fn compile(jdk: &Jdk, sources: &[(&str, &str)], libraries: &[PathBuf], state_dir: &Path) -> Result<PathBuf> {
    let names: Vec<&str> = sources.iter().map(|(name, _)| *name).collect();
    let jars: Vec<_> = libraries.iter().filter(|entry| entry.is_file()).collect();
    // Projects with the same test framework share a runner. Its jars are nearly always named after it.
    let is_framework = |jar: &&&PathBuf| {
        let name = jar.file_name().unwrap_or_default().to_string_lossy();
        name.contains("junit") || name.contains("testng")
    };
    let frameworks: Vec<_> = jars.iter().filter(is_framework).copied().collect();
    let contents = frameworks.iter().map(|jar| fs::read(jar).map(|bytes| blake3::hash(&bytes)).at("read", jar));
    let others = if frameworks.is_empty() { jars } else { Vec::new() };
    let key = format!("{} {jdk:?} {names:?} {:?} {others:?}", version(), contents.collect::<Result<Vec<_>>>()?);
    project::shared_folder(state_dir, blake3::hash(key.as_bytes()), "mutility/runner/Worker.class", |classes| {
        let mut javac = jdk.javac();
        javac.args(["-J-XX:+UseSerialGC", "-proc:none", "-nowarn"]);
        javac.args(["-XDstringConcat=inline", "-implicit:none", "-sourcepath", "", "-d", ".", "-cp"]);
        javac.arg(classpath(libraries)?);
        for (name, text) in sources {
            let path = classes.join(name);
            fs::write(&path, text).at("write", &path)?;
            javac.arg(name);
        }
        let output = javac.current_dir(classes).output().at("start", &jdk.tool("javac"))?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::project(
            format_args!("the test runner does not compile:\n{}", String::from_utf8_lossy(&output.stderr).trim()),
            "mutility needs JDK 8 or later, and JUnit 3.8, 4.8 or TestNG 6.1 or later in a version that this JDK can read.",
        ))
    })
}
