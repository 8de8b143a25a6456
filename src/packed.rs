//! The compression of models and corpus files: one zstd frame, with a checksum so that damage shows.

use std::io::{self, Read, Write};

pub(crate) fn pack(text: &str, level: i32) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::new(Vec::new(), level)?;
    encoder.include_checksum(true)?;
    encoder.write_all(text.as_bytes())?;
    encoder.finish()
}

/// Stops past `most_mib`, so that a wrong file cannot fill the memory.
pub(crate) fn unpack(bytes: impl Read, most_mib: u64) -> io::Result<String> {
    let mut rest = zstd::Decoder::new(bytes)?.take((most_mib << 20) + 1);
    let text = io::read_to_string(&mut rest)?;
    if rest.limit() == 0 { Err(io::Error::other(format!("it holds more than {most_mib} MiB"))) } else { Ok(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_over_the_limit_is_refused_and_not_cut_short() {
        let unpacked = |size| unpack(&pack(&" ".repeat(size), 1).unwrap()[..], 1);
        assert_eq!(unpacked(1 << 20).unwrap().len(), 1 << 20);
        assert_eq!(unpacked((1 << 20) + 1).unwrap_err().to_string(), "it holds more than 1 MiB");
    }
}
