//! The text of a file that is only read, however an editor or a shell saved it.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::error::IoContext;
use crate::{Error, Result};

pub(crate) fn read(path: &Path) -> Result<String> {
    decode(path, &fs::read(path).at("read", path)?)
}

/// As for a source, a byte-order mark decides. Without one, the text is UTF-8 if it can be, else Western.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let text = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0;
    check_width(&path.display(), &text).map(|()| text.into_owned())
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
