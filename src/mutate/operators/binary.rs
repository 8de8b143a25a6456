//! Operators on binary expressions and compound assignments.

use super::Workshop;
use crate::java::{Field, Kind, Node, Type};
use crate::mutate::Operator::{self, *};
use crate::mutate::TypeMutant::{self, *};
use crate::mutate::code::Code;
use crate::mutate::shape::{Binary, number, with_parentheses};

const REPLACEMENTS: &[(&str, &str, Operator, TypeMutant)] = &[
    ("<", "<=", ConditionalsBoundary, LtToLe),
    ("<=", "<", ConditionalsBoundary, LeToLt),
    (">", ">=", ConditionalsBoundary, GtToGe),
    (">=", ">", ConditionalsBoundary, GeToGt),
    ("<", ">=", NegateConditionals, LtToGe),
    ("<=", ">", NegateConditionals, LeToGt),
    (">", "<=", NegateConditionals, GtToLe),
    (">=", "<", NegateConditionals, GeToLt),
    ("==", "!=", NegateConditionals, EqToNe),
    ("!=", "==", NegateConditionals, NeToEq),
    ("+", "-", Math, AddToSub),
    ("-", "+", Math, SubToAdd),
    ("*", "/", Math, MulToDiv),
    ("/", "*", Math, DivToMul),
    ("%", "*", Math, RemToMul),
    ("&", "|", Math, BitwiseSwap),
    ("|", "&", Math, BitwiseSwap),
    ("^", "&", Math, BitwiseSwap),
    ("<<", ">>", Math, ShiftSwap),
    (">>", "<<", Math, ShiftSwap),
    (">>>", "<<", Math, ShiftSwap),
    ("+=", "-=", Math, AddToSub),
    ("-=", "+=", Math, SubToAdd),
    ("*=", "/=", Math, MulToDiv),
    ("/=", "*=", Math, DivToMul),
    ("%=", "*=", Math, RemToMul),
    ("&=", "|=", Math, BitwiseSwap),
    ("|=", "&=", Math, BitwiseSwap),
    ("^=", "&=", Math, BitwiseSwap),
    ("<<=", ">>=", Math, ShiftSwap),
    (">>=", "<<=", Math, ShiftSwap),
    (">>>=", "<<=", Math, ShiftSwap),
    ("&&", "||", LogicalConnector, AndToOr),
    ("||", "&&", LogicalConnector, OrToAnd),
];

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let binary = Binary::of(node)?;
    let is_assignment = node.kind() == Kind::AssignmentExpression;
    for &(old, new, operator, kind) in REPLACEMENTS.iter().filter(|row| row.0 == binary.operator()) {
        let fits = match old {
            "+" | "+=" => shop.ty(node).numeric().is_some() || is_used_as_number(shop, node),
            "&&" | "||" => shop.place(node).can_drop(),
            _ => true,
        };
        if fits {
            // Whatever its operands are, an operator other than `+` gives a primitive.
            let same_type = !is_assignment || shop.ty(node).primitive().is_some();
            shop.replace((operator, kind), node, Code::binary(binary, binary.left, new, binary.right), same_type);
        }
        if operator == Math && !is_assignment && (fits || shop.ty(node).is_string()) {
            swap_operands(shop, binary, old);
        }
    }
    if binary.is_logical() {
        shop.replace_with_part((LeftOperand, KeepLeftCondition), node, binary.left);
        shop.replace_with_part((RightOperand, KeepRightCondition), node, binary.right);
    } else if !is_assignment && !binary.is_comparison() {
        keep_one_operand(shop, binary);
    }
    Some(())
}

/// Tells an addition from a concatenation when the operands' types are unknown.
fn is_used_as_number(shop: &Workshop, node: Node) -> bool {
    let node = with_parentheses(node);
    node.parent().is_some_and(|parent| match Binary::of(parent) {
        Some(user) if matches!(user.operator(), "=" | "+=") => shop.ty(user.left).numeric().is_some(),
        Some(user) => !matches!(user.operator(), "+" | "==" | "!="),
        None if parent.kind() == Kind::VariableDeclarator => shop.ty(parent).numeric().is_some(),
        None => node.role() == Some(Field::Index) || parent.kind() == Kind::DimensionsExpr,
    })
}

fn swap_operands<'t>(shop: &mut Workshop<'_, 't>, binary: Binary<'t>, operator: &'static str) {
    let Binary { node, left, right, .. } = binary;
    // A shift has the type of its left operand, and a constant shifted by a value tests nothing new.
    let is_shift = matches!(operator, "<<" | ">>" | ">>>");
    let shift_fits = || shop.ty(node).is_known() && shop.ty(right) == shop.ty(node) && !shop.types.is_constant(right);
    if shop.place(node).can_drop() && (!is_shift || shift_fits()) {
        shop.replace((OperandSwap, SwapOperands), node, Code::binary(binary, right, operator, left), true);
    }
}

fn keep_one_operand<'t>(shop: &mut Workshop<'_, 't>, binary: Binary<'t>) {
    let Binary { node, left, right, .. } = binary;
    let sides = [(left, right, (LeftOperand, KeepLeft)), (right, left, (RightOperand, KeepRight))];
    for (kept, dropped, rule) in sides {
        // `a + 1` to `a` is what inline-constant does with the 1.
        let repeats_constant = matches!(binary.operator(), "+" | "-") && number(dropped) == Some(1.0);
        let ty = shop.ty(node);
        if *ty != Type::Unknown && shop.ty(kept) == ty && !shop.types.is_constant(kept) && !repeats_constant {
            shop.replace_with_part(rule, node, kept);
        }
    }
}
