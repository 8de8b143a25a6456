//! The view of a run that follows a saved file: how it differs from the run before.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::run::TOP;
use super::{Page, View};
use crate::execute::Status;
use crate::report::style::Tone;
use crate::report::words::{change_words, some_tests};
use crate::report::{Gap, MutantRow, Report};

impl View {
    pub(crate) fn write_changes(&self, report: &Report, last: &Report, out: &mut dyn Write) -> io::Result<()> {
        Page { view: self, out }.changes(report, last)
    }
}

impl Page<'_> {
    fn changes(&mut self, report: &Report, last: &Report) -> io::Result<()> {
        let top = self.view.top.unwrap_or(TOP);
        let undetected = FxHashSet::from_iter(last.undetected().iter().map(|row| row.id));
        let is_gained = |row: &MutantRow| undetected.contains(&row.id) && row.status().is_some_and(Status::is_detected);
        let gained = Vec::from_iter(report.mutants().filter(is_gained));
        if !gained.is_empty() {
            self.gained(report, &gained, top)?;
        }

        let shown = report.to_kill().into_iter().filter(|row| row.minor().is_none() || top == usize::MAX);
        let (mut old, new): (Vec<_>, Vec<_>) = shown.partition(|row| undetected.contains(&row.id));
        let known = FxHashSet::from_iter(last.tests().iter().map(|test| &*test.name));
        old.retain(|row| {
            row.outcome.iter().flat_map(|it| &it.covered_by).any(|&test| !known.contains(report.test_name(test)))
        });
        let is_same = gained.is_empty() && old.is_empty() && new.is_empty();
        let (survivors, uncovered): (Vec<Gap>, Vec<Gap>) =
            report.gaps_among(new).into_iter().partition(Gap::is_covered);
        let lists = [
            ("New survivors", "no test notices these changes", survivors),
            ("Still surviving", "a new test reaches these, and does not notice them", report.gaps_among(old)),
        ];
        for (title, note, gaps) in lists.iter().filter(|list| !list.2.is_empty()) {
            self.heading(title, note)?;
            self.survivors(report, gaps, top)?;
        }
        if !uncovered.is_empty() {
            self.uncovered(&uncovered, top)?;
        }
        self.heading("Summary", if is_same { "no gap has opened or closed" } else { "" })?;
        self.counts(&report.summary().run.unwrap_or_default(), report.score_note())
    }

    fn gained(&mut self, report: &Report, rows: &[MutantRow], top: usize) -> io::Result<()> {
        self.heading("Now detected", "")?;
        for row in rows.iter().take(top) {
            let killers = Some(row.killers()).filter(|it| !it.is_empty());
            let killers = killers.map(|it| format!(", by {}", some_tests(report, it, |name| name))).unwrap_or_default();
            writeln!(self.out, "\n     {}", self.title(row))?;
            writeln!(self.out, "     {}{killers}", self.paint(Tone::Good, change_words(row)))?;
        }
        if rows.len() > top {
            self.more(rows.len() - top)?;
        }
        writeln!(self.out)
    }
}
