//! The formats that put undetected mutants on the lines of a pull request.

mod github;
mod gitlab;
mod markdown;
mod sarif;

use super::diff::Change;
use super::position::Position;
use super::result::by_method;
use super::style::{counted, printable};
use super::text::{Commands, short_name};
use super::words::{change_words, some_tests};
use super::{MutantRow, Report};
use crate::execute::Status;
use crate::mutate::Minor;

/// A kind of finding.
#[derive(PartialEq, Eq)]
struct Rule {
    id: &'static str,
    title: &'static str,
    meaning: &'static str,
    remedy: &'static str,
}

const SURVIVED: Rule = Rule {
    id: "surviving-mutant",
    title: "Surviving mutant",
    meaning: "Tests run this code, but all of them still pass when it is changed. A real fault here could go unnoticed.",
    remedy: "Add an input or an assertion that tells the changed code from the original.",
};

const NOT_COVERED: Rule = Rule {
    id: "uncovered-mutant",
    title: "Mutant not covered",
    meaning: "No test runs this code, so no change to it can be noticed.",
    remedy: "Add a test that runs this code and checks what it does.",
};

/// An undetected mutant, as a remark on one line.
struct Finding<'a> {
    row: MutantRow<'a>,
    /// How many more mutants of its method no test reaches, if none reaches this one.
    others: usize,
    rule: &'static Rule,
    /// From the repository's root.
    path: String,
    /// Where the change starts. A pull request hides a remark unless all its lines are in the diff.
    start: Position,
    /// The column after the change, or after the line if the change goes on.
    end_column: u32,
}

/// A part of a change that was not judged, as a remark on one line.
struct Gap {
    /// From the repository's root.
    path: String,
    line: u32,
    /// Printable sentences on one line.
    message: String,
}

impl Report {
    /// What a diff's run did not judge: the mutants without a verdict, marked at the best of them, and each skipped file.
    fn gaps(&self) -> Vec<Gap> {
        if self.extent.diff.is_none() {
            return Vec::new();
        }
        let gap = |file, line, message| Gap { path: self.origin.path_of(file), line, message };
        let unjudged = self.first_unjudged().zip(self.unjudged(None));
        let unjudged = unjudged.map(|(row, sentence)| gap(row.file, row.line, sentence + "."));
        let skipped = self.skipped.iter().map(|skipped| {
            let reason = printable(skipped.reason.lines().next().unwrap_or_default());
            gap(&skipped.file, 1, format!("This file was skipped, so none of its mutants was judged: {reason}."))
        });
        unjudged.into_iter().chain(skipped).collect()
    }

    /// The mutants that call for a test, in the order worth killing them. The best stands for all of a method that no test
    /// reaches. Changes to wording and hash values are left out.
    fn findings(&self) -> impl ExactSizeIterator<Item = Finding<'_>> {
        let wanted = self.to_kill().into_iter().filter(|row| row.minor().is_none_or(Minor::is_gated));
        let (survivors, uncovered): (Vec<_>, Vec<_>) = wanted.partition(|row| row.status() == Some(Status::Survived));
        let methods = by_method(&uncovered).into_iter().map(|rows| (*rows[0], rows.len() - 1));
        Vec::from_iter(survivors.into_iter().map(|row| (row, 0)).chain(methods)).into_iter().map(|(row, others)| {
            // An insertion has no text of its own to point at.
            let span = Some(Change::of(&row).span).filter(|span| span.start < span.end).unwrap_or(row.span);
            let start = Position::of(row.source, span.start);
            let end = span.end.min(row.source.line_span(start.line).end).max(span.start);
            Finding {
                rule: if row.status() == Some(Status::Survived) { &SURVIVED } else { &NOT_COVERED },
                path: self.origin.path_of(row.file),
                start,
                end_column: Position::of(row.source, end).column,
                row,
                others,
            }
        })
    }
}

impl Finding<'_> {
    /// Printable sentences on one line: the change, the tests that miss it, and how to learn more.
    fn message(&self, report: &Report, commands: &Commands) -> String {
        let Self { row, .. } = self;
        let tests = match row.outcome.map(|outcome| &outcome.covered_by[..]).unwrap_or_default() {
            [] => self.unreached(),
            tests => format!("Covered by {}", some_tests(report, tests, |name| name)),
        };
        let (change, method) = (change_words(row), short_name(row.method));
        format!("No test fails when {change} in {method}. {tests}.{} See `{}`.", self.minor(), commands.to_show(row.id))
    }

    fn unreached(&self) -> String {
        match self.others {
            0 => "No test reaches it".to_owned(),
            others => format!("No test reaches it, or {} of this method", counted(others, "other mutant")),
        }
    }

    /// A sentence after a space, or nothing.
    fn minor(&self) -> String {
        self.row.minor().map_or(String::new(), |minor| format!(" It is minor, as {}.", minor.reason()))
    }
}
