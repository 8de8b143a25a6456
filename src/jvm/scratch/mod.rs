//! The copies of the project that tests run in.

mod contents;
mod files;
mod overlay;
mod places;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tempfile::TempDir;

pub(crate) use contents::Contents;
use contents::Entry;
use files::Files;
pub(crate) use overlay::Overlay;
pub(crate) use places::Places;

use crate::Result;
use crate::error::IoContext;
use crate::sys::access::Lookup;

/// A copy of the project and its surroundings, with a temporary folder of its own, so that mutants
/// that write or delete files by relative path harm neither the user's tree nor another worker's.
pub(crate) struct Scratch {
    pub places: Places,
    files: Arc<Mutex<Files>>,
    _dir: TempDir,
}

impl Scratch {
    pub(crate) fn new(contents: Arc<Contents>, work_dir: &Path) -> Result<Self> {
        let _dir = tempfile::tempdir_in(work_dir).at("write in", work_dir)?;
        let places = Places { contents, dir: _dir.path().canonicalize().at("find", _dir.path())? };
        fs::create_dir_all(places.temp()).at("create", &places.temp())?;
        let mut files = Files::new(places.clone());
        for (original, entry) in &places.contents.entries {
            files.make(original, entry).at("write", &places.moved(original))?;
        }
        Ok(Self { places, files: Arc::new(Mutex::new(files)), _dir })
    }

    pub(crate) fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock()
    }

    /// Whether nothing that was copied has been deleted.
    pub(crate) fn is_complete(&self) -> bool {
        let is_there = |(original, _): &(PathBuf, Entry)| self.places.moved(original).symlink_metadata().is_ok();
        self.places.temp().is_dir() && self.places.contents.entries.iter().all(is_there)
    }

    /// What must be told of each path that a test looks at, if any entries are deferred.
    pub(crate) fn filler(&self) -> Option<impl Fn(Lookup<'_>) + Send + 'static> {
        let files = Arc::clone(&self.files);
        self.places.contents.defers().then_some(move |lookup: Lookup<'_>| {
            let mut files = files.lock();
            match lookup {
                Lookup::Entry(path) => files.fill(path),
                Lookup::Moving(path) => files.fill_all(path),
                Lookup::Link(_) | Lookup::Replaced(_) | Lookup::Read { .. } => {}
            }
        })
    }
}
