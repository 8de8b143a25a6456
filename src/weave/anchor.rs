//! Where a change can sit behind a switch without altering the meaning of the code around it.
//!
//! A conditional expression promotes, unboxes and loses constness, so it is used only where that
//! cannot matter. Everywhere else the change climbs to its statement, which javac then compiles
//! exactly as it would the spliced file.

use std::iter::once;

use super::Job;
use crate::java::{Field, Kind, Node};

/// A copy longer than this is not woven, which keeps the woven file linear in the number of mutants.
const LONGEST_COPY: u32 = 2500;

/// How the switch is written at an anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// No alternatives: a call before a statement, which records that it is reached.
    Probe,
    /// `if` and `else` around a statement.
    Statement,
    /// The same around the value of a switch rule, which then needs `yield`.
    Yield,
    /// A conditional whose arms are each converted to the type of the variable being initialized.
    Assigned,
    /// A conditional whose value is dropped, in the header of a `for`.
    Dropped,
    /// A conditional whose arms have one type.
    Value,
}

/// The node to copy for a job, and how to choose between the copies.
pub(super) fn anchor<'t>(root: Node<'t>, job: &Job<'_>) -> Option<(Node<'t>, Form)> {
    let changed = root.covering(job.span);
    if job.keeps_type && changed.span() == job.span && changed.is_expression() {
        let whole = once(changed).chain(changed.ancestors()).take_while(|node| may_be_constant(*node)).last();
        let node = whole.unwrap_or(changed);
        if can_copy(node, job) && !binds_pattern(node) && takes_any_value(node, whole.is_some()) {
            return Some((node, Form::Value));
        }
    }
    for node in once(changed).chain(changed.ancestors()) {
        if is_member(node) || !can_copy(node, job) {
            return None;
        }
        if node.is_statement() || node.kind() == Kind::ConstructorBody {
            return statement_anchor(node).filter(|(node, _)| can_copy(*node, job));
        }
        if let Some(form) = node.is_expression().then(|| expression_form(node, job)).flatten() {
            return Some((node, form));
        }
    }
    None
}

/// The nearest statement around a job that a probe can be put in front of.
pub(super) fn probe<'t>(root: Node<'t>, job: &Job<'_>) -> Option<Node<'t>> {
    let changed = root.covering(job.span);
    let listed = |node: &Node<'_>| {
        let list = node.parent().map(Node::kind);
        node.is_statement()
            && matches!(list, Some(Kind::Block | Kind::ConstructorBody | Kind::SwitchBlockStatementGroup))
    };
    let statement = once(changed).chain(changed.ancestors()).take_while(|node| !is_member(*node)).find(listed)?;
    (statement.kind() != Kind::ExplicitConstructorInvocation).then_some(statement)
}

/// Whether this is a method, field, initializer or the like.
pub(super) fn is_member(node: Node<'_>) -> bool {
    use Kind::*;
    node.parent().is_none_or(|parent| {
        matches!(
            parent.kind(),
            ClassBody | InterfaceBody | EnumBody | EnumBodyDeclarations | AnnotationTypeBody | Program
        )
    })
}

fn can_copy(node: Node<'_>, job: &Job<'_>) -> bool {
    let length = node.span().end - node.span().start - (job.span.end - job.span.start);
    length as usize + job.replacement.len() <= LONGEST_COPY as usize
        // A copy of an anonymous or local class would renumber the ones after it.
        && !node.descendants().any(|below| below.kind() == Kind::ClassBody)
}

fn statement_anchor(node: Node<'_>) -> Option<(Node<'_>, Form)> {
    let parent = node.parent()?;
    let declares = match node.kind() {
        Kind::LocalVariableDeclaration | Kind::ExplicitConstructorInvocation => true,
        Kind::ConstructorBody => node.child(Kind::ExplicitConstructorInvocation).is_some(),
        // `if (!(x instanceof T t)) return;` declares `t` for the statements after it.
        Kind::IfStatement | Kind::WhileStatement | Kind::DoStatement | Kind::ForStatement => {
            node.field(Field::Condition).is_some_and(binds_pattern)
        }
        _ => false,
    };
    if declares {
        return None;
    }
    if node.kind() == Kind::ExpressionStatement && parent.kind() == Kind::SwitchRule {
        let switch = parent.parent()?.parent()?;
        return Some((node, if switch.is_expression() { Form::Yield } else { Form::Statement }));
    }
    // `continue label` needs the label to stay on its loop.
    let labelled = node.ancestors().take_while(|above| above.kind() == Kind::LabeledStatement).last();
    Some((labelled.unwrap_or(node), Form::Statement))
}

fn expression_form(node: Node<'_>, job: &Job<'_>) -> Option<Form> {
    let parent = node.parent()?;
    if is_condition(node) {
        // A constant condition decides what is reachable and what is assigned.
        return (!binds_pattern(node) && !may_be_constant(node)).then_some(Form::Value);
    }
    match parent.kind() {
        Kind::ArrayInitializer => Some(Form::Assigned),
        Kind::VariableDeclarator => {
            let declaration = parent.parent()?;
            let inferred = declaration.field(Field::Type).is_none_or(|written| written.text() == "var");
            let constant = is_final(declaration) && may_be_constant(node);
            (!inferred && !constant).then_some(Form::Assigned)
        }
        Kind::ForStatement => {
            let has_value = matches!(node.kind(), Kind::UpdateExpression | Kind::AssignmentExpression);
            (has_value && !job.replacement.trim().is_empty()).then_some(Form::Dropped)
        }
        _ => None,
    }
}

/// Whether the language requires a `boolean` here, and unboxes whatever stands here.
fn is_condition(node: Node<'_>) -> bool {
    let Some(parent) = node.parent() else { return false };
    let operator = parent.field(Field::Operator).map(Node::text);
    match parent.kind() {
        Kind::BinaryExpression => matches!(operator, Some("&&" | "||")),
        Kind::UnaryExpression => operator == Some("!"),
        Kind::TernaryExpression | Kind::ForStatement => node.role() == Some(Field::Condition),
        Kind::Guard => true,
        Kind::ParenthesizedExpression => {
            use Kind::*;
            parent.role() == Some(Field::Condition)
                && parent
                    .parent()
                    .is_some_and(|above| matches!(above.kind(), IfStatement | WhileStatement | DoStatement))
        }
        _ => false,
    }
}

/// Whether a conditional of the same type may stand in for the expression.
fn takes_any_value(node: Node<'_>, constant: bool) -> bool {
    use Kind::*;
    let outermost = node.ancestors().take_while(|above| above.kind() == ParenthesizedExpression).last().unwrap_or(node);
    let Some(parent) = outermost.parent() else { return false };
    match parent.kind() {
        ArgumentList | BinaryExpression | DimensionsExpr => true,
        ArrayAccess => outermost.role() == Some(Field::Index),
        // A constant narrows here, and decides the type of a conditional or what is reachable.
        _ if constant => false,
        ExpressionStatement => false,
        AssignmentExpression => outermost.role() == Some(Field::Right),
        // The body of a lambda that returns nothing must stay a statement expression.
        LambdaExpression => matches!(node.kind(), BinaryExpression | UnaryExpression | TernaryExpression),
        ForStatement => outermost.role() == Some(Field::Condition),
        // The mutant may be a constant even though the original is not.
        TernaryExpression => outermost.role() == Some(Field::Condition) || matches!(node.kind(), BinaryExpression),
        UpdateExpression => false,
        // These parentheses belong to the statement.
        IfStatement | WhileStatement | DoStatement | SwitchExpression | SynchronizedStatement => outermost != node,
        _ => true,
    }
}

fn binds_pattern(node: Node<'_>) -> bool {
    node.walk(|below| !matches!(below.kind(), Kind::LambdaExpression | Kind::SwitchExpression)).any(|below| {
        below.kind() == Kind::InstanceofExpression
            && (below.field(Field::Name).is_some() || below.field(Field::Pattern).is_some())
    })
}

/// Judged by form: literals, operators and names in capitals. A constant with another name is
/// caught by javac where its constness is required.
fn may_be_constant(node: Node<'_>) -> bool {
    use Kind::*;
    node.is_expression()
        && node.walk(|below| below.kind() != FieldAccess).all(|below| match below.kind() {
            Token
            | BinaryExpression
            | UnaryExpression
            | ParenthesizedExpression
            | TernaryExpression
            | CastExpression
            | IntegralType
            | FloatingPointType
            | BooleanType => true,
            Identifier => !below.text().contains(char::is_lowercase),
            FieldAccess => below.field(Field::Field).is_some_and(|name| !name.text().contains(char::is_lowercase)),
            NullLiteral => false,
            kind => kind.is_literal(),
        })
}

fn is_final(declaration: Node<'_>) -> bool {
    declaration.kind() == Kind::ConstantDeclaration
        || declaration.child(Kind::Modifiers).is_some_and(|all| all.tokens().any(|token| token.text() == "final"))
}
