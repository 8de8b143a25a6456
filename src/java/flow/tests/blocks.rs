//! Basic blocks, and which code is a callable.

use super::with_flow;
use crate::java::Kind;
use crate::java::flow::BlockKind::{self, *};
use crate::java::flow::CallableKind;

/// The kind, depth, predecessors and successors of the block of each call, in source order.
fn blocks_of_calls(body: &str) -> Vec<(BlockKind, u32, u32, u32)> {
    with_flow(body, |root, flow| {
        let calls = root.descendants().filter(|node| node.kind() == Kind::MethodInvocation);
        let blocks = calls.map(|call| flow.block_of(call).unwrap());
        blocks.map(|block| (block.kind, block.depth, block.predecessors, block.successors)).collect()
    })
}

#[test]
fn straight_code_is_one_block_whatever_its_braces() {
    assert_eq!(blocks_of_calls("a(); { l: b(); } try { n++; } finally { c(); }"), [(Entry, 0, 0, 0); 3]);
}

#[test]
fn each_operand_of_a_short_circuit_is_a_block() {
    assert_eq!(
        blocks_of_calls("if (a() && b() || c()) d(); else e(); f();"),
        [
            (Entry, 0, 0, 2),
            (ShortCircuit, 1, 1, 2),
            (ShortCircuit, 1, 2, 2),
            (Then, 2, 2, 1),
            (Else, 2, 1, 1),
            (Join, 3, 2, 0)
        ]
    );
}

#[test]
fn a_conditional_expression_branches_inside_its_statement() {
    assert_eq!(
        blocks_of_calls("a(b() ? c() : d());"),
        [(Join, 2, 2, 0), (Entry, 0, 0, 2), (Then, 1, 1, 1), (Else, 1, 1, 1)]
    );
}

#[test]
fn a_loop_update_is_a_block_of_its_own_only_when_branches_meet_there() {
    assert_eq!(
        blocks_of_calls("for (a(); b(); c()) d(); e();"),
        [(Entry, 0, 0, 1), (LoopCondition, 1, 2, 2), (LoopBody, 2, 1, 1), (LoopBody, 2, 1, 1), (AfterLoop, 2, 1, 0)]
    );
    assert_eq!(blocks_of_calls("for (; p; a()) if (q) n++;"), [(LoopUpdate, 3, 2, 1)]);
}

#[test]
fn a_switch_has_one_edge_to_each_case() {
    assert_eq!(
        blocks_of_calls("switch (a()) { case 1: case 2: b(); case 3: c(); break; } d();"),
        [(Entry, 0, 0, 3), (Case, 1, 1, 1), (Case, 1, 2, 1), (Join, 1, 2, 0)]
    );
}

#[test]
fn each_call_in_a_try_has_an_edge_to_each_catch() {
    assert_eq!(
        blocks_of_calls("try { a(); b(); } catch (E e) { c(); } catch (F f) { d(); } e();"),
        [(Entry, 0, 0, 3), (Try, 1, 1, 3), (Catch, 1, 2, 1), (Catch, 1, 2, 1), (Join, 2, 3, 0)]
    );
}

#[test]
fn every_sort_of_code_is_a_callable() {
    let body = "class L { int a = 1, b; static {} {} L() {} R r = () -> 1; } enum E { X(1) } record P() { P {} }";
    let kinds =
        with_flow(body, |_, flow| flow.outline.callables.iter().map(|callable| callable.kind).collect::<Vec<_>>());
    use CallableKind::*;
    assert_eq!(
        kinds,
        [Method, FieldValue, Initializer, Initializer, Constructor, FieldValue, Lambda, FieldValue, Constructor]
    );
}
