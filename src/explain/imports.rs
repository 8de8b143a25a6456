//! The imports of a test's file. An import is written without `import` and its semicolon.

use std::collections::BTreeSet;

use super::target::simple_name;
use crate::java::SourceFile;
use crate::project::words;

/// Those of a file, each with the offset of its line.
fn placed(text: &str) -> Vec<(usize, &str)> {
    let starts = text.match_indices("import ").map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with('\n'));
    starts.filter_map(|at| Some((at, text[at + "import ".len()..].split_once(';')?.0))).collect()
}

pub(super) fn of(source: &SourceFile) -> impl Iterator<Item = String> {
    placed(source.text()).into_iter().map(|(_, import)| import.to_owned())
}

/// Those of the `offered` imports that `code` needs in `source`, which is in `package`. The first for a name counts.
pub(super) fn needed(offered: &[String], code: &str, source: &SourceFile, package: &str) -> Vec<String> {
    // A word after a dot is qualified, and needs no import.
    let unqualified = code
        .split('.')
        .enumerate()
        .flat_map(|(at, part)| words(part).skip(usize::from(at > 0 && part.starts_with(char::is_alphabetic))));
    let (present, used) = (Vec::from_iter(of(source)), BTreeSet::from_iter(unqualified));
    let mut named = BTreeSet::from_iter(present.iter().map(|import| simple_name(import)));
    offered
        .iter()
        .filter(|import| match import.rsplit_once('.').unwrap_or_default() {
            (_, "*") => !present.contains(import),
            (from, name) => {
                used.contains(name) && named.insert(name) && from != package && !present.contains(&format!("{from}.*"))
            }
        })
        .cloned()
        .collect()
}

/// Where each of the `imports` goes in `text`, and as what. It follows the order of those that are there.
pub(super) fn insertions<'i>(text: &str, end: &str, imports: impl Iterator<Item = &'i String>) -> Vec<(usize, String)> {
    let present = placed(text);
    let insertion = |import: &String| {
        let alike = Vec::from_iter(
            present.iter().filter(|(_, other)| other.starts_with("static ") == import.starts_with("static ")),
        );
        let after =
            |&(at, other): &(usize, &str)| (at + "import ;".len() + other.len(), format!("{end}import {import};"));
        let package = text.match_indices("package ").find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'));
        let package = package.and_then(|(at, _)| Some(at + text[at..].find(';')? + 1));
        match (alike.iter().rfind(|(_, other)| **other < **import), alike.first(), present.last(), package) {
            (Some(&before), ..) => after(before),
            (_, Some((at, _)), ..) => (*at, format!("import {import};{end}")),
            (_, _, Some(last), _) => after(last),
            (.., Some(at)) => (at, format!("{end}import {import};")),
            _ => (0, format!("import {import};{end}")),
        }
    };
    BTreeSet::from_iter(imports).into_iter().map(insertion).collect()
}

#[test]
fn a_class_that_is_only_named_in_full_is_not_imported() {
    let (offered, source) = (["b.Order".to_owned(), "b.Item".to_owned()], SourceFile::from_text("T.java", ""));
    assert_eq!(needed(&offered, "b.Order order = new b.Order(new Item());", &source, "a"), ["b.Item"]);
}
