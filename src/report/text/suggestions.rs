//! The view of `suggest`: each gap with its mutants, their causes, and the test that closes it.

use std::io::{self, Write};

use super::{Page, View};
use crate::explain::Suggestions;
use crate::report::MutantRow;
use crate::report::diff::Diff;
use crate::report::style::{Tone, counted, printable};

/// How many lines of each side of a mutant's diff are shown.
const LINES: usize = 4;

impl View {
    /// `rows` are the mutants that were explained.
    pub(crate) fn write_suggestions(
        &self,
        rows: &[MutantRow<'_>],
        found: &Suggestions<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut page = Page { view: self, out };
        if !found.tests.is_empty() {
            page.heading(
                "Suggested tests",
                "each pins what the code does today, so check that its expected value is right",
            )?;
        }
        for (number, test) in (1..).zip(&found.tests) {
            let own = (0..rows.len()).filter(|&at| test.kills.contains(&rows[at].id));
            for (line, at) in own.enumerate() {
                page.explained(&if line == 0 { format!("{number:>3}.") } else { String::new() }, &rows[at], found, at)?;
            }
            page.test(test.source.path(), &test.addition.lines())?;
        }
        let left = Vec::from_iter((0..rows.len()).filter(|&at| found.killer(&rows[at]).is_none()));
        if !left.is_empty() {
            if !found.tests.is_empty() {
                writeln!(page.out)?;
            }
            page.heading("No test found", "that does not show that none exists")?;
        }
        for &at in &left {
            page.explained("", &rows[at], found, at)?;
            if !found.tried[at].is_empty() {
                writeln!(
                    page.out,
                    "     {}",
                    page.paint(Tone::Faint, format!("tried: {}", printable(&found.tried[at])))
                )?;
            }
        }
        writeln!(page.out)?;
        page.heading("Summary", "")?;
        let (tests, all) = (counted(found.tests.len(), "verified test"), counted(rows.len(), "undetected mutant"));
        page.fact("Suggested", format_args!("{tests} for {} of {all}", rows.len() - left.len()))
    }
}

impl Page<'_> {
    fn explained(&mut self, number: &str, row: &MutantRow<'_>, found: &Suggestions<'_>, at: usize) -> io::Result<()> {
        writeln!(self.out, "\n{number:>4} {}", self.title(row))?;
        self.diff(&Diff::of(row, 0), LINES)?;
        self.cause(&found.cause(at))
    }
}
