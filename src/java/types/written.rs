//! Types and modifiers as the source spells them, before any name is resolved.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{ClassId, Primitive, Symbol, Type};
use crate::java::{Field, Kind, Node};

/// Deeper type arguments are read as unknown, which bounds all recursion over types.
const MAX_DEPTH: u32 = 8;

pub(super) type Path = SmallVec<[Symbol; 2]>;

/// A type whose names are not resolved yet.
#[derive(Clone, Debug)]
pub(super) enum Written {
    Known(Type),
    Named(Path, Vec<Written>),
    Array(Box<Written>, usize),
    Wildcard(Box<Written>),
}

impl Written {
    pub(crate) const UNKNOWN: Self = Self::Known(Type::Unknown);

    pub(super) fn of(node: Node) -> Self {
        Self::nested(node, 0)
    }

    /// The type of a variable, with any brackets after its name. For a method, its result.
    pub(super) fn declared(node: Node) -> Self {
        let holder = node.parent().filter(|_| node.kind() == Kind::VariableDeclarator).unwrap_or(node);
        let base = holder.field(Field::Type).map_or(Self::UNKNOWN, Self::of);
        base.array(dimensions(node) + usize::from(holder.kind() == Kind::SpreadParameter))
    }

    pub(super) fn array(self, dimensions: usize) -> Self {
        if dimensions == 0 { self } else { Self::Array(Box::new(self), dimensions) }
    }

    fn nested(node: Node, depth: u32) -> Self {
        let inner = |node: Option<Node>| node.map_or(Self::UNKNOWN, |node| Self::nested(node, depth + 1));
        match node.kind() {
            _ if depth > MAX_DEPTH => Self::UNKNOWN,
            Kind::VoidType => Self::Known(Type::Void),
            Kind::BooleanType | Kind::IntegralType | Kind::FloatingPointType => {
                Self::Known(Primitive::named(node.text()).map_or(Type::Unknown, Type::Primitive))
            }
            Kind::TypeIdentifier if node.text() == "var" => Self::UNKNOWN,
            Kind::TypeIdentifier | Kind::ScopedTypeIdentifier => Self::Named(path(node), Vec::new()),
            Kind::GenericType => {
                let listed = node.child(Kind::TypeArguments).into_iter().flat_map(Node::named_children);
                let mut arguments: Vec<Self> = listed.map(|argument| inner(Some(argument))).collect();
                if arguments.is_empty() {
                    arguments.push(Self::UNKNOWN);
                }
                Self::Named(path(node), arguments)
            }
            Kind::ArrayType => inner(node.field(Field::Element)).array(dimensions(node)),
            Kind::AnnotatedType => inner(node.named_children().last()),
            Kind::Wildcard if node.child(Kind::Super).is_some() => Self::Known(Type::Wildcard(Arc::default())),
            Kind::Wildcard => {
                Self::Wildcard(Box::new(match node.named_children().find(|part| !is_annotation(*part)) {
                    None => Self::Known(Type::class(ClassId::OBJECT)),
                    bound => inner(bound),
                }))
            }
            _ => Self::UNKNOWN,
        }
    }
}

/// The parts of a dotted name, without annotations and type arguments.
pub(crate) fn name_parts(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.walk(|part| part.kind() != Kind::TypeArguments && !is_annotation(part))
        .filter(|part| matches!(part.kind(), Kind::TypeIdentifier | Kind::Identifier))
        .map(Node::text)
}

pub(super) fn path(node: Node) -> Path {
    name_parts(node).map(Symbol::of).collect()
}

/// How many pairs of brackets stand directly in `node`.
pub(crate) fn dimensions(node: Node) -> usize {
    node.fields(Field::Dimensions).flat_map(Node::children).filter(|token| token.text() == "[").count()
}

pub(crate) fn is_annotation(node: Node) -> bool {
    matches!(node.kind(), Kind::Annotation | Kind::MarkerAnnotation)
}

/// Whether a declaration has this keyword among its modifiers.
pub(crate) fn has_modifier(declaration: Node, keyword: &str) -> bool {
    modifiers(declaration).is_some_and(|list| list.children().any(|modifier| modifier.text() == keyword))
}

/// They come first or not at all, and one declaration can list thousands of variables after them.
pub(crate) fn modifiers(declaration: Node<'_>) -> Option<Node<'_>> {
    declaration.named_children().next().filter(|first| first.kind() == Kind::Modifiers)
}

/// Whether `node` declares a named class, interface, enum, record or annotation type.
pub(crate) fn is_class(node: Node) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        ClassDeclaration | InterfaceDeclaration | EnumDeclaration | RecordDeclaration | AnnotationTypeDeclaration
    )
}

pub(super) fn name_of(declaration: Node) -> Option<Symbol> {
    declaration.field(Field::Name).map(|name| Symbol::of(name.text()))
}

/// The type parameters of a class or method, each with its first bound.
pub(crate) fn type_parameters(declaration: Node<'_>) -> impl Iterator<Item = (&str, Option<Node<'_>>)> {
    declaration.field(Field::TypeParameters).into_iter().flat_map(Node::named_children).filter_map(|parameter| {
        let bound = parameter.child(Kind::TypeBound).and_then(|bounds| bounds.named_children().next());
        Some((parameter.child(Kind::TypeIdentifier)?.text(), bound))
    })
}

pub(super) fn variables(declaration: Node) -> Vec<(Symbol, Written)> {
    type_parameters(declaration)
        .map(|(name, bound)| (Symbol::of(name), bound.map_or(Written::UNKNOWN, Written::of)))
        .collect()
}

/// The node that names each parameter of a method or component of a record.
pub(crate) fn parameters(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let listed = declaration.field(Field::Parameters).into_iter().flat_map(Node::named_children);
    listed.filter_map(|parameter| match parameter.kind() {
        Kind::FormalParameter => Some(parameter),
        _ => parameter.child(Kind::VariableDeclarator),
    })
}
