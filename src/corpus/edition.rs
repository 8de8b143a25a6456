//! One version of a library beside the one before it, wherever the two come from.

use super::Materials;
use super::history::TestHistory;
use super::workbench::Workbench;
use crate::java::SourceFile;
use crate::{Result, Stop};

/// A release or a commit.
pub(super) trait Edition {
    /// Its main sources, and those before it.
    fn materials(&self) -> &Materials;

    /// Its test sources, and those before it.
    fn tests(&self) -> Result<TestHistory>;

    /// Compiles it. This is done once.
    fn build(&self, stop: &Stop) -> Result<Workbench>;

    /// A file as it was before this edition, and further back, for [`recency`](super::history::recency).
    fn past(&self, file: &str) -> Result<Vec<Option<SourceFile>>>;
}
