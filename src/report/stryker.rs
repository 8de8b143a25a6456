//! The `stryker` format: the mutation testing report schema, which Stryker's viewer and dashboard read.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::json::{write_array, write_value};
use super::position::Position;
use super::words::{change_words, status_words};
use super::{MutantRow, Report};
use crate::execute::{NotRun, Status, TestIndex};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mutant<'a> {
    id: String,
    mutator_name: &'a str,
    description: String,
    replacement: &'a str,
    location: Location,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    covered_by: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<String>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

impl Report {
    /// Writes the `stryker` format.
    pub(crate) fn write_stryker(&self, out: &mut dyn Write) -> io::Result<()> {
        let framework = json!({"name": "mutility", "version": env!("CARGO_PKG_VERSION")});
        write!(out, r#"{{"schemaVersion":"2","thresholds":{{"high":80,"low":60}},"framework":{framework},"#)?;
        out.write_all(b"\n\"testFiles\":")?;
        write_value(out, &self.test_classes())?;
        out.write_all(b",\n\"files\":{")?;
        for (position, (path, rows)) in self.by_file().into_iter().enumerate() {
            out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
            write_value(out, &path)?;
            out.write_all(b":{\"language\":\"java\",\"source\":")?;
            // The viewer knows no other line end.
            write_value(out, &rows[0].source.text().replace("\r\n", "\n").replace('\r', "\n"))?;
            out.write_all(b",\"mutants\":")?;
            write_array(out, rows.iter().map(mutant))?;
            out.write_all(b"}")?;
        }
        out.write_all(b"}}\n")
    }

    /// The mutants of each file that has some, in the order of the source.
    pub(super) fn by_file(&self) -> BTreeMap<&str, Vec<MutantRow<'_>>> {
        let mut files: BTreeMap<_, Vec<MutantRow>> = BTreeMap::new();
        self.mutants().for_each(|row| files.entry(row.file).or_default().push(row));
        files.values_mut().for_each(|rows| rows.sort_by_key(|row| (row.span, row.id)));
        files
    }

    /// The schema groups tests by file, but a run knows only their classes.
    fn test_classes(&self) -> BTreeMap<&str, Value> {
        let mut classes: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
        for (id, test) in self.tests().iter().enumerate() {
            let class = test.name.split('#').next().unwrap_or_default();
            classes.entry(class).or_default().push(json!({"id": id.to_string(), "name": test.name}));
        }
        classes.into_iter().map(|(class, tests)| (class, json!({"tests": tests}))).collect()
    }
}

fn mutant<'a>(row: &'a MutantRow) -> Mutant<'a> {
    let ids = |tests: &[TestIndex]| tests.iter().map(|test| test.0.to_string()).collect();
    let status = match row.status() {
        // `RuntimeError` would leave a crash out of the score.
        Some(Status::Killed | Status::Crashed) => "Killed",
        Some(Status::Timeout) => "Timeout",
        Some(Status::Survived) => "Survived",
        Some(Status::NoCoverage) => "NoCoverage",
        Some(Status::Invalid) => "CompileError",
        Some(Status::NotRun(NotRun::OutOfTime | NotRun::Interrupted)) => "Pending",
        None if row.selected => "Pending",
        Some(Status::NotRun(_)) | None => "Ignored",
    };
    let reason = row.outcome.and_then(|outcome| match outcome.status {
        _ if row.accepted => Some("it is on the accepted list"),
        Status::Crashed | Status::NotRun(_) if outcome.detail.is_none() => Some(status_words(outcome.status).1),
        _ => outcome.detail.as_deref(),
    });
    let [start, end] = [row.span.start, row.span.end].map(|offset| Position::of(row.source, offset));
    Mutant {
        id: row.id.to_string(),
        mutator_name: row.operator,
        description: change_words(row),
        replacement: row.replacement,
        location: Location { start, end },
        status,
        status_reason: row.suppressed.or(reason),
        covered_by: row.outcome.map(|outcome| ids(&outcome.covered_by)).unwrap_or_default(),
        killed_by: row.outcome.map(|outcome| ids(outcome.certain_killers())).unwrap_or_default(),
    }
}
