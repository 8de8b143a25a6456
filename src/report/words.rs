//! The wording that several formats share.

use super::diff::{Change, shortened};
use super::style::{counted, printable};
use super::text::short_name;
use super::{Changed, MutantRow, Report};
use crate::execute::{NotRun, Status, TestIndex};

/// Characters quoted of a mutant's old text, and of its new.
const QUOTED: usize = 80;

impl Report {
    /// The sentences without which a reader would misjudge the counts. They hold none of the user's text.
    pub(super) fn notes(&self) -> Vec<String> {
        let summary = self.summary();
        let counts = summary.run.unwrap_or_default();
        let tally = |count, words: &str| (count > 0).then(|| format!("{words}: {}.", counted(count, "mutant")));
        let scope = match summary.diff.filter(|_| counts.score.is_none()) {
            Some(Changed::Lines) => Some("Only the changed lines and the code in their reach are mutated.".to_owned()),
            Some(Changed::Tests) => Some("Only what the changed tests cover is mutated.".to_owned()),
            Some(Changed::LinesAndTests) => {
                Some("Only the changed lines and what the changed tests cover are mutated.".to_owned())
            }
            None => counts.score.and_then(|_| self.score_note()).map(|note| format!("This is the score {note}.")),
        };
        let notes = [
            scope,
            self.unjudged(None).map(|sentence| sentence + "."),
            tally(counts.accepted, "Undetected, but on the accepted list"),
            tally(summary.suppressed, "Suppressed").filter(|_| !self.is_run()),
        ];
        let capitalized = |note: String| {
            let mut rest = note.chars();
            rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
        };
        notes.into_iter().flatten().chain(self.comparison_notes().into_iter().map(capitalized)).collect()
    }
}

/// A status in a word or two, and what it means.
pub(super) fn status_words(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Killed => ("killed", "a test fails"),
        Status::Timeout => ("timed out", "a test does not end"),
        Status::Crashed => ("crashed", "the JVM exits or runs out of memory"),
        Status::Survived => ("survived", "every test that reaches it passes"),
        Status::NoCoverage => ("not covered", "no test reaches it"),
        Status::Invalid => ("invalid", "it does not compile"),
        Status::NotRun(NotRun::Unselected) => ("not run", "it was not selected"),
        Status::NotRun(NotRun::OtherShard) => ("not run", "it belongs to another shard"),
        Status::NotRun(NotRun::Suppressed) => ("not run", "it is suppressed"),
        Status::NotRun(NotRun::OutOfTime) => ("not run", "the time budget was spent first"),
        Status::NotRun(NotRun::Interrupted) => ("not run", "the run was interrupted"),
        Status::NotRun(NotRun::MissingTests) => {
            ("not run", "only tests that mutility left out or set aside could reach it")
        }
        Status::NotRun(NotRun::Rewritten) => ("not run", "the build rewrites its class after javac"),
    }
}

/// What a mutant does, on one printable line: "`a < b` becomes `a <= b`".
pub(super) fn change_words(row: &MutantRow) -> String {
    let Change { old, new, .. } = Change::of(row);
    let fits = row.original.len().max(row.replacement.len()) <= QUOTED;
    let quote = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().take(QUOTED).collect();
        printable(&shortened(&words.join(" "), QUOTED)).into_owned()
    };
    let [old, new] = if fits { [row.original, row.replacement] } else { [old, new] }.map(quote);
    match (old.is_empty(), new.is_empty()) {
        (_, true) => format!("`{old}` is removed"),
        (true, false) => format!("`{new}` is inserted"),
        (false, false) => format!("`{old}` becomes `{new}`"),
    }
}

/// The same with the whole statement, unless that is too long to read on one line.
pub(super) fn statement_words(row: &MutantRow) -> String {
    match row.statements().map(|text| printable(&text).into_owned()) {
        [old, new] if old.len().max(new.len()) > 3 * QUOTED || new.is_empty() || new == ";" => change_words(row),
        [old, new] => format!("`{old}` becomes `{new}`"),
    }
}

impl MutantRow<'_> {
    /// Its statement on one line, without the mutant and with it.
    pub(super) fn statements(&self) -> [String; 2] {
        let (text, Self { span, statement, .. }) = (self.source.text(), self);
        let (before, after) = (statement.start.min(span.start) as usize, statement.end.max(span.end) as usize);
        [self.original, self.replacement].map(|middle| {
            let whole = [&text[before..span.start as usize], middle, &text[span.end as usize..after]].concat();
            Vec::from_iter(whole.lines().map(str::trim).filter(|line| !line.is_empty())).join(" ")
        })
    }
}

/// `A#x, B#y and 3 more`, with each printable name passed through `quote`.
pub(super) fn some_tests(report: &Report, tests: &[TestIndex], quote: impl Fn(String) -> String) -> String {
    const NAMED: usize = 2;
    let name = |&test| quote(shortened(&short_name(report.test_name(test)), QUOTED));
    let names: Vec<_> = tests.iter().take(NAMED).map(name).collect();
    let more = tests.len() - names.len();
    names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}
