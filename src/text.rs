//! Turns a file's bytes into text. Sources and all other files are decoded here.

mod encoding;

use std::fmt::Display;
use std::fs;
use std::path::Path;

pub use encoding::Encoding;

use crate::error::IoContext;
use crate::{Error, Result};

/// The text of a file, and how it is stored.
pub(crate) struct Decoded {
    pub text: String,
    pub encoding: Encoding,
    /// The length of the byte-order mark, which is no part of the text.
    pub mark: usize,
}

impl Decoded {
    /// A byte-order mark decides first, then `named`, and then `chardetng`. As for javac, bytes that are not valid in
    /// the encoding become U+FFFD.
    pub(crate) fn new(bytes: &[u8], named: Option<Encoding>) -> Self {
        let (encoding, mark) =
            Encoding::marked(bytes).unwrap_or_else(|| (named.unwrap_or_else(|| Encoding::detect(bytes)), 0));
        Self { text: encoding.decode(&bytes[mark..]), encoding, mark }
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    decode(path, &fs::read(path).at("read", path)?)
}

pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let Decoded { text, .. } = Decoded::new(bytes, None);
    check_width(&path.display(), &text).map(|()| text)
}

/// Refuses text that was stored in wider units than it was read in, which puts a NUL beside its first character.
pub(crate) fn check_width(name: &dyn Display, text: &str) -> Result<()> {
    if text.chars().take(2).any(|character| character == '\0') {
        let cause = format!("{name} is binary, UTF-32, or UTF-16 without a byte-order mark");
        return Err(Error::input(cause, "Save it as UTF-8."));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "{ “Größe” }\r\n";

    #[test]
    fn the_few_accents_of_a_western_source_are_enough() {
        let words = "René Müller|©|£|°C|m²|µs|§ 3|é|ü|ß|ñ|ø|å|ç|à|É|×|«a»|año|São João|Ångström|naïve|¿Qué?|€|“a” – b";
        for word in words.split('|') {
            for text in [format!("// {word}\nclass A {{}}"), format!("class A {{ String s = \"{word}\"; }}")] {
                assert_eq!(Decoded::new(&encoding_rs::WINDOWS_1252.encode(&text).0, None).text, text);
            }
        }
    }

    #[test]
    fn marked_and_western_text_is_read_and_other_wide_text_is_refused() {
        let marked = &format!("\u{feff}{TEXT}");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
        let utf32 = |bytes: fn(u32) -> [u8; 4]| Vec::from_iter(marked.chars().map(u32::from).flat_map(bytes));
        let read = |bytes: Vec<u8>| decode(Path::new("it"), &bytes);
        let western = b"{ \x93Gr\xf6\xdfe\x94 }\r\n".into();
        let wide = [u16::to_le_bytes, u16::to_be_bytes];
        for bytes in [TEXT.into(), marked.clone().into(), western].into_iter().chain(wide.map(|it| utf16(marked, it))) {
            assert_eq!(read(bytes).unwrap(), TEXT);
        }
        for bytes in wide.map(|it| utf16(TEXT, it)).into_iter().chain([u32::to_le_bytes, u32::to_be_bytes].map(utf32)) {
            assert!(read(bytes).unwrap_err().cause().starts_with("it is binary, UTF-32, or UTF-16"));
        }
    }
}
