//! Hashes of the files that a run's verdicts depend on, by which a later command tells whether they have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkBuilder;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folders::with_resources;
use super::is_java;
use crate::project::{Layout, paths, slow_hash};

/// Looked for in every folder from the sources up to the project's root.
const BUILD_FILES: [&str; 7] = [
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "gradle.properties",
    "gradle/libs.versions.toml",
];
/// Where builds write, in a folder that holds a whole project or module.
const OUTPUTS: [&str; 4] = ["target", "build", "out", "node_modules"];

/// A project's sources, tests, resources and build files. Paths count from its root, so any checkout can be compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    /// The folders in which a new file is a change.
    folders: BTreeSet<String>,
    /// The hash of each file that could be read.
    files: BTreeMap<String, String>,
}

impl Inputs {
    /// The files of `layout` as they are now.
    pub(crate) fn of(layout: &Layout) -> Self {
        let (root, (folders, files)) = (&layout.root, listed(layout));
        let hashed = files.par_iter().filter_map(|file| Some((paths::relative(root, file), hash(file)?)));
        Self { folders, files: hashed.collect() }
    }

    /// The same files with their sizes and times of change, which are quicker to get than their hashes.
    pub(crate) fn stamps(layout: &Layout) -> BTreeSet<(PathBuf, u64, SystemTime)> {
        let stamp = |file: PathBuf| file.metadata().and_then(|it| Ok((file, it.len(), it.modified()?))).ok();
        listed(layout).1.into_iter().filter_map(stamp).collect()
    }

    /// A file that the project at `root` has changed, lost or gained, if there is one.
    pub(crate) fn difference(&self, root: &Path, state_dir: &Path) -> Option<String> {
        let changed = self.files.par_iter().find_first(|(file, old)| hash(&root.join(file)).as_ref() != Some(old));
        changed.map(|(file, _)| file.clone()).or_else(|| {
            let listed = self.folders.iter().flat_map(|folder| files_in(&root.join(folder), root, state_dir));
            let is_new = |file: &String| !self.files.contains_key(file) && hash(&root.join(file)).is_some();
            listed.map(|file| paths::relative(root, &file)).find(is_new)
        })
    }

    /// Whether a file is the same here and in `other`.
    pub(crate) fn has_same(&self, file: &str, other: &Self) -> bool {
        self.files.get(file).is_some_and(|hash| other.files.get(file) == Some(hash))
    }

    /// The files that are new or differ from those in `earlier`.
    pub(crate) fn edited_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a String> {
        self.files.keys().filter(|file| !self.has_same(file, earlier))
    }

    /// One hash of all the files.
    pub(crate) fn digest(&self) -> String {
        blake3::hash(format!("{:?}", self.files).as_bytes()).to_string()
    }
}

/// The folders in which a new file counts, and the files.
fn listed(layout: &Layout) -> (BTreeSet<String>, BTreeSet<PathBuf>) {
    let root = &layout.root;
    let code = || layout.source_folders().iter().chain(layout.test_folders());
    let folders = code().flat_map(|dir| if root.starts_with(dir) { vec![root.clone()] } else { with_resources(dir) });
    let folders: BTreeSet<String> = folders.map(|dir| paths::relative(root, &dir)).collect();
    let above = code().flat_map(|dir| dir.ancestors().take_while(|dir| *dir == root || !root.starts_with(dir)));
    let build_files = above.flat_map(|dir| BUILD_FILES.map(|name| dir.join(name)));
    let listed = folders.iter().flat_map(|folder| files_in(&root.join(folder), root, &layout.state_dir));
    let files: BTreeSet<PathBuf> = listed.chain(build_files).chain(layout.files().cloned()).collect();
    (folders, files)
}

pub(super) fn is_build_file(path: &Path) -> bool {
    BUILD_FILES.iter().any(|name| path.ends_with(name))
}

/// The files under `folder`, apart from hidden ones and from what `.gitignore` names, which builds generate.
///
/// A folder that holds a whole project or module also holds reports and docs, so only its Java files count.
fn files_in(folder: &Path, root: &Path, state_dir: &Path) -> Vec<PathBuf> {
    let holds_project = folder == root || BUILD_FILES.iter().any(|name| folder.join(name).is_file());
    let outputs = OUTPUTS.iter().filter(|_| holds_project).map(|name| folder.join(name));
    let left_out: Vec<PathBuf> = outputs.chain([state_dir.to_owned()]).collect();
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).git_ignore(true).parents(true).follow_links(true);
    walk.sort_by_file_name(Ord::cmp).filter_entry(move |entry| left_out.iter().all(|path| path != entry.path()));
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(|entry| entry.into_path()).filter(|file| !holds_project || is_java(file)).collect()
}

fn hash(file: &Path) -> Option<String> {
    let mut hash = blake3::Hasher::new().update_reader(File::open(file).ok()?).ok()?.finalize();
    // CI jobs add passwords to this file, and the rest of it is there for anyone to read.
    if file.ends_with("gradle.properties") {
        hash = slow_hash(hash.as_bytes(), b"gradle.properties");
    }
    Some(hash.to_hex()[..16].to_owned())
}
