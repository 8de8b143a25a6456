//! The sources of a project's tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Layout;
use crate::java::SourceFile;
use crate::project::paths;

impl Layout {
    /// Reads the Java files in the folders that are known to hold tests, in order of path. Those that cannot be read
    /// are left to the build to complain about.
    pub(crate) fn read_tests(&self) -> Vec<SourceFile> {
        let found = self.test_folders.iter().flat_map(|dir| {
            let state_dir = self.state_dir.clone();
            paths::walk(dir, move |path| paths::is_hidden(path) || path == state_dir).files
        });
        let files: BTreeSet<PathBuf> =
            found.filter(|file| paths::has_extension(file, "java") && !self.files.contains_key(file)).collect();
        // Builds give tests the encoding of the main code.
        let encoding = self.files.values().find_map(|origin| origin.encoding);
        let read = |file: PathBuf| {
            let (path, bytes) = (paths::relative(&self.root, &file), fs::read(&file).ok()?);
            SourceFile::decode(path, bytes, encoding).ok()
        };
        files.into_par_iter().filter_map(read).collect()
    }
}
