//! The view of one mutant: its diff, the reasons for its rank, and what the last run found.

use std::io::{self, Write};

use super::{Commands, Page, View, some_tests};
use crate::execute::{NotRun, Status};
use crate::model::Reason;
use crate::rank::Crowding;
use crate::report::diff::Diff;
use crate::report::style::{Tone, counted, grouped, printable, printable_lines};
use crate::report::{Report, Row};

/// Unchanged lines on each side of the diff.
const CONTEXT: u32 = 3;
/// How many lines of each side of the diff are shown.
const LINES: usize = 40;
/// How many reasons are given in each direction.
const REASONS: usize = 4;
/// A weaker reason would read as ×1.00.
const LEAST_EFFECT: f32 = 0.005;
/// How many tests are named.
const TESTS: usize = 20;

/// Why a mutant ranks where it does.
pub(crate) struct Explanation {
    /// Its position in the ranking, from 0.
    pub(crate) position: usize,
    /// How many mutants were ranked.
    pub(crate) total: usize,
    /// Strongest first.
    pub(crate) reasons: Vec<Reason>,
    pub(crate) crowding: Crowding,
}

impl View {
    /// Writes all that is known of one mutant.
    pub(crate) fn write_mutant(
        &self,
        row: &Row,
        explanation: &Explanation,
        last_run: Option<&Report>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut page = Page { view: self, out };
        let diff = Diff::of(row, CONTEXT);
        writeln!(page.out, "{}\n", page.title(row, &diff))?;
        page.diff(&diff, LINES)?;
        writeln!(page.out)?;
        page.rank(row, explanation)?;
        writeln!(page.out)?;
        page.last_run(last_run, row)?;
        let (id, Commands { run, show, .. }) = (row.id, &self.commands);
        page.next(&[
            ("Run it alone", format!("run{run} --mutant {id}")),
            ("Get it as a patch", format!("show {id}{show} --patch")),
        ])
    }
}

impl Page<'_> {
    fn rank(&mut self, row: &Row, explanation: &Explanation) -> io::Result<()> {
        let Explanation { position, total, reasons, crowding } = explanation;
        self.heading("Rank", "")?;
        self.fact(
            "Utility",
            format_args!("{:.4}, number {} of {}", row.utility, grouped(position + 1), grouped(*total)),
        )?;
        self.fact("Operator", printable(row.operator))?;
        if let Some(reason) = row.suppressed {
            self.fact("Suppressed", printable(reason))?;
        }
        let sides = [("Raised by", Tone::Added, true), ("Lowered by", Tone::Removed, false)];
        for (label, tone, raises) in sides {
            let telling = reasons.iter().filter(|reason| (reason.factor - 1.0).abs() >= LEAST_EFFECT);
            let side = telling.filter(|reason| (reason.factor > 1.0) == raises);
            for (number, reason) in side.take(REASONS).enumerate() {
                let (factor, words) =
                    (self.paint(tone, format!("×{:.2}", reason.factor)), printable(&reason.description));
                self.fact(if number == 0 { label } else { "" }, format_args!("{factor}  {words}"))?;
            }
        }
        let places =
            [(crowding.expression, "expression"), (crowding.statement, "statement"), (crowding.method, "method")];
        match places.into_iter().find(|(count, _)| *count > 0) {
            Some((count, place)) => {
                let better = counted(count, "better mutant");
                self.fact("Held back", format_args!("by {better} of the same {place}, as one test often kills both"))
            }
            None => Ok(()),
        }
    }

    fn last_run(&mut self, last_run: Option<&Report>, row: &Row) -> io::Result<()> {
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
        for (label, tests) in [("Detected by", found.killers()), ("Covered by", &outcome.covered_by)] {
            for (position, &test) in tests.iter().take(TESTS).enumerate() {
                self.fact(if position == 0 { label } else { "" }, printable(report.test_name(test)))?;
            }
            if tests.len() > TESTS {
                let more = format!("… and {} more, which the json format lists", grouped(tests.len() - TESTS));
                self.fact("", self.paint(Tone::Faint, more))?;
            }
        }
        Ok(())
    }

    /// The status of a mutant, with a few of the tests behind it.
    pub(super) fn verdict(&mut self, report: &Report, row: &Row) -> io::Result<()> {
        self.status(row)?;
        match row.outcome {
            _ if !row.killers().is_empty() => self.fact("Detected by", some_tests(report, row.killers())),
            Some(it) if !it.covered_by.is_empty() => self.fact("Covered by", some_tests(report, &it.covered_by)),
            _ => Ok(()),
        }
    }

    fn status(&mut self, row: &Row) -> io::Result<()> {
        let Some(outcome) = row.outcome else { return Ok(()) };
        let (tone, name, meaning) = match outcome.status {
            Status::Killed => (Tone::Good, "killed", "a test fails"),
            Status::Timeout => (Tone::Good, "timed out", "a test does not end"),
            Status::Crashed => (Tone::Good, "crashed", "the JVM exits or runs out of memory"),
            Status::Survived => (Tone::Bad, "survived", "every test that reaches it passes"),
            Status::NoCoverage => (Tone::Bad, "not covered", "no test reaches it"),
            Status::Invalid => (Tone::Warning, "invalid", "it does not compile"),
            Status::NotRun(NotRun::Unselected) => (Tone::Plain, "not run", "it was not selected"),
            Status::NotRun(NotRun::OtherShard) => (Tone::Plain, "not run", "it belongs to another shard"),
            Status::NotRun(NotRun::Suppressed) => (Tone::Plain, "not run", "it is suppressed"),
            Status::NotRun(NotRun::OutOfTime) => (Tone::Warning, "not run", "the time budget was spent first"),
            Status::NotRun(NotRun::Interrupted) => (Tone::Warning, "not run", "the run was interrupted"),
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
