//! Puts changed classes in place of the originals in a copy, where any process or class loader finds them.

use std::fs;
use std::path::{Path, PathBuf};

use super::places::{Places, is_real};
use crate::error::IoContext;
use crate::{Error, Result};

/// Classes that are in place until this is dropped.
pub(crate) struct Overlay {
    /// Each file that was written, with what it held before.
    replaced: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Overlay {
    /// Copies the files in the `overlays` into those folders of the `classpath` that have their top-level class, or
    /// else into all. Of two overlays the first wins.
    pub(crate) fn install(places: &Places, classpath: &[PathBuf], overlays: &[PathBuf]) -> Result<Self> {
        let copies = classpath.iter().map(|entry| places.path(entry));
        let folders: Vec<PathBuf> = copies.filter(|copy| copy.starts_with(&places.dir) && copy.is_dir()).collect();
        let mut installed = Self { replaced: Vec::new() };
        for overlay in overlays.iter().rev() {
            let files = ignore::WalkBuilder::new(overlay).standard_filters(false).build().flatten();
            for file in files.map(ignore::DirEntry::into_path).filter(|path| path.is_file()) {
                let name = file.strip_prefix(overlay).unwrap_or(&file);
                let top = file.file_stem().unwrap_or_default().to_string_lossy();
                let top = name.with_file_name(format!("{}.class", top.split('$').next().unwrap_or_default()));
                let home = folders.iter().find(|folder| folder.join(name).is_file() || folder.join(&top).is_file());
                for folder in home.map_or(&folders[..], std::slice::from_ref) {
                    installed.put(&file, &folder.join(name))?;
                }
            }
        }
        if folders.is_empty() && !overlays.is_empty() {
            let remedy = "Have the build write its classes into a folder of the project.";
            return Err(Error::project(
                "a test needs a JVM of its own, and no folder of classes is in its copy",
                remedy,
            ));
        }
        Ok(installed)
    }

    fn put(&mut self, file: &Path, place: &Path) -> Result<()> {
        self.replaced.push((place.to_owned(), fs::read(place).ok()));
        replace(place, Some(&fs::read(file).at("read", file)?)).at("write", place)
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        // A file that cannot be put back is missing, so the copy is replaced before the next JVM starts.
        self.replaced.iter().rev().for_each(|(place, before)| _ = replace(place, before.as_deref()));
    }
}

fn replace(place: &Path, bytes: Option<&[u8]>) -> std::io::Result<()> {
    if !place.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok()).is_some_and(is_real) {
        return Err(std::io::Error::other("it is behind a link"));
    }
    _ = fs::remove_file(place);
    match bytes {
        Some(bytes) => fs::create_dir_all(place.with_file_name("")).and_then(|()| fs::write(place, bytes)),
        None => Ok(()),
    }
}
