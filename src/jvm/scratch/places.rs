//! Where the things of the real project are in one copy of it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::Contents;

#[derive(Clone)]
pub(crate) struct Places {
    pub contents: Arc<Contents>,
    /// The real path of the folder that holds all of the copy.
    pub dir: PathBuf,
}

impl Places {
    pub(crate) fn temp(&self) -> PathBuf {
        self.dir.join("tmp")
    }

    pub(crate) fn log(&self) -> PathBuf {
        self.dir.join("jvm.log")
    }

    /// The copy of a path, if it was copied.
    pub(crate) fn path(&self, original: &Path) -> PathBuf {
        let is_state = original.starts_with(&self.contents.state_dir);
        let copied = if is_state { &self.contents.classes } else { &self.contents.parts };
        if copied.iter().any(|part| original.starts_with(part)) { self.moved(original) } else { original.to_owned() }
    }

    /// The path outside the copy that a real path stands for. `None` for temporary files and for mutility's own.
    pub(crate) fn original(&self, path: &Path) -> Option<PathBuf> {
        match path.strip_prefix(self.dir.join("copy")) {
            Ok(inner) => Some(self.contents.top.join(inner).components().collect()),
            Err(_) => {
                (!path.starts_with(&self.dir) && !path.starts_with(&self.contents.state_dir)).then(|| path.to_owned())
            }
        }
    }

    /// The copy of a folder for a JVM to start in. It is made if it is missing, as when a mutant has removed it.
    pub(crate) fn working_dir(&self, original: &Path) -> PathBuf {
        let copy = self.path(original);
        if copy.ancestors().find(|folder| folder.symlink_metadata().is_ok()).is_some_and(is_real) {
            // If it cannot be made, starting the JVM says so.
            _ = fs::create_dir_all(&copy);
        }
        copy
    }

    /// An argument or a variable's value, with the project's paths in it pointing into the copy.
    pub(crate) fn text(&self, original: &str) -> String {
        self.contents.parts.iter().fold(original.to_owned(), |text, part| self.redirect(&text, part))
    }

    /// The inherited variables that must point into the copy, with their new values.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&OsStr, String)> {
        self.contents.variables.iter().map(|(name, value)| (&**name, self.text(value)))
    }

    fn redirect(&self, original: &str, part: &Path) -> String {
        let (root, state) = (part.to_string_lossy(), self.contents.state_dir.to_string_lossy());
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

    /// Like [`Self::path`], for one that is known to be copied.
    pub(super) fn moved(&self, original: &Path) -> PathBuf {
        let (name, inner) = match original.strip_prefix(&self.contents.top) {
            Ok(inner) => ("copy", inner),
            Err(_) => ("state", original.strip_prefix(&self.contents.state_dir).unwrap_or(Path::new(""))),
        };
        self.dir.join(name).join(inner).components().collect()
    }
}

/// False if a mutant has put a link in the folder's place, through which mutility itself must not write.
pub(super) fn is_real(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real == folder)
}
