//! What all lanes of one execution share: its folder, its sandbox, and the plan of their copies of the project.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::sandbox::{Findings, Layer, Sandbox};
use super::scratch::{Contents, Needs, Scratch};
use super::work_dir::WorkDir;
use crate::Result;
use crate::project::Project;

const LARGEST_HEAP_MEGABYTES: u64 = 2048;

pub(super) struct Workspace<'a> {
    pub project: &'a Project,
    pub sandbox: Sandbox,
    pub lanes: usize,
    copies: Mutex<(Needs, Arc<Contents>)>,
    dir: WorkDir,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(project: &'a Project, lanes: usize) -> Result<Self> {
        let (dir, sandbox) = (WorkDir::new(&project.state_dir)?, Sandbox::new(project, lanes));
        let needs = Needs { unwatched: sandbox.layer() == Layer::Unconfined, ..Needs::default() };
        let contents = Arc::new(Contents::new(project, &needs));
        Ok(Self { project, sandbox, lanes, copies: Mutex::new((needs, contents)), dir })
    }

    pub(super) fn dir(&self) -> &Path {
        self.dir.path()
    }

    fn copies(&self) -> MutexGuard<'_, (Needs, Arc<Contents>)> {
        self.copies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new copy of the project.
    pub(super) fn scratch(&self) -> Result<Scratch<'a>> {
        let contents = Arc::clone(&self.copies().1);
        Scratch::new(self.project, contents, self.dir())
    }

    /// Whether a new copy would hold more than this one.
    pub(super) fn has_outgrown(&self, scratch: &Scratch<'_>) -> bool {
        !Arc::ptr_eq(&self.copies().1, &scratch.contents)
    }

    /// Has later copies hold what the unmutated tests were found to need.
    pub(super) fn provide_for(&self, findings: &Findings) {
        let (needs, contents) = &mut *self.copies();
        let before = (needs.written.len(), needs.unwatched);
        needs.written.extend(findings.in_checkout.iter().cloned());
        needs.unwatched |= findings.started_unwatched;
        if before != (needs.written.len(), needs.unwatched) {
            let new = Contents::new(self.project, needs);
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
