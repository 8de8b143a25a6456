//! What the source of a failing test tells: which methods it calls, and where.

use std::collections::BTreeSet;

use super::words::{Words, class_and_member, words, words_in};
use crate::java::{Node, SourceFile, Tree};
use crate::localize::trace::{Failure, Test};
use crate::mutate;

pub(super) type Names = BTreeSet<String>;

#[derive(Default)]
pub(super) struct Witness {
    pub calls: Names,
    pub calls_at_failure: Names,
    pub words: Words,
}

impl Witness {
    pub(super) fn of(test: &Test, sources: &[&SourceFile]) -> Self {
        let Some(Failure { frames, message, .. }) = &test.failure else { return Self::default() };
        let (class, name) = class_and_member(&test.name);
        let mut witness = Self { words: words(message), ..Self::default() };
        for source in sources {
            let lines: Vec<u32> = frames.iter().filter(|frame| frame.file == source.path()).map(|it| it.line).collect();
            let is_own = source.path().rsplit('/').next().and_then(|file| file.strip_suffix(".java")) == Some(class);
            let Some(Ok(tree)) = (is_own || !lines.is_empty()).then(|| Tree::parse(source)) else { continue };
            let holds = |node: Node<'_>, line: &u32| {
                (source.line(node.span().start)..=source.line(node.span().end)).contains(line)
            };
            for method in mutate::methods(tree.root(source)) {
                if class_and_member(&method.name).1 == name || lines.iter().any(|line| holds(method.body, line)) {
                    witness.calls.extend(calls_in(method.body));
                    witness.words.extend(words_in(method.declaration));
                }
                for line in lines.iter().filter(|line| holds(method.body, line)) {
                    let mut statements = method.body.descendants().filter(|it| it.is_statement() && holds(*it, line));
                    witness.calls_at_failure.extend(statements.next_back().into_iter().flat_map(calls_in));
                }
            }
        }
        witness
    }
}

/// The names of the methods and constructors that are called or referred to.
fn calls_in(node: Node<'_>) -> Names {
    let tokens: Vec<&str> = node.tokens().map(Node::text).collect();
    let called = tokens.array_windows().filter_map(|pair| match *pair {
        ["new" | "::", name] | [name, "("] => Some(name.to_owned()),
        _ => None,
    });
    called.collect()
}
