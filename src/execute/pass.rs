//! One pass over some tests, with a mutant or without, and what differs from the baseline in it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use super::baseline::{Baseline, Cost};
use super::build::Build;
use super::ladder::{Isolation, Kills};
use super::lane::Lane;
use super::plan::{Batch, EXTENSION, SLOW, TestPlan};
use super::{Options, Recording, TestIndex};
use crate::jvm::{ClassReport, ClassRun, Limit, Outcome, Part, Segment, Slot, Switch};
use crate::{Result, Stop};

/// What any test may take by the clock, on top of a multiple of its own time.
const PATIENCE: Duration = Duration::from_secs(3);
/// How much sooner a test is given up if it then gets a second chance, with twice the patience.
const HASTE: Duration = Duration::from_secs(2);
/// A control that may be cut short runs so many times as long as the mutant took to fail, by ticks and by the clock.
const CONTROL_FACTOR: u32 = 10;
/// A test that passes so many switches gains more from fresh classes, which have only one, than it takes to load those.
const HOT_VISITS: u64 = 50_000_000;
/// See [`Limit::haste`]. It leaves a long test two and a half times its own passes.
const RUNAWAY_HASTE: u64 = 8;
const SHORTEST_CONTROL: Cost = Cost { cold: Duration::from_millis(20), warm: Duration::ZERO, ticks: 1000 };

/// The code that tests run against.
#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    /// The woven classes, with this mutant switched on, or with none.
    Woven(Option<Switch>),
    /// The original classes, behind these folders.
    Plain(&'a [PathBuf]),
}

pub(super) struct Trial<'a> {
    pub build: &'a Build<'a>,
    pub baseline: &'a Baseline,
    pub options: &'a Options,
    pub plan: &'a TestPlan,
    /// Tests whose outcomes do not count.
    pub distrusted: &'a BTreeSet<TestIndex>,
    /// Takes note of the test classes that changed static state in renewed classes. An initializer that had run
    /// before might have seen the change in new classes, so their passing proves nothing.
    pub disturbing: &'a RefCell<BTreeSet<usize>>,
    /// Takes note of the tests that lacked a class, which a library may find in the build's own JVM.
    pub missing_a_class: RefCell<BTreeSet<TestIndex>>,
    /// Takes note of the methods that were entered which set state in the JDK or in a library.
    pub global_writers: RefCell<BTreeSet<Part>>,
    /// Takes note of a run whose passing would have counted, had its Spring context been as good as new.
    pub was_stale: Cell<bool>,
    pub isolation: Isolation,
    pub stop: &'a Stop,
}

impl Trial<'_> {
    pub(super) fn kills(&self, lane: &mut Lane<'_>, code: Code<'_>, batches: &[Batch]) -> Result<Kills> {
        Ok(self.pass(lane, code, batches, None)?.0)
    }

    /// The kills, and the most that a test took to fail. With a `cut` from an earlier pass, a slow test that came to an
    /// end there counts as passed once it has run for far longer than that.
    pub(super) fn pass(
        &self,
        lane: &mut Lane<'_>,
        code: Code<'_>,
        batches: &[Batch],
        cut: Option<(&Kills, Cost)>,
    ) -> Result<(Kills, Cost)> {
        let (mut kills, mut most) = (Kills::new(), Cost::default());
        let mut pending: VecDeque<Batch> = batches.iter().cloned().collect();
        // These leave no files themselves, and one that a mutant leaves can only make its kill doubtful.
        let slot = |batch: &Batch| self.baseline.classes[batch.class].renewable;
        let leave_no_files = batches.iter().all(|batch| matches!(slot(batch), Some(Slot::Pristine | Slot::Settled)));
        if leave_no_files && self.isolation == Isolation::Warm {
            lane.reset_classes();
        } else {
            lane.reset();
        }
        let mut previous = None;
        while let Some(mut batch) = pending.pop_front() {
            let follows_another = previous.replace(batch.class).is_some_and(|class| class != batch.class);
            if follows_another && self.baseline.classes[batch.class].fork.is_some() {
                lane.reset_classes();
            }
            let mut run = self.request(code, &batch, kills.values().any(|&outcome| outcome == Outcome::RanAway));
            let cut_short = cut.map(|cut| self.cut_short(&mut run, &batch, cut)).unwrap_or_default();
            let touched_before = std::mem::take(&mut lane.touched);
            let mut report = if kills.values().any(|&outcome| outcome >= Outcome::OutOfMemory) {
                self.send(lane, code, &batch, &run)?
            } else {
                // More of it is worth its time only where the verdict is at stake.
                let patience = if kills.is_empty() { 2 * run.patience } else { run.patience };
                let hasty = ClassRun { quiet: true, patience: run.patience - HASTE, ..run };
                let report = self.send(lane, code, &batch, &hasty)?;
                // The JVM may have been worn out by others, or the machine busy.
                match report.lost_jvm() {
                    true => self.send(lane, code, &batch, &ClassRun { quiet: false, patience, ..hasty })?,
                    false => report,
                }
            };
            let footprint = &self.baseline.classes[batch.class].footprint;
            let usual = batch.tests.iter().map(|&test| footprint.of_test(&self.baseline.test(test).public.name));
            let usual = Vec::from_iter(usual.chain([&*footprint.shared]));
            lane.beyond
                .extend(lane.touched.iter().filter(|part| usual.iter().all(|it| it.binary_search(part).is_err())));
            lane.touched.extend(touched_before);
            self.global_writers.borrow_mut().extend(lane.global_writers(&report));
            for (_, test) in report.tests.iter_mut().filter(|(name, _)| cut_short.contains(&name.as_str())) {
                if test.outcome == Outcome::RanAway && test.was_stopped {
                    test.outcome = Outcome::Passed;
                }
            }
            kills.extend(batch.tests.iter().filter_map(|&test| Some((test, self.change(test, &report)?))));
            let failed = report.segments().filter(|segment| segment.outcome == Outcome::Failed);
            most = failed.map(Cost::from).fold(most, Cost::most);
            if self.options.recording == Recording::FirstKill && !kills.is_empty() {
                break;
            }
            // Tests that did not get their turn go to the next JVM. If that is not why, their class may not have been
            // built, which only a run of all of it is sure to report.
            let started = |test: &TestIndex| report.tests.contains_key(&self.baseline.test(*test).public.name);
            if !batch.whole && (!report.lost_jvm() || batch.tests.iter().any(started)) {
                batch.tests.retain(|test| !started(test) && !kills.contains_key(test));
                batch.whole = !report.lost_jvm();
                pending.extend((!batch.tests.is_empty()).then_some(batch));
            }
        }
        Ok((kills, most))
    }

    /// Limits the slow tests that pass in the baseline, and names them.
    fn cut_short(&self, run: &mut ClassRun<'_>, batch: &Batch, (kills, cut): (&Kills, Cost)) -> Vec<&str> {
        let suspect = cut.ticks.saturating_mul(CONTROL_FACTOR.into()).max(SHORTEST_CONTROL.ticks);
        let limit = Limit { suspect, grace: (cut.cold * CONTROL_FACTOR).max(SHORTEST_CONTROL.cold), ..Limit::NONE };
        let mut names = Vec::new();
        for (&test, (_, own)) in batch.tests.iter().zip(&mut run.named).filter(|_| !batch.whole) {
            let (has_ended, test) = (kills.get(&test) < Some(&Outcome::RanAway), &self.baseline.test(test).public);
            if has_ended && test.duration > SLOW && test.duration > 2 * limit.grace && test.failure.is_none() {
                (*own, run.stop_at_failure) = (limit, false);
                names.push(&*test.name);
            }
        }
        names
    }

    fn request<'r>(&'r self, code: Code<'_>, batch: &Batch, has_run_away: bool) -> ClassRun<'r> {
        let class = &self.baseline.classes[batch.class];
        let limit = |tests: &[TestIndex], cost: Cost| {
            // Any one test may be the one that pays for initialization.
            let limit = self.plan.limit(tests, cost.plus(class.set_up));
            if matches!(code, Code::Woven(Some(_))) { Limit { haste: RUNAWAY_HASTE, ..limit } } else { limit }
        };
        let in_class = || self.baseline.tests[class.tests.clone()].iter().map(|known| known.cost);
        let asked = || batch.tests.iter().map(|&test| self.baseline.test(test));
        let most = |costs: &mut dyn Iterator<Item = Cost>| costs.fold(Cost::default(), Cost::most);
        let dearest = if batch.whole { most(&mut in_class()) } else { most(&mut asked().map(|known| known.cost)) };
        let named = match batch.whole {
            true => {
                let sees_project = matches!(self.isolation, Isolation::Libraries | Isolation::OwnJvm);
                let apart = class.apart.iter().filter(|_| !sees_project);
                class
                    .left_out
                    .iter()
                    .chain(apart)
                    .chain(&self.options.skipped_tests)
                    .map(|name| (&**name, Limit::NONE))
                    .collect()
            }
            false => {
                let tests = batch.tests.iter().zip(asked());
                tests.map(|(&test, known)| (&*known.public.name, limit(&[test], known.cost))).collect()
            }
        };
        // Spliced code counts no loops, and a survivor that is confirmed may be a slow one.
        let extension = if self.plan.confirms { EXTENSION } else { Duration::ZERO };
        let all_count = asked().all(|known| known.public.failure.is_none()) && self.distrusted.is_empty();
        ClassRun {
            class: &class.name,
            switch: if let Code::Woven(switch) = code { switch } else { None },
            keeps_switch: matches!(code, Code::Woven(_)),
            is_tentative: self.isolation == Isolation::Warm,
            spares_contexts: class.spares_contexts,
            record: None,
            tracing: None,
            variation: None,
            named,
            only_named: !batch.whole,
            other_limit: limit(&batch.tests, dearest),
            usual_passes: &class.most_passes,
            has_run_away,
            stop_at_failure: self.options.recording == Recording::FirstKill && all_count && !batch.whole,
            quiet: false,
            patience: PATIENCE + 5 * (dearest.cold + class.set_up.cold) + extension,
        }
    }

    fn send(&self, lane: &mut Lane<'_>, code: Code<'_>, batch: &Batch, run: &ClassRun<'_>) -> Result<ClassReport> {
        let (class, known) = (batch.class, &self.baseline.classes[batch.class]);
        let suite = known.suite;
        let overlays = match code {
            Code::Woven(_) => &self.build.suites[suite].woven,
            Code::Plain(overlays) => overlays,
        };
        let renewable = known.renewable.filter(|_| self.plan.may_run_warm());
        let mut run_in = |slot: Slot| {
            let report = lane.run(suite, slot, overlays, run, self.stop)?;
            self.disturbing.borrow_mut().extend(report.state.disturbed.then_some(class));
            self.was_stale.set(self.was_stale.get() || report.state.was_stale && renewable.is_some());
            Ok(report)
        };
        match self.isolation {
            Isolation::Warm => run_in(renewable.unwrap_or(known.warm_slot)),
            Isolation::Fresh => {
                let is_hot = batch.tests.iter().any(|&test| self.baseline.test(test).visits > HOT_VISITS);
                let is_spared = !known.disturbs && !self.disturbing.borrow().contains(&class) && !is_hot;
                let renewed = renewable.filter(|_| is_spared).map(&mut run_in).transpose()?;
                renewed.filter(|report| !report.state.disturbed).map_or_else(|| run_in(Slot::Fresh), Ok)
            }
            other => lane.run_at(other, suite, overlays, run, self.stop),
        }
    }

    /// A failing test that the baseline does not have. JUnit 3 and 4 report one in place of the tests that they
    /// could not build.
    fn stand_in<'r>(&self, class: usize, report: &'r ClassReport) -> Option<&'r Segment> {
        let known = &self.baseline.tests[self.baseline.classes[class].tests.clone()];
        let mut failed = report.tests.iter().filter(|(_, test)| test.outcome != Outcome::Passed);
        failed.find(|(name, _)| known.iter().all(|known| known.public.name != **name)).map(|(_, test)| test)
    }

    /// How a test ended, if that differs from the baseline.
    fn change(&self, test: TestIndex, report: &ClassReport) -> Option<Outcome> {
        let known = self.baseline.test(test);
        let whole;
        let seen: &Segment = match report.tests.get(&known.public.name) {
            _ if self.distrusted.contains(&test) => return None,
            _ if self.baseline.classes[known.class].indivisible => {
                whole = report.as_one();
                &whole
            }
            Some(own) if own.outcome != Outcome::Passed || report.outside.outcome == Outcome::Passed => own,
            // A failure in the class's set-up or tear-down fails all its tests.
            _ if report.outside.outcome != Outcome::Passed => &report.outside,
            _ => self.stand_in(known.class, report)?,
        };
        let same = match (&known.public.failure, &known.unsteady_exception) {
            (None, _) => seen.outcome == Outcome::Passed,
            (Some(before), None) => seen.outcome == Outcome::Failed && seen.failure == *before,
            (Some(_), Some(exception)) => seen.outcome == Outcome::Failed && seen.exception == *exception,
        };
        let mut missed = report.outside.missed_classes.iter().chain(&seen.missed_classes);
        if !same && seen.misses_class || missed.any(|class| !self.baseline.missed_classes.contains(class)) {
            self.missing_a_class.borrow_mut().insert(test);
        }
        (!same).then_some(seen.outcome)
    }
}
