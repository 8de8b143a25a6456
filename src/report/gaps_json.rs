//! The `gaps` format: the first gaps as JSON, with all that a program needs to write their tests.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::{list, write_value};
use super::position::Position;
use super::text::View;
use super::{Gap, Report};
use crate::explain::Explained;
use crate::mutate::Minor;

/// How many gaps are listed, and how many tests for each.
const TOP: usize = 10;
const TESTS: usize = 5;

impl Report {
    /// Writes the `gaps` format.
    pub(crate) fn write_gaps(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let (top, mut gaps) = (view.top.unwrap_or(TOP), self.gaps());
        gaps.retain(|gap| gap.first().minor().is_none_or(Minor::is_gated) || top == usize::MAX || view.recheck);
        write!(out, "{{\"schema\":{},\n\"summary\":", self.schema)?;
        write_value(out, &super::Summary { expected: None, ..self.summary() })?;
        write!(out, ",\n\"total\":{}", gaps.len())?;
        list(out, "gaps", gaps.iter().take(top).map(|gap| self.gap_json(gap)))?;
        writeln!(out, "}}")
    }

    fn gap_json(&self, gap: &Gap<'_>) -> Value {
        let row = gap.first();
        let Position { line, column } = row.position();
        let [statement, mutated] = row.statements();
        let cause = gap.cause.cloned().or_else(|| (!gap.is_covered()).then(Explained::not_reached));
        let tests = self.nearest_tests(row).into_iter().take(TESTS).map(|test| self.test_name(test));
        json!({
            "id": row.id, "file": row.file, "line": line, "column": column, "method": row.method,
            "status": row.status().map(super::summary::status_name),
            "minor": row.minor(),
            "since": row.since(),
            "statement": statement, "mutated": mutated,
            "cause": cause.as_ref().map(|it| it.cause),
            "evidence": cause.as_ref().map(|it| &it.evidence),
            "extend": cause.as_ref().and_then(|it| it.test.as_ref()),
            "nearest_tests": Vec::from_iter(tests),
            "mutants": Vec::from_iter(gap.rows.iter().map(|row| row.id)),
            "suggestion": gap.test,
        })
    }
}
