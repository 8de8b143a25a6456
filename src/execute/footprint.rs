//! What a test class touches without mutants.

use std::collections::BTreeMap;

use super::observation::Observation;
use crate::jvm::{ClassReport, Part, Parts, sorted};

#[derive(Default)]
pub(crate) struct Footprint {
    pub all: Parts,
    /// What a test touches with fresh classes, but not again with the same ones.
    pub once: Parts,
    /// What any of its tests may rely on: that, and the class's set-up.
    pub shared: Parts,
    tests: BTreeMap<String, Parts>,
}

impl Footprint {
    /// `common` is what any class may depend on without being seen to.
    pub(super) fn of(seen: &Observation, common: &[Part]) -> Self {
        let by_test = |report: &ClassReport| -> BTreeMap<String, Parts> {
            let segments = report.tests.iter().map(|(name, test)| (&**name, test)).chain([("", &report.outside)]);
            segments.map(|(name, segment)| (name.to_owned(), sorted(segment.touched.iter().copied()))).collect()
        };
        let (first, second) = (by_test(&seen.first), seen.second.as_ref().map(by_test));
        // The tests that were left out ran unseen.
        let unseen = (!seen.left_out.is_empty()).then_some(Part::ALL_CODE);
        let runs = first.values().chain(second.iter().flat_map(BTreeMap::values));
        let apart = seen.apart.values().flat_map(|test| &test.touched);
        let all = sorted(runs.flat_map(|parts| parts.iter()).chain(apart).chain(common).copied().chain(unseen));
        let Some(second) = second else { return Self { shared: all.clone(), all, ..Self::default() } };

        let once = sorted(first.iter().flat_map(|(name, parts)| {
            let again = second.get(name).map_or(&[][..], |parts| parts);
            parts.iter().copied().filter(|part| again.binary_search(part).is_err())
        }));
        let shared = sorted(once.iter().chain(&seen.first.outside.touched).chain(common).copied());
        Self { all, once, shared, tests: first }
    }

    /// A test that is not known by its name stands for the whole class.
    pub(crate) fn of_test(&self, name: &str) -> &[Part] {
        self.tests.get(name).unwrap_or(&self.all)
    }
}
