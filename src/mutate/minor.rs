//! Mutants that run like any other, but that few would write a test for if they survive.
//!
//! A filter must be sure, since what it drops is never seen. What these rules find is still run and reported, so they may guess.

use serde::{Deserialize, Serialize};

use super::Mutant;
use super::TypeMutant::*;
use super::shape::{
    Binary, arguments, first_child, has_parent, last_name, name, number, operator, statements, with_parentheses,
};
use crate::java::{Field, Kind, Node};

/// Why a surviving mutant is seldom worth a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Minor {
    HashCode,
    Wording,
    Console,
    Shortcut,
    Sign,
    Clamp,
    Capacity,
    SetOrder,
    Deprecated,
}

impl Minor {
    /// Ends the sentence "Held back to the end, as …".
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::HashCode => "any hash code will do that equal objects share",
            Self::Wording => "it only changes the wording of a message or a description",
            Self::Console => "it only changes what is printed",
            Self::Shortcut => "it only takes away a shortcut",
            Self::Sign => "only the sign of a comparison counts",
            Self::Clamp => "both sides are equal at this boundary",
            Self::Capacity => "`toArray` makes an array of the size that it needs",
            Self::SetOrder => "the members of a set have no order",
            Self::Deprecated => "the code is deprecated",
        }
    }

    /// Whether a gate counts a survivor for this reason even if it is not asked to.
    pub(crate) fn is_gated(self) -> bool {
        !matches!(self, Self::HashCode | Self::Wording)
    }

    /// The reason, if any, for each of `mutants`, which were made from the file at `root`.
    pub(crate) fn of_each<'m>(root: Node, mutants: impl IntoIterator<Item = &'m Mutant>) -> Vec<Option<Self>> {
        let mut regions = vec![None; root.descendants().len()];
        // Whatever is joined to a sentence is part of it.
        for node in root.descendants().rev() {
            let joins = operator(node) == "+" && node.children().any(|part| regions[part.id().index()].is_some());
            regions[node.id().index()] = (joins || is_prose(node)).then_some(Minor::Wording);
        }
        for node in root.descendants() {
            let outer = node.parent().and_then(|parent| regions[parent.id().index()]);
            regions[node.id().index()] = outer.or(regions[node.id().index()]).or_else(|| region(node));
        }
        let of = |mutant: &Mutant| regions[mutant.node.index()].or_else(|| edit(root.node(mutant.node), mutant));
        mutants.into_iter().map(of).collect()
    }
}

/// The reason that holds for everything in `node`.
fn region(node: Node) -> Option<Minor> {
    match node.kind() {
        _ if first_child(node).is_some_and(|first| first.kind() == Kind::Modifiers && is_deprecated(first)) => {
            Some(Minor::Deprecated)
        }
        Kind::StringLiteral if names_checked_argument(node) => Some(Minor::Wording),
        Kind::MethodDeclaration if words_an_exception(node) => Some(Minor::Wording),
        Kind::MethodDeclaration if first_child(node.field(Field::Parameters)?).is_none() => match name(node) {
            "hashCode" => Some(Minor::HashCode),
            "toString" => Some(Minor::Wording),
            _ => None,
        },
        Kind::ExpressionStatement => {
            let stream = first_child(node)?.field(Field::Object)?;
            let is_standard = last_name(stream.field(Field::Object)?) == "System";
            (is_standard && matches!(last_name(stream), "out" | "err")).then_some(Minor::Console)
        }
        Kind::ArrayCreationExpression => (name(node.ancestors().nth(1)?) == "toArray").then_some(Minor::Capacity),
        _ => None,
    }
}

fn is_deprecated(modifiers: Node) -> bool {
    let mut names = modifiers.children().filter_map(|annotation| annotation.field(Field::Name));
    names.any(|name| matches!(name.text(), "Deprecated" | "java.lang.Deprecated"))
}

/// The literal in `nonNegative(major, "major")`, which a validator only puts into its message.
fn names_checked_argument(literal: Node) -> bool {
    const CHECKS: [&str; 8] = ["check", "require", "validate", "verify", "ensure", "assert", "non", "not"];
    let Some(call) = literal.ancestors().nth(1).filter(|_| has_parent(literal, Kind::ArgumentList)) else {
        return false;
    };
    let checks = |start: &&str| name(call).strip_prefix(start).is_some_and(|it| !it.starts_with(char::is_lowercase));
    let word = literal.text().trim_matches('"');
    !word.is_empty() && CHECKS.iter().any(checks) && arguments(call).any(|other| last_name(other) == word)
}

/// A method such as `getMessage` or `createMessage`, in a class that is named like an exception.
fn words_an_exception(method: Node) -> bool {
    let class = method.ancestors().nth(1).map_or("", name);
    name(method).ends_with("Message") && (class.ends_with("Exception") || class.ends_with("Error"))
}

/// The reason that holds for this one change to `node`.
fn edit(node: Node, mutant: &Mutant) -> Option<Minor> {
    match mutant.kind {
        ConditionFalse if is_identity_test(node.unparenthesized()) => Some(Minor::Shortcut),
        SwapArguments if name(node) == "of" && last_name(node.field(Field::Object)?).ends_with("Set") => {
            Some(Minor::SetOrder)
        }
        LtToLe | LeToLt | GtToGe | GeToGt => clamps(node)?.then_some(Minor::Clamp),
        ConstantUp | ConstantDown => keeps_sign(node, mutant)?.then_some(Minor::Sign),
        _ => None,
    }
}

/// A literal with three words in a row. Those in capitals do not count, which leaves out most SQL.
fn is_prose(node: Node) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_lowercase);
    let words = || node.text().trim_matches('"').split(' ').map(is_word).collect::<Vec<_>>();
    node.kind() == Kind::StringLiteral && words().windows(3).any(|run| run == [true; 3])
}

fn method(node: Node<'_>) -> &str {
    node.ancestors().find(|above| above.kind() == Kind::MethodDeclaration).map_or("", name)
}

/// `this == other`, in a method that goes on to find an object equal to itself anyway.
fn is_identity_test(test: Node) -> bool {
    let names_this = |it: Binary| it.operator() == "==" && [it.left, it.right].map(Node::kind).contains(&Kind::This);
    Binary::of(test).is_some_and(names_this) && matches!(method(test), "equals" | "compareTo")
}

/// Whether `test` is the condition of `if (a > b) a = b;`.
fn clamps(test: Node) -> Option<bool> {
    let branch = with_parentheses(test).parent().filter(|it| it.kind() == Kind::IfStatement)?;
    let mut body = statements(branch.field(Field::Consequence)?);
    let statement = body.next().filter(|_| body.next().is_none())?;
    let assignment = Binary::of(first_child(statement)?).filter(|it| it.operator() == "=")?;
    let ([a, b], assigned) = (sides(Binary::of(test)?), sides(assignment));
    Some(branch.field(Field::Alternative).is_none() && (assigned == [a, b] || assigned == [b, a]))
}

fn sides(binary: Binary<'_>) -> [&str; 2] {
    [binary.left.text(), binary.right.text()]
}

/// Whether a comparison returns another number of the same sign.
fn keeps_sign(node: Node, mutant: &Mutant) -> Option<bool> {
    let is_passed_on = |above: &Node| matches!(above.kind(), Kind::TernaryExpression | Kind::ParenthesizedExpression);
    let (old, new) = (number(node)?, mutant.replacement.trim_matches(['(', ')', ' ']).parse::<f64>().ok()?);
    let user = node.ancestors().find(|above| !is_passed_on(above))?;
    Some(old * new > 0.0 && user.kind() == Kind::ReturnStatement && method(user).starts_with("compare"))
}
