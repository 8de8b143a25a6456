//! Gaps: the undetected mutants that one test would kill, or that have one cause. A list for people has one entry for each.

use rustc_hash::FxHashMap;

use super::{MutantRow, Report, Since, SuggestedTest};
use crate::execute::{Status, TestIndex};
use crate::explain::{Cause, Explained};
use crate::java::{Span, Tree};
use crate::mutate::{self, MutantId, Surroundings};

pub(crate) struct Gap<'a> {
    /// In the order worth killing them. There is at least one.
    pub rows: Vec<MutantRow<'a>>,
    /// The cause of the first.
    pub cause: Option<&'a Explained>,
    /// A test that kills the first.
    pub test: Option<&'a SuggestedTest>,
}

impl<'a> Gap<'a> {
    /// The mutant that stands for the gap.
    pub(crate) fn first(&self) -> &MutantRow<'a> {
        &self.rows[0]
    }

    pub(crate) fn is_covered(&self) -> bool {
        self.first().status() != Some(Status::NoCoverage)
    }

    /// Whether a test noticed one of its mutants before the diff.
    pub(crate) fn is_lost(&self) -> bool {
        self.rows.iter().any(|row| row.since() == Some(Since::Lost))
    }

    fn is_killable(&self) -> bool {
        self.test.is_some() || self.cause.is_some_and(|it| it.cause == Cause::NotChecked)
    }
}

impl Report {
    /// The gaps that call for a test. Those that tests reach come first, and among them those that are known to be killable.
    pub(crate) fn gaps(&self) -> Vec<Gap<'_>> {
        self.gaps_among(self.to_kill())
    }

    /// The gaps of some of the undetected mutants, which are in the order of their priority.
    pub(crate) fn gaps_among<'a>(&'a self, rows: impl IntoIterator<Item = MutantRow<'a>>) -> Vec<Gap<'a>> {
        let (mut gaps, mut positions) = (Vec::<Gap<'_>>::new(), FxHashMap::default());
        for row in rows {
            let at = *positions.entry(row.gap()).or_insert_with(|| {
                let test = self.suggestion(row.id);
                let is_same = |gap: &Gap<'_>| {
                    test.is_some_and(|it| it.kills.contains(&gap.first().id)) && gap.first().status() == row.status()
                };
                // Gaps that one suggested test closes are one.
                test.and_then(|_| gaps.iter().position(is_same)).unwrap_or_else(|| {
                    gaps.push(Gap { rows: Vec::new(), cause: self.cause(row.id), test });
                    gaps.len() - 1
                })
            });
            gaps[at].rows.push(row);
        }
        gaps.sort_by_key(|gap| (!gap.is_covered(), gap.first().minor().is_some(), !gap.is_killable()));
        gaps
    }

    /// Gives each undetected mutant its gap and its statement, and counts what each test reaches.
    pub(super) fn find_gaps(&mut self) {
        self.breadths = vec![0; self.tests().len()];
        let covering = self.entries.iter().flat_map(|entry| &entry.outcome).flat_map(|outcome| &outcome.covered_by);
        covering.for_each(|test| self.breadths.get_mut(test.0 as usize).into_iter().for_each(|count| *count += 1));

        let positions = self.undetected_positions();
        let surroundings = self.surroundings(&positions);
        let (mut firsts, mut survivors) = (Vec::from_iter(0..positions.len()), Vec::new());
        let mut methods = FxHashMap::default();
        for (number, (&at, around)) in positions.iter().zip(&surroundings).enumerate() {
            let entry = &self.entries[at];
            match around {
                _ if entry.outcome.as_ref().is_some_and(|it| it.status == Status::NoCoverage) => {
                    firsts[number] = *methods.entry((entry.file, &self.names[entry.method as usize])).or_insert(number);
                }
                Some(around) => survivors.push((number, (entry.file, *around))),
                None => {}
            }
        }
        let (numbers, survivors): (Vec<usize>, Vec<_>) = survivors.into_iter().unzip();
        numbers.iter().zip(mutate::gaps(&survivors)).for_each(|(&own, first)| firsts[own] = numbers[first]);
        self.entries.iter_mut().flat_map(|entry| &mut entry.outcome).for_each(|outcome| outcome.gap = None);
        for ((&at, first), around) in positions.iter().zip(firsts).zip(surroundings) {
            let gap = self.entries[positions[first]].id;
            self.entries[at].statement = around.map(|it| it.statement);
            self.entries[at].outcome.iter_mut().for_each(|outcome| outcome.gap = Some(gap));
        }
    }

    /// Of the mutants at `positions`, as far as their files can be parsed.
    pub(super) fn surroundings(&self, positions: &[usize]) -> Vec<Option<Surroundings>> {
        let mut trees = FxHashMap::default();
        let around = |&at: &usize| {
            let entry = &self.entries[at];
            let (source, span) =
                (&self.sources[entry.file as usize], Span { start: entry.span[0], end: entry.span[1] });
            let tree = trees.entry(entry.file).or_insert_with(|| Tree::parse(source).ok()).as_ref()?;
            Some(Surroundings::of(tree.root(source), span, &entry.replacement))
        };
        positions.iter().map(around).collect()
    }

    /// The tests that reach a mutant. The one that its cause names comes first, then those named for its class and method,
    /// and then those that reach the least other code.
    pub(super) fn nearest_tests(&self, row: &MutantRow<'_>) -> Vec<TestIndex> {
        let mut names = row.method.split(['#', '(']);
        let class = names.next().and_then(|it| it.split('$').next()?.rsplit('.').next()).unwrap_or_default();
        let method = names.next().unwrap_or_default().to_lowercase();
        let named = self.cause(row.id).and_then(|it| it.test.as_ref()).map(|test| &*test.name);
        let mut tests = row.outcome.map(|outcome| outcome.covered_by.clone()).unwrap_or_default();
        tests.sort_by_cached_key(|&test| {
            let name = self.test_name(test);
            let (own_class, own_method) = name.split_once('#').unwrap_or((name, ""));
            (
                Some(name) != named,
                !own_class.contains(class),
                !own_method.to_lowercase().contains(&method),
                self.breadths.get(test.0 as usize),
            )
        });
        tests
    }
}

impl MutantRow<'_> {
    /// The id of the first mutant of its gap.
    pub(crate) fn gap(&self) -> MutantId {
        self.outcome.and_then(|outcome| outcome.gap).unwrap_or(self.id)
    }
}
