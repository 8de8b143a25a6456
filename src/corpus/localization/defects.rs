//! Which statements a fix changed, by the rules of Pearson et al.

use similar::{Algorithm, DiffTag};

use super::Defect;
use crate::corpus::reversion;
use crate::java::{Field, Kind, Node, SourceFile, Span, Tree};

/// The defects of `method` in `faulty`, given its `fixed` file. `position` finds the statement at a span.
pub(super) fn between(
    faulty: &SourceFile,
    fixed: &SourceFile,
    method: &str,
    position: impl Fn(Span) -> Option<usize>,
) -> Vec<Defect> {
    let (Some((body, spans, before)), Some((_, _, after))) = (statements(faulty, method), statements(fixed, method))
    else {
        return Vec::new();
    };
    let mut defects: Vec<Defect> = Vec::new();
    let mut add = |spans: &[Span], omission| {
        let defect = Defect { statements: spans.iter().filter_map(|&span| position(span)).collect(), omission };
        if !defect.statements.is_empty() && !defects.contains(&defect) {
            defects.push(defect);
        }
    };
    for change in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
        let old = change.old_range();
        match change.tag() {
            DiffTag::Equal => {}
            DiffTag::Insert if spans.is_empty() => add(&[body], true),
            DiffTag::Insert => add(&spans[old.start.saturating_sub(1)..spans.len().min(old.start + 1)], true),
            DiffTag::Delete | DiffTag::Replace => spans[old].iter().for_each(|&span| add(&[span], false)),
        }
    }
    // The same statements, in other blocks: any of them will do.
    if defects.is_empty() {
        defects.push(Defect { statements: spans.into_iter().filter_map(position).collect(), omission: false });
    }
    defects
}

/// The method's body, and the span and own code of each statement in it that does something.
fn statements(source: &SourceFile, method: &str) -> Option<(Span, Vec<Span>, Vec<String>)> {
    let tree = Tree::parse(source).ok()?;
    let body = *reversion::bodies(tree.root(source)).get(method)?;
    let acts = |node: &Node<'_>| match node.kind() {
        Kind::Block => false,
        Kind::LocalVariableDeclaration => node.fields(Field::Declarator).any(|it| it.field(Field::Value).is_some()),
        _ => node.is_statement(),
    };
    let own_code = |statement: Node<'_>| {
        let own = statement.walk(|node| node == statement || !node.is_statement());
        let tokens = own.filter(|node| node.children().next().is_none()).map(Node::text);
        tokens.filter(|token| !matches!(*token, "{" | "}" | "final" | "else")).collect::<Vec<_>>().join(" ")
    };
    let (spans, code) = body.descendants().filter(acts).map(|node| (node.span(), own_code(node))).unzip();
    Some((body.span(), spans, code))
}
