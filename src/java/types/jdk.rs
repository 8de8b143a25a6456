//! The common JDK classes, read from `jdk.txt` one at a time as they are first needed.
//!
//! A line holds a class's name, `<variables>(supertypes)`, and its members: `name=type` for a field and
//! `name<variables>(parameters)result(exceptions)` for a method, with `*` before the result for varargs.
//! In a type, `'T` is a variable, `[T` an array, `+T` is `? extends T` and `-` is `? super` anything.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::class::{Class, Method, Traits, Variable};
use super::{ClassId, Primitive, Symbol, Type};

struct Table {
    classes: FxHashMap<ClassId, (&'static str, OnceLock<Class>)>,
    by_simple_name: FxHashMap<&'static str, &'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let lines = || include_str!("jdk.txt").lines().filter_map(|line| line.split_once(' '));
    let simple = |name: &'static str| name.rsplit('.').next().unwrap_or(name);
    Table {
        classes: lines().map(|(name, rest)| (ClassId::of(name), (rest, OnceLock::new()))).collect(),
        by_simple_name: lines().map(|(name, _)| (simple(name), name)).collect(),
    }
});

pub(super) fn class(id: ClassId) -> Option<&'static Class> {
    TABLE.classes.get(&id).map(|(line, class)| class.get_or_init(|| parse(line)))
}

/// The qualified name of the class with this simple name.
pub(crate) fn qualified(simple: &str) -> Option<&'static str> {
    TABLE.by_simple_name.get(simple).copied()
}

/// Whether one of the common JDK classes, or a member of one, has this name.
pub(crate) fn is_jdk_name(name: &str) -> bool {
    static MEMBERS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let members = TABLE.classes.values().flat_map(|(line, _)| line.split(' ').skip(1));
        members.map(|member| Reader(member).name()).collect()
    });
    qualified(name).is_some() || MEMBERS.contains(name)
}

fn parse(line: &'static str) -> Class {
    let mut words = line.split(' ').map(Reader);
    let mut class = Class::empty(None);
    if let Some(mut header) = words.next() {
        class.variables = header.variables();
        class.supers = header.list('(', ')');
    }
    let is_enum = line.starts_with("(Enum<");
    for mut member in words {
        let text = member.name();
        let name = Symbol::of(text);
        if member.eat('=') {
            let ty = member.ty();
            class.constants.extend(is_enum.then(|| text.into()));
            let is_constant = ty.is_primitive_or_string();
            let traits = Traits { is_private: false, is_final: is_constant, is_constant };
            class.fields.push(Variable { name, ty, traits, declaration: None });
        } else {
            let (variables, parameters, is_varargs) = (member.variables(), member.list('(', ')'), member.eat('*'));
            let method = Method::plain(name, parameters, member.ty());
            class.methods.push(Method { variables, is_varargs, throws: member.list('(', ')'), ..method });
        }
    }
    class.sort_members();
    class
}

struct Reader(&'static str);

impl Reader {
    fn eat(&mut self, expected: char) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn name(&mut self) -> &'static str {
        let name;
        (name, self.0) = self.0.split_at(self.0.find(['<', '>', '(', ')', ',', '=']).unwrap_or(self.0.len()));
        name
    }

    fn list(&mut self, open: char, close: char) -> Vec<Type> {
        let mut types = Vec::new();
        if self.eat(open) {
            while !self.eat(close) {
                types.push(self.ty());
                self.eat(',');
            }
        }
        types
    }

    fn variables(&mut self) -> Vec<(Symbol, Type)> {
        let named = |ty| if let Type::Variable(name, bound) = ty { Some((name, Type::class(bound))) } else { None };
        self.list('<', '>').into_iter().filter_map(named).collect()
    }

    fn ty(&mut self) -> Type {
        if self.eat('[') {
            self.ty().array(1)
        } else if self.eat('+') {
            Type::Wildcard(Arc::new(self.ty()))
        } else if self.eat('-') {
            Type::Wildcard(Arc::default())
        } else if self.eat('\'') {
            Type::Variable(Symbol::of(self.name()), ClassId::OBJECT)
        } else {
            match self.name() {
                "void" => Type::Void,
                name if let Some(primitive) = Primitive::named(name) => Type::Primitive(primitive),
                name => {
                    let id = ClassId::of(qualified(name).unwrap_or(name));
                    Type::generic(id, self.list('<', '>').into_iter())
                }
            }
        }
    }
}
