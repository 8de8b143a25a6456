//! Operators on the cases of a switch. Switches with patterns are left alone: their order and scopes matter.

use super::Workshop;
use crate::java::{Field, Kind, Node};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{first_child, statements};

fn labels(arm: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    arm.named_children().take_while(|child| child.kind() == Kind::SwitchLabel)
}

fn is_default(label: Node) -> bool {
    label.children().any(|token| token.text() == "default")
}

fn has_pattern(arm: Node) -> bool {
    labels(arm).any(|label| label.child(Kind::Pattern).is_some())
}

/// The last statement of an arm, looking into a block.
fn ending(arm: Node<'_>) -> Option<Node<'_>> {
    statements(statements(arm).last()?).last()
}

fn ends_with_jump(arm: Node) -> bool {
    use Kind::*;
    let is_jump =
        |kind| matches!(kind, BreakStatement | ContinueStatement | ReturnStatement | ThrowStatement | YieldStatement);
    ending(arm).is_some_and(|last| is_jump(last.kind()))
}

/// Whether the code after a switch statement is certain to be reachable through this arm.
fn leaves_switch(arm: Node) -> bool {
    let is_last = || {
        arm.kind() == Kind::SwitchRule
            || arm.parent().is_some_and(|block| block.descendants().rev().nth(1).is_some_and(|last| arm.contains(last)))
    };
    match ending(arm) {
        Some(last) if last.kind() == Kind::BreakStatement => first_child(last).is_none(),
        Some(last) => last.kind() == Kind::ExpressionStatement && is_last(),
        None => is_last(),
    }
}

/// Whether a group can do without the `break` that ends it.
pub(super) fn can_fall_through(shop: &Workshop, group: Node) -> bool {
    group.parent().is_some_and(|block| {
        let is_last = block.descendants().rev().nth(1).is_some_and(|last| group.contains(last));
        let mut others = block.named_children().filter(|arm| *arm != group);
        !is_last
            && shop.place(group).can_drop()
            && !block.named_children().take(64).any(has_pattern)
            && (others.any(leaves_switch) || !block.named_children().flat_map(labels).any(is_default))
    })
}

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, switch: Node<'t>) -> Option<()> {
    let arms: Vec<Node> = switch.field(Field::Body)?.named_children().collect();
    if arms.iter().copied().any(has_pattern) {
        return None;
    }
    let default = arms.iter().copied().flat_map(labels).find(|label| is_default(*label));
    let own_case = |arm: &Node<'t>| {
        labels(*arm).last().filter(|_| statements(*arm).next().is_some() && !labels(*arm).any(is_default))
    };
    let cases: Vec<Node> = arms.iter().filter_map(own_case).collect();
    let mut swap = |rule, a: Node<'t>, b: Node<'t>| {
        let (a, b) = if a.id() < b.id() { (a, b) } else { (b, a) };
        shop.rewrite(rule, switch, [a, b], Code::rewritten(a, b, [(a, Code::node(b)), (b, Code::node(a))]));
    };
    if let Some((&first, default)) = cases.first().zip(default) {
        swap((Switch, SwapDefault), first, default);
    }
    for pair in cases.chunks_exact(2) {
        swap((CaseShuffle, SwapCases), pair[0], pair[1]);
    }
    let has_null = || arms.iter().copied().flat_map(labels).any(|label| label.child(Kind::NullLiteral).is_some());
    if default.is_some() || switch.is_statement() && !has_null() {
        remove_cases(shop, switch, &arms, default.is_some());
    }
    Some(())
}

fn remove_cases<'t>(shop: &mut Workshop<'_, 't>, switch: Node<'t>, arms: &[Node<'t>], has_default: bool) {
    let exits = arms.iter().filter(|arm| leaves_switch(**arm)).count();
    let yields = |arm: Node| ending(arm).is_some_and(|last| last.kind() != Kind::ThrowStatement);
    let results = arms.iter().filter(|arm| yields(**arm)).count();
    for (i, &arm) in arms.iter().enumerate() {
        let is_rule = arm.kind() == Kind::SwitchRule;
        let is_fallen_into = !is_rule && i > 0 && !ends_with_jump(arms[i - 1]);
        let all: Vec<Node> = labels(arm).collect();
        // A label can go by itself when another way leads to its statements.
        if all.len() > 1 || is_fallen_into || statements(arm).next().is_none() {
            for (label, colon) in
                arm.children().zip(arm.children().skip(1)).filter(|pair| all.contains(&pair.0) && !is_default(pair.0))
            {
                shop.rewrite((RemoveSwitch, DeleteCase), switch, [label, colon], Code::text(""));
            }
            continue;
        }
        let declares = !is_rule && arm.child(Kind::LocalVariableDeclaration).is_some() && i + 1 < arms.len();
        let rest_suffices = if switch.is_expression() {
            results > usize::from(yields(arm))
        } else {
            !has_default
                || exits > usize::from(leaves_switch(arm))
                || ending(arm).is_some_and(|last| last.kind() == Kind::ReturnStatement) && exits == 0
        };
        // With a default, every other arm still assigns what this one did.
        let is_needed = shop.place(arm).is_needed && !has_default;
        if !all.iter().copied().any(is_default) && !declares && rest_suffices && !is_needed {
            shop.rewrite((RemoveSwitch, DeleteCase), switch, [arm; 2], Code::text(""));
        }
    }
}
