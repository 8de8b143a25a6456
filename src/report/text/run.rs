//! The view of a run: the survivors to kill first, and the code that no test reaches.

use std::io;

use super::{Commands, Page, short_name};
use crate::execute::{Status, Verdict};
use crate::report::diff::Diff;
use crate::report::style::{Tone, counted, grouped, printable};
use crate::report::words::{change_words, some_tests};
use crate::report::{Gap, MutantRow, Report};

/// How many gaps that tests reach, and how many that they do not, are listed.
pub(super) const TOP: usize = 10;
/// How many more mutants of a gap are named.
const OTHERS: usize = 2;
/// How many confined mutants are listed.
const REFUSED: usize = 3;
/// How many lines of each side of a diff are shown.
const LINES: usize = 4;

impl Page<'_> {
    pub(super) fn run(&mut self, report: &Report) -> io::Result<()> {
        let top = self.view.top.unwrap_or(TOP);
        let (folded, shown): (Vec<MutantRow>, Vec<MutantRow>) =
            report.to_kill().into_iter().partition(|row| row.minor().is_some() && top != usize::MAX);
        let (survivors, uncovered): (Vec<Gap>, Vec<Gap>) =
            report.gaps_among(shown).into_iter().partition(Gap::is_covered);
        if !survivors.is_empty() {
            self.heading("Survivors", "no test notices these changes; the first is the most worth a test")?;
            self.survivors(report, &survivors, top)?;
        }
        if !uncovered.is_empty() {
            self.uncovered(&uncovered, top)?;
        }
        if !folded.is_empty() {
            let note = format!(
                "{} that few would write a test for, as in wording or hash codes",
                counted(folded.len(), "undetected mutant")
            );
            self.heading("Minor", &note)?;
            writeln!(self.out)?;
        }
        self.refused(report)?;
        let summary = report.summary();
        self.summary(report)?;

        let Commands { run, show, report: again, suggest, .. } = &self.view.commands;
        let mut steps = Vec::new();
        if let Some(first) = survivors.first().or(uncovered.first()).map(Gap::first) {
            steps.push(("Look closer", format!("show {}{show}", first.id)));
            steps.push(("Get tests", format!("suggest{suggest}")));
            steps.push(("Add a test, then", format!("run{run} --mutant {}", first.id)));
        } else if summary.run.is_some_and(|counts| {
            counts.complete && counts.not_run > counts.other_shard + counts.withheld + summary.suppressed
        }) {
            let more = (2 * summary.selected).clamp(summary.mutants.div_ceil(10), summary.mutants);
            steps.push(("Try more mutants", format!("run{run} --budget {more}")));
        }
        if summary.shard.is_some() {
            steps.push(("Join the shards", "merge shard-*.json".to_owned()));
        }
        if survivors.len().max(uncovered.len()) > top || !folded.is_empty() {
            steps.push(("See the rest", format!("report{again} --top all")));
        }
        self.next(&steps)
    }

    /// The verdicts of mutants that the user named.
    pub(super) fn recheck(&mut self, report: &Report) -> io::Result<()> {
        for (position, row) in report.mutants().filter(|row| row.selected).enumerate() {
            writeln!(self.out, "{}{}", if position > 0 { "\n" } else { "" }, self.title(&row))?;
            self.diff(&Diff::of(&row, 0), LINES)?;
            writeln!(self.out)?;
            self.verdict(report, &row)?;
        }
        let Commands { report: again, accept, .. } = &self.view.commands;
        let mut steps = vec![("See what is left", format!("report{again}"))];
        if let Some(left) = report.to_kill().first() {
            steps.push(("If no test can kill it", format!("accept{accept} --gap {} --reason equivalent", left.id)));
        }
        self.next(&steps)
    }

    pub(super) fn survivors(&mut self, report: &Report, survivors: &[Gap], top: usize) -> io::Result<()> {
        for (number, gap) in (1..).zip(survivors.iter().take(top)) {
            let row = gap.first();
            writeln!(self.out, "\n{number:>3}. {}", self.title(row))?;
            self.diff(&Diff::of(row, 0), LINES)?;
            let mut notes = Vec::new();
            match gap.cause {
                Some(cause) => self.cause(cause)?,
                None => {
                    notes.push(format!("covered by {}", some_tests(report, &report.nearest_tests(row), |name| name)))
                }
            }
            notes.extend(gap.is_lost().then(|| "a test noticed this before the change".to_owned()));
            notes.extend(row.minor().map(|minor| format!("minor: {}", minor.reason())));
            notes.extend(gap.test.map(|test| format!("the suggested test {} kills it", short_name(&test.name))));
            let shown = if top == usize::MAX { top } else { OTHERS };
            let other = |row: &MutantRow| format!("also {}  line {}: {}", row.id, row.line, change_words(row));
            notes.extend(gap.rows[1..].iter().take(shown).map(other));
            let rest = (gap.rows.len() - 1).saturating_sub(shown);
            notes.extend((rest > 0).then(|| format!("and {} of this gap", counted(rest, "more mutant"))));
            notes.iter().try_for_each(|note| writeln!(self.out, "     {}", self.paint(Tone::Faint, note)))?;
        }
        writeln!(self.out)?;
        if survivors.len() > top {
            self.more(survivors.len() - top)?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    pub(super) fn uncovered(&mut self, methods: &[Gap], top: usize) -> io::Result<()> {
        self.heading("Not covered", "no test reaches these lines")?;
        writeln!(self.out)?;
        for gap @ Gap { rows, .. } in methods.iter().take(top) {
            let mut lines: Vec<u32> = rows.iter().map(|row| row.line).collect();
            lines.sort_unstable();
            lines.dedup();
            let mut extent = counted(rows.len(), "mutant");
            if let [first, .., last] = lines[..] {
                extent += &format!(" in lines {first}–{last}");
            }
            extent += if gap.first().minor().is_some() { ", minor" } else { "" };
            extent += if gap.is_lost() { ", tested before the change" } else { "" };
            writeln!(self.out, "     {}  {}", self.title(gap.first()), self.paint(Tone::Faint, extent))?;
        }
        if methods.len() > top {
            self.more(methods.len() - top)?;
        }
        writeln!(self.out)
    }

    /// The mutants whose tests were kept from changing something.
    fn refused(&mut self, report: &Report) -> io::Result<()> {
        let ran = report.mutants().filter(|row| row.status() != Some(Status::Invalid));
        let refusals =
            ran.filter_map(|row| Some((row, row.outcome?.detail.as_deref()?.split(Verdict::NOT_MET).next()?)));
        let rows = Vec::from_iter(refusals.map(|(row, text)| (row, text.trim_end())).filter(|it| !it.1.is_empty()));
        if rows.is_empty() {
            return Ok(());
        }
        let top = self.view.top.unwrap_or(REFUSED);
        self.heading("Confined", "these mutants would have changed something outside their copy of the project")?;
        for (row, detail) in rows.iter().take(top) {
            let place = self.paint(Tone::Strong, format!("{}:{}", printable(row.file), row.line));
            writeln!(self.out, "\n     {}  {place}", self.paint(Tone::Accent, row.id))?;
            writeln!(self.out, "     {}", self.paint(Tone::Faint, printable(detail)))?;
        }
        writeln!(self.out)?;
        if rows.len() > top {
            self.more(rows.len() - top)?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    pub(super) fn more(&mut self, count: usize) -> io::Result<()> {
        writeln!(self.out, "     {}", self.paint(Tone::Faint, format!("… and {} more", grouped(count))))
    }
}
