//! The plain way to judge a mutant, which shares nothing with mutility's executor.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mutility::Stop;
use mutility::project::{self, BuildOptions, Compilation, Dependencies, TestSuite};
use serde::{Deserialize, Serialize};

use super::{Mutant, Result};

/// The exit code of `Reference.java` when all tests pass.
const ALL_PASSED: i32 = 40;
/// Runs JUnit 3 and 4 tests for projects that are not on the JUnit Platform.
const PLATFORM: [&str; 2] =
    ["org.junit.platform:junit-platform-launcher:1.14.5", "org.junit.vintage:junit-vintage-engine:5.14.5"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Outcome {
    Detected,
    Undetected,
    Invalid,
}

pub(super) struct Reference {
    root: PathBuf,
    dir: PathBuf,
    main: Compilation,
    tests: TestSuite,
    patience: Duration,
}

impl Reference {
    pub(super) fn new(root: &Path, build_args: &[&str], dir: &Path) -> Result<Self> {
        let build_args = build_args.iter().map(|&argument| argument.to_owned()).collect();
        let options = BuildOptions { build_args, ..BuildOptions::default() };
        let module = project::build(&project::locate(root, &options)?, &options, &Stop::default())?.modules.remove(0);
        let (main, mut tests) = module.main.zip(module.tests).ok_or("the project needs both code and tests")?;
        if !tests.classpath.iter().any(|entry| entry.to_string_lossy().contains("junit-platform-launcher")) {
            tests.classpath.extend(project::resolve(&PLATFORM, Dependencies::Runtime)?);
        }
        tests.classpath.push(dir.to_owned());
        let mut reference = Self { root: root.to_owned(), dir: dir.to_owned(), main, tests, patience: Duration::MAX };
        if !reference.compile(&dir.join("Reference.java"), include_bytes!("Reference.java"), &[], dir)? {
            return Err("Reference.java does not compile".into());
        }
        let started = Instant::now();
        if reference.test(dir)? != Outcome::Undetected {
            return Err(format!("the tests fail without any mutant; see {}", dir.join("tests.log").display()).into());
        }
        reference.patience = 5 * started.elapsed() + Duration::from_secs(20);
        Ok(reference)
    }

    pub(super) fn judge(&self, mutant: &Mutant) -> Result<Outcome> {
        let dir = self.dir.join(&mutant.id);
        let stored = dir.join("outcome.json");
        if let Some(outcome) = fs::read(&stored).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(outcome);
        }
        let encoding = self.main.encoding.as_deref().unwrap_or("UTF-8");
        let replacement = encoding_rs::Encoding::for_label(encoding.as_bytes())
            .ok_or("unknown encoding")?
            .encode(&mutant.replacement)
            .0;
        let original = fs::read(self.root.join(&mutant.file))?;
        let spliced = [&original[..mutant.start], &replacement, &original[mutant.end..]].concat();
        let options = [&self.main.options[..], &["-encoding".to_owned(), encoding.to_owned()]].concat();
        let compiles = self.compile(&dir.join(&mutant.file), &spliced, &options, &dir)?;
        let outcome = if compiles { self.test(&dir)? } else { Outcome::Invalid };
        fs::write(stored, serde_json::to_vec(&outcome)?)?;
        Ok(outcome)
    }

    fn compile(&self, file: &Path, bytes: &[u8], options: &[String], classes: &Path) -> Result<bool> {
        fs::create_dir_all(file.parent().unwrap_or(classes))?;
        fs::write(file, bytes)?;
        let mut javac = Command::new(self.main.jdk.tool("javac"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g"]).args(options).arg("-d").arg(classes);
        javac.arg("-cp").arg(std::env::join_paths(&self.tests.classpath)?).arg(file);
        Ok(javac.stderr(fs::File::create(classes.join("javac.log"))?).status()?.success())
    }

    /// Runs the whole suite with `classes` in front of the project's own.
    fn test(&self, classes: &Path) -> Result<Outcome> {
        let classpath =
            std::env::join_paths([classes].into_iter().chain(self.tests.classpath.iter().map(|entry| &**entry)))?;
        let mut java = Command::new(self.tests.jdk.tool("java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx2g"]).args(&self.tests.jvm_args);
        java.arg("-cp").arg(classpath).arg("Reference").args(&self.tests.classes).current_dir(&self.tests.working_dir);
        let mut child = java.stdout(Stdio::null()).stderr(fs::File::create(classes.join("tests.log"))?).spawn()?;
        let started = Instant::now();
        while child.try_wait()?.is_none() {
            if started.elapsed() > self.patience {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(if child.wait()?.code() == Some(ALL_PASSED) { Outcome::Undetected } else { Outcome::Detected })
    }
}
