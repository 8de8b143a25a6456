//! The text of one source file, and the way back to the bytes it was stored as.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::Encoding;
use crate::error::IoContext;
use crate::{Error, Result, text};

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
    byte_order_mark: &'static [u8],
    line_starts: Vec<u32>,
    /// The offsets in the text and in the stored bytes after each character beyond ASCII. Empty for UTF-8.
    shifts: Vec<(u32, u32)>,
}

impl SourceFile {
    /// A UTF-8 file at `path`, which is relative to the project root and uses `/`.
    pub fn from_text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(path.into(), text.into(), Encoding::UTF_8, b"")
    }

    /// Reads a file that is no part of a project's sources, and that messages name by `path`.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::decode_within(MAX_OTHER_BYTES, path.display().to_string(), &fs::read(path).at("read", path)?, None)
    }

    /// Decodes a file as stored.
    ///
    /// A byte-order mark decides first, then `encoding`. With neither, the file is UTF-8 if it can be, else Latin-1.
    pub fn decode(path: impl Into<String>, bytes: impl AsRef<[u8]>, encoding: Option<Encoding>) -> Result<Self> {
        Self::decode_within(MAX_BYTES, path.into(), bytes.as_ref(), encoding)
    }

    fn decode_within(limit: usize, path: String, bytes: &[u8], encoding: Option<Encoding>) -> Result<Self> {
        if bytes.len() > limit {
            let cause = format!("{path} is larger than {} MiB", limit >> 20);
            return Err(Error::input(cause, "Split the file, or keep it out of the source folders."));
        }
        let marked = Encoding::marked(bytes);
        let mark = marked.map_or(&b""[..], |(_, mark)| mark);
        let guess = || if str::from_utf8(bytes).is_ok() { Encoding::UTF_8 } else { Encoding::LATIN_1 };
        let encoding = marked.map(|(marked, _)| marked).or(encoding).unwrap_or_else(guess);
        let unfit = || {
            let remedy = "Name the file's real encoding with --encoding, or convert it to UTF-8.";
            Error::input(format_args!("{path} is not valid {encoding}"), remedy)
        };
        let text = encoding.decode(&bytes[mark.len()..]).ok_or_else(unfit)?;
        text::check_width(&path, &text)?;
        let file = Self::new(path.clone(), text, encoding, mark);
        // Some East Asian encodings spell a character in two ways; a mutant must not respell it.
        if encoding != Encoding::UTF_8 && file.encode(&file.text) != bytes {
            let cause = format!("{path} holds characters that cannot be written back unchanged in {encoding}");
            return Err(Error::input(cause, "Convert the file to UTF-8."));
        }
        Ok(file)
    }

    fn new(path: String, text: String, encoding: Encoding, byte_order_mark: &'static [u8]) -> Self {
        let shifts = if encoding == Encoding::UTF_8 { Vec::new() } else { shifts(&text, encoding) };
        Self { path, line_starts: line_starts(text.as_bytes()), text, encoding, byte_order_mark, shifts }
    }

    /// This file with other text: the same path, encoding and byte-order mark.
    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self::new(self.path.clone(), text.into(), self.encoding, self.byte_order_mark)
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
    pub fn stored_offset(&self, offset: u32) -> u32 {
        let passed = &self.shifts[..self.shifts.partition_point(|&(in_text, _)| in_text <= offset)];
        let (in_text, stored) = passed.last().copied().unwrap_or_default();
        self.byte_order_mark.len() as u32 + stored + (offset - in_text) * self.encoding.ascii_width()
    }

    /// The text with `replacement` in place of `span`.
    pub fn spliced(&self, span: Span, replacement: &str) -> String {
        [&self.text[..span.start as usize], replacement, &self.text[span.end as usize..]].concat()
    }

    /// `text` stored the way this file is: in its encoding, after its byte-order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.to_vec();
        self.encoding.encode(text, &mut bytes);
        bytes
    }
}

/// Java ends a line with LF, CRLF or a lone CR.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends_line = |at: usize, byte: u8| byte == b'\n' || (byte == b'\r' && text.get(at + 1) != Some(&b'\n'));
    let later = text.iter().enumerate().filter(|&(at, &byte)| ends_line(at, byte)).map(|(at, _)| at as u32 + 1);
    std::iter::once(0).chain(later).collect()
}

fn shifts(text: &str, encoding: Encoding) -> Vec<(u32, u32)> {
    let (mut stored, mut done) = (Vec::new(), 0);
    let mut shifts = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
        let end = at + character.len_utf8();
        encoding.encode(&text[done..end], &mut stored);
        shifts.push((end as u32, stored.len() as u32));
        done = end;
    }
    shifts
}
