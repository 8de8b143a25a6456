//! Runs one test class without mutants, to learn what its tests reach and what they need.
//!
//! The class runs with fresh project classes and then again with the same ones. Code that is visited
//! more often the first time runs once per JVM: initializers, singletons, caches.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::Options;
use super::build::Build;
use super::ladder::Isolation;
use super::lane::Lane;
use super::observation::Observation;
use super::recorders::{FailureCheck, FailureRules};
use super::risky_methods::RiskyMethods;
use super::setting::Setting;
use crate::Result;
use crate::jvm::{ClassReport, ClassRun, Coupling, Leftovers, Outcome, Segment, Slot, Tracing};
use crate::stopwatch::Stopwatch;
use crate::weave::Site;

pub(super) const LONGEST_TEST: Duration = Duration::from_secs(900);
/// How many times [`Options::longest_test`] a test may take on its first run.
const COLD_FACTOR: u32 = 20;

/// One test class, and the means to run it.
#[derive(Clone, Copy)]
pub(super) struct Observer<'a> {
    pub build: &'a Build<'a>,
    pub risky: &'a RiskyMethods,
    pub options: &'a Options,
    /// Only if statements are recorded.
    pub tracing: Option<&'a (Tracing, FailureRules)>,
    pub suite: usize,
    pub class: &'a str,
}

impl<'a> Observer<'a> {
    pub(super) fn observe(&self, lane: &mut Lane<'_>) -> Result<Observation> {
        let mut seen = Observation::default();
        loop {
            seen.first = self.run(lane, &seen, true)?;
            lane.note_rewritten_files();
            if self.tracing.is_some() || !self.leave_out(&mut seen) {
                break;
            }
        }
        if seen.enters(&self.risky.driver_registrars) {
            let state = &mut seen.first.state;
            (state.leftovers, state.pristine, state.to_settle) =
                (state.leftovers.max(Leftovers::UntilReload), false, None);
        }
        if self.check() != FailureCheck::None {
            if seen.first.worst() == Outcome::Failed && seen.left_out.is_empty() {
                self.try_with_libraries(lane, &mut seen)?;
            }
            if seen.has_failures() {
                self.compare_with_build(lane, &mut seen)?;
            }
        }
        if seen.own_jvm.is_none() && self.is_forked() && !self.build.files.is_empty() && !seen.has_failures() {
            self.compare_with_fork(lane, &mut seen)?;
        }
        let may_hide_visits = seen.first.started_process || self.has_other_loader(&seen) || aborts(&seen.first) > 0;
        let may_hide_tests = seen.first.outside.was_aborted;
        if seen.own_jvm.is_none() && (may_hide_tests || may_hide_visits && !self.build.files.is_empty()) {
            self.look_for_hidden_visits(lane, &mut seen)?;
        }
        if seen.upset_by_weaving && self.tracing.is_none() && self.risky.inspectors.contains(self.class) {
            lane.unload(Slot::Fresh);
            let plain = self.send(lane, Isolation::Fresh, &[], &self.request(seen.left_out.keys()))?;
            let is_all_seen = !plain.started_process && !plain.state.had_other_loader && aborts(&plain) == 0;
            seen.inspection = (is_all_seen && plain.failing() == seen.first.failing()).then_some(plain);
        }
        if seen.own_jvm.is_some() || !seen.apart.is_empty() {
            lane.note_rewritten_files();
        }
        let reaches_a_site = seen.first.segments().any(|segment| !segment.visits.is_empty());
        let may_read_once = self.tracing.is_none() && !seen.first.inputs.is_empty();
        if seen.own_jvm.is_none() && !seen.first.lost_jvm() && (reaches_a_site || may_read_once) {
            self.repeat(lane, &mut seen)?;
        }
        Ok(seen)
    }

    fn has_other_loader(&self, seen: &Observation) -> bool {
        seen.first.state.had_other_loader || seen.enters(&self.risky.loader_makers)
    }

    fn is_forked(&self) -> bool {
        self.build.suites[self.suite].settings.forks_for_classes
    }

    /// A build that starts a JVM for each class lets its tests set state in the JDK and in libraries once and for all.
    /// So a class keeps such a JVM if it reaches other code there than in one that it has used before.
    fn compare_with_fork(&self, lane: &mut Lane<'_>, seen: &mut Observation) -> Result<()> {
        let used = self.run(lane, seen, true)?;
        let own =
            self.run_in_own_jvm(lane, &self.build.woven_everywhere(self.suite)?, self.request(seen.left_out.keys()))?;
        if own.worst() == Outcome::Passed && [&seen.first, &used].iter().any(|shared| sites(shared) != sites(&own)) {
            seen.move_to_own_jvm(own, "runs other code in a shared JVM than in a new one", String::new());
        }
        Ok(())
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
        let mut leaves_files = lane.tidy();
        if leaves_files && repeats && second.state.has_contexts && self.tracing.is_none() {
            // A context makes files as it starts, such as Tomcat's folders. That is harmless if it can do without them.
            let third = self.run(lane, seen, false)?;
            leaves_files = third.failing() != second.failing() || sites(&third) != sites(&second);
        }
        seen.pins_contexts = second.state.has_contexts && (leaves_files && repeats || lane.lingers);
        let is_contained = seen.flaky.is_empty() && !second.state.left_threads && !leaves_files;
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
        let run = ClassRun { record: Some(self.build.sites()), ..ClassRun::whole(self.class, skipped, patience) };
        let Some((tracing, rules)) = self.tracing else { return run };
        ClassRun { tracing: Some(tracing), other_limit: rules.limit, patience: rules.patience, ..run }
    }

    /// How far the failure of a test is doubted.
    pub(super) fn check(&self) -> FailureCheck {
        self.tracing.map_or(FailureCheck::Full(Duration::MAX), |(_, rules)| rules.check)
    }

    fn send(
        &self,
        lane: &mut Lane<'_>,
        isolation: Isolation,
        overlays: &[PathBuf],
        run: &ClassRun<'_>,
    ) -> Result<ClassReport> {
        let (suite, stop) = (self.suite, &self.options.stop);
        match self.tracing {
            Some(_) => Setting { suite, isolation, overlays, deadline: None, stop }.run(lane, run),
            None => lane.run_at(isolation, suite, overlays, run, stop),
        }
    }

    fn run(&self, lane: &mut Lane<'_>, seen: &Observation, fresh: bool) -> Result<ClassReport> {
        if fresh {
            lane.unload(Slot::Fresh);
        }
        let takes_short_cut = !fresh && self.tracing.is_none() && self.options.longest_test.is_none();
        let needless = if takes_short_cut { seen.needless_repeats() } else { Vec::new() };
        let request = self.request(seen.left_out.keys().chain(seen.apart.keys()).chain(needless.iter().copied()));
        let watch = self.options.longest_test.map(|_| Stopwatch::start(self.options.workers.get()));
        let mut report = self.send(lane, Isolation::Fresh, self.build.woven(self.suite), &request)?;
        report.tests.extend(needless.into_iter().map(|name| (name.clone(), seen.first.tests[name].clone())));
        // Which tests count as slow must not depend on what else the machine is doing.
        if let Some(pace) = watch.map(|watch| watch.pace()) {
            report.tests.values_mut().for_each(|test| test.duration = test.duration.mul_f64(pace));
        }
        Ok(report)
    }

    pub(super) fn run_settled(&self, lane: &mut Lane<'_>, seen: &Observation) -> Result<ClassReport> {
        let request = self.request(seen.left_out.keys().chain(seen.apart.keys()));
        lane.run(self.suite, Slot::Settled, self.build.woven(self.suite), &request, &self.options.stop)
    }

    fn run_in_own_jvm(&self, lane: &mut Lane<'_>, overlays: &[PathBuf], run: ClassRun<'_>) -> Result<ClassReport> {
        self.send(lane, Isolation::OwnJvm, overlays, &run)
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
        let mut report = self.send(lane, Isolation::Libraries, &suite.woven, &self.request([]))?;
        if report.worst() != Outcome::Passed {
            return Ok(());
        }
        report.tests.retain(|name, _| failed.contains(&**name));
        // Any of them may be the one that pays for set-up and initialization, which no other run shows.
        let all = report.as_one();
        for test in report.tests.values_mut() {
            (test.visits, test.ticks, test.touched) = (all.visits.clone(), all.ticks, all.touched.clone());
            test.covered.extend(&report.outside.covered);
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
        let is_believed = |test: &Segment| test.outcome > Outcome::Failed && self.check() == FailureCheck::Quick;
        let believed = seen.first.tests.iter().filter(|(_, test)| is_believed(test));
        let believed: BTreeMap<String, Segment> = believed.map(|(name, test)| (name.clone(), test.clone())).collect();
        let run = |lane: &mut Lane<'_>, overlays: &[PathBuf]| -> Result<ClassReport> {
            let mut report = self.run_in_own_jvm(lane, overlays, self.request(slow.keys().chain(believed.keys())))?;
            report.tests.extend(believed.clone());
            Ok(report)
        };
        let truth = run(lane, &[])?;
        // Rows that end otherwise or come in another order there are not told apart.
        for (name, test) in &mut seen.first.tests {
            if truth.tests.get(name).is_some_and(|truth| !truth.has_rows_of(test)) {
                test.rows.clear();
            }
        }
        if truth.lost_jvm() && self.tracing.is_none() || lost.is_empty() && truth.failing() == seen.first.failing() {
            return Ok(());
        }
        let woven = run(lane, &self.build.woven_everywhere(self.suite)?)?;
        let failure = lost.into_values().flatten().next().unwrap_or_else(|| seen.first.as_one().failure);
        match woven.failing() == truth.failing() {
            true => seen.move_to_own_jvm(woven, "fails in a shared JVM", failure),
            false => seen.blame_weaving(truth, failure),
        }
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
        let is_new = |name: &String| !seen.first.tests.contains_key(name) && !seen.apart.contains_key(name);
        let why = match () {
            // What it reaches is then unknown, if it is the weaving that makes the difference.
            () if woven.failing() != seen.first.failing() => {
                let truth = self.run_in_own_jvm(lane, &[], self.request(seen.left_out.keys()))?;
                if truth.failing() == seen.first.failing() {
                    seen.blame_weaving(truth, woven.as_one().failure);
                }
                return Ok(());
            }
            () if woven.segments().any(|it| it.has_child_visits) => "runs the project's code in another process",
            () if self.has_other_loader(seen) && woven.tests.iter().any(reaches_more) => {
                "loads the project's classes from their folder"
            }
            () if aborts(&woven) < aborts(&seen.first) || woven.tests.keys().any(is_new) => {
                "skips tests in a shared JVM"
            }
            () => return Ok(()),
        };
        seen.move_to_own_jvm(woven, why, String::new());
        Ok(())
    }
}

fn sites(report: &ClassReport) -> Vec<Site> {
    report.as_one().visits.into_keys().collect()
}

fn aborts(report: &ClassReport) -> usize {
    report.segments().filter(|segment| segment.was_aborted).count()
}
