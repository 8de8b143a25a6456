//! What one thread executes with: a scratch copy of the project and a worker for each suite in use.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::build::{Build, Suite};
use super::exchange::{ClassReport, ClassRun, Outcome};
use super::scratch::Scratch;
use super::store::Part;
use super::worker::{Loading, Slot, Worker};
use crate::project::Project;
use crate::{Error, Result, Stop};

/// Libraries hold on to old class loaders, so a JVM is replaced after loading the project this often.
const MOST_LOADS: usize = 400;
/// A project with many modules must not keep a JVM for each.
const MOST_WORKERS: usize = 3;
const LARGEST_HEAP_MEGABYTES: u64 = 2048;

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
pub(super) struct Spare<'a> {
    worker: Worker,
    scratch: Scratch<'a>,
}

impl<'a> Spare<'a> {
    pub(super) fn start(
        project: &'a Project,
        suite: &Suite<'_>,
        dir: &Path,
        lanes: usize,
        stop: &Stop,
    ) -> Result<Self> {
        let scratch = Scratch::new(project, dir)?;
        let mut worker = Worker::start(suite, Loading::Reloadable(heap(lanes)), &scratch, stop)?;
        worker.load(Slot::Fresh, &[]);
        match worker.run(Slot::Fresh, &ClassRun::whole("java.lang.Object", Duration::ZERO), stop)?.lost_jvm() {
            true => Err(Error::internal("a spare worker was lost")),
            false => Ok(Self { worker, scratch }),
        }
    }
}

pub(super) struct Lane<'a> {
    project: &'a Project,
    build: &'a Build<'a>,
    work_dir: &'a Path,
    heap: u64,
    /// Least recently used first. Declared before the scratch copy, so that they end before it goes.
    running: Vec<Running>,
    scratch: Option<Scratch<'a>>,
    /// Whether the next run that needs fresh state must tidy the copy first.
    untidy: bool,
    /// By suite, the classes that the settled slot initializes.
    to_settle: Vec<Vec<String>>,
    /// What its runs have touched since this was last emptied.
    pub touched: FxHashSet<Part>,
}

impl<'a> Lane<'a> {
    /// One of `lanes` lanes, which share the machine's memory.
    pub(super) fn new(project: &'a Project, build: &'a Build<'a>, work_dir: &'a Path, lanes: usize) -> Self {
        Self {
            project,
            build,
            work_dir,
            heap: heap(lanes),
            running: Vec::new(),
            scratch: None,
            untidy: false,
            to_settle: vec![Vec::new(); build.suites.len()],
            touched: FxHashSet::default(),
        }
    }

    /// Only for a lane that has not run anything.
    pub(super) fn adopt(&mut self, Spare { worker, scratch }: Spare<'a>) {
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
        self.scratch.as_mut().is_some_and(|scratch| scratch.restore(&rewritten) | scratch.tidy())
    }

    /// Has every lane put back the files that tests have changed or deleted here. Looking at all files is too slow
    /// to do for each mutant.
    pub(super) fn note_rewritten_files(&self) {
        let found: Vec<PathBuf> = self.scratch.iter().flat_map(Scratch::rewritten).collect();
        self.build.rewritten.write().unwrap_or_else(PoisonError::into_inner).extend(found);
    }

    /// The next run gets a new JVM and a new copy of the project.
    pub(super) fn start_over(&mut self) {
        self.running.clear();
        self.scratch = None;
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
        self.tidy();
        let mut worker = None;
        let mut reports = Vec::new();
        for run in runs {
            let mut alive = match worker.take() {
                Some(alive) => alive,
                None => {
                    let mut new = self.start(suite, Loading::Classpath(overlays), stop)?;
                    new.load(Slot::Fresh, &[]);
                    new
                }
            };
            let report = alive.run(Slot::Fresh, run, stop)?;
            self.touched.insert(Part::UNKNOWN);
            worker = (!report.lost_jvm()).then_some(alive);
            reports.push(report);
        }
        Ok(reports)
    }

    fn start(&mut self, suite: usize, loading: Loading<'_>, stop: &Stop) -> Result<Worker> {
        let scratch = match &mut self.scratch {
            Some(scratch) if scratch.temp().is_dir() => scratch,
            missing => missing.insert(Scratch::new(self.project, self.work_dir)?),
        };
        Worker::start(&self.build.suites[suite], loading, scratch, stop)
    }
}

/// In megabytes, for each of so many lanes.
fn heap(lanes: usize) -> u64 {
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    let (pages, size) = unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
    let physical = (pages.max(0) as u64 * size.max(0) as u64) >> 20;
    (physical / 2 / lanes as u64).clamp(256, LARGEST_HEAP_MEGABYTES)
}

/// Does `work` on every item, each lane taking the next item when it is free. The first error ends
/// all work; an item that was not finished has no result.
pub(super) fn distribute<'a, I: Sync, R: Send>(
    lanes: &mut [Lane<'a>],
    items: &[I],
    work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
) -> (Vec<Option<R>>, Result<()>) {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let next = AtomicUsize::new(0);
    let take_turns = |lane: &mut Lane<'a>| {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            match items.get(index).map(|item| work(lane, item)) {
                Some(Ok(result)) => done.push((index, result)),
                Some(Err(error)) => {
                    next.store(items.len(), Relaxed);
                    return (done, Err(error));
                }
                None => return (done, Ok(())),
            }
        }
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = lanes.iter_mut().map(|lane| scope.spawn(|| take_turns(lane))).collect();
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        let mut outcome = Ok(());
        for thread in threads {
            let (done, ended) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            done.into_iter().for_each(|(index, result)| results[index] = Some(result));
            outcome = outcome.and(ended);
        }
        (results, outcome)
    })
}
