//! Keeps values out of the stored record, since any of them may be a password. The record says where to find each again.
//!
//! A reference is `start:end:source` between two NULs, which no argument can hold. Its source is the name of an
//! environment variable, the absolute path of a file, or [`ARGUMENTS`].

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use crate::project::secrets::{self, is_word_boundary};
use crate::project::{BuildOptions, Project};
use crate::text;

/// The source that stands for the user's own arguments. No variable can have this name.
const ARGUMENTS: &str = "=";
/// The least mean length of the pieces of a value. Shorter ones are found by chance, and would spell a password out.
const SHORTEST_PIECES: usize = 4;
const LONGEST_PATH: usize = 4096;

/// The places that a build takes values from.
pub(super) struct Sources<'a> {
    environment: &'a BTreeMap<OsString, OsString>,
    arguments: String,
}

/// A source's name, and its text once that is needed.
type Source<'a> = (&'a str, OnceCell<String>);

impl<'a> Sources<'a> {
    pub(super) fn new(environment: &'a BTreeMap<OsString, OsString>, options: &BuildOptions) -> Self {
        Self { environment, arguments: Vec::from_iter(options.arguments().map(String::as_str)).join("\n") }
    }

    /// The project with references in place of its values, or `None` if a value is in no source. Of two `files` that
    /// hold a value the earlier is named, so the more private ones should come first.
    pub(super) fn hide(&self, project: Project, files: &[&Path]) -> Option<Project> {
        let variables = self.environment.keys().filter_map(|name| name.to_str());
        let names = [ARGUMENTS].into_iter().chain(variables).chain(files.iter().filter_map(|file| file.to_str()));
        let sources: Vec<Source<'_>> = names.map(|name| (name, OnceCell::new())).collect();
        rewrite_values(project, |value| self.references_to(value, &sources))
    }

    pub(super) fn reveal(&self, project: Project) -> Option<Project> {
        let piece = |(position, piece): (usize, &str)| match position % 2 {
            0 => Some(piece.to_owned()),
            _ => self.look_up(piece),
        };
        rewrite_values(project, |value| value.split('\0').enumerate().map(piece).collect())
    }

    /// A build may join a value from several pieces, as in `jdbc:h2:${basedir}/db;PASSWORD=${db.password}`.
    /// A piece that is the path of an existing file or folder stays as it is.
    fn references_to(&self, value: &str, sources: &[Source<'_>]) -> Option<String> {
        // Maven makes `true` of a bare `-Dname`, so that may be in no source.
        if secrets::is_boolean(value) {
            return Some(value.to_owned());
        }
        let (mut stored, mut rest, mut pieces) = (String::new(), value, 0);
        while !rest.is_empty() {
            let ends: Vec<usize> = (1..=rest.len()).filter(|&end| is_word_boundary(rest, end)).collect();
            let is_path =
                |end: &usize| rest.starts_with('/') && *end < LONGEST_PATH && Path::new(&rest[..*end]).exists();
            let path = ends.iter().copied().rfind(is_path).map(|end| (end, rest[..end].to_owned()));
            let refer = |end: &usize| Some((*end, self.reference(&rest[..*end], sources)?));
            let found = refer(&rest.len()).or_else(|| ends.iter().map_while(refer).last());
            let (length, piece) = path.into_iter().chain(found).max_by_key(|(length, _)| *length)?;
            (stored, rest, pieces) = (stored + &piece, &rest[length..], pieces + 1);
        }
        (pieces <= 1 || value.len() >= pieces * SHORTEST_PIECES).then_some(stored)
    }

    fn reference(&self, piece: &str, sources: &[Source<'_>]) -> Option<String> {
        sources.iter().find_map(|(name, text)| {
            let start = secrets::find_word(text.get_or_init(|| self.text(name).unwrap_or_default()), piece).next()?;
            Some(format!("\0{start}:{}:{name}\0", start + piece.len()))
        })
    }

    fn look_up(&self, reference: &str) -> Option<String> {
        let mut parts = reference.splitn(3, ':');
        let (start, end, source) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        self.text(source)?.get(start..end).map(str::to_owned)
    }

    fn text(&self, source: &str) -> Option<String> {
        match self.environment.get(&OsString::from(source)) {
            Some(value) => value.to_str().map(str::to_owned),
            None if source == ARGUMENTS => Some(self.arguments.clone()),
            None => text::read(Path::new(source)).ok(),
        }
    }
}

/// The project with each of its free-form values replaced.
fn rewrite_values(mut project: Project, rewrite: impl Fn(&str) -> Option<String>) -> Option<Project> {
    let (mut options, mut values) = (Vec::new(), Vec::new());
    for module in &mut project.modules {
        options.extend(module.main.iter_mut().flat_map(|main| &mut main.options));
        if let Some(tests) = &mut module.tests {
            for argument in &mut tests.jvm_args {
                // A value with a space in it may have been split into several arguments.
                if argument.starts_with('-') { options.push(argument) } else { values.push(argument) }
            }
            values.extend(tests.included_tags.iter_mut().chain(&mut tests.excluded_tags));
            values.extend(tests.environment.iter_mut().map(|(_, value)| value));
        }
    }
    for option in options {
        if let Some((name, value)) = secrets::private_value(option) {
            *option = format!("{name}={}", rewrite(value)?);
        }
    }
    for value in values {
        *value = rewrite(value)?;
    }
    Some(project)
}
