//! What all lanes of one session share: its folder, its sandbox, and the plan of their copies of the project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::recorders::Recorders;
use super::risky_methods::RiskyMethods;
use super::work_dir::WorkDir;
use crate::Result;
use crate::error::IoContext;
use crate::jvm::compiler::IdleCompilers;
use crate::jvm::sandbox::{Layer, Sandbox};
use crate::jvm::scratch::{Contents, Scratch};
use crate::jvm::{Input, Part};
use crate::project::Project;
use crate::sys::process::physical_memory;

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
    pub risky: RiskyMethods,
    pub records_dependencies: bool,
    /// Whether those include the methods that tests enter. Recorded statements take their place.
    pub records_methods: bool,
    /// What tests have read, by the part that stands for it.
    pub inputs: Mutex<FxHashMap<Part, Input>>,
    /// The project's files that tests change or delete in their copies.
    pub rewritten: Mutex<BTreeSet<PathBuf>>,
    /// The test classes, with their suites, that leave state in the JDK or in a library even without a mutant.
    pub polluters: Mutex<BTreeSet<(usize, String)>>,
    pub idle_compilers: IdleCompilers,
    copies: Mutex<Copies>,
    dir: WorkDir,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(
        project: &'a Project,
        lanes: usize,
        recorders: &Recorders<'_, '_>,
        idle_compilers: IdleCompilers,
    ) -> Result<Self> {
        let (dir, sandbox) = (WorkDir::new(&project.state_dir)?, Sandbox::new(project, lanes));
        let written = BTreeSet::new();
        let contents = Arc::new(Contents::new(project, &written, sandbox.layer() == Layer::Seccomp));
        let (risky, copies) = (RiskyMethods::of(project), Mutex::new(Copies { written, contents }));
        let (inputs, rewritten, polluters) = Default::default();
        Ok(Self {
            project,
            sandbox,
            lanes,
            risky,
            records_dependencies: recorders.dependencies,
            records_methods: recorders.dependencies && recorders.statements.is_none(),
            inputs,
            rewritten,
            polluters,
            idle_compilers,
            copies,
            dir,
        })
    }

    pub(super) fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// An empty folder, which goes with the workspace.
    pub(super) fn new_folder(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(self.dir()).at("write in", self.dir())?.keep())
    }

    /// A new copy of the project.
    pub(super) fn scratch(&self) -> Result<Scratch> {
        let contents = Arc::clone(&self.copies.lock().contents);
        Scratch::new(contents, self.dir())
    }

    /// Whether a new copy would hold more than this one.
    pub(super) fn has_outgrown(&self, scratch: &Scratch) -> bool {
        !Arc::ptr_eq(&self.copies.lock().contents, &scratch.places.contents)
    }

    /// Has later copies take the writes that the unmutated tests were refused in the real checkout.
    pub(super) fn provide_for(&self, refused: &BTreeSet<PathBuf>) {
        let Copies { written, contents } = &mut *self.copies.lock();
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
        ((physical_memory() >> 20) / 2 / self.lanes as u64).clamp(256, LARGEST_HEAP_MEGABYTES)
    }
}
