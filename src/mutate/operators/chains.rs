//! Drops one step of a call chain, where `argument-propagation` cannot see that the chain keeps its type.

use std::iter::successors;

use super::Workshop;
use crate::java::{Field, Kind, Node};
use crate::mutate::Operator::ChainStep;
use crate::mutate::TypeMutant::CallToReceiver;
use crate::mutate::code::Code;
use crate::mutate::shape::{arguments, may_be_statement, name};

/// On a stream, an `Optional` or the like, these give another of the same type.
const KEEPING: [&str; 8] = ["filter", "distinct", "sorted", "limit", "skip", "peek", "takeWhile", "dropWhile"];
/// A builder's steps that start so lead into another builder, or back out of one.
const NESTING: [&str; 5] = ["and", "end", "done", "begin", "build"];
/// Nothing is looked at that is further along a chain.
const LONGEST: usize = 40;

pub(super) fn drop_step<'t>(shop: &mut Workshop<'_, 't>, step: Node<'t>) -> Option<()> {
    let receiver = step.field(Field::Object).filter(|_| step.kind() == Kind::MethodInvocation)?;
    let (own, before) = (shop.ty(step), shop.ty(receiver));
    let is_call = |node: Node| matches!(node.kind(), Kind::MethodInvocation | Kind::ObjectCreationExpression);
    if may_be_statement(step) {
        // The last step of `text.append(a).append(b);`
        if own.is_known() && own == before && is_call(receiver) && shop.place(step).can_drop() && !shop.is_huge(step) {
            shop.rewrite((ChainStep, CallToReceiver), step, [step; 2], Code::node(receiver));
        }
        return None;
    }
    let keeps_type = match own.erasure().zip(before.erasure()) {
        _ if own.is_known() && before.is_known() => false,
        Some((own, before)) if own != before => false,
        _ if !is_call(receiver) => false,
        _ => KEEPING.contains(&name(step)) && next_step(step).is_some() || is_step_of_builder(step),
    };
    keeps_type.then(|| shop.replace_with_part((ChainStep, CallToReceiver), step, receiver))
}

fn next_step(step: Node<'_>) -> Option<Node<'_>> {
    step.parent().filter(|next| next.kind() == Kind::MethodInvocation && step.role() == Some(Field::Object))
}

/// Whether it lies between the making of a builder and its `build()`, with no other builder on the way.
fn is_step_of_builder(step: Node) -> bool {
    let makes_builder = |node: Node| match node.kind() {
        Kind::ObjectCreationExpression => node.field(Field::Type).is_some_and(|ty| ty.text().contains("Builder")),
        _ => name(node) == "builder" || name(node).ends_with("Builder"),
    };
    let is_plain = |node: &Node| {
        let nests =
            |start: &&str| name(*node).strip_prefix(start).is_some_and(|it| !it.starts_with(char::is_lowercase));
        node.kind() == Kind::MethodInvocation && !makes_builder(*node) && !NESTING.iter().any(nests)
    };
    let start = successors(Some(step), |call| call.field(Field::Object)).take(LONGEST).find(|it| !is_plain(it));
    let end = successors(Some(step), |call| next_step(*call)).take(LONGEST).find(|it| !is_plain(it));
    is_plain(&step)
        && start.is_some_and(makes_builder)
        && end.is_some_and(|end| name(end) == "build" && arguments(end).next().is_none())
}
