//! Carries verdicts from one result into another.

use rustc_hash::FxHashMap;

use super::result::Entry;
use super::{MutantRow, Outcome, Report, TestName};
use crate::execute::{Status, TestIndex};

impl Report {
    /// This report's word on a mutant of another, unless the mutant's file has changed in between.
    pub(crate) fn find_unchanged(&self, mutant: &MutantRow) -> Option<MutantRow<'_>> {
        let found = self.mutants().find(|row| row.id == mutant.id && row.file == mutant.file)?;
        (found.source.text() == mutant.source.text()).then_some(found)
    }

    /// Takes in the verdicts of a later run of a few mutants, and keeps the others.
    ///
    /// If such a mutant's file has changed, the file's old verdicts are about other code, and go.
    pub(crate) fn update(&mut self, recheck: &Report) {
        // With verdicts from another time, a shard no longer fits the others.
        self.joint = None;
        let tests = self.adopt_tests(recheck.tests());
        let judged = |entry: &&Entry| entry.outcome.as_ref().is_some_and(|it| !matches!(it.status, Status::NotRun(_)));
        // The other verdicts are about other code or tests, even if the files are later put back as they were.
        self.extent.recheck |= self.inputs != recheck.inputs && recheck.entries.iter().any(|entry| judged(&entry));
        let mut files = FxHashMap::default();
        for entry in recheck.entries.iter().filter(judged) {
            let file = *files.entry(entry.file).or_insert_with(|| self.adopt_file(recheck, entry.file));
            let known = self.entries.iter().position(|old| old.id == entry.id && old.file == file);
            let at = known.unwrap_or_else(|| self.adopt_entry(recheck, entry, file));
            let old = &mut self.entries[at];
            self.extent.sampled &= old.selected;
            let priority = old.outcome.as_ref().and_then(|outcome| outcome.priority);
            let since = old.since().filter(|_| old.is_undetected());
            (old.selected, old.other_shard, old.listed) = (true, false, entry.listed);
            old.why = entry.why.clone();
            old.killer = entry.killer.map(|test| tests[test.0 as usize]);
            old.outcome = entry.outcome.as_deref().map(|outcome| {
                let renumbered = |indices: &[TestIndex]| {
                    let mut indices: Vec<_> = indices.iter().map(|index| tests[index.0 as usize]).collect();
                    indices.sort();
                    indices
                };
                Box::new(Outcome {
                    priority: priority.filter(|_| outcome.status.is_undetected()),
                    covered_by: renumbered(&outcome.covered_by),
                    killed_by: renumbered(&outcome.killed_by),
                    since: since.and_then(|it| it.after(outcome.status)),
                    ..outcome.clone()
                })
            });
        }
        self.entries.sort_by(|a, b| b.utility.total_cmp(&a.utility));
        self.update_advice(recheck);
        self.prioritize(&self.undetected_positions());
    }

    /// Where each of `tests` is in this report, once the new ones are added.
    pub(super) fn adopt_tests(&mut self, tests: &[TestName]) -> Vec<TestIndex> {
        let known = self.tests.get_or_insert_default();
        let positions: FxHashMap<String, usize> = known.iter().map(|test| test.name.clone()).zip(0..).collect();
        let adopt = |test: &TestName| {
            let at = positions.get(&test.name).copied().unwrap_or_else(|| {
                known.push(test.clone());
                known.len() - 1
            });
            known[at].failing = test.failing;
            TestIndex(at as u32)
        };
        tests.iter().map(adopt).collect()
    }

    /// Where a file of `other` is in this report, once it and its mutants are as `other` has them.
    fn adopt_file(&mut self, other: &Report, file: u32) -> u32 {
        let source = &other.sources[file as usize];
        let at = match self.sources.iter().position(|old| old.path() == source.path()) {
            Some(at) if self.sources[at].text() == source.text() => return at as u32,
            Some(at) => {
                self.sources[at] = source.clone();
                at as u32
            }
            None => {
                self.sources.push(source.clone());
                self.skipped.retain(|skipped| skipped.file != source.path());
                self.sources.len() as u32 - 1
            }
        };
        self.entries.retain(|entry| entry.file != at);
        // What is left of a sample is no longer one.
        self.extent.sampled = false;
        for entry in other.entries.iter().filter(|entry| entry.file == file) {
            self.adopt_entry(other, entry, at);
        }
        at
    }

    /// Adds a mutant of `other` as not selected, and says where.
    fn adopt_entry(&mut self, other: &Report, entry: &Entry, file: u32) -> usize {
        let [operator, method] = [entry.operator, entry.method].map(|name| {
            self.names.push(other.names[name as usize].clone());
            self.names.len() as u32 - 1
        });
        self.entries.push(Entry {
            file,
            operator,
            method,
            selected: false,
            outcome: None,
            killer: None,
            ..entry.clone()
        });
        self.entries.len() - 1
    }
}
