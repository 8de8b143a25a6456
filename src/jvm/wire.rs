//! The format of the messages between mutility and its JVMs: a length of four bytes, and then a map of named fields
//! in CBOR. `Message.java` is the other side.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Adds a message to the end of `buffer`.
pub(super) fn write(message: &impl Serialize, buffer: &mut Vec<u8>) -> Result<()> {
    let mut bytes = Vec::new();
    ciborium::into_writer(message, &mut bytes).map_err(|error| {
        Error::input(format_args!("cannot send a request to a JVM: {error}"), "Use paths in UTF-8.")
    })?;
    buffer.extend((bytes.len() as u32).to_be_bytes().into_iter().chain(bytes));
    Ok(())
}

/// Takes the first message out of `buffer`, if all of it has arrived.
pub(super) fn take<T: DeserializeOwned>(buffer: &mut Vec<u8>) -> Option<Result<T>> {
    let end = 4 + u32::from_be_bytes(*buffer.first_chunk()?) as usize;
    let message = ciborium::from_reader(buffer.get(4..end)?);
    buffer.drain(..end);
    Some(message.map_err(|error| Error::internal(format_args!("a JVM sent a message that cannot be read: {error}"))))
}

/// For `#[serde(with)]`: a duration as nanoseconds.
pub(super) mod nanos {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(duration.as_nanos().try_into().unwrap_or(u64::MAX))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        u64::deserialize(deserializer).map(Duration::from_nanos)
    }
}
