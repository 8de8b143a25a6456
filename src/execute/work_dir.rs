//! The folder that lasts for one execution.

use std::fs::{self, File};
use std::path::Path;

use tempfile::TempDir;

use super::janitor::Janitor;
use crate::Result;
use crate::error::IoContext;

const PREFIX: &str = "work-";
const LOCK: &str = "lock";

/// One execution's folder. It is removed when dropped or when mutility is killed, or else by a later execution.
pub(super) struct WorkDir {
    dir: TempDir,
    _lock: File,
    _janitor: Janitor,
}

impl WorkDir {
    pub(super) fn new(state_dir: &Path) -> Result<Self> {
        fs::create_dir_all(state_dir).at("create", state_dir)?;
        for entry in fs::read_dir(state_dir).at("read", state_dir)?.flatten() {
            let abandoned = || File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && abandoned() {
                // Only disk space is at stake.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let dir = tempfile::Builder::new().prefix(PREFIX).tempdir_in(state_dir).at("write in", state_dir)?;
        // Locked before it has its name, so that no other execution finds it unlocked.
        let (draft, path) = (dir.path().join("new-lock"), dir.path().join(LOCK));
        let lock = File::create(&draft).at("write", &draft)?;
        lock.lock().and_then(|()| fs::rename(&draft, &path)).at("lock", &path)?;
        Ok(Self { _janitor: Janitor::of(dir.path()), dir, _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        self.dir.path()
    }
}
