//! Tells main sources from tests and build output in folders that no build describes.

use std::path::{Path, PathBuf};

use super::{BuildTool, Outline, SourceFolder};
use crate::project::paths::{self, Walk};

/// Folders with these names hold no main sources, unless they are packages.
const NOT_MAIN: [&str; 8] =
    ["test", "tests", "testFixtures", "integrationTest", "target", "build", "out", "node_modules"];
const TEST_IMPORTS: [&str; 3] = ["org.junit.", "junit.framework.", "org.testng."];

/// A folder, or one file in it, with no build file.
pub(super) fn plain(dir: &Path, part: &Path, tests: Vec<PathBuf>) -> Outline {
    let source = SourceFolder { module: dir.to_owned(), dir: part.to_owned(), encoding: None, mixed: part == dir };
    outline(dir.to_owned(), vec![source], tests)
}

/// Folders that the user named. The root is `dir` if they lie in it, or else the folder that they share.
pub(super) fn named(dir: &Path, sources: Vec<PathBuf>, tests: Vec<PathBuf>) -> Outline {
    let root = if sources.iter().all(|source| source.starts_with(dir)) {
        dir
    } else {
        let holds_all = |root: &&Path| root.is_dir() && sources.iter().chain(&tests).all(|path| path.starts_with(root));
        sources[0].ancestors().find(holds_all).unwrap_or(dir)
    }
    .to_owned();
    let folder = |dir| SourceFolder { module: root.clone(), mixed: tests.contains(&dir), dir, encoding: None };
    let sources = sources.into_iter().map(folder).collect();
    outline(root, sources, tests)
}

fn outline(root: PathBuf, sources: Vec<SourceFolder>, tests: Vec<PathBuf>) -> Outline {
    Outline { state_dir: root.join(".mutility"), root, tool: BuildTool::Javac, sources, tests }
}

/// The main sources in one of an outline's folders.
pub(super) fn main_sources(source: &SourceFolder, outline: &Outline, state_dir: &Path) -> Walk {
    let others = outline.sources.iter().filter(|other| other.module != source.module).map(|other| &other.module);
    let mut foreign: Vec<_> = outline.tests.iter().chain(others).cloned().collect();
    foreign.push(state_dir.to_owned());
    let mut found = paths::walk(&source.dir, move |path| paths::is_hidden(path) || foreign.iter().any(|f| f == path));
    found.files.retain(|file| {
        paths::has_extension(file, "java")
            && !(source.mixed && (is_outside_main(&source.dir, file) || is_test_beside_sources(file)))
    });
    found.failures.retain(|(path, _)| !paths::is_hidden(path) && (path.is_dir() || paths::has_extension(path, "java")));
    found
}

/// Whether a folder on the way from `dir` to `file` is for tests or output, rather than a package of that name.
fn is_outside_main(dir: &Path, file: &Path) -> bool {
    let path = paths::relative(dir, file);
    let folders: Vec<_> = path.split('/').rev().skip(1).collect();
    let Some(outermost) = folders.iter().rposition(|folder| NOT_MAIN.contains(folder)) else { return false };
    let text = read(file);
    let package =
        text.lines().find_map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix("package "));
    let mut package = package.unwrap_or_default().split(';').next().unwrap_or_default().rsplit('.').map(str::trim);
    !folders[..=outermost].iter().all(|folder| package.next() == Some(folder))
}

/// Whether `file` is named like a test and uses a test framework.
pub(in crate::project) fn is_test_beside_sources(file: &Path) -> bool {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let named_so =
        name.starts_with("Test") || ["Test", "Tests", "TestCase", "IT"].iter().any(|end| name.ends_with(end));
    named_so && {
        let text = read(file);
        TEST_IMPORTS.iter().any(|package| text.contains(package))
    }
}

/// A file that cannot be read is reported when it is read for ranking.
pub(super) fn read(file: &Path) -> String {
    crate::text::read(file).unwrap_or_default()
}
