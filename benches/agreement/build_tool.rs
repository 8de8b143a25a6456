//! The plainest way to judge a mutant: the project's own `mvn test`, with Failsafe's tests, or `gradle test`. It shares
//! only the sandbox.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use mutility::Stop;
use mutility::jvm::Sandbox;
use mutility::project::{self, BuildOptions, Project};

use super::Result;
use super::folder::Replica;
use super::reference::{Outcome, splice};
use super::sample::Mutant;

const FIRST_PATIENCE: Duration = Duration::from_secs(1800);
/// What Maven and Gradle say when a step fails.
const COMPILING: &[&str] = &["maven-compiler-plugin", ":compileJava'"];
const TESTING: &[&str] = &["maven-surefire-plugin", "maven-failsafe-plugin", ":test'"];

pub(super) struct BuildTool {
    project: Project,
    arguments: Vec<String>,
    replica: Replica,
    sandbox: Sandbox,
    log: PathBuf,
    patience: Duration,
}

impl BuildTool {
    /// Checks that the build of the project in `root` passes, and works in `dir`.
    pub(super) fn new(root: &Path, options: &BuildOptions, dir: &Path) -> Result<Self> {
        let project = project::build(&project::locate(root, options)?, options, &Stop::default())?;
        let (replica, sandbox) = (Replica::new(&project.root, &dir.join("replica"))?, Sandbox::new(&project, 1));
        let (arguments, log, started) = (options.build_args.clone(), dir.join("build.log"), Instant::now());
        let mut tool = Self { project, arguments, replica, sandbox, log, patience: FIRST_PATIENCE };
        let Outcome::Undetected = tool.sandbox.learn(|| tool.test())? else {
            return Err(format!("the build fails without a mutant; see {}", tool.log.display()).into());
        };
        tool.patience = 3 * started.elapsed() + Duration::from_secs(20);
        Ok(tool)
    }

    pub(super) fn judge(&mut self, mutant: &Mutant) -> Result<Outcome> {
        self.replica.restore()?;
        splice(mutant, &self.project, &self.replica)?;
        self.test()
    }

    fn test(&self) -> Result<Outcome> {
        let (root, log) = (&self.replica.root, File::create(&self.log)?);
        let (program, own) = match root.join("pom.xml").exists() {
            true => ("mvn", ["--batch-mode", "--quiet", "test"]),
            false => ("gradle", ["--no-daemon", "--no-build-cache", "test"]),
        };
        let mut launch = self.sandbox.program(program, &root.with_file_name(""), root)?;
        let has_failsafe = self.project.modules.iter().flat_map(|it| &it.tests).any(|suite| suite.is_integration);
        let more =
            ["failsafe:integration-test", "failsafe:verify"].into_iter().filter(|_| has_failsafe && program == "mvn");
        launch
            .command
            .args(own)
            .args(more)
            .args(&self.arguments)
            .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        launch.command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let (mut build, deadline) = (launch.spawn()?, Instant::now() + self.patience);
        while build.try_wait()?.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(50));
        }
        let log = String::from_utf8_lossy(&fs::read(&self.log)?).into_owned();
        let failed_in = |steps: &[&str]| {
            let is_verdict = |line: &&str| line.contains("Failed to execute goal") || line.contains("Execution failed");
            log.lines().filter(is_verdict).any(|line| steps.iter().any(|step| line.contains(step)))
        };
        match build.try_wait()? {
            None => Ok(Outcome::Detected(format!("no end within {} s", self.patience.as_secs()))),
            Some(status) if status.success() => Ok(Outcome::Undetected),
            Some(_) if failed_in(TESTING) => Ok(Outcome::Detected(format!("`{program} test` fails"))),
            Some(_) if failed_in(COMPILING) => Ok(Outcome::Invalid),
            Some(_) => Err(format!("the build fails before its tests; see {}", self.log.display()).into()),
        }
    }
}
