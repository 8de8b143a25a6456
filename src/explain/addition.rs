//! A new test method, and putting such methods into their file.

use super::host::line_end;
use super::imports;
use crate::java::SourceFile;

/// A new test method, and what its file needs for it.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    /// As `a.BTest#method`.
    pub name: String,
    /// The offset at which `method` goes.
    pub(super) at: u32,
    pub(super) method: String,
    pub(super) imports: Vec<String>,
}

impl Addition {
    /// Its class and its bare name.
    pub(super) fn names(&self) -> (&str, &str) {
        self.name.split_once('#').unwrap_or_default()
    }

    pub(super) fn renamed(&self, name: &str) -> Self {
        let (class, old) = self.names();
        let method = self.method.replacen(&format!(" {old}("), &format!(" {name}("), 1);
        Self { name: format!("{class}#{name}"), method, ..self.clone() }
    }

    /// Whether `other` is the same test under another name.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.names().0 == other.names().0 && self.renamed(other.names().1).method == other.method
    }

    /// Its imports and its method, without the indentation of its class, and with spaces for tabs.
    pub(crate) fn lines(&self) -> Vec<String> {
        let method = Vec::from_iter(self.method.lines().filter(|line| !line.is_empty()));
        let indent = method.first().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let method = method.iter().map(|line| line.strip_prefix(indent).unwrap_or(line).replace('\t', "    "));
        self.imports.iter().map(|import| format!("import {import};")).chain(method).collect()
    }
}

/// The text of `source` with these tests and their imports.
pub(crate) fn with_additions(source: &SourceFile, additions: &[&Addition]) -> String {
    let mut insertions = Vec::from_iter(additions.iter().map(|it| (it.at as usize, it.method.clone())));
    insertions.extend(imports::insertions(
        source.text(),
        line_end(source),
        additions.iter().flat_map(|it| &it.imports),
    ));
    insertions.sort_by_key(|&(at, _)| at);
    insertions.into_iter().rev().fold(source.text().to_owned(), |mut text, (at, new)| {
        text.insert_str(at, &new);
        text
    })
}
