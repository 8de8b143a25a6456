//! Runs a job's tests under one degree of isolation, and checks any kill against a run without the mutant.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use super::baseline::{Baseline, Cost};
use super::build::Build;
use super::lane::Lane;
use super::plan::{Batch, Plan};
use super::weave::Site;
use super::worker::{ClassReport, ClassRun, Limit, Outcome, Segment, Slot};
use super::{Options, Recording, TestIndex};
use crate::{Result, Stop};

/// What any test may take by the clock, on top of a multiple of its own time.
const PATIENCE: Duration = Duration::from_secs(3);
/// How much sooner a test is given up if it then gets a second chance, with twice the patience.
const HASTE: Duration = Duration::from_secs(2);
/// Under thrift, how many of a test class's killers are run again without the mutant.
const THRIFTY_CONTROLS: usize = 3;

/// How far tests are kept from what ran before them, from cheapest to surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Isolation {
    /// The classes that other mutants ran in.
    Warm,
    /// Classes in a warm JVM that are newly loaded, or as good as that.
    Fresh,
    /// As in the baseline: a new JVM and copy of the project, and newly loaded classes for each test class.
    Strict,
    /// A new JVM for each test class, set up as the build would.
    OwnJvm,
}

/// The code that tests run against.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    /// The woven classes, with this job switched on at this site, or with none.
    Woven(Option<(usize, Site)>),
    /// The original classes, behind these folders.
    Plain(&'a [PathBuf]),
}

/// The tests that behave differently than in the baseline, and how they end.
pub(super) type Row = BTreeMap<TestIndex, Outcome>;

pub(super) enum Finding {
    Sure(Row),
    /// These tests misbehave without the mutant too, or not always with it, so the row means nothing.
    Doubtful(BTreeSet<TestIndex>),
}

pub(super) struct Trial<'a> {
    pub build: &'a Build<'a>,
    pub baseline: &'a Baseline,
    pub options: &'a Options,
    pub plan: &'a Plan,
    /// Tests whose outcomes do not count.
    pub distrusted: &'a BTreeSet<TestIndex>,
    pub isolation: Isolation,
    pub stop: &'a Stop,
}

impl Trial<'_> {
    pub(super) fn run(&self, lane: &mut Lane<'_>, mutant: Subject<'_>, mut batches: Vec<Batch>) -> Result<Finding> {
        if self.isolation == Isolation::Strict {
            lane.start_over();
        }
        lane.reset();
        let row = self.row(lane, mutant, &batches)?;
        let Some(last) = batches.iter().rposition(|batch| batch.tests.iter().any(|test| row.contains_key(test))) else {
            return Ok(Finding::Sure(row));
        };

        batches.truncate(last + 1);
        let shared_jvm = matches!(self.isolation, Isolation::Warm | Isolation::Fresh);
        let original = match mutant {
            Subject::Woven(_) => Subject::Woven(None),
            Subject::Plain(_) => Subject::Plain(&[]),
        };
        let sampled = shared_jvm && self.options.thrift.is_some();
        if sampled || shared_jvm && self.options.recording == Recording::FirstKill {
            // The killers alone must pass without the mutant, and fail with it again: they may be flaky, or have
            // tripped over leftovers and cleared them up. A lost JVM has had its second run already, and a count
            // of loop passes needs none.
            let killers = killers(&batches, &row, if sampled { THRIFTY_CONTROLS } else { usize::MAX });
            let control = self.row(lane, original, &killers)?;
            let settled = sampled || row.values().any(|&outcome| outcome >= Outcome::RanAway);
            if control.is_empty() && (settled || self.row(lane, mutant, &killers)? == row) {
                return Ok(Finding::Sure(row));
            }
            if sampled || self.isolation == Isolation::Warm {
                return Ok(Finding::Doubtful(if control.is_empty() { row } else { control }.into_keys().collect()));
            }
            // The killers may need the tests before them.
            if self.row(lane, mutant, &batches)? != row {
                return Ok(Finding::Doubtful(row.into_keys().collect()));
            }
        }
        if !shared_jvm {
            lane.start_over();
        }
        // The same steps without the mutant.
        let control = self.row(lane, original, &batches)?;
        Ok(if control.is_empty() { Finding::Sure(row) } else { Finding::Doubtful(control.into_keys().collect()) })
    }

    fn row(&self, lane: &mut Lane<'_>, subject: Subject<'_>, batches: &[Batch]) -> Result<Row> {
        let mut row = Row::new();
        let mut pending: VecDeque<Batch> = batches.iter().cloned().collect();
        // These leave no files themselves, and one that a mutant leaves can only make its kill doubtful.
        let leave_no_files = batches.iter().all(|batch| self.baseline.classes[batch.class].renewable.is_some());
        if leave_no_files && self.isolation == Isolation::Warm {
            lane.reset_classes()
        } else {
            lane.reset()
        }
        while let Some(mut batch) = pending.pop_front() {
            let hangs = row.values().any(|&outcome| outcome == Outcome::RanAway);
            let run = self.request(subject, &batch, hangs);
            let report = if row.values().any(|&outcome| outcome >= Outcome::OutOfMemory) {
                self.send(lane, subject, batch.class, &run)?
            } else {
                let (patience, hasty) =
                    (2 * run.patience, ClassRun { quiet: true, patience: run.patience - HASTE, ..run });
                let report = self.send(lane, subject, batch.class, &hasty)?;
                // The JVM may have been worn out by others, or the machine busy.
                match report.lost_jvm() {
                    true => self.send(lane, subject, batch.class, &ClassRun { quiet: false, patience, ..hasty })?,
                    false => report,
                }
            };
            row.extend(batch.tests.iter().filter_map(|&test| Some((test, self.change(test, &report)?))));
            if self.options.recording == Recording::FirstKill && !row.is_empty() {
                break;
            }
            // The matrix has no holes: tests that did not get their turn go to the next JVM.
            let started = |test: &TestIndex| report.tests.contains_key(&self.baseline.test(*test).public.name);
            if report.lost_jvm() && !batch.whole && batch.tests.iter().any(started) {
                batch.tests.retain(|test| !started(test) && !row.contains_key(test));
                pending.extend((!batch.tests.is_empty()).then_some(batch));
            }
        }
        Ok(row)
    }

    fn request<'r>(&'r self, subject: Subject<'_>, batch: &Batch, hangs: bool) -> ClassRun<'r> {
        let class = &self.baseline.classes[batch.class];
        let limit = |cost: Cost| {
            // Any one test may be the one that pays for initialization.
            let cost = Cost { cold: cost.cold + class.set_up.cold, ticks: cost.ticks + class.set_up.ticks };
            let limit = self.plan.limit(cost, self.options);
            if hangs { Limit { grace: Duration::ZERO, ..limit } } else { limit }
        };
        let in_class = || self.baseline.tests[class.tests.clone()].iter().map(|known| known.cost);
        let asked = || batch.tests.iter().map(|&test| self.baseline.test(test));
        let most = |costs: &mut dyn Iterator<Item = Cost>| {
            costs.fold(Cost::default(), |most, cost| Cost {
                cold: most.cold.max(cost.cold),
                ticks: most.ticks.max(cost.ticks),
            })
        };
        let dearest = if batch.whole { most(&mut in_class()) } else { most(&mut asked().map(|known| known.cost)) };
        let named = match batch.whole {
            true => {
                class.left_out.iter().chain(&self.options.skipped_tests).map(|name| (&**name, Limit::NONE)).collect()
            }
            false => asked().map(|known| (&*known.public.name, limit(known.cost))).collect(),
        };
        let all_count = asked().all(|known| known.public.failure.is_none()) && self.distrusted.is_empty();
        ClassRun {
            class: &class.name,
            mutant: if let Subject::Woven(switch) = subject { switch } else { None },
            record: None,
            tracing: None,
            named,
            only_named: !batch.whole,
            other_limit: limit(dearest),
            stop_at_failure: self.options.recording == Recording::FirstKill && all_count && !batch.whole,
            quiet: false,
            patience: PATIENCE + 5 * (dearest.cold + class.set_up.cold),
        }
    }

    fn send(&self, lane: &mut Lane<'_>, subject: Subject<'_>, class: usize, run: &ClassRun<'_>) -> Result<ClassReport> {
        let suite = self.baseline.classes[class].suite;
        let overlays = match subject {
            Subject::Woven(_) => &self.build.suites[suite].woven,
            Subject::Plain(overlays) => overlays,
        };
        let renewable = self.baseline.classes[class].renewable.filter(|_| self.plan.may_run_warm());
        match self.isolation {
            Isolation::Warm => lane.run(suite, renewable.unwrap_or(Slot::Warm), overlays, run, self.stop),
            Isolation::Fresh => lane.run(suite, renewable.unwrap_or(Slot::Fresh), overlays, run, self.stop),
            Isolation::Strict => {
                lane.unload(Slot::Fresh);
                lane.run(suite, Slot::Fresh, overlays, run, self.stop)
            }
            Isolation::OwnJvm => Ok(lane
                .run_in_own_jvm(suite, overlays, std::slice::from_ref(run), self.stop)?
                .pop()
                .unwrap_or_default()),
        }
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
            _ => return None,
        };
        let kind = |failure: &str| failure.split([':', ' ']).next().map(str::to_owned);
        let same = match &known.public.failure {
            None => seen.outcome == Outcome::Passed,
            Some(before) if known.steady_message => seen.outcome == Outcome::Failed && seen.failure == *before,
            Some(before) => seen.outcome == Outcome::Failed && kind(&seen.failure) == kind(before),
        };
        (!same).then_some(seen.outcome)
    }
}

/// The batches cut down to the tests in `row`, and to at most `most` of those in each.
fn killers(batches: &[Batch], row: &Row, most: usize) -> Vec<Batch> {
    let mut batches: Vec<Batch> = batches.to_vec();
    batches.retain(|batch| batch.tests.iter().any(|test| row.contains_key(test)));
    for batch in batches.iter_mut().filter(|batch| !batch.whole) {
        batch.tests.retain(|test| row.contains_key(test));
        batch.tests.truncate(most);
    }
    batches
}
