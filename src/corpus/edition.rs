//! One version of a library beside the one before it, wherever the two come from.

use super::history::TestHistory;
use super::published::Published;
use super::workbench::Workbench;
use super::{Library, Materials, Release, Repository, Series};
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

/// Where the versions of a library come from.
#[derive(Clone, Copy)]
pub enum Lineage<'a> {
    /// Jars that Maven fetches.
    Releases(&'a Series),
    /// A git history.
    Commits(&'a Repository),
}

impl<'a> Lineage<'a> {
    /// The library that its faults are stored under.
    pub fn library(self) -> Library {
        match self {
            Self::Releases(series) => series.library(),
            Self::Commits(repository) => repository.library().clone(),
        }
    }

    pub(super) fn open(self, release: &Release) -> Result<Box<dyn Edition + 'a>> {
        Ok(match self {
            Self::Releases(series) => Box::new(Published::fetch(series, release)?),
            Self::Commits(repository) => Box::new(repository.check_out(release)?),
        })
    }
}
