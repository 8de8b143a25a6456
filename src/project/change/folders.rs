//! Tells which files belong to a project's tests, from where they lie.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::is_java;
use crate::project::{BuildTool, Layout, paths};

/// A build may have test folders that its files do not reveal. There, these tell a test from other code.
const FRAMEWORKS: [&str; 2] = ["junit.", "testng."];
/// The extensions of the other languages in which Java code is tested.
const OTHER_LANGUAGES: [&str; 3] = ["kt", "groovy", "scala"];

/// The real paths of a project's test folders.
pub(super) struct TestFolders<'a> {
    layout: &'a Layout,
    folders: Vec<PathBuf>,
}

impl<'a> TestFolders<'a> {
    pub(super) fn of(layout: &'a Layout) -> Self {
        Self { layout, folders: layout.test_folders().iter().map(|folder| paths::real(folder)).collect() }
    }

    /// Whether `path` lies in a test folder or among the resources beside one.
    pub(super) fn hold(&self, path: &Path) -> bool {
        self.folders.iter().flat_map(|folder| with_resources(folder)).any(|dir| path.starts_with(dir))
    }

    /// Whether the file at `path` is the source of a test or of a test's helper, given the `texts` of its versions.
    pub(super) fn hold_source<'t>(&self, path: &Path, mut texts: impl Iterator<Item = &'t String>) -> bool {
        let in_project = path.strip_prefix(&self.layout.root).ok().filter(|_| self.layout.tool != BuildTool::Javac);
        let is_fixture = in_project.is_some_and(|path| path.iter().any(|folder| folder == "testFixtures"));
        let uses_framework = |text: &String| FRAMEWORKS.iter().any(|name| text.contains(name));
        is_code(path) && (self.hold(path) || is_fixture || in_project.is_some() && texts.any(uses_framework))
    }

    /// The folder of the tests that can load the resource at `path`, if nothing but tests has a use for it.
    pub(super) fn owner(&self, path: &Path) -> Option<PathBuf> {
        let is_note = paths::is_hidden(path) || path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("readme"));
        if is_note || self.layout.source_folders().iter().any(|folder| path.starts_with(paths::real(folder))) {
            return None;
        }
        self.folders.iter().find_map(|folder| match source_set(folder) {
            Some(set) => (path.starts_with(folder) || path.starts_with(set.join("resources"))).then(|| set.to_owned()),
            None => path.starts_with(folder).then(|| folder.clone()),
        })
    }

    /// The real paths of the sources in the test folders.
    pub(super) fn sources(&self) -> BTreeSet<PathBuf> {
        let walk = |folder: &PathBuf| {
            let state_dir = self.layout.state_dir.clone();
            paths::walk(source_set(folder).unwrap_or(folder), move |path| paths::is_hidden(path) || path == state_dir)
        };
        let files = self.folders.iter().flat_map(|folder| walk(folder).files);
        files.filter(|file| is_code(file)).map(|file| paths::real(&file)).collect()
    }
}

/// The folders that hold a folder of sources and the resources that go with it.
pub(super) fn with_resources(folder: &Path) -> Vec<PathBuf> {
    match source_set(folder) {
        Some(set) => vec![set.to_owned()],
        None => vec![folder.to_owned(), folder.with_file_name("resources")],
    }
}

/// `src/test` for `src/test/java`, and `src/main` for `src/main/java`.
fn source_set(folder: &Path) -> Option<&Path> {
    folder.parent().filter(|set| set.ends_with("src/main") || set.ends_with("src/test"))
}

fn is_code(path: &Path) -> bool {
    is_java(path) || OTHER_LANGUAGES.iter().any(|extension| paths::has_extension(path, extension))
}
