//! Where the versions of a library come from.

use super::edition::Edition;
use super::git::Commit;
use super::published::Published;
use super::{Library, Release, Repository, Series};
use crate::Result;

/// Where the versions of a library come from.
#[derive(Clone, Copy)]
pub(crate) enum Lineage<'a> {
    /// Jars that Maven fetches.
    Releases(&'a Series),
    /// A git history.
    Commits(&'a Repository),
}

impl<'a> Lineage<'a> {
    /// The library that its faults are stored under.
    pub(crate) fn library(self) -> Library {
        match self {
            Self::Releases(series) => series.library(),
            Self::Commits(repository) => repository.library().clone(),
        }
    }

    pub(super) fn open(self, release: &Release) -> Result<Box<dyn Edition + 'a>> {
        Ok(match self {
            Self::Releases(series) => Box::new(Published::fetch(series, release)?),
            Self::Commits(repository) => Box::new(Commit::check_out(repository, release)?),
        })
    }
}
