//! Runs a whole test suite in a new JVM.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use mutility::jvm::{Launch, Sandbox};
use mutility::project::{self, Dependencies, JUnit, TestSuite};

use super::Result;
use super::common::Usage;
use super::folder::{self, Replica};

/// The exit code of `Reference.java` when all tests pass.
const ALL_PASSED: i32 = 40;
/// The exit code of a JVM that has used up its CPU time.
const KILLED: i32 = 128 + libc::SIGKILL;
/// Runs the tests of a project that has only JUnit 3.
const JUNIT_4: [&str; 2] = ["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"];
/// The CPU time that a suite gets without a mutant.
const FIRST_PATIENCE: Duration = Duration::from_secs(1_800);

/// How a run ended.
pub(super) enum Ending {
    Passed { tests: String },
    Failed { class: String, why: String },
}

pub(super) struct Suite {
    pub tests: TestSuite,
    sandbox: Sandbox,
    dir: PathBuf,
    /// Most jars come first, since a class-data archive can only cover a prefix of jars.
    classpath: OsString,
    archive: String,
    /// CPU time, which a busy machine does not use up.
    patience: Duration,
    /// For each source file, the class that detected its last mutant. Nothing if the tests need their order.
    leaders: Option<HashMap<String, String>>,
}

impl Suite {
    /// Runs the tests without mutants, to check them and learn their cost. `tools` holds `Reference.class`.
    pub(super) fn prepare(
        tests: &TestSuite,
        sandbox: &Sandbox,
        replica: &mut Replica,
        tools: &Path,
        dir: &Path,
    ) -> Result<Self> {
        if tests.jvm_args.iter().any(|argument| argument.starts_with("-Dmutility.methods.")) {
            return Err("the build chooses tests by method, which the reference cannot do".into());
        }
        folder::empty(dir)?;
        let (mut jars, rest) = movable_jars(&tests.classpath)?;
        if tests.junit == Some(JUnit::Three) {
            jars.splice(..0, project::resolve(&JUNIT_4, Dependencies::None)?);
        }
        let rest = rest.iter().map(|entry| replica.path(entry)).chain([tools.to_owned()]);
        let classpath = env::join_paths(jars.iter().cloned().chain(rest))?;
        let archive = format!("-XX:DumpLoadedClassList={}", dir.join("classes.txt").display());
        let (tests, dir) = (tests.clone(), dir.to_owned());
        let mut suite =
            Self { tests, sandbox: sandbox.clone(), dir, classpath, archive, patience: FIRST_PATIENCE, leaders: None };

        let (ending, mut cost) = suite.timed(&suite.tests.classes, replica)?;
        let count = match ending {
            Ending::Passed { tests } if tests != "0" => tests,
            Ending::Passed { .. } => return Err("the reference finds no tests".into()),
            Ending::Failed { class, why } => return Err(format!("without any mutant, {class} fails: {why}").into()),
        };
        suite.archive_classes(&jars)?;
        let reversed: Vec<String> = suite.tests.classes.iter().rev().cloned().collect();
        if let (Ending::Passed { .. }, quicker) = suite.timed(&reversed, replica)? {
            (cost, suite.leaders) = (quicker, Some(HashMap::new()));
        }
        suite.patience = 3 * cost + Duration::from_secs(3);
        eprintln!("  {count} tests pass in {:.1} CPU s", cost.as_secs_f64());
        Ok(suite)
    }

    /// Spares later JVMs the parsing of the JDK's and the libraries' classes. Without it they are only slower.
    fn archive_classes(&mut self, jars: &[PathBuf]) -> Result<()> {
        self.archive = format!("-XX:SharedArchiveFile={}", self.dir.join("classes.jsa").display());
        let list = format!("-XX:SharedClassListFile={}", self.dir.join("classes.txt").display());
        let mut dump = Command::new(self.tests.jdk.tool("java"));
        if !dump
            .args(["-Xshare:dump", &list, &self.archive, "-cp"])
            .arg(env::join_paths(jars)?)
            .output()?
            .status
            .success()
        {
            self.archive = "-Xshare:auto".into();
        }
        Ok(())
    }

    fn timed(&self, classes: &[String], replica: &mut Replica) -> Result<(Ending, Duration)> {
        replica.restore()?;
        let before = Usage::of(libc::RUSAGE_CHILDREN)?.cpu;
        Ok((self.run(classes, replica)?, Usage::of(libc::RUSAGE_CHILDREN)?.cpu - before))
    }

    /// Tests the replica, in which `file` is mutated.
    pub(super) fn test(&mut self, file: &str, replica: &Replica) -> Result<Ending> {
        let leader = self.leaders.as_ref().and_then(|leaders| leaders.get(file));
        let mut classes = self.tests.classes.clone();
        classes.sort_by_key(|class| Some(class) != leader);
        let ending = self.run(&classes, replica)?;
        if let (Ending::Failed { class, .. }, Some(leaders)) = (&ending, &mut self.leaders)
            && let Some(failed) = classes.into_iter().find(|own| own == class || class.starts_with(&format!("{own}$")))
        {
            leaders.insert(file.to_owned(), failed);
        }
        Ok(ending)
    }

    fn run(&self, classes: &[String], replica: &Replica) -> Result<Ending> {
        let scratch = replica.root.with_file_name("run");
        folder::empty(&scratch)?;
        let result = scratch.join("result");
        let mut launch = self.launch(classes, replica, &scratch, &result)?;
        let java = &mut launch.command;
        let seconds = self.patience.as_secs_f64().ceil() as libc::rlim_t;
        let limit = libc::rlimit { rlim_cur: seconds, rlim_max: seconds };
        // SAFETY: `setrlimit` may be called between `fork` and `exec`, and `limit` lives in the closure.
        unsafe {
            java.pre_exec(move || match libc::setrlimit(libc::RLIMIT_CPU, &limit) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            });
        }
        java.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut jvm = launch.spawn()?;
        // A test that blocks uses no CPU time.
        let deadline = Instant::now() + 10 * self.patience;
        while jvm.try_wait()?.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let (status, said) = (jvm.try_wait()?, fs::read_to_string(result).unwrap_or_default());
        let code = status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
        let (class, why) = match (code, said.split_once('\n')) {
            (Some(ALL_PASSED), None) => return Ok(Ending::Passed { tests: said }),
            (_, Some((class, why))) => (class, why.to_owned()),
            (None | Some(KILLED), _) => ("", format!("no end within {seconds} CPU s")),
            (Some(code), _) => ("", format!("the JVM ended with {code}")),
        };
        Ok(Ending::Failed { class: class.to_owned(), why })
    }

    fn launch(&self, classes: &[String], replica: &Replica, temporary: &Path, result: &Path) -> Result<Launch> {
        let tests = &self.tests;
        let junit = tests.junit.map(|junit| if junit == JUnit::Platform { "platform" } else { "junit" });
        let frameworks: Vec<&str> = junit.into_iter().chain(tests.testng.then_some("testng")).collect();
        let own = replica.root.with_file_name("");
        let mut launch = self.sandbox.java(0, &tests.jdk, &own, &replica.path(&tests.working_dir))?;
        let java = &mut launch.command;
        // The first flag means the serial collector, unless the build names another.
        java.args(["-XX:+NeverActAsServerClassMachine", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx2g"]);
        java.arg(&self.archive).arg(format!("-Djava.io.tmpdir={}", temporary.display()));
        java.args(tests.jvm_args.iter().map(|argument| replica.text(argument)));
        java.envs(tests.environment.iter().map(|(name, value)| (name, replica.text(value))));
        java.arg("-cp").arg(&self.classpath).arg("Reference").arg(result);
        java.arg(frameworks.join("\n"));
        java.args([&tests.included_tags, &tests.excluded_tags, classes].map(|list| list.join("\n")));
        Ok(launch)
    }
}

/// The jars that can go first without hiding a file of the project, and the other entries.
fn movable_jars(classpath: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut own = HashSet::new();
    for dir in classpath.iter().filter(|entry| entry.is_dir()) {
        let files = folder::entries(dir)?.into_iter().filter(|(_, metadata)| metadata.is_file());
        own.extend(files.map(|(path, _)| path.to_string_lossy().into_owned()));
    }
    own.retain(|name| !name.starts_with("META-INF/") && name != "module-info.class");
    let is_movable = |entry: &PathBuf| {
        let jar = fs::File::open(entry).ok().and_then(|file| zip::ZipArchive::new(io::BufReader::new(file)).ok());
        jar.is_some_and(|jar| own.iter().all(|name| jar.index_for_name(name).is_none()))
    };
    Ok(classpath.iter().cloned().partition(is_movable))
}
