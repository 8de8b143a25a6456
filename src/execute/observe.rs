//! Runs one test class without mutants, to learn what its tests reach and what they need.
//!
//! The class runs with fresh project classes and then again with the same ones. Code that is visited
//! more often the first time runs once per JVM: initializers, singletons, caches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::Options;
use super::build::Build;
use super::exchange::{ClassReport, ClassRun, Coupling, Limit, Outcome, Segment};
use super::lane::Lane;
use super::weave::Site;
use super::worker::Slot;
use crate::Result;
use crate::stopwatch::Stopwatch;

pub(super) const LONGEST_TEST: Duration = Duration::from_secs(900);
/// How many times slower than its warm limit a test may be on its first run, under thrift.
const COLD_FACTOR: u32 = 20;

/// The least isolation under which a test class, or one test, behaves as it does in the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Needs {
    /// It can run again and again with the same classes.
    Nothing,
    /// It depends on static state being fresh.
    FreshClasses,
    /// A library must find the project's classes by name, as when it reads serialized objects.
    OwnLibraries,
    /// It fails under our class loader, or on woven code.
    OwnJvm,
}

/// What was seen of one test class.
#[derive(Default)]
pub(super) struct Observation {
    /// Its run with fresh classes, which is the truth about its outcomes.
    pub first: ClassReport,
    /// The run after that, unless the class reaches no site.
    pub second: Option<ClassReport>,
    /// Tests that took the JVM down or were too slow, and how; the runs above leave them out.
    pub left_out: BTreeMap<String, Option<String>>,
    /// Tests that pass only with [`Needs::OwnLibraries`], as they ran then; the runs above leave them out too.
    pub apart: BTreeMap<String, Segment>,
    pub own_jvm: bool,
    /// How it failed in the shared JVM, if it gets one of its own.
    pub shared_failure: String,
    /// Whether it behaves differently on woven code, so that its visits are unknown.
    pub upset_by_weaving: bool,
    /// Tests whose outcome differs between runs with fresh classes.
    pub flaky: BTreeSet<String>,
    /// Whether it leaves nothing behind that a later run could see: no static state, files or threads.
    pub stateless: bool,
    /// Whether all that it leaves behind is static state that can be watched.
    pub restless: bool,
}

impl Observation {
    /// The sites that were not visited equally often in the two runs.
    pub(super) fn run_once(&self) -> BTreeSet<Site> {
        self.visited_otherwise_in(self.second.as_ref())
    }

    /// The sites that another run does not visit as often as the first.
    pub(super) fn visited_otherwise_in(&self, other: Option<&ClassReport>) -> BTreeSet<Site> {
        let first = self.first.as_one().visits;
        let second = other.map(|other| other.as_one().visits).unwrap_or_default();
        first.keys().chain(second.keys()).filter(|site| first.get(site) != second.get(site)).copied().collect()
    }
}

/// One test class, and the means to run it.
pub(super) struct Observer<'a> {
    pub build: &'a Build<'a>,
    pub options: &'a Options,
    pub suite: usize,
    pub class: &'a str,
}

impl<'a> Observer<'a> {
    pub(super) fn observe(&self, lane: &mut Lane<'_>) -> Result<Observation> {
        let mut seen = Observation::default();
        loop {
            seen.first = self.run(lane, &seen, true)?;
            lane.note_rewritten_files();
            if !self.leave_out(&mut seen) {
                break;
            }
        }
        if self.options.thrift.is_none() && seen.first.worst() == Outcome::Failed && seen.left_out.is_empty() {
            self.try_with_libraries(lane, &mut seen)?;
        }
        if self.options.thrift.is_none() && (seen.first.worst() != Outcome::Passed || !seen.left_out.is_empty()) {
            self.compare_with_build(lane, &mut seen)?;
        }
        if seen.own_jvm || !seen.apart.is_empty() {
            lane.note_rewritten_files();
        }
        if seen.own_jvm || seen.first.lost_jvm() || seen.first.segments().all(|segment| segment.visits.is_empty()) {
            return Ok(seen);
        }
        let second = self.run(lane, &seen, false)?;
        if failing(&second) != failing(&seen.first) {
            // Either the tests need fresh state, or they are flaky. Fresh state tells which.
            let third = self.run(lane, &seen, true)?;
            seen.flaky =
                failing(&third).symmetric_difference(&failing(&seen.first)).map(|&name| name.to_owned()).collect();
        }
        let is_contained = seen.flaky.is_empty() && !second.left_threads && !lane.tidy();
        let repeats = failing(&second) == failing(&seen.first);
        seen.stateless = is_contained && repeats && seen.first.pristine && second.pristine;
        seen.restless = is_contained && !seen.stateless && seen.first.to_settle.is_some();
        seen.second = Some(second);
        Ok(seen)
    }

    /// A request for the whole class but the tests left out.
    pub(super) fn request(&self, left_out: impl Iterator<Item = &'a String>) -> ClassRun<'a> {
        let skipped = left_out.chain(&self.options.skipped_tests);
        let patience = self.options.thrift.map_or(LONGEST_TEST, |thrift| 2 * COLD_FACTOR * thrift.slowest_test);
        ClassRun {
            record: Some(self.build.placed.len()),
            named: skipped.map(|name| (name.as_str(), Limit::NONE)).collect(),
            ..ClassRun::whole(self.class, patience)
        }
    }

    fn run(&self, lane: &mut Lane<'_>, seen: &Observation, fresh: bool) -> Result<ClassReport> {
        if fresh {
            lane.unload(Slot::Fresh);
        }
        self.run_in(Slot::Fresh, lane, seen)
    }

    pub(super) fn run_in(&self, slot: Slot, lane: &mut Lane<'_>, seen: &Observation) -> Result<ClassReport> {
        let woven = &self.build.suites[self.suite].woven;
        let watch = self.options.thrift.map(|_| Stopwatch::start(self.options.workers.get()));
        let mut report = lane.run(
            self.suite,
            slot,
            woven,
            &self.request(seen.left_out.keys().chain(seen.apart.keys())),
            &self.options.stop,
        )?;
        // Which tests count as slow must not depend on what else the machine is doing.
        if let Some(pace) = watch.map(|watch| watch.pace()) {
            report.tests.values_mut().for_each(|test| test.duration = test.duration.mul_f64(pace));
        }
        Ok(report)
    }

    /// Whether there were new tests to leave out.
    fn leave_out(&self, seen: &mut Observation) -> bool {
        let before = seen.left_out.len();
        for (name, test) in &seen.first.tests {
            if test.outcome >= Outcome::OutOfMemory {
                seen.left_out.insert(name.clone(), Some(test.failure.clone()));
            } else if self.options.thrift.is_some_and(|thrift| test.duration > COLD_FACTOR * thrift.slowest_test) {
                seen.left_out.insert(name.clone(), None);
            }
        }
        seen.left_out.len() > before
    }

    /// Sets the failing tests apart if they pass once the libraries can see the project, and the rest pass without them.
    fn try_with_libraries(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let (suite, failed) = (&self.build.suites[self.suite], failing(&seen.first));
        if failed.contains("") || seen.first.coupling == Coupling::Ordered || suite.with_libraries(&[]).is_empty() {
            return Ok(());
        }
        let mut report =
            lane.run_with_libraries(self.suite, &suite.woven, &self.request([].iter()), &self.options.stop)?;
        if report.worst() != Outcome::Passed {
            return Ok(());
        }
        report.tests.retain(|name, _| failed.contains(&**name));
        // Any of them may be the one that pays for set-up and initialization, which no other run shows.
        let all = report.as_one();
        for test in report.tests.values_mut() {
            (test.visits, test.ticks) = (all.visits.clone(), all.ticks);
        }
        let mut rest = Observation { apart: report.tests, ..Observation::default() };
        rest.first = self.run(lane, &rest, true)?;
        if rest.first.worst() == Outcome::Passed {
            *seen = rest;
        }
        Ok(())
    }

    /// Finds out whether failures are the tests' own, or come from our class loader or our weaving.
    fn compare_with_build(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let mut own_jvm = |overlays: &[PathBuf]| -> Result<ClassReport> {
            let runs = [self.request([].iter())];
            Ok(lane.run_in_own_jvm(self.suite, overlays, &runs, &self.options.stop)?.pop().unwrap_or_default())
        };
        let truth = own_jvm(&[])?;
        let same = seen.left_out.is_empty() && failing(&truth) == failing(&seen.first);
        if same || truth.lost_jvm() {
            return Ok(());
        }
        let woven = own_jvm(&self.build.suites[self.suite].woven)?;
        let upset_by_weaving = failing(&woven) != failing(&truth);
        let first = if upset_by_weaving { truth } else { woven };
        let lost = seen.left_out.values().flatten().next().cloned();
        let shared_failure = lost.unwrap_or_else(|| seen.first.as_one().failure);
        *seen = Observation { first, own_jvm: true, shared_failure, upset_by_weaving, ..Observation::default() };
        Ok(())
    }
}

/// The names of the tests that did not pass; the empty name stands for the class itself.
pub(super) fn failing(report: &ClassReport) -> BTreeSet<&str> {
    let all = report.tests.iter().map(|(name, test)| (name.as_str(), test)).chain([("", &report.outside)]);
    all.filter(|(_, test)| test.outcome != Outcome::Passed).map(|(name, _)| name).collect()
}
