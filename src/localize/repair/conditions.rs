//! Templates for a check that is missing: a guard before a statement, or one more part of a condition.

use std::collections::BTreeSet;

use super::site::{Edit, Site, Value};
use crate::java::written::parameters;
use crate::java::{Callee, Field, Kind, Node, Primitive, Span, Type};

/// How many of the `boolean` variables in scope are added to a condition.
const FLAGS: usize = 3;

/// A condition that usually holds, and its opposite.
struct Check {
    holds: String,
    fails: String,
    /// The value that it is about.
    subject: Value,
}

impl Check {
    fn comparing(subject: &Value, left: &str, [holds, fails]: [&str; 2], right: &str) -> Self {
        let [holds, fails] = [holds, fails].map(|operator| format!("{left} {operator} {right}"));
        Self { holds, fails, subject: subject.clone() }
    }

    fn denying(subject: &Value, fails: String) -> Self {
        Self { holds: format!("!{fails}"), fails, subject: subject.clone() }
    }
}

pub(super) fn edits(site: &Site<'_, '_>) -> Vec<Edit> {
    let mut checks: Vec<Check> = site.expressions().filter_map(|node| for_use(site, node)).flatten().collect();
    let names: BTreeSet<&str> = site.expressions().chain(opened_parameters(site)).map(Node::text).collect();
    let used = site.variables.iter().filter(|variable| names.contains(&*variable.code));
    // The name of a constant has no small letter.
    checks.extend(used.filter(|it| it.code.contains(char::is_lowercase)).flat_map(|it| for_variable(site, it)));
    let conditions = site.expressions().filter(|&node| is_condition(site, node));
    let longer = conditions.flat_map(|condition| longer_conditions(site, condition, &checks));
    longer.chain(checks.iter().filter_map(|check| guards(site, check)).flatten()).collect()
}

/// The names of the parameters, if the statement is the first of their method.
fn opened_parameters<'t>(site: &Site<'_, 't>) -> impl Iterator<Item = Node<'t>> {
    let first = |callable: &Node<'t>| {
        callable.field(Field::Body)?.named_children().find(|it| it.kind() != Kind::ExplicitConstructorInvocation)
    };
    let opened = site.callable.filter(|callable| first(callable) == Some(site.statement));
    opened.into_iter().flat_map(parameters).filter_map(|parameter| parameter.field(Field::Name))
}

fn for_variable(site: &Site<'_, '_>, variable: &Value) -> Vec<Check> {
    let (name, ty) = (&variable.code, &variable.ty);
    let compared = |operators, right| Check::comparing(variable, name, operators, right);
    match ty {
        Type::Primitive(Primitive::Boolean | Primitive::Char) => Vec::new(),
        Type::Primitive(_) => vec![compared([">=", "<"], "0"), compared(["!=", "=="], "0")],
        Type::Array(_) => {
            vec![
                compared(["!=", "=="], "null"),
                Check::comparing(variable, &format!("{name}.length"), [">", "=="], "0"),
            ]
        }
        _ => {
            let has_is_empty =
                site.types.call(Callee::Method(ty, "isEmpty"), &[]).is_some_and(|it| it.0 == Type::BOOLEAN);
            let filled = has_is_empty.then(|| Check::denying(variable, format!("{name}.isEmpty()")));
            [compared(["!=", "=="], "null")].into_iter().chain(filled).collect()
        }
    }
}

/// The checks that keep an expression from throwing: that its index is in bounds, and its receiver is not null.
fn for_use(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Check>> {
    let owner = node.field(Field::Array).or(node.field(Field::Object))?;
    let changes = |part: Node<'_>| matches!(part.kind(), Kind::UpdateExpression | Kind::AssignmentExpression);
    let subject = Value { code: owner.text().to_owned(), ty: site.types.type_of(owner).clone() };
    if node.descendants().any(changes) || !subject.ty.is_reference() || node.text().contains('\n') {
        return None;
    }
    let argument = node.field(Field::Arguments).and_then(|list| list.named_children().next());
    let has = |name| site.types.call(Callee::Method(&subject.ty, name), &[]).is_some();
    let bound = match node.field(Field::Name).map(Node::text) {
        None => node.field(Field::Index).zip(Some("length")),
        Some("charAt" | "substring") if has("length") => argument.zip(Some("length()")),
        Some("get" | "set" | "remove") if has("size") => argument.zip(Some("size()")),
        Some(_) => None,
    };
    let is_index =
        |index: Node<'_>| *site.types.type_of(index) == Type::INT && !index.text().contains(['?', '&', '|', '^']);
    let in_bounds = bound.filter(|&(index, _)| is_index(index)).map(|(index, size)| {
        Check::comparing(&subject, index.text(), ["<", ">="], &format!("{}.{size}", subject.code))
    });
    let is_computed = matches!(owner.kind(), Kind::MethodInvocation | Kind::FieldAccess | Kind::ArrayAccess);
    let is_there = is_computed.then(|| Check::comparing(&subject, &subject.code, ["!=", "=="], "null"));
    Some(in_bounds.into_iter().chain(is_there).collect())
}

fn is_condition(site: &Site<'_, '_>, node: Node<'_>) -> bool {
    let whole = node.parent().filter(|parent| parent.kind() == Kind::ParenthesizedExpression).unwrap_or(node);
    let is_returned = whole.parent().is_some_and(|parent| parent.kind() == Kind::ReturnStatement);
    let binds = |part: Node<'_>| part.kind() == Kind::InstanceofExpression && part.named_children().count() > 2;
    (whole.role() == Some(Field::Condition) || is_returned)
        && *site.types.type_of(node) == Type::BOOLEAN
        && !site.types.is_constant(node)
        && !node.descendants().any(binds)
}

fn longer_conditions(site: &Site<'_, '_>, condition: Node<'_>, checks: &[Check]) -> Vec<Edit> {
    let operator = condition.field(Field::Operator).map(Node::text);
    let is_loose = matches!(condition.kind(), Kind::TernaryExpression | Kind::AssignmentExpression);
    let operand = |is_loose| if is_loose { format!("({})", condition.text()) } else { condition.text().to_owned() };
    let and =
        |part: &str| Edit::of(condition, format!("{part} && {}", operand(is_loose || operator == Some("||"))), 0.5);
    let or = |part: &str| Edit::of(condition, format!("{part} || {}", operand(is_loose)), 0.45);
    let is_unused = |name: &str| condition.tokens().all(|token| token.text() != name);
    let flags = site.variables.iter().filter(|it| it.ty == Type::BOOLEAN && is_unused(&it.code)).take(FLAGS);
    let flags = flags.flat_map(|flag| [flag.code.clone(), format!("!{}", flag.code)]);
    let checked = checks.iter().flat_map(|check| [and(&check.holds), or(&check.fails)]);
    checked.chain(flags.flat_map(|flag| [and(&flag), or(&flag)])).collect()
}

/// Skips the statement, or leaves its loop or its method, when a check fails.
fn guards(site: &Site<'_, '_>, check: &Check) -> Option<Vec<Edit>> {
    use Kind::*;
    let (statement, source) = (site.statement, site.statement.source());
    let parent =
        statement.parent().filter(|it| matches!(it.kind(), Block | ConstructorBody | SwitchBlockStatementGroup))?;
    if statement.kind() == ExplicitConstructorInvocation {
        return None;
    }
    let line = &source.text()[source.line_span(source.line(statement.span().start)).start as usize..];
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let next_line = format!("{}{indent}", if source.text().contains("\r\n") { "\r\n" } else { "\n" });
    let step = if indent.contains('\t') { "\t" } else { "    " };
    let block = |condition: &str, body: &str| format!("if ({condition}) {{{next_line}{step}{body}{next_line}}}");

    // A declaration cannot be copied behind a switch. With the token before it, its whole block is.
    let before = parent.tokens().rfind(|token| token.span().end <= statement.span().start)?;
    let start = if statement.kind() == LocalVariableDeclaration { before } else { statement }.span().start;
    let lead = &source.text()[start as usize..statement.span().start as usize];
    let leaving = exits(site, &check.subject).into_iter().map(|exit| Edit {
        span: Span { start, ..statement.span() },
        replacement: format!("{lead}{}{next_line}{}", block(&check.fails, &exit), statement.text()),
        promise: 0.3,
    });
    let skipping = (statement.kind() == ExpressionStatement)
        .then(|| Edit::of(statement, block(&check.holds, statement.text()), 0.35));
    Some(leaving.chain(skipping).collect())
}

/// The statements with which a guard on `subject` may end.
fn exits(site: &Site<'_, '_>, subject: &Value) -> Vec<String> {
    use Kind::*;
    let values: Vec<&str> = match site.result() {
        // A constructor that returns early may leave a final field without a value.
        Some(Type::Void) if site.callable.is_some_and(|it| it.kind() == MethodDeclaration) => vec![""],
        None | Some(Type::Void | Type::Unknown) => Vec::new(),
        Some(&Type::BOOLEAN) => vec!["false", "true"],
        Some(&Type::INT) => vec!["0", "-1"],
        Some(Type::Primitive(_)) => vec!["0"],
        Some(ty) => {
            let others = [(ty.is_string(), "\"\""), (*ty == subject.ty, &*subject.code)];
            ["null"].into_iter().chain(others.into_iter().filter_map(|(fits, value)| fits.then_some(value))).collect()
        }
    };
    let returns =
        values.into_iter().map(|value| if value.is_empty() { "return;".into() } else { format!("return {value};") });
    let mut around = site.statement.ancestors().take_while(|&above| Some(above) != site.callable);
    let is_in_loop =
        around.any(|it| matches!(it.kind(), ForStatement | EnhancedForStatement | WhileStatement | DoStatement));
    let is_parameter = opened_parameters(site).any(|name| name.text() == subject.code);
    let others =
        [(is_in_loop, "continue;"), (is_in_loop, "break;"), (is_parameter, "throw new IllegalArgumentException();")];
    returns.chain(others.into_iter().filter(|&(fits, _)| fits).map(|(_, exit)| exit.to_owned())).collect()
}
