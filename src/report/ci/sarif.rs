//! The `sarif` format, version 2.1.0, within the limits of GitHub's code scanning.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Finding, NOT_COVERED, Rule, SURVIVED};
use crate::report::Report;
use crate::report::json::write_value;
use crate::report::origin::uri;

/// GitHub keeps no more results of one run.
const KEPT: usize = 5_000;

impl Report {
    /// Writes the `sarif` format.
    pub(crate) fn write_sarif(&self, out: &mut dyn Write) -> io::Result<()> {
        let result = |finding: Finding| {
            let (Finding { rule, path, start, end_column, .. }, row) = (&finding, finding.gap.first());
            json!({
                "ruleId": rule.id,
                "level": level(rule),
                "message": {"text": literal(&finding.message(self))},
                "locations": [{"physicalLocation": {
                    "artifactLocation": {"uri": uri(path), "uriBaseId": "%SRCROOT%"},
                    "region": {
                        "startLine": start.line,
                        "startColumn": start.column,
                        "endLine": start.line,
                        "endColumn": end_column,
                    },
                }}],
                // GitHub's `upload-sarif` adds `primaryLocationLineHash`, and warns of a value that is not its own.
                "partialFingerprints": {"mutantId/v1": row.id},
                "properties": {
                    "operator": row.operator,
                    "utility": row.utility,
                    "priority": row.outcome.and_then(|outcome| outcome.priority),
                },
            })
        };
        let rules = [SURVIVED, NOT_COVERED].each_ref().map(descriptor);
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "mutility", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "columnKind": "utf16CodeUnits",
                "results": self.findings().into_iter().take(KEPT).map(result).collect::<Vec<_>>(),
            }],
        });
        write_value(out, &log)?;
        writeln!(out)
    }
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": rule.remedy},
        "defaultConfiguration": {"level": level(rule)},
        "properties": {"tags": ["testing"]},
    })
}

fn level(rule: &Rule) -> &'static str {
    if *rule == SURVIVED { "warning" } else { "note" }
}

/// A message in which nothing reads as a link, `[text](target)`, or as a placeholder, `{0}`.
fn literal(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}
