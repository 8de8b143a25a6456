//! Runs the tests on code with statement probes, and finds out which failures are to be believed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::places::Places;
use super::record::{Placement, Record, Records};
use super::{Ending, Options, SetAside, Test};
use crate::Result;
use crate::execute::lane::Lane;
use crate::jvm::{ClassRun, Outcome, Slot, Tracing};

/// How much of the test classes before the failing ones is run with them, in the JVM that stands for the build's.
const PRELUDE: Duration = Duration::from_secs(5);
/// A passing test that takes longer is left out there.
const SLOW: Duration = Duration::from_secs(1);

/// One test class as it runs without mutants.
pub(super) struct Covered {
    pub suite: usize,
    pub name: Arc<str>,
    pub tests: Vec<Test>,
    /// The project classes that it loads.
    pub loaded: Vec<String>,
    /// The statements that its failing tests execute with fresh classes, but not again.
    pub run_once: BTreeSet<u32>,
}

impl Covered {
    fn failing(&mut self) -> impl Iterator<Item = &mut Test> {
        self.tests.iter_mut().filter(|test| test.is_failing())
    }

    fn has_failures(&self) -> bool {
        self.tests.iter().any(Test::is_failing)
    }

    /// Whichever test comes first pays for initialization, so all of them are credited.
    pub(super) fn share(&mut self, run_once: &BTreeSet<u32>) {
        let all = self.tests.iter().flat_map(|test| &test.covered);
        let shared: BTreeSet<u32> = all.filter(|statement| run_once.contains(statement)).copied().collect();
        for test in &mut self.tests {
            test.covered.extend(&shared);
            test.covered.sort_unstable();
            test.covered.dedup();
        }
    }
}

pub(super) struct Coverer<'a> {
    /// For each suite, the folders of classes with probes.
    pub overlays: &'a [Vec<PathBuf>],
    pub places: &'a Places<'a>,
    pub tracing: &'a Tracing,
    pub options: &'a Options,
}

impl Coverer<'_> {
    pub(super) fn cover(&self, lane: &mut Lane<'_>, suite: usize, class: &str) -> Result<Covered> {
        let name: Arc<str> = class.into();
        lane.unload(Slot::Fresh);
        let records = self.run(lane, suite, class, &self.options.skipped_tests, false)?;
        let set_up: BTreeSet<u32> = records.outside.covered.iter().copied().collect();
        let test = |(test, record): (&str, &Record)| {
            let covered = record.covered.iter().chain(&set_up).copied().collect();
            let (class, duration, failure) = (Arc::clone(&name), record.duration, self.places.failure(record));
            let mut test =
                Test { name: test.to_owned(), class, duration, work: record.ticks, failure, set_aside: None, covered };
            let chosen = &self.options.chosen_tests;
            if record.outcome >= Outcome::Hung {
                test.set_aside = Some(SetAside::LosesJvm);
            } else if test.is_failing() && !chosen.is_empty() && !chosen.iter().any(|name| test.is_named(name)) {
                test.set_aside = Some(SetAside::NotChosen);
            }
            test
        };
        let itself =
            (records.outside.fails() && !records.tests.contains_key(class)).then_some((class, &records.outside));
        let tests = records.tests.iter().map(|(name, record)| (&**name, record)).chain(itself).map(test).collect();
        let mut covered = Covered { suite, name, tests, loaded: records.loaded, run_once: BTreeSet::new() };
        self.repeat(lane, &mut covered)?;
        Ok(covered)
    }

    /// Runs the failing tests again: on their own, or if that will not do, with the rest of their class.
    fn repeat(&self, lane: &mut Lane<'_>, class: &mut Covered) -> Result<()> {
        let is_quick =
            |test: &&mut Test| test.failure.as_ref().is_some_and(|failure| failure.ending != Ending::Timeout);
        let mut doubted: Vec<String> = class.failing().filter(is_quick).map(|test| test.name.clone()).collect();
        let (suite, name, skipped) = (class.suite, Arc::clone(&class.name), unrunnable(&class.tests, self.options));
        let executed =
            |records: &Records| records.all().flat_map(|record| record.covered.clone()).collect::<BTreeSet<_>>();
        for alone in [true, false] {
            if doubted.is_empty() || alone && doubted.iter().any(|test| **test == *name) {
                continue;
            }
            let (named, before) = (if alone { doubted.clone() } else { skipped.clone() }, doubted.len());
            lane.unload(Slot::Fresh);
            let fresh = self.run(lane, suite, &name, &named, alone)?;
            for test in class.failing() {
                if let Some(record) = fresh.of(&test.name, &name).filter(|record| record.fails()) {
                    test.covered.extend(&record.covered);
                    doubted.retain(|other| *other != test.name);
                }
            }
            if doubted.len() < before {
                let warm = self.run(lane, suite, &name, &named, alone)?;
                class.run_once.extend(&executed(&fresh) - &executed(&warm));
            }
        }
        for test in class.failing().filter(|test| doubted.contains(&test.name)) {
            test.set_aside = Some(SetAside::DoesNotRepeat);
        }
        Ok(())
    }

    fn run(
        &self,
        lane: &mut Lane<'_>,
        suite: usize,
        class: &str,
        named: &[String],
        only_named: bool,
    ) -> Result<Records> {
        let longest = self.options.longest_test;
        let limit = self.options.pace.first_limit(longest);
        let run = ClassRun {
            named: named.iter().map(|name| (&**name, limit)).collect(),
            only_named,
            other_limit: limit,
            tracing: Some(self.tracing),
            ..ClassRun::whole(class, [], longest + Duration::from_secs(3))
        };
        let (overlays, stop) = (&self.overlays[suite], &self.options.stop);
        Placement { suite, slot: Slot::Fresh, overlays, deadline: None, stop }.run(lane, &run)
    }
}

/// The tests that must not run when their class does: those that are skipped, do not end, or end the JVM.
pub(super) fn unrunnable(tests: &[Test], options: &Options) -> Vec<String> {
    let derails = |test: &&Test| test.ending() == Ending::Timeout || test.set_aside == Some(SetAside::LosesJvm);
    tests.iter().filter(derails).map(|test| &test.name).chain(&options.skipped_tests).cloned().collect()
}

/// Sets aside the failing tests of one suite that pass on the project's own classes in a plain JVM. Unless the user
/// named them, some of the classes before them run first, since they may need what those leave behind.
pub(super) fn compare_with_build(lane: &mut Lane<'_>, classes: &mut [Covered], options: &Options) -> Result<()> {
    let Some(last) = classes.iter().rposition(Covered::has_failures) else { return Ok(()) };
    let named = !options.chosen_tests.is_empty();
    let is_left_out = |test: &Test| match test.is_failing() {
        true => named && test.ending() == Ending::Timeout,
        false => test.set_aside.is_some() || test.duration > SLOW,
    };
    let (mut left, suite) = (if named { Duration::ZERO } else { PRELUDE }, classes[last].suite);
    let mut lineup: Vec<(usize, Vec<String>)> = Vec::new();
    for (position, class) in classes[..=last].iter().enumerate().rev() {
        let cost: Duration = class.tests.iter().filter(|test| !is_left_out(test)).map(|test| test.duration).sum();
        if !class.has_failures() {
            let Some(rest) = left.checked_sub(cost).filter(|_| !cost.is_zero()) else { continue };
            left = rest;
        }
        let skipped = class.tests.iter().filter(|test| is_left_out(test)).map(|test| &test.name);
        lineup.insert(0, (position, skipped.chain(&options.skipped_tests).cloned().collect()));
    }
    let patience = 2 * options.longest_test;
    let runs: Vec<_> =
        lineup.iter().map(|(at, skipped)| ClassRun::whole(&classes[*at].name, skipped, patience)).collect();
    let reports = lane.run_in_own_jvm(suite, &[], &runs, &options.stop)?;
    for ((position, _), report) in lineup.iter().zip(reports) {
        for test in classes[*position].failing() {
            let own = report.tests.get(&test.name).or((*test.name == *test.class).then_some(&report.outside));
            if own.is_some_and(|own| own.outcome == Outcome::Passed) {
                test.set_aside = Some(SetAside::PassesInBuild);
            }
        }
    }
    Ok(())
}
