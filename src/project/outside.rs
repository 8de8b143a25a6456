//! Finds what a project refers to, by way of `..`, in the folders around it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;

use super::{Project, TestSuite, paths, testng};

/// Larger files are data, and name no others.
const LARGEST_TEXT: u64 = 256 << 10;
/// Each worker gets a copy, so a folder with more than this many bytes is left out.
const LARGEST_COPY: u64 = 256 << 20;

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_.+@".contains(c)
}

/// The files and folders around `root` that `text` leads to from the folder `from`.
///
/// For `../data/a.json` that is all of `data`. Where the path breaks off, as in `Path.of("..", "data")`,
/// it is whatever another path in the text leads to from there.
pub(super) fn named_in(text: &str, from: &Path, root: &Path) -> Vec<PathBuf> {
    if !text.contains("..") {
        return Vec::new();
    }
    let mut found = BTreeSet::new();
    let mut open_ended = BTreeSet::new();
    let paths = text.split(|c: char| !is_in_name(c) && c != '/').map(|path| Path::new(path.trim_start_matches('/')));
    for path in paths.clone().filter(|path| path.iter().any(|part| part == "..")) {
        let mut place = from.to_owned();
        let left = path.components().any(|part| {
            match part {
                Component::ParentDir => drop(place.pop()),
                Component::Normal(name) => place.push(name),
                _ => {}
            }
            !place.starts_with(root) && !root.starts_with(&place)
        });
        if left {
            found.insert(place);
        } else if !place.starts_with(root) && root.starts_with(&place) {
            open_ended.insert(place);
        }
    }
    for place in open_ended {
        let entries: BTreeSet<_> =
            fs::read_dir(&place).into_iter().flatten().flatten().map(|it| it.file_name()).collect();
        let first = |path: &Path| {
            Some(place.join(path.iter().next().filter(|&name| entries.contains(name) && place.join(path).exists())?))
        };
        found.extend(paths.clone().filter_map(first).filter(|path| !root.starts_with(path)));
    }
    found.into_iter().filter(|path| path.exists()).collect()
}

/// Fills in [`Project::surroundings`], with a warning for what is too large.
pub(super) fn survey(project: &mut Project) {
    let root = &project.root;
    let modules = project.modules.iter().map(|module| paths::real(&root.join(&module.name)));
    let modules: BTreeSet<PathBuf> = modules.filter(|dir| !dir.starts_with(root) && !root.starts_with(dir)).collect();
    let named: BTreeSet<PathBuf> = project.suites().flat_map(|suite| named_by(suite, root)).collect();
    // Near the top of the file system, a test's `../../etc` is a string that it checks, not a folder that it reads.
    let is_near =
        |path: &&PathBuf| path.parent().and_then(Path::parent).is_some() && !project.state_dir.starts_with(path);
    let (small, large): (Vec<_>, Vec<_>) =
        named.iter().filter(is_near).partition(|path| are_within_size([&*paths::real(path)], LARGEST_COPY));
    let too_large = large.iter().map(|path| {
        format!("the tests name {}, which is too large to be copied for them", paths::relative(root, path))
    });
    project.warnings.extend(too_large);
    let all: BTreeSet<&PathBuf> = modules.iter().chain(small).collect();
    let outermost = all.iter().filter(|path| !path.ancestors().skip(1).any(|above| all.iter().any(|it| *it == above)));
    project.surroundings = outermost.map(|&path| path.clone()).collect();
}

/// What a suite's classes, resources and settings name.
fn named_by(suite: &TestSuite, root: &Path) -> Vec<PathBuf> {
    let values = suite.jvm_args.iter().chain(suite.environment.iter().map(|(_, value)| value));
    // An absolute path that starts in the project will start in its copy.
    let (start, from) = (root.to_string_lossy(), &suite.working_dir);
    let mut named: Vec<PathBuf> = values
        .flat_map(|value| match value.split_once(&*start) {
            Some((_, rest)) => named_in(rest, root, root),
            None => named_in(value, from, root),
        })
        .collect();
    named.par_extend(texts(suite).flat_map_iter(|text| named_in(&text, from, root)));
    named
}

/// The texts in a suite's classes and resources.
fn texts(suite: &TestSuite) -> impl ParallelIterator<Item = String> {
    let suite_files = suite.jvm_args.iter().filter_map(|argument| argument.strip_prefix(testng::SUITES));
    let folders = suite.classpath.iter().filter(|entry| entry.is_dir());
    let files = folders.flat_map(|dir| paths::walk(dir, |_| false).files);
    let files: Vec<PathBuf> = files.chain(suite_files.flat_map(env::split_paths)).collect();
    files.into_par_iter().map(|file| {
        let bytes = file.metadata().ok().filter(|it| it.len() <= LARGEST_TEXT).and_then(|_| fs::read(file).ok());
        text_of(bytes.unwrap_or_default())
    })
}

/// In a class file each string follows a 1 and two bytes of length, which must not pass for letters.
fn text_of(mut bytes: Vec<u8>) -> String {
    for at in 2..bytes.len() {
        if bytes[at - 2..at] == [1, 0] {
            bytes[at] = b' ';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether these files and folders, with all that is in them, take at most so many bytes together.
pub(crate) fn are_within_size<'a>(paths: impl IntoIterator<Item = &'a Path>, most: u64) -> bool {
    // Even an empty file takes a block.
    const BLOCK: u64 = 4096;
    let (mut pending, mut sum): (Vec<PathBuf>, u64) = (paths.into_iter().map(Path::to_owned).collect(), 0);
    while let Some(path) = pending.pop().filter(|_| sum <= most) {
        let Ok(about) = path.symlink_metadata() else { continue };
        sum += about.len().max(BLOCK);
        if about.is_dir() {
            pending.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    sum <= most
}
