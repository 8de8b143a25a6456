//! The pass over a file that tracks which variables and classes are in scope.

use rustc_hash::FxHashMap;

use super::class::{Free, Traits, Variable, type_variable};
use super::declare::{Declarations, Declared, Imports, declare};
use super::file::{FileTypes, Meaning};
use super::index::link;
use super::resolve::Resolver;
use super::written::{self, Written, has_modifier, is_annotation, is_class, name_of};
use super::{ClassId, Symbol, Type};
use crate::java::{Field, Kind, Node};

struct Local {
    variable: Variable,
    /// How many classes were around its declaration. The fields of classes further in hide it.
    depth: usize,
    hides: Option<usize>,
    is_pattern: bool,
}

/// A node being visited, with the heights of the stacks to go back to when it ends.
struct Open<'t> {
    node: Node<'t>,
    locals: usize,
    names: usize,
    classes: usize,
}

pub(super) struct Walker<'w, 'i> {
    pub types: &'w mut FileTypes<'i>,
    pub imports: &'w Imports,
    /// The type of `this` in each class around the current node, innermost last.
    pub enclosing: Vec<Type>,
    names: Vec<(Symbol, Type)>,
    locals: Vec<Local>,
    visible: FxHashMap<Symbol, usize>,
}

impl<'w, 'i> Walker<'w, 'i> {
    pub(super) fn run(types: &'w mut FileTypes<'i>, declarations: &'w Declarations, root: Node) {
        let mut walker = Self {
            types,
            imports: &declarations.imports,
            enclosing: Vec::new(),
            names: Vec::new(),
            locals: Vec::new(),
            visible: FxHashMap::default(),
        };
        walker.add_classes(&declarations.classes);
        let mut open: Vec<Open> = Vec::new();
        for node in root.walk(holds_code).filter(|node| node.kind() != Kind::Token) {
            while let Some(done) = open.pop_if(|last| !last.node.contains(node)) {
                walker.leave(done);
            }
            walker.declare_before(node);
            let (locals, names, classes) = (walker.locals.len(), walker.names.len(), walker.enclosing.len());
            open.push(Open { node, locals, names, classes });
            walker.enter(node);
        }
        open.into_iter().rev().for_each(|done| walker.leave(done));
    }

    pub(crate) fn resolver(&self) -> Resolver<'_> {
        let class = self.enclosing.last().and_then(Type::erasure);
        Resolver { classes: self.types.classes(), imports: self.imports, class, names: &self.names }
    }

    pub(super) fn resolve(&self, ty: Option<Node>) -> Type {
        ty.map_or(Type::Unknown, |ty| self.resolver().resolve(&Written::of(ty)))
    }

    fn add_classes(&mut self, declared: &[Declared]) {
        self.types.class_at.extend(declared.iter().map(|class| (class.node, class.id)));
        let declared: Vec<_> = declared.iter().map(|class| (self.imports, class)).collect();
        let index = self.types.index;
        link(&mut self.types.own, Some(&index.classes), &index.libraries, &declared, &self.names);
    }

    /// Declares local and anonymous classes. A local one stays in scope after its declaration ends.
    fn declare_before(&mut self, node: Node) {
        let creation = node.parent().filter(|parent| node.kind() == Kind::ClassBody && !is_class(*parent));
        if creation.is_none() && (!is_class(node) || self.types.class_at.contains_key(&node.id())) {
            return;
        }
        let outer = self.resolver().class;
        let id = outer.unwrap_or(ClassId::UNRESOLVED).local(node.span().start);
        let mut declared = declare(node, id, outer);
        self.names.extend(name_of(node).map(|name| (name, Type::class(id))));
        if let Some((creation, anonymous)) = creation.zip(declared.first_mut()) {
            let written = creation.field(Field::Type).map(Written::of);
            anonymous.class.supers.extend(written.or(outer.map(|id| Written::Known(Type::class(id)))));
        }
        self.add_classes(&declared);
    }

    fn enter(&mut self, node: Node) {
        match node.kind() {
            Kind::MethodDeclaration | Kind::ConstructorDeclaration => {
                let variables = self.resolver().bounds(&written::variables(node));
                self.names.extend(variables.iter().map(|variable| (variable.0, type_variable(variable))));
                self.set_type(node, self.resolver().resolve(&Written::declared(node)));
            }
            kind if is_class(node) || matches!(kind, Kind::ClassBody | Kind::Program) => {
                let Some(&id) = self.types.class_at.get(&node.id()) else { return };
                self.enclosing.push(self.types.classes().this_type(id));
                let math = self.resolver().simple(Symbol::of("Math"));
                self.types.math_is_shadowed |= math != Some(Type::class(const { ClassId::of("java.lang.Math") }));
            }
            _ => {}
        }
    }

    fn leave(&mut self, Open { node, locals, names, classes }: Open) {
        if node.is_expression() {
            self.type_expression(node);
        } else if node.kind() == Kind::ExplicitConstructorInvocation {
            self.type_constructor_call(node);
        }
        if opens_scope(node) {
            for local in self.locals.drain(locals..).rev() {
                match local.hides {
                    Some(hidden) => self.visible.insert(local.variable.name, hidden),
                    None => self.visible.remove(&local.variable.name),
                };
            }
            self.names.truncate(names);
            self.enclosing.truncate(classes);
        }
        self.declare_after(node);
    }

    fn set_type(&mut self, node: Node, ty: Type) {
        self.types.facts[node.id().index()].ty = ty;
    }

    /// Declares the variable that comes into scope where `node` ends.
    fn declare_after(&mut self, node: Node) {
        let Some(parent) = node.parent() else { return };
        match (node.kind(), parent.kind()) {
            (Kind::VariableDeclarator, _) => self.declare_variable(node, parent),
            (Kind::FormalParameter | Kind::Resource, _) => self.declare_variable(node, node),
            (Kind::CatchFormalParameter, _) => {
                let caught: Vec<Node> =
                    node.child(Kind::CatchType).into_iter().flat_map(Node::named_children).collect();
                caught.iter().for_each(|&ty| self.set_type(ty, self.resolve(Some(ty))));
                let ty = if let [only] = caught[..] { self.types.type_of(only).clone() } else { Type::Unknown };
                self.add_local(node, ty, Traits::default(), false);
            }
            (_, Kind::EnhancedForStatement) if node.role() == Some(Field::Value) => {
                let ty = match self.resolver().resolve(&Written::declared(parent)) {
                    Type::Unknown => self.types.classes().element(self.types.type_of(node)),
                    declared => declared,
                };
                parent
                    .field(Field::Name)
                    .into_iter()
                    .for_each(|name| self.add_local(name, ty.clone(), Traits::default(), false));
            }
            (Kind::Identifier, Kind::InferredParameters | Kind::LambdaExpression)
                if node.role() != Some(Field::Body) =>
            {
                self.add_local(node, Type::Unknown, Traits::default(), false);
            }
            (Kind::Identifier, Kind::InstanceofExpression | Kind::TypePattern | Kind::RecordPatternComponent)
                if node.role() != Some(Field::Left) =>
            {
                let written = parent.named_children().take_while(|part| *part != node).last();
                self.add_local(node, self.resolve(written), Traits::default(), true);
            }
            _ => {}
        }
    }

    /// `holder` has the modifiers and the type, and may be `node` itself.
    fn declare_variable(&mut self, node: Node, holder: Node) {
        let value = node.field(Field::Value);
        let ty = match (self.resolver().resolve(&Written::declared(node)), value) {
            // `var` keeps the members of an anonymous class, which its expression's type here does not have.
            (Type::Unknown, Some(value)) if value.child(Kind::ClassBody).is_none() => self.types.type_of(value).clone(),
            (declared, _) => declared,
        };
        let is_final = holder.kind() == Kind::ConstantDeclaration || has_modifier(holder, "final");
        let is_constant = is_final && ty.is_primitive_or_string() && value.is_some_and(|v| self.types.is_constant(v));
        self.types.facts[node.id().index()].is_constant = is_constant;
        let is_field = match holder.kind() {
            Kind::FieldDeclaration | Kind::ConstantDeclaration => true,
            Kind::LocalVariableDeclaration => holder.parent().is_some_and(|above| above.kind() == Kind::Program),
            _ => holder.ancestors().nth(1).is_some_and(is_class),
        };
        if is_field {
            self.set_type(node, ty);
        } else if node.field(Field::Name).is_some() {
            self.add_local(node, ty, Traits { is_private: false, is_final, is_constant }, false);
        }
    }

    fn add_local(&mut self, node: Node, ty: Type, traits: Traits, is_pattern: bool) {
        let name = name_of(node).unwrap_or_else(|| Symbol::of(node.text()));
        self.set_type(node, ty.clone());
        let hides = self.visible.insert(name, self.locals.len());
        let variable = Variable { name, ty, traits, declaration: Some(node.id()) };
        self.locals.push(Local { variable, depth: self.enclosing.len(), hides, is_pattern });
    }

    /// The variable that a name without dots means here.
    pub(super) fn variable(&self, name: Symbol) -> Option<(Variable, Meaning)> {
        let classes = self.types.classes();
        let field_from =
            |depth: usize| self.enclosing[depth..].iter().rev().find_map(|this| classes.field(this, name, Free::Keep));
        let local = self.visible.get(&name).map(|&position| &self.locals[position]);
        if let Some(field) = field_from(local.map_or(0, |local| local.depth)) {
            return Some((field, Meaning::Field));
        }
        match local {
            // A pattern's variable is kept to the end of its block. Only flow could tell it from a field.
            Some(local) if local.is_pattern && field_from(0).is_some() => {
                Some((Variable { ty: Type::Unknown, declaration: None, ..local.variable }, Meaning::Other))
            }
            Some(local) => Some((local.variable.clone(), Meaning::Local)),
            None => {
                let mut holders = self.static_imports(name).chain(self.imports.static_wildcards.iter().copied());
                let imported = holders.find_map(|id| classes.field(&Type::class(id), name, Free::Forget));
                imported.map(|field| (field, Meaning::Field))
            }
        }
    }

    /// The classes that `name` is imported from, one by one.
    pub(crate) fn static_imports(&self, name: Symbol) -> impl Iterator<Item = ClassId> {
        self.imports.statics.iter().filter(move |import| import.0 == name).map(|import| import.1)
    }
}

fn holds_code(node: Node) -> bool {
    use Kind::*;
    !is_annotation(node)
        && !matches!(node.kind(), ImportDeclaration | PackageDeclaration | ModuleDeclaration | Modifiers | GenericType)
}

fn opens_scope(node: Node) -> bool {
    use Kind::*;
    is_class(node)
        || matches!(
            node.kind(),
            Block
                | ConstructorBody
                | ClassBody
                | MethodDeclaration
                | ConstructorDeclaration
                | FieldDeclaration
                | LambdaExpression
                | ForStatement
                | EnhancedForStatement
                | CatchClause
                | TryWithResourcesStatement
                | SwitchBlock
                | SwitchRule
        )
}
