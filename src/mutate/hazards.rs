//! What would stop a mutant from compiling, worked out for every node of a file in two passes.

use super::shape::{Binary, first_child, has_parent, is_loop, is_switch_value, operator, with_parentheses};
use crate::java::written::is_annotation;
use crate::java::{ClassId, Field, FileTypes, Kind, Node, NodeId, Primitive, Type};

/// What holds at one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The method, constructor or lambda that a `return` here leaves.
    pub callable: Option<NodeId>,
    /// The loop or switch that a `break` here leaves.
    pub breakable: Option<NodeId>,
    /// It must stay as it is: an annotation, a case label, or a constant that keeps a loop endless.
    pub is_frozen: bool,
    /// It is part of a constant that is given to a `byte`, `short` or `char` without a cast.
    pub is_narrowed: bool,
    /// A constant here would make a loop's condition constant, and so some code unreachable.
    pub decides_loop: bool,
    /// It introduces a pattern variable.
    pub binds: bool,
    /// It gives a variable its first value.
    pub initializes: bool,
    /// It is what a `catch` of a checked exception is there for.
    pub feeds_catch: bool,
}

impl Place {
    /// Whether the node can be left out.
    pub(crate) fn can_drop(self) -> bool {
        !self.binds && !self.initializes && !self.feeds_catch
    }
}

pub(super) struct Hazards(Vec<Place>);

impl Hazards {
    pub(super) fn new(root: Node, types: &FileTypes) -> Self {
        let mut hazards = Self(vec![Place::default(); root.descendants().len()]);
        let named = || root.descendants().filter(|node| node.kind() != Kind::Token);
        for node in named() {
            if let Some(parent) = node.parent() {
                hazards.0[node.id().index()] = hazards.inherited(node, parent, types);
            }
        }
        for node in named().rev() {
            if matches!(node.kind(), Kind::TryStatement | Kind::TryWithResourcesStatement) {
                hazards.keep_throwers(node, types);
            }
        }
        for node in named().rev() {
            let place = &mut hazards.0[node.id().index()];
            place.binds |= binds(node);
            place.initializes |= is_first_assignment(node, types);
            let Place { binds, initializes, feeds_catch, .. } = *place;
            if let Some(parent) =
                node.parent().filter(|_| !matches!(node.kind(), Kind::ClassBody | Kind::LambdaExpression))
            {
                let above = &mut hazards.0[parent.id().index()];
                above.binds |= binds && node.is_expression() && parent.kind() != Kind::ArgumentList;
                above.initializes |= initializes;
                above.feeds_catch |= feeds_catch;
            }
        }
        hazards
    }

    pub(super) fn at(&self, node: Node) -> Place {
        self.0[node.id().index()]
    }

    fn inherited(&self, node: Node, parent: Node, types: &FileTypes) -> Place {
        use Kind::*;
        let mut place = self.at(parent);
        match parent.kind() {
            MethodDeclaration | ConstructorDeclaration | LambdaExpression => place.callable = Some(parent.id()),
            _ if is_loop(parent) || parent.kind() == SwitchExpression => place.breakable = Some(parent.id()),
            _ => {}
        }
        let folds = matches!(
            parent.kind(),
            ParenthesizedExpression | UnaryExpression | BinaryExpression | TernaryExpression | CastExpression
        );
        let is_fixed = |part: Node| part == node || !part.is_expression() || types.is_constant(part);
        place.decides_loop = node.role() == Some(Field::Condition) && is_loop(parent)
            || place.decides_loop && folds && parent.children().all(is_fixed);
        place.is_frozen |= is_annotation(node)
            || parent.kind() == SwitchLabel && node.kind() != Guard
            || place.decides_loop && node.role() == Some(Field::Condition) && types.is_constant(node);
        place.is_narrowed = types.is_constant(node)
            && match types.is_constant(parent) && folds {
                true => place.is_narrowed && parent.kind() != CastExpression,
                false => is_narrowed(node, parent, place, types),
            };
        place
    }

    /// A `catch` of a checked exception does not compile unless something in the `try` can throw it.
    fn keep_throwers(&mut self, statement: Node, types: &FileTypes) {
        let clauses = statement.children().filter(|child| child.kind() == Kind::CatchClause);
        let caught =
            clauses.filter_map(|clause| first_child(clause)?.child(Kind::CatchType)).flat_map(Node::named_children);
        for exception in caught.filter_map(|ty| types.type_of(ty).erasure()).filter(|id| may_be_checked(*id, types)) {
            let guarded = statement.field(Field::Resources).into_iter().chain(statement.field(Field::Body));
            let in_reach = |node: Node| !matches!(node.kind(), Kind::LambdaExpression | Kind::ClassBody);
            // What is thrown within an inner `try` may be caught there.
            let is_direct = |node: Node| in_reach(node) && node.child(Kind::CatchClause).is_none();
            let mut certain = guarded
                .clone()
                .flat_map(|part| part.walk(is_direct))
                .filter(|node| throws(*node, exception, types) == Some(true));
            if let Some(first) = certain.next() {
                let last = certain.last().unwrap_or(first);
                let holder = std::iter::once(first).chain(first.ancestors()).find(|above| above.contains(last));
                self.0[holder.unwrap_or(first).id().index()].feeds_catch = true;
            } else {
                for node in guarded.flat_map(|part| part.walk(in_reach)) {
                    self.0[node.id().index()].feeds_catch |= throws(node, exception, types) != Some(false);
                }
            }
        }
    }
}

fn may_be_checked(id: ClassId, types: &FileTypes) -> bool {
    const RUNTIME: ClassId = ClassId::of("java.lang.RuntimeException");
    const ERROR: ClassId = ClassId::of("java.lang.Error");
    [(id, RUNTIME), (id, ERROR), (RUNTIME, id)].iter().all(|&(a, b)| types.is_subclass(a, b) != Some(true))
}

/// Whether `node` itself throws a subclass or a superclass of `caught`; `None` if that is not known.
fn throws(node: Node, caught: ClassId, types: &FileTypes) -> Option<bool> {
    let thrown = match node.kind() {
        Kind::MethodInvocation | Kind::ObjectCreationExpression => types.throws(node)?,
        Kind::ThrowStatement => std::slice::from_ref(types.type_of(first_child(node)?)),
        _ => &[],
    };
    let mut verdict = Some(false);
    for ty in thrown {
        let &Type::Class(id, _) = ty else { return None };
        match (types.is_subclass(id, caught), types.is_subclass(caught, id)) {
            (Some(true), _) | (_, Some(true)) => return Some(true),
            (Some(false), Some(false)) => {}
            _ => verdict = None,
        }
    }
    verdict
}

fn binds(node: Node) -> bool {
    node.kind() == Kind::InstanceofExpression
        && (node.field(Field::Name).is_some() || node.field(Field::Pattern).is_some())
}

/// Whether `node` may be the assignment that a final field or a local without initializer depends on.
fn is_first_assignment(node: Node, types: &FileTypes) -> bool {
    let Some(Binary { left, right, .. }) = Binary::of(node).filter(|assignment| assignment.operator() == "=") else {
        return false;
    };
    let declaration = types.declaration(left.unparenthesized());
    let is_blank = declaration.map(|id| node.node(id)).is_some_and(|declarator| {
        // A later case of a switch sees the variables of an earlier one, but not their values.
        let is_skipped = declarator
            .ancestors()
            .nth(1)
            .is_some_and(|scope| scope.kind() == Kind::SwitchBlockStatementGroup && !scope.contains(node));
        has_parent(declarator, Kind::LocalVariableDeclaration)
            && (declarator.field(Field::Value).is_none() || is_skipped)
    });
    // A variable that is read on the right must have a value already. The limit keeps `a = b = c = …` linear.
    types.is_final(left) || is_blank && right.descendants().take(64).all(|part| types.declaration(part) != declaration)
}

/// For the outermost node of a constant expression.
fn is_narrowed(node: Node, parent: Node, place: Place, types: &FileTypes) -> bool {
    let own = types.type_of(node).primitive();
    if own.is_none_or(|own| own == Primitive::Boolean || own > Primitive::Int) {
        return false;
    }
    let type_of = |node: Option<Node>| node.map_or(&Type::Unknown, |node| types.type_of(node));
    let mut target = match parent.kind() {
        Kind::VariableDeclarator => types.type_of(parent),
        Kind::AssignmentExpression if operator(parent) == "=" => types.type_of(parent),
        Kind::ReturnStatement => type_of(place.callable.map(|id| node.node(id))),
        Kind::ArrayInitializer => {
            type_of(node.ancestors().take(256).find(|above| above.kind() != Kind::ArrayInitializer))
        }
        Kind::TernaryExpression => type_of(parent.named_children().skip(1).find(|arm| *arm != with_parentheses(node))),
        Kind::ExpressionStatement if is_switch_value(parent) => &Type::Unknown,
        Kind::YieldStatement | Kind::LambdaExpression => &Type::Unknown,
        _ => return false,
    };
    while let Type::Array(element) = target {
        target = element;
    }
    match target.numeric() {
        Some(target) => target < Primitive::Int && Some(target) != own,
        None => *target == Type::Unknown && own == Some(Primitive::Int),
    }
}
