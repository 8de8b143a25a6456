//! One build and one baseline, after which any job can be judged on request.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::baseline::Baseline;
use super::build::{Build, Suite};
use super::judge::{Judge, Judgement, Lessons};
use super::lane::{Lane, Spare};
use super::lanes::{on_threads, take_refusals};
use super::plan::TestPlan;
use super::settle::settle;
use super::workspace::Workspace;
use super::{Event, Execution, Footprint, Job, Options, Status, Tell, Test, TestIndex, Verdict};
use crate::jvm::sandbox::Layer;
use crate::jvm::{Input, Part};
use crate::project::{Lock, Project};
use crate::weave::Placement;
use crate::{Error, Result, Stop, lock};

/// What a session records besides coverage and infection.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recorders {
    /// The methods that tests enter, and the files and variables that they read.
    pub dependencies: bool,
}

/// What the baseline says of one job.
#[derive(Default)]
pub(crate) struct Reach {
    /// The tests that reach it, in order.
    pub tests: Vec<TestIndex>,
    /// Those of them in which it would change no value, and which need not run against it.
    pub uninfected: Vec<TestIndex>,
    /// What the others take together in a warm JVM.
    pub duration: Duration,
    /// What all take together when their classes have to be loaded.
    pub cold_duration: Duration,
}

/// The project's own files are never written to. Jobs are named by their positions.
pub(crate) struct Session<'a> {
    jobs: &'a [Job<'a>],
    options: &'a Options,
    tell: Box<dyn Fn(Event) + Sync + 'a>,
    baseline: Baseline,
    lessons: Mutex<Lessons>,
    /// Those that no thread is using.
    lanes: Mutex<Vec<Lane<'a>>>,
    build: Arc<Build<'a>>,
    workspace: Arc<Workspace<'a>>,
    /// Keeps other runs from rebuilding the classes.
    _locks: Vec<Lock>,
}

impl<'a> Session<'a> {
    /// Weaves the jobs into their files, compiles those, and runs the tests without mutants. There may be no tests.
    pub(crate) fn open(
        project: &'a Project,
        jobs: &'a [Job<'a>],
        options: &'a Options,
        recorders: Recorders,
        tell: Tell<'a>,
    ) -> Result<Self> {
        jobs.iter().try_for_each(Job::check)?;
        // Warnings and errors may quote a failing test.
        let tell = Box::new(move |event| match event {
            Event::Warning(warning) => tell(Event::Warning(project.secrets.redact(&warning))),
            other => tell(other),
        });
        let _locks = project.hold(&options.stop)?;
        let workspace = Arc::new(Workspace::new(project, options.workers.get(), recorders.dependencies)?);
        tell(Event::Compiling);
        let (build, mut lanes) = compile(&workspace, jobs, &options.stop)?;
        let baseline = measure(&workspace, &build, &mut lanes, options, &*tell);
        let baseline = baseline.map_err(|error| project.secrets.redact_error(error))?;
        lanes.iter_mut().for_each(Lane::rest);
        let (lessons, lanes) = (Mutex::default(), Mutex::new(lanes));
        Ok(Self { jobs, options, tell, baseline, lessons, lanes, build, workspace, _locks })
    }

    /// Fails if the project has no tests, with which every mutant would seem uncovered.
    pub(crate) fn require_tests(self) -> Result<Self> {
        let remedy = "Write a JUnit test, or see `mutility doctor` for where tests are sought.";
        if self.baseline.tests.is_empty() { Err(Error::project("no tests were found", remedy)) } else { Ok(self) }
    }

    /// The tests as they ran without mutants, in the order of their [`TestIndex`].
    pub(crate) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.baseline.tests.iter().map(|known| &known.public)
    }

    /// For each test class in the project's order, how many of the tests are its own, and what it touches.
    pub(crate) fn classes(&self) -> impl Iterator<Item = (usize, &Footprint)> {
        self.baseline.classes.iter().map(|class| (class.tests.len(), &class.footprint))
    }

    pub(crate) fn reach(&self, job: usize) -> Reach {
        let Some(placed) = &self.build.placed[job] else { return Reach::default() };
        let mut tests = TestPlan::unordered(placed, &self.baseline).tests;
        tests.sort_unstable();
        tests.dedup();
        let uninfected = self.baseline.uninfected[job].clone();
        let infected = tests.iter().filter(|test| uninfected.binary_search(test).is_err());
        Reach {
            duration: infected.map(|&test| self.baseline.test(test).public.duration).sum(),
            cold_duration: tests.iter().map(|&test| self.baseline.test(test).cost.cold).sum(),
            tests,
            uninfected,
        }
    }

    /// Whether nothing says when a job's code runs, so that loading its file counts as reaching it.
    pub(crate) fn is_siteless(&self, job: usize) -> bool {
        self.build.placed[job].as_ref().is_some_and(|placed| placed.placement == Placement::Absent)
    }

    /// What a part that tests have touched stands for, if it is a file or a variable.
    pub(crate) fn input(&self, part: Part) -> Option<Input> {
        lock(&self.workspace.inputs).get(&part).cloned()
    }

    /// Runs a job's tests until its verdict is sure. As many threads as there are workers may call this at once.
    pub(crate) fn judge(&self, job: usize, stop: &Stop) -> Result<Judgement> {
        let Some(plan) = self.plan(job) else { return Ok(Judgement::bare(Status::NoCoverage)) };
        self.judge_by(&plan, job, stop)
    }

    /// Judges a survivor again, spliced in and compiled alone. Gives nothing if its verdict has come that way already.
    pub(crate) fn confirm(&self, job: usize, stop: &Stop) -> Result<Option<Judgement>> {
        self.plan(job).and_then(TestPlan::for_confirming).map(|plan| self.judge_by(&plan, job, stop)).transpose()
    }

    fn plan(&self, job: usize) -> Option<TestPlan> {
        Some(TestPlan::new(self.build.placed[job].as_ref()?, &self.build, &self.baseline))
    }

    fn judge_by(&self, plan: &TestPlan, job: usize, stop: &Stop) -> Result<Judgement> {
        let mut lane = lock(&self.lanes).pop().ok_or_else(|| Error::internal("more threads judge than workers"))?;
        let Self { build, baseline, options, tell, lessons, .. } = self;
        let judge = Judge { build, baseline, options, tell: &**tell, lessons, plan, stop };
        let judgement = judge.judge(&mut lane, job, &self.jobs[job]);
        lane.rest();
        lock(&self.lanes).push(lane);
        judgement.map_err(|error| self.workspace.project.secrets.redact_error(error))
    }

    /// Calls `step` on one thread for each worker, until it gives `false` there, or an error anywhere.
    pub(crate) fn on_each_worker(&self, step: impl Fn() -> Result<bool> + Sync) -> Result<()> {
        on_threads(0..self.options.workers.get(), |_| step())
    }

    /// The session's tests and files, with these verdicts.
    pub(crate) fn execution(&self, verdicts: Vec<Verdict>) -> Execution {
        let files = self.build.files.iter().map(|file| file.path.clone()).collect();
        Execution { tests: self.tests().cloned().collect(), files, verdicts }
    }
}

/// javac uses one core, so the first suite's workers start meanwhile.
fn compile<'a>(
    workspace: &Arc<Workspace<'a>>,
    jobs: &[Job<'_>],
    stop: &Stop,
) -> Result<(Arc<Build<'a>>, Vec<Lane<'a>>)> {
    let suites = &Suite::all(workspace.project)?;
    let needed = suites.first().map_or(0, |suite| suite.settings.classes.len().min(workspace.lanes));
    let (build, spares) = workspace.sandbox.learn(|| {
        std::thread::scope(|scope| {
            let start = |lane| scope.spawn(move || Spare::start(workspace, &suites[0], lane, stop));
            let threads: Vec<_> = (0..needed).map(start).collect();
            let build = Build::new(workspace.project, jobs, workspace.dir(), stop);
            // What keeps a spare from starting is reported when a lane tries.
            (build, threads.into_iter().map(|thread| thread.join().ok()?.ok()).collect::<Vec<_>>())
        })
    });
    let build = Arc::new(build?);
    let mut lanes = Lane::all(workspace, &build);
    lanes.iter_mut().zip(spares).for_each(|(lane, spare)| spare.into_iter().for_each(|spare| lane.adopt(spare)));
    Ok((build, lanes))
}

fn measure(
    workspace: &Workspace<'_>,
    build: &Build<'_>,
    lanes: &mut [Lane<'_>],
    options: &Options,
    tell: Tell<'_>,
) -> Result<Baseline> {
    let baseline = workspace.sandbox.learn(|| {
        let (mut baseline, observed) = Baseline::measure(build, &workspace.risky, lanes, options, tell)?;
        settle(&mut baseline, &observed, lanes, options).map(|()| baseline)
    });
    take_refusals(lanes).of_unmutated_tests().into_iter().for_each(|warning| tell(Event::Warning(warning)));
    let baseline = baseline?;
    if workspace.sandbox.layer() == Layer::Landlock {
        baseline.check_child_processes(lanes, options)?;
    }
    Ok(baseline)
}
