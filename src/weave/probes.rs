//! Finds the statements of a file, and the probes that fire before each is evaluated.

use std::collections::BTreeMap;
use std::iter::once;
use std::sync::Arc;

use super::draft::{Draft, Edit, Wrap};
use crate::java::written::has_modifier;
use crate::java::{Field, Kind, Node, SourceFile, Span, Tree};
use crate::mutate::members;

const PROBES: &str = "mutility.runner.Probes";

/// A statement, a field's initializer, an enum constant's arguments, or an empty method body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Its file's position among the sources.
    pub file: usize,
    /// All of it, with the statements inside it.
    pub span: Span,
    /// Its own lines, in order: for an `if` or a loop, those of the header. There is at least one.
    pub lines: Vec<u32>,
    /// The member that holds it, named as [`Mutant::method`](crate::mutate::Mutant::method) is.
    pub method: Arc<str>,
}

/// The file's statements in order, and the file with their probes. They are numbered from `first`.
pub(crate) fn with_probes<'a>(
    source: &'a SourceFile,
    tree: &Tree,
    file: usize,
    first: usize,
) -> (Vec<Statement>, Draft<'a>) {
    let root = tree.root(source);
    let names: BTreeMap<_, _> =
        members(root).into_iter().map(|member| (member.declaration.id(), member.name)).collect();
    let (mut statements, mut edits) = (Vec::new(), Vec::new());
    for node in root.descendants().filter(|node| counts(*node)) {
        let Some(method) = once(node).chain(node.ancestors()).find_map(|above| names.get(&above.id())) else {
            continue;
        };
        let hit = format!("{PROBES}.hit({})", first + statements.len());
        statements.push(Statement { file, span: node.span(), lines: own_lines(node), method: method.clone() });
        edits.push(probe(node, &hit));
    }
    (statements, Draft::new(source, edits))
}

/// Whether a node is ranked on its own: it has code that runs, or is a body where code may be missing.
fn counts(node: Node<'_>) -> bool {
    use Kind::*;
    let Some(parent) = node.parent() else { return false };
    match node.kind() {
        VariableDeclarator => {
            is_field(parent) && node.field(Field::Value).is_some_and(|value| !is_constant(parent, value))
        }
        EnumConstant => first_argument(node, "").is_some(),
        Block | ConstructorBody => {
            matches!(parent.kind(), MethodDeclaration | ConstructorDeclaration | CompactConstructorDeclaration)
                && node.named_children().next().is_none()
        }
        LocalVariableDeclaration => {
            let assigns = node.fields(Field::Declarator).any(|variable| variable.field(Field::Value).is_some());
            assigns && !is_field(node) && node.role() != Some(Field::Init)
        }
        LabeledStatement | TryStatement => false,
        SwitchExpression if parent.kind() == ExpressionStatement => false,
        _ => node.is_statement(),
    }
}

fn is_field(declaration: Node<'_>) -> bool {
    matches!(declaration.kind(), Kind::FieldDeclaration | Kind::ConstantDeclaration)
        || declaration.parent().is_some_and(|parent| parent.kind() == Kind::Program)
}

/// Whether javac may copy the value to where it is used, so that the field's own line never runs.
fn is_constant(declaration: Node<'_>, value: Node<'_>) -> bool {
    use Kind::*;
    let is_plain = |ty: Node<'_>| {
        matches!(ty.kind(), IntegralType | FloatingPointType | BooleanType)
            || matches!(ty.text(), "String" | "java.lang.String")
    };
    let computes = |part: Node<'_>| {
        matches!(
            part.kind(),
            MethodInvocation | ObjectCreationExpression | ArrayAccess | ArrayInitializer | ArrayCreationExpression
        )
    };
    (declaration.kind() == ConstantDeclaration || has_modifier(declaration, "final"))
        && declaration.field(Field::Type).is_some_and(is_plain)
        && !value.descendants().any(computes)
}

fn own_lines(node: Node<'_>) -> Vec<u32> {
    let is_own = |part: Node<'_>| part == node || !counts(part) && part.kind() != Kind::ClassBody;
    let is_code = |part: &Node<'_>| {
        part.children().next().is_none() && !matches!(part.text(), "{" | "}" | "else" | "do" | "try" | "finally")
    };
    // What a nested block holds besides statements belongs to no statement.
    let enter = |part: Node<'_>| is_own(part) && !matches!(part.kind(), Kind::Block | Kind::CatchClause);
    let line = |offset| node.source().line(offset);
    let mut lines: Vec<u32> =
        node.walk(enter).filter(is_code).flat_map(|token| line(token.span().start)..=line(token.span().end)).collect();
    lines.dedup();
    if lines.is_empty() { vec![line(node.span().start)] } else { lines }
}

fn first_argument(call: Node<'_>, through: &str) -> Option<Wrap> {
    call.field(Field::Arguments)?.named_children().find_map(|argument| Wrap::argument(argument, through))
}

fn probe(node: Node<'_>, hit: &str) -> Edit {
    let through = format!("{PROBES}.after({hit}, ");
    let forms: Vec<Option<Wrap>> = match node.kind() {
        Kind::VariableDeclarator => {
            let value = node.field(Field::Value).and_then(|value| Wrap::argument(value, &through));
            match node.parent().filter(|declaration| declaration.kind() == Kind::FieldDeclaration) {
                Some(declaration) => {
                    let modifier = if has_modifier(declaration, "static") { "static " } else { "" };
                    let block = Wrap::new(declaration, format!("{modifier}{{ {hit}; }} "), "");
                    return Edit::new(declaration, once(block).chain(value).map(|wrap| vec![wrap]));
                }
                None => vec![value],
            }
        }
        Kind::EnumConstant => vec![first_argument(node, &through)],
        // Nothing may stand before this call, but its first argument is evaluated first.
        Kind::ExplicitConstructorInvocation => {
            vec![first_argument(node, &through), Some(Wrap::new(node, "", format!(" {hit};")))]
        }
        Kind::Block | Kind::ConstructorBody => {
            vec![node.children().next().map(|brace| Wrap::new(brace, "", format!(" {hit}; ")))]
        }
        _ => return Edit::new(node, [once(before(node, hit)).chain(in_empty_loop(node, hit)).collect()]),
    };
    Edit::new(node, forms.into_iter().flatten().map(|wrap| vec![wrap]))
}

fn before(statement: Node<'_>, hit: &str) -> Wrap {
    use Kind::*;
    // `continue label` needs the label to stay on its loop.
    let whole = statement.ancestors().take_while(|above| above.kind() == LabeledStatement).last().unwrap_or(statement);
    match whole.parent().map(Node::kind) {
        Some(Block | ConstructorBody | SwitchBlockStatementGroup) => Wrap::new(whole, format!("{hit}; "), ""),
        _ if is_rule_value(whole) => Wrap::new(whole, format!("{{ {hit}; yield "), " }"),
        _ => Wrap::new(whole, format!("{{ {hit}; "), " }"),
    }
}

/// Whether this is the `value;` of `case x -> value;` in a switch that yields one.
pub(super) fn is_rule_value(node: Node<'_>) -> bool {
    node.kind() == Kind::ExpressionStatement
        && node.parent().is_some_and(|parent| parent.kind() == Kind::SwitchRule)
        && node.ancestors().nth(2).is_some_and(Node::is_expression)
}

/// Probes also stop endless loops, so every loop needs one inside.
fn in_empty_loop(node: Node<'_>, hit: &str) -> Option<Wrap> {
    let is_loop = matches!(node.kind(), Kind::WhileStatement | Kind::DoStatement | Kind::ForStatement);
    let body = node.field(Field::Body).filter(|body| is_loop && !body.descendants().any(counts))?;
    Some(Wrap::new(body, format!("{{ {hit}; "), " }"))
}
