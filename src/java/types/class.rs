//! Classes with their members, and questions about inheritance.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{ClassId, Libraries, Symbol, Type, jdk};
use crate::java::NodeId;

/// A class, interface, enum or record. `T` is a type as written, or a resolved one.
#[derive(Debug)]
pub(super) struct Class<T = Type> {
    pub outer: Option<ClassId>,
    /// Each type parameter with its first bound.
    pub variables: Vec<(Symbol, T)>,
    pub supers: Vec<T>,
    /// Sorted by name once resolved, as are the methods.
    pub fields: Vec<Variable<T>>,
    pub methods: Vec<Method<T>>,
    /// The names of an enum's constants, in order.
    pub constants: Vec<Box<str>>,
}

impl<T> Class<T> {
    pub(super) fn empty(outer: Option<ClassId>) -> Self {
        let (variables, supers, fields, methods, constants) = Default::default();
        Self { outer, variables, supers, fields, methods, constants }
    }
}

/// A field, a parameter or a local variable.
#[derive(Clone, Debug)]
pub(super) struct Variable<T = Type> {
    pub name: Symbol,
    pub ty: T,
    pub traits: Traits,
    /// A node of the file that declares it.
    pub declaration: Option<NodeId>,
}

/// What is known of a [`Variable`] besides its type.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    pub is_private: bool,
    pub is_final: bool,
    pub is_constant: bool,
}

/// A method, or a constructor under the name [`CONSTRUCTOR`].
#[derive(Debug)]
pub(super) struct Method<T = Type> {
    pub name: Symbol,
    pub variables: Vec<(Symbol, T)>,
    pub parameters: Vec<T>,
    pub result: T,
    pub throws: Vec<T>,
    pub is_varargs: bool,
    pub is_private: bool,
}

impl<T> Method<T> {
    pub(super) fn plain(name: Symbol, parameters: Vec<T>, result: T) -> Self {
        Self { name, variables: vec![], parameters, result, throws: vec![], is_varargs: false, is_private: false }
    }
}

pub(super) const CONSTRUCTOR: Symbol = Symbol::of("new");

impl Class {
    pub(crate) fn sort_members(&mut self) {
        self.fields.sort_by_key(|field| field.name);
        self.methods.sort_by_key(|method| method.name);
    }

    pub(crate) fn methods_named(&self, name: Symbol) -> impl Iterator<Item = &Method> {
        let first = self.methods.partition_point(|method| method.name < name);
        self.methods[first..].iter().take_while(move |method| method.name == name)
    }

    pub(super) fn variable(&self, name: Symbol) -> Option<Type> {
        self.variables.iter().find(|variable| variable.0 == name).map(type_variable)
    }
}

pub(super) fn type_variable((name, bound): &(Symbol, Type)) -> Type {
    Type::Variable(*name, bound.erasure().unwrap_or(ClassId::OBJECT))
}

pub(super) type ClassMap = FxHashMap<ClassId, Class>;

/// A class and all that it inherits from, nearest first.
pub(super) struct Lineage<'c> {
    pub classes: SmallVec<[(ClassId, &'c Class); 12]>,
    /// The supertypes of which only the name is known.
    pub missing: SmallVec<[ClassId; 2]>,
}

/// What becomes of type variables that the receiver gives no value for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Free {
    /// The receiver is `this`, so they are in scope.
    Keep,
    Forget,
}

/// Every class in sight. One file's own classes hide the project's, which hide the JDK's, which hide the libraries'.
#[derive(Clone, Copy)]
pub(super) struct Classes<'c> {
    pub own: &'c ClassMap,
    pub project: Option<&'c ClassMap>,
    pub libraries: &'c Libraries,
}

impl<'c> Classes<'c> {
    pub(super) fn get(self, id: ClassId) -> Option<&'c Class> {
        let declared = self.own.get(&id).or_else(|| self.project?.get(&id));
        declared.or_else(|| jdk::class(id)).or_else(|| self.libraries.class(id))
    }

    pub(crate) fn lineage(self, id: ClassId) -> Lineage<'c> {
        let mut lineage = Lineage { classes: SmallVec::new(), missing: SmallVec::new() };
        let mut queue: SmallVec<[ClassId; 12]> = smallvec![id];
        let mut next = 0;
        while let Some(&id) = queue.get(next) {
            next += 1;
            let Some(class) = self.get(id) else {
                lineage.missing.push(id);
                continue;
            };
            lineage.classes.push((id, class));
            for parent in class.supers.iter().filter_map(Type::erasure) {
                if parent != ClassId::OBJECT && !queue.contains(&parent) {
                    queue.push(parent);
                }
            }
        }
        lineage
    }

    /// `None` when a part of the hierarchy is out of sight.
    pub(crate) fn is_subclass(self, id: ClassId, parent: ClassId) -> Option<bool> {
        if id == parent || parent == ClassId::OBJECT {
            return Some(true);
        }
        let lineage = self.lineage(id);
        if lineage.classes.iter().any(|class| class.0 == parent) || lineage.missing.contains(&parent) {
            return Some(true);
        }
        (lineage.missing.is_empty() && self.get(parent).is_some()).then_some(false)
    }

    /// The type of `this` in a class.
    pub(crate) fn this_type(self, id: ClassId) -> Type {
        self.get(id).map_or(Type::class(id), |class| Type::generic(id, class.variables.iter().map(type_variable)))
    }

    /// `ty` seen as its supertype `target`, with the type arguments that it gives it.
    pub(crate) fn as_super(self, ty: &Type, target: ClassId, free: Free) -> Option<Type> {
        let mut pending: SmallVec<[Type; 8]> = smallvec![ty.clone()];
        let mut seen: SmallVec<[ClassId; 12]> = SmallVec::new();
        while let Some(ty) = pending.pop() {
            let Some(id) = ty.erasure().filter(|id| !seen.contains(id)) else { continue };
            if id == target {
                return Some(ty);
            }
            seen.push(id);
            if let Some(class) = self.get(id) {
                let value = |name, variable: &Type| argument(class, &ty, name, variable, free);
                pending.extend(class.supers.iter().map(|parent| parent.substituted(&value)));
            }
        }
        None
    }

    /// The value that `receiver` gives to a type variable of `owner`, a class that it inherits from.
    pub(crate) fn argument_of(
        self,
        receiver: &Type,
        owner: ClassId,
        name: Symbol,
        variable: &Type,
        free: Free,
    ) -> Type {
        let seen_as = self.get(owner).zip(self.as_super(receiver, owner, free));
        seen_as.map_or(Type::Unknown, |(class, ty)| argument(class, &ty, name, variable, free))
    }

    /// A field of `receiver`, with its type as seen from there. Its declaration is kept if it is in this file.
    pub(super) fn field(self, receiver: &Type, name: Symbol, free: Free) -> Option<Variable> {
        let start = receiver.erasure()?;
        self.lineage(start).classes.into_iter().find_map(|(owner, class)| {
            let field = &class.fields[class.fields.binary_search_by_key(&name, |field| field.name).ok()?];
            let value = |name, variable: &Type| self.argument_of(receiver, owner, name, variable, free);
            (owner == start || !field.traits.is_private).then(|| Variable {
                ty: field.ty.substituted(&value).read().bounded(),
                declaration: field.declaration.filter(|_| self.own.contains_key(&owner)),
                ..*field
            })
        })
    }

    /// A class that `id` declares or inherits.
    pub(crate) fn member_class(self, id: ClassId, name: Symbol) -> Option<ClassId> {
        self.lineage(id).classes.iter().map(|class| class.0.child(name)).find(|member| self.get(*member).is_some())
    }

    /// What a for-each loop over `ty` yields.
    pub(crate) fn element(self, ty: &Type) -> Type {
        match ty {
            Type::Array(element) => Arc::as_ref(element).clone(),
            _ => self
                .as_super(ty, const { ClassId::of("java.lang.Iterable") }, Free::Forget)
                .and_then(|iterable| iterable.arguments().first().cloned())
                .map_or(Type::Unknown, Type::read),
        }
    }
}

fn argument(class: &Class, ty: &Type, name: Symbol, variable: &Type, free: Free) -> Type {
    match class.variables.iter().position(|variable| variable.0 == name) {
        Some(position) => ty.arguments().get(position).cloned().unwrap_or_default(),
        None if free == Free::Keep => variable.clone(),
        None => Type::Unknown,
    }
}
