//! What a change touched: lines of main sources, and tests.

mod code;
mod folders;
mod inputs;
mod outline;
mod patch;
mod restore;
mod revision;
mod suite;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Layout, paths};
use crate::Result;
use crate::java::{SourceFile, Span};
pub(crate) use code::Edit;
pub(crate) use inputs::Inputs;
pub(crate) use outline::words;
pub(crate) use restore::Restored;
pub(crate) use suite::ChangedTests;

/// What the files on disk are compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diff {
    /// The commit where `HEAD` and this git revision parted.
    Revision(String),
    /// The files as they were before this unified diff; `-` is standard input.
    File(PathBuf),
}

/// The files that differ, by their real paths. A renamed file is there under both names.
#[derive(Debug, Default)]
pub(crate) struct Change {
    files: BTreeMap<PathBuf, FileChange>,
    /// What was at each path that differs, unless there was no file. Links in these paths are not followed.
    former: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// The paths whose old content is not known.
    lost: Vec<PathBuf>,
    /// The top folder of the repository and the base's commit, if the change is not that of a patch.
    commit: Option<(PathBuf, String)>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default)]
struct FileChange {
    /// The text that was at this path, if it is a Java file or belongs to the tests.
    old: Option<String>,
    /// The new and changed lines, counted from 0 and by line feeds. Where lines were only removed, a range is empty.
    lines: Vec<Range<usize>>,
    /// The Java file that this one was made from, whatever name it had.
    base: Option<Base>,
}

/// A Java file as it was before the change.
#[derive(Debug)]
pub(crate) struct Base {
    pub text: String,
    /// For each of its lines, the number of that line in the present file, unless it was changed or removed.
    pub kept: Vec<Option<usize>>,
}

/// The changed lines of a file that cannot be compared with its old version.
const EVERY_LINE: Range<usize> = 0..usize::MAX;

impl Change {
    pub(crate) fn read(diff: &Diff, layout: &Layout) -> Result<Self> {
        match diff {
            Diff::Revision(revision) => revision::since(revision, layout),
            Diff::File(file) => undo::change_of(file, &layout.root),
        }
    }

    /// The changed stretches of a source of the project at `root`, in order.
    pub(crate) fn spans(&self, root: &Path, source: &SourceFile) -> Vec<Span> {
        let path = paths::real(&root.join(source.path()));
        // Git names a changed submodule, but not the files that differ in it.
        if path.ancestors().skip(1).any(|dir| self.files.contains_key(dir) && dir.join(".git").exists()) {
            return vec![Span { start: 0, end: source.text().len() as u32 }];
        }
        let Some(file) = self.files.get(&path) else { return Vec::new() };
        let ends = source.text().match_indices('\n').map(|(at, _)| at + 1);
        let starts: Vec<usize> = std::iter::once(0).chain(ends).collect();
        let start = |line: usize| starts.get(line).copied().unwrap_or(source.text().len()) as u32;
        file.lines.iter().map(|lines| Span { start: start(lines.start), end: start(lines.end) }).collect()
    }

    /// A source of the project at `root` as it was, unless it is new or unchanged.
    pub(crate) fn base(&self, root: &Path, source: &SourceFile) -> Option<&Base> {
        self.files.get(&paths::real(&root.join(source.path())))?.base.as_ref()
    }

    /// The present number of a `line` of an `old` source of the project at `root`, unless the line or the file's name has changed.
    pub(crate) fn kept_line(&self, root: &Path, old: &SourceFile, line: u32) -> Option<u32> {
        Some(self.base(root, old)?.kept.get(line as usize - 1).copied()?? as u32 + 1)
    }

    /// What the file at `path` held, if it differs. A new one held nothing.
    pub(crate) fn former(&self, path: &Path) -> Option<&[u8]> {
        self.former.get(path).map(|bytes| bytes.as_deref().unwrap_or_default())
    }

    /// Whether the file or folder at `path` differs, or lies in a submodule that does.
    pub(crate) fn touches(&self, path: &Path) -> bool {
        let path = paths::real(path);
        self.files.keys().any(|changed| changed.starts_with(&path) || path.starts_with(changed))
    }

    /// The changed Java files in the project that are known neither as main sources nor as tests, relative to its root.
    pub(crate) fn unknown_sources(&self, layout: &Layout) -> Vec<String> {
        let (main, tests) = (layout.real_files(), folders::TestFolders::of(layout));
        let is_unknown = |path: &Path| {
            path.starts_with(&layout.root)
                && layout.is_asked_for(path)
                && !path.starts_with(&layout.state_dir)
                && !main.contains(path)
                && !["module-info.java", "package-info.java"].iter().any(|name| path.ends_with(name))
                && !tests.hold_source(path, text_of(path).iter())
        };
        let edited = self.files.iter().filter(|(path, file)| is_java(path) && !file.lines.is_empty());
        edited.filter(|(path, _)| is_unknown(path)).map(|(path, _)| paths::relative(&layout.root, path)).collect()
    }

    fn file(&mut self, path: &Path) -> &mut FileChange {
        self.files.entry(paths::real(path)).or_default()
    }
}

impl Layout {
    fn real_files(&self) -> BTreeSet<PathBuf> {
        self.files().map(|file| paths::real(file)).collect()
    }
}

fn is_java(path: &Path) -> bool {
    paths::has_extension(path, "java")
}

/// What cannot be decoded is no source, and counts as empty.
fn decoded(bytes: &[u8]) -> String {
    SourceFile::decode("", bytes, None).map(|source| source.text().to_owned()).unwrap_or_default()
}

fn text_of(file: &Path) -> Option<String> {
    fs::read(file).ok().map(|bytes| decoded(&bytes))
}
