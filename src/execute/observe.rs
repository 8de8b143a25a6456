//! Runs one test class without mutants, to learn what its tests reach and what they need.
//!
//! The class runs with fresh project classes and then again with the same ones. Code that is visited
//! more often the first time runs once per JVM: initializers, singletons, caches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Options;
use super::build::Build;
use super::lane::Lane;
use super::risky_methods::RiskyMethods;
use crate::Result;
use crate::jvm::{ClassReport, ClassRun, Coupling, Input, Leftovers, Outcome, Part, Segment, Slot};
use crate::stopwatch::Stopwatch;
use crate::weave::Site;

pub(super) const LONGEST_TEST: Duration = Duration::from_secs(900);
/// How many times [`Options::longest_test`] a test may take on its first run.
const COLD_FACTOR: u32 = 20;

/// What was seen of one test class.
#[derive(Default)]
pub(super) struct Observation {
    /// Its run with fresh classes, which is the truth about its outcomes.
    pub first: ClassReport,
    /// The run after that, unless the class reaches no site and reads nothing.
    pub second: Option<ClassReport>,
    /// Tests that took the JVM down or were too slow, and how; the runs above leave them out.
    pub left_out: BTreeMap<String, Option<String>>,
    /// Tests that pass only with their libraries loaded anew, as they ran then; the runs above leave them out too.
    pub apart: BTreeMap<String, Segment>,
    /// If it needs a JVM of its own: why, and how it failed in the shared one.
    pub own_jvm: Option<(&'static str, String)>,
    /// Whether it behaves differently on woven code, so that its visits are unknown.
    pub upset_by_weaving: bool,
    /// Tests whose outcome differs between runs with fresh classes.
    pub flaky: BTreeSet<String>,
    /// Whether it leaves nothing behind that a later run could see: no static state, files or threads.
    pub stateless: bool,
    /// Whether all that it leaves behind is static state that can be watched.
    pub restorable: bool,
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

    /// What it read in its first run only. A library may keep that for the life of the JVM, and so serve later test
    /// classes with it unseen.
    pub(super) fn read_once(&self) -> impl Iterator<Item = Part> {
        let inputs = self.second.iter().flat_map(|second| self.first.inputs.difference(&second.inputs));
        // A connection that is kept open counts in each run, and a process reads its variables anew.
        inputs.filter(|input| !matches!(input, Input::Untracked | Input::Environment)).map(Input::part)
    }

    fn enters(&self, methods: &FxHashSet<Part>) -> bool {
        self.first.segments().flat_map(|segment| &segment.touched).any(|part| methods.contains(part))
    }

    fn in_own_jvm(first: ClassReport, why: &'static str, failure: String) -> Self {
        Self { first, own_jvm: Some((why, failure)), ..Self::default() }
    }

    /// `truth` is a run on the original classes.
    fn upset(truth: ClassReport, failure: String) -> Self {
        Self { upset_by_weaving: true, ..Self::in_own_jvm(truth, "fails on woven code with no mutant on", failure) }
    }
}

/// One test class, and the means to run it.
#[derive(Clone, Copy)]
pub(super) struct Observer<'a> {
    pub build: &'a Build<'a>,
    pub risky: &'a RiskyMethods,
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
        if seen.enters(&self.risky.driver_registrars) {
            let state = &mut seen.first.state;
            (state.leftovers, state.pristine, state.to_settle) =
                (state.leftovers.max(Leftovers::UntilReload), false, None);
        }
        if seen.first.worst() == Outcome::Failed && seen.left_out.is_empty() {
            self.try_with_libraries(lane, &mut seen)?;
        }
        if seen.first.worst() != Outcome::Passed || seen.left_out.values().any(Option::is_some) {
            self.compare_with_build(lane, &mut seen)?;
        }
        let may_hide_visits =
            seen.first.started_process || seen.enters(&self.risky.loader_makers) || aborts(&seen.first) > 0;
        if seen.own_jvm.is_none() && may_hide_visits {
            self.look_for_hidden_visits(lane, &mut seen)?;
        }
        if seen.own_jvm.is_some() || !seen.apart.is_empty() {
            lane.note_rewritten_files();
        }
        let reaches_a_site = seen.first.segments().any(|segment| !segment.visits.is_empty());
        if seen.own_jvm.is_none() && !seen.first.lost_jvm() && (reaches_a_site || !seen.first.inputs.is_empty()) {
            self.repeat(lane, &mut seen)?;
        }
        Ok(seen)
    }

    /// Runs the class again with the same classes, to see what it has left behind.
    fn repeat(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let second = self.run(lane, seen, false)?;
        let repeats = second.failing() == seen.first.failing();
        if !repeats {
            // Either the tests need fresh state, or they are flaky. Fresh state tells which.
            let third = self.run(lane, seen, true)?;
            let differing =
                third.failing().symmetric_difference(&seen.first.failing()).map(|&it| it.to_owned()).collect();
            seen.flaky = differing;
            if !seen.flaky.is_empty() && seen.apart.is_empty() && self.works_once_in_each_jvm(lane, seen)? {
                lane.end_jvms();
                (seen.own_jvm, seen.flaky) = (Some(("passes only once in a JVM", third.as_one().failure)), [].into());
                return Ok(());
            }
        }
        let is_contained = seen.flaky.is_empty() && !second.state.left_threads && !lane.tidy();
        seen.stateless = is_contained && repeats && seen.first.state.pristine && second.state.pristine;
        seen.restorable = is_contained && !seen.stateless && seen.first.state.to_settle.is_some();
        seen.second = Some(second);
        Ok(())
    }

    /// Whether it is state in the JDK or in a library that makes a second run differ, and not chance.
    fn works_once_in_each_jvm(&self, lane: &mut Lane<'_>, seen: &Observation) -> Result<bool> {
        for expected in [&[true, false][..], &[true], &[true]] {
            let runs: Vec<_> = expected.iter().map(|_| self.request(seen.left_out.keys())).collect();
            let reports = lane.run_in_own_jvm(self.suite, &[], &runs, &self.options.stop)?;
            if !reports.iter().map(|report| report.failing() == seen.first.failing()).eq(expected.iter().copied()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A request for the whole class but the tests left out.
    pub(super) fn request(&self, left_out: impl IntoIterator<Item = &'a String>) -> ClassRun<'a> {
        let skipped = left_out.into_iter().chain(&self.options.skipped_tests);
        let patience = self.options.longest_test.map_or(LONGEST_TEST, |longest| 2 * COLD_FACTOR * longest);
        ClassRun { record: Some(self.build.placed.len()), ..ClassRun::whole(self.class, skipped, patience) }
    }

    fn run(&self, lane: &mut Lane<'_>, seen: &Observation, fresh: bool) -> Result<ClassReport> {
        if fresh {
            lane.unload(Slot::Fresh);
        }
        self.run_in(Slot::Fresh, lane, seen)
    }

    pub(super) fn run_in(&self, slot: Slot, lane: &mut Lane<'_>, seen: &Observation) -> Result<ClassReport> {
        let request = self.request(seen.left_out.keys().chain(seen.apart.keys()));
        let watch = self.options.longest_test.map(|_| Stopwatch::start(self.options.workers.get()));
        let mut report =
            lane.run(self.suite, slot, &self.build.suites[self.suite].woven, &request, &self.options.stop)?;
        // Which tests count as slow must not depend on what else the machine is doing.
        if let Some(pace) = watch.map(|watch| watch.pace()) {
            report.tests.values_mut().for_each(|test| test.duration = test.duration.mul_f64(pace));
        }
        Ok(report)
    }

    fn run_in_own_jvm(&self, lane: &mut Lane<'_>, overlays: &[PathBuf], run: ClassRun<'_>) -> Result<ClassReport> {
        Ok(lane.run_in_own_jvm(self.suite, overlays, &[run], &self.options.stop)?.pop().unwrap_or_default())
    }

    /// Whether there were new tests to leave out.
    fn leave_out(&self, seen: &mut Observation) -> bool {
        let before = seen.left_out.len();
        let longest = self.options.longest_test.map(|longest| COLD_FACTOR * longest);
        for (name, test) in &seen.first.tests {
            if longest.is_some_and(|longest| test.duration > longest || test.outcome == Outcome::Hung) {
                seen.left_out.insert(name.clone(), None);
            } else if test.outcome >= Outcome::OutOfMemory {
                seen.left_out.insert(name.clone(), Some(test.failure.clone()));
            }
        }
        seen.left_out.len() > before
    }

    /// Sets the failing tests apart if they pass once the libraries can see the project, and the rest pass without them.
    fn try_with_libraries(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let (suite, failed) = (&self.build.suites[self.suite], seen.first.failing());
        if failed.contains("") || seen.first.state.coupling == Coupling::Ordered || suite.with_libraries(&[]).is_empty()
        {
            return Ok(());
        }
        let mut report = lane.run_with_libraries(self.suite, &suite.woven, &self.request([]), &self.options.stop)?;
        if report.worst() != Outcome::Passed {
            return Ok(());
        }
        report.tests.retain(|name, _| failed.contains(&**name));
        // Any of them may be the one that pays for set-up and initialization, which no other run shows.
        let all = report.as_one();
        for test in report.tests.values_mut() {
            (test.visits, test.ticks, test.touched) = (all.visits.clone(), all.ticks, all.touched.clone());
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
        let (slow, lost): (BTreeMap<_, _>, BTreeMap<_, _>) =
            seen.left_out.clone().into_iter().partition(|it| it.1.is_none());
        let truth = self.run_in_own_jvm(lane, &[], self.request(slow.keys()))?;
        if truth.lost_jvm() || lost.is_empty() && truth.failing() == seen.first.failing() {
            return Ok(());
        }
        let woven = self.run_in_own_jvm(lane, &self.build.woven_everywhere(self.suite)?, self.request(slow.keys()))?;
        let failure = lost.into_values().flatten().next().unwrap_or_else(|| seen.first.as_one().failure);
        *seen = match woven.failing() == truth.failing() {
            true => Observation::in_own_jvm(woven, "fails in a shared JVM", failure),
            false => Observation::upset(truth, failure),
        };
        seen.left_out = slow;
        Ok(())
    }

    /// A process that a test starts, or a class loader that it makes, may read the project's classes from their
    /// folder, and a test may skip itself because of our class loader. So the class runs once as in the build, with
    /// the woven classes in that folder, to see whether it then reaches more.
    fn look_for_hidden_visits(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let woven =
            self.run_in_own_jvm(lane, &self.build.woven_everywhere(self.suite)?, self.request(seen.left_out.keys()))?;
        let reaches_more = |(name, test): (&String, &Segment)| {
            let known = |site| {
                seen.first.tests.get(name).or(seen.apart.get(name)).is_some_and(|it| it.visits.contains_key(site))
            };
            !test.visits.keys().all(known)
        };
        let why = match () {
            // What it reaches is then unknown, if it is the weaving that makes the difference.
            () if woven.failing() != seen.first.failing() => {
                let truth = self.run_in_own_jvm(lane, &[], self.request(seen.left_out.keys()))?;
                if truth.failing() == seen.first.failing() {
                    *seen = Observation {
                        left_out: seen.left_out.clone(),
                        ..Observation::upset(truth, woven.as_one().failure)
                    };
                }
                return Ok(());
            }
            () if woven.segments().any(|it| it.has_child_visits) => "runs the project's code in another process",
            () if seen.enters(&self.risky.loader_makers) && woven.tests.iter().any(reaches_more) => {
                "loads the project's classes from their folder"
            }
            () if aborts(&woven) < aborts(&seen.first) => "skips tests in a shared JVM",
            () => return Ok(()),
        };
        let left_out = std::mem::take(&mut seen.left_out);
        *seen = Observation { left_out, ..Observation::in_own_jvm(woven, why, String::new()) };
        Ok(())
    }
}

fn aborts(report: &ClassReport) -> usize {
    report.segments().filter(|segment| segment.was_aborted).count()
}
