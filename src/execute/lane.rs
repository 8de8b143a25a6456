//! What one thread executes with: a scratch copy of the project and a worker for each suite in use.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::PoisonError;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::build::{Build, Suite};
use super::exchange::{ClassReport, ClassRun, Outcome};
use super::refusals::Refusals;
use super::scratch::Scratch;
use super::store::Part;
use super::worker::{Loading, Slot, Worker};
use super::workspace::Workspace;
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
    due: [Due; Slot::ALL.len()],
}

/// A worker for the first suite that has loaded its test framework, and has run no test.
pub(super) struct Spare {
    worker: Worker,
    scratch: Scratch,
}

impl Spare {
    /// For the lane with this number.
    pub(super) fn start(workspace: &Workspace<'_>, suite: &Suite<'_>, lane: usize, stop: &Stop) -> Result<Self> {
        let (scratch, loading) = (workspace.scratch()?, Loading::Reloadable(workspace.heap()));
        let mut worker = Worker::start(suite, loading, &scratch, (&workspace.sandbox, lane), stop)?;
        worker.load(Slot::Fresh, &[]);
        match worker.run(Slot::Fresh, &ClassRun::whole("java.lang.Object", Duration::ZERO), stop)?.lost_jvm() {
            true => Err(Error::internal("a spare worker was lost")),
            false => Ok(Self { worker, scratch }),
        }
    }
}

pub(super) struct Lane<'a> {
    workspace: &'a Workspace<'a>,
    build: &'a Build<'a>,
    /// Its position among the lanes.
    number: usize,
    heap: u64,
    /// Least recently used first. Declared before the scratch copy, so that they end before it goes.
    running: Vec<Running>,
    scratch: Option<Scratch>,
    /// Whether the next run that needs fresh state must tidy the copy first.
    untidy: bool,
    /// By suite, the classes that the settled slot initializes.
    to_settle: Vec<Vec<String>>,
    /// What its runs have touched since this was last emptied.
    pub touched: FxHashSet<Part>,
    /// What the sandbox has kept its runs from doing since this was last emptied.
    pub refused: Refusals,
    /// The test classes, with their suites, that have started processes on which no layer of the sandbox reports.
    pub unwatched: BTreeSet<(usize, String)>,
    /// Whether its JVMs keep a fixed port or a locked file, which no other JVM can use meanwhile.
    lingers: bool,
    /// Whether the next run repeats one that may have failed because of another lane, and so must run alone.
    wants_quiet: bool,
}

impl<'a> Lane<'a> {
    /// As many as the workspace is meant for.
    pub(super) fn all(workspace: &'a Workspace<'a>, build: &'a Build<'a>) -> Vec<Self> {
        let lane = |number| Self {
            workspace,
            build,
            number,
            heap: workspace.heap(),
            running: Vec::new(),
            scratch: None,
            untidy: false,
            to_settle: vec![Vec::new(); build.suites.len()],
            touched: FxHashSet::default(),
            refused: Refusals::default(),
            unwatched: BTreeSet::new(),
            lingers: false,
            wants_quiet: false,
        };
        (0..workspace.lanes).map(lane).collect()
    }

    /// Only for a lane that has not run anything.
    pub(super) fn adopt(&mut self, Spare { worker, scratch }: Spare) {
        self.running = vec![Running { suite: 0, worker, due: [Due::Load; Slot::ALL.len()] }];
        self.scratch = Some(scratch);
    }

    /// The next run in this slot gets classes with fresh static state.
    pub(super) fn unload(&mut self, slot: Slot) {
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
    }

    /// Adds a class to those of the settled slot, which must not have been used yet.
    pub(super) fn will_settle(&mut self, suite: usize, class: &str) {
        self.to_settle[suite].push(class.to_owned());
    }

    fn schedule(&mut self, slot: Slot, due: Due) {
        self.running.retain(|running| running.worker.loads < MOST_LOADS);
        self.running.iter_mut().for_each(|running| running.due[slot as usize] = due.max(running.due[slot as usize]));
    }

    /// Removes the files that tests have added, puts back those that they are known to rewrite, and says whether
    /// there were any.
    pub(super) fn tidy(&mut self) -> bool {
        self.untidy = false;
        let rewritten = self.build.rewritten.read().unwrap_or_else(PoisonError::into_inner);
        self.scratch.as_ref().map(Scratch::files).is_some_and(|mut files| files.restore(&rewritten) | files.tidy())
    }

    /// Has every lane put back the files that tests have changed or deleted here. Looking at all files is too slow
    /// to do for each mutant.
    pub(super) fn note_rewritten_files(&self) {
        let found: Vec<PathBuf> = self.scratch.iter().flat_map(|scratch| scratch.files().rewritten()).collect();
        self.build.rewritten.write().unwrap_or_else(PoisonError::into_inner).extend(found);
    }

    /// The next run gets a new JVM and a new copy of the project.
    pub(super) fn start_over(&mut self) {
        self.end_jvms();
        self.scratch = None;
    }

    fn end_jvms(&mut self) {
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
        (suite, class): (usize, &str),
        goes_on: bool,
        stop: &Stop,
        run: impl FnOnce(&mut Self) -> Result<ClassReport>,
    ) -> Result<Option<ClassReport>> {
        let sandbox = &self.workspace.sandbox;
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
        self.unwatched.extend((is_learning && findings.started_unwatched).then(|| (suite, class.to_owned())));
        let report = report?;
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
        Ok(Some(report))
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
        let goes_on = |running: &Running| running.suite == suite && running.due[slot as usize] == Due::Nothing;
        let goes_on = self.running.iter().any(goes_on);
        if self.lingers && !goes_on {
            self.end_jvms();
        }
        loop {
            let attempt = |lane: &mut Self| lane.run_now(suite, slot, overlays, run, stop);
            if let Some(report) = self.in_turn((suite, run.class), goes_on, stop, attempt)? {
                return Ok(report);
            }
        }
    }

    fn run_now(
        &mut self,
        suite: usize,
        slot: Slot,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
        stop: &Stop,
    ) -> Result<ClassReport> {
        let mut running = match self.running.iter().position(|running| running.suite == suite) {
            Some(position) => self.running.remove(position),
            None => {
                let worker = self.start(suite, Loading::Reloadable(self.heap), stop)?;
                Running { suite, worker, due: [Due::Load; Slot::ALL.len()] }
            }
        };
        if self.untidy && slot != Slot::Warm {
            self.tidy();
        }
        let due = std::mem::replace(&mut running.due[slot as usize], Due::Nothing);
        if slot == Slot::Settled && due == Due::Load {
            running.worker.settle(&self.to_settle[suite]);
        }
        match due {
            Due::Nothing => {}
            Due::Renew => running.worker.renew(slot, overlays),
            Due::Load => running.worker.load(slot, overlays),
        }
        let report = running.worker.run(slot, run, stop)?;
        self.touched.extend(report.segments().flat_map(|segment| &segment.touched));
        // Threads that a failing test left behind may still be running the mutant.
        let haunted = report.left_threads && report.worst() != Outcome::Passed;
        if !report.lost_jvm() && !haunted {
            self.running.push(running);
        }
        if self.running.len() > MOST_WORKERS {
            self.running.remove(0);
        }
        Ok(report)
    }

    /// Runs in a long-lived worker, with the project's classes and its libraries newly loaded together.
    pub(super) fn run_with_libraries(
        &mut self,
        suite: usize,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
        stop: &Stop,
    ) -> Result<ClassReport> {
        self.unload(Slot::Fresh);
        let report = self.run(suite, Slot::Fresh, &self.build.suites[suite].with_libraries(overlays), run, stop);
        self.unload(Slot::Fresh);
        report
    }

    /// Runs classes one after another in a new JVM that is set up as the build would.
    pub(super) fn run_in_own_jvm(
        &mut self,
        suite: usize,
        overlays: &[PathBuf],
        runs: &[ClassRun<'_>],
        stop: &Stop,
    ) -> Result<Vec<ClassReport>> {
        let mut reports = Vec::new();
        let mut worker: Option<Worker> = None;
        while let Some(run) = runs.get(reports.len()) {
            if reports.is_empty() {
                self.rest();
                self.tidy();
            }
            let attempt = |lane: &mut Self| {
                let mut alive = match worker.take() {
                    Some(alive) => alive,
                    None => {
                        let mut new = lane.start(suite, Loading::Classpath(overlays), stop)?;
                        new.load(Slot::Fresh, &[]);
                        new
                    }
                };
                let report = alive.run(Slot::Fresh, run, stop)?;
                // The last run's JVM ends within its turn, and so keeps no port.
                worker = (!report.lost_jvm() && reports.len() + 1 < runs.len()).then_some(alive);
                Ok(report)
            };
            match self.in_turn((suite, run.class), false, stop, attempt)? {
                Some(report) => reports.push(report),
                None => (worker, reports) = (None, Vec::new()),
            }
            self.touched.insert(Part::UNKNOWN);
        }
        Ok(reports)
    }

    fn start(&mut self, suite: usize, loading: Loading<'_>, stop: &Stop) -> Result<Worker> {
        let scratch = match &mut self.scratch {
            Some(scratch) if scratch.is_complete() => scratch,
            // A mutant may have deleted the very classes and libraries that the JVM needs.
            damaged => {
                self.running.clear();
                damaged.insert(self.workspace.scratch()?)
            }
        };
        Worker::start(&self.build.suites[suite], loading, scratch, (&self.workspace.sandbox, self.number), stop)
    }
}
