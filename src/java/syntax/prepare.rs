//! Rewrites text that the grammar would read differently from javac. Every byte keeps its offset.
//!
//! javac translates unicode escapes before all else, and ends lines at a lone CR. The grammar does neither.

use std::borrow::Cow;
use std::ops::Range;

use super::SyntaxError;
use crate::java::SourceFile;

/// The text to give to the parser.
pub(super) fn prepare(source: &SourceFile) -> Result<Cow<'_, [u8]>, SyntaxError> {
    let text = source.text();
    let mut bytes = Cow::Borrowed(text.as_bytes());
    for (at, _) in text.match_indices('\r').filter(|&(at, _)| !text[at + 1..].starts_with('\n')) {
        bytes.to_mut()[at] = b'\n';
    }
    // The end-of-file mark of DOS.
    if text.ends_with('\x1a') {
        bytes.to_mut()[text.len() - 1] = b' ';
    }
    if text.contains("\\u") {
        hide_escapes(&translate(text.as_bytes()), bytes.to_mut()).map_err(|at| SyntaxError {
            line: source.line(at as u32),
            cause: "a unicode escape stands for ASCII code; write the character itself".into(),
        })?;
    }
    Ok(bytes)
}

/// The text with each escape as one byte: its character if that is ASCII, else `$`.
struct Translated {
    bytes: Vec<u8>,
    /// Where each byte came from, and last the length of the original.
    origins: Vec<u32>,
}

impl Translated {
    fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start] as usize..self.origins[range.end] as usize
    }

    fn has_escape(&self, range: Range<usize>) -> bool {
        self.origin(range.clone()).len() > range.len()
    }
}

fn translate(text: &[u8]) -> Translated {
    let mut translated = Translated { bytes: Vec::new(), origins: Vec::new() };
    let (mut at, mut after_backslash) = (0, false);
    while let Some(&byte) = text.get(at) {
        let (meaning, length) = escape(&text[at..]).filter(|_| !after_backslash).unwrap_or((byte, 1));
        after_backslash = byte == b'\\' && length == 1 && !after_backslash;
        translated.bytes.push(meaning);
        translated.origins.push(at as u32);
        at += length;
    }
    translated.origins.push(at as u32);
    translated
}

/// The meaning and length of the unicode escape that `text` starts with.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let digits = 2 + text.strip_prefix(b"\\u")?.iter().take_while(|&&byte| byte == b'u').count();
    let code = u16::from_str_radix(str::from_utf8(text.get(digits..digits + 4)?).ok()?, 16).ok()?;
    Some((u8::try_from(code).ok().filter(u8::is_ascii).unwrap_or(b'$'), digits + 4))
}

/// Blanks comments and literals that hold escapes, and makes escaped letters in names plain. An escape that spells
/// ASCII code is an error at its offset: operators and names are told apart by their text, which would mislead.
fn hide_escapes(text: &Translated, out: &mut [u8]) -> Result<(), usize> {
    let mut at = 0;
    while at < text.bytes.len() {
        let rest = &text.bytes[at..];
        let (lexeme, length) = lexeme(rest);
        let whole = at..at + length;
        at += length;
        if !text.has_escape(whole.clone()) {
            continue;
        }
        match lexeme {
            // Line feeds, since an escaped one ends the comment before it.
            Lexeme::Ignored => out[text.origin(whole)].fill(b'\n'),
            Lexeme::Literal { quotes } => {
                let inside = whole.start + quotes..whole.end - quotes;
                if text.has_escape(whole.start..inside.start) || text.has_escape(inside.end..whole.end) {
                    return Err(text.origin(whole).start);
                }
                let visible = out[text.origin(inside)].iter_mut().filter(|byte| !byte.is_ascii_whitespace());
                visible.for_each(|byte| *byte = b'x');
            }
            Lexeme::Unclosed => {}
            Lexeme::Code if rest[0] == b'$' => out[text.origin(whole).start] = b'$',
            Lexeme::Code => return Err(text.origin(whole).start),
        }
    }
    Ok(())
}

enum Lexeme {
    /// A comment or white space.
    Ignored,
    /// A character, string or text block with this many quotes on each side.
    Literal { quotes: usize },
    /// A comment or literal without an end, which the parser will report.
    Unclosed,
    /// One byte of anything else.
    Code,
}

/// What `text` starts with, and its length.
fn lexeme(text: &[u8]) -> (Lexeme, usize) {
    let found = match text {
        [b'/', b'/', ..] => Some((Lexeme::Ignored, text.iter().take_while(|byte| !b"\r\n".contains(byte)).count())),
        [b'/', b'*', rest @ ..] => rest.windows(2).position(|pair| pair == b"*/").map(|at| (Lexeme::Ignored, at + 4)),
        [b'"', b'"', b'"', ..] => literal(text, 3),
        [b'"' | b'\'', ..] => literal(text, 1),
        [byte, ..] if byte.is_ascii_whitespace() => Some((Lexeme::Ignored, 1)),
        _ => Some((Lexeme::Code, 1)),
    };
    found.unwrap_or((Lexeme::Unclosed, text.len()))
}

fn literal(text: &[u8], quotes: usize) -> Option<(Lexeme, usize)> {
    let mut at = quotes;
    while text.get(at..at + quotes)? != &text[..quotes] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some((Lexeme::Literal { quotes }, at + quotes))
}
