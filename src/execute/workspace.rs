//! What all lanes of one execution share: its folder, its sandbox, and the plan of their copies of the project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::sandbox::{Layer, Sandbox};
use super::scratch::{Contents, Scratch};
use super::work_dir::WorkDir;
use crate::Result;
use crate::project::Project;

const LARGEST_HEAP_MEGABYTES: u64 = 2048;

/// The plan of the copies.
struct Copies {
    /// The paths in the real checkout that the unmutated tests tried to change.
    written: BTreeSet<PathBuf>,
    contents: Arc<Contents>,
}

pub(super) struct Workspace<'a> {
    pub project: &'a Project,
    pub sandbox: Sandbox,
    pub lanes: usize,
    copies: Mutex<Copies>,
    dir: WorkDir,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(project: &'a Project, lanes: usize) -> Result<Self> {
        let (dir, sandbox) = (WorkDir::new(&project.state_dir)?, Sandbox::new(project, lanes));
        let written = BTreeSet::new();
        let contents = Arc::new(Contents::new(project, &written, sandbox.layer() == Layer::Seccomp));
        Ok(Self { project, sandbox, lanes, copies: Mutex::new(Copies { written, contents }), dir })
    }

    pub(super) fn dir(&self) -> &Path {
        self.dir.path()
    }

    fn copies(&self) -> MutexGuard<'_, Copies> {
        self.copies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new copy of the project.
    pub(super) fn scratch(&self) -> Result<Scratch> {
        let contents = Arc::clone(&self.copies().contents);
        Scratch::new(contents, self.dir())
    }

    /// Whether a new copy would hold more than this one.
    pub(super) fn has_outgrown(&self, scratch: &Scratch) -> bool {
        !Arc::ptr_eq(&self.copies().contents, &scratch.places.contents)
    }

    /// Has later copies take the writes that the unmutated tests were refused in the real checkout.
    pub(super) fn provide_for(&self, refused: &BTreeSet<PathBuf>) {
        let Copies { written, contents } = &mut *self.copies();
        if !refused.is_subset(written) {
            written.extend(refused.iter().cloned());
            let new = Contents::new(self.project, written, self.sandbox.layer() == Layer::Seccomp);
            if new != **contents {
                *contents = Arc::new(new);
            }
        }
    }

    /// The most memory for a worker's objects, in megabytes. The lanes share the machine's.
    pub(super) fn heap(&self) -> u64 {
        // SAFETY: `sysconf` takes no pointers and changes nothing.
        let (pages, size) = unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
        let physical = (pages.max(0) as u64 * size.max(0) as u64) >> 20;
        (physical / 2 / self.lanes as u64).clamp(256, LARGEST_HEAP_MEGABYTES)
    }
}
