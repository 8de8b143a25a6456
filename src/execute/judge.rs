//! Gives one job its verdict, by running the steps that its ladder asks for.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::baseline::Baseline;
use super::build::Build;
use super::dependencies::keeps_dependencies;
use super::ladder::{Finding, Isolation, Kills, Ladder, Step};
use super::lane::Lane;
use super::pass::{Code, Trial};
use super::plan::{self, TestPlan};
use super::{Event, Job, NotRun, Options, Recording, Status, Tell, TestIndex, Verdict};
use crate::jvm::{Outcome, Part, Slot};
use crate::{Result, Stop};

/// A verdict, with what a cache needs to know of it.
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// What the runs with the mutant and their controls touched.
    pub touched: FxHashSet<Part>,
    /// Those of them that the tests in question do not touch without the mutant.
    pub beyond: FxHashSet<Part>,
    /// Whether it is a first kill that seems to need no test but its killer.
    pub is_lone_kill: bool,
    /// False if a test that might have detected the mutant was found to be flaky, as on a full disk.
    pub is_sure: bool,
}

impl Judgement {
    fn without_runs(verdict: Verdict, is_sure: bool) -> Self {
        Self { verdict, touched: FxHashSet::default(), beyond: FxHashSet::default(), is_lone_kill: false, is_sure }
    }

    /// For a job in a file that is no part of the program.
    pub(super) fn uncompiled() -> Self {
        let detail = Some("The build does not compile this file.".to_owned());
        Self::without_runs(Verdict { detail, ..Verdict::bare(Status::Invalid) }, true)
    }

    /// For a job in a file whose classes the build rewrites. It is not stored, so that every run warns of it.
    pub(super) fn rewritten() -> Self {
        let verdict = Verdict::bare(Status::NotRun(NotRun::Rewritten));
        Self::without_runs(verdict, false)
    }

    /// For a job that only these `tests` reach, which are set aside. It is not stored, so that they get another chance.
    pub(super) fn set_aside(tests: Vec<TestIndex>) -> Self {
        let verdict = Verdict { covered_by: tests, ..Verdict::bare(Status::NotRun(NotRun::MissingTests)) };
        Self::without_runs(verdict, false)
    }
}

/// What running mutants has taught about the tests.
#[derive(Clone, Default)]
pub(super) struct Lessons {
    /// Classes whose tests only pass when the whole class runs.
    together: BTreeSet<usize>,
    /// Tests that failed without a mutant under the very conditions in which they had passed.
    flaky: BTreeSet<TestIndex>,
}

pub(super) struct Judge<'a> {
    pub build: &'a Build<'a>,
    pub baseline: &'a Baseline,
    pub options: &'a Options,
    pub tell: Tell<'a>,
    pub lessons: &'a Mutex<Lessons>,
    pub plan: &'a TestPlan,
    /// The test classes that it is known to pass.
    pub passed: &'a [usize],
    pub stop: &'a Stop,
}

impl Judge<'_> {
    /// `index` is the job's position in the build.
    pub(super) fn judge(&self, lane: &mut Lane<'_>, index: usize, job: &Job<'_>) -> Result<Judgement> {
        (lane.refused, lane.touched, lane.beyond, lane.is_lone_kill) = Default::default();
        let verdict = match self.climb(lane, index, job)? {
            Ok(kills) => {
                Verdict { detail: lane.refused.detail(), ..verdict(&self.plan.tests, kills, self.options.recording) }
            }
            Err(message) => Verdict { detail: Some(message), ..Verdict::bare(Status::Invalid) },
        };
        let flaky = &self.lessons.lock().flaky;
        let is_sure = !verdict.covered_by.iter().any(|test| flaky.contains(test))
            || verdict.status.is_detected() && self.options.recording == Recording::FirstKill;
        let (touched, beyond) = (std::mem::take(&mut lane.touched), std::mem::take(&mut lane.beyond));
        let is_lone_kill = lane.is_lone_kill && verdict.status.is_detected();
        Ok(Judgement { verdict, touched, beyond, is_lone_kill, is_sure })
    }

    /// The job's kills, or the reason why it does not compile.
    fn climb(&self, lane: &mut Lane<'_>, index: usize, job: &Job<'_>) -> Result<Result<Kills, String>> {
        let mut open = self.plan.open_tests(self.baseline, self.options.recording);
        open.retain(|open| !self.passed.contains(&self.baseline.test(open.test).class));
        let mut ladder = Ladder::new(open, self.options.recording);
        let (disturbing, mut compiled, mut doubts) = (RefCell::default(), None, None);
        loop {
            let step = ladder.next_step();
            let switch = self.plan.switch.filter(|_| !matches!(step, Step::Run(Isolation::OwnJvm, _)));
            // Also if no test reaches it, since it may be invalid.
            if switch.is_none() && compiled.is_none() {
                match self.build.compile_alone(index, job, &self.options.stop)? {
                    Ok(classes) => compiled = Some(([classes.path().to_owned()], classes)),
                    Err(message) => return Ok(Err(message)),
                }
            }
            let Step::Run(level, mut tests) = step else { break };
            if let Some((_, classes)) = compiled.as_ref().filter(|_| level == Isolation::OwnJvm) {
                tests.retain(|&test| self.may_notice(test, classes.path()));
            }
            let mutant = match (switch, &compiled) {
                (None, Some((overlays, _))) => Code::Plain(overlays),
                _ => Code::Woven(switch),
            };
            let class = |test: TestIndex| self.baseline.test(test).class;
            let whole_before: BTreeSet<usize> =
                tests.iter().map(|&test| class(test)).filter(|&it| self.shares_state(it, &disturbing)).collect();
            let mut finding = self.trial(lane, level, mutant, &tests, &disturbing)?;
            if level == Isolation::NewJvm
                && matches!(finding, Finding::Doubtful(_))
                && tests.iter().any(|&test| class(test) != class(tests[0]))
            {
                finding = self.trial_of_each_class(lane, mutant, &tests, &disturbing)?;
            }
            match (&finding, level) {
                (Finding::Doubtful(flaky), _) if level.starts_jvm() => self.distrust(flaky),
                (Finding::Doubtful(_), Isolation::Warm) => Slot::ALL.into_iter().for_each(|slot| lane.unload(slot)),
                // Either the mutant damaged the JVM or the files, or the tests need the rest of their class.
                (Finding::Doubtful(doubted), Isolation::Fresh) => {
                    lane.start_over();
                    let tests: Vec<TestIndex> = doubted.iter().copied().collect();
                    if let Finding::Doubtful(dependent) =
                        self.trial(lane, level, Code::Woven(None), &tests, &disturbing)?
                    {
                        doubts = Some((tests.into_iter().map(class).collect(), dependent));
                    }
                }
                _ => {}
            }
            ladder.record(level, &finding, |test| match level {
                Isolation::Warm => disturbing.borrow().contains(&class(test)),
                Isolation::Fresh => !whole_before.contains(&class(test)) && self.shares_state(class(test), &disturbing),
                _ => false,
            });
        }
        doubts.into_iter().for_each(|(classes, dependent)| self.keep_together(classes, &dependent));
        Ok(Ok(ladder.kills))
    }

    /// Whether a test can tell the `mutated` classes from the build's. One that only inspects them needs a new or lost
    /// dependency for that.
    fn may_notice(&self, test: TestIndex, mutated: &Path) -> bool {
        let class = &self.baseline.classes[self.baseline.test(test).class];
        class.inspects_beside.as_ref().is_none_or(|loaded| loaded.contains(&self.plan.file))
            || !keeps_dependencies(mutated, &self.build.suites[class.suite].settings.classpath)
    }

    /// `disturbing` is as in [`Trial`].
    fn trial(
        &self,
        lane: &mut Lane<'_>,
        isolation: Isolation,
        code: Code<'_>,
        tests: &[TestIndex],
        disturbing: &RefCell<BTreeSet<usize>>,
    ) -> Result<Finding> {
        let lessons = self.lessons.lock().clone();
        let tests: Vec<TestIndex> = tests.iter().copied().filter(|test| !lessons.flaky.contains(test)).collect();
        if tests.is_empty() {
            return Ok(Finding::Sure(Kills::new()));
        }
        let runs_whole = |class: usize| {
            isolation.starts_jvm()
                || isolation != Isolation::Warm && self.shares_state(class, disturbing)
                || lessons.together.contains(&class)
        };
        let batches = plan::batches(&tests, self.baseline, self.options.recording == Recording::FirstKill, runs_whole);
        let Self { build, baseline, options, plan, stop, .. } = *self;
        let (distrusted, (missing_a_class, global_writers, was_stale)) = (&lessons.flaky, Default::default());
        let trial = Trial {
            build,
            baseline,
            options,
            plan,
            distrusted,
            disturbing,
            missing_a_class,
            global_writers,
            was_stale,
            isolation,
            stop,
        };
        trial.run(lane, code, batches)
    }

    /// Gives each class of the `tests` a new JVM. In one JVM, a class can spoil the next, or a library can keep a class
    /// of an earlier loader, and neither makes a test flaky.
    fn trial_of_each_class(
        &self,
        lane: &mut Lane<'_>,
        code: Code<'_>,
        tests: &[TestIndex],
        disturbing: &RefCell<BTreeSet<usize>>,
    ) -> Result<Finding> {
        let (class, mut kills) = (|test: &TestIndex| self.baseline.test(*test).class, Kills::new());
        let mut done = BTreeSet::new();
        for first in tests.iter().filter(|first| done.insert(class(first))) {
            let own = Vec::from_iter(tests.iter().copied().filter(|test| class(test) == class(first)));
            match self.trial(lane, Isolation::NewJvm, code, &own, disturbing)? {
                Finding::Sure(more) => kills.extend(more),
                other => return Ok(other),
            }
            if self.options.recording == Recording::FirstKill && !kills.is_empty() {
                break;
            }
        }
        Ok(Finding::Sure(kills))
    }

    /// Whether one test of the class may see what the mutant did in another, so that a survivor must meet them all.
    fn shares_state(&self, class: usize, disturbing: &RefCell<BTreeSet<usize>>) -> bool {
        let known = &self.baseline.classes[class];
        let leaks = !known.disturbs && disturbing.borrow().contains(&class);
        let keeps_state = known.disturbs || known.renewable != Some(Slot::Pristine);
        known.shares_fixture || leaks || self.plan.confirms && keeps_state
    }

    fn distrust(&self, flaky: &BTreeSet<TestIndex>) {
        for &test in flaky.iter().filter(|&&test| self.lessons.lock().flaky.insert(test)) {
            let name = &self.baseline.test(test).public.name;
            (self.tell)(Event::Warning(format!(
                "{name} sometimes fails without any mutant, so its kills do not count."
            )));
        }
    }

    /// Has these `classes` run whole from now on, and names their tests that fail alone, unless they are flaky.
    fn keep_together(&self, classes: BTreeSet<usize>, dependent: &BTreeSet<TestIndex>) {
        let mut lessons = self.lessons.lock();
        for test in dependent.difference(&lessons.flaky).map(|&test| self.baseline.test(test)) {
            if !lessons.together.contains(&test.class) && !self.baseline.classes[test.class].shares_fixture {
                let name = &test.public.name;
                (self.tell)(Event::Warning(format!("{name} fails when it runs alone, so its class runs as a whole.")));
            }
        }
        lessons.together.extend(classes);
    }
}

/// The verdict of a mutant that the tests in `reaching` reach.
pub(super) fn verdict(reaching: &[TestIndex], kills: Kills, recording: Recording) -> Verdict {
    // A failed assertion says more than a hang, and a hang more than a crash.
    let status = |outcome: Outcome| match outcome {
        Outcome::Passed | Outcome::Failed => (0, Status::Killed),
        Outcome::RanAway | Outcome::Hung => (1, Status::Timeout),
        Outcome::OutOfMemory | Outcome::Exited => (2, Status::Crashed),
    };
    let (status, killed_by) = match kills.iter().min_by_key(|(_, outcome)| status(**outcome).0) {
        None => (if reaching.is_empty() { Status::NoCoverage } else { Status::Survived }, Vec::new()),
        Some((&test, &outcome)) if recording == Recording::FirstKill => (status(outcome).1, vec![test]),
        Some((_, &outcome)) => (status(outcome).1, kills.keys().copied().collect()),
    };
    let covered_by = reaching.iter().chain(&killed_by).copied().collect::<BTreeSet<_>>().into_iter().collect();
    Verdict { status, covered_by, killed_by, detail: None }
}
