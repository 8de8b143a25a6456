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
    Cache,
    Tolerance,
    Unmodifiable,
    SameValue,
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
            Self::Cache => "it only computes again what was kept",
            Self::Tolerance => "a difference is hardly ever exactly its tolerance",
            Self::Unmodifiable => "it only hands out a collection that could be changed",
            Self::SameValue => "it most likely gives the same value",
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
        Kind::ExpressionStatement if fills_cache(first_child(node)?) => Some(Minor::Cache),
        Kind::ExpressionStatement | Kind::IfStatement | Kind::EnhancedForStatement => {
            only_prints(node).then_some(Minor::Console)
        }
        Kind::ArrayCreationExpression => (name(node.ancestors().nth(1)?) == "toArray").then_some(Minor::Capacity),
        _ => None,
    }
}

/// Whether a statement prints, and all that it holds does nothing else.
fn only_prints(statement: Node) -> bool {
    let prints = |simple: Node| {
        let stream = first_child(simple).and_then(|call| call.field(Field::Object));
        let owner = stream.and_then(|stream| stream.field(Field::Object));
        owner.map(last_name) == Some("System") && matches!(stream.map(last_name), Some("out" | "err"))
    };
    let holds_others = |it: Node| matches!(it.kind(), Kind::IfStatement | Kind::EnhancedForStatement | Kind::Block);
    let mut simple = statement.descendants().filter(|it| it.is_statement() && !holds_others(*it));
    simple.next().is_some_and(prints) && simple.all(prints)
}

/// `cache.put(key, value)`.
fn fills_cache(call: Node) -> bool {
    let is_cache = |receiver: Node| last_name(receiver).to_lowercase().ends_with("cache");
    matches!(name(call), "put" | "putIfAbsent") && call.field(Field::Object).is_some_and(is_cache)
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
        ConditionFalse if skips_work_on_nothing(node) == Some(true) => Some(Minor::Shortcut),
        ConditionTrue => computes_lazily(node)?.then_some(Minor::Cache),
        ReturnEmpty => (empty_subject(guard_of(node.parent()?)?)?.text() == node.text()).then_some(Minor::SameValue),
        ChangeString if matches!(last_name(node), "EMPTY" | "EMPTY_STRING") => Some(Minor::SameValue),
        SwapArguments if name(node).starts_with("equals") => Some(Minor::SameValue),
        LtToLe | LeToLt | GtToGe | GeToGt if is_within_tolerance(Binary::of(node)?) => Some(Minor::Tolerance),
        _ if name(node).starts_with("unmodifiable") && arguments(node).map(Node::text).eq([&*mutant.replacement]) => {
            Some(Minor::Unmodifiable)
        }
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
    let assignment = Binary::of(first_child(guarded_by(test)?)?).filter(|it| it.operator() == "=")?;
    let ([a, b], assigned) = (sides(Binary::of(test)?), sides(assignment));
    Some(assigned == [a, b] || assigned == [b, a])
}

/// The `x` of `x.isEmpty()`, `x.size() == 0` or `x.length == 0`.
fn empty_subject(test: Node<'_>) -> Option<Node<'_>> {
    let (measure, names) = match Binary::of(test.unparenthesized()) {
        Some(it) if it.operator() == "==" && number(it.right) == Some(0.0) => (it.left, &["size", "length"][..]),
        _ => (test.unparenthesized(), &["isEmpty"][..]),
    };
    measure.field(Field::Object).filter(|_| names.contains(&name(measure)) || names.contains(&last_name(measure)))
}

/// The only statement of the `if` whose condition is `test`, unless that has an `else`.
fn guarded_by(test: Node<'_>) -> Option<Node<'_>> {
    let branch = with_parentheses(test).parent().filter(|it| it.kind() == Kind::IfStatement)?;
    let mut body = statements(branch.field(Field::Consequence)?);
    body.next().filter(|_| body.next().is_none() && branch.field(Field::Alternative).is_none())
}

/// The reverse.
fn guard_of(statement: Node<'_>) -> Option<Node<'_>> {
    let test = statement.ancestors().take(2).find_map(|above| above.field(Field::Condition))?.unparenthesized();
    (guarded_by(test)? == statement).then_some(test)
}

/// Whether `test` is the condition of `if (x.isEmpty()) return x;`, or of one that returns another empty value.
fn skips_work_on_nothing(test: Node) -> Option<bool> {
    let (subject, statement) = (empty_subject(test)?, guarded_by(test)?);
    let value = first_child(statement).filter(|_| statement.kind() == Kind::ReturnStatement)?;
    Some([subject.text(), "\"\""].contains(&value.text()) || name(value).starts_with("empty") && name(value) != "empty")
}

/// Whether `test` is the condition of `if (a == null) a = …;` in a method without parameters.
fn computes_lazily(test: Node) -> Option<bool> {
    let check = Binary::of(test.unparenthesized()).filter(|it| it.operator() == "==")?;
    let assignment = Binary::of(first_child(guarded_by(test)?)?)?;
    let method = test.ancestors().find(|above| above.kind() == Kind::MethodDeclaration)?;
    let is_local = |it: Node| it.kind() == Kind::VariableDeclarator && name(it) == check.left.text();
    Some(
        check.right.kind() == Kind::NullLiteral
            && assignment.left.text() == check.left.text()
            && first_child(method.field(Field::Parameters)?).is_none()
            && !method.descendants().any(is_local),
    )
}

/// `Math.abs(a - b) < EPSILON`.
fn is_within_tolerance(test: Binary) -> bool {
    let bound = last_name(test.right).to_lowercase();
    let is_tolerance = ["eps", "tolerance", "precision"].iter().any(|word| bound.contains(word))
        || number(test.right).is_some_and(|bound| 0.0 < bound && bound < 0.1);
    name(test.left) == "abs" && is_tolerance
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
