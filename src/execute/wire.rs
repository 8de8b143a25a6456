//! The fields of the messages that pass between mutility and its JVMs: big-endian numbers and UTF-8 text.

use std::path::Path;

use crate::{Error, Result};

/// A message being written.
#[derive(Default)]
pub(super) struct Request(Vec<u8>);

impl Request {
    pub(super) fn int(&mut self, value: i32) -> &mut Self {
        self.0.extend(value.to_be_bytes());
        self
    }

    /// Values that Java's `long` cannot hold become its largest.
    pub(super) fn long(&mut self, value: u128) -> &mut Self {
        self.0.extend(i64::try_from(value).unwrap_or(i64::MAX).to_be_bytes());
        self
    }

    pub(super) fn count(&mut self, count: usize) -> &mut Self {
        self.int(count as i32)
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len()).0.extend(text.as_bytes());
        self
    }

    pub(super) fn texts(&mut self, texts: &[String]) -> &mut Self {
        texts.iter().fold(self.count(texts.len()), |request, text| request.text(text))
    }

    pub(super) fn paths(&mut self, paths: &[impl AsRef<Path>]) -> &mut Self {
        paths.iter().fold(self.count(paths.len()), |request, path| request.text(&path.as_ref().to_string_lossy()))
    }

    /// The message with its length in front.
    pub(super) fn framed(&self) -> Vec<u8> {
        [&(self.0.len() as u32).to_be_bytes(), &self.0[..]].concat()
    }
}

/// A message being read.
pub(super) struct Reply {
    bytes: Vec<u8>,
    read: usize,
}

impl Reply {
    /// Takes the first message out of `buffer`, if all of it has arrived.
    pub(super) fn take(buffer: &mut Vec<u8>) -> Option<Self> {
        let length = u32::from_be_bytes(*buffer.first_chunk()?) as usize;
        (buffer.len() - 4 >= length).then(|| Self { bytes: buffer.drain(..4 + length).collect(), read: 4 })
    }

    /// The fields in a [blob](Self::blob).
    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self { bytes, read: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.read == self.bytes.len()
    }

    fn bytes(&mut self, count: usize) -> Result<&[u8]> {
        let bytes =
            self.bytes[self.read..].get(..count).ok_or_else(|| Error::internal("a JVM sent a short message"))?;
        self.read += count;
        Ok(bytes)
    }

    fn number(&mut self, width: usize) -> Result<u64> {
        Ok(self.bytes(width)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    pub(super) fn int(&mut self) -> Result<i32> {
        Ok(self.number(4)? as i32)
    }

    pub(super) fn long(&mut self) -> Result<i64> {
        Ok(self.number(8)? as i64)
    }

    pub(super) fn blob(&mut self) -> Result<Vec<u8>> {
        let length = self.number(4)? as usize;
        Ok(self.bytes(length)?.to_vec())
    }

    pub(super) fn text(&mut self) -> Result<String> {
        let length = self.number(4)? as usize;
        Ok(String::from_utf8_lossy(self.bytes(length)?).into_owned())
    }
}
