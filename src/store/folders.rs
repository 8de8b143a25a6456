//! The folders of a project's own classes and resources.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rayon::prelude::*;

use super::print::Print;
use crate::Result;
use crate::error::IoContext;
use crate::project::Project;

pub(super) struct Folders {
    /// In the order in which the build first names them.
    pub paths: Vec<PathBuf>,
    /// How many of the first ones hold main code, or what it is compiled against.
    pub main: usize,
}

/// A file in one of the [`Folders`].
pub(super) struct Entry {
    pub folder: usize,
    /// Relative to the folder.
    pub name: String,
    pub content: Print,
}

impl Entry {
    pub(super) fn class_name(&self) -> Option<&str> {
        self.name.strip_suffix(".class")
    }
}

impl Folders {
    pub(super) fn of(project: &Project) -> Self {
        let mut paths: Vec<PathBuf> = Vec::new();
        let mut add = |entries: &mut dyn Iterator<Item = &PathBuf>| {
            for entry in entries {
                if !paths.contains(entry) && entry.is_dir() {
                    paths.push(entry.clone());
                }
            }
            paths.len()
        };
        let compilations = project.modules.iter().filter_map(|module| module.main.as_ref());
        let main = add(&mut compilations.flat_map(|main| main.classpath.iter().chain([&main.classes])));
        add(&mut project.suites().flat_map(|tests| &tests.classpath));
        Self { paths, main }
    }

    /// Every file as it is now, in a fixed order.
    pub(super) fn entries(&self) -> Result<Vec<Entry>> {
        let folders = self.paths.iter().enumerate();
        let files: Vec<(usize, PathBuf)> =
            folders.flat_map(|(folder, path)| files(path, |_| true).map(move |file| (folder, file))).collect();
        let entry = |(folder, file): (usize, PathBuf)| {
            let name = file.strip_prefix(&self.paths[folder]).unwrap_or(&file).to_string_lossy().into_owned();
            Ok(Entry { folder, name, content: content(&file)? })
        };
        files.into_par_iter().map(entry).collect()
    }

    pub(super) fn read(&self, entry: &Entry) -> Result<Vec<u8>> {
        let path = self.paths[entry.folder].join(&entry.name);
        fs::read(&path).at("read", &path)
    }
}

/// One print of all these files.
pub(super) fn print<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Print {
    Print::of(entries.into_iter().map(|entry| (entry.folder, &entry.name, entry.content)).collect::<Vec<_>>())
}

/// The files at or under `path`, in a fixed order, but for the files and folders that `keep` rejects.
pub(super) fn files(
    path: &Path,
    keep: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> impl Iterator<Item = PathBuf> {
    let mut walk = WalkBuilder::new(path);
    walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
    let entries = walk.filter_entry(move |entry| keep(entry.path())).build().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(|entry| entry.into_path())
}

pub(super) fn content(file: &Path) -> Result<Print> {
    let hash = fs::File::open(file).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    hash.map(Print::from).at("read", file)
}
