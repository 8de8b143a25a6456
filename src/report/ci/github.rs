//! The `github` format: workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::{Finding, Gap};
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
        for finding in findings.take(top) {
            let Finding { rule, path, start, end_column, .. } = &finding;
            let (file, title, line, column) = (property(path), property(rule.title), start.line, start.column);
            let place = format!("file={file},line={line},endLine={line},col={column},endColumn={end_column}");
            writeln!(out, "::warning {place},title={title}::{}", data(&finding.message(self, &view.commands)))?;
        }
        if rest > 0 {
            let rest = counted(rest, "more mutant");
            writeln!(out, "::notice title=mutility::{rest} went undetected. The HTML report lists them all.")?;
        }
        for Gap { path, line, message } in self.gaps() {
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
