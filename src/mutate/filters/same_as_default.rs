//! Mutants that send a value to another arm of its switch, which does the same.

use crate::java::{Field, Kind, Node};
use crate::mutate::TypeMutant::{DeleteCase, SwapCases, SwapDefault};
use crate::mutate::operators::{Proposal, Workshop};
use crate::mutate::shape::{has_statements, is_default, is_jump, labels, statements};

pub(super) fn holds(proposal: &Proposal, shop: &Workshop) -> bool {
    judge(proposal, shop).unwrap_or(false)
}

fn judge(proposal: &Proposal, shop: &Workshop) -> Option<bool> {
    let arms =
        matches!(proposal.kind, DeleteCase | SwapCases | SwapDefault).then(|| proposal.node.field(Field::Body))??;
    let arm = |node: Node<'_>| arms.named_children().position(|arm| arm.contains(node));
    let default = || arms.named_children().position(|arm| labels(arm).any(is_default));
    let other = if proposal.kind == DeleteCase { default() } else { arm(proposal.last) };
    // What runs for a label: the statements from there to the first jump.
    let course = |start: usize| {
        let mut all = Vec::new();
        for arm in arms.named_children().skip(start).filter(|arm| has_statements(*arm)) {
            all.extend(statements(arm).flat_map(statements));
            if arm.kind() == Kind::SwitchRule || all.last().is_some_and(|last| is_jump(*last)) {
                break;
            }
        }
        all.pop_if(|last| last.kind() == Kind::BreakStatement && last.named_children().next().is_none());
        Vec::from_iter(all.into_iter().map(|statement| shop.prints.of(statement)))
    };
    Some(course(arm(proposal.first)?) == course(other?))
}
