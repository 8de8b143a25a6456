//! The view of a ranking: one line for each mutant.

use std::io;

use super::{Commands, Page};
use crate::report::diff::{Change, ending, in_brief, shortened};
use crate::report::style::{Tone, grouped, printable};
use crate::report::{MutantRow, Report};

/// How many mutants are listed when no budget or threshold has chosen some.
const TOP: usize = 20;
/// Characters shown of the old text and of the new.
const CHANGED: usize = 30;
/// Characters shown before the change and after it.
const AROUND: usize = 20;

impl Page<'_> {
    pub(super) fn ranking(&mut self, report: &Report) -> io::Result<()> {
        let summary = report.summary();
        let chosen = summary.selected + summary.suppressed < summary.mutants;
        let top = self.view.top.unwrap_or(if chosen { usize::MAX } else { TOP });
        let rows = report.mutants().filter(|row| row.selected).take(top);
        let place = |row: &MutantRow| format!("{}:{}", printable(row.file), row.line);
        if let Some(first) = rows.clone().next() {
            let id_width = first.id.to_string().len();
            let place_width = rows.clone().map(|row| place(&row).chars().count()).max().unwrap_or(0).min(72);
            let header = format!("utility  {:<id_width$}  {:<place_width$}  change", "id", "place");
            writeln!(self.out, "{}", self.paint(Tone::Faint, header))?;
            for row in rows {
                let (id, place, change) = (self.paint(Tone::Accent, row.id), place(&row), self.change(&row));
                writeln!(self.out, "{:>7.4}  {id}  {place:<place_width$}  {change}", row.utility)?;
            }
            if summary.selected > top {
                let more = format!("… and {} more; --top all lists them", grouped(summary.selected - top));
                writeln!(self.out, "{}", self.paint(Tone::Faint, more))?;
            }
            writeln!(self.out)?;
        }
        self.summary(report)?;

        let Some(best) = report.mutants().find(|row| row.suppressed.is_none()) else { return Ok(()) };
        let Commands { run, show, .. } = &self.view.commands;
        self.next(&[
            ("See why the first ranks high", format!("show {}{show}", best.id)),
            ("Run the best tenth", format!("run{run} --budget 10%")),
        ])
    }

    /// `if (a «< → <=» b) {`: the change on one line, with a little of the code around it.
    fn change(&self, row: &MutantRow) -> String {
        let Change { lead, old, new, trail, .. } = Change::of(row);
        let space = |edge: Option<char>| if edge.is_some_and(char::is_whitespace) { " " } else { "" };
        let (before, after) =
            (space(old.chars().chain(new.chars()).next()), space(old.chars().chain(new.chars()).next_back()));
        let [old, new] = [old, new].map(|text| printable(&in_brief(text, CHANGED)).into_owned());
        let [lead, trail] = [ending(lead.trim_start(), AROUND), shortened(trail.trim_end(), AROUND)]
            .map(|text| printable(&text.replace('\t', " ")).into_owned());
        let [open, arrow, close] = ["«", "→", "»"].map(|mark| self.paint(Tone::Faint, mark));
        let (old, new) = (self.paint(Tone::Removed, old), self.paint(Tone::Added, new));
        format!("{lead}{before}{open}{old} {arrow} {new}{close}{after}{trail}")
    }
}
