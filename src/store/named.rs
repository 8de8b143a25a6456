//! Files that the build's options name. A JVM may read one as it starts, before any test.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::folders::{self, Folders};
use super::print::Print;
use crate::project::Project;

/// In a folder, these count through the classes that are made of them.
const CODE: [&str; 5] = ["java", "kt", "groovy", "scala", "class"];

pub(super) struct NamedFiles<'a> {
    project: &'a Project,
    working_dirs: BTreeSet<&'a Path>,
    /// What the build and mutility write. A folder that holds any of it never counts.
    outputs: Vec<PathBuf>,
    known: FxHashMap<PathBuf, Print>,
}

impl<'a> NamedFiles<'a> {
    pub(super) fn new(project: &'a Project, folders: &Folders, store: &Path) -> Self {
        let suites = project.suites();
        let working_dirs = suites.map(|suite| &*suite.working_dir).chain([&*project.root]).collect();
        let ours = [&*project.state_dir, store].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        Self { project, working_dirs, outputs: [&folders.paths, &ours[..]].concat(), known: <_>::default() }
    }

    /// The content of what `text` names in the project, from each folder that tests run in. A path that leads
    /// nowhere stands for the last folder on it that is there.
    pub(super) fn prints(&mut self, text: &str) -> Vec<Print> {
        let fixed = Path::new(text);
        let starts = || fixed.ancestors().filter(|start| start.file_name().is_some());
        let found = |dir: &&Path| starts().find_map(|start| dir.join(start).canonicalize().ok());
        let is_input = |path: &PathBuf| {
            self.project.surroundings.iter().chain([&self.project.root]).any(|top| path.starts_with(top))
                && !self.working_dirs.iter().any(|dir| dir.starts_with(path))
                && !self.outputs.iter().any(|output| output.starts_with(path) || path.starts_with(output))
        };
        let paths: Vec<PathBuf> = self.working_dirs.iter().filter_map(found).filter(is_input).collect();
        paths.into_iter().map(|path| *self.known.entry(path).or_insert_with_key(|path| print(path))).collect()
    }
}

fn print(path: &Path) -> Print {
    let is_data = |path: &Path| {
        !path.extension().is_some_and(|own| CODE.iter().any(|code| own == *code))
            && !path.ends_with(".git")
            && !path.ends_with("node_modules")
    };
    // What we cannot read, the tests cannot read either.
    let entry = |file: PathBuf| (file.strip_prefix(path).map(Path::to_owned).ok(), folders::content(&file).ok());
    Print::of(folders::files(path, is_data).map(entry).collect::<Vec<_>>())
}
