//! Two faults in one file of one release differ in two methods. A test that reaches neither sees the same program
//! under both, so its outcomes are recorded for the first and copied for the second.

use std::collections::{BTreeMap, BTreeSet};

use super::matrix::Matrix;
use super::{Fault, MutantRow, reversion};
use crate::execute::{NotRun, Status};
use crate::java::{SourceFile, Span, Tree};
use crate::mutate::Mutant;

/// A recorded fault, as a source of outcomes for another.
pub(super) struct Donor<'a> {
    pub fault: &'a Fault,
    /// The tests that reach either method, and so have to run again.
    pub apart: BTreeSet<&'a str>,
    rows: BTreeMap<u64, &'a MutantRow>,
}

impl<'a> Donor<'a> {
    /// `own` tests reach the method of `fault`, and `other` tests that of the fault to be recorded.
    pub(super) fn new(fault: &'a Fault, own: &BTreeSet<&'a str>, other: &BTreeSet<&'a str>) -> Self {
        let finished = fault.mutants.iter().filter(|row| !matches!(row.status, Status::NotRun(_)));
        Self { fault, apart: own | other, rows: finished.map(|row| (row.id, row)).collect() }
    }

    /// Takes out the mutants whose rows could not be completed, and gives them as unfinished. `source` has the other
    /// fault in `method`. Inside the two methods nothing needs to be copied.
    pub(super) fn set_aside(&self, mutants: &mut Vec<&Mutant>, source: &SourceFile, method: &str) -> Vec<MutantRow> {
        let spans = |tree: Tree| {
            let bodies = reversion::bodies(tree.root(source));
            [method, &self.fault.method].into_iter().filter_map(|name| Some(bodies.get(name)?.span())).collect()
        };
        let bodies: Vec<Span> = Tree::parse(source).map(spans).unwrap_or_default();
        let is_unknown = |mutant: &mut &Mutant| {
            !self.rows.contains_key(&mutant.id.0) && !bodies.iter().any(|body| body.contains(mutant.span))
        };
        let unfinished = |mutant: &Mutant| MutantRow::bare(mutant.id.0, Status::NotRun(NotRun::OutOfTime));
        mutants.extract_if(.., is_unknown).map(unfinished).collect()
    }

    /// Adds the outcomes of the tests that did not run again.
    pub(super) fn complete(&self, matrix: &mut Matrix) {
        let ran: BTreeSet<String> = matrix.tests.iter().map(|test| test.name.clone()).collect();
        let mut moved = Vec::new();
        for test in &self.fault.tests {
            let is_shared = !(test.trigger || self.apart.contains(&*test.name) || ran.contains(&test.name));
            moved.push(is_shared.then_some(matrix.tests.len() as u32));
            matrix.tests.extend(is_shared.then(|| test.clone()));
        }
        let copied = |tests: &[u32]| Vec::from_iter(tests.iter().filter_map(|&test| moved[test as usize]));
        for row in matrix.rows.iter_mut().filter(|row| row.status.is_detected() || row.status.is_undetected()) {
            let Some(given) = self.rows.get(&row.id) else { continue };
            let (covered_by, killed_by) = (copied(&given.covered_by), copied(&given.killed_by));
            if covered_by.is_empty() {
                continue;
            }
            if row.status.is_undetected() {
                row.status = if killed_by.is_empty() { Status::Survived } else { given.status };
            }
            // The mutant is the same, and nearly so are its tests.
            row.micros = given.micros.max(row.micros);
            row.covered_by.extend(covered_by);
            row.killed_by.extend(killed_by);
            row.unchanged_in.get_or_insert_default().extend(copied(given.unchanged_in.as_deref().unwrap_or_default()));
        }
    }
}
