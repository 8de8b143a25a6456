//! What the tests say of all the old bodies of one release: which look like faults, and which break nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::history::{Age, TestHistory};
use super::labels::hash;
use super::reversion::Reversion;
use super::{Rejection, Release};
use crate::execute::{Execution, Status, TestIndex};

/// More would outnumber the faults, and each costs `eval` the analysis of a file.
const MOST_CONTROLS: usize = 4;

/// The reversions of a release, run as mutants.
pub(super) struct Survey<'a> {
    pub reversions: &'a [Reversion<'a>],
    pub execution: Execution,
    pub history: TestHistory,
}

/// A reversion that makes tests fail.
pub(super) struct Candidate<'a> {
    pub reversion: &'a Reversion<'a>,
    pub triggers: BTreeSet<&'a str>,
    /// The tests that reach the method.
    pub reach: BTreeSet<&'a str>,
}

impl Survey<'_> {
    /// The reversions that look like faults of the release before, one for each set of trigger tests.
    ///
    /// If the user `vouches` that the change is a fix, its tests may be older than it.
    pub(crate) fn candidates(&self, release: &mut Release, vouches: bool) -> Vec<Candidate<'_>> {
        let passing = |tests: &[TestIndex]| -> BTreeSet<&str> {
            let tests = tests.iter().map(|test| &self.execution.tests[test.0 as usize]);
            tests.filter(|test| test.failure.is_none()).map(|test| &*test.name).collect()
        };
        let mut candidates = Vec::new();
        for (reversion, verdict) in self.reversions.iter().zip(&self.execution.verdicts) {
            let triggers = passing(&verdict.killed_by);
            // The release before passed its own tests. If they fail now, the body only clashes with other changes.
            let old = triggers.iter().filter(|test| self.history.age(test) == Age::Unchanged).count();
            let rejected = release.rejects(verdict.status == Status::Invalid, Rejection::DoesNotCompile)
                || release.rejects(matches!(verdict.status, Status::NotRun(_)), Rejection::TooSlow)
                || release.rejects(triggers.is_empty(), Rejection::NoTestFails)
                || release.rejects(!vouches && 2 * old > triggers.len(), Rejection::BreaksOldTests);
            if !rejected {
                candidates.push(Candidate { reversion, triggers, reach: passing(&verdict.covered_by) });
            }
        }
        // A small change is likelier to be a fix and nothing else.
        candidates.sort_by_cached_key(|candidate| candidate.reversion.lines().len());
        let mut seen = BTreeSet::new();
        candidates.retain(|it| !release.rejects(!seen.insert(it.triggers.clone()), Rejection::SameTriggers));
        candidates
    }

    /// A few reversions that tests reach and pass with, from different files, chosen by a hash of their names.
    pub(super) fn controls(&self) -> Vec<&Reversion<'_>> {
        let all = self.reversions.iter().zip(&self.execution.verdicts);
        let harmless = all.filter(|(_, verdict)| verdict.status == Status::Survived).map(|(reversion, _)| reversion);
        let drawn: BTreeMap<u64, &Reversion<'_>> = harmless.map(|it| (hash(&it.method), it)).collect();
        let mut files = BTreeSet::new();
        drawn.into_values().filter(|it| files.insert(it.source.path())).take(MOST_CONTROLS).collect()
    }
}
