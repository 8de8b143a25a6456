//! The view of a ranking: one line for each mutant.

use std::io;

use super::{Commands, Page};
use crate::report::diff::{changed_parts, shortened};
use crate::report::style::{Tone, grouped, printable};
use crate::report::{Report, Row};

/// How many mutants are listed when no budget or threshold has chosen some.
const TOP: usize = 20;
/// Characters shown of each side of a change.
const WIDTH: usize = 40;

impl Page<'_> {
    pub(super) fn ranking(&mut self, report: &Report) -> io::Result<()> {
        let summary = report.summary();
        let top = self.view.top.unwrap_or(if summary.selected < summary.mutants { usize::MAX } else { TOP });
        let rows = report.mutants().filter(|row| row.selected).take(top);
        let place = |row: &Row| format!("{}:{}", printable(row.file), row.line);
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
        self.summary(&summary)?;

        let Some(best) = report.mutants().next() else { return Ok(()) };
        let Commands { run, show, .. } = &self.view.commands;
        self.next(&[
            ("See why the first ranks high", format!("show {}{show}", best.id)),
            ("Run the best tenth", format!("run{run} --budget 10%")),
        ])
    }

    /// `a < b → a <= b` on one line, starting near the change if the text is long.
    fn change(&self, row: &Row) -> String {
        let (old, new) = changed_parts(row.original, row.replacement);
        let lead = &row.original[..old.start];
        let long = row.original.len().max(row.replacement.len()) > WIDTH;
        let skip = lead.char_indices().nth_back(WIDTH / 3).filter(|_| long).map_or(0, |(at, _)| at);
        let [old, new] = [&row.original[skip..], &row.replacement[skip.min(new.start)..]].map(|text| {
            let words: Vec<&str> = text.split_whitespace().take(WIDTH).collect();
            let text = if words.is_empty() && skip == 0 { "(nothing)".to_owned() } else { words.join(" ") };
            format!("{}{}", if skip > 0 { "…" } else { "" }, printable(&shortened(&text, WIDTH)))
        });
        let arrow = self.paint(Tone::Faint, "→");
        format!("{}  {arrow}  {}", self.paint(Tone::Removed, old), self.paint(Tone::Added, new))
    }
}
