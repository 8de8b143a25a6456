//! What a change touched: lines of main sources, and tests.

mod former;
mod outline;
mod patch;
mod revision;
mod suite;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Layout, paths};
use crate::Result;
use crate::java::{SourceFile, Span};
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
    pub warnings: Vec<String>,
}

/// Only a Java file has either part.
#[derive(Debug, Default)]
struct FileChange {
    /// The text that was at this path.
    old: Option<String>,
    /// The new and changed lines, counted from 0 and by line feeds. Where lines were only removed, a range is empty.
    lines: Vec<Range<usize>>,
}

impl Change {
    pub(crate) fn read(diff: &Diff, layout: &Layout) -> Result<Self> {
        match diff {
            Diff::Revision(revision) => revision::since(revision, &layout.root),
            Diff::File(file) => undo::change_of(file, &layout.root),
        }
    }

    /// The changed stretches of a source of the project at `root`, in order.
    pub(crate) fn spans(&self, root: &Path, source: &SourceFile) -> Vec<Span> {
        let Some(file) = self.files.get(&paths::real(&root.join(source.path()))) else { return Vec::new() };
        let ends = source.text().match_indices('\n').map(|(at, _)| at + 1);
        let starts: Vec<usize> = std::iter::once(0).chain(ends).collect();
        let start = |line: usize| starts.get(line).copied().unwrap_or(source.text().len()) as u32;
        file.lines.iter().map(|lines| Span { start: start(lines.start), end: start(lines.end) }).collect()
    }

    fn file(&mut self, path: &Path) -> &mut FileChange {
        self.files.entry(paths::real(path)).or_default()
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
