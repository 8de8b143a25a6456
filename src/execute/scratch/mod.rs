//! The copies of the project that tests run in.

mod contents;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use contents::Entry;
pub(super) use contents::{Contents, Needs};

use crate::Result;
use crate::error::IoContext;
use crate::project::Project;

const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A copy of the project and its surroundings, with a temporary folder of its own, so that mutants
/// that write or delete files by relative path harm neither the user's tree nor another worker's.
pub(super) struct Scratch<'a> {
    project: &'a Project,
    pub contents: Arc<Contents>,
    /// The real path of `_dir`.
    dir: PathBuf,
    _dir: TempDir,
    /// A folder around all that is copied.
    top: &'a Path,
    /// The folders that were copied, and when each copy last changed.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
    /// The files other than code that were copied: each one's position in the contents, and its copy as it was made.
    data: BTreeMap<PathBuf, (usize, Option<Stamp>)>,
}

/// A file's length, and when it last changed.
type Stamp = (u64, SystemTime);

impl<'a> Scratch<'a> {
    pub(super) fn new(project: &'a Project, contents: Arc<Contents>, work_dir: &Path) -> Result<Self> {
        let _dir = tempfile::tempdir_in(work_dir).at("write in", work_dir)?;
        let dir = _dir.path().canonicalize().at("find", _dir.path())?;
        let holds_all = |top: &&Path| contents.parts.iter().all(|part| part.starts_with(top) && part != top);
        let top = project.root.ancestors().find(holds_all).unwrap_or(&project.root);
        let mut scratch = Self { project, contents, dir, _dir, top, folders: Vec::new(), data: BTreeMap::new() };
        fs::create_dir_all(scratch.temp()).at("create", &scratch.temp())?;
        for position in 0..scratch.contents.entries.len() {
            scratch.make(position).at("write", &scratch.moved(&scratch.contents.entries[position].0))?;
        }
        Ok(scratch)
    }

    /// Whether nothing that was copied has been deleted.
    pub(super) fn is_complete(&self) -> bool {
        let is_there = |(original, _): &(PathBuf, Entry)| self.moved(original).symlink_metadata().is_ok();
        self.temp().is_dir() && self.contents.entries.iter().all(is_there)
    }

    /// The files whose copies have been changed or deleted.
    pub(super) fn rewritten(&self) -> impl Iterator<Item = PathBuf> {
        self.data.keys().filter(|original| self.rewritten_entry(original).is_some()).cloned()
    }

    fn rewritten_entry(&self, original: &Path) -> Option<usize> {
        self.data.get(original).filter(|(_, made)| stamp(&self.moved(original)) != *made).map(|(position, _)| *position)
    }

    /// Copies those of the `files` again that have been rewritten, since one may hold the very text that a mutant
    /// fails to write. Says whether there were any.
    pub(super) fn restore(&mut self, files: &BTreeSet<PathBuf>) -> bool {
        let rewritten: Vec<usize> = files.iter().filter_map(|original| self.rewritten_entry(original)).collect();
        for &position in &rewritten {
            let copy = self.moved(&self.contents.entries[position].0);
            // What cannot be put back stays, as it would between two runs of the build.
            if copy.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok()).is_some_and(is_real) {
                _ = fs::remove_file(&copy);
                _ = fs::create_dir_all(copy.with_file_name("")).and_then(|()| self.make(position));
            }
        }
        !rewritten.is_empty()
    }

    /// Removes the files that tests have added, since one may be the very file that a mutant fails to write.
    /// Says whether there were any.
    pub(super) fn tidy(&mut self) -> bool {
        let mut found = false;
        let entries = |dir: &Path| {
            let mut entries = fs::read_dir(dir).into_iter().flatten().flatten().peekable();
            let is_safe = entries.peek().is_some() && is_real(dir);
            entries.take_while(move |_| is_safe)
        };
        // What cannot be removed stays, as it would between two runs of the build.
        let mut remove = |entry: fs::DirEntry| {
            found = true;
            _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        };
        entries(&self.temp()).for_each(&mut remove);
        for position in 0..self.folders.len() {
            let copy = self.moved(&self.folders[position].0);
            let (original, changed) = &mut self.folders[position];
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

    /// The folder that holds all of it.
    pub(super) fn dir(&self) -> &Path {
        &self.dir
    }

    pub(super) fn temp(&self) -> PathBuf {
        self.dir.join("tmp")
    }

    pub(super) fn log(&self) -> PathBuf {
        self.dir.join("jvm.log")
    }

    /// The copy of a path, if it was copied.
    pub(super) fn path(&self, original: &Path) -> PathBuf {
        let is_state = original.starts_with(&self.project.state_dir);
        let copied = if is_state { &self.contents.classes } else { &self.contents.parts };
        if copied.iter().any(|part| original.starts_with(part)) { self.moved(original) } else { original.to_owned() }
    }

    /// The copy of a folder for a JVM to start in. It is made if it is missing, as when a mutant has removed it.
    pub(super) fn working_dir(&self, original: &Path) -> PathBuf {
        let copy = self.path(original);
        if copy.ancestors().find(|folder| folder.symlink_metadata().is_ok()).is_some_and(is_real) {
            // If it cannot be made, starting the JVM says so.
            _ = fs::create_dir_all(&copy);
        }
        copy
    }

    /// An argument or a variable's value, with the project's paths in it pointing into the copy.
    pub(super) fn text(&self, original: &str) -> String {
        self.contents.parts.iter().fold(original.to_owned(), |text, part| self.redirect(&text, part))
    }

    /// The inherited variables that must point into the copy, with their new values.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&OsStr, String)> {
        self.contents.variables.iter().map(|(name, value)| (&**name, self.text(value)))
    }

    fn redirect(&self, original: &str, part: &Path) -> String {
        let (root, state) = (part.to_string_lossy(), self.project.state_dir.to_string_lossy());
        let copy = self.moved(part);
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

    fn moved(&self, original: &Path) -> PathBuf {
        let (name, inner) = match original.strip_prefix(self.top) {
            Ok(inner) => ("copy", inner),
            Err(_) => ("state", original.strip_prefix(&self.project.state_dir).unwrap_or(Path::new(""))),
        };
        self.dir.join(name).join(inner).components().collect()
    }

    /// Makes the entry at this position of the contents.
    fn make(&mut self, position: usize) -> io::Result<()> {
        let contents = Arc::clone(&self.contents);
        let (original, entry) = &contents.entries[position];
        let copy = self.moved(original);
        match entry {
            Entry::Folder => {
                // No time yet, so the first tidying looks at every folder.
                self.folders.push((original.clone(), None));
                return fs::create_dir_all(copy);
            }
            // A link into the project must lead into the copy.
            Entry::Link(target) => return symlink(self.path(target), copy),
            Entry::Original => return symlink(original, copy),
            Entry::File => {
                if contents.parts.contains(original) {
                    fs::create_dir_all(copy.with_file_name(""))?;
                }
                match fs::copy(original, &copy) {
                    // An editor or another tool may have removed it since the contents were listed.
                    Err(_) if !original.exists() => return Ok(()),
                    copied => drop(copied?),
                }
            }
            Entry::Resource(offsets) => {
                let (mut text, root) = (fs::read(original)?, self.project.root.as_os_str().as_encoded_bytes());
                for &at in offsets.iter().rev() {
                    if text.get(at..at + root.len()) == Some(root) {
                        text.splice(
                            at..at + root.len(),
                            self.moved(&self.project.root).into_os_string().into_encoded_bytes(),
                        );
                    }
                }
                fs::write(&copy, text)?;
            }
        }
        if !original.extension().is_some_and(|kind| kind == "java" || kind == "class") {
            // With the original's time, a write shows even within the same tick of the file system's clock.
            _ = fs::metadata(original).and_then(|file| File::open(&copy)?.set_modified(file.modified()?));
            self.data.insert(original.clone(), (position, stamp(&copy)));
        }
        Ok(())
    }
}

/// False if a mutant has put a link in the folder's place, through which mutility itself must not write.
fn is_real(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real == folder)
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}
