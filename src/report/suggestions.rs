//! The causes of undetected mutants and the tests that kill them: as text, as JSON and as a patch.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use super::MutantRow;
use super::json::write_value;
use super::patch::write_patch;
use crate::explain::{Suggestion, Suggestions, with_additions};
use crate::java::SourceFile;

impl<'s> Suggestions<'s> {
    /// Each file that gets tests, with its new text.
    pub(crate) fn files(&self) -> Vec<(&'s SourceFile, String)> {
        let mut files = BTreeMap::<&str, (&SourceFile, Vec<_>)>::new();
        for test in &self.tests {
            files.entry(test.source.path()).or_insert((test.source, Vec::new())).1.push(&test.addition);
        }
        files.into_values().map(|(source, additions)| (source, with_additions(source, &additions))).collect()
    }

    /// One patch with all tests.
    pub(crate) fn write_patch(&self, out: &mut dyn Write) -> io::Result<()> {
        self.files().into_iter().try_for_each(|(source, text)| write_patch(source, &text, out))
    }

    /// `rows` are the mutants that were explained.
    pub(crate) fn write_json(&self, rows: &[MutantRow<'_>], out: &mut dyn Write) -> io::Result<()> {
        let ids = || rows.iter().map(|row| row.id.to_string());
        let causes = BTreeMap::from_iter(ids().zip((0..).map(|at| self.cause(at).cause)));
        let evidence = BTreeMap::from_iter(ids().zip((0..).map(|at| self.cause(at).evidence)));
        let tried =
            ids().zip(&self.tried).zip(rows).filter(|(_, row)| self.killer(row).is_none()).map(|(pair, _)| pair);
        let test = |it: &Suggestion<'_>| json!({"kills": it.kills, "file": it.source.path(), "test": it.addition.name, "patch": it.patch()});
        let (tried, tests) = (BTreeMap::from_iter(tried), Vec::from_iter(self.tests.iter().map(test)));
        write_value(
            out,
            &json!({"schema": 1, "causes": causes, "evidence": evidence, "tried": tried, "suggestions": tests}),
        )?;
        writeln!(out)
    }

    pub(super) fn killer(&self, row: &MutantRow<'_>) -> Option<&Suggestion<'s>> {
        self.tests.iter().find(|test| test.kills.contains(&row.id))
    }
}

impl Suggestion<'_> {
    /// This test alone, against the file's decoded text.
    fn patch(&self) -> String {
        let decoded = SourceFile::from_text(self.source.path(), self.source.text());
        let mut patch = Vec::new();
        _ = write_patch(&decoded, &with_additions(self.source, &[&self.addition]), &mut patch);
        String::from_utf8_lossy(&patch).into_owned()
    }
}
