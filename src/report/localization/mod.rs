//! The formats of a [`Localization`].

mod gzoltar;
mod text;

use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::json;

pub(crate) use text::short_place;

use super::csv::inert;
use super::json::list;
use super::patch::write_patch;
use crate::localize::{Localization, Place};

const SCHEMA: u32 = 1;

impl Localization {
    /// Writes the `json` format: one place a line.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let summary = json!({
            "technique": self.technique,
            "level": self.level,
            "passing_tests": self.passing_tests,
            "reached_mutants": self.progress.reached,
            "selected_mutants": self.progress.selected,
            "executed_mutants": self.progress.executed,
            "complete": self.progress.complete,
        });
        write!(out, "{{\"schema\":{SCHEMA},\n\"summary\":{summary}")?;
        list(out, "failing_tests", self.failing_tests.iter().map(|test| &test.name))?;
        list(out, "failures", self.failing_tests.iter())?;
        let causes = self.causes.iter().map(|cause| {
            let names = Vec::from_iter(cause.failing_tests.iter().map(|test| &test.name));
            json!({"failing_tests": names, "ranking": cause.reached()})
        });
        list(out, "causes", causes)?;
        list(out, "fixes", self.fixes.iter())?;
        list(out, "ranking", self.ranking().iter())?;
        writeln!(out, "}}")
    }

    /// Writes one patch with all the candidate fixes. Of two that overlap, it has the later one in the file.
    pub(crate) fn write_patch(&self, out: &mut dyn Write) -> io::Result<()> {
        for source in &self.sources {
            let mut fixes = Vec::from_iter(self.fixes.iter().filter(|fix| fix.file == source.path()));
            fixes.sort_by_key(|fix| Reverse(fix.span));
            fixes.dedup_by(|earlier, later| earlier.span.end > later.span.start);
            if !fixes.is_empty() {
                let mut text = source.text().to_owned();
                fixes.iter().for_each(|fix| text.replace_range(fix.span.range(), &fix.replacement));
                write_patch(source, &text, out)?;
            }
        }
        Ok(())
    }

    /// The places of the ranking that a failing test reaches.
    fn reached(&self) -> &[Place] {
        &self.ranking()[..self.ranking().partition_point(|place| place.failing > 0)]
    }

    /// Writes the `csv` format: one row for each place, best first.
    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rows = csv::Writer::from_writer(out);
        rows.write_record([
            "rank", "tied", "score", "file", "line", "end_line", "method", "failing", "passing", "evidence",
        ])?;
        for place in self.ranking() {
            let (file, method, evidence) = (inert(&place.file), inert(&place.method), place.evidence.join("; "));
            let (lines, tests) = ([place.line, place.end_line], [place.failing, place.passing]);
            rows.serialize((place.rank, place.tied, place.score, file, lines, method, tests, inert(&evidence)))?;
        }
        rows.flush()
    }
}
