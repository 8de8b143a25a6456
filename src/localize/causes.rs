//! Parts the failing tests by the fault that each seems to have.

use std::collections::{BTreeMap, BTreeSet};

use super::inquiry::Inquiry;
use super::outcomes::{Outcomes, Tests};
use super::{Level, Localizer};
use crate::Result;
use crate::execute::TestIndex;

/// The last cause takes all tests that are left.
const MOST_CAUSES: usize = 4;

/// What ties the failing tests to methods, which are named by their positions in the evidence.
#[derive(Default)]
pub(super) struct Symptoms {
    pub reached: BTreeMap<TestIndex, BTreeSet<usize>>,
    /// The methods in each test's stack trace.
    pub stacks: BTreeMap<TestIndex, BTreeSet<usize>>,
    /// For each change that breaks no test, its method and the tests that it makes pass.
    pub repairs: Vec<(usize, Tests)>,
}

/// The failing tests of each cause. Those that reach no main code have none.
pub(super) fn find<'a>(whole: &Inquiry<'a>, outcomes: &Outcomes<'a>, localizer: &Localizer) -> Result<Vec<Tests>> {
    let mut symptoms = Symptoms::default();
    for (index, test) in whole.spectrum.failing().filter(|(_, test)| !test.covered.is_empty()) {
        let frames = test.failure.iter().flat_map(|failure| &failure.frames).filter_map(|frame| frame.statement);
        symptoms.stacks.insert(index, frames.map(|origin| whole.method_of(origin)).collect());
        symptoms.reached.insert(index, test.covered.iter().map(|&origin| whole.method_of(origin)).collect());
    }
    symptoms.repairs =
        outcomes.repairs(&whole.spectrum).map(|(trial, tests)| (outcomes.method(whole, trial), tests)).collect();
    let mut firsts = BTreeMap::new();
    symptoms.causes(|tests| {
        if !firsts.contains_key(tests) {
            let suspects = outcomes.about(whole, tests).suspects(localizer, Level::Method)?;
            firsts.insert(tests.clone(), suspects.first().map_or(0, |method| method.index));
        }
        Ok(firsts[tests])
    })
}

impl Symptoms {
    /// `first` gives the method that ranks first for some tests. Causes with the same one are joined.
    pub(super) fn causes(&self, mut first: impl FnMut(&Tests) -> Result<usize>) -> Result<Vec<Tests>> {
        let mut left: Tests = self.reached.keys().copied().collect();
        let mut causes: Vec<(usize, Tests)> = Vec::new();
        while !left.is_empty() {
            let is_last = left.len() == 1 || causes.len() + 1 == MOST_CAUSES;
            let tests = if is_last { left.clone() } else { self.of_one_cause(&left, &mut first)? };
            left = &left - &tests;
            if causes.is_empty() && left.is_empty() {
                return Ok(vec![tests]);
            }
            let method = first(&tests)?;
            match causes.iter_mut().find(|(other, _)| *other == method) {
                Some((_, others)) => others.extend(tests),
                None => causes.push((method, tests)),
            }
        }
        Ok(causes.into_iter().map(|(_, tests)| tests).collect())
    }

    /// Those of `tests` that their best repair, or else their first method, can explain. There is at least one.
    fn of_one_cause(&self, tests: &Tests, first: &mut impl FnMut(&Tests) -> Result<usize>) -> Result<Tests> {
        let among = |is_wanted: &dyn Fn(&TestIndex) -> bool| Tests::from_iter(tests.iter().copied().filter(is_wanted));
        let repairing = |test| self.repairs.iter().filter(move |it| it.1.contains(&test)).map(|&(method, _)| method);
        let counted = self.repairs.iter().map(|(method, repaired)| (repaired.intersection(tests).count(), *method));
        if let Some((count, method)) = counted.max().filter(|&(count, _)| count > 0) {
            let explained = among(&|&test| {
                repairing(test).any(|other| other == method)
                    || repairing(test).next().is_none() && self.can_explain(method, test)
            });
            if count == tests.len() || explained.len() < tests.len() {
                return Ok(explained);
            }
        }
        let method = first(tests)?;
        let explained = among(&|&test| self.can_explain(method, test));
        Ok(if explained.is_empty() { tests.clone() } else { explained })
    }

    /// An exception from the main code nearly always has the faulty method in its stack trace.
    fn can_explain(&self, method: usize, test: TestIndex) -> bool {
        let stack = &self.stacks[&test];
        self.reached[&test].contains(&method) && (stack.is_empty() || stack.contains(&method))
    }
}
