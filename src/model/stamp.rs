//! What all model files share: their compression, the stamp that they start with, and the words that refuse one.

use std::fmt::Display;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, packed};

const COMPRESSION: i32 = 15;
/// Far above any real model.
const MOST_MIB: u64 = 256;

/// What every version of a format starts with.
#[derive(Serialize, Deserialize)]
pub(super) struct Stamp {
    format: String,
    version: u32,
}

/// One kind of model file.
pub(super) struct Format {
    /// Its name in the stamp.
    pub kind: &'static str,
    pub version: u32,
    /// Its name in messages.
    pub title: &'static str,
    /// The command that writes it.
    pub command: &'static str,
    /// The flag that names it.
    pub flag: &'static str,
}

pub(super) fn compress(text: &str) -> io::Result<Vec<u8>> {
    packed::pack(text, COMPRESSION)
}

pub(super) fn decompress(bytes: impl Read) -> io::Result<String> {
    packed::unpack(bytes, MOST_MIB)
}

impl Format {
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp { format: self.kind.to_owned(), version: self.version }
    }

    /// The text of a file whose first line has a stamp that this build reads. `origin` names the file in errors.
    pub(super) fn open(&self, bytes: impl Read, origin: &dyn Display) -> Result<String> {
        let text = decompress(bytes).map_err(|error| self.damaged(origin, &error))?;
        let first = text.lines().next().unwrap_or_default();
        let Stamp { format, version } = serde_json::from_str(first).map_err(|error| self.damaged(origin, &error))?;
        if format != self.kind {
            return Err(self.damaged(origin, &format_args!("it says that it is a `{format}`")));
        }
        if version > self.version {
            let detail = format!("has format version {version}, and this mutility reads up to {}", self.version);
            return Err(self.too_new(origin, &detail));
        }
        Ok(text)
    }

    /// The position of a feature among the `names` of this build.
    pub(super) fn column(&self, name: &str, names: &[String], origin: &dyn Display) -> Result<usize> {
        let lacking = || format!("needs the feature `{name}`, which this mutility does not compute");
        names.iter().position(|known| known == name).ok_or_else(|| self.too_new(origin, &lacking()))
    }

    pub(super) fn damaged(&self, origin: &dyn Display, detail: &dyn Display) -> Error {
        let Self { title, command, flag, .. } = self;
        Error::input(
            format_args!("{origin} is damaged or is not a {title}: {detail}"),
            format_args!("Make it again with `mutility {command}`, or leave out {flag} to use the built-in model."),
        )
    }

    fn too_new(&self, origin: &dyn Display, detail: &str) -> Error {
        Error::input(
            format_args!("{origin} {detail}"),
            format_args!("Upgrade mutility, or make the model again with this version's `mutility {}`.", self.command),
        )
    }
}
