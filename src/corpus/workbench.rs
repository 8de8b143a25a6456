//! One release unpacked and built, on which faults are put back.

use std::fs;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};

use super::materials::Archive;
use super::{Fault, Materials, Release, Series};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::project::{self, Dependencies, Jdk, ManualBuild, Project};
use crate::{Error, Result, Stop};

/// Tests that read files by path expect Maven's layout.
const TEST_SOURCES: &str = "src/test/java";
const TEST_RESOURCES: &str = "src/test/resources";
/// Old tests are ambiguous against the overloads of newer JDKs.
const LANGUAGE: [&str; 2] = ["--release", "8"];
/// How often test sources that do not compile are left out before a release is given up.
const MOST_RETREATS: usize = 8;

pub(super) struct Workbench {
    /// The main sources of a published release lie directly in its root, so that their paths are those in the jar.
    pub project: Project,
    dir: PathBuf,
}

impl Workbench {
    pub(super) fn new(series: &Series, version: &str, tests: &Archive, dir: &Path, stop: &Stop) -> Result<Self> {
        let build = Self::unpack(series, version, tests, dir)?;
        Ok(Self::of(compile(&build, stop)?, dir))
    }

    /// For a project that is built already. `dir` is for the faulty classes.
    pub(super) fn of(project: Project, dir: &Path) -> Self {
        Self { project, dir: dir.to_owned() }
    }

    fn unpack(series: &Series, version: &str, tests: &Archive, dir: &Path) -> Result<ManualBuild> {
        let root = dir.join("project");
        let globs: Result<Vec<Glob>, _> = series.leave_out.iter().map(|glob| Glob::new(glob)).collect();
        let left_out =
            globs.and_then(GlobSet::new).map_err(|error| Error::input(error, "Fix `leave-out` in the manifest."))?;
        for (name, bytes) in &Archive::fetch(&series.library(), version, "sources")?.0 {
            write_file(&root, name, bytes)?;
        }
        for (name, bytes) in tests.0.iter().filter(|(name, _)| !left_out.is_match(name)) {
            write_file(&root.join(if name.ends_with(".java") { TEST_SOURCES } else { TEST_RESOURCES }), name, bytes)?;
        }
        // With no names to look up, a test or a mutant that reaches for the network fails at once.
        write_file(dir, "hosts", b"127.0.0.1 localhost\n")?;
        let no_network = format!("-Djdk.net.hosts.file={}", dir.join("hosts").display());

        let jars = project::resolve(&[series.library().coordinates(version)], Dependencies::Test)?;
        let language = series.javac_args.clone().unwrap_or_else(|| LANGUAGE.map(String::from).into());
        Ok(ManualBuild {
            state_dir: dir.join("state"),
            sources: vec![root.clone()],
            tests: vec![root.join(TEST_SOURCES)],
            test_resources: vec![root.join(TEST_RESOURCES)],
            classpath: jars.into_iter().skip(1).collect(),
            encoding: Some("UTF-8".to_owned()),
            javac_args: [language, vec!["-proc:none".to_owned()]].concat(),
            jvm_args: series.jvm_args.iter().cloned().chain([no_network]).collect(),
            root,
            ..ManualBuild::default()
        })
    }

    /// Those of the `tests` that were built, under their paths in the project.
    pub(super) fn test_sources(&self, tests: &Archive) -> Result<Vec<SourceFile>> {
        let moved =
            |source: SourceFile| SourceFile::from_text(format!("{TEST_SOURCES}/{}", source.path()), source.text());
        Ok(tests.sources()?.into_iter().map(moved).filter(|it| self.project.root.join(it.path()).exists()).collect())
    }

    /// The release with one file replaced, and with only the test classes that `wanted` accepts.
    pub(super) fn with_fault(
        &self,
        faulty: &SourceFile,
        wanted: impl Fn(&str) -> bool,
        stop: &Stop,
    ) -> Result<Project> {
        let dir = tempfile::tempdir_in(&self.dir).at("write in", &self.dir)?.keep();
        write_file(&dir.join("src"), faulty.path(), faulty.text().as_bytes())?;
        let mut project = self.project.clone();
        let path = project.root.join(faulty.path());
        let mut compilations = project.modules.iter_mut().filter_map(|module| module.main.as_mut());
        let main = compilations.find(|main| main.source_roots.iter().any(|root| path.starts_with(root)));
        let main = main.ok_or_else(|| {
            Error::project(format_args!("the build does not compile {}", faulty.path()), "See `mutility doctor`.")
        })?;
        // The faulty classes go in front of the fixed ones.
        let fixed = std::mem::replace(&mut main.classes, dir.join("classes"));
        main.classpath.insert(0, fixed.clone());
        main.compile(&[dir.join("src").join(faulty.path())], stop)?;
        for tests in project.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
            if let Some(position) = tests.classpath.iter().position(|entry| *entry == fixed) {
                tests.classpath.insert(position, dir.join("classes"));
            }
            tests.classes.retain(|class| wanted(class));
        }
        Ok(project)
    }
}

fn compile(build: &ManualBuild, stop: &Stop) -> Result<Project> {
    let (jdk, tests) = (Jdk::find()?, build.root.join(TEST_SOURCES));
    without_broken_tests(|file| file.starts_with(&tests), || build.build(&jdk, stop))
}

/// Builds again without the test sources that do not compile. Some need an older JDK, or libraries that are not given.
pub(super) fn without_broken_tests(
    is_test: impl Fn(&Path) -> bool,
    build: impl Fn() -> Result<Project>,
) -> Result<Project> {
    let mut retreats = 0..MOST_RETREATS;
    loop {
        match build() {
            Err(error) if retreats.next().is_some() && remove_blamed_tests(&error, &is_test) => {}
            built => return built,
        }
    }
}

/// Removes the test sources in which javac found errors, and says whether there were any.
pub(super) fn remove_blamed_tests(error: &Error, is_test: impl Fn(&Path) -> bool) -> bool {
    let files = error.cause().lines().filter_map(|line| Some(line.split_once(": error: ")?.0.rsplit_once(':')?.0));
    let tests = files.map(|file| Path::new(file.trim())).filter(|file| is_test(file));
    tests.filter(|file| fs::remove_file(file).is_ok()).count() > 0
}

/// Writes the release into `dir` with the fault in it, and builds it.
pub fn unpack(series: &Series, release: &Release, fault: &Fault, dir: &Path) -> Result<(ManualBuild, Project)> {
    let tests = Archive::fetch(&release.library, &release.version, "test-sources")?;
    let build = Workbench::unpack(series, &release.version, &tests, dir)?;
    let faulty = Materials::fetch(release)?.faulty_source(fault)?;
    write_file(&build.root, faulty.path(), faulty.text().as_bytes())?;
    compile(&build, &Stop::default()).map(|project| (build, project))
}

/// Java files are written as UTF-8, whatever they were stored as.
fn write_file(dir: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = dir.join(name);
    let source = name.ends_with(".java").then(|| SourceFile::decode(name, bytes, None)).transpose()?;
    let bytes = source.as_ref().map_or(bytes, |source| source.text().as_bytes());
    fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| fs::write(&path, bytes)).at("write", &path)
}
