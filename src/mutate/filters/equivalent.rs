//! Mutants that plainly behave like the original.

use super::Regions;
use crate::java::{Field, Kind, Node};
use crate::mutate::Filter;
use crate::mutate::TypeMutant::*;
use crate::mutate::operators::{Proposal, Workshop};
use crate::mutate::shape::{Binary, arguments, first_child, last_name, name, number, statements, with_parentheses};

const NEVER_NEGATIVE: &[&str] = &["length", "size", "ordinal", "abs", "capacity", "remaining", "cardinality"];
const SYMMETRIC: &[&str] = &["min", "max", "hypot", "addExact", "multiplyExact", "equals", "deepEquals"];
const EMPTY_FACTORIES: &[&str] = &["empty", "emptyList", "emptySet", "emptyMap", "of"];

pub(super) fn is_plain(proposal: &Proposal, shop: &Workshop, regions: &Regions) -> bool {
    judge(proposal, shop, regions).unwrap_or(false)
}

fn judge(proposal: &Proposal, shop: &Workshop, regions: &Regions) -> Option<bool> {
    let node = proposal.node;
    let same = |a: Node, b: Node| shop.prints.of(a.unparenthesized()) == shop.prints.of(b.unparenthesized());
    Some(match proposal.kind {
        Reword => true,
        AddToSub | SubToAdd | ShiftSwap => number(Binary::of(node)?.right)? == 0.0,
        MulToDiv | DivToMul => number(Binary::of(node)?.right)?.abs() == 1.0,
        KeepLeft | KeepLeftCondition => Binary::of(node).map(|binary| is_identity(binary, binary.right, shop))?,
        KeepRight | KeepRightCondition => {
            Binary::of(node).map(|binary| is_commutative(binary) && is_identity(binary, binary.left, shop))?
        }
        SwapOperands => is_commutative(Binary::of(node)?) && !shop.types.type_of(node).is_string(),
        SwapArguments => SYMMETRIC.contains(&name(node)) && arguments(node).count() == 2,
        InsertAbs => is_never_negative(node, shop),
        // `a.size() < -1` is as false as `a.size() < 0`.
        ConstantDown => {
            let test = Binary::of(node.parent()?)?;
            number(node)? == 0.0 && matches!(test.operator(), "<" | ">=") && is_never_negative(test.left, shop)
        }
        // `a < b ? a : b` picks between equal values at the boundary.
        LtToLe | LeToLt | GtToGe | GeToGt => {
            let (Binary { left, right, .. }, choice) = (Binary::of(node)?, with_parentheses(node).parent()?);
            let (yes, no) = (choice.field(Field::Consequence)?, choice.field(Field::Alternative)?);
            same(left, yes) && same(right, no) || same(left, no) && same(right, yes)
        }
        ReturnTrue | ConditionTrue => value(node, shop).kind() == Kind::True || last_name(node) == "TRUE",
        ReturnFalse | ConditionFalse => value(node, shop).kind() == Kind::False || last_name(node) == "FALSE",
        ReturnZero => number(value(node, shop))? == 0.0,
        ReturnEmpty | ChangeString if node.kind() != Kind::StringLiteral => {
            value(node, shop).text() == "\"\""
                || EMPTY_FACTORIES.contains(&name(node)) && arguments(node).next().is_none()
        }
        ReturnNull => {
            let branch = node.ancestors().take(3).find(|above| above.kind() == Kind::IfStatement)?;
            let test = Binary::of(branch.field(Field::Condition)?.unparenthesized())?;
            statements(branch.field(Field::Consequence)?).next() == node.parent()
                && test.operator() == "=="
                && test.right.kind() == Kind::NullLiteral
                && same(test.left, node)
        }
        DeleteCase => proposal.first.kind() == Kind::SwitchLabel && regions.holds(proposal.first, Filter::Equivalent),
        DeleteFieldAssignment if node.is_expression() => is_default_value(node),
        // The first thing that a constructor does finds its fields at their defaults.
        DeleteFieldAssignment => {
            let assignment = Binary::of(first_child(node)?)?;
            let field = node.node(shop.types.declaration(assignment.left)?);
            let constructor = node.parent().filter(|body| body.kind() == Kind::ConstructorBody)?;
            is_default_value(assignment.right)
                && assignment.operator() == "="
                && field.field(Field::Value).is_none()
                && first_child(constructor) == Some(node)
        }
        _ => false,
    })
}

/// A length, a size, or the counter of a loop that counts up from a literal.
pub(super) fn is_never_negative(node: Node, shop: &Workshop) -> bool {
    let counts_up = |declarator: Node| {
        let update = declarator.ancestors().nth(1)?.field(Field::Update)?;
        let is_stepped = shop.types.declaration(first_child(update)?) == Some(declarator.id());
        Some(is_stepped && update.child(Kind::Token)?.text() == "++" && number(declarator.field(Field::Value)?)? >= 0.0)
    };
    match node.kind() {
        Kind::MethodInvocation => NEVER_NEGATIVE.contains(&name(node)),
        Kind::FieldAccess => last_name(node) == "length" && !shop.types.is_field(node),
        _ => shop.types.declaration(node).and_then(|id| counts_up(node.node(id))).unwrap_or(false),
    }
}

/// The value of a constant that this file declares, or else `node` itself.
fn value<'t>(node: Node<'t>, shop: &Workshop) -> Node<'t> {
    let node = node.unparenthesized();
    let declaration = shop.types.declaration(node).filter(|_| shop.types.is_constant(node));
    declaration.and_then(|id| node.node(id).field(Field::Value)).unwrap_or(node)
}

fn is_default_value(node: Node) -> bool {
    matches!(node.kind(), Kind::NullLiteral | Kind::False) || number(node) == Some(0.0)
}

fn is_commutative(binary: Binary) -> bool {
    matches!(binary.operator(), "+" | "*" | "&" | "|" | "^" | "&&" | "||")
}

/// Whether `operand` leaves the other operand's value as it is.
fn is_identity(binary: Binary, operand: Node, shop: &Workshop) -> bool {
    match binary.operator() {
        "&&" => operand.kind() == Kind::True,
        "||" => operand.kind() == Kind::False,
        "*" | "/" => number(operand) == Some(1.0),
        "&" | "%" => false,
        _ => number(operand) == Some(0.0) && !shop.types.type_of(binary.node).is_string(),
    }
}
