//! The `text` format of a localization, for people.

use std::io::{self, Write};

use similar::{ChangeTag, TextDiff};

use crate::localize::{CandidateFix, Level, Localization, Place, Progress};
use crate::report::style::{Palette, Tone, counted, grouped, printable};
use crate::report::text::short_name;

const USUAL_PLACES: usize = 10;
const PLACES_OF_A_CAUSE: usize = 3;
const TESTS_SHOWN: usize = 5;
/// Only the first places are shown with their code and all their evidence, unless more are asked for.
const IN_FULL: usize = 5;
const LONGEST_LINE: usize = 120;

impl Localization {
    /// Writes the `text` format, with `top` places or the usual number.
    pub(crate) fn write_text(&self, palette: Palette, top: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
        if self.failing_tests.is_empty() {
            let passing = counted(self.passing_tests, "test");
            return writeln!(out, "No test fails ({passing} ran), so there is no fault to localize.");
        }
        let failing = counted(self.failing_tests.len(), "failing test");
        if self.causes.is_empty() {
            self.write_ranking(&failing, &self.fixes, palette, top, out)?;
        } else {
            writeln!(out, "The {failing} seem to have {} causes, which are ranked apart.", self.causes.len())?;
        }
        for (number, cause) in (1..).zip(&self.causes) {
            let title = format!("Cause {number}: {}", counted(cause.failing_tests.len(), "failing test"));
            let is_own =
                |fix: &&CandidateFix| fix.failing_tests.iter().eq(cause.failing_tests.iter().map(|it| &it.name));
            let fixes = Vec::from_iter(self.fixes.iter().filter(is_own).cloned());
            writeln!(out)?;
            cause.write_ranking(&title, &fixes, palette, top.or(Some(PLACES_OF_A_CAUSE)), out)?;
        }
        if !self.progress.complete {
            let note = "Stopped early: this is the best ranking so far. A longer --budget refines it.";
            writeln!(out, "\n{}", palette.paint(Tone::Warning, note))?;
        }
        Ok(())
    }

    /// The failing tests under this `title`, their first places, and their `fixes`.
    fn write_ranking(
        &self,
        title: &str,
        fixes: &[CandidateFix],
        palette: Palette,
        top: Option<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "{}", palette.paint(Tone::Strong, title))?;
        for test in self.failing_tests.iter().take(TESTS_SHOWN) {
            let message = cut(&test.message.split_whitespace().collect::<Vec<_>>().join(" "));
            writeln!(
                out,
                "  {}  {}",
                palette.paint(Tone::Bad, short_name(&test.name)),
                palette.paint(Tone::Faint, message)
            )?;
        }
        if self.failing_tests.len() > TESTS_SHOWN {
            writeln!(out, "  … and {} more", grouped(self.failing_tests.len() - TESTS_SHOWN))?;
        }

        let reached = self.reached();
        let title = palette.paint(Tone::Strong, format!("Most suspicious {}s", self.level.name()));
        writeln!(out, "\n{title}  {}", palette.paint(Tone::Faint, self.basis(reached.len())))?;
        let shown = &reached[..reached.len().min(top.unwrap_or(USUAL_PLACES))];
        for (above, place) in shown.iter().enumerate() {
            let in_full = top.is_some() || above < IN_FULL;
            if in_full || above == IN_FULL {
                writeln!(out)?;
            }
            self.write_place(place, in_full, palette, out)?;
        }
        if let Some(next) = reached.get(shown.len()) {
            let tied = (next.rank + next.tied - 1 - shown.len()) * usize::from(next.rank <= shown.len());
            let ties = if tied > 0 { format!(", {} of them tied with the last", grouped(tied)) } else { String::new() };
            let more = format!("… and {} more{ties}; --top all lists them.", grouped(reached.len() - shown.len()));
            writeln!(out, "\n{}", palette.paint(Tone::Faint, more))?;
        }
        fixes.iter().try_for_each(|fix| self.write_fix(fix, palette, out))
    }

    fn write_fix(&self, fix: &CandidateFix, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        let Some(source) = self.source_at(&fix.file) else { return Ok(()) };
        let place = palette.paint(Tone::Accent, format!("{}:{}", printable(&fix.file), fix.line));
        writeln!(out, "\n{}  {place}", palette.paint(Tone::Strong, "Candidate fix"))?;
        let fixed = source.spliced(fix.span, &fix.replacement);
        for change in TextDiff::from_lines(source.text(), &fixed).iter_all_changes() {
            let tone = match change.tag() {
                ChangeTag::Equal => continue,
                ChangeTag::Delete => Tone::Removed,
                ChangeTag::Insert => Tone::Added,
            };
            let line = change.value().trim_end().replace('\t', "    ");
            writeln!(out, "  {}", palette.paint(tone, format!("{}{}", change.tag(), printable(&line))))?;
        }
        let tests = counted(fix.failing_tests.len(), "failing test");
        let note = format!("In a new JVM it repairs {tests} and breaks none, but it may be wrong. --patch prints it.");
        writeln!(out, "  {}", palette.paint(Tone::Faint, note))
    }

    fn basis(&self, places: usize) -> String {
        let Progress { reached, executed, .. } = self.progress;
        let part = if executed < reached { format!("{} of ", grouped(executed)) } else { String::new() };
        let mutants = if executed > 0 { format!(", from {part}{}", counted(reached, "mutant")) } else { String::new() };
        format!("of {} reached; technique {}{mutants}", grouped(places), self.technique)
    }

    fn write_place(&self, place: &Place, in_full: bool, palette: Palette, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", short_place(place, palette))?;
        if !in_full {
            return Ok(());
        }
        let mut lines = match self.level {
            Level::Method => place.lines.clone(),
            Level::Statement => (place.line..=place.end_line).take(3).collect(),
        };
        lines.sort_unstable();
        for (source, line) in
            self.source(place).into_iter().flat_map(|source| lines.iter().map(move |&it| (source, it)))
        {
            let code = cut(&source.text()[source.line_span(line).range()].trim().replace('\t', " "));
            writeln!(out, "  {:>9} {code}", palette.paint(Tone::Faint, format!("{line} │")))?;
        }
        place
            .evidence
            .iter()
            .try_for_each(|reason| writeln!(out, "{:10}{} {}", "", palette.paint(Tone::Faint, "·"), printable(reason)))
    }
}

/// A place on one line. A tied rank starts with `=`.
pub(crate) fn short_place(place: &Place, palette: Palette) -> String {
    let rank = format!("{}{}.", if place.tied > 1 { "=" } else { "" }, place.rank);
    let (name, file) = (palette.paint(Tone::Strong, short_name(&place.method)), printable(&place.file));
    let tie = if place.tied > 1 { format!(", a tie of {}", grouped(place.tied)) } else { String::new() };
    let score = palette.paint(Tone::Faint, format!("score {:.2}{tie}", place.score));
    format!("{rank:>5} {name}  {}  {score}", palette.paint(Tone::Accent, format!("{file}:{}", place.line)))
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}
