//! Helpers shared by the tests of operators, filters and ids.

mod compiling;
mod filtering;
mod ids;
mod listings;
mod minor;
mod patterns;
pub(crate) mod programs;
mod splicing;

use super::{Config, Generated, Mutant, generate};
use crate::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};

const HAZARDS: &str = include_str!("Hazards.java");

pub(crate) fn generated(source: &SourceFile, config: &Config) -> Generated {
    let tree = Tree::parse(source).unwrap();
    let root = tree.root(source);
    let index = TypeIndex::new(vec![Declarations::of(root)]);
    generate(root, &FileTypes::new(&index, root), "", config)
}

fn file(text: &str) -> SourceFile {
    SourceFile::from_text("A.java", text)
}

fn class(members: &str) -> SourceFile {
    file(&format!("import java.util.*;\nclass A {{\n{members}\n}}"))
}

fn config(operators: &[&str], disabled_filters: &[&str]) -> Config {
    Config::parse(operators, disabled_filters).unwrap()
}

/// `original → replacement`, with `≡` for the arrow when the type is kept.
fn edit(source: &SourceFile, mutant: &Mutant) -> String {
    let arrow = if mutant.keeps_type { '≡' } else { '→' };
    let text = format!("{} {arrow} {}", &source.text()[mutant.span.range()], mutant.replacement);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn edits(members: &str, operator: &str) -> Vec<String> {
    let source = class(members);
    generated(&source, &config(&[operator], &[])).mutants.iter().map(|mutant| edit(&source, mutant)).collect()
}
