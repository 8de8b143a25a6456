//! From the names of types to the classes that they mean.

use std::iter::successors;
use std::sync::Arc;

use super::class::{Classes, Method, Traits, Variable, type_variable};
use super::declare::Imports;
use super::written::Written;
use super::{ClassId, Symbol, Type};

/// A place in the source, as far as the names of types care.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'r> {
    pub classes: Classes<'r>,
    pub imports: &'r Imports,
    /// The innermost class around the place.
    pub class: Option<ClassId>,
    /// Local classes and the type variables of methods, innermost last.
    pub names: &'r [(Symbol, Type)],
}

impl Resolver<'_> {
    pub(super) fn resolve(self, written: &Written) -> Type {
        match written {
            Written::Known(ty) => ty.clone(),
            Written::Array(element, dimensions) => self.resolve(element).array(*dimensions),
            Written::Wildcard(bound) => Type::Wildcard(Arc::new(self.resolve(bound))),
            Written::Named(path, arguments) => match self.path(path) {
                Type::Class(id, _) => Type::generic(id, arguments.iter().map(|argument| self.resolve(argument))),
                other => other,
            },
        }
    }

    fn path(self, path: &[Symbol]) -> Type {
        let Some((&first, rest)) = path.split_first() else { return Type::Unknown };
        let start = match self.simple(first) {
            Some(Type::Class(id, _)) => id,
            Some(variable) => return variable,
            None if rest.is_empty() => ClassId::UNRESOLVED.child(first),
            None => ClassId::ROOT.child(first),
        };
        Type::class(rest.iter().fold(start, |id, &name| self.classes.member_class(id, name).unwrap_or(id.child(name))))
    }

    /// The class or type variable that a name without dots means here.
    pub(crate) fn simple(self, name: Symbol) -> Option<Type> {
        if let Some((_, ty)) = self.names.iter().rev().find(|local| local.0 == name) {
            return Some(ty.clone());
        }
        let Self { classes, imports, .. } = self;
        let enclosing = successors(self.class, |id| classes.get(*id)?.outer)
            .find_map(|id| classes.get(id)?.variable(name).or_else(|| classes.member_class(id, name).map(Type::class)));
        let inside = |holder: &ClassId| Some(holder.child(name)).filter(|id| classes.get(*id).is_some());
        let imported = || {
            let statics = imports.statics.iter().filter(|import| import.0 == name).map(|import| &import.1);
            let on_demand = imports.wildcards.iter().chain(&imports.static_wildcards).chain([&ClassId::JAVA_LANG]);
            let single = imports.classes.get(&name).copied();
            single.or_else(|| statics.chain([&imports.package]).chain(on_demand).find_map(inside))
        };
        enclosing.or_else(|| imported().map(Type::class))
    }

    pub(super) fn all(self, written: &[Written]) -> Vec<Type> {
        written.iter().map(|ty| self.resolve(ty)).collect()
    }

    pub(crate) fn bounds(self, variables: &[(Symbol, Written)]) -> Vec<(Symbol, Type)> {
        variables.iter().map(|(name, bound)| (*name, self.resolve(bound))).collect()
    }

    pub(super) fn field(self, field: &Variable<Written>) -> Variable {
        let ty = self.resolve(&field.ty);
        let is_constant = field.traits.is_constant && ty.is_primitive_or_string();
        Variable {
            name: field.name,
            ty,
            traits: Traits { is_constant, ..field.traits },
            declaration: field.declaration,
        }
    }

    pub(super) fn method(self, method: &Method<Written>) -> Method {
        let variables = self.bounds(&method.variables);
        let own = variables.iter().map(|variable| (variable.0, type_variable(variable)));
        let names: Vec<_> = self.names.iter().cloned().chain(own).collect();
        let inside = Resolver { names: &names, ..self };
        Method {
            name: method.name,
            variables,
            parameters: inside.all(&method.parameters),
            result: inside.resolve(&method.result),
            throws: inside.all(&method.throws),
            is_varargs: method.is_varargs,
            is_private: method.is_private,
        }
    }
}
