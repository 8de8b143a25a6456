//! A JVM that runs test classes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::connection::{Connection, Silence};
use super::input::FileInputs;
use super::report::Reply;
use super::request::Request;
use super::runner::{self, Runner};
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use super::{ClassReport, ClassRun, Outcome, Part, Segment, Slot};
use crate::project::TestSuite;
use crate::weave::Site;
use crate::{Result, Stop};

/// Stands for `${surefire.forkNumber}` in a suite's settings.
const FORK_NUMBER: &str = "%forkNumber%";
/// Extra time until a JVM's first test, for loading the test framework.
const WARM_UP: Duration = Duration::from_secs(20);

/// Where a worker's JVM finds the project's classes.
#[derive(Clone, Copy)]
pub(crate) enum Loading {
    /// In class loaders of their own, which can be replaced. The heap is limited to this many megabytes.
    Reloadable(u64),
    /// On the JVM's classpath, just as under the build.
    Classpath,
}

#[derive(Clone, Copy)]
pub(crate) struct WorkerSettings<'a> {
    pub suite: &'a TestSuite,
    pub runner: &'a Runner,
    pub loading: Loading,
    pub sandbox: &'a Sandbox,
    /// Which of the sandbox's workers it is.
    pub number: usize,
    /// Whether it reports the methods that tests enter, in [`Segment::touched`].
    pub records_methods: bool,
    /// Whether it reports [`ClassReport::inputs`].
    pub records_inputs: bool,
    /// The test classes that read class files with ArchUnit.
    pub inspectors: &'a BTreeSet<String>,
}

pub(crate) struct Worker {
    jvm: Connection,
    warmed_up: bool,
    files: Option<Arc<Mutex<FileInputs>>>,
}

impl Worker {
    pub(crate) fn start(settings: WorkerSettings<'_>, scratch: &Scratch, stop: &Stop) -> Result<Self> {
        let (WorkerSettings { suite, runner, loading, .. }, places) = (settings, &scratch.places);
        let working_dir = places.working_dir(&suite.working_dir);
        let mut launch = settings.sandbox.java(settings.number, &suite.jdk, &places.dir, &working_dir)?;
        let files = settings
            .records_inputs
            .then(|| Arc::new(Mutex::new(FileInputs::new(places.clone(), suite, &runner.classes))));
        let (fill, noted) = (scratch.filler(), files.clone());
        if fill.is_some() || noted.is_some() {
            launch.report_lookups(move |lookup| {
                fill.iter().for_each(|fill| fill(lookup));
                noted.iter().for_each(|files| files.lock().note(lookup));
            });
        }

        let all: Vec<PathBuf> = suite.classpath.iter().map(|entry| places.path(entry)).collect();
        let (folders, jars): (Vec<PathBuf>, Vec<PathBuf>) = match loading {
            Loading::Reloadable(_) => all.iter().cloned().partition(|entry| entry.is_dir()),
            Loading::Classpath => (Vec::new(), all.clone()),
        };
        let java = &mut launch.command;
        add_own_options(java, settings);
        java.arg(format!("-Djava.io.tmpdir={}", places.temp().display()));
        // The build's arguments come later than ours, and so win.
        let own = |text: &str| places.text(&text.replace(FORK_NUMBER, &(settings.number + 1).to_string()));
        java.args(suite.jvm_args.iter().map(|argument| own(argument)));
        java.arg("-cp").arg(runner::classpath(jars.iter().chain([&runner.classes]))?).arg("mutility.runner.Worker");
        java.envs(places.variables()).envs(suite.environment.iter().map(|(name, value)| (name, own(value))));

        let mut jvm = Connection::start(launch, &places.log(), stop)?;
        files.iter().for_each(|files| drop(files.lock().take()));
        jvm.send(&Request::SetUp {
            framework: runner.framework.name,
            classpath: &runner::classpath(all.iter().chain([&runner.classes]))?.to_string_lossy(),
            folders: &folders,
            included_tags: &suite.included_tags,
            excluded_tags: &suite.excluded_tags,
            inspectors: settings.inspectors,
        })?;
        Ok(Self { jvm, warmed_up: false, files })
    }

    /// Whether it was started with more rights than a mutant may have.
    pub(crate) fn is_only_for_learning(&self) -> bool {
        self.jvm.process.only_for_learning
    }

    /// Loads the project's classes anew, preferring those in `overlays`. See [`ClassRun::sole_site`].
    pub(crate) fn load(&mut self, slot: Slot, overlays: &[PathBuf], sole_site: Option<Site>) -> Result<()> {
        self.jvm.queue(&Request::Load { slot, overlays, sole_site })
    }

    /// Puts the slot's static state back as the initializers left it, if need be by loading the classes anew.
    pub(crate) fn renew(&mut self, slot: Slot, overlays: &[PathBuf], may_stay_stale: bool) -> Result<()> {
        self.jvm.queue(&Request::Renew { slot, overlays, may_stay_stale })
    }

    /// Has these classes initialized whenever the settled slot is loaded.
    pub(crate) fn settle(&mut self, classes: &[String]) -> Result<()> {
        self.jvm.queue(&Request::Settle { slot: Slot::Settled, classes })
    }

    /// After an error, or a report that [lost the JVM](ClassReport::lost_jvm), the worker is of no more use.
    pub(crate) fn run(&mut self, slot: Slot, run: &ClassRun<'_>, stop: &Stop) -> Result<ClassReport> {
        let watches_state = run.switch.is_some() && matches!(slot, Slot::Pristine | Slot::Settled | Slot::Spring);
        self.jvm.send(&Request::Run { slot, watches_state, watches_contexts: slot == Slot::Spring, run })?;
        let (mut report, mut running) = (ClassReport::default(), String::new());
        let add = if run.tracing.is_some() { Segment::add_row } else { Segment::add };
        loop {
            let patience = if self.warmed_up { run.patience } else { run.patience + WARM_UP };
            match self.jvm.receive(patience, stop)? {
                Ok(Reply::Started { test }) => (running, self.warmed_up) = (test, true),
                Ok(Reply::Working {}) => {}
                Ok(Reply::Ended { test, segment }) => {
                    add(report.segment(test), *segment);
                    running.clear();
                }
                Ok(Reply::Finished { state, inputs }) => {
                    (report.state, report.inputs) = (state, inputs.into_iter().collect());
                    break;
                }
                Err(silence) => {
                    let (outcome, failure) = match silence {
                        Silence::Hung => (Outcome::Hung, format!("did not end in {} seconds", patience.as_secs())),
                        Silence::Exited => (Outcome::Exited, format!("the JVM exited {}", self.jvm.log())),
                    };
                    let touched = vec![Part::UNKNOWN];
                    add(report.segment(running), Segment { outcome, failure, touched, ..Segment::default() });
                    break;
                }
            }
        }
        report.inputs.extend(self.files.iter().flat_map(|files| files.lock().take()));
        Ok(report)
    }
}

fn add_own_options(java: &mut Command, settings: WorkerSettings<'_>) {
    java.args(["-XX:-DontCompileHugeMethods", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]);
    if let Loading::Reloadable(heap) = settings.loading {
        java.arg(format!("-Xmx{heap}m")).arg("-XX:TieredStopAtLevel=1");
        // Older JDKs do this by default, and newer ones cannot. It makes `StringBuffer` and the like cheap.
        if (15..=17).contains(&settings.suite.jdk.release) {
            java.arg("-XX:+UseBiasedLocking");
        }
        // Mockito would otherwise start a JVM just to attach its agent.
        java.arg("-Djdk.attach.allowAttachSelf=true");
        java.arg("-Djava.system.class.loader=mutility.runner.SystemLoader");
    }
    if !settings.suite.jvm_args.iter().any(|argument| argument.starts_with("-XX:+Use") && argument.ends_with("GC")) {
        java.arg("-XX:+UseSerialGC");
    }
    java.args(settings.records_methods.then_some("-Dmutility.touched=true"));
    java.args(settings.records_inputs.then_some("-Dmutility.inputs=true"));
}
