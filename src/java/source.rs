//! The text of one source file, and the way back to the bytes it was stored as.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::Encoding;
use crate::error::IoContext;
use crate::text::{self, Decoded};
use crate::{Error, Result};

#[cfg(test)]
mod tests;

/// The largest file that is read. The JDK's largest source is under 1 MiB, and analysis takes many times a file's size.
const MAX_BYTES: usize = 16 << 20;
/// For the files that are not analysed. An accepted list has a line for each survivor.
const MAX_OTHER_BYTES: usize = 256 << 20;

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

/// A decoded source file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    path: String,
    text: String,
    encoding: Encoding,
    line_starts: Vec<u32>,
    /// The file's bytes, unless they are those of the text.
    stored: Option<Vec<u8>>,
    /// The length of the byte-order mark.
    mark: u32,
    /// Where each character beyond ASCII ends: in the text, and in `stored` after the mark.
    character_ends: Vec<(u32, u32)>,
}

impl SourceFile {
    /// A UTF-8 file at `path`, which is relative to the project root and uses `/`.
    pub fn from_text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(path.into(), Decoded { text: text.into(), encoding: Encoding::UTF_8, mark: 0 }, None)
    }

    /// Reads a file that is no part of a project's sources, and that messages name by `path`.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::decode_within(MAX_OTHER_BYTES, path.display().to_string(), &fs::read(path).at("read", path)?, None)
    }

    /// Decodes a file as stored.
    ///
    /// A byte-order mark decides first, then `encoding`. With neither, the encoding is detected. As for javac, bytes
    /// that are not valid in it are read as U+FFFD.
    pub fn decode(path: impl Into<String>, bytes: impl AsRef<[u8]>, encoding: Option<Encoding>) -> Result<Self> {
        Self::decode_within(MAX_BYTES, path.into(), bytes.as_ref(), encoding)
    }

    fn decode_within(limit: usize, path: String, bytes: &[u8], encoding: Option<Encoding>) -> Result<Self> {
        if bytes.len() > limit {
            let cause = format!("{path} is larger than {} MiB", limit >> 20);
            return Err(Error::input(cause, "Split the file, or keep it out of the source folders."));
        }
        let file = Self::from_bytes(path, bytes, encoding);
        text::check_width(&file.path, &file.text).map(|()| file)
    }

    fn from_bytes(path: String, bytes: &[u8], encoding: Option<Encoding>) -> Self {
        let decoded = Decoded::new(bytes, encoding);
        let stored = (decoded.text.as_bytes() != bytes).then(|| bytes.to_vec());
        Self::new(path, decoded, stored)
    }

    fn new(path: String, Decoded { text, encoding, mark }: Decoded, stored: Option<Vec<u8>>) -> Self {
        let character_ends = stored.as_ref().map(|bytes| encoding.character_ends(&bytes[mark..])).unwrap_or_default();
        let line_starts = line_starts(text.as_bytes());
        Self { path, text, encoding, line_starts, stored, mark: mark as u32, character_ends }
    }

    /// This file with other text: the same path, encoding and byte-order mark. If the encoding cannot hold the text,
    /// it is UTF-8 instead.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        let text = text.into();
        let file = self.read_as(&text, self.encoding);
        if file.text == text { file } else { Self::from_text(&self.path, text) }
    }

    /// What a compiler that uses `encoding` would read, if `text` were saved in place of this file.
    pub(crate) fn read_as(&self, text: &str, encoding: Encoding) -> Self {
        Self::from_bytes(self.path.clone(), &self.encode(text), Some(encoding))
    }

    /// The path relative to the project root, with `/` between its parts.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The decoded text, without a byte-order mark and with line ends as stored.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How the file is stored.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The line, from 1, of an offset in the text.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The text of a line, from 1, without its line end. Lines past the last are empty.
    pub fn line_span(&self, line: u32) -> Span {
        let start_of = |index: usize| self.line_starts.get(index).copied().unwrap_or(self.text.len() as u32);
        let index = line.saturating_sub(1) as usize;
        let whole = Span { start: start_of(index), end: start_of(index + 1) };
        let length = self.text[whole.range()].trim_end_matches(['\r', '\n']).len();
        Span { start: whole.start, end: whole.start + length as u32 }
    }

    /// Where an offset in the text lies in the file as stored.
    pub(crate) fn stored_offset(&self, offset: u32) -> u32 {
        let passed = self.character_ends.partition_point(|&(in_text, _)| in_text <= offset);
        let (in_text, stored) = self.character_ends[..passed].last().copied().unwrap_or_default();
        self.mark + stored + (offset - in_text) * self.encoding.ascii_width()
    }

    /// Where an offset in the file as stored lies in the text.
    pub(crate) fn text_offset(&self, stored: u32) -> u32 {
        let offset = stored.saturating_sub(self.mark);
        let passed = self.character_ends.partition_point(|&(_, stored)| stored <= offset);
        let (in_text, stored) = self.character_ends[..passed].last().copied().unwrap_or_default();
        self.text.floor_char_boundary((in_text + (offset - stored) / self.encoding.ascii_width()) as usize) as u32
    }

    /// The text with `replacement` in place of `span`.
    pub fn spliced(&self, span: Span, replacement: &str) -> String {
        [&self.text[..span.start as usize], replacement, &self.text[span.end as usize..]].concat()
    }

    /// `text` stored the way this file is: in its encoding, after its byte-order mark. The start and the end that it
    /// shares with this file keep their bytes, even those that are not valid.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let head = shared_length(self.text.chars(), text.chars());
        let tail = shared_length(self.text[head..].chars().rev(), text[head..].chars().rev());
        let stored = self.stored.as_deref().unwrap_or(self.text.as_bytes());
        let [start, end] = [head, self.text.len() - tail].map(|at| self.stored_offset(at as u32) as usize);
        let mut bytes = stored[..start.min(stored.len())].to_vec();
        self.encoding.encode(&text[head..text.len() - tail], &mut bytes);
        bytes.extend(&stored[end.min(stored.len())..]);
        bytes
    }
}

/// The length in UTF-8 of the characters that both begin with.
fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// Java ends a line with LF, CRLF or a lone CR.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends_line = |at: usize, byte: u8| byte == b'\n' || (byte == b'\r' && text.get(at + 1) != Some(&b'\n'));
    let later = text.iter().enumerate().filter(|&(at, &byte)| ends_line(at, byte)).map(|(at, _)| at as u32 + 1);
    std::iter::once(0).chain(later).collect()
}
