//! Operators on the cases of a switch. Switches with patterns are left alone: their order and scopes matter.

use super::Workshop;
use super::statements::delete;
use crate::java::{Field, Kind, Node};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{first_child, has_statements, is_default, is_jump, labels, statements};

fn has_pattern(arm: Node) -> bool {
    labels(arm).any(|label| label.child(Kind::Pattern).is_some())
}

/// The last statement of an arm, looking into a block.
fn ending(arm: Node<'_>) -> Option<Node<'_>> {
    statements(statements(arm).last()?).last()
}

fn ends_with_jump(arm: Node) -> bool {
    ending(arm).is_some_and(is_jump)
}

/// The `break` without a label that ends an arm.
fn closing_break(arm: Node<'_>) -> Option<Node<'_>> {
    ending(arm).filter(|last| last.kind() == Kind::BreakStatement && first_child(*last).is_none())
}

struct Cases<'t> {
    switch: Node<'t>,
    arms: Vec<Node<'t>>,
    default: Option<Node<'t>>,
    /// How many arms are certain to lead on: to the code after a statement, or to the value of an expression.
    exits: usize,
}

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, switch: Node<'t>) -> Option<()> {
    let arms: Vec<Node> = switch.field(Field::Body)?.named_children().collect();
    if arms.iter().copied().any(has_pattern) {
        return None;
    }
    let default = arms.iter().copied().flat_map(labels).find(|label| is_default(*label));
    let mut cases = Cases { switch, arms, default, exits: 0 };
    cases.exits = cases.arms.iter().filter(|arm| cases.is_exit(**arm)).count();
    cases.swap_labels(shop);
    cases.remove_breaks(shop);
    // Without a default, only a statement of the old kind need not be exhaustive.
    let has_null = cases.arms.iter().copied().flat_map(labels).any(|label| label.child(Kind::NullLiteral).is_some());
    (default.is_some() || switch.is_statement() && !has_null).then(|| cases.remove_cases(shop))
}

impl<'t> Cases<'t> {
    fn is_exit(&self, arm: Node<'t>) -> bool {
        let last = ending(arm).map(Node::kind);
        if self.switch.is_expression() {
            last == Some(Kind::YieldStatement)
                || arm.kind() == Kind::SwitchRule && last == Some(Kind::ExpressionStatement)
        } else {
            let runs_out = arm.kind() == Kind::SwitchRule || self.arms.last() == Some(&arm);
            closing_break(arm).is_some() || runs_out && matches!(last, None | Some(Kind::ExpressionStatement))
        }
    }

    /// Whether the switch can still end in the same way without this arm's end.
    fn can_spare(&self, arm: Node<'t>) -> bool {
        self.default.is_none() && self.switch.is_statement()
            || self.exits > usize::from(self.is_exit(arm))
            || ending(arm).is_some_and(|last| matches!(last.kind(), Kind::ReturnStatement | Kind::ThrowStatement))
                && arm.descendants().all(|node| !matches!(node.kind(), Kind::BreakStatement | Kind::YieldStatement))
    }

    fn swap_labels(&self, shop: &mut Workshop<'_, 't>) {
        let with_own_code = self.arms.iter().filter(|arm| has_statements(**arm) && !labels(**arm).any(is_default));
        let cases: Vec<Node> = with_own_code.filter_map(|arm| labels(*arm).last()).collect();
        let with_default =
            cases.first().zip(self.default).map(|(&first, default)| ((Switch, SwapDefault), first, default));
        let neighbours = cases.as_chunks().0.iter().map(|&[a, b]| ((CaseShuffle, SwapCases), a, b));
        for (rule, a, b) in with_default.into_iter().chain(neighbours) {
            let (a, b) = if a.id() < b.id() { (a, b) } else { (b, a) };
            shop.rewrite(rule, self.switch, [a, b], Code::rewritten(a, b, [(a, Code::node(b)), (b, Code::node(a))]));
        }
    }

    fn remove_breaks(&self, shop: &mut Workshop<'_, 't>) {
        for (&arm, &next) in self.arms.iter().zip(self.arms.iter().skip(1)) {
            let changes_nothing = statements(next).next().is_some_and(|first| Some(first) == closing_break(next));
            let can_fall = arm.kind() != Kind::SwitchRule && shop.place(arm).can_drop() && self.can_spare(arm);
            if let Some(jump) = closing_break(arm).filter(|_| can_fall && !changes_nothing) {
                delete(shop, (StatementDeletion, DeleteJump), jump);
            }
        }
    }

    fn remove_cases(&self, shop: &mut Workshop<'_, 't>) {
        for (i, &arm) in self.arms.iter().enumerate() {
            let is_group = arm.kind() != Kind::SwitchRule;
            let is_fallen_into = is_group && i > 0 && !ends_with_jump(self.arms[i - 1]);
            let mut remove = |nodes| shop.rewrite((RemoveSwitch, DeleteCase), self.switch, nodes, Code::text(""));
            // A label can go by itself when another way leads to its statements.
            if labels(arm).count() > 1 || is_fallen_into || !has_statements(arm) {
                let with_next = arm.children().zip(arm.children().skip(1));
                let own = with_next.filter(|(label, _)| label.kind() == Kind::SwitchLabel && !is_default(*label));
                own.for_each(|(label, colon)| remove([label, colon]));
            } else if !labels(arm).any(is_default) && self.can_spare(arm) && !self.is_relied_on(shop, arm) {
                shop.rewrite((RemoveSwitch, DeleteCase), self.switch, [arm; 2], Code::text(""));
            }
        }
    }

    /// Whether code outside the arm needs a variable that it declares, an exception or a labelled `break` of it.
    fn is_relied_on(&self, shop: &Workshop, arm: Node<'t>) -> bool {
        let declares = arm.child(Kind::LocalVariableDeclaration).is_some() && self.arms.last() != Some(&arm);
        let breaks_out =
            ending(arm).is_some_and(|last| last.kind() == Kind::BreakStatement) && closing_break(arm).is_none();
        declares || breaks_out || shop.place(arm).feeds_catch
    }
}
