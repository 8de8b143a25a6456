//! Names and fingerprints for the pieces of a project that a result can depend on.

use serde::{Deserialize, Serialize};

/// A piece of the project, as the hash of its name. The names that JVMs report are listed in `Touched.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(in crate::execute) struct Part(pub u64);

impl Part {
    /// Stands for code that ran unseen, which may have been any.
    pub const UNKNOWN: Self = Self((OFFSET ^ b'*' as u64).wrapping_mul(PRIME));
}

const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;
