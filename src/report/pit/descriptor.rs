//! JVM method descriptors, such as `(I[Ljava/lang/String;)V`, from sources alone.
//!
//! A class that neither the project, an import nor the table of common JDK classes accounts for is taken to be in
//! the file's own package. The parameters that javac adds to constructors are left out.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::java::written::{dimensions, has_modifier, is_class, name_parts, parameters, type_parameters};
use crate::java::{Field, Kind, Node, SourceFile, Tree, jdk_class};
use crate::mutate::{Method, members};

/// The project's classes, from `a.B.Inner` to `a/B$Inner`.
pub(super) struct Classes(FxHashMap<String, String>);

impl Classes {
    pub(super) fn of(sources: &[SourceFile]) -> Self {
        let declared = |source| {
            let Ok(tree) = Tree::parse(source) else { return Vec::new() };
            let classes = tree.root(source).descendants().filter(|node| is_class(*node));
            classes.map(dotted).map(|name| (name.join("."), binary(&name))).collect()
        };
        Self(sources.par_iter().flat_map_iter(declared).collect())
    }

    /// For each member of `source` by its name in reports, the JVM's name and descriptor of the method with its code.
    pub(super) fn methods(&self, source: &SourceFile) -> FxHashMap<Arc<str>, (String, String)> {
        let Ok(tree) = Tree::parse(source) else { return FxHashMap::default() };
        members(tree.root(source)).into_iter().map(|member| (member.name.clone(), self.method(&member))).collect()
    }

    fn method(&self, &Method { declaration, .. }: &Method) -> (String, String) {
        let arguments = |holder| parameters(holder).map(|parameter| self.declared(parameter)).collect::<String>();
        let constructor = |arguments: String| ("<init>".to_owned(), format!("({arguments})V"));
        let is_static = |field: Node| field.kind() == Kind::ConstantDeclaration || has_modifier(field, "static");
        match declaration.kind() {
            Kind::MethodDeclaration => {
                let name = declaration.field(Field::Name).map_or("", Node::text);
                (name.to_owned(), format!("({}){}", arguments(declaration), self.declared(declaration)))
            }
            Kind::ConstructorDeclaration => constructor(arguments(declaration)),
            Kind::CompactConstructorDeclaration => {
                constructor(declaration.ancestors().find(|node| is_class(*node)).map(arguments).unwrap_or_default())
            }
            Kind::Block => constructor(String::new()),
            Kind::VariableDeclarator if !declaration.parent().is_some_and(is_static) => constructor(String::new()),
            _ => ("<clinit>".to_owned(), "()V".to_owned()),
        }
    }

    /// The type of a parameter, or the result of a method.
    fn declared(&self, node: Node) -> String {
        let spread = node.parent().filter(|parent| parent.kind() == Kind::SpreadParameter);
        let Some(ty) = spread.unwrap_or(node).field(Field::Type) else { return "V".to_owned() };
        let brackets = dimensions(node) + dimensions(ty) + usize::from(spread.is_some());
        "[".repeat(brackets) + &self.erased(ty.field(Field::Element).unwrap_or(ty))
    }

    fn erased(&self, mut ty: Node) -> String {
        // One type variable can be bounded by another, and in source that does not compile, by itself.
        const LONGEST_CHAIN: usize = 8;
        const PRIMITIVES: [(&str, &str); 9] = [
            ("boolean", "Z"),
            ("byte", "B"),
            ("char", "C"),
            ("short", "S"),
            ("int", "I"),
            ("long", "J"),
            ("float", "F"),
            ("double", "D"),
            ("void", "V"),
        ];
        for _ in 0..LONGEST_CHAIN {
            if let Some((_, letter)) = PRIMITIVES.iter().find(|(keyword, _)| *keyword == ty.text()) {
                return (*letter).to_owned();
            }
            match ty.ancestors().flat_map(type_parameters).find(|(name, _)| *name == ty.text()) {
                Some((_, Some(bound))) => ty = bound,
                Some((_, None)) => break,
                None => return format!("L{};", self.class(ty)),
            }
        }
        "Ljava/lang/Object;".to_owned()
    }

    fn class(&self, ty: Node) -> String {
        let written: Vec<&str> = name_parts(ty).collect();
        let Some((&first, rest)) = written.split_first() else { return "java/lang/Object".to_owned() };
        let root = ty.ancestors().last().unwrap_or(ty);
        let imports = |on_demand: bool| {
            let imports = root.children().filter(|node| node.kind() == Kind::ImportDeclaration);
            let imports = imports.filter(move |import| import.child(Kind::Asterisk).is_some() == on_demand);
            imports.map(|import| name_parts(import).collect::<Vec<_>>())
        };
        let inside = |holder: Vec<&str>| self.0.get(&[&holder[..], &[first]].concat().join(".")).cloned();
        let outer = ty.ancestors().filter(|node| is_class(*node)).map(dotted).find_map(inside);
        let outer = outer
            .or_else(|| imports(false).find(|name| name.last() == Some(&first)).map(|name| binary(&name)))
            .or_else(|| std::iter::once(package(root)).chain(imports(true)).find_map(inside))
            .or_else(|| jdk_class(first).map(|name| binary(&name.split('.').collect::<Vec<_>>())));
        match outer {
            Some(outer) => [&[outer.as_str()], rest].concat().join("$"),
            None if !rest.is_empty() && !first.starts_with(char::is_uppercase) => binary(&written),
            None => binary(&[package(root), written].concat()),
        }
    }
}

fn package(root: Node<'_>) -> Vec<&str> {
    root.child(Kind::PackageDeclaration).into_iter().flat_map(name_parts).collect()
}

/// The parts of a declared class's qualified name.
fn dotted(class: Node<'_>) -> Vec<&str> {
    let outwards = std::iter::once(class).chain(class.ancestors()).filter(|node| is_class(*node));
    let mut name: Vec<&str> = outwards.filter_map(|class| Some(class.field(Field::Name)?.text())).collect();
    name.reverse();
    [package(class.ancestors().last().unwrap_or(class)), name].concat()
}

/// Packages are in lower case by convention, so the first capital starts the classes.
fn binary(name: &[&str]) -> String {
    let first_class = name.iter().position(|part| part.starts_with(char::is_uppercase));
    let (package, classes) = name.split_at(first_class.unwrap_or(name.len().saturating_sub(1)));
    package.iter().map(|part| format!("{part}/")).collect::<String>() + &classes.join("$")
}
