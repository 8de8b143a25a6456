//! Turns what the baseline saw of a test class into its tests of the spectrum.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::data::without_row;
use super::places::Places;
use super::{Ending, Options, SetAside, Test};
use crate::Result;
use crate::execute::{Build, ClassTrace, Isolation, Lane, Setting};
use crate::jvm::{ClassReport, ClassRun, Outcome, Segment, Slot, Tracing};

/// The test methods whose rows count as tests, each with its record and that of its class.
type WithRows<'c> = BTreeMap<String, (&'c Segment, &'c ClassReport)>;

pub(super) struct ClassSpectrum {
    /// Each with the lowest level at which it behaves as in the build.
    pub tests: Vec<(Test, Isolation)>,
    /// The statements that its failing tests execute with fresh classes, but not again.
    pub run_once: BTreeSet<u32>,
}

impl ClassSpectrum {
    /// Whichever test comes first pays for initialization, so all of them are credited.
    pub(super) fn share(&mut self, run_once: &BTreeSet<u32>) {
        let all = self.tests.iter().flat_map(|(test, _)| &test.covered);
        let shared: BTreeSet<u32> = all.filter(|statement| run_once.contains(statement)).copied().collect();
        for (test, _) in &mut self.tests {
            test.covered.extend(&shared);
            test.covered.sort_unstable();
            test.covered.dedup();
        }
    }
}

pub(super) struct SpectrumMaker<'a> {
    /// The code with statement probes.
    pub build: &'a Build<'a>,
    pub places: &'a Places<'a>,
    pub tracing: &'a Tracing,
    pub options: &'a Options,
}

impl SpectrumMaker<'_> {
    pub(super) fn make<'c>(&self, lane: &mut Lane<'_>, class: &'c ClassTrace<'_>) -> Result<ClassSpectrum> {
        let (seen, class_name) = (&class.seen, Arc::<str>::from(&*class.name));
        let shared = seen.shared.as_ref().unwrap_or(&seen.first);
        let mut with_rows = WithRows::new();
        let test = |(name, truth): (&'c str, &'c Segment)| {
            // Only the tests that end otherwise in a shared JVM need one of their own.
            let (report, segment, isolation) = match shared.of(name, &class.name).or(seen.apart.get(name)) {
                Some(own) if own.fails() == truth.fails() => (shared, own, seen.shared_isolation(name)),
                _ => (&seen.first, truth, Isolation::OwnJvm),
            };
            let mut test = Test {
                name: name.to_owned(),
                row: None,
                class: Arc::clone(&class_name),
                duration: segment.duration,
                work: segment.ticks,
                failure: self.places.failure(segment),
                set_aside: None,
                covered: [&segment.covered[..], &report.outside.covered].concat(),
            };
            test.set_aside = match () {
                () if segment.outcome >= Outcome::Hung => Some(SetAside::LosesJvm),
                () if !segment.fails() => None,
                () if !self.is_chosen(|name| test.is_named(without_row(name))) => Some(SetAside::NotChosen),
                () => seen
                    .dependent
                    .contains(if name == class.name { "" } else { name })
                    .then_some(SetAside::PassesInBuild),
            };
            if has_rows(segment) && segment.has_rows_of(truth) {
                with_rows.insert(name.to_owned(), (segment, report));
            }
            (test, isolation)
        };
        let itself = seen.first.outside.fails() && !seen.first.tests.contains_key(&class.name);
        let own = seen.first.tests.iter().chain(&seen.apart).map(|(name, segment)| (&**name, segment));
        let tests = own.chain(itself.then_some((&*class.name, &seen.first.outside))).map(test).collect();
        let mut spectrum = ClassSpectrum { tests, run_once: BTreeSet::new() };
        self.repeat_failures(lane, class, shared, &mut spectrum, &mut with_rows)?;
        for (test, isolation) in std::mem::take(&mut spectrum.tests) {
            match with_rows.get(&test.name).filter(|_| matches!(test.set_aside, None | Some(SetAside::NotChosen))) {
                Some((method, report)) => {
                    spectrum.tests.extend(self.rows(&test, method, report).map(|row| (row, isolation)));
                }
                None => spectrum.tests.push((test, isolation)),
            }
        }
        Ok(spectrum)
    }

    fn is_chosen(&self, is_named: impl Fn(&str) -> bool) -> bool {
        self.options.chosen_tests.is_empty() || self.options.chosen_tests.iter().any(|name| is_named(name))
    }

    /// A test for each row of `whole`. What ran outside the rows, or only when they were repeated, counts for all.
    fn rows(&self, whole: &Test, method: &Segment, report: &ClassReport) -> impl Iterator<Item = Test> {
        let in_rows: BTreeSet<u32> = method.rows.values().flat_map(|row| &row.covered).copied().collect();
        let mut shared: BTreeSet<u32> = whole.covered.iter().copied().filter(|it| !in_rows.contains(it)).collect();
        shared.extend(method.between_rows().into_iter().chain([&report.outside]).flat_map(|part| &part.covered));
        method.rows.iter().filter_map(move |(&number, row)| {
            let mut test = Test {
                name: format!("{}[{}]", whole.name, number?),
                row: number,
                class: Arc::clone(&whole.class),
                duration: row.duration,
                work: row.ticks,
                failure: self.places.failure(row),
                set_aside: None,
                covered: row.covered.iter().chain(&shared).copied().collect(),
            };
            test.set_aside =
                (row.fails() && !self.is_chosen(|name| test.is_named(name))).then_some(SetAside::NotChosen);
            Some(test)
        })
    }

    /// Runs the tests that failed in the `shared` JVM again: on their own, or if that will not do, with the rest of their
    /// class. This shows the flaky tests and rows, and which initializers the others need.
    fn repeat_failures(
        &self,
        lane: &mut Lane<'_>,
        class: &ClassTrace<'_>,
        shared: &ClassReport,
        spectrum: &mut ClassSpectrum,
        with_rows: &mut WithRows<'_>,
    ) -> Result<()> {
        let failed = |test: &&Test| {
            let ending = shared.of(&test.name, &class.name).map_or(Ending::Passed, |segment| segment.ending().0);
            test.set_aside.is_none() && ![Ending::Passed, Ending::Timeout].contains(&ending)
        };
        let tests = || spectrum.tests.iter().map(|(test, _)| test);
        let mut doubted: Vec<String> = tests().filter(failed).map(|test| test.name.clone()).collect();
        let skipped = unrunnable(tests(), self.options);
        let executed = |report: &ClassReport| BTreeSet::from_iter(report.segments().flat_map(|it| it.covered.clone()));
        for alone in [true, false] {
            if doubted.is_empty() || alone && doubted.contains(&class.name) {
                continue;
            }
            let (named, before) = (if alone { doubted.clone() } else { skipped.clone() }, doubted.len());
            lane.unload(Slot::Fresh);
            let fresh = self.run(lane, class, &named, alone)?;
            for (test, _) in &mut spectrum.tests {
                if let Some(segment) = fresh.of(&test.name, &class.name).filter(|segment| segment.fails()) {
                    test.covered.extend(segment.covered.iter().filter(|_| test.failure.is_some()));
                    doubted.retain(|other| *other != test.name);
                    with_rows.retain(|name, (first, _)| *name != test.name || segment.has_rows_of(first));
                }
            }
            if doubted.len() < before {
                let warm = self.run(lane, class, &named, alone)?;
                spectrum.run_once.extend(&executed(&fresh) - &executed(&warm));
            }
        }
        for (test, _) in spectrum.tests.iter_mut().filter(|(test, _)| doubted.contains(&test.name)) {
            test.set_aside = Some(SetAside::DoesNotRepeat);
        }
        Ok(())
    }

    fn run(
        &self,
        lane: &mut Lane<'_>,
        class: &ClassTrace<'_>,
        named: &[String],
        only_named: bool,
    ) -> Result<ClassReport> {
        let rules = self.options.failure_rules();
        let run = ClassRun {
            named: named.iter().map(|name| (&**name, rules.limit)).collect(),
            only_named,
            other_limit: rules.limit,
            tracing: Some(self.tracing),
            ..ClassRun::whole(&class.name, [], rules.patience)
        };
        let (suite, overlays, stop) = (class.suite, self.build.woven(class.suite), &self.options.stop);
        Setting { suite, isolation: Isolation::Fresh, overlays, deadline: None, stop }.run(lane, &run)
    }
}

/// Whether a test has several rows that can be told apart. They cannot if one does not end, or if it fails between them.
fn has_rows(test: &Segment) -> bool {
    test.rows.keys().flatten().count() > 1
        && test.outcome <= Outcome::Failed
        && !test.between_rows().is_some_and(Segment::fails)
}

/// The tests that must not run when their class does: those that are skipped, do not end, or end the JVM.
pub(super) fn unrunnable<'t>(tests: impl Iterator<Item = &'t Test>, options: &'t Options) -> Vec<String> {
    let derails = |test: &&Test| test.ending() == Ending::Timeout || test.set_aside == Some(SetAside::LosesJvm);
    tests.filter(derails).map(|test| &test.name).chain(&options.skipped_tests).cloned().collect()
}
