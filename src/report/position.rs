//! Places in a source file, as editors and browsers count them.

use serde::Serialize;

use super::MutantRow;
use super::diff::Change;
use crate::java::{SourceFile, Span};

/// A line and a column, both from 1. Columns count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Position {
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Position {
    /// The position of an offset in the text.
    pub(super) fn of(source: &SourceFile, offset: u32) -> Self {
        let line = source.line(offset);
        let before = &source.text()[source.line_span(line).start as usize..offset as usize];
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Self { line, column: units as u32 + 1 }
    }
}

impl MutantRow<'_> {
    /// The least text that it changes. An insertion has none of its own, and gets all that the mutant replaces.
    pub(super) fn changed_span(&self) -> Span {
        Some(Change::of(self).span).filter(|span| span.start < span.end).unwrap_or(self.span)
    }

    /// Where that starts.
    pub(super) fn position(&self) -> Position {
        Position::of(self.source, self.changed_span().start)
    }
}
