//! A JVM that runs test classes, and what it reports of them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::build::Suite;
use super::jvm::{Jvm, Silence};
use super::runner;
use super::scratch::Scratch;
use super::store::Part;
use super::trace::Tracing;
use super::weave::Site;
use super::wire::{Reply, Request};
use crate::{Error, Result, Stop};

const LOAD: i32 = 1;
const RUN: i32 = 2;
const RENEW: i32 = 3;
const SETTLE: i32 = 4;
const STARTED: i32 = 2;
const ENDED: i32 = 3;
const FINISHED: i32 = 4;
const TOUCHED: i32 = 20;

/// Extra time until a JVM's first test, for loading the test framework.
const WARM_UP: Duration = Duration::from_secs(20);

/// Which of a worker's sets of project classes is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// Loaded once and kept from mutant to mutant.
    Warm,
    /// Loaded anew whenever static state must be fresh.
    Fresh,
    /// Kept for as long as their static state can be put back as their initializers left it.
    Pristine,
    /// The same for tests that change that state, with the initializers run in advance.
    Settled,
}

impl Slot {
    pub(super) const ALL: [Self; 4] = [Self::Warm, Self::Fresh, Self::Pristine, Self::Settled];
}

/// How a test ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    #[default]
    Passed,
    Failed,
    RanAway,
    OutOfMemory,
    Hung,
    Exited,
}

/// How far the tests of a class say that they depend on each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Coupling {
    #[default]
    None,
    /// They share objects, so what one computes may be what another checks.
    SharedFixture,
    /// They declare an order, and so may build on each other.
    Ordered,
}

/// When a loop counts as endless: past `certain` passes, or past both `suspect` and `grace`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub suspect: u64,
    pub grace: Duration,
    pub certain: u64,
}

impl Limit {
    pub(super) const NONE: Self = Self { suspect: u64::MAX, grace: Duration::MAX, certain: u64::MAX };

    fn write(self, request: &mut Request) {
        request.long(self.suspect.into()).long(self.grace.as_nanos()).long(self.certain.into());
    }
}

/// A request to run tests of one class.
pub(super) struct ClassRun<'a> {
    pub class: &'a str,
    /// The job to switch on, and its site.
    pub mutant: Option<(usize, Site)>,
    /// How many sites there are, if visits are to be recorded.
    pub record: Option<usize>,
    /// The tests to run if `only_named`, else the tests to skip.
    pub named: Vec<(&'a str, Limit)>,
    pub only_named: bool,
    /// For unnamed tests, and for the class's set-up.
    pub other_limit: Limit,
    pub stop_at_failure: bool,
    /// Whether to save messages, at the price that a lost JVM may be blamed on an earlier test.
    pub quiet: bool,
    /// How long one test may take by the clock.
    pub patience: Duration,
    /// Whether and how to fill in [`Segment::trace`].
    pub tracing: Option<&'a Tracing>,
}

impl<'a> ClassRun<'a> {
    /// A request for a whole class, with nothing switched on, recorded or limited.
    pub(super) fn whole(class: &'a str, patience: Duration) -> Self {
        Self {
            class,
            mutant: None,
            record: None,
            named: Vec::new(),
            only_named: false,
            other_limit: Limit::NONE,
            stop_at_failure: false,
            quiet: false,
            patience,
            tracing: None,
        }
    }
}

/// What happened in one test, with all its invocations, or in a class outside its tests.
#[derive(Clone, Debug, Default)]
pub(super) struct Segment {
    pub outcome: Outcome,
    /// The first failure, as its type, message and line.
    pub failure: String,
    pub duration: Duration,
    pub ticks: u64,
    pub visits: BTreeMap<Site, u64>,
    /// By job, the visits in which it would have changed no value, if there was none in which it would.
    pub harmless: BTreeMap<usize, u64>,
    /// Records for fault localization, which `trace` reads.
    pub trace: Vec<u8>,
    /// What stored verdicts depend on. If only named tests run, all of it counts as outside the tests.
    pub touched: Vec<Part>,
}

impl Segment {
    pub(super) fn add(&mut self, later: Self) {
        self.outcome = self.outcome.max(later.outcome);
        if self.failure.is_empty() {
            self.failure = later.failure;
        }
        self.duration += later.duration;
        self.trace.extend(later.trace);
        self.touched.extend(later.touched);
        self.ticks = self.ticks.saturating_add(later.ticks);
        for (site, count) in later.visits {
            *self.visits.entry(site).or_default() += count;
        }
        for (job, count) in later.harmless {
            *self.harmless.entry(job).or_default() += count;
        }
    }

    fn read(reply: &mut Reply) -> Result<Self> {
        let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::RanAway, Outcome::OutOfMemory];
        let outcome =
            *outcomes.get(reply.int()? as usize).ok_or_else(|| Error::internal("a JVM sent an unknown outcome"))?;
        let (failure, duration) = (reply.text()?, Duration::from_nanos(reply.long()?.max(0) as u64));
        let (ticks, trace) = (reply.long()?.max(0) as u64, reply.blob()?);
        let mut segment = Self { outcome, failure, duration, ticks, trace, ..Self::default() };
        while !reply.is_empty() {
            match (reply.int()?, reply.int()?.max(1) as u64) {
                (site @ 0.., count) => segment.visits.insert(Site(site as u32), count),
                (job, count) => segment.harmless.insert(!job as usize, count),
            };
        }
        Ok(segment)
    }
}

/// What happened in one [`ClassRun`].
#[derive(Clone, Debug, Default)]
pub(super) struct ClassReport {
    /// The tests that started, by name.
    pub tests: BTreeMap<String, Segment>,
    /// Discovery, set-up and tear-down.
    pub outside: Segment,
    /// Known only if visits were recorded.
    pub coupling: Coupling,
    /// The project classes that were loaded for the first time.
    pub loaded: Vec<String>,
    /// Whether threads that it started may still be at work.
    pub left_threads: bool,
    /// Whether the classes could be [renewed](Worker::renew) without loading them. Known only if visits were recorded.
    pub pristine: bool,
    /// Whether static state is not as the initializers left it. Known likewise, and for mutants in renewed classes.
    pub disturbed: bool,
    /// The classes whose initializers have run, unless some of their state cannot be watched. Known if recorded.
    pub to_settle: Option<Vec<String>>,
}

impl ClassReport {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.tests.values().chain([&self.outside])
    }

    pub(super) fn worst(&self) -> Outcome {
        self.segments().map(|segment| segment.outcome).max().unwrap_or_default()
    }

    /// Whether the JVM is gone, hung or out of memory, so that later tests may not have run.
    pub(super) fn lost_jvm(&self) -> bool {
        self.worst() >= Outcome::OutOfMemory
    }

    /// The whole class as one test.
    pub(super) fn as_one(&self) -> Segment {
        let mut whole = Segment::default();
        self.segments().for_each(|segment| whole.add(segment.clone()));
        whole
    }

    fn segment(&mut self, test: String) -> &mut Segment {
        if test.is_empty() { &mut self.outside } else { self.tests.entry(test).or_default() }
    }
}

/// Where a worker's JVM finds the project's classes.
#[derive(Clone, Copy)]
pub(super) enum Loading<'a> {
    /// In class loaders of their own, which can be replaced. The heap is limited to this many megabytes.
    Reloadable(u64),
    /// On the JVM's classpath behind these folders, just as under the build.
    Classpath(&'a [PathBuf]),
}

pub(super) struct Worker {
    jvm: Jvm,
    warmed_up: bool,
    /// How often it has loaded the project.
    pub loads: usize,
}

impl Worker {
    pub(super) fn start(suite: &Suite<'_>, loading: Loading<'_>, scratch: &Scratch<'_>, stop: &Stop) -> Result<Self> {
        let settings = suite.settings;
        let all: Vec<PathBuf> = settings.classpath.iter().map(|entry| scratch.path(entry)).collect();
        let mut java = Command::new(settings.jdk.tool("java"));
        // The build's arguments come later, and so win.
        java.args(["-XX:-DontCompileHugeMethods", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]);
        let (folders, own): (Vec<PathBuf>, Vec<PathBuf>) = match loading {
            Loading::Reloadable(heap) => {
                java.arg(format!("-Xmx{heap}m")).arg("-XX:TieredStopAtLevel=1");
                // Mockito would otherwise start a JVM just to attach its agent.
                java.arg("-Djdk.attach.allowAttachSelf=true");
                java.arg("-Djava.system.class.loader=mutility.runner.SystemLoader");
                all.iter().cloned().partition(|entry| entry.is_dir())
            }
            Loading::Classpath(overlays) => (Vec::new(), [overlays, &all].concat()),
        };
        if !settings.jvm_args.iter().any(|argument| argument.starts_with("-XX:+Use") && argument.ends_with("GC")) {
            java.arg("-XX:+UseSerialGC");
        }
        java.arg(format!("-Djava.io.tmpdir={}", scratch.temp().display()));
        java.args(settings.jvm_args.iter().map(|argument| scratch.text(argument)));
        java.arg("-cp")
            .arg(runner::classpath(own.iter().chain([&suite.runner.classes]))?)
            .arg("mutility.runner.Worker");
        java.envs(settings.environment.iter().map(|(name, value)| (name, scratch.text(value))));
        let working_dir = scratch.path(&settings.working_dir);
        // A mutant may have removed it; if it cannot be made, starting the JVM says so.
        let _ = std::fs::create_dir_all(&working_dir);
        java.current_dir(working_dir);

        let mut jvm = Jvm::start(java, &scratch.log(), stop)?;
        let mut setup = Request::default();
        let shown = if folders.is_empty() { &own } else { &all };
        let shown = runner::classpath(shown.iter().chain([&suite.runner.classes]))?;
        setup.text(suite.runner.framework.name).text(&shown.to_string_lossy());
        jvm.send(setup.paths(&folders).texts(&settings.included_tags).texts(&settings.excluded_tags));
        Ok(Self { jvm, warmed_up: false, loads: 0 })
    }

    /// Loads the project's classes anew, preferring those in `overlays`.
    pub(super) fn load(&mut self, slot: Slot, overlays: &[PathBuf]) {
        self.jvm.queue(Request::default().int(LOAD).int(slot as i32).paths(overlays));
    }

    /// Puts the slot's static state back as the initializers left it, if need be by loading the classes anew.
    pub(super) fn renew(&mut self, slot: Slot, overlays: &[PathBuf]) {
        self.jvm.queue(Request::default().int(RENEW).int(slot as i32).paths(overlays));
    }

    /// Has these classes initialized whenever the settled slot is loaded.
    pub(super) fn settle(&mut self, classes: &[String]) {
        self.jvm.queue(Request::default().int(SETTLE).int(Slot::Settled as i32).texts(classes));
    }

    /// After an error, or a report that [lost the JVM](ClassReport::lost_jvm), the worker is of no more use.
    pub(super) fn run(&mut self, slot: Slot, run: &ClassRun<'_>, stop: &Stop) -> Result<ClassReport> {
        let mut request = Request::default();
        let (job, site) = run.mutant.map_or((-1, -1), |(job, site)| (job as i32, site.0 as i32));
        request.int(RUN).int(slot as i32).int(job).int(site).count(run.record.unwrap_or(0));
        request.int((run.mutant.is_some() && matches!(slot, Slot::Pristine | Slot::Settled)).into());
        request.text(run.class).int(run.only_named.into()).int(run.stop_at_failure.into()).int(run.quiet.into());
        run.other_limit.write(&mut request);
        request.count(run.named.len());
        for (name, limit) in &run.named {
            limit.write(request.text(name));
        }
        Tracing::write(run.tracing, &mut request);
        self.jvm.send(&request);

        let mut report = ClassReport::default();
        let mut running = String::new();
        loop {
            let patience = if self.warmed_up { run.patience } else { run.patience + WARM_UP };
            let mut reply = match self.jvm.receive(patience, stop)? {
                Ok(reply) => reply,
                Err(silence) => {
                    let (outcome, failure) = match silence {
                        Silence::Hung => (Outcome::Hung, format!("did not end in {} seconds", patience.as_secs())),
                        Silence::Exited => (Outcome::Exited, format!("the JVM exited {}", self.jvm.log())),
                    };
                    let touched = vec![Part::UNKNOWN];
                    report.segment(running).add(Segment { outcome, failure, touched, ..Segment::default() });
                    return Ok(report);
                }
            };
            match reply.int()? {
                STARTED => (running, self.warmed_up) = (reply.text()?, true),
                ENDED => {
                    report.segment(reply.text()?).add(Segment::read(&mut reply)?);
                    running.clear();
                }
                TOUCHED => {
                    let touched = &mut report.segment(reply.text()?).touched;
                    while !reply.is_empty() {
                        touched.push(Part(reply.long()? as u64));
                    }
                }
                FINISHED => {
                    report.coupling = match reply.int()? {
                        0 => Coupling::None,
                        1 => Coupling::SharedFixture,
                        _ => Coupling::Ordered,
                    };
                    report.left_threads = reply.int()? > 0;
                    self.loads = reply.int()? as usize;
                    report.pristine = reply.int()? != 0;
                    report.disturbed = reply.int()? != 0;
                    let count = usize::try_from(reply.int()?).ok();
                    report.to_settle = count.map(|count| (0..count).map(|_| reply.text()).collect()).transpose()?;
                    while !reply.is_empty() {
                        report.loaded.push(reply.text()?);
                    }
                    return Ok(report);
                }
                tag => return Err(Error::internal(format_args!("a JVM sent the unknown message {tag}"))),
            }
        }
    }
}
