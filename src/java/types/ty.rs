//! Static types, and the language's rules for numbers and boxes.

use std::sync::Arc;

use super::name::{ClassId, Symbol};

/// A primitive type. The numeric ones are in order of promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

const PRIMITIVES: [(Primitive, &str, ClassId); 8] = [
    (Primitive::Boolean, "boolean", ClassId::of("java.lang.Boolean")),
    (Primitive::Byte, "byte", ClassId::of("java.lang.Byte")),
    (Primitive::Short, "short", ClassId::of("java.lang.Short")),
    (Primitive::Char, "char", ClassId::of("java.lang.Character")),
    (Primitive::Int, "int", ClassId::of("java.lang.Integer")),
    (Primitive::Long, "long", ClassId::of("java.lang.Long")),
    (Primitive::Float, "float", ClassId::of("java.lang.Float")),
    (Primitive::Double, "double", ClassId::of("java.lang.Double")),
];

impl Primitive {
    pub(super) fn named(keyword: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.1 == keyword).map(|row| row.0)
    }

    /// Its name in Java.
    pub(crate) fn keyword(self) -> &'static str {
        PRIMITIVES[self as usize].1
    }

    pub(super) fn boxed(self) -> Type {
        Type::class(PRIMITIVES[self as usize].2)
    }

    /// Whether a value of this type converts to `other` without a cast.
    pub(super) fn widens_to(self, other: Self) -> bool {
        self == other || (self != Self::Boolean && self < other && other != Self::Char)
    }

    /// Binary numeric promotion.
    pub(super) fn promoted(self, other: Self) -> Self {
        self.max(other).max(Self::Int)
    }
}

/// The static type of an expression or a variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Type {
    /// It cannot be told from the sources at hand.
    #[default]
    Unknown,
    /// The result of a method that returns nothing.
    Void,
    /// The type of `null`.
    Null,
    /// A primitive.
    Primitive(Primitive),
    /// A class or interface with its type arguments, if it has any.
    Class(ClassId, Option<Arc<[Type]>>),
    /// An array of the given elements.
    Array(Arc<Type>),
    /// A type variable with the class of its first bound.
    Variable(Symbol, ClassId),
    /// A wildcard with its upper bound. It occurs only as a type argument.
    Wildcard(Arc<Type>),
}

impl Type {
    pub(crate) const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);
    pub(crate) const INT: Self = Self::Primitive(Primitive::Int);
    pub(crate) const STRING: Self = Self::class(ClassId::STRING);

    pub(super) const fn class(id: ClassId) -> Self {
        Self::Class(id, None)
    }

    pub(super) fn generic(id: ClassId, arguments: impl ExactSizeIterator<Item = Type>) -> Self {
        Self::Class(id, (arguments.len() > 0).then(|| arguments.collect()))
    }

    pub(super) fn array(self, dimensions: usize) -> Self {
        // The JVM allows no more, and dropping a deeper type would recurse as deep.
        (0..dimensions.min(255)).fold(self, |element, _| Self::Array(Arc::new(element)))
    }

    /// The primitive that this type is. Boxes give `None`.
    pub(crate) fn primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    /// The primitive that this type is, or is the box of.
    pub(crate) fn unboxed(&self) -> Option<Primitive> {
        match self {
            Self::Class(id, _) => PRIMITIVES.iter().find(|row| row.2 == *id).map(|row| row.0),
            _ => self.primitive(),
        }
    }

    /// Like [`Type::unboxed`], for numbers and `char` only.
    pub(crate) fn numeric(&self) -> Option<Primitive> {
        self.unboxed().filter(|primitive| *primitive != Primitive::Boolean)
    }

    /// Whether this is `java.lang.String`.
    pub(crate) fn is_string(&self) -> bool {
        matches!(self, Self::Class(ClassId::STRING, _))
    }

    /// Whether a compile-time constant can have this type.
    pub(crate) fn is_primitive_or_string(&self) -> bool {
        self.primitive().is_some() || self.is_string()
    }

    /// Whether a variable of this type is certain to accept `null`.
    pub(crate) fn is_reference(&self) -> bool {
        matches!(self, Self::Class(..) | Self::Array(_) | Self::Variable(..))
    }

    /// Whether no part of it is unknown, so that equality with another type means something.
    pub(crate) fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Class(_, Some(arguments)) => arguments.iter().all(Self::is_known),
            Self::Array(inner) | Self::Wildcard(inner) => inner.is_known(),
            _ => true,
        }
    }

    /// The class whose members a value of this type has.
    pub(crate) fn erasure(&self) -> Option<ClassId> {
        match self {
            Self::Class(id, _) | Self::Variable(_, id) => Some(*id),
            _ => None,
        }
    }

    pub(super) fn arguments(&self) -> &[Type] {
        if let Self::Class(_, Some(arguments)) = self { arguments } else { &[] }
    }

    /// Replaces every type variable at once.
    pub(super) fn substituted(&self, value: &impl Fn(Symbol, &Type) -> Type) -> Type {
        match self {
            Self::Variable(name, _) => value(*name, self),
            Self::Class(id, Some(arguments)) => Self::generic(*id, arguments.iter().map(|a| a.substituted(value))),
            Self::Array(element) => element.substituted(value).read().array(1),
            Self::Wildcard(bound) => Self::Wildcard(Arc::new(bound.substituted(value).read())),
            _ => self.clone(),
        }
    }

    /// The type of a value read through this type argument.
    pub(super) fn read(self) -> Type {
        match self {
            // A bare `?` has the bound of the type parameter, which need not be `Object`.
            Self::Wildcard(bound) if *bound == Self::class(ClassId::OBJECT) => Self::Unknown,
            Self::Wildcard(bound) => Type::clone(&bound),
            other => other,
        }
    }

    /// Forgets the arguments of a huge type. A chain of calls can otherwise double its size at each link.
    pub(super) fn bounded(self) -> Type {
        match self {
            _ if self.fits(&mut 32) => self,
            Self::Class(id, _) => Self::generic(id, [Self::Unknown].into_iter()),
            _ => Self::Unknown,
        }
    }

    fn fits(&self, budget: &mut i32) -> bool {
        *budget -= 1;
        *budget >= 0
            && match self {
                Self::Array(inner) | Self::Wildcard(inner) => inner.fits(budget),
                _ => self.arguments().iter().all(|argument| argument.fits(budget)),
            }
    }

    /// The coarse group that this type belongs to.
    pub(crate) fn type_class(&self) -> TypeClass {
        match self {
            Self::Unknown | Self::Wildcard(_) => TypeClass::Unknown,
            Self::Void => TypeClass::Void,
            Self::Null => TypeClass::Null,
            Self::Primitive(Primitive::Boolean) => TypeClass::Boolean,
            Self::Primitive(Primitive::Char) => TypeClass::Char,
            Self::Primitive(Primitive::Long) => TypeClass::Long,
            Self::Primitive(Primitive::Float | Primitive::Double) => TypeClass::Floating,
            Self::Primitive(_) => TypeClass::Int,
            Self::Array(_) => TypeClass::Array,
            _ if self.is_string() => TypeClass::String,
            _ if self.unboxed().is_some() => TypeClass::Boxed,
            Self::Class(..) | Self::Variable(..) => TypeClass::Object,
        }
    }
}

/// A coarse group of types, for features. `Int` includes `byte` and `short`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TypeClass {
    Unknown,
    Void,
    Null,
    Boolean,
    Char,
    Int,
    Long,
    Floating,
    Boxed,
    String,
    Array,
    Object,
}

impl TypeClass {
    /// Every group, in the order of `class as usize`.
    pub(crate) const ALL: [Self; 12] = {
        use TypeClass::*;
        [Unknown, Void, Null, Boolean, Char, Int, Long, Floating, Boxed, String, Array, Object]
    };

    /// Its name in lower case.
    pub(crate) fn name(self) -> &'static str {
        ["unknown", "void", "null", "boolean", "char", "int", "long", "floating", "boxed", "string", "array", "object"]
            [self as usize]
    }
}
