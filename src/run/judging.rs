//! The one loop: take the next mutant from the queue, try the store, else ask the session, and tell the queue.

use std::collections::BTreeSet;
use std::time::Instant;

use parking_lot::Mutex;

use super::nearby::nearby;
use super::queue::{AdaptiveBudget, Queue};
use super::top_survivors::{ShownFirst, TopSurvivors};
use crate::execute::{
    Event, Execution, Job, Judgement, NotRun, Options, Recorders, Recording, Scope, Session, Status, Tell, Verdict,
    Weaving,
};
use crate::jvm::compiler::IdleCompilers;
use crate::project::Project;
use crate::store::{Cache, Round, Store};
use crate::{ErrorKind, Result, StopReason};

/// How many sessions have only the jobs and tests that seem needed. Tests that reach other code each time could go
/// on for ever.
pub(super) const PARTIAL_ROUNDS: usize = 5;
/// In this last share of a time budget, confirming the first survivors goes before judging more mutants.
const CLOSING_SHARE: f64 = 0.2;

/// An undetected job that will be shown first.
pub(super) struct Shown {
    /// Its number in the session.
    pub own: usize,
    /// Its number among all.
    pub job: usize,
    /// False if it has passed some of its tests in an earlier session, and this one lacks them.
    pub has_all_tests: bool,
}

type Examine<'a> = dyn Fn(&Session<'_>, &[Shown]) + Sync + 'a;

/// The judging of some jobs, which start in the order given. The project's own files are never written to.
pub struct Judging<'a> {
    project: &'a Project,
    jobs: &'a [Job<'a>],
    options: &'a Options,
    /// Has the verdicts that still hold reused, and the new ones kept.
    pub store: Option<&'a Store>,
    /// Has the test classes that name the changed classes tried first. If those detect every job, the other tests
    /// never run, and are not among the covering ones.
    pub nearby_first: bool,
    /// Has these survivors confirmed.
    pub shown_first: Option<&'a ShownFirst<'a>>,
    pub(super) adaptive: Option<&'a AdaptiveBudget>,
    /// Gets each session before it ends, with the jobs that will be shown as undetected.
    pub(super) examine: Option<&'a Examine<'a>>,
    pub(super) compilers: IdleCompilers,
}

/// What lasts from one session to the next.
struct Progress<'a> {
    cache: Option<Cache<'a>>,
    top: TopSurvivors<'a>,
    /// The jobs that the queue has handed out, and those of them that got a new verdict.
    taken: Mutex<BTreeSet<usize>>,
    judged: Mutex<BTreeSet<usize>>,
    tell: Tell<'a>,
}

impl<'a> Judging<'a> {
    /// With no store, and with nothing confirmed.
    pub fn new(project: &'a Project, jobs: &'a [Job<'a>], options: &'a Options) -> Self {
        Self {
            project,
            jobs,
            options,
            store: None,
            nearby_first: false,
            shown_first: None,
            adaptive: None,
            examine: None,
            compilers: IdleCompilers::default(),
        }
    }

    /// When [`Options::stop`] ends the work early, the jobs that are left are [`Status::NotRun`].
    pub fn run(&self, tell: &(dyn Fn(Event) + Sync)) -> Result<Execution> {
        let warned = Mutex::new(BTreeSet::new());
        let tell = &|event: Event| match &event {
            // A later session may measure a class again.
            Event::Warning(warning) if !warned.lock().insert(warning.clone()) => {}
            _ => tell(event),
        };
        let (warn, store) = (|text| tell(Event::Warning(text)), self.store.filter(|_| !self.jobs.is_empty()));
        let cache =
            store.map(|store| Cache::open(store, self.project, self.jobs, self.options, &warn)).transpose()?.flatten();
        let stored: Vec<(usize, bool)> = cache.iter().flat_map(Cache::survivors).collect();
        let top = TopSurvivors::new(self.shown_first, stored.iter().filter(|it| it.1).map(|it| it.0).collect());
        stored.iter().filter(|_| !self.counts_stored()).for_each(|&(job, _)| top.reused(job));
        let progress = Progress { cache, top, taken: Mutex::default(), judged: Mutex::default(), tell };

        let mut execution = Execution::default();
        let outcome = self.rounds(&progress, &mut execution);
        let reason = self.options.stop.reason();
        progress.cache.iter().for_each(|cache| cache.save(outcome.is_ok() && reason.is_none()));
        match outcome {
            // Ctrl-C also reaches the programs we started, whose failure is then no news.
            Err(error) if error.kind() != ErrorKind::Interrupted && reason != Some(StopReason::Interrupted) => {
                return Err(error);
            }
            _ => {}
        }
        if let (Some(StopReason::OutOfTime), count @ 1..) = (reason, progress.top.unconfirmed().len()) {
            warn(format!(
                "the time ran out before {count} of the first survivors had been confirmed by compiling them alone."
            ));
        }
        if let Some(cache) = &progress.cache {
            execution = self.stored_result(cache, &progress);
            for test in execution.tests.iter().filter(|test| test.set_aside && test.failure.is_none()) {
                let of_class = format!("{} has integration tests", test.class);
                if !warned
                    .lock()
                    .iter()
                    .any(|warning| warning.starts_with(&test.name) || warning.starts_with(&of_class))
                {
                    warn(format!("{} is set aside, as an earlier run found it flaky, or failing here.", test.name));
                }
            }
        }
        execution.verdicts.resize(self.jobs.len(), self.left_over());
        Ok(execution)
    }

    /// Whether stored verdicts use up the budget too. The queue must then know the cost of every job, and only the jobs
    /// that it hands out are shown.
    fn counts_stored(&self) -> bool {
        self.adaptive.is_some_and(|budget| budget.most.is_some())
    }

    /// The verdict of a job that got none.
    fn left_over(&self) -> Verdict {
        Verdict::bare(Status::NotRun(match self.options.stop.reason() {
            Some(StopReason::OutOfTime) => NotRun::OutOfTime,
            Some(StopReason::Interrupted) => NotRun::Interrupted,
            None => NotRun::Unselected,
        }))
    }

    /// Opens sessions until every job has its verdict. One with all jobs and tests always settles that.
    fn rounds(&self, progress: &Progress<'_>, execution: &mut Execution) -> Result<()> {
        let whole = Scope::whole(self.project, self.jobs.len());
        for round in (0..PARTIAL_ROUNDS).filter(|_| !self.counts_stored()) {
            let is_open = |it: &Verdict| it.status.is_undetected() || it.status == Status::NotRun(NotRun::MissingTests);
            let is_detected = || !execution.verdicts.iter().any(is_open);
            let scope = match &progress.cache {
                Some(cache) => cache.missing(&progress.top.unconfirmed()),
                None if !self.nearby_first || self.options.recording == Recording::Matrix => break,
                None if round == 0 => Some(nearby(self.project, self.jobs)),
                None if is_detected() => None,
                None => break,
            };
            match scope.filter(|_| self.options.stop.reason().is_none()) {
                None => return Ok(()),
                Some(scope) if scope == whole || scope.classes.is_empty() => break,
                Some(scope) => match self.round(&scope, progress, execution) {
                    // These classes may hold no test, or need the others; the whole suite tells.
                    Err(error) if error.kind() == ErrorKind::Project => break,
                    other => other?,
                },
            }
        }
        self.round(&whole, progress, execution)
    }

    /// Judges what one session can. Afterwards `execution` has its tests and its verdicts.
    fn round(&self, scope: &Scope, progress: &Progress<'_>, execution: &mut Execution) -> Result<()> {
        let (project, jobs) =
            (scope.narrow(self.project), Vec::from_iter(scope.jobs.iter().map(|&job| self.jobs[job])));
        let recorders = Recorders { dependencies: progress.cache.is_some(), statements: None };
        *execution = Execution::default();
        let weaving = match &progress.cache {
            Some(cache) => Weaving::reusable(self.jobs, &scope.jobs, cache.surroundings()),
            None => Weaving::of(&jobs),
        };
        let session = Session::open_with(
            self.compilers.clone(),
            &weaving,
            &project,
            &jobs,
            self.options,
            recorders,
            progress.tell,
        )?;
        let session = session.require_tests()?;
        let cached = progress.cache.as_ref().map(|cache| cache.round(&session, scope, self.options));
        let verdicts = Mutex::new(vec![None; jobs.len()]);
        let work = SessionLoop { judging: self, progress, scope, session: &session, cached, verdicts: &verdicts };
        let outcome = work.run();
        if let Some(examine) = self.examine.filter(|_| outcome.is_ok() || self.options.stop.reason().is_some()) {
            examine(&session, &work.shown());
        }
        let verdicts = std::mem::take(&mut *verdicts.lock()).into_iter();
        *execution = session.execution(verdicts.map(|verdict| verdict.unwrap_or_else(|| self.left_over())).collect());
        outcome
    }

    fn stored_result(&self, cache: &Cache<'_>, progress: &Progress<'_>) -> Execution {
        let ((tests, stored), mut reused) = (cache.result(), 0);
        let mut verdicts = Vec::new();
        for (job, verdict) in stored.into_iter().enumerate() {
            let verdict = verdict.filter(|_| !self.counts_stored() || progress.taken.lock().contains(&job));
            if let Some(verdict) = verdict.as_ref().filter(|_| !progress.judged.lock().contains(&job)) {
                (progress.tell)(Event::Judged { job, status: verdict.status, executed: false });
                reused += 1;
            }
            verdicts.push(verdict.unwrap_or_else(|| self.left_over()));
        }
        (progress.tell)(Event::Reused { verdicts: reused });
        Execution { tests, files: Vec::new(), verdicts }
    }
}

/// The work of one session. Jobs are numbered as in the session, except in [`Progress`].
struct SessionLoop<'p, 'a, 's> {
    judging: &'p Judging<'p>,
    progress: &'p Progress<'a>,
    scope: &'p Scope,
    session: &'p Session<'s>,
    cached: Option<Round<'p, 'a>>,
    verdicts: &'p Mutex<Vec<Option<Verdict>>>,
}

impl SessionLoop<'_, '_, '_> {
    fn run(&self) -> Result<()> {
        let (stop, now) = (&self.judging.options.stop, Instant::now());
        let closing = stop.deadline().map(|end| end - end.saturating_duration_since(now).mul_f64(CLOSING_SHARE));
        let reach: Vec<_> = (0..self.scope.jobs.len()).map(|job| self.session.reach(job)).collect();
        let is_open = |job: usize| self.is_ready(job) && self.stored(job).is_none() || self.is_tentative(job);
        let queue = Queue::new(self.scope, &reach, is_open, |job| self.stored(job), self.judging.adaptive);
        (self.progress.tell)(Event::Planned { to_execute: queue.to_execute });

        self.session.on_each_worker(|| {
            if closing.is_some_and(|closing| Instant::now() >= closing) && self.confirm_next()? {
                return Ok(true);
            }
            let Some(job) = queue.next() else { return Ok(false) };
            self.progress.taken.lock().insert(self.scope.jobs[job]);
            let status = match self.stored(job) {
                Some(Status::Survived) => {
                    self.progress.top.reused(self.scope.jobs[job]);
                    Status::Survived
                }
                Some(status) => status,
                None => {
                    let judgement = self.session.judge(job, &self.passed(job, false), stop)?;
                    self.cached.iter().for_each(|cached| cached.note_detours(&judgement));
                    if self.is_tentative(job) && !judgement.verdict.status.is_detected() {
                        return Ok(true);
                    }
                    let status = self.record(job, judgement, false);
                    let executed = !reach[job].tests.is_empty();
                    (self.progress.tell)(Event::Judged { job: self.scope.jobs[job], status, executed });
                    status
                }
            };
            queue.judged(job, status);
            Ok(true)
        })?;
        self.session.on_each_worker(|| self.confirm_next())
    }

    fn is_ready(&self, job: usize) -> bool {
        self.cached.as_ref().is_none_or(|cached| cached.is_ready(job))
    }

    fn is_tentative(&self, job: usize) -> bool {
        self.cached.as_ref().is_some_and(|cached| cached.is_tentative(job))
    }

    fn stored(&self, job: usize) -> Option<Status> {
        self.cached.as_ref()?.stored(job)
    }

    fn passed(&self, job: usize, spliced: bool) -> Vec<usize> {
        self.cached.as_ref().map(|cached| cached.passed(job, spliced)).unwrap_or_default()
    }

    fn record(&self, job: usize, mut judgement: Judgement, spliced: bool) -> Status {
        self.cached.iter().for_each(|cached| cached.record(self.session, job, &mut judgement, spliced));
        let status = judgement.verdict.status;
        self.verdicts.lock()[job] = Some(judgement.verdict);
        self.progress.judged.lock().insert(self.scope.jobs[job]);
        self.progress.top.judged(self.scope.jobs[job], status == Status::Survived);
        status
    }

    /// Those that this session has judged, or has all the tests of.
    fn shown(&self) -> Vec<Shown> {
        let status =
            |job: usize| self.verdicts.lock()[job].as_ref().map(|verdict| verdict.status).or_else(|| self.stored(job));
        let is_whole = self.scope.classes.len() == Scope::all_classes(self.judging.project).len();
        let shown = if self.judging.nearby_first { self.scope.jobs.clone() } else { self.progress.top.shown() };
        let describe = |job: usize| {
            let own = self.scope.jobs.binary_search(&job).ok()?;
            let has_all_tests = self.cached.as_ref().map_or(is_whole, |cached| cached.has_all_tests(own));
            let is_new = self.cached.is_some() && self.verdicts.lock()[own].is_some();
            ((has_all_tests || is_new) && status(own)?.is_undetected()).then_some(Shown { own, job, has_all_tests })
        };
        shown.into_iter().filter_map(describe).collect()
    }

    /// Confirms one of the first survivors, and says whether there was one that this session can.
    fn confirm_next(&self) -> Result<bool> {
        let has_survived = |job: usize| self.stored(job).is_some() || self.verdicts.lock()[job].is_some();
        let is_possible = |&job: &usize| has_survived(job) && self.cached.as_ref().is_none_or(|it| it.can_confirm(job));
        let own = |job: usize| self.scope.jobs.binary_search(&job).ok().filter(is_possible);
        let Some(job) = self.progress.top.take(own) else { return Ok(false) };
        if let Some(judgement) = self.session.confirm(job, &self.passed(job, true), &self.judging.options.stop)? {
            self.record(job, judgement, true);
        }
        self.cached.iter().for_each(|cached| cached.confirmed(job));
        self.progress.top.confirmed(self.scope.jobs[job]);
        Ok(true)
    }
}
