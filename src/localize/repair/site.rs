//! A statement to be repaired, and the values that are in scope there.

use std::collections::BTreeSet;
use std::iter::once;

use crate::java::written::{has_modifier, is_class, parameters};
use crate::java::{Field, FileTypes, Kind, Node, Span, Type};

/// A change that a template proposes.
pub(super) struct Edit {
    pub span: Span,
    pub replacement: String,
    /// From 0 to 1. Within a statement, the higher is tried first.
    pub promise: f32,
}

impl Edit {
    pub(super) fn of(node: Node<'_>, replacement: String, promise: f32) -> Self {
        Self { span: node.span(), replacement, promise }
    }
}

/// An expression without effects that can be written at a site.
#[derive(Clone)]
pub(super) struct Value {
    pub code: String,
    pub ty: Type,
}

pub(super) struct Site<'s, 't> {
    pub statement: Node<'t>,
    pub types: &'s FileTypes<'s>,
    /// The method, constructor or lambda around it.
    pub callable: Option<Node<'t>>,
    /// The locals and parameters, nearest first, and then the fields of its class.
    pub variables: Vec<Value>,
    /// The project's enums, each as the names of the classes down to it.
    enums: &'s [Vec<&'s str>],
}

impl<'s, 't> Site<'s, 't> {
    pub(super) fn new(statement: Node<'t>, types: &'s FileTypes<'s>, enums: &'s [Vec<&'s str>]) -> Self {
        use Kind::*;
        let around = || statement.ancestors().take_while(|above| above.kind() != ClassBody);
        let callable =
            around().find(|it| matches!(it.kind(), MethodDeclaration | ConstructorDeclaration | LambdaExpression));
        let mut declarations = Vec::new();
        // A lambda cannot read every local outside it.
        for scope in around().take_while(|&above| callable.is_some_and(|callable| callable.contains(above))) {
            let lists = scope.children().filter(|it| it.kind() == LocalVariableDeclaration);
            let earlier = lists.filter(|list| list.span().end <= statement.span().start);
            let assigned =
                earlier.flat_map(|list| list.fields(Field::Declarator)).filter(|it| it.field(Field::Value).is_some());
            declarations.extend(Vec::from_iter(assigned).into_iter().rev().chain(parameters(scope)));
            declarations.extend(scope.field(Field::Name).filter(|_| scope.kind() == EnhancedForStatement));
        }
        // Elsewhere a field may not have its value yet.
        if let Some(method) = callable.filter(|callable| callable.kind() == MethodDeclaration) {
            let lists = method.parent().into_iter().flat_map(Node::children).filter(|it| it.kind() == FieldDeclaration);
            let in_sight = lists.filter(|&list| has_modifier(list, "static") || !has_modifier(method, "static"));
            declarations.extend(in_sight.flat_map(|list| list.fields(Field::Declarator)));
        }
        let mut names = BTreeSet::new();
        let variables = declarations.into_iter().filter_map(|declaration| {
            let (name, ty) = (declaration.field(Field::Name).unwrap_or(declaration).text(), types.type_of(declaration));
            (names.insert(name) && ty.is_known()).then(|| Value { code: name.to_owned(), ty: ty.clone() })
        });
        Self { statement, types, callable, variables: variables.collect(), enums }
    }

    /// The statement's expressions, without those of the statements, lambdas and classes inside it.
    pub(super) fn expressions(&self) -> impl Iterator<Item = Node<'t>> {
        use Kind::*;
        let statement = self.statement;
        let is_own = move |node: Node<'t>| {
            node == statement
                || !node.is_statement()
                    && !matches!(node.kind(), LambdaExpression | ClassBody | SwitchBlock | Modifiers)
        };
        statement.walk(is_own).filter(|node| node.is_expression() && node.kind() != ParenthesizedExpression)
    }

    /// The constants of the project's enums that can be named here.
    pub(super) fn enum_constants(&self) -> impl Iterator<Item = Value> {
        let named = self.enums.iter().filter_map(|path| {
            let mut spellings = (0..path.len()).rev().map(|start| path[start..].join("."));
            spellings.find_map(|name| Some((self.types.named(self.statement, &name)?, name)))
        });
        named.flat_map(|(ty, name)| {
            let constants = self.types.enum_constants(&ty).iter();
            Vec::from_iter(constants.map(|constant| Value { code: format!("{name}.{constant}"), ty: ty.clone() }))
        })
    }

    /// What a `return` here gives, unless it leaves a lambda or an initializer.
    pub(super) fn result(&self) -> Option<&Type> {
        match self.callable?.kind() {
            Kind::MethodDeclaration => Some(self.types.type_of(self.callable?)),
            Kind::ConstructorDeclaration => Some(&Type::Void),
            _ => None,
        }
    }
}

/// Each enum of a file, as the names of the classes down to it.
pub(super) fn enum_names(root: Node<'_>) -> impl Iterator<Item = Vec<&str>> {
    root.descendants().filter(|node| node.kind() == Kind::EnumDeclaration).map(|declaration| {
        let classes = once(declaration).chain(declaration.ancestors()).filter(|&node| is_class(node));
        let mut path = Vec::from_iter(classes.filter_map(|class| Some(class.field(Field::Name)?.text())));
        path.reverse();
        path
    })
}
