//! Copies of a project, which mutants may damage.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Result;

/// All that is under `root` apart from `.git`, each folder before its contents, by relative path.
pub(super) fn entries(root: &Path) -> Result<Vec<(PathBuf, fs::Metadata)>> {
    let mut walk = ignore::WalkBuilder::new(root);
    let walk = walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").build().skip(1);
    let describe = |entry: ignore::DirEntry| Ok((entry.path().strip_prefix(root)?.to_owned(), entry.metadata()?));
    walk.map(|entry| describe(entry?)).collect()
}

/// Makes `dir` an empty folder.
pub(super) fn empty(dir: &Path) -> Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir)?;
    }
    Ok(fs::create_dir_all(dir)?)
}

/// A copy of a folder that can be put back cheaply.
pub(super) struct Replica {
    original: PathBuf,
    pub root: PathBuf,
    /// When each entry of the original was copied; nothing for a folder.
    copied: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Replica {
    pub(super) fn new(original: &Path, root: &Path) -> Result<Self> {
        empty(root)?;
        let copied = entries(original)?.into_iter().map(|(path, _)| (path, None)).collect();
        let mut replica = Self { original: original.to_owned(), root: root.to_owned(), copied };
        replica.restore()?;
        Ok(replica)
    }

    /// Undoes all changes to the copy.
    pub(super) fn restore(&mut self) -> Result<()> {
        for (path, metadata) in entries(&self.root)?.into_iter().rev() {
            let written = metadata.modified().ok().filter(|_| !metadata.is_dir());
            if self.copied.get(&path) != Some(&written) {
                let path = self.root.join(path);
                if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
            }
        }
        for (path, written) in &mut self.copied {
            let (from, to) = (self.original.join(path), self.root.join(path));
            if to.exists() {
                continue;
            }
            if from.is_dir() {
                fs::create_dir(to)?;
            } else {
                fs::copy(&from, &to)?;
                // A write that follows the copy within one tick of the clock must still show.
                let time = from.metadata()?.modified()?;
                fs::File::open(&to)?.set_modified(time)?;
                *written = Some(time);
            }
        }
        Ok(())
    }

    /// Where a path of the original is in the copy. Other paths stay.
    pub(super) fn path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.original).map_or_else(|_| path.to_owned(), |rest| self.root.join(rest))
    }

    /// An argument or a value that names the copy wherever it named the original.
    pub(super) fn text(&self, text: &str) -> String {
        text.replace(&*self.original.to_string_lossy(), &self.root.to_string_lossy())
    }
}
