//! Gives one job its verdict, isolating it further until the verdict can be trusted.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::baseline::Baseline;
use super::build::Build;
use super::exchange::Outcome;
use super::lane::Lane;
use super::observe::Needs;
use super::plan::{self, Plan, SLOW};
use super::refusals::Refusals;
use super::trial::{Finding, Isolation, Row, Subject, Trial};
use super::worker::Slot;
use super::{Event, Job, NotRun, Options, Recording, Status, TestIndex, Thrift, Verdict};
use crate::{Error, ErrorKind, Result, Stop};

/// How many tests are tried for a quick kill although a survivor has to meet them again.
const MOST_TRIES: usize = 16;

/// What running mutants has taught about the tests.
#[derive(Clone, Default)]
struct Lessons {
    /// Classes whose tests only pass when the whole class runs.
    together: BTreeSet<usize>,
    /// Tests that failed without a mutant under the very conditions in which they had passed.
    flaky: BTreeSet<TestIndex>,
}

pub(super) struct Judge<'a> {
    build: &'a Build<'a>,
    baseline: &'a Baseline,
    options: &'a Options,
    tell: &'a (dyn Fn(Event) + Sync),
    lessons: Mutex<Lessons>,
}

/// One job being judged.
struct Case<'a> {
    index: usize,
    file: usize,
    job: &'a Job<'a>,
    plan: &'a Plan,
    stop: &'a Stop,
    /// See [`Trial::disturbing`].
    disturbing: RefCell<BTreeSet<usize>>,
    /// See [`Trial::missing_a_class`].
    missing_a_class: RefCell<BTreeSet<TestIndex>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        build: &'a Build<'a>,
        baseline: &'a Baseline,
        options: &'a Options,
        tell: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        Self { build, baseline, options, tell, lessons: Mutex::default() }
    }

    pub(super) fn judge(&self, lane: &mut Lane<'_>, index: usize, job: &Job<'_>) -> Result<Verdict> {
        let Some(placed) = &self.build.placed[index] else { return Ok(Verdict::bare(Status::NoCoverage)) };
        self.judge_by(&Plan::new(placed, self.build, self.baseline), lane, index, placed.file, job)
    }

    /// The verdict on the isolated path, unless the job has taken that already.
    pub(super) fn confirm(&self, lane: &mut Lane<'_>, index: usize, job: &Job<'_>) -> Result<Option<Verdict>> {
        let Some(placed) = &self.build.placed[index] else { return Ok(None) };
        let plan = Plan::new(placed, self.build, self.baseline).isolated();
        plan.map(|plan| self.judge_by(&plan, lane, index, placed.file, job)).transpose()
    }

    fn judge_by(&self, plan: &Plan, lane: &mut Lane<'_>, index: usize, file: usize, job: &Job<'_>) -> Result<Verdict> {
        // The job before may have cost the JVM, and then this one meets its tests cold.
        let cold: Duration = plan.tests.iter().map(|&test| self.baseline.test(test).cost.cold).sum();
        let allowing =
            |thrift: Thrift| self.options.stop.allowing(thrift.longest_job + cold, self.options.workers.get());
        let limited = self.options.thrift.map(allowing);
        let stop = limited.as_ref().unwrap_or(&self.options.stop);
        let case =
            Case { index, file, job, plan, stop, disturbing: RefCell::default(), missing_a_class: RefCell::default() };
        lane.refused = Refusals::default();
        let mut verdict = match self.decide(lane, &case) {
            Ok(Ok(row)) => Verdict { detail: lane.refused.detail(), ..self.verdict(plan, row) },
            Ok(Err(message)) => return Ok(Verdict { detail: Some(message), ..Verdict::bare(Status::Invalid) }),
            Err(error) if error.kind() == ErrorKind::Interrupted && self.options.stop.reason().is_none() => {
                Verdict::bare(Status::NotRun(NotRun::OutOfTime))
            }
            Err(error) => return Err(error),
        };
        verdict.covered_by =
            plan.tests.iter().chain(&verdict.killed_by).copied().collect::<BTreeSet<_>>().into_iter().collect();
        Ok(verdict)
    }

    /// The job's row of the kill matrix, or the reason why it does not compile.
    fn decide(&self, lane: &mut Lane<'_>, case: &Case<'_>) -> Result<Result<Row, String>> {
        // The isolated path takes no short cut, so that it can serve as a check.
        let is_blind = |test: &TestIndex| {
            case.plan.switch.is_some() && self.baseline.blind[case.index].binary_search(test).is_ok()
        };
        let needing = |needs: RangeInclusive<Needs>| {
            let tests = case.plan.tests.iter().copied().filter(|test| !is_blind(test));
            tests.filter(|&test| needs.contains(&self.baseline.test(test).needs)).collect::<Vec<_>>()
        };
        let shared = needing(Needs::Nothing..=Needs::FreshClasses);
        let apart = needing(Needs::OwnLibraries..=Needs::OwnLibraries);
        let mut own_jvm = needing(Needs::OwnJvm..=Needs::OwnJvm);
        let is_decided = |row: &Row| self.options.recording == Recording::FirstKill && !row.is_empty();
        let without_own_jvm = |lane: &mut Lane<'_>, mutant: Subject<'_>, own_jvm: &mut Vec<TestIndex>| {
            let mut row = self.in_shared_jvm(lane, case, mutant, &shared)?;
            if !is_decided(&row) {
                match self.trial(lane, case, Isolation::Libraries, mutant, &apart)? {
                    Finding::Sure(more) => row.extend(more),
                    Finding::Doubtful(_) => own_jvm.extend(&apart),
                }
            }
            let misses_a_class = |row: &Row| case.missing_a_class.take().iter().any(|test| row.contains_key(test));
            if self.options.thrift.is_none() && misses_a_class(&row) {
                let tests = needing(Needs::Nothing..=Needs::OwnLibraries);
                row = match self.trial(lane, case, Isolation::Libraries, mutant, &tests)? {
                    Finding::Sure(row) if !misses_a_class(&row) => row,
                    _ => {
                        *own_jvm = needing(Needs::Nothing..=Needs::OwnJvm);
                        Row::new()
                    }
                };
            }
            Ok::<_, Error>(row)
        };

        let mut row = Row::new();
        if let Some(site) = case.plan.switch {
            row = without_own_jvm(lane, Subject::Woven(Some((case.index, site))), &mut own_jvm)?;
            if own_jvm.is_empty() || is_decided(&row) {
                return Ok(Ok(row));
            }
        }
        let classes = match self.build.compile_alone(case.file, case.job, &self.options.stop)? {
            Ok(classes) => classes,
            Err(message) => return Ok(Err(message)),
        };
        let overlays = [classes.path().to_owned()];
        if case.plan.switch.is_none() {
            row = without_own_jvm(lane, Subject::Plain(&overlays), &mut own_jvm)?;
        }
        if !is_decided(&row) {
            row.extend(self.last_resort(lane, case, Isolation::OwnJvm, Subject::Plain(&overlays), &own_jvm)?);
        }
        Ok(Ok(row))
    }

    fn in_shared_jvm(
        &self,
        lane: &mut Lane<'_>,
        case: &Case<'_>,
        mutant: Subject<'_>,
        tests: &[TestIndex],
    ) -> Result<Row> {
        // Warm classes can prove a kill, but survival only if they are pristine: others may already hold
        // what the mutant would have spoiled. So they only go first where most mutants stop at a quick kill.
        let thrifty = self.options.thrift.is_some();
        let mut open = tests.to_vec();
        if case.plan.may_run_warm() && (thrifty || self.options.recording == Recording::FirstKill) {
            let is_quick = |test: &TestIndex| {
                let known = self.baseline.test(*test);
                thrifty || known.needs == Needs::Nothing && known.public.duration <= SLOW
            };
            let class = |test: &TestIndex| &self.baseline.classes[self.baseline.test(*test).class];
            let is_final = |test: &TestIndex| {
                let disturbs = case.disturbing.borrow().contains(&self.baseline.test(*test).class);
                class(test).renewable.is_some() && !class(test).shares_fixture && !disturbs
            };
            let mut tries = 0..MOST_TRIES;
            let is_worth_it = |test: &TestIndex| thrifty || is_final(test) || tries.next().is_some();
            let quick: Vec<TestIndex> = tests.iter().copied().filter(is_quick).filter(is_worth_it).collect();
            match self.trial(lane, case, Isolation::Warm, mutant, &quick)? {
                Finding::Sure(row) if thrifty || !row.is_empty() => return Ok(row),
                Finding::Sure(_) => open.retain(|test| !is_quick(test) || !is_final(test)),
                Finding::Doubtful(_) => Slot::ALL.into_iter().for_each(|slot| lane.unload(slot)),
            }
        }
        let partial = self.in_part(case, &open);
        let mut finding = self.trial(lane, case, Isolation::Fresh, mutant, &open)?;
        // The mutant may have been seen to leave state behind only now.
        if matches!(&finding, Finding::Sure(row) if row.is_empty()) && self.in_part(case, &open) != partial {
            finding = self.trial(lane, case, Isolation::Fresh, mutant, &open)?;
        }
        let doubted = match finding {
            Finding::Sure(row) => return Ok(row),
            Finding::Doubtful(doubted) => doubted,
        };
        // Either the mutant damaged the JVM or the files, or the tests need the rest of their class.
        lane.start_over();
        let classes: BTreeSet<usize> = doubted.iter().map(|&test| self.baseline.test(test).class).collect();
        let doubted: Vec<TestIndex> = doubted.into_iter().collect();
        let alone = self.trial(lane, case, Isolation::Fresh, Subject::Woven(None), &doubted)?;
        let row = self.last_resort(lane, case, Isolation::Strict, mutant, tests)?;
        if let Finding::Doubtful(dependent) = alone {
            self.keep_together(&classes, &dependent);
        }
        Ok(row)
    }

    /// Has these `classes` run whole from now on, and names their tests that fail alone, unless they are flaky.
    fn keep_together(&self, classes: &BTreeSet<usize>, dependent: &BTreeSet<TestIndex>) {
        let mut lessons = self.lessons();
        for test in dependent.difference(&lessons.flaky).map(|&test| self.baseline.test(test)) {
            if !lessons.together.contains(&test.class) && !self.baseline.classes[test.class].shares_fixture {
                let name = &test.public.name;
                (self.tell)(Event::Warning(format!("{name} fails when it runs alone, so its class runs as a whole.")));
            }
        }
        lessons.together.extend(classes);
    }

    /// Whether one test of the class may see what the mutant did in another, so that a survivor must meet them all.
    fn is_shared(&self, case: &Case<'_>, class: usize) -> bool {
        let known = &self.baseline.classes[class];
        let leaks = !known.disturbs && case.disturbing.borrow().contains(&class);
        let keeps_state = known.disturbs || known.renewable != Some(Slot::Pristine);
        self.options.thrift.is_none() && (known.shares_fixture || leaks || case.plan.confirms && keeps_state)
    }

    /// How many of the `tests` may run without the rest of their class.
    fn in_part(&self, case: &Case<'_>, tests: &[TestIndex]) -> usize {
        tests.iter().filter(|&&test| !self.is_shared(case, self.baseline.test(test).class)).count()
    }

    /// Under the baseline's own conditions, a test that misbehaves without the mutant is flaky.
    fn last_resort(
        &self,
        lane: &mut Lane<'_>,
        case: &Case<'_>,
        isolation: Isolation,
        mutant: Subject<'_>,
        tests: &[TestIndex],
    ) -> Result<Row> {
        loop {
            match self.trial(lane, case, isolation, mutant, tests)? {
                Finding::Sure(row) => return Ok(row),
                Finding::Doubtful(doubted) => {
                    for test in doubted.into_iter().filter(|&test| self.lessons().flaky.insert(test)) {
                        let name = &self.baseline.test(test).public.name;
                        (self.tell)(Event::Warning(format!(
                            "{name} sometimes fails without any mutant, so its kills do not count."
                        )));
                    }
                }
            }
        }
    }

    fn trial(
        &self,
        lane: &mut Lane<'_>,
        case: &Case<'_>,
        isolation: Isolation,
        mutant: Subject<'_>,
        tests: &[TestIndex],
    ) -> Result<Finding> {
        let lessons = self.lessons().clone();
        let tests: Vec<TestIndex> = tests.iter().copied().filter(|test| !lessons.flaky.contains(test)).collect();
        if tests.is_empty() {
            return Ok(Finding::Sure(Row::new()));
        }
        let whole = |class: usize| match isolation {
            Isolation::Strict | Isolation::OwnJvm => true,
            Isolation::Fresh | Isolation::Libraries if self.is_shared(case, class) => true,
            _ => lessons.together.contains(&class),
        };
        let batches = plan::batches(&tests, self.baseline, self.options.recording == Recording::FirstKill, whole);
        let Self { build, baseline, options, .. } = *self;
        let distrusted = &lessons.flaky;
        let Case { plan, stop, ref disturbing, ref missing_a_class, .. } = *case;
        let trial = Trial { build, baseline, options, plan, distrusted, disturbing, missing_a_class, isolation, stop };
        trial.run(lane, mutant, batches)
    }

    fn verdict(&self, plan: &Plan, row: Row) -> Verdict {
        let mut kills: Vec<(TestIndex, Outcome)> = row.into_iter().collect();
        // A failed assertion says more than a hang, and a hang more than a crash.
        let status = |outcome: Outcome| match outcome {
            Outcome::Passed | Outcome::Failed => (0, Status::Killed),
            Outcome::RanAway | Outcome::Hung => (1, Status::Timeout),
            Outcome::OutOfMemory | Outcome::Exited => (2, Status::Crashed),
        };
        let Some(&clearest) = kills.iter().min_by_key(|(_, outcome)| status(*outcome).0) else {
            return Verdict::bare(if plan.tests.is_empty() { Status::NoCoverage } else { Status::Survived });
        };
        if self.options.recording == Recording::FirstKill {
            kills = vec![clearest];
        }
        Verdict { killed_by: kills.into_iter().map(|(test, _)| test).collect(), ..Verdict::bare(status(clearest.1).1) }
    }

    /// False if a test that might have detected the mutant was found to be flaky, as on a full disk.
    pub(super) fn is_sure(&self, verdict: &Verdict) -> bool {
        let flaky = &self.lessons().flaky;
        !verdict.covered_by.iter().any(|test| flaky.contains(test))
            || verdict.status.is_detected() && self.options.recording == Recording::FirstKill
    }

    fn lessons(&self) -> MutexGuard<'_, Lessons> {
        self.lessons.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
