//! Keeps the values of environment variables out of the stored record, by saying where to find them again.
//!
//! A reference is `start:end:source` between two NULs, which no argument can hold. Its source is the
//! name of a variable, or the absolute path of a build file.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::project::Project;

/// Shorter values are everywhere by chance, so they are only hidden where they are an argument's whole value.
const SHORTEST_PART: usize = 4;

pub(super) struct Masks<'a> {
    environment: &'a BTreeMap<OsString, OsString>,
    /// Each value, and each word of one, with the reference to it; the longest come first.
    values: Vec<(&'a str, String)>,
}

impl<'a> Masks<'a> {
    pub(super) fn new(environment: &'a BTreeMap<OsString, OsString>) -> Self {
        let mut values = Vec::new();
        for (name, value) in environment.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str())) {
            // A variable such as MAVEN_ARGS holds several values.
            let words = value.split(|c: char| c.is_whitespace() || "=\"'".contains(c));
            let parts = words.chain([value]).filter(|part| !part.is_empty());
            values.extend(parts.filter_map(|part| Some((part, reference(name, value, part)?))));
        }
        values.sort_by_key(|(value, _)| Reverse(value.len()));
        Self { environment, values }
    }

    /// `None` if the build gives its tests a variable whose value stands neither in the environment nor in `scripts`.
    pub(super) fn hide(&self, project: Project, scripts: &[(&Path, String)]) -> Option<Project> {
        let variable = |value: &str| {
            let inherited = self.values.iter().find(|(own, _)| *own == value).map(|(_, reference)| reference.clone());
            inherited.or_else(|| scripts.iter().find_map(|(file, text)| reference(file.to_str()?, text, value)))
        };
        rewrite(project, |argument| Some(self.hide_in(argument)), variable)
    }

    pub(super) fn reveal(&self, project: Project) -> Option<Project> {
        rewrite(project, |text| self.reveal_in(text), |text| self.reveal_in(text))
    }

    fn hide_in(&self, argument: &str) -> String {
        let (mut hidden, mut rest) = (String::new(), argument);
        while let Some(next) = rest.chars().next() {
            let starts_here = |(value, _): &&(&str, String)| match value.len() {
                SHORTEST_PART.. => rest.starts_with(value),
                _ => rest == *value && hidden.ends_with('='),
            };
            let (shown, stored) = match self.values.iter().find(starts_here) {
                Some((value, reference)) => (*value, reference.as_str()),
                None => (&rest[..next.len_utf8()], &rest[..next.len_utf8()]),
            };
            hidden += stored;
            rest = &rest[shown.len()..];
        }
        hidden
    }

    fn reveal_in(&self, text: &str) -> Option<String> {
        let piece = |(position, piece): (usize, &str)| match position % 2 {
            0 => Some(piece.to_owned()),
            _ => self.look_up(piece),
        };
        text.split('\0').enumerate().map(piece).collect()
    }

    fn look_up(&self, reference: &str) -> Option<String> {
        let mut parts = reference.splitn(3, ':');
        let (start, end, source) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let text = match self.environment.get(&OsString::from(source)) {
            Some(value) => value.to_str()?.to_owned(),
            None => String::from_utf8_lossy(&fs::read(source).ok()?).into_owned(),
        };
        text.get(start..end).map(str::to_owned)
    }
}

fn reference(source: &str, text: &str, part: &str) -> Option<String> {
    text.find(part).map(|start| format!("\0{start}:{}:{source}\0", start + part.len()))
}

/// The project with each of its free-form texts replaced.
fn rewrite(
    mut project: Project,
    argument: impl Fn(&str) -> Option<String>,
    variable: impl Fn(&str) -> Option<String>,
) -> Option<Project> {
    let mut arguments: Vec<&mut String> = project.warnings.iter_mut().collect();
    for module in &mut project.modules {
        arguments.extend(module.main.iter_mut().flat_map(|main| &mut main.options));
        if let Some(tests) = &mut module.tests {
            arguments.extend(tests.jvm_args.iter_mut().chain(&mut tests.included_tags).chain(&mut tests.excluded_tags));
            for (_, value) in &mut tests.environment {
                *value = variable(value)?;
            }
        }
    }
    for text in arguments {
        *text = argument(text)?;
    }
    Some(project)
}
