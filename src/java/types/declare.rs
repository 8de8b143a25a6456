//! What one file declares and imports, copied out of its tree.

use rustc_hash::FxHashMap;

use super::class::{CONSTRUCTOR, Class, Method, Traits, Variable};
use super::written::{self, Written, has_modifier, is_class, name_of};
use super::{ClassId, Symbol, Type};
use crate::java::{Field, Kind, Node, NodeId};

/// The names that a file's package and imports bring into scope.
#[derive(Debug)]
pub(super) struct Imports {
    pub package: ClassId,
    pub classes: FxHashMap<Symbol, ClassId>,
    /// The class that each statically imported name comes from. A method can come from several.
    pub statics: Vec<(Symbol, ClassId)>,
    /// Packages and classes imported with `*`.
    pub wildcards: Vec<ClassId>,
    pub static_wildcards: Vec<ClassId>,
}

/// A class as written.
#[derive(Debug)]
pub(super) struct Declared {
    pub id: ClassId,
    pub node: NodeId,
    pub class: Class<Written>,
}

/// The declarations of one file. It does not borrow the tree.
#[derive(Debug)]
pub struct Declarations {
    pub(super) path: Symbol,
    pub(super) imports: Imports,
    /// Outer classes come before their members. Local and anonymous classes are left out.
    pub(super) classes: Vec<Declared>,
}

impl Declarations {
    /// Reads the file whose tree starts at `root`.
    pub fn of(root: Node) -> Self {
        let imports = imports(root);
        let path = Symbol::of(root.source().path());
        let classes = if root.child(Kind::MethodDeclaration).is_some() {
            // A compact source file is one class that no other file can name.
            declare(root, ClassId::UNRESOLVED.child(path), None)
        } else {
            let top_level = root.children().filter(|node| is_class(*node));
            top_level.flat_map(|node| declare(node, member_id(imports.package, node), None)).collect()
        };
        Self { path, imports, classes }
    }
}

fn member_id(outer: ClassId, class: Node) -> ClassId {
    name_of(class).map_or(outer, |name| outer.child(name))
}

fn imports(root: Node) -> Imports {
    let qualified = |path: &[Symbol]| path.iter().fold(ClassId::ROOT, |id, name| id.child(*name));
    let mut imports = Imports {
        package: root.child(Kind::PackageDeclaration).map_or(ClassId::ROOT, |node| qualified(&written::path(node))),
        classes: FxHashMap::default(),
        statics: Vec::new(),
        wildcards: Vec::new(),
        static_wildcards: Vec::new(),
    };
    for import in root.children().filter(|node| node.kind() == Kind::ImportDeclaration) {
        let path = written::path(import);
        let Some((name, holder)) = path.split_last() else { continue };
        let has = |keyword| import.children().any(|token| token.kind() == Kind::Token && token.text() == keyword);
        match (has("static"), import.child(Kind::Asterisk).is_some()) {
            _ if has("module") => {}
            (true, true) => imports.static_wildcards.push(qualified(&path)),
            (true, false) => imports.statics.push((*name, qualified(holder))),
            (false, true) => imports.wildcards.push(qualified(&path)),
            (false, false) => _ = imports.classes.insert(*name, qualified(&path)),
        }
    }
    imports
}

/// The class at `node`, which may be the body of an anonymous one, followed by its member classes.
pub(super) fn declare(node: Node, id: ClassId, outer: Option<ClassId>) -> Vec<Declared> {
    let mut declared = Vec::new();
    let mut pending = vec![(node, id, outer)];
    while let Some((node, id, outer)) = pending.pop() {
        let mut class = Class { variables: written::variables(node), supers: supers(node), ..Class::empty(outer) };
        let body = node.field(Field::Body).unwrap_or(node);
        for member in body.children().chain(body.child(Kind::EnumBodyDeclarations).into_iter().flat_map(Node::children))
        {
            match member.kind() {
                Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration => {
                    class.fields.extend(member.fields(Field::Declarator).filter_map(|name| field(member, name)));
                }
                Kind::EnumConstant => {
                    class.fields.extend(final_field(member, Written::Known(Type::class(id))));
                    class.constants.extend(member.field(Field::Name).map(|name| name.text().into()));
                }
                Kind::MethodDeclaration | Kind::AnnotationTypeElementDeclaration => {
                    class.methods.extend(name_of(member).map(|name| method(member, name)));
                }
                Kind::ConstructorDeclaration => class.methods.push(method(member, CONSTRUCTOR)),
                _ if is_class(member) => pending.push((member, member_id(id, member), Some(id))),
                _ => {}
            }
        }
        add_implicit_members(&mut class, node, id);
        declared.push(Declared { id, node: node.id(), class });
    }
    declared
}

fn supers(node: Node) -> Vec<Written> {
    let superclass = node.field(Field::Superclass);
    let interfaces = node.field(Field::Interfaces).or_else(|| node.child(Kind::ExtendsInterfaces));
    let listed = [superclass, interfaces.and_then(|clause| clause.child(Kind::TypeList))];
    listed.into_iter().flatten().flat_map(Node::named_children).map(Written::of).collect()
}

fn add_implicit_members(class: &mut Class<Written>, node: Node, id: ClassId) {
    let this = Type::class(id);
    match node.kind() {
        Kind::EnumDeclaration => {
            let parent = Type::generic(const { ClassId::of("java.lang.Enum") }, [this.clone()].into_iter());
            class.supers.insert(0, Written::Known(parent));
            class.methods.push(Method::plain(Symbol::of("values"), vec![], Written::Known(this.clone().array(1))));
            let name = vec![Written::Known(Type::STRING)];
            class.methods.push(Method::plain(Symbol::of("valueOf"), name, Written::Known(this)));
        }
        Kind::RecordDeclaration => {
            class.supers.insert(0, Written::Known(Type::class(const { ClassId::of("java.lang.Record") })));
            class.methods.push(method(node, CONSTRUCTOR));
            for field in written::parameters(node).filter_map(|name| final_field(name, Written::declared(name))) {
                class.methods.push(Method::plain(field.name, vec![], field.ty.clone()));
                class.fields.push(field);
            }
        }
        _ if class.methods.iter().all(|method| method.name != CONSTRUCTOR) => {
            class.methods.push(Method::plain(CONSTRUCTOR, vec![], Written::UNKNOWN));
        }
        _ => {}
    }
}

fn final_field(node: Node, ty: Written) -> Option<Variable<Written>> {
    let traits = Traits { is_final: true, ..Traits::default() };
    Some(Variable { name: name_of(node)?, ty, traits, declaration: Some(node.id()) })
}

fn field(declaration: Node, declarator: Node) -> Option<Variable<Written>> {
    let is_final = declaration.kind() == Kind::ConstantDeclaration || has_modifier(declaration, "final");
    let is_constant = is_final && declarator.field(Field::Value).is_some_and(looks_constant);
    let traits = Traits { is_private: has_modifier(declaration, "private"), is_final, is_constant };
    Some(Variable { traits, ..final_field(declarator, Written::declared(declarator))? })
}

/// Takes any name for a constant, since names cannot be followed before all files are read.
fn looks_constant(value: Node) -> bool {
    use Kind::*;
    value.descendants().all(|node| {
        !matches!(
            node.kind(),
            MethodInvocation
                | ObjectCreationExpression
                | ArrayCreationExpression
                | ArrayInitializer
                | ArrayAccess
                | AssignmentExpression
                | UpdateExpression
                | InstanceofExpression
                | SwitchExpression
                | ClassLiteral
                | NullLiteral
                | This
        ) && (node.role() != Some(self::Field::Field) || node.text() != "length")
    })
}

fn method(node: Node, name: Symbol) -> Method<Written> {
    Method {
        name,
        variables: written::variables(node),
        parameters: written::parameters(node).map(Written::declared).collect(),
        result: Written::declared(node),
        throws: node.child(Kind::Throws).into_iter().flat_map(Node::named_children).map(Written::of).collect(),
        is_varargs: node.field(Field::Parameters).is_some_and(|list| list.child(Kind::SpreadParameter).is_some()),
        is_private: has_modifier(node, "private"),
    }
}
