//! Names and fingerprints for the pieces of a project that a result can depend on.

use std::fmt::{self, Debug, Display, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::project::slow_hash;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// A piece of the project, as the hash of its name. `Touched.java` lists the names that JVMs report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(in crate::execute) struct Part(pub u64);

/// Sorted, and without repeats.
pub(super) type Parts = Arc<[Part]>;

impl Part {
    /// Stands for code that ran unseen, which may have been any.
    pub const UNKNOWN: Self = Self::sign(b'*');
    /// Changes when any class does.
    pub(super) const ALL_CODE: Self = Self::sign(b'+');
    /// Changes when any declaration in the main code does.
    pub(super) const ALL_DECLARATIONS: Self = Self::sign(b'#');

    const fn sign(name: u8) -> Self {
        Self((FNV_OFFSET ^ name as u64).wrapping_mul(FNV_PRIME))
    }

    pub(super) fn named(name: &str) -> Self {
        Self(name.encode_utf16().fold(FNV_OFFSET, |hash, unit| (hash ^ u64::from(unit)).wrapping_mul(FNV_PRIME)))
    }

    /// All that the main code declares under this simple name.
    pub(super) fn declared_as(identifier: &str) -> Self {
        Self::named(&format!("#{identifier}"))
    }
}

pub(super) fn sorted(parts: impl IntoIterator<Item = Part>) -> Parts {
    let mut parts: Vec<Part> = parts.into_iter().collect();
    parts.sort_unstable();
    parts.dedup();
    parts.into()
}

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
