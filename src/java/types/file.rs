//! The types of one file's nodes, and what its names and calls refer to.

use rustc_hash::FxHashMap;

use super::class::{ClassMap, Classes};
use super::declare::{Declarations, Imports};
use super::scopes::Walker;
use super::{ClassId, Type, TypeIndex};
use crate::java::{Node, NodeId};

/// What a name stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    #[default]
    Other,
    Local,
    Field,
    /// A class, which `Facts::ty` holds.
    Class,
    /// A package or something out of sight, whose path `Facts::ty` holds.
    Package,
}

/// All that is known about one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    pub ty: Type,
    pub declaration: Option<NodeId>,
    pub meaning: Meaning,
    pub is_final: bool,
    pub is_constant: bool,
    pub is_sole_overload: bool,
    pub has_known_throws: bool,
}

/// The result of typing one file.
#[derive(Debug)]
pub struct FileTypes<'i> {
    pub(super) index: &'i TypeIndex,
    /// The file's own classes, so that an edited file need not be indexed again.
    pub(super) own: ClassMap,
    pub(super) facts: Vec<Facts>,
    pub(super) throws: FxHashMap<NodeId, Vec<Type>>,
    pub(super) math_is_shadowed: bool,
    /// The class that each declaration or anonymous body declares.
    pub(super) class_at: FxHashMap<NodeId, ClassId>,
    /// `None` while the file is being typed.
    pub(super) imports: Option<Imports>,
    is_second_copy: bool,
}

impl<'i> FileTypes<'i> {
    /// Types the file whose tree starts at `root`, in one pass.
    pub fn new(index: &'i TypeIndex, root: Node) -> Self {
        let declarations = Declarations::of(root);
        let is_elsewhere = |id| index.homes.get(id).is_some_and(|home| *home != declarations.path);
        let mut types = Self {
            index,
            own: ClassMap::default(),
            facts: vec![Facts::default(); root.descendants().len()],
            throws: FxHashMap::default(),
            math_is_shadowed: false,
            class_at: FxHashMap::default(),
            imports: None,
            is_second_copy: declarations.classes.iter().any(|class| is_elsewhere(&class.id)),
        };
        Walker::run(&mut types, &declarations, root);
        Self { imports: Some(declarations.imports), ..types }
    }

    pub(super) fn classes(&self) -> Classes<'_> {
        Classes { own: &self.own, project: Some(&self.index.classes), libraries: &self.index.libraries }
    }

    pub(super) fn facts(&self, node: Node) -> &Facts {
        &self.facts[node.id().index()]
    }

    /// The type of an expression, of the variable that a node declares, or of a declared method's result.
    pub(crate) fn type_of(&self, node: Node) -> &Type {
        match self.facts(node) {
            Facts { meaning: Meaning::Class | Meaning::Package, .. } => &Type::Unknown,
            facts => &facts.ty,
        }
    }

    /// For `x` or `a.x`, the node in this file that declares the variable: a declarator, a parameter, a resource,
    /// or the bare name in a for-each loop, a lambda or a pattern.
    pub(crate) fn declaration(&self, node: Node) -> Option<NodeId> {
        self.facts(node).declaration
    }

    /// Whether `node` names a local variable or a parameter.
    pub fn is_local(&self, node: Node) -> bool {
        self.facts(node).meaning == Meaning::Local
    }

    /// Whether `node` names a field, of this file or another.
    pub(crate) fn is_field(&self, node: Node) -> bool {
        self.facts(node).meaning == Meaning::Field
    }

    pub(crate) fn is_final(&self, node: Node) -> bool {
        self.facts(node).is_final
    }

    /// Whether an expression is a compile-time constant. A final field set from another field counts as one.
    pub(crate) fn is_constant(&self, node: Node) -> bool {
        self.facts(node).is_constant
    }

    /// Whether a call has only one method to choose from, so that `null` for an argument is not ambiguous.
    pub(crate) fn is_sole_overload(&self, call: Node) -> bool {
        self.facts(call).is_sole_overload
    }

    /// The exceptions that a call declares, if its method is known.
    pub(crate) fn throws(&self, call: Node) -> Option<&[Type]> {
        self.facts(call).has_known_throws.then(|| self.throws.get(&call.id()).map_or(&[][..], Vec::as_slice))
    }

    /// `None` when a part of the hierarchy is out of sight.
    pub(crate) fn is_subclass(&self, id: ClassId, parent: ClassId) -> Option<bool> {
        self.classes().is_subclass(id, parent)
    }

    /// Whether `Math` means something other than `java.lang.Math` in this file.
    pub(crate) fn math_is_shadowed(&self) -> bool {
        self.math_is_shadowed
    }

    /// Whether an earlier file of the index declares a class of the same name as one in this file.
    pub(crate) fn is_second_copy(&self) -> bool {
        self.is_second_copy
    }
}
