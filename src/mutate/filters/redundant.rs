//! Mutants that read differently from another operator's, but do the same.

use super::equivalent::is_never_negative;
use crate::java::{Field, Node, Primitive, Type};
use crate::mutate::Operator::{self, *};
use crate::mutate::TypeMutant::*;
use crate::mutate::operators::{Proposal, Workshop};
use crate::mutate::shape::{Binary, Precedence, is_loop, number, operator, with_parentheses};

/// The operator that makes the same change in other words.
pub(super) fn covered_by(proposal: &Proposal, shop: &Workshop) -> Option<Operator> {
    match proposal.kind {
        ZeroToOne | ConstantUp => moved_constant(proposal.node, true, shop),
        OneToZero | ConstantDown => moved_constant(proposal.node, false, shop),
        // `a || false` is `a`, and `if (!false)` is `if (true)`.
        CallToDefault if *shop.types.type_of(proposal.node) == Type::BOOLEAN => {
            let call = with_parentheses(proposal.node);
            let user = call.parent()?;
            match operator(user) {
                "||" if call.role() == Some(Field::Right) => Some(LeftOperand),
                "||" => Some(RightOperand),
                "!" | "&&" => is_branch_condition(user).then_some(RemoveConditionals),
                _ => None,
            }
            .filter(|_| shop.hazards.at(user).can_drop())
        }
        _ => None,
    }
}

/// On whole numbers `a < 6` is `a <= 5`, and `a.size() == -1` is `false`.
fn moved_constant(node: Node, is_up: bool, shop: &Workshop) -> Option<Operator> {
    let constant = with_parentheses(node);
    let test = Binary::of(constant.parent()?).filter(|user| user.is_comparison())?;
    let is_whole = |side| shop.types.type_of(side).numeric().is_some_and(|primitive| primitive <= Primitive::Long);
    if !is_whole(test.left) || !is_whole(test.right) {
        None
    } else if Precedence::of(test.node) == Precedence::Relational {
        let boundary_is_up = matches!(test.operator(), "<" | ">=") == (test.right == constant);
        (is_up == boundary_is_up).then_some(ConditionalsBoundary)
    } else {
        let goes_negative = !is_up && number(constant) == Some(0.0) && is_never_negative(test.left, shop);
        (goes_negative && is_branch_condition(test.node)).then_some(RemoveConditionals)
    }
}

fn is_branch_condition(node: Node) -> bool {
    let outer = with_parentheses(node);
    outer.role() == Some(Field::Condition) && !outer.parent().is_some_and(is_loop)
}
