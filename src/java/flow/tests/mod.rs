//! Flow in small methods, against edges worked out on paper. Statements are named by their line, from 1.

mod blocks;
mod control;
mod data;
mod random;

use std::collections::{BTreeMap, BTreeSet};

use super::{Dependence, Flow};
use crate::java::{Declarations, FileTypes, Node, SourceFile, Tree, TypeIndex};

/// Analyses `body`, whose first line is empty, as that of a method with some parameters in a class with some fields.
fn with_flow<R>(body: &str, inspect: impl FnOnce(Node, &Flow) -> R) -> R {
    let head =
        "class A extends B { int field; static int shared; void m(boolean p, boolean q, int n, Object o, A other) {";
    let source = SourceFile::from_text("A.java", format!("{head}{body}}} }}"));
    let tree = Tree::parse(&source).unwrap();
    let root = tree.root(&source);
    let index = TypeIndex::new(vec![Declarations::of(root)]);
    inspect(root, &Flow::of(root, &FileTypes::new(&index, root)))
}

/// Each line with the lines that depend on it, such as `1>2,3 3>4`.
fn edges(body: &str, chosen: impl for<'a> Fn(&'a Flow) -> &'a [Dependence]) -> String {
    with_flow(body, |root, flow| {
        let line = |statement: usize| root.source().line(flow.outline.statements[statement].node.span().start) - 1;
        let mut dependents = BTreeMap::<u32, BTreeSet<u32>>::new();
        for dependence in chosen(flow) {
            dependents.entry(line(dependence.from)).or_default().insert(line(dependence.to));
        }
        let list = |lines: &BTreeSet<u32>| lines.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        dependents.iter().map(|(from, to)| format!("{from}>{}", list(to))).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn thousands_of_terms_branches_and_statements_need_no_deep_stack() {
    let terms = format!("if (p{}) n++;", " && q".repeat(5_000));
    assert_eq!(with_flow(&terms, |_, flow| flow.complexity[0]), 5_002);
    let chain = "if (p) n++; else ".repeat(5_000) + "n--;";
    assert_eq!(with_flow(&chain, |_, flow| flow.control.len()), 10_000);
    let straight = "n++;".repeat(5_000);
    assert_eq!(with_flow(&straight, |_, flow| flow.data.len()), 4_999);
}

#[test]
fn a_read_keeps_a_bounded_number_of_definitions() {
    // The k-th increment is reached by the k before it.
    let expected: usize = (0..300).map(|before| before.min(128)).sum();
    assert_eq!(with_flow(&"if (p) n++;".repeat(300), |_, flow| flow.data.len()), expected);
}

#[test]
fn finally_within_finally_does_not_multiply_without_end() {
    let body = "try { if (p) return; f(); } finally {".repeat(40) + &"}".repeat(40);
    assert!(with_flow(&body, |_, flow| flow.blocks.len()) < 50_000);
}
