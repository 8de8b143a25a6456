//! What the source of a failing test tells: which methods it calls, and which of them compute what it fails on.

use std::collections::BTreeSet;

use super::words::{Words, class_and_member, words, words_in};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::localize::trace::{Failure, Test};
use crate::{mutate, weave};

pub(super) type Names = BTreeSet<String>;

#[derive(Default)]
pub(super) struct Witness {
    pub calls: Names,
    pub calls_at_failure: Names,
    /// Those, and the calls whose results or effects flow into the statement where the test fails.
    pub feeding_calls: Names,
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
                    if let Some(failed) = statements.next_back() {
                        witness.calls_at_failure.extend(calls_in(failed));
                        witness.feeding_calls.extend(feeding_calls(method.body, failed));
                    }
                }
            }
        }
        // A test that lacks an expected exception fails in no statement.
        if witness.feeding_calls.is_empty() {
            witness.feeding_calls.clone_from(&witness.calls);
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

/// Going by the usual spelling, which tells them from classes and constants.
fn variables_in(node: Node<'_>) -> BTreeSet<&str> {
    let is_variable = |it: &Node<'_>| {
        let is_called =
            it.role() == Some(Field::Name) && it.parent().is_some_and(|it| it.kind() == Kind::MethodInvocation);
        it.kind() == Kind::Identifier && !is_called && it.text().starts_with(char::is_lowercase)
    };
    node.tokens().filter(is_variable).map(Node::text).collect()
}

/// The variable that a statement gives a wholly new value, with that value.
fn assignment(statement: Node<'_>) -> Option<(&str, Node<'_>)> {
    if let Some(declarator) = statement.field(Field::Declarator) {
        return Some((declarator.field(Field::Name)?.text(), declarator.field(Field::Value)?));
    }
    let assignment = statement.child(Kind::AssignmentExpression)?;
    let variable = assignment.field(Field::Left).filter(|left| left.kind() == Kind::Identifier)?;
    (assignment.field(Field::Operator)?.text() == "=").then_some((variable.text(), assignment.field(Field::Right)?))
}

/// The calls in the backward slice of the statement `failed`, within `body`. A call may change any object that it names.
fn feeding_calls(body: Node<'_>, failed: Node<'_>) -> Names {
    let is_earlier = |it: &Node<'_>| {
        matches!(it.kind(), Kind::ExpressionStatement | Kind::LocalVariableDeclaration)
            && it.span().end <= failed.span().start
    };
    let mut earlier = body.descendants().rev().filter(is_earlier).filter(|it| !weave::is_assertion(*it));
    let (mut variables, mut calls) = (variables_in(failed), calls_in(failed));
    // `fail()` says that the statement before it should have thrown.
    if let Some(before) = calls.contains("fail").then(|| earlier.next()).flatten() {
        variables.extend(variables_in(before));
        calls.extend(calls_in(before));
    }
    for statement in earlier {
        let feeding = match assignment(statement) {
            Some((variable, value)) => variables.remove(variable).then_some(value),
            None => (!variables_in(statement).is_disjoint(&variables)).then_some(statement),
        };
        variables.extend(feeding.into_iter().flat_map(variables_in));
        calls.extend(feeding.into_iter().flat_map(calls_in));
    }
    calls
}

#[test]
fn only_the_calls_that_compute_the_checked_value_feed_a_failure() {
    let feeding = |body: &str| {
        let source = SourceFile::from_text("T.java", format!("class T {{ void t() {{ {body} }} }}"));
        let tree = Tree::parse(&source).unwrap();
        let body = mutate::methods(tree.root(&source))[0].body;
        let failed = body.descendants().rfind(|it| it.kind() == Kind::ExpressionStatement).unwrap();
        Vec::from_iter(feeding_calls(body, failed)).join(" ")
    };
    let reused = "Cart cart = new Cart(); Log log = open(); int n = first(); n = size(); log.write();
                  cart.add(n); assertTrue(cart.isFull()); assertEquals(1, cart.total());";
    assert_eq!(feeding(reused), "Cart add assertEquals size total");
    assert_eq!(feeding("other(); String text = read(); parse(text); fail();"), "fail parse read");
}
