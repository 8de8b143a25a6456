//! What a result knows of its undetected mutants beyond their verdicts: their causes, and tests that kill them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{MutantRow, Report};
use crate::explain::{Explained, Suggestions};
use crate::mutate::MutantId;

/// How much of this there is depends on timing, so the `json` format leaves it out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Advice {
    pub causes: BTreeMap<MutantId, Explained>,
    pub tests: Vec<SuggestedTest>,
}

/// A verified test, as people read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SuggestedTest {
    /// As `a.BTest#method`.
    pub name: String,
    /// The file that it goes into, from the project's root.
    pub file: String,
    /// Its imports and its method.
    pub lines: Vec<String>,
    pub kills: Vec<MutantId>,
}

impl Advice {
    pub(super) fn is_empty(&self) -> bool {
        self.causes.is_empty() && self.tests.is_empty()
    }

    fn forget(&mut self, is_outdated: impl Fn(&MutantId) -> bool) {
        self.causes.retain(|id, _| !is_outdated(id));
        self.tests.iter_mut().for_each(|test| test.kills.retain(|id| !is_outdated(id)));
        self.tests.retain(|test| !test.kills.is_empty());
    }
}

impl Report {
    /// Why a mutant goes undetected, if that has been examined.
    pub(crate) fn cause(&self, id: MutantId) -> Option<&Explained> {
        self.advice.causes.get(&id)
    }

    /// A test that kills a mutant, if `suggest` has found one.
    pub(crate) fn suggestion(&self, id: MutantId) -> Option<&SuggestedTest> {
        self.advice.tests.iter().find(|test| test.kills.contains(&id))
    }

    pub(crate) fn add_causes(&mut self, causes: impl IntoIterator<Item = (MutantId, Explained)>) {
        self.advice.causes.extend(causes);
    }

    /// Takes in what `suggest` has `found` for the mutants with these `ids`.
    pub(crate) fn add_suggestions(&mut self, ids: &[MutantId], found: &Suggestions<'_>) {
        let killed = FxHashSet::from_iter(found.tests.iter().flat_map(|test| &test.kills));
        self.advice.forget(|id| killed.contains(id));
        self.add_causes(ids.iter().zip(&found.causes).filter_map(|(&id, cause)| Some((id, cause.clone()?))));
        self.advice.tests.extend(found.tests.iter().map(|test| SuggestedTest {
            name: test.addition.name.clone(),
            file: test.source.path().to_owned(),
            lines: test.addition.lines(),
            kills: test.kills.clone(),
        }));
    }

    /// Drops the advice on mutants that have been judged again, and takes in that of the `later` run.
    pub(super) fn update_advice(&mut self, later: &Report) {
        let is_undetected = |row: &MutantRow<'_>| row.status().is_some_and(|status| status.is_undetected());
        let judged = FxHashSet::from_iter(later.mutants().filter(is_undetected).map(|row| row.id));
        let open = FxHashSet::from_iter(self.mutants().filter(is_undetected).map(|row| row.id));
        self.advice.forget(|id| judged.contains(id) || !open.contains(id));
        self.add_causes(later.advice.causes.clone());
    }

    /// Takes over the causes that the `last` run found for the `reused` verdicts, unless a line that they name may have moved.
    pub(crate) fn inherit_causes(&mut self, last: &Report, reused: &FxHashSet<MutantId>) {
        // A recheck's cause is only about the tests that were new then.
        let Some((now, then)) = self.inputs.as_ref().zip(last.inputs.as_ref()).filter(|_| !last.is_recheck()) else {
            return;
        };
        let files = FxHashMap::from_iter(self.undetected().into_iter().map(|row| (row.id, row.file.to_owned())));
        let holds = |(id, cause): &(&MutantId, &Explained)| {
            let mut named = files.get(id).into_iter().chain(cause.test.as_ref().map(|test| &test.file));
            reused.contains(id) && files.contains_key(id) && named.all(|file| now.has_same(file, then))
        };
        for (&id, cause) in Vec::from_iter(last.advice.causes.iter().filter(holds)) {
            self.advice.causes.entry(id).or_insert_with(|| cause.clone());
        }
    }
}
