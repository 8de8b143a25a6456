//! One execution of some jobs with some test classes, whose findings go into the ledger as they come.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::code::Habits;
use super::inputs::Inputs;
use super::keeper::Keeper;
use super::ledger::{ClassRecord, Ledger, TestRecord, VerdictRecord};
use super::lock;
use super::part::{Part, Print, sorted};
use super::standing::{Standing, Work};
use crate::execute::baseline::{Baseline, TestClass};
use crate::execute::build::Build;
use crate::execute::plan::Plan;
use crate::execute::weave::Placement;
use crate::execute::{Recording, Status, TestIndex, Verdict};

pub(in crate::execute) struct Round<'a, 'k> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) work: &'a Work,
    pub(super) recording: Recording,
    pub(super) keeper: &'a Mutex<Keeper<'k>>,
}

/// A [`Round`] whose baseline is known. Jobs are numbered as in the round.
pub(in crate::execute) struct Measured<'a, 'k> {
    round: &'a Round<'a, 'k>,
    baseline: &'a Baseline,
    habits: Habits,
    /// The position in [`Inputs::classes`] of each of the baseline's classes.
    classes: Vec<usize>,
    /// For each job that is to be judged, the print of the tests that reach it.
    open: BTreeMap<usize, Print>,
}

impl<'a, 'k> Round<'a, 'k> {
    /// Records the test classes, and which of their tests reach each job.
    pub(in crate::execute) fn measured(&'a self, build: &Build<'_>, baseline: &'a Baseline) -> Measured<'a, 'k> {
        let classes: Vec<usize> = self.work.classes.iter().copied().collect();
        let mut keeper = lock(self.keeper);
        let ledger = &mut keeper.ledger;
        let ids: Vec<Print> = classes
            .iter()
            .zip(&baseline.classes)
            .map(|(&at, class)| self.record(at, class, baseline, ledger))
            .collect();
        let standing = Standing::new(self.inputs, ledger);

        let mut open = BTreeMap::new();
        for (index, &job) in self.work.jobs.iter().enumerate() {
            let (key, placed) = (self.inputs.subjects[job].key, build.placed[index].as_ref());
            ledger.mutant(key).siteless = placed.is_some_and(|placed| placed.placement == Placement::Absent);
            let near = standing.near(job, ledger).iter().filter_map(|class| classes.binary_search(class).ok());
            let mut found: BTreeMap<Print, Vec<u32>> = near.map(|class| (ids[class], Vec::new())).collect();
            let tests = placed.into_iter().flat_map(|placed| Plan::new(placed, build, baseline).tests);
            for test in tests.collect::<BTreeSet<_>>() {
                let class = baseline.test(test).class;
                found.entry(ids[class]).or_default().push(test.0 - baseline.classes[class].tests.start as u32);
            }
            let known = &mut ledger.mutant(key).reach;
            known.retain(|id, _| !ids.contains(id));
            known.extend(found);

            // A job that needs classes which this round lacks waits for the next.
            let reach = standing.reach(job, ledger);
            let is_ready = reach.gaps.is_empty() && reach.classes.iter().all(|class| self.work.classes.contains(class));
            if is_ready && standing.verdict(job, &reach, ledger).is_none() {
                open.insert(index, standing.print(&reach.tests));
            }
        }
        keeper.measured(self.work.jobs.iter().map(|&job| self.inputs.subjects[job].key));

        let footprints = || baseline.classes.iter().map(|class| &class.footprint);
        let seen = footprints().flat_map(|footprint| footprint.all.iter().copied()).collect();
        let once = footprints().flat_map(|footprint| footprint.once.iter().copied()).collect();
        Measured { round: self, baseline, habits: Habits { seen, once }, classes, open }
    }

    /// Records a test class, and gives its id. One that only runs again keeps it, and so what is known of its reach.
    fn record(&self, at: usize, class: &TestClass, baseline: &Baseline, ledger: &mut Ledger) -> Print {
        let name = &self.inputs.classes[at];
        let tests = baseline.tests[class.tests.clone()].iter().map(|known| &known.public);
        let tests: Vec<TestRecord> = tests
            .map(|test| TestRecord {
                name: test.name.clone(),
                failing: test.failure.is_some(),
                set_aside: test.set_aside,
            })
            .collect();
        // A test that is flaky or needs other classes gets a new chance after any change.
        let doubtful = tests.iter().any(|test| test.set_aside && !test.failing).then_some(Part::ALL_CODE);
        let before = ledger.classes.remove(name).filter(|before| before.tests == tests);
        let touched = class.footprint.all.iter().chain(before.iter().flat_map(|before| before.touched.iter()));
        let touched = sorted(touched.copied().chain(doubtful).chain([Part::named(&name.1.replace('.', "/"))]));
        let id = before.map_or_else(
            || {
                Print::of((
                    name,
                    &tests,
                    touched.iter().map(|&it| (it, self.inputs.code.print(it))).collect::<Vec<_>>(),
                ))
            },
            |before| before.id,
        );
        ledger.classes.insert(name.clone(), ClassRecord { id, tests, touched });
        id
    }
}

impl Measured<'_, '_> {
    /// Whether a job is to be judged in this round.
    pub(in crate::execute) fn wants(&self, job: usize) -> bool {
        self.open.contains_key(&job)
    }

    /// Records a verdict, with all that its runs touched. One that is not sure serves this run only.
    pub(in crate::execute) fn judged(&self, job: usize, verdict: &Verdict, touched: &FxHashSet<Part>, is_sure: bool) {
        let Round { inputs, work, recording, .. } = *self.round;
        let subject = &inputs.subjects[work.jobs[job]];
        let first_kill = verdict.status.is_detected() && recording == Recording::FirstKill;
        let tests = if first_kill { &verdict.killed_by } else { &verdict.covered_by };

        let (mut touched, mut classes) = (touched.clone(), BTreeSet::new());
        for known in tests.iter().map(|&test| self.baseline.test(test)) {
            let footprint = &self.baseline.classes[known.class].footprint;
            touched.extend(footprint.of_test(&known.public.name));
            if classes.insert(known.class) {
                touched.extend(footprint.shared.iter());
            }
        }
        let ran = inputs.code.widen(touched, &self.habits);
        let compiled = subject.names.iter().chain([&subject.home]).flat_map(|parts| parts.iter());
        let invalid = (verdict.status == Status::Invalid).then_some(Part::ALL_DECLARATIONS);
        let depends = sorted(ran.iter().chain(compiled).copied().chain(invalid));
        let print = |&test: &TestIndex| {
            let known = self.baseline.test(test);
            Print::of((&inputs.classes[self.classes[known.class]], &known.public.name))
        };

        let mut keeper = lock(self.round.keeper);
        keeper.ledger.mutant(subject.key).verdict = Some(VerdictRecord {
            status: verdict.status,
            detail: verdict.detail.clone(),
            killers: verdict.killed_by.iter().map(print).collect(),
            covering: self.open.get(&job).copied().filter(|_| !first_kill),
            confirmed: false,
            depends: keeper.ledger.shared(depends),
        });
        keeper.judged(subject.key, is_sure);
    }

    /// Records that a job's verdict comes from the isolated path.
    pub(in crate::execute) fn confirmed(&self, job: usize) {
        let key = self.round.inputs.subjects[self.round.work.jobs[job]].key;
        let mut keeper = lock(self.round.keeper);
        keeper.ledger.mutant(key).verdict.iter_mut().for_each(|verdict| verdict.confirmed = true);
        keeper.judged(key, true);
    }
}
