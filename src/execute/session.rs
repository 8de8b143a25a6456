//! One build and one baseline, after which any job can be judged or observed on request.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::baseline::Baseline;
use super::build::Build;
use super::judge::{Judge, Judgement, Lessons};
use super::ladder::Isolation;
use super::lane::Lane;
use super::lanes::{distribute, for_each_class, on_threads, take_refusals};
use super::opening::{ClassTrace, compile, measure};
use super::plan::TestPlan;
use super::recorders::Recorders;
use super::test_compiler::TestCompiler;
use super::weaving::Weaving;
use super::workspace::Workspace;
use super::{Event, Execution, Footprint, Job, Options, Status, Tell, Test, TestIndex, Verdict};
use crate::jvm::compiler::IdleCompilers;
use crate::jvm::{ClassReport, Input, Part, Slot, Tracing};
use crate::numbers::first_and_more;
use crate::project::{Lock, Project};
use crate::weave::{Draft, Placement};
use crate::{Error, Result, Stop};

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
    options: Options,
    tell: Box<dyn Fn(Event) + Sync + 'a>,
    baseline: Baseline,
    /// How to ask for statements, and what the baseline saw of each test class. Only if those are recorded.
    traces: Option<(Tracing, Vec<ClassTrace<'a>>)>,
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
        options: &Options,
        recorders: Recorders<'_, '_>,
        tell: Tell<'a>,
    ) -> Result<Self> {
        Self::open_with(IdleCompilers::default(), &Weaving::of(jobs), project, jobs, options, recorders, tell)
    }

    /// The same with the `compilers` that earlier sessions have left warm, and another `weaving` of the jobs.
    pub(crate) fn open_with(
        compilers: IdleCompilers,
        weaving: &Weaving<'_>,
        project: &'a Project,
        jobs: &'a [Job<'a>],
        options: &Options,
        recorders: Recorders<'_, '_>,
        tell: Tell<'a>,
    ) -> Result<Self> {
        jobs.iter().try_for_each(Job::check)?;
        // Warnings and errors may quote a failing test.
        let tell = Box::new(move |event| match event {
            Event::Warning(warning) => tell(Event::Warning(project.secrets.redact(&warning))),
            other => tell(other),
        });
        let _locks = project.hold(&options.stop)?;
        let workspace = Arc::new(Workspace::new(project, options.workers.get(), &recorders, compilers)?);
        tell(Event::Compiling);
        let work_dir = workspace.dir().to_string_lossy().into_owned();
        let tracing = recorders
            .statements
            .as_ref()
            .map(|it| (Tracing { work_dir, probes: it.count, strict: Vec::new() }, it.rules));
        let (build, mut lanes) = compile(&workspace, weaving, recorders.statements.map(|it| it.drafts), &options.stop)?;
        if !build.rewritten.is_empty() {
            let files = first_and_more(&build.rewritten);
            tell(Event::Warning(format!(
                "the build rewrites the classes of {files} after javac, so their mutants get no verdict. Turn \
                 that step off with --build-arg if the tests can do without it, or leave the files out with --exclude."
            )));
        }
        let measured = measure(&workspace, &build, &mut lanes, options, tracing.as_ref(), &*tell);
        let (baseline, classes) = measured.map_err(|error| project.secrets.redact_error(error))?;
        let (traces, options) = (tracing.map(|(tracing, _)| (tracing, classes)), options.clone());
        lanes.iter_mut().for_each(Lane::rest);
        let (lessons, lanes) = (Mutex::default(), Mutex::new(lanes));
        Ok(Self { jobs, options, tell, baseline, traces, lessons, lanes, build, workspace, _locks })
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

    /// The same, each with the position of its suite and the lowest level at which it behaves as in the build.
    pub(crate) fn placed_tests(&self) -> impl Iterator<Item = (&Test, usize, Isolation)> {
        self.baseline
            .tests
            .iter()
            .map(|known| (&known.public, self.baseline.classes[known.class].suite, known.isolation))
    }

    /// What the set-up and the slowest test of a class take when it has to be loaded.
    pub(crate) fn cold_time(&self, class: &str) -> Duration {
        let own = self.baseline.classes.iter().filter(|known| known.name == class);
        let tests = own.flat_map(|class| {
            self.baseline.tests[class.tests.clone()].iter().map(|it| it.cost.plus(class.set_up).cold)
        });
        tests.max().unwrap_or_default()
    }

    /// Whether a run started a process, used a server, or did to a file what no test does in the baseline.
    pub(crate) fn has_own_effects(&self, report: &ClassReport) -> bool {
        let is_usual = |change: &String| self.baseline.classes.iter().any(|class| class.changes.contains(change));
        report.started_process || report.used_server || !report.changes.iter().all(is_usual)
    }

    /// A text from the tests, without the project's secrets.
    pub(crate) fn redact(&self, text: &str) -> String {
        self.workspace.project.secrets.redact(text)
    }

    pub(crate) fn test_compiler(&self, suite: usize) -> TestCompiler<'a> {
        TestCompiler::new(&self.workspace, &self.build, suite)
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
        let uninfected = self.baseline.uninfected[placed.number].clone();
        let infected = tests.iter().filter(|test| uninfected.binary_search(test).is_err());
        Reach {
            duration: infected.map(|&test| self.baseline.test(test).public.duration).sum(),
            cold_duration: tests.iter().map(|&test| self.baseline.test(test).cost.cold).sum(),
            tests,
            uninfected,
        }
    }

    /// The tests that are set aside and reach a job, if no other test does.
    pub(crate) fn only_set_aside(&self, job: usize) -> Vec<TestIndex> {
        let Some(placed) = &self.build.placed[job] else { return Vec::new() };
        let (Placement::Switched(site) | Placement::Probed(site)) = placed.placement else { return Vec::new() };
        let tests = &self.baseline.visitors[site.0 as usize].set_aside;
        let are_alone = !tests.is_empty() && TestPlan::unordered(placed, &self.baseline).tests.is_empty();
        if are_alone { tests.clone() } else { Vec::new() }
    }

    /// Whether nothing says when a job's code runs, so that loading its file counts as reaching it.
    pub(crate) fn is_siteless(&self, job: usize) -> bool {
        self.build.placed[job].as_ref().is_some_and(|placed| placed.placement == Placement::Absent)
    }

    /// What a part that tests have touched stands for, if it is a file or a variable.
    pub(crate) fn input(&self, part: Part) -> Option<Input> {
        self.workspace.inputs.lock().get(&part).cloned()
    }

    /// All the files and variables that tests have read so far.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        self.workspace.inputs.lock().values().cloned().collect()
    }

    /// Runs a job's tests until its verdict is sure, but not those of the [classes](Self::classes) that it has `passed`
    /// before. As many threads as there are workers may call this at once.
    pub(crate) fn judge(&self, job: usize, passed: &[usize], stop: &Stop) -> Result<Judgement> {
        if self.build.rewritten.contains(self.jobs[job].source.path()) {
            return Ok(Judgement::rewritten());
        }
        let Some(plan) = self.plan(job) else { return Ok(Judgement::uncompiled()) };
        let (judgement, set_aside) = (self.judge_by(&plan, job, passed, stop)?, self.only_set_aside(job));
        let is_withheld = judgement.verdict.status == Status::NoCoverage && !set_aside.is_empty();
        Ok(if is_withheld { Judgement::set_aside(set_aside) } else { judgement })
    }

    /// Judges a survivor again, spliced in and compiled alone. Gives nothing if its verdict has come that way already.
    pub(crate) fn confirm(&self, job: usize, passed: &[usize], stop: &Stop) -> Result<Option<Judgement>> {
        self.plan(job)
            .and_then(TestPlan::for_confirming)
            .map(|plan| self.judge_by(&plan, job, passed, stop))
            .transpose()
    }

    fn plan(&self, job: usize) -> Option<TestPlan> {
        Some(TestPlan::new(self.build.placed[job].as_ref()?, &self.build, &self.baseline))
    }

    fn judge_by(&self, plan: &TestPlan, job: usize, passed: &[usize], stop: &Stop) -> Result<Judgement> {
        let mut lane = self.lanes.lock().pop().ok_or_else(|| Error::internal("more threads judge than workers"))?;
        let Self { build, baseline, options, tell, lessons, .. } = self;
        let judge = Judge { build, baseline, options, tell: &**tell, lessons, plan, passed, stop };
        let judgement = judge.judge(&mut lane, job, &self.jobs[job]);
        lane.rest();
        self.lanes.lock().push(lane);
        judgement.map_err(|error| self.workspace.project.secrets.redact_error(error))
    }

    /// Calls `step` on one thread for each worker, until it gives `false` there, or an error anywhere.
    pub(crate) fn on_each_worker(&self, step: impl Fn() -> Result<bool> + Sync) -> Result<()> {
        on_threads(0..self.options.workers.get(), |_| step())
    }

    /// What a run needs to record statements, and what the baseline saw. Gives them once.
    pub(crate) fn take_traces(&mut self) -> Result<(Tracing, Vec<ClassTrace<'a>>)> {
        self.traces.take().ok_or_else(|| Error::internal("the session has recorded no statements"))
    }

    /// The code that the baseline ran.
    pub(crate) fn build(&self) -> &Build<'a> {
        &self.build
    }

    /// Compiles other code to [observe](Self::observe), for a caller that chooses its jobs by what the baseline showed.
    /// `tests` has the instrumented test sources of each suite.
    pub(crate) fn rebuild(&self, jobs: &[Job<'_>], tests: &mut [Vec<Draft<'_>>], stop: &Stop) -> Result<Build<'a>> {
        jobs.iter().try_for_each(Job::check)?;
        (self.tell)(Event::Compiling);
        let mut instrumented = Build::new(&self.workspace, &Weaving::of(&[]), stop)?;
        for (suite, drafts) in tests.iter_mut().enumerate().filter(|(_, drafts)| !drafts.is_empty()) {
            instrumented.instrument_tests(&self.workspace, suite, drafts, stop)?;
        }
        // This comes second, since it keeps the warm compilers for jobs that are compiled alone.
        let mut build = Build::new(&self.workspace, &Weaving::of(jobs), stop)?;
        build.suites.iter_mut().zip(instrumented.suites).for_each(|(suite, own)| suite.woven.extend(own.woven));
        self.lanes.lock().iter_mut().for_each(|lane| Slot::ALL.into_iter().for_each(|slot| lane.unload(slot)));
        Ok(build)
    }

    /// Lends `work` a lane for each item, in which it runs tests in any [`Setting`](super::Setting) and gets their whole
    /// reports. The first error ends all work, and an item that was not finished has no result.
    pub(crate) fn observe<I: Sync, R: Send>(
        &self,
        items: &[I],
        work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
    ) -> (Vec<Option<R>>, Result<()>) {
        distribute(&mut self.lanes.lock(), items, work)
    }

    /// The same for runs without mutants, whose progress is told as the baseline's is.
    pub(crate) fn observe_unmutated<I: Sync, R: Send>(
        &self,
        classes: &[I],
        work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut lanes = self.lanes.lock();
        for_each_class(&mut lanes, classes, &*self.tell, work).inspect(|_| _ = take_refusals(&mut lanes))
    }

    /// Warns of what the sandbox has kept observed mutants from doing.
    pub(crate) fn warn_of_refusals(&self) {
        take_refusals(&mut self.lanes.lock()).of_mutants().into_iter().for_each(|it| (self.tell)(Event::Warning(it)));
    }

    /// The session's tests and files, with these verdicts.
    pub(crate) fn execution(&self, verdicts: Vec<Verdict>) -> Execution {
        let files = self.build.files.iter().map(|file| file.path.clone()).collect();
        Execution { tests: self.tests().cloned().collect(), files, verdicts }
    }
}
