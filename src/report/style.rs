//! Text for a terminal: colours, numbers, and making the user's text harmless.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use anstyle::{AnsiColor, Style};

pub(crate) use crate::numbers::{counted, grouped};

/// What a piece of text is, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Accent,
    Good,
    Warning,
    Bad,
    Removed,
    RemovedPart,
    Added,
    AddedPart,
}

impl Tone {
    /// Only the terminal's own sixteen colours, so that light and dark themes both work.
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Warning => AnsiColor::Yellow.on_default().bold(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Removed => AnsiColor::Red.on_default(),
            Self::RemovedPart => AnsiColor::Red.on_default().bold().invert(),
            Self::Added => AnsiColor::Green.on_default(),
            Self::AddedPart => AnsiColor::Green.on_default().bold().invert(),
        }
    }
}

/// Colours text, or leaves it plain.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Palette {
    coloured: bool,
}

impl Palette {
    pub(crate) fn new(coloured: bool) -> Self {
        Self { coloured }
    }

    /// `text` in the colour of `tone`. A width given in the format applies to the text alone.
    pub(crate) fn paint<T: Display>(self, tone: Tone, text: T) -> impl Display + use<T> {
        let style = if self.coloured { tone.style() } else { Style::new() };
        fmt::from_fn(move |f| {
            write!(f, "{style}")?;
            text.fmt(f)?;
            write!(f, "{style:#}")
        })
    }
}

/// `text` on one line, with whatever could steer a terminal or a CI job written as a Java escape.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    without_commands(escaped(text, |_| false))
}

/// Like [`printable`], but line feeds and tabs stay.
pub(crate) fn printable_lines(text: &str) -> Cow<'_, str> {
    without_commands(escaped(text, |c| matches!(c, '\n' | '\t')))
}

/// GitHub Actions obeys `##[name]` anywhere in a line of a job's log.
fn without_commands(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains("##[") { text.replace("##[", "##\\u005b").into() } else { text }
}

/// Escapes control characters and those that reorder text, except the ones to `keep`.
pub(super) fn escaped(text: &str, keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    escaping(text, |c| steers(c) && !keep(c))
}

/// Whether `c` is a control character, or reorders text.
pub(super) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells the characters that `escapes` picks as Java and JSON do.
pub(super) fn escaping(text: &str, escapes: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&escapes) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if escapes(c) {
            let _ = write!(safe, "\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    Cow::Owned(safe)
}
