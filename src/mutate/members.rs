//! The named pieces of code in a file: methods, constructors, initializers and fields.

use std::sync::Arc;

use super::shape::name;
use crate::java::written::{dimensions, is_class, name_parts, parameters, type_parameters};
use crate::java::{Field, Kind, Node};

/// A piece of code with a name. Lambdas, local classes and anonymous classes belong to the method around them,
/// because a number of their own would change with edits elsewhere.
#[derive(Clone, Debug)]
pub(crate) struct Method<'t> {
    /// Such as `a.B$Inner#max(int,int)`, `a.B#<init>(int)`, `a.B#<clinit>()` or, for a field, `a.B#limit`.
    /// The initializer blocks of a class share one name.
    pub name: Arc<str>,
    /// The whole declaration.
    pub declaration: Node<'t>,
    /// Its block, a field's initial value (or else its name), or an enum constant's arguments.
    pub body: Node<'t>,
}

/// Every method, constructor and initializer block that has a body, in source order.
pub(crate) fn methods(root: Node<'_>) -> Vec<Method<'_>> {
    members(root).into_iter().filter(Method::is_callable).collect()
}

impl<'t> Method<'t> {
    fn is_callable(&self) -> bool {
        matches!(self.body.kind(), Kind::Block | Kind::ConstructorBody)
    }

    /// The nodes that belong to it. An anonymous class in a field's value has members of its own.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'t>> {
        let is_callable = self.is_callable();
        self.body.walk(move |node| is_callable || node.kind() != Kind::ClassBody)
    }
}

/// The methods, and also the fields, and the enum constants that have arguments.
pub(crate) fn members(root: Node<'_>) -> Vec<Method<'_>> {
    let package: Vec<&str> = root.child(Kind::PackageDeclaration).into_iter().flat_map(name_parts).collect();
    let qualified = |name: &str| [&package[..], &[name]].concat().join(".");
    let mut pending: Vec<(String, Node)> = if root.child(Kind::MethodDeclaration).is_some() {
        let file = root.source().path().rsplit('/').next().unwrap_or_default();
        vec![(qualified(file.trim_end_matches(".java")), root)]
    } else {
        let classes = root.children().filter(|node| is_class(*node));
        classes.filter_map(|class| Some((qualified(name(class)), class.field(Field::Body)?))).collect()
    };
    let mut found = Vec::new();
    while let Some((class, body)) = pending.pop() {
        let nested = |member| format!("{class}${}", name(member));
        for member in body.named_children() {
            let mut add = |own: &str, declaration, body: Option<_>| {
                found.extend(body.map(|body| Method { name: format!("{class}#{own}").into(), declaration, body }));
            };
            let block = member.field(Field::Body);
            match member.kind() {
                Kind::MethodDeclaration => add(&signature(name(member), member), member, block),
                Kind::ConstructorDeclaration => add(&signature("<init>", member), member, block),
                Kind::CompactConstructorDeclaration => {
                    add(&signature("<init>", body.parent().unwrap_or(member)), member, block);
                }
                Kind::StaticInitializer => add("<clinit>()", member, member.child(Kind::Block)),
                Kind::Block => add("<init>", member, Some(member)),
                Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration => {
                    for field in member.fields(Field::Declarator) {
                        add(name(field), field, field.field(Field::Value).or(field.field(Field::Name)));
                        pending.extend(class_bodies(field).map(|inner| (nested(field), inner)));
                    }
                }
                Kind::EnumConstant => {
                    add(name(member), member, member.field(Field::Arguments));
                    pending.extend(class_bodies(member).map(|inner| (nested(member), inner)));
                }
                Kind::EnumBodyDeclarations => pending.push((class.clone(), member)),
                _ if is_class(member) => pending.extend(block.map(|inner| (nested(member), inner))),
                _ => {}
            }
        }
    }
    found.sort_by_key(|member| member.body.id());
    found
}

fn class_bodies(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.walk(|part| part.kind() != Kind::ClassBody).filter(|part| part.kind() == Kind::ClassBody)
}

fn signature(name: &str, declaration: Node) -> String {
    let types: Vec<String> = parameters(declaration).map(|parameter| parameter_type(parameter, declaration)).collect();
    format!("{name}({})", types.join(","))
}

/// The type as written, without type arguments. Overloads can differ only in the bound of a type variable.
fn parameter_type(parameter: Node, declaration: Node) -> String {
    let spread = parameter.parent().filter(|parent| parent.kind() == Kind::SpreadParameter);
    let Some(mut ty) = spread.unwrap_or(parameter).field(Field::Type) else { return String::new() };
    let brackets = dimensions(parameter) + dimensions(ty) + usize::from(spread.is_some());
    ty = ty.field(Field::Element).unwrap_or(ty);
    ty = type_parameters(declaration).find(|(name, _)| *name == ty.text()).and_then(|(_, bound)| bound).unwrap_or(ty);
    let parts: Vec<&str> = name_parts(ty).collect();
    (if parts.is_empty() { ty.text().to_owned() } else { parts.join(".") }) + &"[]".repeat(brackets)
}
