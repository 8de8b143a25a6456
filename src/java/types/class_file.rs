//! What a class file shows to sources in other packages.

use std::sync::Arc;

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::{FieldAccessFlags, FieldInfo, MethodAccessFlags, MethodInfo, ParseOptions};

use super::class::{CONSTRUCTOR, Class, Method, Traits, Variable, type_variable};
use super::{ClassId, Primitive, Symbol, Type};

/// Type arguments and arrays that nest deeper than this leave their member unknown.
const MAX_DEPTH: u32 = 32;

/// Type parameters, each with its first bound.
type Variables = Vec<(Symbol, Type)>;

/// The class with a name such as `java/util/Map$Entry`.
pub(super) fn id(binary_name: &str) -> ClassId {
    binary_name.split(['/', '$']).fold(ClassId::ROOT, |id, name| id.child(Symbol::of(name)))
}

pub(super) fn parse(bytes: &[u8]) -> Option<Class> {
    let file = cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false)).ok()?;
    let mut class = Class::empty(None);
    match signature(&file.attributes) {
        Some(text) => {
            let mut header = Signature { rest: text, scope: Vec::new() };
            class.variables = header.variables()?;
            while !header.rest.is_empty() {
                class.supers.push(header.ty(0)?);
            }
        }
        None => class.supers.extend(file.super_class.iter().chain(&file.interfaces).map(|name| Type::class(id(name)))),
    }
    let constants = file.fields.iter().filter(|field| field.access_flags.contains(FieldAccessFlags::ENUM));
    class.constants = constants.map(|field| Box::from(&*field.name)).collect();
    class.fields = file.fields.iter().filter_map(|it| field(it, &class.variables)).collect();
    class.methods = file.methods.iter().filter_map(|it| method(it, &class.variables)).collect();
    class.sort_members();
    Some(class)
}

fn field(field: &FieldInfo<'_>, scope: &Variables) -> Option<Variable> {
    let (flags, descriptor) = (field.access_flags, field.descriptor.to_string());
    if !flags.intersects(FieldAccessFlags::PUBLIC | FieldAccessFlags::PROTECTED) {
        return None;
    }
    let ty = Signature { rest: signature(&field.attributes).unwrap_or(&descriptor), scope: scope.clone() }.ty(0)?;
    let is_constant = field.attributes.iter().any(|it| matches!(it.data, AttributeData::ConstantValue(_)));
    let traits = Traits { is_private: false, is_final: flags.contains(FieldAccessFlags::FINAL), is_constant };
    Some(Variable { name: Symbol::of(&field.name), ty, traits, declaration: None })
}

fn method(method: &MethodInfo<'_>, scope: &Variables) -> Option<Method> {
    let (flags, descriptor) = (method.access_flags, method.descriptor.to_string());
    let is_shown = flags.intersects(MethodAccessFlags::PUBLIC | MethodAccessFlags::PROTECTED);
    if !is_shown || flags.contains(MethodAccessFlags::SYNTHETIC) {
        return None;
    }
    let mut text = Signature { rest: signature(&method.attributes).unwrap_or(&descriptor), scope: scope.clone() };
    let (variables, mut parameters, mut throws) = (text.variables()?, Vec::new(), Vec::new());
    text.eat('(').then_some(())?;
    while !text.eat(')') {
        parameters.push(text.ty(0)?);
    }
    let result = text.ty(0)?;
    while text.eat('^') {
        throws.push(text.ty(0)?);
    }
    // A signature lists exceptions only if one is a type variable.
    for attribute in &method.attributes {
        if let AttributeData::Exceptions(names) = &attribute.data
            && throws.is_empty()
        {
            throws.extend(names.iter().map(|name| Type::class(id(name))));
        }
    }
    let name = if method.name == "<init>" { CONSTRUCTOR } else { Symbol::of(&method.name) };
    let is_varargs = flags.contains(MethodAccessFlags::VARARGS);
    Some(Method { variables, throws, is_varargs, ..Method::plain(name, parameters, result) })
}

fn signature<'a>(attributes: &'a [AttributeInfo<'_>]) -> Option<&'a str> {
    attributes.iter().find_map(|it| if let AttributeData::Signature(text) = &it.data { Some(&**text) } else { None })
}

/// Reads a generic signature, or a descriptor, which is one without generics (JVM specification, 4.7.9.1).
struct Signature<'a> {
    rest: &'a str,
    /// The type parameters in scope, innermost last.
    scope: Variables,
}

impl<'a> Signature<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find([';', '<', '.', ':'])?);
        Some(name)
    }

    /// Reads the type parameters, if there are any, and brings them into scope.
    fn variables(&mut self) -> Option<Variables> {
        let outer = self.scope.len();
        if self.eat('<') {
            while !self.eat('>') {
                let (name, mut first) = (Symbol::of(self.name()?), None);
                while self.eat(':') {
                    if !self.rest.starts_with(':') {
                        first.get_or_insert(self.ty(0)?);
                    }
                }
                self.scope.push((name, first?));
            }
        }
        Some(self.scope[outer..].to_vec())
    }

    fn ty(&mut self, depth: u32) -> Option<Type> {
        let code = self.rest.chars().next().filter(|&code| depth < MAX_DEPTH && self.eat(code))?;
        Some(match code {
            'Z' => Type::BOOLEAN,
            'B' => Type::Primitive(Primitive::Byte),
            'S' => Type::Primitive(Primitive::Short),
            'C' => Type::Primitive(Primitive::Char),
            'I' => Type::INT,
            'J' => Type::Primitive(Primitive::Long),
            'F' => Type::Primitive(Primitive::Float),
            'D' => Type::Primitive(Primitive::Double),
            'V' => Type::Void,
            '[' => self.ty(depth + 1)?.array(1),
            '*' => Type::Wildcard(Arc::new(Type::class(ClassId::OBJECT))),
            '+' => Type::Wildcard(Arc::new(self.ty(depth + 1)?)),
            '-' => self.ty(depth + 1).map(|_| Type::Wildcard(Arc::default()))?,
            'T' => {
                let name = Symbol::of(self.name().filter(|_| self.eat(';'))?);
                let declared = self.scope.iter().rev().find(|variable| variable.0 == name);
                declared.map_or(Type::Variable(name, ClassId::OBJECT), type_variable)
            }
            'L' => self.class(depth)?,
            _ => return None,
        })
    }

    /// Of `Outer<A>.Inner<B>`, only the last class's arguments are kept, as they are for sources.
    fn class(&mut self, depth: u32) -> Option<Type> {
        let mut class = id(self.name()?);
        loop {
            let mut arguments = Vec::new();
            if self.eat('<') {
                while !self.eat('>') {
                    arguments.push(self.ty(depth + 1)?);
                }
            }
            if !self.eat('.') {
                return self.eat(';').then(|| Type::generic(class, arguments.into_iter()));
            }
            class = class.child(Symbol::of(self.name()?));
        }
    }
}
