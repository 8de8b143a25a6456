//! Tells which test frameworks a classpath has, and what it lacks before the JUnit Platform can run on it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::JUnit;
use crate::{Error, Result};

/// A library, known by a file in it, since jars can have any name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    PlatformCommons,
    PlatformEngine,
    Launcher,
    AnyEngine,
    JupiterApi,
    JupiterEngine,
    VintageEngine,
    JUnit3,
    JUnit4,
    /// JUnit 4.12 or later, the oldest that the Vintage engine accepts.
    RecentJUnit4,
    TestNg,
    TestNgEngine,
}

const MARKERS: [(Part, &str); 12] = [
    (Part::PlatformCommons, "org/junit/platform/commons/JUnitException.class"),
    (Part::PlatformEngine, "org/junit/platform/engine/TestEngine.class"),
    (Part::Launcher, "org/junit/platform/launcher/Launcher.class"),
    (Part::AnyEngine, "META-INF/services/org.junit.platform.engine.TestEngine"),
    (Part::JupiterApi, "org/junit/jupiter/api/Test.class"),
    (Part::JupiterEngine, "org/junit/jupiter/engine/JupiterTestEngine.class"),
    (Part::VintageEngine, "org/junit/vintage/engine/VintageTestEngine.class"),
    (Part::JUnit3, "junit/framework/TestCase.class"),
    (Part::JUnit4, "org/junit/runner/Request.class"),
    (Part::RecentJUnit4, "org/junit/runners/parameterized/TestWithParameters.class"),
    (Part::TestNg, "org/testng/TestNG.class"),
    (Part::TestNgEngine, "org/junit/support/testng/engine/TestNGTestEngine.class"),
];

/// The test frameworks on a classpath.
pub(crate) struct Frameworks(Vec<(Part, PathBuf)>);

impl Frameworks {
    pub(crate) fn on(classpath: &[PathBuf]) -> Self {
        let mut found = Vec::new();
        for entry in classpath {
            let archive = Archive::open(entry);
            let held = MARKERS.iter().filter(|(_, name)| archive.holds(name));
            found.extend(held.map(|(part, _)| (*part, entry.clone())));
        }
        Self(found)
    }

    fn has(&self, part: Part) -> bool {
        self.0.iter().any(|(own, _)| *own == part)
    }

    fn version(&self, part: Part) -> Option<String> {
        let (_, path) = self.0.iter().find(|(own, _)| *own == part)?;
        let mut manifest = String::new();
        Archive::open(path).jar?.by_name("META-INF/MANIFEST.MF").ok()?.read_to_string(&mut manifest).ok()?;
        manifest.lines().find_map(|line| Some(line.strip_prefix("Implementation-Version:")?.trim().to_owned()))
    }

    fn uses_platform(&self) -> bool {
        [Part::JupiterApi, Part::AnyEngine, Part::Launcher].into_iter().any(|part| self.has(part))
    }

    /// The JUnit that runs tests on this classpath, once it has what is [missing](Self::missing).
    pub(super) fn junit(&self) -> Option<JUnit> {
        let older = [(Part::JUnit4, JUnit::Four), (Part::JUnit3, JUnit::Three)];
        let older = older.into_iter().find_map(|(part, junit)| self.has(part).then_some(junit));
        self.uses_platform().then_some(JUnit::Platform).or(older)
    }

    /// Whether TestNG is there without the engine that runs its tests on the JUnit Platform.
    pub(super) fn has_bare_testng(&self) -> bool {
        self.has(Part::TestNg) && !self.has(Part::TestNgEngine)
    }

    /// The frameworks' names, for people.
    pub(crate) fn names(&self) -> Vec<String> {
        let legacy = if self.has(Part::RecentJUnit4) { "JUnit 4" } else { "JUnit 3 or early 4" };
        let known = [
            (Part::Launcher, "JUnit Platform"),
            (Part::JupiterEngine, "Jupiter"),
            (Part::VintageEngine, "Vintage"),
            (Part::JUnit3, legacy),
            (Part::TestNg, "TestNG"),
        ];
        let name = |(part, name): (Part, &str)| match self.version(part).filter(|_| part != Part::JUnit3) {
            Some(version) => format!("{name} {version}"),
            None => name.to_owned(),
        };
        known.into_iter().filter(|(part, _)| self.has(*part)).map(name).collect()
    }

    /// The coordinates of the jars to add, in versions that match those already there.
    ///
    /// `vintage` says whether JUnit 4 tests run beside those of the platform's other engines.
    pub(super) fn missing(&self, vintage: bool) -> Result<Vec<String>> {
        if !self.uses_platform() {
            return Ok(Vec::new());
        }
        let alone = !self.has(Part::JupiterApi) && !self.has(Part::AnyEngine);
        let vintage = (vintage || alone) && self.has(Part::RecentJUnit4);
        let wanted = [
            (true, Part::PlatformEngine, "org.junit.platform:junit-platform-engine"),
            (true, Part::Launcher, "org.junit.platform:junit-platform-launcher"),
            (self.has(Part::JupiterApi), Part::JupiterEngine, "org.junit.jupiter:junit-jupiter-engine"),
            (vintage, Part::VintageEngine, "org.junit.vintage:junit-vintage-engine"),
        ];
        let lacking = wanted.into_iter().filter(|&(needed, part, _)| needed && !self.has(part));
        lacking.map(|(_, part, name)| Ok(format!("{name}:{}", self.matching_version(part, name)?))).collect()
    }

    fn matching_version(&self, part: Part, name: &str) -> Result<String> {
        let platform = self.version(Part::PlatformEngine).or_else(|| self.version(Part::PlatformCommons));
        let version = match part {
            Part::JupiterEngine => platform.and(self.version(Part::JupiterApi)),
            // Platform 1.x goes with engines 5.x; from 6 on all parts share one number.
            Part::VintageEngine => platform.map(|v| v.strip_prefix("1.").map_or(v.clone(), |rest| format!("5.{rest}"))),
            _ => platform,
        };
        version.ok_or_else(|| {
            Error::project(
                format_args!(
                    "the tests' classpath lacks {name}, and no junit-platform-commons on it tells the version"
                ),
                "Put JUnit on the classpath with all that it depends on, or use junit-platform-console-standalone.",
            )
        })
    }
}

/// An entry of a classpath: a jar, or a folder.
pub(super) struct Archive<'a> {
    path: &'a Path,
    jar: Option<ZipArchive<BufReader<File>>>,
}

impl<'a> Archive<'a> {
    pub(super) fn open(path: &'a Path) -> Self {
        let file = File::open(path).ok().filter(|_| path.is_file());
        Self { path, jar: file.and_then(|file| ZipArchive::new(BufReader::new(file)).ok()) }
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        self.jar.as_ref().map_or_else(|| self.path.join(name).is_file(), |jar| jar.index_for_name(name).is_some())
    }
}

/// Adds to `classpath` what [`Frameworks::missing`] names, getting the jars from `fetch`.
pub(super) fn complete(
    classpath: &mut Vec<PathBuf>,
    missing: &[String],
    fetch: impl FnOnce(&[String]) -> Result<Vec<PathBuf>>,
) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    classpath.extend(fetch(missing).map_err(|error| match error.kind() {
        crate::ErrorKind::Interrupted => error,
        _ => Error::project(
            format_args!("the tests need {}, which could not be fetched: {}", missing.join(" and "), error.cause()),
            "Add that to the tests' dependencies, or give the jars with --classpath.",
        ),
    })?);
    Ok(())
}
