//! The `csv` format: one row for each mutant, best first, with its features if they are wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use rayon::prelude::*;

use super::style::escaped;
use super::summary::{reason_name, status_name};
use super::{MutantRow, Report};
use crate::error::IoContext;
use crate::rank::Ranking;
use crate::{Result, features};

const COLUMNS: [&str; 11] =
    ["id", "file", "line", "start", "end", "original", "replacement", "operator", "method", "utility", "selected"];
const RUN_COLUMNS: [&str; 7] =
    ["status", "reason", "priority", "covering_tests", "killed_by", "accepted", "suppressed"];

impl Report {
    /// Writes the `csv` format. `features` must come from the ranking that this report was made of.
    pub(crate) fn write_csv(&self, features: Option<&FeatureCells>, out: &mut dyn Write) -> io::Result<()> {
        let run_columns = if self.is_run() { &RUN_COLUMNS[..] } else { &[] };
        let feature_columns = if features.is_some() { features::names() } else { &[] };
        let mut line = Line::default();
        let columns = COLUMNS.iter().chain(run_columns).copied().chain(feature_columns.iter().map(String::as_str));
        columns.for_each(|column| line.text(column));
        line.end(out)?;
        for (position, row) in self.mutants().enumerate() {
            self.cells(&row, &mut line);
            if let Some(features) = features {
                features.append(position, &mut line.0)?;
            }
            line.end(out)?;
        }
        Ok(())
    }

    fn cells(&self, row: &MutantRow, line: &mut Line) {
        line.plain(row.id);
        line.text(row.file);
        [row.line, row.start, row.end].into_iter().for_each(|number| line.plain(number));
        [row.original, row.replacement, row.operator, row.method].into_iter().for_each(|text| line.text(text));
        line.plain(row.utility);
        line.plain(row.selected);
        if let Some(outcome) = row.outcome {
            line.plain(status_name(outcome.status));
            line.plain(reason_name(outcome.status));
            line.plain(outcome.priority.map(|priority| priority.to_string()).unwrap_or_default());
            line.plain(outcome.covered_by.len());
            line.text(&outcome.killed_by.iter().map(|&test| self.test_name(test)).collect::<Vec<_>>().join(";"));
            line.plain(row.accepted);
            line.text(row.suppressed.unwrap_or_default());
        }
    }
}

/// A row being written, with a comma after each cell.
///
/// The `csv` crate cannot take cells that are already written, and a million rows have hundreds each.
#[derive(Default)]
struct Line(Vec<u8>);

impl Line {
    /// A cell that needs no quotes.
    fn plain(&mut self, value: impl std::fmt::Display) {
        // Writing to a vector cannot fail.
        let _ = write!(self.0, "{value},");
    }

    fn text(&mut self, text: &str) {
        let text = inert(text);
        if text.contains([',', ';', '"', '\t', '\r', '\n']) {
            self.plain(format_args!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            self.plain(text);
        }
    }

    fn number(&mut self, value: f32) {
        match value as u8 {
            digit @ 0..=9 if f32::from(digit) == value => self.0.extend([b'0' + digit, b',']),
            _ if value.is_nan() => self.0.push(b','),
            _ => self.plain(value),
        }
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.pop();
        self.0.push(b'\n');
        out.write_all(&self.0)?;
        self.0.clear();
        Ok(())
    }
}

/// `text` as neither a spreadsheet nor a terminal will act on it. Dropping one leading `'` undoes the first.
pub(super) fn inert(text: &str) -> Cow<'_, str> {
    let text = escaped(text, |c| matches!(c, '\t' | '\r' | '\n'));
    let is_integer =
        text.strip_prefix('-').is_some_and(|digits| digits.parse::<u64>().is_ok() && !digits.contains('+'));
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_integer;
    if is_formula || text.starts_with(['\t', '\r', '\'']) { Cow::Owned(format!("'{text}")) } else { text }
}

/// The features of a ranking's mutants, as CSV cells.
///
/// They are computed file by file and written best first. In between they wait on disk, as a
/// million rows would not fit in memory.
pub(crate) struct FeatureCells {
    spool: File,
    /// Where each mutant's cells start in the spool, and their length, in the ranking's order.
    places: Vec<(u64, usize)>,
}

impl FeatureCells {
    /// Computes the features of every mutant of `ranking`.
    pub(crate) fn of(ranking: &Ranking) -> Result<Self> {
        let mut by_file = vec![Vec::new(); ranking.sources.len()];
        for (position, ranked) in ranking.mutants.iter().enumerate() {
            by_file[ranked.file].push(position);
        }
        let files: Vec<_> = by_file.into_iter().enumerate().filter(|(_, positions)| !positions.is_empty()).collect();
        let render = |(file, positions): &(usize, Vec<usize>)| -> Result<Vec<(usize, Line)>> {
            let table = ranking.features.table(*file, &ranking.sources[*file])?;
            let cells = |&position: &usize| {
                let mut line = Line::default();
                table.row(ranking.mutants[position].row).iter().for_each(|&value| line.number(value));
                (position, line)
            };
            Ok(positions.iter().map(cells).collect())
        };

        let folder = std::env::temp_dir();
        let spool = tempfile::tempfile_in(&folder).at("make a temporary file in", &folder)?;
        let (mut places, mut length) = (vec![(0, 0); ranking.mutants.len()], 0);
        let mut out = BufWriter::with_capacity(1 << 16, &spool);
        for batch in files.chunks(8 * rayon::current_num_threads()) {
            for (position, Line(cells)) in
                batch.par_iter().map(render).collect::<Result<Vec<_>>>()?.into_iter().flatten()
            {
                out.write_all(&cells).at("write a temporary file in", &folder)?;
                places[position] = (length, cells.len());
                length += cells.len() as u64;
            }
        }
        out.flush().at("write a temporary file in", &folder)?;
        drop(out);
        Ok(Self { spool, places })
    }

    fn append(&self, position: usize, line: &mut Vec<u8>) -> io::Result<()> {
        let ((offset, length), start) = (self.places[position], line.len());
        line.resize(start + length, 0);
        crate::sys::files::read_at(&self.spool, &mut line[start..], offset)
    }
}
