//! The changes that were tried, and what became of each.

use std::collections::BTreeSet;

use super::inquiry::{Inquiry, Trial};
use super::trace::{self, ImpactRow, Impacts, Spectrum};
use crate::execute::TestIndex;

pub(super) type Tests = BTreeSet<TestIndex>;

#[derive(Default)]
pub(super) struct Outcomes<'a> {
    pub trials: Vec<Trial<'a>>,
    /// Has a row for each trial.
    pub impacts: Impacts,
}

impl<'a> Outcomes<'a> {
    /// What they and all else in `whole` say about these of the failing tests.
    pub(super) fn about(&self, whole: &Inquiry<'a>, tests: &Tests) -> Inquiry<'a> {
        let mut inquiry = whole.about(tests);
        inquiry.record(&self.trials, &self.impacts);
        inquiry
    }

    /// The position of each trial that makes failing tests pass and breaks no other, with those tests.
    pub(super) fn repairs(&self, spectrum: &Spectrum) -> impl Iterator<Item = (usize, Tests)> {
        let flips = self.impacts.rows.iter().map(|row| flipped(row).collect::<Tests>()).enumerate();
        let is_failing = |test: &TestIndex| spectrum.tests[test.0 as usize].is_failing();
        flips.filter(move |(_, tests)| !tests.is_empty() && tests.iter().all(is_failing))
    }

    /// Drops the templates that only repair what a mutant of another method repairs. Among so many, some just make up
    /// for the fault, as negating a value does before it is wrongly subtracted.
    pub(super) fn prefer_mutants(&mut self, whole: &Inquiry<'_>, is_mutant: impl Fn(&Trial<'_>) -> bool) {
        let repairs = self.repairs(&whole.spectrum).map(|(at, tests)| (at, self.method(whole, at), tests));
        let (mutants, templates): (Vec<_>, Vec<_>) = repairs.partition(|(at, ..)| is_mutant(&self.trials[*at]));
        for (at, method, tests) in templates {
            let rivals = Vec::from_iter(mutants.iter().filter(|rival| rival.2.is_superset(&tests)).map(|it| it.1));
            if !rivals.is_empty() && !rivals.contains(&method) {
                self.impacts.rows[at] = ImpactRow::default();
            }
        }
    }

    /// The position in the evidence of the method that a trial changes.
    pub(super) fn method(&self, whole: &Inquiry<'_>, trial: usize) -> usize {
        whole.evidence.statements[self.trials[trial].offer.statement].method
    }

    /// Drops the rows from `first` on that make no failing test pass. A ranker has not learned to weigh those.
    pub(super) fn drop_failed_repairs(&mut self, first: usize, spectrum: &Spectrum) {
        let helps = |row: &ImpactRow| flipped(row).any(|test| spectrum.tests[test.0 as usize].is_failing());
        self.impacts.rows.iter_mut().skip(first).filter(|row| !helps(row)).for_each(|row| *row = ImpactRow::default());
    }
}

/// The tests that go from failing to passing, or back.
fn flipped(row: &ImpactRow) -> impl Iterator<Item = TestIndex> {
    row.tests.iter().filter(|(_, change)| change.level == trace::Level::Verdict).map(|&(test, _)| test)
}
