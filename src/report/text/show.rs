//! The view of one mutant: its diff, the reasons for its rank, and what the last run found.

use std::io::{self, Write};

use super::{Commands, Page, View, short_name};
use crate::execute::{NotRun, Status};
use crate::explain::Explained;
use crate::report::diff::Diff;
use crate::report::style::{Tone, grouped, printable, printable_lines};
use crate::report::words::{change_words, some_tests, status_words};
use crate::report::{MutantRow, Report, Why};

/// Unchanged lines on each side of the diff.
const CONTEXT: u32 = 3;
/// How many lines of each side of the diff are shown.
const LINES: usize = 40;
/// How many tests are named.
const TESTS: usize = 20;

/// Why a mutant ranks where it does.
pub(crate) struct Explanation {
    /// Its position in the ranking, from 0.
    pub(crate) position: usize,
    /// How many mutants were ranked.
    pub(crate) total: usize,
    pub(crate) why: Why,
}

impl View {
    /// Writes all that is known of one mutant.
    pub(crate) fn write_mutant(
        &self,
        row: &MutantRow,
        explanation: &Explanation,
        last_run: Option<&Report>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut page = Page { view: self, out };
        let diff = Diff::of(row, CONTEXT);
        writeln!(page.out, "{}\n", page.title(row))?;
        page.diff(&diff, LINES)?;
        writeln!(page.out)?;
        page.rank(row, explanation)?;
        writeln!(page.out)?;
        page.last_run(last_run, row)?;
        let (id, Commands { run, show, suggest, .. }) = (row.id, &self.commands);
        page.next(&[
            ("Get a test for it", format!("suggest{suggest} --mutant {id}")),
            ("Run it alone", format!("run{run} --mutant {id}")),
            ("Get it as a patch", format!("show {id}{show} --patch")),
        ])
    }
}

impl Page<'_> {
    fn rank(&mut self, row: &MutantRow, explanation: &Explanation) -> io::Result<()> {
        let Explanation { position, total, why } = explanation;
        self.heading("Rank", "")?;
        self.fact(
            "Utility",
            format_args!("{:.4}, number {} of {}", row.utility, grouped(position + 1), grouped(*total)),
        )?;
        self.fact("Operator", printable(row.operator))?;
        if let Some(reason) = row.suppressed {
            self.fact("Suppressed", printable(reason))?;
        }
        for (label, tone, reasons) in
            [("Raised by", Tone::Added, &why.raised), ("Lowered by", Tone::Removed, &why.lowered)]
        {
            for (number, (factor, words)) in reasons.iter().enumerate() {
                let factor = self.paint(tone, format!("×{factor:.2}"));
                self.fact(if number == 0 { label } else { "" }, format_args!("{factor}  {}", printable(words)))?;
            }
        }
        why.held_back.iter().try_for_each(|words| self.fact("Held back", words))
    }

    fn last_run(&mut self, last_run: Option<&Report>, row: &MutantRow) -> io::Result<()> {
        self.heading("Last run", "")?;
        let Some(report) = last_run else { return self.fact("Status", "unknown: there is no stored run") };
        let Some(found) = report.find_unchanged(row) else {
            let changed = report.mutants().any(|old| old.file == row.file && old.source.text() != row.source.text());
            let why = if changed { "the file has changed since" } else { "the last run did not have this mutant" };
            return self.fact("Status", format_args!("unknown: {why}"));
        };
        self.status(&found)?;
        let Some(outcome) = found.outcome else { return Ok(()) };
        if let Some(priority) = outcome.priority {
            self.fact("Priority", priority)?;
        }
        self.advice(report, &found)?;
        let others = report.undetected().into_iter().filter(|it| it.gap() == found.gap() && it.id != found.id);
        for (position, other) in others.take(TESTS).enumerate() {
            let words = format!("{}  line {}: {}", other.id, other.line, change_words(&other));
            self.fact(if position == 0 { "Same gap" } else { "" }, words)?;
        }
        for (label, tests) in [("Detected by", found.killers()), ("Covered by", &report.nearest_tests(&found))] {
            for (position, &test) in tests.iter().take(TESTS).enumerate() {
                self.fact(if position == 0 { label } else { "" }, printable(report.test_name(test)))?;
            }
            if tests.len() > TESTS {
                let more = format!("… and {} more, which the json format lists", grouped(tests.len() - TESTS));
                self.fact("", self.paint(Tone::Faint, more))?;
            }
        }
        let Some(test) = report.suggestion(row.id) else { return Ok(()) };
        writeln!(self.out)?;
        self.heading("Suggested test", "it pins what the code does today, so check that its expected value is right")?;
        self.test(&test.file, &test.lines)
    }

    fn advice(&mut self, report: &Report, row: &MutantRow) -> io::Result<()> {
        let Some(Explained { cause, evidence, test }) = report.cause(row.id) else { return Ok(()) };
        self.fact("Cause", format_args!("{}: {}", self.paint(Tone::Warning, cause.words()), printable(evidence)))?;
        test.iter().try_for_each(|it| {
            self.fact("Extend", format_args!("{} at {}:{}", short_name(&it.name), printable(&it.file), it.line))
        })
    }

    /// The status of a mutant, with a few of the tests behind it.
    pub(super) fn verdict(&mut self, report: &Report, row: &MutantRow) -> io::Result<()> {
        self.status(row)?;
        self.advice(report, row)?;
        match row.outcome {
            _ if !row.killers().is_empty() => self.fact("Detected by", some_tests(report, row.killers(), |name| name)),
            Some(it) if !it.covered_by.is_empty() => {
                self.fact("Covered by", some_tests(report, &report.nearest_tests(row), |name| name))
            }
            _ => Ok(()),
        }
    }

    fn status(&mut self, row: &MutantRow) -> io::Result<()> {
        let Some(outcome) = row.outcome else { return Ok(()) };
        let (name, meaning) = status_words(outcome.status);
        let tone = match outcome.status {
            Status::Killed | Status::Timeout | Status::Crashed => Tone::Good,
            Status::Survived | Status::NoCoverage => Tone::Bad,
            Status::NotRun(NotRun::Unselected | NotRun::OtherShard | NotRun::Suppressed) => Tone::Plain,
            Status::Invalid | Status::NotRun(_) => Tone::Warning,
        };
        let accepted = if row.accepted { ", and it is on the accepted list" } else { "" };
        self.fact("Status", format_args!("{}: {meaning}{accepted}", self.paint(tone, name)))?;
        outcome
            .detail
            .iter()
            .flat_map(|detail| detail.lines())
            .try_for_each(|line| self.fact("", printable_lines(line)))
    }
}
