//! A JVM that runs test classes.

use std::path::PathBuf;
use std::time::Duration;

use super::build::Suite;
use super::exchange::{ClassReport, ClassRun, Coupling, Outcome, Segment};
use super::jvm::{Jvm, Silence};
use super::runner;
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use super::store::Part;
use super::trace::Tracing;
use super::wire::Request;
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
    pub(super) fn start(
        suite: &Suite<'_>,
        loading: Loading<'_>,
        scratch: &Scratch,
        (sandbox, lane): (&Sandbox, usize),
        stop: &Stop,
    ) -> Result<Self> {
        let settings = suite.settings;
        let places = &scratch.places;
        let all: Vec<PathBuf> = settings.classpath.iter().map(|entry| places.path(entry)).collect();
        let mut launch = sandbox.java(lane, &settings.jdk, &places.dir, &places.working_dir(&settings.working_dir))?;
        if let Some(fill) = scratch.filler() {
            launch.report_lookups(fill);
        }
        let java = &mut launch.command;
        // The build's arguments come later, and so win.
        java.args(["-XX:-DontCompileHugeMethods", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]);
        let (folders, own): (Vec<PathBuf>, Vec<PathBuf>) = match loading {
            Loading::Reloadable(heap) => {
                java.arg(format!("-Xmx{heap}m")).arg("-XX:TieredStopAtLevel=1");
                // Older JDKs do this by default, and newer ones cannot. It makes `StringBuffer` and the like cheap.
                if (15..=17).contains(&settings.jdk.release) {
                    java.arg("-XX:+UseBiasedLocking");
                }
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
        java.arg(format!("-Djava.io.tmpdir={}", places.temp().display()));
        java.args(settings.jvm_args.iter().map(|argument| places.text(argument)));
        java.arg("-cp")
            .arg(runner::classpath(own.iter().chain([&suite.runner.classes]))?)
            .arg("mutility.runner.Worker");
        java.envs(places.variables());
        java.envs(settings.environment.iter().map(|(name, value)| (name, places.text(value))));

        let mut jvm = Jvm::start(launch, &places.log(), stop)?;
        let mut setup = Request::default();
        let shown = if folders.is_empty() { &own } else { &all };
        let shown = runner::classpath(shown.iter().chain([&suite.runner.classes]))?;
        setup.text(suite.runner.framework.name).text(&shown.to_string_lossy());
        jvm.send(setup.paths(&folders).texts(&settings.included_tags).texts(&settings.excluded_tags));
        Ok(Self { jvm, warmed_up: false, loads: 0 })
    }

    /// Whether it was started with more rights than a mutant may have.
    pub(super) fn is_only_for_learning(&self) -> bool {
        self.jvm.process.only_for_learning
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
