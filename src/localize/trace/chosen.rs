//! Chooses the tests that mutants will meet, from what each executed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::{Options, Spectrum, TestIndex};
use crate::execute::{Isolation, Job};
use crate::java::SourceFile;

/// The most passing tests that are chosen for a repair, which seldom meets any.
const FOR_A_REPAIR: usize = 20;

pub(super) struct ChosenTests {
    /// For each job, the usable tests that execute its statement, sorted.
    pub near: Vec<Arc<[TestIndex]>>,
    /// The failing tests of each class, and then the passing ones, each with the position of its class and its isolation.
    pub groups: Vec<((usize, Isolation), Vec<TestIndex>)>,
    /// The passing tests that would be among them if they were not slow.
    pub slow: BTreeSet<TestIndex>,
}

impl ChosenTests {
    /// `homes` has the position of each test's class, and the test's isolation.
    pub(super) fn new(
        spectrum: &Spectrum,
        homes: &[(usize, Isolation)],
        sources: &[&SourceFile],
        jobs: &[Job<'_>],
        options: &Options,
    ) -> Self {
        let files: HashMap<&str, usize> = sources.iter().map(|source| source.path()).zip(0..).collect();
        let test = |index: &TestIndex| &spectrum.tests[index.0 as usize];
        let home = |index: &TestIndex| homes[index.0 as usize];
        let failing_classes: BTreeSet<usize> = spectrum.failing().map(|(index, _)| home(&index).0).collect();
        let rank =
            |index: &TestIndex| (!test(index).is_failing(), !failing_classes.contains(&home(index).0), home(index));

        let mut chosen: BTreeSet<TestIndex> = spectrum.failing().map(|(index, _)| index).collect();
        let mut slow = BTreeSet::new();
        let mut known: HashMap<Range<u32>, Arc<[TestIndex]>> = HashMap::new();
        let mut executing = |statements: &Range<u32>, most: usize| {
            let executes = |index: &TestIndex| {
                let covered = &test(index).covered;
                let next = covered.get(covered.partition_point(|&statement| statement < statements.start));
                test(index).set_aside.is_none() && next.is_some_and(|next| statements.contains(next))
            };
            let near: Arc<[TestIndex]> = (0..spectrum.tests.len() as u32).map(TestIndex).filter(executes).collect();
            if most > 0 && near.iter().any(|index| test(index).is_failing()) {
                let mut passing: Vec<TestIndex> = near.iter().copied().filter(|it| !test(it).is_failing()).collect();
                slow.extend(passing.extract_if(.., |index| options.pace.rules_out(test(index), home(index).1)));
                passing.sort_by_key(rank);
                chosen.extend(passing.into_iter().take(most));
            }
            near
        };
        let near = jobs.iter().enumerate().map(|(position, job)| {
            let statements = files.get(job.source.path()).map_or(0..0, |&file| statements(spectrum, file, job));
            let most = if position < options.first_repair { options.most_passing_tests } else { FOR_A_REPAIR };
            Arc::clone(known.entry(statements).or_insert_with_key(|statements| executing(statements, most)))
        });
        let near = near.collect();

        let mut groups: BTreeMap<_, Vec<TestIndex>> = BTreeMap::new();
        chosen.into_iter().for_each(|index| groups.entry(rank(&index)).or_default().push(index));
        Self { near, groups: groups.into_iter().map(|((.., home), tests)| (home, tests)).collect(), slow }
    }

    /// For each of so many `tests`, the number of the first `jobs` whose statement it executes.
    pub(super) fn meetings(&self, tests: usize, jobs: usize) -> Vec<u32> {
        let mut meetings = vec![0; tests];
        self.near.iter().take(jobs).flat_map(|near| &**near).for_each(|test| meetings[test.0 as usize] += 1);
        meetings
    }
}

/// The statement that holds a job, or else those that it holds, or else all of its file.
fn statements(spectrum: &Spectrum, file: usize, job: &Job<'_>) -> Range<u32> {
    let before =
        |offset| spectrum.statements.partition_point(|other| (other.file, other.span.start) < (file, offset)) as u32;
    let inside = before(job.span.start)..before(job.span.end);
    match spectrum.statement_at(file, job.span) {
        Some(statement) => statement..statement + 1,
        None if inside.is_empty() => before(0)..before(u32::MAX),
        None => inside,
    }
}
