//! Character encodings of source files.

use std::fmt::{self, Display};

use crate::{Error, Result};

/// How a file's text is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(Charset);

/// `encoding_rs` follows the web, where ASCII and Latin-1 mean windows-1252 and UTF-16 cannot be written.
/// Java differs in all three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Charset {
    Ascii,
    Latin1,
    Utf16 { little_endian: bool },
    Web(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// UTF-8.
    pub const UTF_8: Self = Self(Charset::Web(encoding_rs::UTF_8));
    /// ISO-8859-1, in which any bytes are text.
    pub const LATIN_1: Self = Self(Charset::Latin1);
    const UTF_16LE: Self = Self(Charset::Utf16 { little_endian: true });
    const UTF_16BE: Self = Self(Charset::Utf16 { little_endian: false });

    /// The encoding with this name or alias, as `javac -encoding` takes it.
    pub fn named(name: &str) -> Result<Self> {
        let plain = name.trim().to_ascii_lowercase().replace(['-', '_'], "");
        let label = match plain.as_str() {
            "ascii" | "usascii" => return Ok(Self(Charset::Ascii)),
            "latin1" | "l1" | "iso88591" | "88591" => return Ok(Self::LATIN_1),
            "utf16" | "utf16be" => return Ok(Self::UTF_16BE),
            "utf16le" => return Ok(Self::UTF_16LE),
            "cp932" => "ms932",
            "cp936" | "ms936" => "gbk",
            "cp949" | "ms949" => "euc-kr",
            "cp950" | "ms950" => "big5",
            _ => name,
        };
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // Offsets into stateful encodings such as ISO-2022-JP are no places to splice at.
        let found = find(label).or_else(|| find(&plain)).filter(|found| found.is_ascii_compatible());
        found.map(|found| Self(Charset::Web(found))).ok_or_else(|| {
            Error::input(
                format_args!("unknown or unsupported encoding `{name}`"),
                "Name one such as UTF-8, ISO-8859-1, windows-1252 or Shift_JIS.",
            )
        })
    }

    /// A name that `javac -encoding` takes.
    pub fn name(self) -> &'static str {
        match self.0 {
            Charset::Ascii => "US-ASCII",
            Charset::Latin1 => "ISO-8859-1",
            Charset::Utf16 { little_endian: true } => "UTF-16LE",
            Charset::Utf16 { little_endian: false } => "UTF-16BE",
            Charset::Web(web) => web.name(),
        }
    }

    /// The encoding that a byte-order mark at the start of `bytes` declares, and that mark.
    pub(crate) fn marked(bytes: &[u8]) -> Option<(Self, &'static [u8])> {
        let marks: [(Self, &[u8]); 3] =
            [(Self::UTF_8, b"\xEF\xBB\xBF"), (Self::UTF_16LE, b"\xFF\xFE"), (Self::UTF_16BE, b"\xFE\xFF")];
        marks.into_iter().find(|(_, mark)| bytes.starts_with(mark))
    }

    /// The bytes that one ASCII character takes.
    pub(super) fn ascii_width(self) -> u32 {
        if matches!(self.0, Charset::Utf16 { .. }) { 2 } else { 1 }
    }

    /// The text that `bytes` hold, if they are valid in this encoding.
    pub(super) fn decode(self, bytes: &[u8]) -> Option<String> {
        let web = match self.0 {
            Charset::Ascii if !bytes.is_ascii() => return None,
            Charset::Ascii | Charset::Latin1 => return Some(encoding_rs::mem::decode_latin1(bytes).into_owned()),
            Charset::Utf16 { little_endian: true } => encoding_rs::UTF_16LE,
            Charset::Utf16 { little_endian: false } => encoding_rs::UTF_16BE,
            Charset::Web(web) => web,
        };
        web.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    }

    /// Appends `text`. A character that the encoding lacks becomes the unicode escape that means the same to javac.
    pub(super) fn encode(self, text: &str, out: &mut Vec<u8>) {
        if let Charset::Utf16 { little_endian } = self.0 {
            let bytes = if little_endian { u16::to_le_bytes } else { u16::to_be_bytes };
            return out.extend(text.encode_utf16().flat_map(bytes));
        }
        if self == Self::UTF_8 {
            return out.extend(text.as_bytes());
        }
        for character in text.chars() {
            match (self.0, u8::try_from(character)) {
                (_, Ok(byte)) if byte.is_ascii() => out.push(byte),
                (Charset::Latin1, Ok(byte)) => out.push(byte),
                (Charset::Web(web), _) => match web.encode(character.encode_utf8(&mut [0; 4])) {
                    (bytes, _, false) => out.extend(bytes.iter()),
                    (_, _, true) => escape(character, out),
                },
                _ => escape(character, out),
            }
        }
    }
}

fn escape(character: char, out: &mut Vec<u8>) {
    for unit in character.encode_utf16(&mut [0; 2]) {
        out.extend(format!("\\u{unit:04x}").bytes());
    }
}

impl Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
