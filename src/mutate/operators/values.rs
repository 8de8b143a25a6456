//! Operators that negate, fix or adjust a value: conditions, unary operators and increments.

use super::Workshop;
use super::constants::is_negative_literal;
use crate::java::{Field, Kind, Node, Primitive, Type};
use crate::mutate::Operator::{self, *};
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{
    Binary, Precedence, first_child, has_parent, is_loop, may_be_statement, operator, with_parentheses,
};

/// Whether a test of the expression is already negated by swapping a comparison or by negating its operands.
pub(super) fn is_compound_test(node: Node) -> bool {
    Binary::of(node.unparenthesized()).is_some_and(|binary| binary.is_comparison() || binary.is_logical())
}

pub(super) fn mutate_condition<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    if node.kind() == Kind::ParenthesizedExpression || node.kind().is_literal() {
        return None;
    }
    let outer = with_parentheses(node);
    let user = outer.parent()?;
    let is_condition = outer.role() == Some(Field::Condition) && user.kind() != Kind::SwitchExpression;
    if !is_condition && user.kind() != Kind::Guard && !Binary::of(user).is_some_and(Binary::is_logical) {
        return None;
    }
    if !is_compound_test(node) {
        negate(shop, node, NegateConditionals);
    }
    // A constant condition would make a loop's body, or the code after it, unreachable.
    if is_condition && !is_loop(user) {
        shop.replace_with_value((RemoveConditionals, ConditionTrue), node, "true", &Type::BOOLEAN);
        shop.replace_with_value((RemoveConditionals, ConditionFalse), node, "false", &Type::BOOLEAN);
    }
    Some(())
}

/// Adds a `!`, or takes one away.
pub(super) fn negate<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>, by: Operator) {
    match node.field(Field::Operand).filter(|_| operator(node) == "!") {
        Some(operand) => shop.replace_with_part((by, DropNot), node, operand),
        None if shop.place(node).binds => {}
        None => shop.replace((by, InsertNot), node, Code::node(node).prefixed("!"), *shop.ty(node) == Type::BOOLEAN),
    }
}

pub(super) fn remove_unary<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let rule = match operator(node) {
        "-" if !is_negative_literal(node) => (InvertNegs, DropMinus),
        "!" => (UnaryRemoval, DropNot),
        "~" => (UnaryRemoval, DropComplement),
        _ => return None,
    };
    shop.replace_with_part(rule, node, node.field(Field::Operand)?);
    Some(())
}

pub(super) fn mutate_increment<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let token = node.child(Kind::Token)?;
    let (kind, opposite) = if token.text() == "++" { (IncToDec, "--") } else { (DecToInc, "++") };
    let code = Code::rewritten(node, node, [(token, Code::text(opposite))]);
    shop.replace((Increments, kind), node, code, shop.ty(node).primitive().is_some());
    if !may_be_statement(node) {
        shop.replace_with_part((RemoveIncrements, DropIncrement), node, first_child(node)?);
    }
    Some(())
}

fn signed(ty: &Type) -> Option<Primitive> {
    ty.primitive().filter(|primitive| *primitive >= Primitive::Int)
}

/// Only where the sign is likely to matter: a difference, a dividend, or a value compared with a constant.
pub(super) fn insert_absolute_value<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    signed(shop.ty(node))?;
    if node.kind() == Kind::ParenthesizedExpression || shop.types.is_constant(node) {
        return None;
    }
    let outer = with_parentheses(node);
    let is_difference = Binary::of(node).is_some_and(|own| own.operator() == "-" && !shop.types.is_constant(own.right));
    let sign_matters = outer.parent().and_then(Binary::of).filter(|user| user.left == outer).is_some_and(|user| {
        matches!(user.operator(), "/" | "%")
            || Precedence::of(user.node) == Precedence::Relational && shop.types.is_constant(user.right)
    });
    if is_difference || sign_matters {
        let call = if shop.types.math_is_shadowed() { "java.lang.Math.abs(" } else { "Math.abs(" };
        shop.replace((AbsoluteValue, InsertAbs), node, Code::node(node).around(call, ")", Precedence::Primary), true);
    }
    Some(())
}

/// Changes a variable's value where it is passed on or stored, which no other operator touches.
pub(super) fn insert_unary<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let is_variable = matches!(node.kind(), Kind::Identifier | Kind::FieldAccess | Kind::ArrayAccess);
    let is_passed_on = has_parent(node, Kind::ArgumentList)
        || has_parent(node, Kind::DimensionsExpr)
        || has_parent(node, Kind::VariableDeclarator)
        || has_parent(node, Kind::AssignmentExpression) && node.role() == Some(Field::Right);
    if !is_variable || !is_passed_on || shop.types.is_constant(node) {
        return None;
    }
    let value = Code::node(node);
    let (kind, code) = match shop.ty(node).primitive()? {
        Primitive::Boolean => (InsertNot, value.prefixed("!")),
        // The value of `++a`, without the store that a final or captured variable would refuse.
        Primitive::Int | Primitive::Long => (PlusOne, value.followed_by(" + 1", Precedence::Additive)),
        Primitive::Float | Primitive::Double => (InsertMinus, value.prefixed("-")),
        _ => return None,
    };
    shop.replace((UnaryInsertion, kind), node, code, true);
    Some(())
}
