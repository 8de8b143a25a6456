//! Looks after the user's files and folders while a test has moved them aside.
//!
//! A test may move `~/.shop` into its temporary folder, and move it back when it is done. With a mutant it may fail
//! in between, and the temporary folder is then emptied.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::sys::files::FileId;

struct Move {
    origin: PathBuf,
    id: FileId,
    /// Where it may be. A move is noted before it happens, and may fail.
    places: Vec<PathBuf>,
    jvm: usize,
    worker: usize,
}

impl Move {
    /// Where it is, unless it is at home or gone.
    fn place(&self) -> Option<&Path> {
        let holds_it = |place: &&Path| FileId::at(place) == Some(self.id);
        self.places.iter().map(PathBuf::as_path).find(holds_it).filter(|_| !holds_it(&&*self.origin))
    }

    fn undo(&self) -> io::Result<()> {
        let Some(place) = self.place() else { return Ok(()) };
        fs::create_dir_all(self.origin.with_file_name(""))?;
        // What is at the origin now has been put there by the test.
        let aside = tempfile::tempdir_in(place.with_file_name(""))?;
        _ = fs::rename(&self.origin, aside.path().join("occupant"));
        fs::rename(place, &self.origin)
    }
}

#[derive(Default)]
pub(super) struct Displaced {
    moves: Vec<Move>,
    /// What the unmutated tests changed while it was displaced, by its usual path.
    changed: BTreeSet<PathBuf>,
}

impl Displaced {
    /// The usual path of what is at `path`, if that is displaced.
    fn origin_of(&self, path: &Path) -> Option<PathBuf> {
        let inner = |it: &Move| Some(it.origin.join(path.strip_prefix(it.place()?).ok()?).components().collect());
        self.moves.iter().find_map(inner)
    }

    pub(super) fn is_at(&self, path: &Path) -> bool {
        self.moves.iter().any(|it| it.place() == Some(path))
    }

    /// The usual path of what is at `path`, if a mutant may only move that back and not change it.
    pub(super) fn guarded(&self, path: &Path) -> Option<PathBuf> {
        self.origin_of(path).filter(|origin| !self.changed.contains(origin))
    }

    /// Notes a change by the unmutated tests.
    pub(super) fn learn(&mut self, path: &Path) {
        self.changed.extend(self.origin_of(path));
    }

    /// Notes that `path` is about to be deleted or replaced. Its number may then go to another file.
    pub(super) fn forget(&mut self, path: &Path) {
        self.moves.retain(|it| FileId::at(path) != Some(it.id));
    }

    /// Notes a move that is about to happen. `is_users` says that the tests did not make what is moved.
    pub(super) fn follow(&mut self, from: &Path, to: &Path, is_users: bool, (jvm, worker): (usize, usize)) {
        let is_occupant = self.moves.iter().any(|it| it.place().is_some() && from.starts_with(&it.origin));
        let is_known = is_occupant || self.origin_of(from).is_some();
        if !from.is_dir() && !to.is_dir() {
            self.forget(to);
        }
        for known in &mut self.moves {
            let inner = known.place().and_then(|place| place.strip_prefix(from).ok());
            known.places.extend(inner.map(|inner| to.join(inner).components().collect::<PathBuf>()));
        }
        if let Some(id) = FileId::at(from).filter(|_| is_users && !is_known) {
            self.moves.retain(|it| it.origin != from);
            self.moves.push(Move { origin: from.to_owned(), id, places: vec![to.to_owned()], jvm, worker });
        }
    }

    /// Whether the worker's tests have left anything out of place.
    pub(super) fn remains(&self, worker: usize) -> bool {
        self.moves.iter().any(|it| it.worker == worker && it.place().is_some())
    }

    /// Moves back what a JVM that has ended left out of place.
    pub(super) fn put_back(&mut self, jvm: usize) {
        let moves: Vec<Move> = self.moves.extract_if(.., |it| it.jvm == jvm).collect();
        // The same user moved it a moment ago, so there is no reason for this to fail.
        moves.iter().rev().for_each(|it| _ = it.undo());
    }
}
