//! Fingerprints of the pieces of a project that a result can depend on.

use std::fmt::{self, Debug, Display, Write};

use serde::{Deserialize, Serialize};

use crate::project::slow_hash;

/// A fingerprint of some content. The default is that of something that is not there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Print(u64);

impl Print {
    /// Of a value's debug form, which is how class files are compared.
    pub(super) fn of(value: impl Debug) -> Self {
        Printer::default().add(value).finish()
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// For a print that covers what may be a password: one that is slow to check a guess against.
    pub(super) fn hardened(self, salt: Self) -> Self {
        slow_hash(&self.0.to_le_bytes(), &salt.0.to_le_bytes()).into()
    }
}

impl From<blake3::Hash> for Print {
    fn from(hash: blake3::Hash) -> Self {
        Self(u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at])))
    }
}

impl Display for Print {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Makes one [`Print`] of several values.
#[derive(Default)]
pub(super) struct Printer(String);

impl Printer {
    pub(super) fn add(&mut self, value: impl Debug) -> &mut Self {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{value:?}");
        self
    }

    pub(super) fn finish(&self) -> Print {
        Print::of_bytes(self.0.as_bytes())
    }
}
