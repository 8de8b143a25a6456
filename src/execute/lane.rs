//! What one thread executes with: a scratch copy of the project and a worker for each suite in use.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::build::{Build, Suite};
use super::ladder::Isolation;
use super::refusals::Refusals;
use super::workspace::Workspace;
use crate::jvm::sandbox::{Findings, Layer};
use crate::jvm::scratch::{Overlay, Scratch};
use crate::jvm::{ClassReport, ClassRun, Input, Leftovers, Loading, Outcome, Part, Slot, Worker, WorkerSettings};
use crate::weave::Site;
use crate::{Error, Result, Stop};

/// Libraries hold on to old class loaders, so a JVM is replaced after loading the project this often.
const MOST_LOADS: usize = 400;
/// A project with many modules must not keep a JVM for each.
const MOST_WORKERS: usize = 3;

/// What has to be done to a slot's classes before the next run in them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Nothing,
    Renew,
    Load,
}

struct Running {
    suite: usize,
    worker: Worker,
    /// Whether tests have left state in its JDK or libraries. It then serves only the classes that always do.
    is_polluted: bool,
    /// How often it has loaded the project.
    loads: usize,
    due: [Due; Slot::ALL.len()],
    /// That of its fresh classes. See [`ClassRun::sole_site`].
    sole_site: Option<Site>,
}

impl Running {
    fn new(suite: usize, worker: Worker) -> Self {
        Self { suite, worker, is_polluted: false, loads: 0, due: [Due::Load; Slot::ALL.len()], sole_site: None }
    }
}

/// A worker for the first suite that has loaded its test framework, and has run no test.
pub(super) struct Spare {
    worker: Worker,
    scratch: Scratch,
}

impl Spare {
    /// For the lane with this number.
    pub(super) fn start(workspace: &Workspace<'_>, suite: &Suite<'_>, lane: usize, stop: &Stop) -> Result<Self> {
        let scratch = workspace.scratch()?;
        let mut worker = Worker::start(settings(workspace, suite, lane, false), &scratch, stop)?;
        worker.load(Slot::Fresh, &[], None)?;
        match worker.run(Slot::Fresh, &ClassRun::whole("java.lang.Object", [], Duration::ZERO), stop)?.lost_jvm() {
            true => Err(Error::internal("a spare worker was lost")),
            false => Ok(Self { worker, scratch }),
        }
    }
}

pub(crate) struct Lane<'a> {
    /// Its position among the lanes.
    number: usize,
    /// Least recently used first. Declared before the scratch copy, so that they end before it goes.
    running: Vec<Running>,
    scratch: Option<Scratch>,
    /// Whether the next run that needs fresh state must tidy the copy first.
    untidy: bool,
    /// By suite, the classes that the settled slot initializes.
    to_settle: Vec<Vec<String>>,
    /// What its runs have touched since this was last emptied.
    pub(super) touched: FxHashSet<Part>,
    /// See [`Judgement::beyond`](super::Judgement).
    pub(super) beyond: FxHashSet<Part>,
    /// See [`Judgement::is_lone_kill`](super::Judgement).
    pub(super) is_lone_kill: bool,
    /// What the sandbox has kept its runs from doing since this was last emptied.
    pub(super) refused: Refusals,
    /// Whether its JVMs keep a fixed port or a locked file, which no other JVM can use meanwhile.
    pub(super) lingers: bool,
    /// Whether the next run repeats one that may have failed because of another lane, and so must run alone.
    wants_quiet: bool,
    build: Arc<Build<'a>>,
    workspace: Arc<Workspace<'a>>,
}

impl<'a> Lane<'a> {
    /// As many as the workspace is meant for.
    pub(super) fn all(workspace: &Arc<Workspace<'a>>, build: &Arc<Build<'a>>) -> Vec<Self> {
        let lane = |number| Self {
            workspace: Arc::clone(workspace),
            build: Arc::clone(build),
            number,
            running: Vec::new(),
            scratch: None,
            untidy: false,
            to_settle: vec![Vec::new(); build.suites.len()],
            touched: FxHashSet::default(),
            beyond: FxHashSet::default(),
            is_lone_kill: false,
            refused: Refusals::default(),
            lingers: false,
            wants_quiet: false,
        };
        (0..workspace.lanes).map(lane).collect()
    }

    /// Only for a lane that has not run anything.
    pub(super) fn adopt(&mut self, Spare { worker, scratch }: Spare) {
        self.running = vec![Running::new(0, worker)];
        self.scratch = Some(scratch);
    }

    /// The next run in this slot gets classes with fresh static state.
    pub(crate) fn unload(&mut self, slot: Slot) {
        self.untidy |= slot != Slot::Warm;
        self.schedule(slot, Due::Load);
    }

    /// The next runs in any slot but the warm one see no static state and no files that earlier ones left.
    pub(super) fn reset(&mut self) {
        self.untidy = true;
        self.reset_classes();
    }

    /// Like [`Self::reset`], but files stay.
    pub(super) fn reset_classes(&mut self) {
        self.schedule(Slot::Fresh, Due::Load);
        self.schedule(Slot::Pristine, Due::Renew);
        self.schedule(Slot::Settled, Due::Renew);
        self.schedule(Slot::Spring, Due::Renew);
    }

    /// Adds a class to those of the settled slot, which must not have been used yet.
    pub(super) fn will_settle(&mut self, suite: usize, class: &str) {
        self.to_settle[suite].push(class.to_owned());
    }

    fn schedule(&mut self, slot: Slot, due: Due) {
        self.running.retain(|running| running.loads < MOST_LOADS);
        self.running.iter_mut().for_each(|running| running.due[slot as usize] = due.max(running.due[slot as usize]));
    }

    /// Removes the files that tests have added, puts back those that they are known to rewrite, and says whether
    /// there were any.
    pub(super) fn tidy(&mut self) -> bool {
        self.untidy = false;
        let rewritten = self.workspace.rewritten.lock().clone();
        self.scratch.as_ref().map(Scratch::files).is_some_and(|mut files| files.restore(&rewritten) | files.tidy())
    }

    /// Has every lane put back the files that tests have changed or deleted here. Looking at all files is too slow
    /// to do for each mutant.
    pub(super) fn note_rewritten_files(&self) {
        let found: Vec<PathBuf> = self.scratch.iter().flat_map(|scratch| scratch.files().rewritten()).collect();
        self.workspace.rewritten.lock().extend(found);
    }

    /// The next run gets a new JVM and a new copy of the project.
    pub(crate) fn start_over(&mut self) {
        self.end_jvms();
        self.scratch = None;
    }

    /// The next run gets a new JVM.
    pub(super) fn end_jvms(&mut self) {
        self.running.clear();
        self.lingers = false;
        self.workspace.sandbox.release(self.number);
    }

    /// Between two pieces of work, lets go of what other lanes may need, and of a copy that lacks something.
    pub(super) fn rest(&mut self) {
        if self.is_outgrown() {
            self.start_over();
        } else if self.lingers {
            self.end_jvms();
        }
    }

    fn is_outgrown(&self) -> bool {
        self.scratch.as_ref().is_some_and(|scratch| self.workspace.has_outgrown(scratch))
    }

    /// Runs a test class when it is this lane's turn. Gives nothing if the run must be repeated, because another lane
    /// may have affected it or its copy lacked something. The next attempt then gets a new JVM, unless it `goes_on`
    /// from the baseline's run before.
    fn in_turn(
        &mut self,
        class: &str,
        goes_on: bool,
        stop: &Stop,
        run: impl FnOnce(&mut Self) -> Result<ClassReport>,
    ) -> Result<Option<ClassReport>> {
        let sandbox = self.workspace.sandbox.clone();
        if !sandbox.begin_turn(self.number, class, self.wants_quiet, stop)? {
            self.end_jvms();
            return Ok(None);
        }
        let report = run(self);
        if sandbox.has_displaced(self.number) {
            self.running.clear();
        }
        let (end, findings) = (sandbox.end_turn(self.number), sandbox.findings(self.number));
        self.lingers = end.lingers;
        let is_learning = sandbox.is_learning();
        let is_needy = is_learning && !findings.in_checkout.is_empty();
        if is_needy {
            self.workspace.provide_for(&findings.in_checkout);
        }
        let mut report = report?;
        // By the time that mutants run, classes that change a fixed file are known, and run alone.
        self.wants_quiet = is_learning && end.exposed && report.worst() != Outcome::Passed;
        let (is_disturbed, lacks) = (end.delayed || self.wants_quiet, is_needy && self.is_outgrown());
        if lacks || is_disturbed && !(is_learning && goes_on) {
            self.start_over();
        }
        if lacks || is_disturbed {
            return Ok(None);
        }
        self.refused.add(findings.refused.iter().map(|what| self.workspace.project.secrets.redact(what)));
        report.started_process = findings.started_process;
        (report.used_server, report.changes) = (findings.used_server, findings.changes.clone());
        self.note_inputs(&mut report, &findings);
        self.touched.extend(report.segments().flat_map(|segment| &segment.touched));
        Ok(Some(report))
    }

    /// Has what a run read count among the parts that it touched.
    fn note_inputs(&self, report: &mut ClassReport, findings: &Findings) {
        if self.workspace.records_dependencies {
            let is_unseen = findings.started_process && self.workspace.sandbox.layer() != Layer::Seccomp;
            report.inputs.extend((findings.used_server || is_unseen).then_some(Input::Untracked));
            report.inputs.extend(findings.started_process.then_some(Input::Environment));
            let touched = report.segments().flat_map(|segment| &segment.touched);
            let hidden =
                Vec::from_iter(touched.filter_map(|part| self.workspace.risky.hidden_inputs.get(part).cloned()));
            report.inputs.extend(hidden);
            let inputs: Vec<_> = report.inputs.iter().map(|it| (it.part(), it.clone())).collect();
            report.outside.touched.extend(inputs.iter().map(|(part, _)| part));
            self.workspace.inputs.lock().extend(inputs);
        }
    }

    /// Runs in a long-lived worker. `overlays` matter only if the slot's classes have to be loaded.
    pub(super) fn run(
        &mut self,
        suite: usize,
        slot: Slot,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
        stop: &Stop,
    ) -> Result<ClassReport> {
        let is_learning = self.workspace.sandbox.is_learning();
        self.running.retain(|running| is_learning || !running.worker.is_only_for_learning());
        // Newly loaded classes would start their server again, and find its port taken.
        let goes_on =
            self.position(suite, run.class).is_some_and(|at| self.running[at].due[slot as usize] == Due::Nothing);
        if self.lingers && !goes_on {
            self.end_jvms();
        }
        loop {
            let attempt = |lane: &mut Self| lane.run_now(suite, slot, overlays, run, stop);
            if let Some(report) = self.in_turn(run.class, goes_on, stop, attempt)? {
                return Ok(report);
            }
        }
    }

    /// Which of the running workers serves a test class.
    fn position(&self, suite: usize, class: &str) -> Option<usize> {
        let pollutes = self.workspace.polluters.lock().contains(&(suite, class.to_owned()));
        self.running.iter().position(|running| running.suite == suite && running.is_polluted == pollutes)
    }

    /// The methods that a run entered which set state in the JDK or in a library.
    pub(super) fn global_writers<'r>(&'r self, report: &'r ClassReport) -> impl Iterator<Item = Part> {
        let touched = report.segments().flat_map(|segment| &segment.touched);
        touched.copied().filter(|part| self.workspace.risky.global_writers.contains(part))
    }

    fn run_now(
        &mut self,
        suite: usize,
        slot: Slot,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
        stop: &Stop,
    ) -> Result<ClassReport> {
        let mut running = match self.position(suite, run.class) {
            Some(position) => self.running.remove(position),
            None => Running::new(suite, self.start(suite, false, stop)?),
        };
        if self.untidy && slot != Slot::Warm {
            self.tidy();
        }
        let mut due = std::mem::replace(&mut running.due[slot as usize], Due::Nothing);
        let sole_site = run.sole_site().filter(|_| slot == Slot::Fresh);
        if slot == Slot::Fresh && (due == Due::Load || running.sole_site.is_some_and(|site| Some(site) != sole_site)) {
            (due, running.sole_site) = (Due::Load, sole_site);
        }
        if slot == Slot::Settled && due == Due::Load {
            running.worker.settle(&self.to_settle[suite])?;
        }
        match due {
            Due::Nothing => {}
            Due::Renew => running.worker.renew(slot, overlays, run.is_tentative && slot == Slot::Spring)?,
            Due::Load => running.worker.load(slot, overlays, sole_site)?,
        }
        let report = running.worker.run(slot, run, stop)?;
        running.loads = report.state.loads;
        let pollutes = self.global_writers(&report).next().is_some() || report.state.leftovers == Leftovers::UntilExit;
        if pollutes && self.workspace.sandbox.is_learning() {
            self.workspace.polluters.lock().insert((suite, run.class.to_owned()));
        }
        // One that was started for a polluter is kept for those, whatever this run did.
        running.is_polluted |= pollutes || self.workspace.polluters.lock().contains(&(suite, run.class.to_owned()));
        self.running.retain(|other| other.suite != suite || other.is_polluted != running.is_polluted);
        // Threads that a failing test left behind may still be running the mutant.
        let haunted = report.state.left_threads && report.worst() != Outcome::Passed;
        if !report.lost_jvm() && !haunted {
            self.running.push(running);
        }
        if self.running.len() > MOST_WORKERS {
            self.running.remove(0);
        }
        Ok(report)
    }

    /// Runs at a level of isolation. Warm and fresh classes are loaded anew only if they have been unloaded.
    pub(super) fn run_at(
        &mut self,
        isolation: Isolation,
        suite: usize,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
        stop: &Stop,
    ) -> Result<ClassReport> {
        match isolation {
            Isolation::Warm => self.run(suite, Slot::Warm, overlays, run, stop),
            Isolation::Fresh => self.run(suite, Slot::Fresh, overlays, run, stop),
            Isolation::NewJvm => {
                self.running.retain(|running| !running.is_polluted);
                self.unload(Slot::Fresh);
                self.run(suite, Slot::Fresh, overlays, run, stop)
            }
            Isolation::Libraries => {
                self.unload(Slot::Fresh);
                let overlays = self.build.suites[suite].with_libraries(overlays);
                let report = self.run(suite, Slot::Fresh, &overlays, run, stop);
                self.unload(Slot::Fresh);
                report
            }
            Isolation::OwnJvm => {
                Ok(self.run_in_own_jvm(suite, overlays, std::slice::from_ref(run), stop)?.pop().unwrap_or_default())
            }
        }
    }

    /// Runs classes one after another in a new JVM that is set up as the build would. Meanwhile the classes in
    /// `overlays` take the place of the project's own in its copy.
    pub(crate) fn run_in_own_jvm(
        &mut self,
        suite: usize,
        overlays: &[PathBuf],
        runs: &[ClassRun<'_>],
        stop: &Stop,
    ) -> Result<Vec<ClassReport>> {
        let mut reports = Vec::new();
        let mut worker: Option<(Worker, Overlay)> = None;
        while let Some(run) = runs.get(reports.len()) {
            if reports.is_empty() {
                self.rest();
                self.tidy();
            }
            let attempt = |lane: &mut Self| {
                let mut alive = match worker.take() {
                    Some(alive) => alive,
                    None => {
                        let classpath = &lane.build.suites[suite].settings.classpath.clone();
                        let overlay = Overlay::install(&lane.intact_scratch()?.places, classpath, overlays)?;
                        let mut new = lane.start(suite, true, stop)?;
                        new.load(Slot::Fresh, &[], None)?;
                        (new, overlay)
                    }
                };
                let report = alive.0.run(Slot::Fresh, run, stop)?;
                // The last run's JVM ends within its turn, and so keeps no port.
                worker = (!report.lost_jvm() && reports.len() + 1 < runs.len()).then_some(alive);
                Ok(report)
            };
            match self.in_turn(run.class, false, stop, attempt)? {
                Some(report) => reports.push(report),
                None => (worker, reports) = (None, Vec::new()),
            }
            self.touched.insert(Part::UNKNOWN);
        }
        Ok(reports)
    }

    fn intact_scratch(&mut self) -> Result<&Scratch> {
        // A mutant may have deleted the very classes and libraries that a JVM needs.
        let scratch = match self.scratch.take_if(|scratch| scratch.is_complete()) {
            Some(scratch) => scratch,
            None => {
                self.running.clear();
                self.workspace.scratch()?
            }
        };
        Ok(self.scratch.insert(scratch))
    }

    fn start(&mut self, suite: usize, as_built: bool, stop: &Stop) -> Result<Worker> {
        let (workspace, build) = (Arc::clone(&self.workspace), Arc::clone(&self.build));
        Worker::start(settings(&workspace, &build.suites[suite], self.number, as_built), self.intact_scratch()?, stop)
    }
}

/// `as_built` puts the project on the JVM's own classpath.
fn settings<'s>(
    workspace: &'s Workspace<'_>,
    suite: &'s Suite<'_>,
    number: usize,
    as_built: bool,
) -> WorkerSettings<'s> {
    WorkerSettings {
        suite: suite.settings,
        runner: &suite.runner,
        loading: if as_built { Loading::Classpath } else { Loading::Reloadable(workspace.heap()) },
        sandbox: &workspace.sandbox,
        number,
        records_methods: workspace.records_methods || !workspace.risky.is_empty(),
        records_inputs: workspace.records_dependencies,
        inspectors: &workspace.risky.inspectors,
    }
}
