//! The summary that ends the views of a ranking and of a run.

use std::io;

use super::Page;
use crate::report::style::{Tone, counted, grouped, printable};
use crate::report::{Changed, Counts, Report};

impl Page<'_> {
    pub(super) fn summary(&mut self, report: &Report) -> io::Result<()> {
        let summary = report.summary();
        self.heading("Summary", "")?;
        let mut mutants = format!("{} in {}", grouped(summary.mutants), counted(summary.files, "file"));
        mutants += match summary.diff {
            Some(Changed::Lines) if !report.has_only_changed_lines() => " on changed lines, or in reach of the change",
            Some(Changed::Lines) => " on changed lines",
            Some(Changed::Tests) => " that changed tests cover or covered",
            Some(Changed::LinesAndTests) if report.is_run() => {
                " on changed lines, or that changed tests cover or covered"
            }
            Some(Changed::LinesAndTests) => " on changed lines",
            None => "",
        };
        if summary.suppressed > 0 {
            mutants += &format!(", {} suppressed", grouped(summary.suppressed));
        }
        if let Some(shard) = summary.shard {
            mutants += &format!(", {} selected for shard {shard}", grouped(summary.selected));
        } else if summary.selected + summary.suppressed < summary.mutants {
            mutants += &format!(", {} selected", grouped(summary.selected));
        }
        self.fact("Mutants", mutants)?;
        let filtered: Vec<_> = summary.filtered.iter().map(|(name, &count)| (count, name.as_str())).collect();
        self.breakdown("Filtered", Tone::Plain, &filtered)?;
        for (position, skipped) in summary.skipped.iter().enumerate() {
            let file = self.paint(Tone::Warning, printable(&skipped.file));
            let reason = printable(skipped.reason.lines().next().unwrap_or_default());
            self.fact(if position == 0 { "Skipped" } else { "" }, format_args!("{file}: {reason}"))?;
        }
        summary.run.map_or(Ok(()), |counts| self.counts(&counts, report.score_note()))?;
        if let Some(base) = &summary.base {
            self.breakdown("Worse", Tone::Bad, &[(base.new, "new and undetected"), (base.lost, "no longer detected")])?;
            self.breakdown("Better", Tone::Good, &[(base.gained, "newly detected")])?;
            self.breakdown(
                "Unchanged",
                Tone::Plain,
                &[(base.comparison.held, "more in reach of the change lost no kill")],
            )?;
            for (position, note) in report.comparison_notes().into_iter().enumerate() {
                self.fact(if position == 0 { "Base" } else { "" }, printable(&note))?;
            }
        }
        self.outlook(&summary)
    }

    pub(super) fn counts(&mut self, counts: &Counts, note: Option<String>) -> io::Result<()> {
        let detected = [(counts.killed, "killed"), (counts.timeout, "timed out"), (counts.crashed, "crashed")];
        self.breakdown("Detected", Tone::Good, &detected)?;
        let undetected = [(counts.survived, "survived"), (counts.no_coverage, "not covered")];
        self.breakdown("Undetected", Tone::Bad, &undetected)?;
        self.breakdown("Accepted", Tone::Plain, &[(counts.accepted, "of the undetected")])?;
        self.breakdown("Invalid", Tone::Plain, &[(counts.invalid, "did not compile")])?;
        let unfinished = [
            (counts.out_of_time, "out of time"),
            (counts.interrupted, "interrupted"),
            (counts.withheld, "not testable as in the build"),
        ];
        self.breakdown("Not run", Tone::Warning, &unfinished)?;

        let Some(score) = counts.score_text() else { return self.fact("Score", "none, as no mutant was tested") };
        let score = self.paint(Tone::Strong, score);
        let note = note.map(|note| format!(" {}", self.paint(Tone::Faint, note))).unwrap_or_default();
        self.fact("Score", format_args!("{score}{note}"))
    }

    /// A total and its parts, unless it is zero.
    fn breakdown(&mut self, label: &str, tone: Tone, parts: &[(usize, &str)]) -> io::Result<()> {
        let parts: Vec<_> = parts.iter().filter(|(count, _)| *count > 0).collect();
        let total = self.paint(tone, grouped(parts.iter().map(|(count, _)| count).sum()));
        match parts[..] {
            [] => Ok(()),
            [(_, name)] => self.fact(label, format_args!("{total} {}", printable(name))),
            _ => {
                let parts: Vec<_> = parts.iter().map(|(count, name)| format!("{} {name}", grouped(*count))).collect();
                self.fact(label, format_args!("{total} ({})", printable(&parts.join(", "))))
            }
        }
    }
}
