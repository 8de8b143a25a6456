//! A compiled project as plain data. All paths are absolute.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::level::for_tests;
use super::{Confinement, Layout, Secrets, TestReports};

/// A project whose main code and tests have been compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Project {
    /// The folder that source paths in results are relative to.
    pub root: PathBuf,
    /// Where mutility keeps what it writes.
    pub state_dir: PathBuf,
    /// The modules, each after those it depends on. One whose build runs tests in several ways
    /// appears once more for each further way, with only those tests, and so does each
    /// later version of multi-release code.
    pub modules: Vec<Module>,
    /// Where mutility departs from the build, in sentences for the user.
    pub warnings: Vec<String>,
    /// The files and folders outside the root that tests need: modules, and what they reach through `..`.
    pub surroundings: Vec<PathBuf>,
    /// Where the build reports the tests that it has run.
    #[serde(default)]
    pub test_reports: Vec<TestReports>,
    /// The integration tests that wait for `--integration-tests`.
    #[serde(default)]
    pub held_tests: Vec<HeldTests>,
    /// What the user says about the sandbox that tests run in.
    #[serde(skip)]
    pub confinement: Confinement,
    /// The values that messages about the project must not show.
    #[serde(skip)]
    pub secrets: Secrets,
}

impl Project {
    pub(super) fn new(layout: &Layout, modules: Vec<Module>) -> Self {
        let (root, state_dir) = (layout.root.clone(), layout.state_dir.clone());
        Self {
            root,
            state_dir,
            modules,
            warnings: Vec::new(),
            surroundings: Vec::new(),
            test_reports: Vec::new(),
            held_tests: Vec::new(),
            confinement: Confinement::default(),
            secrets: Secrets::default(),
        }
    }

    /// The tests of each module that has any.
    pub(crate) fn suites(&self) -> impl Iterator<Item = &TestSuite> + Clone {
        self.modules.iter().filter_map(|module| module.tests.as_ref())
    }

    /// How the sources of one of its suites are compiled, if that is as their module's main code is but for the level.
    pub(crate) fn test_compilation(&self, suite: &TestSuite) -> Compilation {
        let is_own = |module: &&Module| module.tests.as_ref().is_some_and(|tests| std::ptr::eq(tests, suite));
        let main = self.modules.iter().find(is_own).and_then(|module| module.main.as_ref());
        Compilation {
            jdk: suite.jdk.clone(),
            source_roots: Vec::new(),
            classes: main.map(|main| &main.classes).or(suite.classpath.first()).cloned().unwrap_or_default(),
            classpath: suite.classpath.clone(),
            encoding: main.and_then(|main| main.encoding.clone()),
            options: for_tests(main.map_or(&[], |main| &main.options), suite),
        }
    }

    /// The folders of the sources that tests on this `classpath` can reach.
    pub(crate) fn source_roots_on(&self, classpath: &[PathBuf]) -> Vec<&PathBuf> {
        let mains = self.modules.iter().filter_map(|module| module.main.as_ref());
        mains.filter(|main| classpath.contains(&main.classes)).flat_map(|main| &main.source_roots).collect()
    }

    /// The top folder of the git repository that the project is in.
    pub(crate) fn repository(&self) -> Option<&Path> {
        self.root.ancestors().find(|folder| folder.join(".git").exists())
    }
}

/// Integration tests that need more than a JVM.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeldTests {
    /// One of their classes.
    pub example: String,
    /// What they would run on.
    pub classpath: Vec<PathBuf>,
}

/// One unit of compilation, with the tests that belong to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Module {
    /// Its folder relative to the project root, with `/`; empty for the root itself.
    pub name: String,
    /// How its main code is compiled, if it has any.
    pub main: Option<Compilation>,
    /// How its tests run, if it has any.
    pub tests: Option<TestSuite>,
}

/// How a module's main code is compiled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// The JDK whose compiler is used.
    pub jdk: Jdk,
    /// The folders of handwritten Java sources.
    pub source_roots: Vec<PathBuf>,
    /// The folder of compiled classes. Test classpaths name it by this very path.
    pub classes: PathBuf,
    /// What the sources are compiled against, without `classes`.
    pub classpath: Vec<PathBuf>,
    /// The encoding that the build's compiler reads the sources in, if that is known.
    pub encoding: Option<String>,
    /// Options for javac that decide what the code means: language level, `-parameters`,
    /// annotation processors. None names an output folder, the classpath, the encoding or lint.
    pub options: Vec<String>,
}

impl Compilation {
    /// The build's class file with this path. Groovy's compiler has a folder of its own for the Java sources that it takes.
    pub(crate) fn class_file(&self, path: &Path) -> Option<PathBuf> {
        [&self.classes].into_iter().chain(&self.classpath).map(|it| it.join(path)).find(|it| it.is_file())
    }
}

/// How a module's tests run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestSuite {
    /// The JDK they run on.
    pub jdk: Jdk,
    /// The JUnit that runs them, if any does.
    pub junit: Option<JUnit>,
    /// Whether TestNG runs those that are written for it.
    pub testng: bool,
    /// Whether the build runs them after its unit tests, as Failsafe does.
    pub is_integration: bool,
    /// Whether the build keeps test classes apart by starting new JVMs, as with `reuseForks=false`.
    #[serde(default)]
    pub forks_for_classes: bool,
    /// Whether the build runs them on the module path.
    #[serde(default)]
    pub is_modular: bool,
    /// The binary names of the classes that may hold tests, sorted.
    pub classes: Vec<String>,
    /// The whole classpath, in order. With the JUnit Platform on it, it has a matching launcher
    /// and engines too. Folders hold the project's own code; jars hold libraries.
    pub classpath: Vec<PathBuf>,
    /// Arguments for the JVM, system properties included. Their values must never be shown or stored.
    pub jvm_args: Vec<String>,
    /// Variables added to the environment. Their values must never be shown or stored.
    pub environment: Vec<(String, String)>,
    /// The folder they run in.
    pub working_dir: PathBuf,
    /// Tag expressions, categories or groups; if there are any, only tests that match one run.
    pub included_tags: Vec<String>,
    /// Tag expressions, categories or groups whose tests do not run.
    pub excluded_tags: Vec<String>,
}

/// The newest of JUnit's interfaces that a suite has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JUnit {
    /// JUnit 3.
    Three,
    /// JUnit 4, which also runs the tests of JUnit 3.
    Four,
    /// The JUnit Platform, with whatever engines are on the classpath.
    Platform,
}

/// An installed Java Development Kit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jdk {
    /// The folder that holds `bin/java` and `bin/javac`.
    pub home: PathBuf,
    /// Its feature release, such as 17.
    pub release: u32,
}

impl Jdk {
    /// The path of one of its programs, such as `javac`.
    pub fn tool(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }
}
