//! Method bodies that changed between two releases, as changes that put the old body back.

use std::collections::{BTreeMap, BTreeSet};

use similar::{DiffTag, TextDiff};

use crate::execute::Job;
use crate::java::{Field, Kind, Node, SourceFile, Span, Tree};
use crate::mutate;

/// One method of a release, and its body in the release before.
pub(super) struct Reversion<'a> {
    pub source: &'a SourceFile,
    pub method: String,
    span: Span,
    old_body: &'a str,
    /// Whether the bodies differ in nothing but which exceptions they throw, and with what messages.
    pub exceptions_only: bool,
}

impl<'a> Reversion<'a> {
    pub(super) fn job(&self) -> Job<'a> {
        Job { source: self.source, span: self.span, replacement: self.old_body, keeps_type: false }
    }

    pub(super) fn faulty_source(&self) -> SourceFile {
        self.source.with_text(self.source.spliced(self.span, self.old_body))
    }

    /// The lines of the faulty version that the fix changed; for a pure addition, the line after it.
    pub(super) fn lines(&self) -> Vec<u32> {
        let trimmed = |body: &'a str| -> Vec<&'a str> { body.lines().map(str::trim).collect() };
        let (old, new) = (trimmed(self.old_body), trimmed(&self.source.text()[self.span.range()]));
        let diff = TextDiff::from_slices(&old, &new);
        let changed = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| op.old_range());
        let first = self.source.line(self.span.start);
        let lines: BTreeSet<usize> = changed.flat_map(|range| range.start..range.end.max(range.start + 1)).collect();
        lines.into_iter().map(|line| first + line.min(old.len().saturating_sub(1)) as u32).collect()
    }
}

/// The methods and constructors whose bodies differ, in more than layout and `final`.
pub(super) fn between<'a>((current, previous): (&'a SourceFile, &'a SourceFile)) -> Vec<Reversion<'a>> {
    if current.text() == previous.text() {
        return Vec::new();
    }
    let (Ok(new_tree), Ok(old_tree)) = (Tree::parse(current), Tree::parse(previous)) else { return Vec::new() };
    let old_bodies = bodies(old_tree.root(previous));
    let revert = |(method, new): (String, Node<'_>)| {
        let old = *old_bodies.get(&method)?;
        (code(old) != code(new)).then(|| Reversion {
            source: current,
            method,
            span: new.span(),
            old_body: &previous.text()[old.span().range()],
            exceptions_only: code_without_exceptions(old) == code_without_exceptions(new),
        })
    };
    bodies(new_tree.root(current)).into_iter().filter_map(revert).collect()
}

/// The bodies of a file's methods and constructors, by name.
pub(super) fn bodies(root: Node<'_>) -> BTreeMap<String, Node<'_>> {
    let methods = mutate::methods(root).into_iter();
    let callable = methods
        .filter(|method| matches!(method.declaration.kind(), Kind::MethodDeclaration | Kind::ConstructorDeclaration));
    callable.map(|method| (method.name.to_string(), method.body)).collect()
}

/// The tokens that decide what the code does.
pub(super) fn code(body: Node<'_>) -> Vec<&str> {
    body.tokens().map(Node::text).filter(|&token| token != "final").collect()
}

fn code_without_exceptions(body: Node<'_>) -> Vec<&str> {
    let is_thrown = |node: Node<'_>| {
        node.kind() == Kind::ObjectCreationExpression
            && node.parent().is_some_and(|above| above.kind() == Kind::ThrowStatement)
    };
    let is_checked_with = |node: Node<'_>| {
        let call = node.ancestors().nth(1).filter(|_| node.kind() == Kind::StringLiteral);
        call.is_some_and(|call| {
            let part = |field| call.field(field).map(Node::text);
            part(Field::Name) == Some("requireNonNull")
                || matches!(part(Field::Object), Some("Validate" | "Preconditions"))
        })
    };
    let mut code = Vec::new();
    for node in body.walk(|node| !is_thrown(node) && refused_if_null(node).is_none()) {
        if let Some(value) = refused_if_null(node) {
            code.extend(["refuse null", value.text()]);
        } else if node.children().next().is_none() && !is_checked_with(node) && node.text() != "final" {
            code.push(node.text());
        }
    }
    code
}

/// The value that `statement` does nothing with but throw if it is null. Each way to write that has its own exception.
fn refused_if_null(statement: Node<'_>) -> Option<Node<'_>> {
    fn compared<'t>(test: Node<'t>, operator: &str) -> Option<Node<'t>> {
        let part = |field| test.unparenthesized().field(field);
        part(Field::Left).filter(|_| {
            part(Field::Operator).is_some_and(|it| it.text() == operator)
                && part(Field::Right).is_some_and(|it| it.kind() == Kind::NullLiteral)
        })
    }
    match statement.kind() {
        Kind::IfStatement if statement.field(Field::Alternative).is_none() => {
            let first = statement
                .field(Field::Consequence)?
                .descendants()
                .find(|node| node.is_statement() && node.kind() != Kind::Block)?;
            compared(statement.field(Field::Condition)?, "==").filter(|_| first.kind() == Kind::ThrowStatement)
        }
        Kind::ExpressionStatement => {
            let call = statement.child(Kind::MethodInvocation)?;
            let first = call.field(Field::Arguments)?.named_children().next()?;
            match call.field(Field::Name)?.text() {
                "requireNonNull" | "notNull" | "checkNotNull" => Some(first),
                "isTrue" | "checkArgument" => compared(first, "!="),
                _ => None,
            }
        }
        _ => None,
    }
}
