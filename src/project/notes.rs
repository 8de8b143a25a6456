//! Warnings about what a build did, and about where mutility departs from it.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Layout, paths};

/// How many modules a sentence names before it only counts the others.
const NAMED: usize = 3;

const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";

/// Where a module's code is used otherwise than in its build.
pub(super) fn on_code(classes: &Path, source_roots: &[PathBuf]) -> Option<String> {
    // Gradle keeps resources apart from classes.
    let mut resources = source_roots.iter().map(|root| root.with_file_name("resources")).chain([classes.to_owned()]);
    let note =
        "the build is not run again for mutants of an annotation processor, so only tests that call it can kill them";
    resources.any(|folder| folder.join(PROCESSORS).is_file()).then(|| note.to_owned())
}

/// The contents of the main sources before a build, which may hold a formatter that we do not know.
pub(super) struct Sources<'a> {
    layout: &'a Layout,
    hashes: Vec<Option<blake3::Hash>>,
}

impl<'a> Sources<'a> {
    pub(super) fn of(layout: &'a Layout) -> Self {
        Self { layout, hashes: layout.files().map(|file| Some(blake3::hash(&fs::read(file).ok()?))).collect() }
    }

    /// A warning if any is different now.
    pub(super) fn rewritten(self) -> Option<String> {
        let (Self { layout, hashes }, now) = (&self, Self::of(self.layout).hashes);
        let mut changed = layout.files().zip(hashes.iter().zip(&now)).filter(|(_, (before, now))| before != now);
        let first = paths::relative(&layout.root, changed.next()?.0);
        let files = match changed.count() {
            0 => first,
            more => format!("{first} and {more} more"),
        };
        Some(format!("{files} changed while {} ran; mutants are of the text before that, so run again", layout.tool))
    }
}

/// Each text once, behind the names of the modules that it is about. The root module has no name.
pub(super) fn said_once(notes: &[(String, String)]) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for (module, text) in notes {
        match groups.iter_mut().find(|(known, _)| known == text) {
            Some((_, modules)) if modules.contains(&module.as_str()) => {}
            Some((_, modules)) => modules.push(module),
            None => groups.push((text, vec![module])),
        }
    }
    let sentence = |(text, modules): (&str, Vec<&str>)| {
        let names: Vec<_> = modules.iter().map(|&name| if name.is_empty() { "." } else { name }).collect();
        match names.len() {
            _ if modules == [""] => text.to_owned(),
            ..=NAMED => format!("{}: {text}", names.join(", ")),
            count => format!("{} and {} more: {text}", names[..NAMED].join(", "), count - NAMED),
        }
    };
    groups.into_iter().map(sentence).collect()
}

#[cfg(test)]
mod tests {
    use super::said_once;

    #[test]
    fn what_holds_for_many_modules_is_said_once() {
        let many = ["a", "b", "b", "c", "d", "e"].map(|module| (module, "many"));
        let notes = [&many[..], &[("", "root"), ("", "two"), ("a", "two"), ("e", "one")]].concat();
        let notes: Vec<_> = notes.into_iter().map(|(module, text)| (module.to_owned(), text.to_owned())).collect();
        assert_eq!(said_once(&notes), ["a, b, c and 2 more: many", "root", "., a: two", "e: one"]);
    }
}
