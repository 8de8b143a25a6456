//! The `github` format: workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::{Finding, Omission};
use crate::report::Report;
use crate::report::style::{counted, escaped};
use crate::report::text::View;

/// GitHub shows no more warnings of one step.
const SHOWN: usize = 10;

impl Report {
    /// Writes the `github` format.
    pub(crate) fn write_github(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let findings = self.findings();
        let top = view.top.unwrap_or(SHOWN);
        let rest = findings.len().saturating_sub(top);
        if let Some(outcome) = self.outcome_words(findings.len()).filter(|_| !self.entries.is_empty()) {
            writeln!(out, "::notice title=Mutation testing::{outcome}")?;
        }
        for finding in findings.into_iter().take(top) {
            let Finding { rule, path, start, end_column, .. } = &finding;
            let (file, title, line, column) = (property(path), property(rule.title), start.line, start.column);
            let place = format!("file={file},line={line},endLine={line},col={column},endColumn={end_column}");
            writeln!(out, "::warning {place},title={title}::{}", data(&finding.message(self)))?;
        }
        if rest > 0 {
            writeln!(out, "::notice title=mutility::These annotations leave out {}.", counted(rest, "more gap"))?;
        }
        for Omission { path, line, message } in self.omissions() {
            writeln!(out, "::notice file={},line={line},title=Not judged::{}", property(&path), data(&message))?;
        }
        Ok(())
    }
}

/// Text that cannot end its command or start another.
fn data(text: &str) -> String {
    escaped(text, |c| matches!(c, '\r' | '\n')).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
