//! Finds `mutility.toml`, and reads its keys with their lines.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Spanned, Value};

use super::console;
use crate::java::SourceFile;
use crate::report::style::printable;
use crate::{Error, Result};

pub(super) const FILE: &str = "mutility.toml";
/// The search for the file goes no higher than a folder that holds one of these.
const PROJECT_MARKS: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", ".git"];

pub(super) struct ConfigFile {
    pub path: PathBuf,
    /// In the file's order.
    pub entries: Vec<Entry>,
}

pub(super) struct Entry {
    /// As it is written.
    pub spelling: String,
    /// With dashes for underscores.
    pub key: String,
    pub value: Value,
    /// `None` for an option of a plug-in.
    line: Option<u32>,
}

impl ConfigFile {
    /// The file for the project at `path`, if it has one.
    pub(super) fn near(path: &Path) -> Result<Option<Self>> {
        let Some(path) = find(path) else { return Ok(None) };
        let source = SourceFile::read(&path)?;
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(source.text()).map_err(|error| {
            let number = source.line(error.span().map_or(0, |span| span.start) as u32);
            let line = source.text()[source.line_span(number).range()].replace('\u{a0}', "<no-break space>");
            Error::input(
                format_args!("{}:{number}: this is not valid TOML: {}\n  {line}", path.display(), error.message()),
                "Write one `key = value` a line, with text in straight quotes: budget = \"10%\"",
            )
        })?;
        let entry = |(key, value): (Spanned<String>, Value)| {
            let line = Some(source.line(key.span().start as u32));
            Entry { key: key.get_ref().replace('_', "-"), spelling: key.into_inner(), value, line }
        };
        let mut file = Self { path, entries: table.into_iter().map(entry).collect() };
        file.entries.sort_by_key(|entry| entry.line);
        for (position, entry) in file.entries.iter().enumerate() {
            if file.entries[..position].iter().any(|earlier| earlier.key == entry.key) {
                return Err(file.error(entry, format_args!("`{}` is set twice", entry.key), "Keep one of the two."));
            }
            // A comment may be in any encoding, but a pattern that is misread would match nothing.
            let (value, encoding) = (entry.value.to_string(), source.encoding());
            if encoding.is_legacy() && !value.is_ascii() {
                let guess = format!("the file is not UTF-8, so this is read as {encoding}: {}", printable(&value));
                console::warn(file.error(entry, guess, "").cause());
            }
        }
        Ok(Some(file))
    }

    /// A file with no keys, in the working directory.
    pub(super) fn empty() -> Self {
        Self { path: FILE.into(), entries: Vec::new() }
    }

    /// Puts an option of a plug-in in place of its key.
    pub(super) fn set(&mut self, spelling: &str, key: String, value: Value) {
        self.entries.retain(|entry| entry.key != key);
        self.entries.push(Entry { spelling: spelling.to_owned(), key, value, line: None });
    }

    pub(super) fn error(&self, entry: &Entry, cause: impl Display, remedy: impl Display) -> Error {
        let place = entry.line.map_or("the plug-in's options".into(), |line| format!("{}:{line}", self.path.display()));
        Error::input(format_args!("{place}: {cause}"), remedy)
    }
}

/// The nearest file at or above `path`, within its project.
fn find(path: &Path) -> Option<PathBuf> {
    let (start, here) = (path.canonicalize().ok()?, env::current_dir().ok()?);
    let last =
        |folder: &&Path| PROJECT_MARKS.iter().any(|mark| folder.join(mark).exists()) || held_by(folder).is_some();
    let file = held_by(start.ancestors().find(last)?)?;
    Some(file.strip_prefix(here).map_or(file.clone(), Path::to_path_buf))
}

/// The file in `folder`, in any letter case: a name that works on macOS must not lose its gates on Linux.
pub(super) fn held_by(folder: &Path) -> Option<PathBuf> {
    let names = || Some(fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()));
    let alike = || Some(folder.join(names()?.filter(|name| name.eq_ignore_ascii_case(FILE)).min()?));
    Some(folder.join(FILE)).filter(|file| file.exists()).or_else(alike)
}
