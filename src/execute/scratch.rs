//! Folders that last for one execution, and the copies of the project that tests run in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use crate::Result;
use crate::error::IoContext;
use crate::project::Project;

const PREFIX: &str = "work-";
const LOCK: &str = "lock";
const CLOCK_TICK: Duration = Duration::from_secs(2);
/// Folders that tests have no business in.
const LEFT_OUT: [&str; 6] = [".git", ".hg", ".svn", ".gradle", ".idea", "node_modules"];

/// One execution's folder. It is removed when dropped, or by a later execution if this one is killed.
pub(super) struct WorkDir {
    dir: TempDir,
    _lock: File,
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
        Ok(Self { dir, _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        self.dir.path()
    }
}

/// A copy of the project and its surroundings, with a temporary folder of its own, so that mutants
/// that write or delete files by relative path harm neither the user's tree nor another worker's.
pub(super) struct Scratch<'a> {
    project: &'a Project,
    dir: TempDir,
    /// A folder around all that is copied, and the folder that stands for it.
    top: (&'a Path, PathBuf),
    /// The folders that were copied, and when each copy last changed.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
    /// The files other than code that were copied, and each copy as it was made.
    data: BTreeMap<PathBuf, Option<Stamp>>,
}

/// A file's length, and when it last changed.
type Stamp = (u64, SystemTime);

impl<'a> Scratch<'a> {
    pub(super) fn new(project: &'a Project, work_dir: &Path) -> Result<Self> {
        let dir = tempfile::tempdir_in(work_dir).at("write in", work_dir)?;
        let holds_all = |top: &&Path| project.surroundings.iter().all(|path| path.starts_with(top));
        let top = project.root.ancestors().skip(1).find(holds_all).unwrap_or(&project.root);
        let top = (top, dir.path().join("copy"));
        let mut scratch = Self { project, top, dir, folders: Vec::new(), data: BTreeMap::new() };
        fs::create_dir_all(scratch.temp()).at("create", &scratch.temp())?;
        scratch.copy()?;
        Ok(scratch)
    }

    /// The files whose copies have been changed or deleted.
    pub(super) fn rewritten(&self) -> impl Iterator<Item = PathBuf> {
        self.data.keys().filter(|original| self.is_rewritten(original)).cloned()
    }

    fn is_rewritten(&self, original: &Path) -> bool {
        self.data.get(original).is_some_and(|made| stamp(&moved(original, &self.top)) != *made)
    }

    /// Copies those of the `files` again that have been rewritten, since one may hold the very text that a mutant
    /// fails to write. Says whether there were any.
    pub(super) fn restore(&mut self, files: &BTreeSet<PathBuf>) -> bool {
        let rewritten: Vec<&PathBuf> = files.iter().filter(|original| self.is_rewritten(original)).collect();
        for original in &rewritten {
            let copy = moved(original, &self.top);
            _ = fs::remove_file(&copy);
            // What cannot be put back stays, as it would between two runs of the build.
            _ = fs::create_dir_all(copy.with_file_name("")).and_then(|()| self.copy_file(original, &copy));
        }
        !rewritten.is_empty()
    }

    /// Removes the files that tests have added, since one may be the very file that a mutant fails to write.
    /// Says whether there were any.
    pub(super) fn tidy(&mut self) -> bool {
        let mut found = false;
        let entries = |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten();
        // What cannot be removed stays, as it would between two runs of the build.
        let mut remove = |entry: fs::DirEntry| {
            found = true;
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        };
        entries(&self.temp()).for_each(&mut remove);
        for (original, changed) in &mut self.folders {
            let copy = moved(original, &self.top);
            let modified = || fs::metadata(&copy).and_then(|folder| folder.modified()).ok();
            if modified() != *changed {
                entries(&copy)
                    .filter(|entry| original.join(entry.file_name()).symlink_metadata().is_err())
                    .for_each(&mut remove);
                // A change within the same tick of the file system's clock would go unseen.
                *changed = modified().filter(|time| time.elapsed().is_ok_and(|age| age > CLOCK_TICK));
            }
        }
        found
    }

    pub(super) fn temp(&self) -> PathBuf {
        self.dir.path().join("tmp")
    }

    pub(super) fn log(&self) -> PathBuf {
        self.dir.path().join("jvm.log")
    }

    /// The copy of a path, if it was copied.
    pub(super) fn path(&self, original: &Path) -> PathBuf {
        let is_copied = self.parts().any(|part| original.starts_with(part));
        if is_copied && !original.starts_with(&self.project.state_dir) {
            moved(original, &self.top)
        } else {
            original.to_owned()
        }
    }

    fn parts(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.project.root].into_iter().chain(&self.project.surroundings)
    }

    /// An argument or a variable's value, with the project's paths in it pointing into the copy.
    pub(super) fn text(&self, original: &str) -> String {
        self.parts().fold(original.to_owned(), |text, part| self.redirect(&text, part))
    }

    fn redirect(&self, original: &str, part: &Path) -> String {
        let (root, state) = (part.to_string_lossy(), self.project.state_dir.to_string_lossy());
        let copy = moved(part, &self.top);
        let mut text = String::new();
        let mut rest = original;
        while let Some(at) = rest.find(&*root) {
            let after = &rest[at + root.len()..];
            let longer_name = after.starts_with(|next: char| next.is_alphanumeric() || "-_.".contains(next));
            let stays = longer_name || rest[at..].starts_with(&*state);
            text += &rest[..at];
            text += &if stays { root.clone() } else { copy.to_string_lossy() };
            rest = after;
        }
        text + rest
    }

    fn copy(&mut self) -> Result<()> {
        let (mut pending, files): (Vec<PathBuf>, Vec<PathBuf>) = self.parts().cloned().partition(|part| part.is_dir());
        for file in files.iter().filter(|file| file.is_file() && File::open(file).is_ok()) {
            let copy = moved(file, &self.top);
            fs::create_dir_all(copy.with_file_name(""))
                .and_then(|()| self.copy_file(file, &copy))
                .at("write", &copy)?;
        }
        while let Some(from) = pending.pop() {
            let to = moved(&from, &self.top);
            fs::create_dir_all(&to).at("create", &to)?;
            // What we cannot read, the tests cannot read either.
            for entry in fs::read_dir(&from).into_iter().flatten().flatten() {
                let (source, target) = (entry.path(), to.join(entry.file_name()));
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_symlink() {
                    // A link into the project must lead into the copy. One that leads nowhere is left out.
                    if let Ok(real) = source.canonicalize() {
                        symlink(self.path(&real), &target).at("write", &target)?;
                    }
                } else if kind.is_dir() {
                    if source != self.project.state_dir && !LEFT_OUT.iter().any(|name| entry.file_name() == *name) {
                        pending.push(source);
                    }
                } else if kind.is_file() && File::open(&source).is_ok() {
                    self.copy_file(&source, &target).at("write", &target)?;
                }
            }
            // No time yet, so the first tidying looks at every folder.
            self.folders.push((from, None));
        }
        Ok(())
    }

    fn copy_file(&mut self, original: &Path, copy: &Path) -> io::Result<()> {
        fs::copy(original, copy)?;
        if !original.extension().is_some_and(|kind| kind == "java" || kind == "class") {
            // With the original's time, a write shows even within the same tick of the file system's clock.
            _ = fs::metadata(original).and_then(|file| File::open(copy)?.set_modified(file.modified()?));
            self.data.insert(original.to_owned(), stamp(copy));
        }
        Ok(())
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

fn moved(path: &Path, (from, to): &(&Path, PathBuf)) -> PathBuf {
    path.strip_prefix(from).map_or_else(|_| path.to_owned(), |inner| to.join(inner).components().collect())
}
