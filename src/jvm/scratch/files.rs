//! Makes the files of one copy, and puts them back after tests have changed them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::contents::Entry;
use super::places::{Places, is_real};
use crate::sys::files::symlink;

const CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's length, and when it last changed.
type Stamp = (u64, SystemTime);

pub(crate) struct Files {
    places: Places,
    /// The folders that were copied, and when each copy last changed.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
    /// The files other than code that were copied, each with its copy as it was made.
    data: BTreeMap<PathBuf, (Entry, Option<Stamp>)>,
    /// The originals of the entries that no test has looked at, by their copies' paths.
    deferred: BTreeMap<PathBuf, PathBuf>,
}

impl Files {
    pub(super) fn new(places: Places) -> Self {
        Self { places, folders: Vec::new(), data: BTreeMap::new(), deferred: BTreeMap::new() }
    }

    /// The files whose copies have been changed or deleted.
    pub(crate) fn rewritten(&self) -> Vec<PathBuf> {
        self.data.keys().filter(|original| self.rewritten_entry(original).is_some()).cloned().collect()
    }

    fn rewritten_entry(&self, original: &Path) -> Option<&Entry> {
        self.data.get(original).filter(|(_, made)| stamp(&self.places.moved(original)) != *made).map(|(entry, _)| entry)
    }

    /// Copies those of the `files` again that have been rewritten, since one may hold the very text that a mutant
    /// fails to write. Says whether there were any.
    pub(crate) fn restore(&mut self, files: &BTreeSet<PathBuf>) -> bool {
        let rewritten: Vec<_> =
            files.iter().filter_map(|file| Some((file, self.rewritten_entry(file)?.clone()))).collect();
        for (original, entry) in &rewritten {
            let copy = self.places.moved(original);
            // What cannot be put back stays, as it would between two runs of the build.
            if copy.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok()).is_some_and(is_real) {
                _ = fs::remove_file(&copy);
                _ = fs::create_dir_all(copy.with_file_name("")).and_then(|()| self.make(original, entry));
            }
        }
        !rewritten.is_empty()
    }

    /// Removes the files that tests have added, since one may be the very file that a mutant fails to write.
    /// Says whether there were any.
    pub(crate) fn tidy(&mut self) -> bool {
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
        entries(&self.places.temp()).for_each(&mut remove);
        for (original, changed) in &mut self.folders {
            let copy = self.places.moved(original);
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

    /// Fills in the entry at the real path `copy` if it is deferred, since a test is about to look at it.
    pub(super) fn fill(&mut self, copy: &Path) {
        let Some(original) = self.deferred.remove(copy) else { return };
        let entries = match original.is_dir() {
            true => [vec![(original.clone(), Entry::Folder)], self.places.contents.within(&original)].concat(),
            false => vec![(original, Entry::File)],
        };
        // Without it the test fails, and so does its control.
        _ = entries.iter().filter(|_| is_real(copy)).try_for_each(|(original, entry)| self.make(original, entry));
    }

    /// Fills in all that is deferred in a folder, which is about to get another name.
    pub(super) fn fill_all(&mut self, folder: &Path) {
        let first = |files: &Self| Some(files.deferred.range(folder.to_owned()..).next()?.0.clone());
        while let Some(copy) = first(self).filter(|copy| copy.starts_with(folder)) {
            self.fill(&copy);
        }
    }

    pub(super) fn make(&mut self, original: &Path, entry: &Entry) -> io::Result<()> {
        let (places, copy) = (&self.places, self.places.moved(original));
        let line = |start: &str, path: &Path| [start.as_bytes(), path.as_os_str().as_encoded_bytes(), b"\n"].concat();
        match entry {
            Entry::Folder => {
                // No time yet, so the first tidying looks at every folder.
                self.folders.push((original.to_owned(), None));
                return fs::create_dir_all(copy);
            }
            // A link into the project must lead into the copy.
            Entry::Link(target) => return symlink(places.path(target), copy),
            Entry::DeferredFolder | Entry::DeferredFile => {
                self.deferred.insert(copy.clone(), original.to_owned());
                return if *entry == Entry::DeferredFolder { fs::create_dir(copy) } else { fs::write(copy, "") };
            }
            Entry::GitObjects => {
                ["info", "pack"].iter().try_for_each(|folder| fs::create_dir_all(copy.join(folder)))?;
                return fs::write(copy.join("info/alternates"), line("", original));
            }
            Entry::GitFile(folder) => fs::write(&copy, line("gitdir: ", &places.path(folder)))?,
            Entry::File => {
                if places.contents.parts.iter().any(|part| part == original) {
                    fs::create_dir_all(copy.with_file_name(""))?;
                }
                match fs::copy(original, &copy) {
                    // An editor or another tool may have removed it since the contents were listed.
                    Err(_) if !original.exists() => return Ok(()),
                    copied => drop(copied?),
                }
            }
            Entry::Resource(offsets) => {
                let (mut text, root) = (fs::read(original)?, places.contents.root.as_os_str().as_encoded_bytes());
                let copied_root = places.moved(&places.contents.root).into_os_string().into_encoded_bytes();
                for &at in offsets.iter().rev() {
                    if text.get(at..at + root.len()) == Some(root) {
                        text.splice(at..at + root.len(), copied_root.iter().copied());
                    }
                }
                fs::write(&copy, text)?;
            }
        }
        if !original.extension().is_some_and(|kind| kind == "java" || kind == "class") {
            // With the original's time, a write shows even within the same tick of the file system's clock.
            _ = fs::metadata(original).and_then(|file| File::open(&copy)?.set_modified(file.modified()?));
            self.data.insert(original.to_owned(), (entry.clone(), stamp(&copy)));
        }
        Ok(())
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}
