//! Keeps one run's build from rewriting classes that another run is using.
//!
//! The locks are on the folders themselves, so they leave no file behind, hold whatever the state
//! folder is, and end with their process. A file system that has none goes without.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::Project;
use crate::{Error, Result, Stop};

const POLL: Duration = Duration::from_millis(100);

/// A lock on a folder, until it is dropped.
pub(crate) struct Lock {
    _folder: Option<File>,
}

impl Lock {
    /// For changing the folder; `None` if another run is using it.
    pub(crate) fn exclusive(folder: &Path) -> Option<Self> {
        Self::take(folder, File::try_lock)
    }

    /// For using the folder; `None` if another run is changing it.
    pub(super) fn shared(folder: &Path) -> Option<Self> {
        Self::take(folder, File::try_lock_shared)
    }

    fn take(folder: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Option<Self> {
        let folder = File::open(folder).ok();
        (!matches!(folder.as_ref().map(lock), Some(Err(TryLockError::WouldBlock)))).then_some(Self { _folder: folder })
    }
}

/// Waits before the next try for a lock.
pub(super) fn pause(stop: &Stop) -> Result<()> {
    thread::sleep(POLL);
    stop.reason().map_or(Ok(()), |_| Err(Error::interrupted()))
}

impl Project {
    /// Keeps other runs from building over the project's classes, or removing them.
    pub(crate) fn hold(&self, stop: &Stop) -> Result<Vec<Lock>> {
        let own = self.suites().flat_map(|suite| &suite.classpath).filter(|entry| entry.starts_with(&self.state_dir));
        loop {
            match own.clone().chain([&self.root]).map(|folder| Lock::shared(folder)).collect() {
                Some(locks) => return Ok(locks),
                None => pause(stop)?,
            }
        }
    }
}
