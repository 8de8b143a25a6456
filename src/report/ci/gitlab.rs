//! The `gitlab` format: a Code Quality report.

use std::io::{self, Write};

use serde_json::json;

use super::{Omission, SURVIVED};
use crate::report::Report;
use crate::report::json::write_array;

impl Report {
    /// Writes the `gitlab` format.
    pub(crate) fn write_gitlab(&self, out: &mut dyn Write) -> io::Result<()> {
        let entries = self.findings().into_iter().map(|finding| {
            json!({
                "description": finding.message(self),
                "check_name": finding.rule.id,
                // GitLab compares two branches by fingerprint, and an id survives edits elsewhere.
                "fingerprint": finding.gap.first().id,
                "severity": if *finding.rule == SURVIVED { "major" } else { "minor" },
                "location": {"path": finding.path, "lines": {"begin": finding.start.line}},
            })
        });
        let omissions = self.omissions().into_iter().map(|Omission { path, line, message }| {
            json!({
                "description": message,
                "check_name": "not-judged",
                "fingerprint": &blake3::hash(format!("{path}:{line}:{message}").as_bytes()).to_hex()[..16],
                "severity": "info",
                "location": {"path": path, "lines": {"begin": line}},
            })
        });
        write_array(out, entries.chain(omissions))?;
        writeln!(out)
    }
}
