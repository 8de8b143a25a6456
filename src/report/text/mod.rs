//! The `text` format, for people: the parts that all its views share.

mod audit;
mod changes;
mod outlook;
mod ranking;
mod run;
mod show;
mod suggestions;
mod summary;

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::diff::{Diff, Line};
use super::position::Position;
use super::style::{Palette, Tone, counted, printable};
use super::{MutantRow, Report};
use crate::explain::Explained;
pub(crate) use show::Explanation;

/// How a result is put into words.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub(crate) palette: Palette,
    /// How many entries each list shows, if not the usual number.
    pub(crate) top: Option<usize>,
    /// Whether the user named the mutants to run, and so wants each one's verdict.
    pub(crate) recheck: bool,
    pub(crate) commands: Commands,
    /// What goes before a path from the repository's root to make a link to that file. It may be empty.
    pub(crate) files_url: String,
}

/// What each command that a view suggests needs after its name, with a space before every word.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Commands {
    pub(crate) run: String,
    pub(crate) show: String,
    pub(crate) report: String,
    pub(crate) accept: String,
    pub(crate) suggest: String,
}

impl View {
    /// Writes the `text` format.
    pub(crate) fn write(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let mut page = Page { view: self, out };
        match (report.is_run(), self.recheck) {
            (false, _) => page.ranking(report),
            (true, false) => page.run(report),
            (true, true) => page.recheck(report),
        }
    }
}

/// A view being written.
struct Page<'a> {
    view: &'a View,
    out: &'a mut dyn Write,
}

impl Page<'_> {
    fn paint<T: Display>(&self, tone: Tone, text: T) -> impl Display + use<T> {
        self.view.palette.paint(tone, text)
    }

    fn heading(&mut self, title: &str, note: &str) -> io::Result<()> {
        let note = if note.is_empty() { String::new() } else { format!("  {}", self.paint(Tone::Faint, note)) };
        writeln!(self.out, "{}{note}", self.paint(Tone::Strong, title))
    }

    /// One line of a table with labels on the left.
    fn fact(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        writeln!(self.out, "  {:<11} {value}", self.paint(Tone::Faint, label))
    }

    /// Commands to type, each after what it is for.
    fn next(&mut self, steps: &[(&str, String)]) -> io::Result<()> {
        if !steps.is_empty() {
            writeln!(self.out)?;
            self.heading("Next", "")?;
        }
        let width = steps.iter().map(|(purpose, _)| purpose.len()).max().unwrap_or(0);
        for (purpose, command) in steps {
            let command = self.paint(Tone::Accent, format!("mutility {}", printable(command)));
            writeln!(self.out, "  {:<width$}  {command}", self.paint(Tone::Faint, purpose))?;
        }
        Ok(())
    }

    /// The id, place and method of a mutant.
    fn title(&self, row: &MutantRow) -> String {
        let Position { line, column } = row.position();
        let place = self.paint(Tone::Strong, format!("{}:{line}:{column}", printable(row.file)));
        format!("{}  {place}  {}", self.paint(Tone::Accent, row.id), short_name(row.method))
    }

    fn cause(&mut self, explained: &Explained) -> io::Result<()> {
        let words = self.paint(Tone::Warning, explained.cause.words());
        writeln!(self.out, "     {words}: {}", printable(&explained.evidence))?;
        let Some(test) = &explained.test else { return Ok(()) };
        let place = format!("extend {} at {}:{}", short_name(&test.name), printable(&test.file), test.line);
        writeln!(self.out, "     {}", self.paint(Tone::Faint, place))
    }

    /// The lines that a suggested test adds to its file.
    fn test(&mut self, file: &str, lines: &[String]) -> io::Result<()> {
        writeln!(self.out, "\n     {}", self.paint(Tone::Strong, printable(file)))?;
        lines.iter().try_for_each(|line| {
            writeln!(self.out, "     {}", self.paint(Tone::Added, format!("+ {}", printable(line)).trim_end()))
        })
    }

    /// A diff with at most `most` lines of each side.
    fn diff(&mut self, diff: &Diff, most: usize) -> io::Result<()> {
        let first = diff.line as usize;
        let blocks = [
            (&diff.above, Some(first - diff.above.len()), ' ', Tone::Plain, Tone::Plain),
            (&diff.removed, Some(first), '-', Tone::Removed, Tone::RemovedPart),
            (&diff.added, None, '+', Tone::Added, Tone::AddedPart),
            (&diff.below, Some(first + diff.removed.len()), ' ', Tone::Plain, Tone::Plain),
        ];
        for (lines, first, sign, tone, marked) in blocks {
            let shown = if lines.len() > most { most - 1 } else { most };
            for (offset, line) in lines.iter().take(shown).enumerate() {
                let number = first.map(|first| (first + offset).to_string()).unwrap_or_default();
                let text = format!("{} {}", self.paint(tone, sign), self.line(line, tone, marked));
                writeln!(self.out, "{}", format!("  {:>6} {text}", self.paint(Tone::Faint, number)).trim_end())?;
            }
            if lines.is_empty() && tone == Tone::Added {
                writeln!(self.out, "  {:>6} {} {}", "", self.paint(tone, sign), self.paint(Tone::Faint, "(removed)"))?;
            }
            if lines.len() > shown {
                let more = format!("… {}", counted(lines.len() - shown, "more line"));
                writeln!(self.out, "  {:>6} {} {}", "", self.paint(tone, sign), self.paint(Tone::Faint, more))?;
            }
        }
        Ok(())
    }

    fn line(&self, line: &Line, tone: Tone, marked: Tone) -> String {
        let parts = line.iter().zip([tone, marked, tone]).filter(|(part, _)| !part.is_empty());
        parts.map(|(part, tone)| self.paint(tone, part).to_string()).collect()
    }
}

/// A method or a test without its package and parameters.
pub(super) fn short_name(name: &str) -> String {
    let name = name.split('(').next().unwrap_or(name);
    let class = name.split('#').next().unwrap_or(name);
    // Packages are in lower case by convention; without a capital, the last part is the class.
    let dots = || class.match_indices('.').map(|(at, _)| at + 1);
    let start = dots().find(|&at| class[at..].starts_with(char::is_uppercase)).or(dots().next_back());
    let start = if class.starts_with(char::is_uppercase) { 0 } else { start.unwrap_or(0) };
    printable(&name[start..]).into_owned()
}
