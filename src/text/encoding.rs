//! Character encodings, by the names and with the meanings that Java gives them.

use std::fmt::{self, Display};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::DecoderResult;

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
    pub(crate) const UTF_8: Self = Self(Charset::Web(encoding_rs::UTF_8));
    /// ISO-8859-1, in which any bytes are text.
    pub(crate) const LATIN_1: Self = Self(Charset::Latin1);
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

    /// The encoding that a byte-order mark at the start of `bytes` declares, and the mark's length.
    pub(crate) fn marked(bytes: &[u8]) -> Option<(Self, usize)> {
        let (web, length) = encoding_rs::Encoding::for_bom(bytes)?;
        Some((Self::named(web.name()).ok()?, length))
    }

    /// The likeliest encoding of a file for which none is named. Valid UTF-8 is always taken as such.
    pub(crate) fn detect(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // Lines of ASCII tell nothing, and are most of a source.
        for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
            detector.feed(line, false);
        }
        detector.feed(b"", true);
        // The library takes the region to prefer as a top-level domain. This one stands for Western Europe.
        Self(Charset::Web(detector.guess(Some(b"fr"), Utf8Detection::Allow)))
    }

    /// The bytes that one ASCII character takes.
    pub(crate) fn ascii_width(self) -> u32 {
        if matches!(self.0, Charset::Utf16 { .. }) { 2 } else { 1 }
    }

    /// Whether this is one of the encodings that came before Unicode.
    pub(crate) fn is_legacy(self) -> bool {
        self != Self::UTF_8 && !matches!(self.0, Charset::Utf16 { .. })
    }

    /// `None` for the two encodings that the web lacks, in which each byte is one character.
    fn web(self) -> Option<&'static encoding_rs::Encoding> {
        match self.0 {
            Charset::Ascii | Charset::Latin1 => None,
            Charset::Utf16 { little_endian: true } => Some(encoding_rs::UTF_16LE),
            Charset::Utf16 { little_endian: false } => Some(encoding_rs::UTF_16BE),
            Charset::Web(web) => Some(web),
        }
    }

    /// The text that `bytes` hold, with U+FFFD for each sequence that is not valid.
    pub(super) fn decode(self, bytes: &[u8]) -> String {
        let character = |&byte: &u8| {
            if byte.is_ascii() || self == Self::LATIN_1 { byte.into() } else { char::REPLACEMENT_CHARACTER }
        };
        match self.web() {
            Some(web) => web.decode_without_bom_handling(bytes).0.into_owned(),
            None => bytes.iter().map(character).collect(),
        }
    }

    /// Where each character beyond ASCII ends: in the decoded text, and in `bytes`.
    pub(crate) fn character_ends(self, bytes: &[u8]) -> Vec<(u32, u32)> {
        let Some(web) = self.web() else {
            let text = self.decode(bytes);
            let wide = text.char_indices().zip(1..).filter(|((_, character), _)| !character.is_ascii());
            return wide.map(|((at, character), end)| ((at + character.len_utf8()) as u32, end)).collect();
        };
        let (mut decoder, mut output) = (web.new_decoder_without_bom_handling(), [0; 16]);
        let (mut ends, mut in_text, mut read) = (Vec::new(), 0, 0);
        // The decoder gets one byte at a time, so it writes a character as soon as it has read its last byte.
        for end in 1..=bytes.len() {
            loop {
                let (result, count, written) =
                    decoder.decode_to_utf8_without_replacement(&bytes[read..end], &mut output, end == bytes.len());
                (read, in_text) = (read + count, in_text + written);
                if !output[..written].is_ascii() {
                    ends.push((in_text as u32, read as u32));
                }
                let DecoderResult::Malformed(_, read_ahead) = result else { break };
                in_text += char::REPLACEMENT_CHARACTER.len_utf8();
                ends.push((in_text as u32, read as u32 - u32::from(read_ahead)));
            }
        }
        ends
    }

    /// Appends `text`. A character that the encoding lacks becomes the unicode escape that means the same to javac.
    pub(crate) fn encode(self, text: &str, out: &mut Vec<u8>) {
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
