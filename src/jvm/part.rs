//! Names for the pieces of a project that a result can depend on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// A piece of the project, as the hash of its name. `Touched.java` lists the names that JVMs report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Part(pub u64);

/// Sorted, and without repeats.
pub(crate) type Parts = Arc<[Part]>;

impl Part {
    /// Stands for code that ran unseen, which may have been any.
    pub(crate) const UNKNOWN: Self = Self::sign(b'*');
    /// Changes when any class does.
    pub(crate) const ALL_CODE: Self = Self::sign(b'+');
    /// Changes when any declaration in the main code does.
    pub(crate) const ALL_DECLARATIONS: Self = Self::sign(b'#');

    const fn sign(name: u8) -> Self {
        Self((FNV_OFFSET ^ name as u64).wrapping_mul(FNV_PRIME))
    }

    pub(crate) fn named(name: &str) -> Self {
        Self(name.encode_utf16().fold(FNV_OFFSET, |hash, unit| (hash ^ u64::from(unit)).wrapping_mul(FNV_PRIME)))
    }

    /// `class` has slashes.
    pub(crate) fn method(class: &str, name: &str, descriptor: &str) -> Self {
        Self::named(&format!("{class}.{name}{descriptor}"))
    }

    /// The name of the method that javac's `lambda$name$3` was written in.
    pub(crate) fn lambda_home(method: &str) -> Option<&str> {
        Some(match method.strip_prefix("lambda$")?.split_once('$')?.0 {
            "static" => "<clinit>",
            "new" => "<init>",
            name => name,
        })
    }

    /// All that the main code declares under this simple name.
    pub(crate) fn declared_as(identifier: &str) -> Self {
        Self::named(&format!("#{identifier}"))
    }
}

pub(crate) fn sorted(parts: impl IntoIterator<Item = Part>) -> Parts {
    let mut parts: Vec<Part> = parts.into_iter().collect();
    parts.sort_unstable();
    parts.dedup();
    parts.into()
}
