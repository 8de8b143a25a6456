//! What became of the mutants that some operator set makes.

use serde::{Deserialize, Serialize};

use crate::execute::Status;
use crate::mutate::MutantId;

/// The sets that are compared, as `--operators` names them.
pub(crate) const SETS: [&str; 6] = ["pit", "classic", "learned:100", "learned", "all", "classic,mix-ups"];

/// The mutants that any set makes in one faulty method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MethodOutcome {
    pub(super) method: String,
    pub(super) mutants: Vec<Outcome>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub(super) id: MutantId,
    /// A bit for each of [`SETS`] that makes it.
    pub(super) sets: u8,
    #[serde(flatten)]
    pub(super) status: Status,
    /// Whether some test kills it, and every test that does reveals the fault.
    pub(super) reveals: bool,
}
