//! The formats that put gaps on the lines of a pull request. They name no command, since a reviewer has no run to ask.

mod github;
mod gitlab;
mod markdown;
mod sarif;

use super::position::Position;
use super::style::{counted, printable};
use super::text::short_name;
use super::words::{some_tests, statement_words};
use super::{Gap, Report};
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

/// A gap, as a remark on one line.
struct Finding<'a> {
    gap: Gap<'a>,
    rule: &'static Rule,
    /// From the repository's root.
    path: String,
    /// Where the change starts. A pull request hides a remark unless all its lines are in the diff.
    start: Position,
    /// The column after the change, or after the line if the change goes on.
    end_column: u32,
}

/// A part of a change that was not judged, as a remark on one line.
struct Omission {
    /// From the repository's root.
    path: String,
    line: u32,
    /// Printable sentences on one line.
    message: String,
}

impl Report {
    /// What a diff's run did not judge: the mutants without a verdict, marked at the best of them, and each skipped file.
    fn omissions(&self) -> Vec<Omission> {
        if self.extent.diff.is_none() {
            return Vec::new();
        }
        let omission = |file, line, message| Omission { path: self.origin.path_of(file), line, message };
        let unjudged = self.first_unjudged().zip(self.unjudged(None));
        let unjudged = unjudged.map(|(row, sentence)| omission(row.file, row.line, sentence + "."));
        let skipped = self.skipped.iter().map(|skipped| {
            let reason = printable(skipped.reason.lines().next().unwrap_or_default());
            omission(&skipped.file, 1, format!("This file was skipped, so none of its mutants was judged: {reason}."))
        });
        unjudged.into_iter().chain(skipped).collect()
    }

    /// The gaps that call for a test. Changes to wording and hash values are left out.
    fn findings(&self) -> Vec<Finding<'_>> {
        let wanted = self.to_kill().into_iter().filter(|row| row.minor().is_none_or(Minor::is_gated));
        let gaps = self.gaps_among(wanted).into_iter().map(|gap| {
            let (row, span) = (gap.first(), gap.first().changed_span());
            let start = Position::of(row.source, span.start);
            let end = span.end.min(row.source.line_span(start.line).end).max(span.start);
            Finding {
                rule: if gap.is_covered() { &SURVIVED } else { &NOT_COVERED },
                path: self.origin.path_of(row.file),
                start,
                end_column: Position::of(row.source, end).column,
                gap,
            }
        });
        gaps.collect()
    }

    /// Such as "2 gaps opened, 1 gap closed", if the run was compared with its base.
    fn outcome_words(&self, opened: usize) -> Option<String> {
        let opened = if opened == 0 { "no gap".to_owned() } else { counted(opened, "gap") };
        self.comparison.as_ref().map(|_| match self.closed_gaps() {
            0 => format!("{opened} opened"),
            closed => format!("{opened} opened, {} closed", counted(closed, "gap")),
        })
    }
}

impl Finding<'_> {
    /// Printable sentences on one line: the change, why no test notices it, and the test that would.
    fn message(&self, report: &Report) -> String {
        let (row, plain) = (self.gap.first(), |text: String| text);
        let test = self.gap.test.map(|test| {
            let lines =
                Vec::from_iter(test.lines.iter().map(|line| line.trim()).filter(|it| !it.starts_with("import ")));
            format!(" This test in {} would: `{}`", printable(&test.file), printable(&lines.join(" ")))
        });
        let (change, method, remarks) =
            (statement_words(row), short_name(row.method), self.remarks(report, plain, plain));
        format!("No test fails when {change} in {method}. {remarks}{}", test.unwrap_or_default())
    }

    /// Sentences on the cause and the size of the gap. The user's text in them passes through `name` or `evidence`.
    fn remarks(&self, report: &Report, name: impl Fn(String) -> String, evidence: impl Fn(String) -> String) -> String {
        let (row, others) = (self.gap.first(), self.gap.rows.len() - 1);
        let cause = match self.gap.cause {
            _ if !self.gap.is_covered() => "No test reaches it.".to_owned(),
            Some(it) => format!("Cause: {}.", evidence(printable(&it.sentence()).into_owned())),
            None => format!("Covered by {}.", some_tests(report, &report.nearest_tests(row), name)),
        };
        let sentences = [
            self.gap.is_lost().then(|| "A test noticed this before the change.".to_owned()),
            Some(cause),
            (others > 0).then(|| format!("The gap has {}.", counted(others, "more mutant"))),
            row.minor().map(|minor| format!("It is minor, as {}.", minor.reason())),
        ];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}
