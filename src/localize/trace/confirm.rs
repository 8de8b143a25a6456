//! Runs the tests on a change as the build would: spliced in, compiled alone, and in a new JVM.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::group::PATIENCE;
use super::spectrum::unrunnable;
use super::{Ending, Options, Test, TestIndex, Tracer};
use crate::Result;
use crate::execute::Job;
use crate::jvm::{ClassReport, ClassRun};

impl Tracer<'_> {
    /// Which of the passing tests, and of those to be `repaired`, fail with the job at `index` of the last
    /// [`Self::impacts`]. It changes this `statement`, so the classes that do not execute that need not run.
    pub(crate) fn failures_with(
        &self,
        (index, job): (usize, &Job<'_>),
        statement: u32,
        repaired: &BTreeSet<TestIndex>,
        options: &Options,
    ) -> Result<Vec<(TestIndex, Ending)>> {
        // If the impacts came from the store, nothing is compiled yet.
        let (mutated, own) = (self.mutated.lock(), &mut None);
        let (build, index) = match &*mutated {
            Some(build) => (build, index),
            None => (&*own.insert(self.session.rebuild(&[*job], &mut [], &options.stop)?), 0),
        };
        let Ok(compiled) = build.compile_alone(index, job, &options.stop)? else {
            return Ok(repaired.iter().map(|&test| (test, Ending::NotReached)).collect());
        };
        let tests = || (0..).map(TestIndex).zip(&self.spectrum.tests);
        let skipped = unrunnable(tests().filter(|(at, _)| !repaired.contains(at)).map(|(_, test)| test), options);
        let counts = |(at, test): &(TestIndex, &Test)| {
            repaired.contains(at) || test.failure.is_none() && test.set_aside.is_none()
        };
        let mut by_class: BTreeMap<usize, Vec<(TestIndex, &Test)>> = BTreeMap::new();
        tests().filter(counts).for_each(|test| by_class.entry(self.homes[test.0.0 as usize].0).or_default().push(test));
        // What a class executes in a JVM of its own may not be known.
        by_class.retain(|&class, tests| {
            self.classes[class].seen.own_jvm.is_some()
                || tests
                    .iter()
                    .any(|(at, test)| repaired.contains(at) || test.covered.binary_search(&statement).is_ok())
        });

        let by_class = Vec::from_iter(by_class.into_iter().map(|(class, tests)| (&self.classes[class], tests)));
        let suites = Vec::from_iter(by_class.chunk_by(|one, other| one.0.suite == other.0.suite));
        let (failures, outcome) = self.session.observe(&suites, |lane, classes| {
            let runs = classes.iter().map(|(class, _)| {
                let finite = class.seen.first.segments().filter(|record| record.ending().0 != Ending::Timeout);
                let longest = finite.map(|record| record.duration).max().unwrap_or(Duration::ZERO);
                let run = ClassRun::whole(&class.name, &skipped, PATIENCE + 10 * longest);
                ClassRun { tracing: Some(&self.tracing), ..run }
            });
            let (suite, overlays) = (classes[0].0.suite, [compiled.path().to_owned()]);
            let reports = lane.run_in_own_jvm(suite, &overlays, &Vec::from_iter(runs), &options.stop)?;
            let endings = classes.iter().zip(&reports).flat_map(|((class, tests), report)| {
                let fails_outside = class.seen.first.outside.fails();
                tests.iter().map(move |&(at, test)| (at, ending(test, report, fails_outside)))
            });
            Ok(Vec::from_iter(endings.filter(|&(_, ending)| ending != Ending::Passed)))
        });
        outcome.map(|()| failures.into_iter().flatten().flatten().collect())
    }
}

/// A failure of the class's set-up or tear-down is each test's, unless the class `fails_outside` in any case.
fn ending(test: &Test, report: &ClassReport, fails_outside: bool) -> Ending {
    let own = report.of(test.method(), &test.class).and_then(|method| method.of_row(test.row));
    match own.map_or(Ending::NotReached, |record| record.ending().0) {
        Ending::Passed if !fails_outside => report.outside.ending().0,
        ending => ending,
    }
}
