//! What the syntax alone says about each expression, statement and callable of a file.

use smallvec::SmallVec;

use super::category::{StatementKind, Visibility};
use crate::java::flow::{Callable, CallableKind, Outline};
use crate::java::{Field, Kind, Node, written};

#[derive(Clone)]
pub(super) struct StatementShape {
    pub kind: StatementKind,
    pub parents: u32,
    pub loops: u32,
    /// How many statements of its callable come before it.
    pub position: u32,
    pub has_identifier: bool,
    pub has_literal: bool,
    pub has_operator: bool,
}

pub(super) struct CallableShape {
    pub visibility: Visibility,
    pub is_static: bool,
    pub parameters: u32,
    pub statements: u32,
    pub nesting: u32,
}

pub(super) struct Shapes {
    pub statements: Vec<StatementShape>,
    pub callables: Vec<CallableShape>,
    /// For each node, the expressions around it in its statement. Parentheses are not counted.
    pub depths: Vec<u32>,
}

impl Shapes {
    pub(super) fn of(root: Node, outline: &Outline) -> Self {
        let mut callables: Vec<_> = outline.callables.iter().map(|callable| signature(callable, outline)).collect();
        let mut statements: Vec<StatementShape> = Vec::with_capacity(outline.statements.len());
        let mut outermost = vec![0; callables.len()];
        for statement in &outline.statements {
            let parent = statement.parent.map(|parent| &statements[parent]);
            let parents = parent.map_or(0, |parent| parent.parents + 1);
            let loops = parent.map_or(0, |parent| parent.loops + u32::from(parent.kind == StatementKind::Loop));
            let callable = &mut callables[statement.callable];
            let position = callable.statements;
            if position == 0 {
                outermost[statement.callable] = parents;
            }
            callable.statements += 1;
            callable.nesting = callable.nesting.max(parents - outermost[statement.callable]);
            let kind = StatementKind::of(statement.node);
            statements.push(StatementShape {
                kind,
                parents,
                loops,
                position,
                has_identifier: false,
                has_literal: false,
                has_operator: false,
            });
        }

        let mut depths = vec![0; root.descendants().len()];
        for node in root.descendants().filter(|node| node.kind() != Kind::Token) {
            let (Some(index), Some(parent)) = (outline.statement_of(node), node.parent()) else { continue };
            if outline.statement_of(parent) == Some(index) {
                let counts = parent.is_expression() && parent.kind() != Kind::ParenthesizedExpression;
                depths[node.id().index()] = depths[parent.id().index()] + u32::from(counts);
            }
            let statement = &mut statements[index];
            statement.has_identifier |=
                node.kind() == Kind::Identifier && node.is_expression() || node.kind() == Kind::FieldAccess;
            statement.has_literal |= node.kind().is_literal();
            statement.has_operator |= is_operator(node.kind());
        }
        Self { statements, callables, depths }
    }
}

fn is_operator(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        BinaryExpression
            | UnaryExpression
            | UpdateExpression
            | AssignmentExpression
            | TernaryExpression
            | InstanceofExpression
    )
}

/// A lambda has its own parameters, and the modifiers of the member that holds it.
fn signature(callable: &Callable, outline: &Outline) -> CallableShape {
    // The others have none, and would be searched for them among all their siblings.
    let takes_any = !matches!(callable.kind, CallableKind::Initializer | CallableKind::FieldValue);
    let parameters = callable.body.parent().filter(|_| takes_any).and_then(|owner| owner.field(Field::Parameters));
    let parameters = parameters.map_or(0, |list| match list.kind() {
        Kind::Identifier => 1,
        _ => list.named_children().filter(|parameter| parameter.kind() != Kind::ReceiverParameter).count() as u32,
    });
    let member = outline.callables[callable.member].body.parent();
    let is = |kind| member.is_some_and(|member| member.kind() == kind);
    let modifiers = member.and_then(written::modifiers);
    let has = |word| modifiers.is_some_and(|modifiers| modifiers.children().any(|modifier| modifier.text() == word));
    let in_interface = member.and_then(Node::parent).is_some_and(|body| body.kind() == Kind::InterfaceBody);
    let is_constant = is(Kind::EnumConstant) || is(Kind::ConstantDeclaration);
    let visibility = if has("private") {
        Visibility::Private
    } else if has("protected") {
        Visibility::Protected
    } else if has("public") || in_interface || is_constant {
        Visibility::Public
    } else {
        Visibility::Package
    };
    let is_static = has("static") || is_constant || is(Kind::StaticInitializer);
    CallableShape { visibility, is_static, parameters, statements: 0, nesting: 0 }
}

/// The code that a mutant of `node` is about. Operators differ in whether they take in parentheses, a semicolon
/// or only an argument list, and that must not make one place into two.
pub(super) fn subject(node: Node) -> Node {
    let other = match node.kind() {
        Kind::ExpressionStatement => node.named_children().next(),
        Kind::EnumConstant => node.field(Field::Arguments),
        Kind::Token => node.parent(),
        Kind::ArgumentList => node.parent().filter(|call| call.kind() != Kind::EnumConstant),
        _ => None,
    };
    other.unwrap_or(node).unparenthesized()
}

/// The expression or statement that uses the value of `node`.
pub(super) fn user(node: Node) -> Option<Node> {
    node.ancestors().find(|above| !matches!(above.kind(), Kind::ParenthesizedExpression | Kind::DimensionsExpr))
}

/// The expression that gives a statement its value or its condition. An expression is its own.
pub(super) fn value(node: Node) -> Option<Node> {
    if node.is_expression() {
        return Some(node.unparenthesized());
    }
    let holder = node.fields(Field::Declarator).find(|declarator| declarator.field(Field::Value).is_some());
    let mut parts =
        holder.unwrap_or(node).children().filter(|part| !matches!(part.role(), Some(Field::Init | Field::Update)));
    parts.find(|part| part.is_expression()).map(Node::unparenthesized)
}

/// The expressions that `node` works on directly: operands, or a call's receiver and arguments.
pub(super) fn operands(node: Node) -> SmallVec<[Node; 4]> {
    if !node.is_expression() && !matches!(node.kind(), Kind::ExplicitConstructorInvocation | Kind::ArgumentList) {
        return value(node).into_iter().collect();
    }
    let is_list = |part: Node| part == node || matches!(part.kind(), Kind::ArgumentList | Kind::DimensionsExpr);
    node.walk(is_list).skip(1).filter(|part| part.is_expression()).map(Node::unparenthesized).collect()
}
