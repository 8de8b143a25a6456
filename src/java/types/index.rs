//! The classes of a whole project, with every name in their signatures resolved.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::class::{Class, ClassMap, Classes};
use super::declare::{Declarations, Declared, Imports};
use super::resolve::Resolver;
use super::{ClassId, Libraries, Symbol, Type};

/// The declarations of a set of files. It keeps no trees.
#[derive(Debug, Default)]
pub struct TypeIndex {
    pub(super) classes: ClassMap,
    /// The first file that declares each class. There can be more, as in a multi-release project.
    pub(super) homes: FxHashMap<ClassId, Symbol>,
    pub(super) libraries: Libraries,
}

impl TypeIndex {
    /// Joins the files. Where two declare the same class, other files see the first.
    pub fn new(files: Vec<Declarations>) -> Self {
        Self::with_libraries(&files, Libraries::default())
    }

    /// Like [`Self::new`], for files that are compiled against `libraries`.
    pub(crate) fn with_libraries(files: &[Declarations], libraries: Libraries) -> Self {
        let mut index = Self { libraries, ..Self::default() };
        let mut declared = Vec::new();
        for file in files {
            for class in &file.classes {
                if *index.homes.entry(class.id).or_insert(file.path) == file.path {
                    declared.push((&file.imports, class));
                }
            }
        }
        link(&mut index.classes, None, &index.libraries, &declared, &[]);
        index
    }
}

/// Resolves the `declared` classes and adds them to `own`. `names` are the local type names in scope.
pub(super) fn link(
    own: &mut ClassMap,
    project: Option<&ClassMap>,
    libraries: &Libraries,
    declared: &[(&Imports, &Declared)],
    names: &[(Symbol, Type)],
) {
    own.extend(declared.iter().map(|(_, Declared { id, class, .. })| {
        let variables = class.variables.iter().map(|variable| (variable.0, Type::Unknown)).collect();
        (*id, Class { variables, ..Class::empty(class.outer) })
    }));
    // A supertype can be a member that an outer class inherits, so each round builds on the one before.
    for with_members in [false, false, true] {
        let classes = Classes { own, project, libraries };
        let resolved: Vec<(ClassId, Class)> = declared
            .par_iter()
            .with_min_len(64)
            .map(|&(imports, Declared { id, class, .. })| {
                let inside = Resolver { classes, imports, class: Some(*id), names };
                let mut resolved = Class { variables: inside.bounds(&class.variables), ..Class::empty(class.outer) };
                // The header sees the class's type variables, but not its members.
                let variables = classes.get(*id).into_iter().flat_map(|known| {
                    class.variables.iter().filter_map(|variable| Some((variable.0, known.variable(variable.0)?)))
                });
                let header: Vec<_> = names.iter().cloned().chain(variables).collect();
                resolved.supers = Resolver { class: class.outer, names: &header, ..inside }.all(&class.supers);
                if with_members {
                    resolved.fields = class.fields.iter().map(|field| inside.field(field)).collect();
                    resolved.methods = class.methods.iter().map(|method| inside.method(method)).collect();
                    resolved.constants.clone_from(&class.constants);
                    resolved.sort_members();
                }
                (*id, resolved)
            })
            .collect();
        own.extend(resolved);
    }
}
