//! Decides, before a job runs, which tests it needs, in what order, and under what limits.

use std::collections::BTreeMap;
use std::time::Duration;

use super::baseline::{Baseline, Cost};
use super::build::{Build, Placed};
use super::ladder::{Isolation, OpenTest, Proof};
use super::{Recording, TestIndex};
use crate::jvm::{Limit, Switch};
use crate::weave::Placement;

/// A test this slow runs after the quick ones, and only once for a survivor.
pub(super) const SLOW: Duration = Duration::from_millis(100);
/// How long a test may take with a mutant under which each loop ends, as when that only defeats a cache.
pub(super) const EXTENSION: Duration = Duration::from_secs(20);
/// How many tests are tried for a quick kill although a survivor has to meet them again.
const MOST_TRIES: usize = 16;

pub(super) struct TestPlan {
    /// The position of the changed file in the build.
    pub file: usize,
    /// Where to switch the mutant on. Without one, it is spliced in and compiled alone.
    pub switch: Option<Switch>,
    /// Whether warm classes may already hold what the changed code computes.
    pub run_once: bool,
    /// The tests that reach it, the likeliest and cheapest killers first.
    pub tests: Vec<TestIndex>,
    /// The visits that they pay to its site, in the order of their indexes.
    visits: Vec<(TestIndex, u64)>,
    /// Whether it checks a survivor, and so leaves out no test that might see what another left behind.
    pub confirms: bool,
}

impl TestPlan {
    pub(super) fn new(placed: &Placed, build: &Build<'_>, baseline: &Baseline) -> Self {
        let mut plan = Self::unordered(placed, baseline);
        // The order must not depend on what other mutants showed, or the first killer would too.
        let class =
            build.files[placed.file].classes.last().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let method = placed.method.as_deref().map(str::to_lowercase);
        plan.tests.sort_by_cached_key(|&index| {
            let test = &baseline.test(index).public;
            let (test_class, test_method) = test.name.split_once('#').unwrap_or((&test.name, ""));
            let named_after_method = method.as_ref().is_some_and(|method| test_method.to_lowercase().contains(method));
            let own = &baseline.classes[baseline.test(index).class];
            let is_dear = (own.is_integration, test.duration > SLOW, !own.spares_contexts);
            (is_dear, !test_class.contains(class), !named_after_method, index)
        });
        plan
    }

    /// The plan for splicing the mutant in, unless this is one.
    pub(super) fn for_confirming(self) -> Option<Self> {
        self.switch.map(|_| Self { switch: None, confirms: true, ..self })
    }

    /// Whether the mutant can take effect in classes that were initialized without it.
    pub(super) fn may_run_warm(&self) -> bool {
        self.switch.is_some() && !self.run_once
    }

    /// Where on the ladder each test starts that the job has to meet.
    pub(super) fn open_tests(&self, baseline: &Baseline, recording: Recording) -> Vec<OpenTest> {
        // A spliced mutant takes no short cut, so that it can serve as a check.
        let is_infected =
            |test: &&TestIndex| self.switch.is_none_or(|it| baseline.uninfected[it.job].binary_search(test).is_err());
        let mut tries = 0..MOST_TRIES;
        let open = |&test: &TestIndex| {
            let known = baseline.test(test);
            let class = &baseline.classes[known.class];
            let proof = match () {
                () if class.writes_globals => Proof::NewJvm,
                () if class.renewable.is_some() && !class.shares_fixture => Proof::Any,
                () => Proof::FreshClasses,
            };
            // Warm classes go first only where most mutants stop at a quick kill.
            let seeks_quick_kill = self.may_run_warm()
                && recording == Recording::FirstKill
                && known.public.duration <= SLOW
                && !class.is_integration;
            let level = match known.isolation {
                low if let Some(fork) = class.fork.filter(|_| self.confirms) => low.max(fork),
                // What the original has left in the JVM may fail a mutant that no longer clears it.
                low if class.writes_globals && baseline.writing_files.contains(&self.file) => {
                    low.max(Isolation::NewJvm)
                }
                Isolation::Warm if seeks_quick_kill && (proof == Proof::Any || tries.next().is_some()) => {
                    Isolation::Warm
                }
                other => other.max(Isolation::Fresh),
            };
            OpenTest { test, level, proof }
        };
        self.tests.iter().filter(is_infected).map(open).collect()
    }

    /// A plan whose tests are in no particular order.
    pub(super) fn unordered(placed: &Placed, baseline: &Baseline) -> Self {
        let (Placement::Switched(site) | Placement::Probed(site)) = placed.placement else {
            // Code cannot run unless its class is loaded.
            let all = (0..).map(TestIndex).zip(&baseline.tests);
            let loading = all.filter(|(_, known)| !known.public.set_aside && known.public.loads.contains(&placed.file));
            let tests = loading.map(|(test, _)| test).collect();
            let (file, visits) = (placed.file, Vec::new());
            return Self { file, switch: None, run_once: true, tests, visits, confirms: false };
        };
        let visitors = &baseline.visitors[site.0 as usize];
        Self {
            file: placed.file,
            switch: placed.switch(),
            run_once: visitors.run_once,
            tests: visitors.tests.iter().map(|&(test, _)| test).chain(baseline.unobserved.iter().copied()).collect(),
            visits: visitors.tests.clone(),
            confirms: false,
        }
    }

    /// The loop limit for any of these `tests`, which cost at most this without the mutant. Visits to the mutant count as
    /// passes.
    pub(super) fn limit(&self, tests: &[TestIndex], cost: Cost) -> Limit {
        let position = |test: &TestIndex| self.visits.binary_search_by_key(test, |it| it.0).ok();
        let visits = tests.iter().filter_map(position).map(|at| self.visits[at].1).max().unwrap_or(0);
        let suspect = cost.ticks.saturating_add(visits).saturating_mul(20).saturating_add(100_000);
        Limit {
            suspect,
            // Classes are loaded once, however long a loop goes on.
            grace: cost.cold + Duration::from_millis(250) + 5 * cost.warm,
            certain: suspect.saturating_mul(10).saturating_add(20_000_000),
            extension: EXTENSION,
            suspect_visits: visits.saturating_mul(20).saturating_add(100_000),
            haste: 1,
        }
    }
}

/// Tests of one class that are asked for in one request.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub class: usize,
    pub tests: Vec<TestIndex>,
    /// Whether the whole class runs, in its own order.
    pub whole: bool,
}

/// Groups tests by class, keeping their order as far as that allows. With `eager`, batches start
/// with one test and grow, so that an early kill wastes little.
pub(super) fn batches(
    tests: &[TestIndex],
    baseline: &Baseline,
    eager: bool,
    whole: impl Fn(usize) -> bool,
) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    let mut open: BTreeMap<usize, usize> = BTreeMap::new();
    for &test in tests {
        let known = baseline.test(test);
        let class = known.class;
        let has_room = |&position: &usize| {
            let batch = &batches[position];
            batch.whole || !eager || known.public.duration <= SLOW && batch.tests.len() < 1 << (2 * position).min(8)
        };
        match open.get(&class).copied().filter(has_room) {
            Some(position) if batches[position].whole => {}
            Some(position) => batches[position].tests.push(test),
            None => {
                open.insert(class, batches.len());
                let whole = baseline.classes[class].indivisible || whole(class);
                let all = baseline.classes[class].tests.clone().map(|index| TestIndex(index as u32));
                let usable = all.filter(|&other| !baseline.test(other).public.set_aside);
                batches.push(Batch { class, tests: if whole { usable.collect() } else { vec![test] }, whole });
            }
        }
    }
    batches
}
