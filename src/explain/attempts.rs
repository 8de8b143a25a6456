//! Turns the differences that one mutant makes into a test that kills it.

use std::collections::BTreeSet;

use tempfile::TempDir;

use super::experiment::{Difference, Experiment};
use super::new_test::{self, Manner};
use super::rig::Rig;
use super::scenario::Scenario;
use super::verify::Candidate;
use crate::Result;
use crate::jvm::{Place, ValueKind};

/// How many differences are written as tests before a mutant is given up.
const MOST_ATTEMPTS: usize = 6;
/// How many assertions one test may collect.
const MOST_ASSERTIONS: usize = 8;

/// A test that kills mutants of one method.
pub(super) struct Found<'s> {
    pub candidate: Candidate<'s>,
    /// The jobs that it kills, each with its mutant compiled alone.
    pub kills: Vec<(usize, TempDir)>,
    /// What it was written from.
    scenario: Scenario<'s>,
    differences: Vec<Difference>,
}

impl Found<'_> {
    /// Its differences and one more, if that is in the same variable after the same calls.
    fn joined(&self, scenario: &Scenario<'_>, new: &Difference) -> Option<Vec<Difference>> {
        let first = self.differences.first().filter(|_| self.differences.len() < MOST_ASSERTIONS)?;
        let steps = |scenario: &Scenario<'_>, it: &Difference| {
            Vec::from_iter((0..=it.place.step).map(|step| scenario.written(step, &it.variation)))
        };
        let is_state = |it: &Difference| {
            !it.place.subject.is_empty() && it.place.exception.is_empty() && it.original.kind != ValueKind::Throws
        };
        let fits = is_state(first)
            && is_state(new)
            && self.scenario.host.class == scenario.host.class
            && (&first.place.subject, &first.variation.repeated) == (&new.place.subject, &new.variation.repeated)
            && steps(&self.scenario, first) == steps(scenario, new);
        let mut all = [&self.differences[..], std::slice::from_ref(new)].concat();
        all[0].variation.skipped.retain(|step| new.variation.skipped.contains(step));
        fits.then_some(all)
    }
}

pub(super) struct Attempts<'f, 's> {
    /// The tests of the mutant's method so far.
    found: &'f mut Vec<Found<'s>>,
    /// The mutant's job and its classes, for as long as it needs a test.
    wanted: Option<(usize, TempDir)>,
    /// The bare name of its method.
    method: &'f str,
    /// How many differences have been written.
    pub count: usize,
    /// Those that wait, each with the number of its experiment.
    waiting: Vec<(usize, Difference)>,
    /// Where differences have been seen, so that a place which has failed is not tried with every input.
    places: Vec<(usize, Place)>,
}

impl<'f, 's> Attempts<'f, 's> {
    /// They are over at once if nothing is `wanted`, or if a test that has been `found` kills that too.
    pub(super) fn new(
        rig: &mut Rig<'_, '_>,
        found: &'f mut Vec<Found<'s>>,
        mut wanted: Option<(usize, TempDir)>,
        method: &'f str,
    ) -> Result<Self> {
        for test in found.iter_mut() {
            if let Some((_, spliced)) = &wanted
                && test.candidate.kills(rig, spliced)?
            {
                test.kills.extend(wanted.take());
            }
        }
        Ok(Self { found, wanted, method, count: 0, waiting: Vec::new(), places: Vec::new() })
    }

    pub(super) fn are_over(&self) -> bool {
        self.wanted.is_none() || self.count >= MOST_ATTEMPTS
    }

    /// Keeps the best of the `differences` that an `experiment` has shown.
    pub(super) fn note(&mut self, experiment: usize, differences: Vec<Difference>) {
        for difference in differences.into_iter().take(2) {
            let place = (experiment, difference.place.clone());
            if !self.places.contains(&place) {
                self.places.push(place);
                self.waiting.push((experiment, difference));
            }
        }
    }

    /// Writes tests for the waiting differences that are `due`, until one passes without the mutant and fails with it.
    pub(super) fn write(
        &mut self,
        rig: &mut Rig<'_, '_>,
        experiments: &mut [Experiment<'s>],
        due: impl Fn(&Scenario<'s>, &Difference) -> bool,
    ) -> Result<()> {
        while !self.are_over()
            && let Some(next) = self.waiting.iter().position(|(at, it)| due(&experiments[*at].scenario, it))
        {
            let (at, difference) = self.waiting.remove(next);
            self.count += 1;
            rig.unload();
            let difference = experiments[at].shorten(rig, difference)?;
            self.keep(rig, &experiments[at].scenario, difference)?;
            rig.unload();
        }
        Ok(())
    }

    /// Adds an assertion to a test that has been found, or else adds a test.
    fn keep(&mut self, rig: &mut Rig<'_, '_>, scenario: &Scenario<'s>, difference: Difference) -> Result<()> {
        let Some((_, spliced)) = &self.wanted else { return Ok(()) };
        for test in self.found.iter_mut() {
            let mutants = Vec::from_iter(test.kills.iter().map(|it| &it.1).chain([spliced]));
            if let Some(differences) = test.joined(scenario, &difference)
                && let Some(candidate) = killer(rig, &test.scenario, &differences, self.method, &mutants)?
            {
                (test.candidate, test.differences) = (candidate, differences);
                test.kills.extend(self.wanted.take());
                return Ok(());
            }
        }
        let differences = vec![difference];
        if let Some(candidate) = killer(rig, scenario, &differences, self.method, &[spliced])? {
            let kills = Vec::from_iter(self.wanted.take());
            self.found.push(Found { candidate, kills, scenario: scenario.clone(), differences });
        }
        Ok(())
    }
}

/// The plainest test for the `differences` that passes, and fails with each of the `mutants`.
fn killer<'s>(
    rig: &mut Rig<'_, '_>,
    scenario: &Scenario<'s>,
    differences: &[Difference],
    method: &str,
    mutants: &[&TempDir],
) -> Result<Option<Candidate<'s>>> {
    let mut texts = BTreeSet::new();
    let additions = Manner::all().filter_map(|manner| new_test::write(scenario, differences, method, manner));
    for addition in additions.filter(|it| texts.insert(it.lines())) {
        let mut candidate = Candidate::new(rig, &scenario.host, addition)?;
        for mutant in mutants {
            if let Some(test) = &candidate
                && !test.kills(rig, mutant)?
            {
                candidate = None;
            }
        }
        if candidate.is_some() {
            return Ok(candidate);
        }
    }
    Ok(None)
}
