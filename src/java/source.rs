//! The text of one source file, and the way back to the bytes it was stored as.

use std::ops::Range;

/// A range of bytes in a [`SourceFile`]'s decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether `other` lies wholly inside this span.
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// How a file's text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A decoded source file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    path: String,
    text: String,
}

impl SourceFile {
    /// A UTF-8 file at `path`, which is relative to the project root and uses `/`.
    pub fn from_text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// The path relative to the project root, with `/` between its parts.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The decoded text, without a byte-order mark and with line ends as stored.
    pub fn text(&self) -> &str {
        &self.text
    }
}
