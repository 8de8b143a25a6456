//! Questions about code that is not in the file: would it compile at some place, and with which type?
//!
//! Where the sources at hand cannot tell, the answer is no.

use super::calls::Overloads;
use super::class::{CONSTRUCTOR, Free};
use super::file::Meaning;
use super::resolve::Resolver;
use super::written::Written;
use super::{ClassId, FileTypes, Primitive, Symbol, Type, jdk};
use crate::java::Node;

/// What a call or a creation is made on.
#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    Method(&'a Type, &'a str),
    /// A method named without a receiver, at this place.
    Own(Node<'a>, &'a str),
    Constructor(&'a Type),
}

impl FileTypes<'_> {
    /// The type of `this` in each class around `at`, innermost first.
    pub(crate) fn enclosing(&self, at: Node) -> impl Iterator<Item = Type> {
        at.ancestors().filter_map(|above| Some(self.classes().this_type(*self.class_at.get(&above.id())?)))
    }

    fn resolver(&self, at: Node) -> Option<Resolver<'_>> {
        let class = self.enclosing(at).next().and_then(|this| this.erasure());
        Some(Resolver { classes: self.classes(), imports: self.imports.as_ref()?, class, names: &[] })
    }

    /// The type that a type node of this file stands for.
    pub(crate) fn written(&self, ty: Node) -> Option<Type> {
        self.in_sight(self.resolver(ty)?.resolve(&Written::of(ty)))
    }

    /// The primitive or class that a keyword or a dotted name would mean at `at`.
    pub(crate) fn named(&self, at: Node, name: &str) -> Option<Type> {
        let path = || Written::Named(name.split('.').map(Symbol::of).collect(), Vec::new());
        Primitive::named(name).map(Type::Primitive).or_else(|| self.in_sight(self.resolver(at)?.resolve(&path())))
    }

    fn in_sight(&self, ty: Type) -> Option<Type> {
        (ty != Type::Unknown && ty.erasure().is_none_or(|id| self.classes().get(id).is_some())).then_some(ty)
    }

    /// The qualified name of the JDK class called `name`, if that name alone means nothing at `at`.
    pub(crate) fn unimported(&self, at: Node, name: &str) -> Option<&'static str> {
        jdk::qualified(name).filter(|_| self.resolver(at).is_some_and(|here| here.simple(Symbol::of(name)).is_none()))
    }

    /// The class that `node` names, as `Math` does in `Math.abs(a)`.
    pub(crate) fn qualifier(&self, node: Node) -> Option<&Type> {
        Some(self.facts(node)).filter(|facts| facts.meaning == Meaning::Class).map(|facts| &facts.ty)
    }

    /// `new` with the type arguments of `old`, if it takes as many.
    pub(crate) fn with_arguments_of(&self, new: &Type, old: &Type) -> Option<Type> {
        let count = |ty: &Type| ty.erasure().and_then(|id| self.classes().get(id)).map_or(0, |it| it.variables.len());
        match new {
            _ if old.arguments().is_empty() => Some(new.clone()),
            Type::Class(id, _) if count(new) == count(old) => Some(Type::generic(*id, old.arguments().iter().cloned())),
            _ => None,
        }
    }

    /// The type of a field, and whether it is final.
    pub(crate) fn field(&self, receiver: &Type, name: &str) -> Option<(Type, bool)> {
        if matches!(receiver, Type::Array(_)) {
            return (name == "length").then_some((Type::INT, true));
        }
        let field = self.classes().field(receiver, Symbol::of(name), Free::Forget)?;
        (!field.traits.is_private || field.declaration.is_some()).then_some((field.ty, field.traits.is_final))
    }

    /// The names of the constants of `ty`, if it is an enum.
    pub(crate) fn enum_constants(&self, ty: &Type) -> &[Box<str>] {
        ty.erasure().and_then(|id| self.classes().get(id)).map_or(&[], |class| &class.constants)
    }

    /// What a for-each loop over `ty` yields.
    pub(crate) fn element(&self, ty: &Type) -> Type {
        self.classes().element(ty)
    }

    /// The result of a call, and the exceptions that it declares.
    pub(crate) fn call(&self, callee: Callee, arguments: &[Type]) -> Option<(Type, &[Type])> {
        let classes = self.classes();
        let find = |receiver: &Type, name| Some(Overloads::find(classes, receiver.erasure()?, name));
        let (receiver, free, overloads) = match callee {
            Callee::Method(receiver, name) => (receiver.clone(), Free::Forget, find(receiver, Symbol::of(name))?),
            Callee::Constructor(class) => (class.clone(), Free::Forget, find(class, CONSTRUCTOR)?),
            Callee::Own(at, name) => self.enclosing(at).find_map(|this| {
                find(&this, Symbol::of(name)).filter(|found| !found.is_empty()).map(|found| (this, Free::Keep, found))
            })?,
        };
        // Resolution assumes that the call compiles. This does not.
        let mut takers = overloads.signatures(&receiver, free, arguments.len()).filter(|parameters| {
            let takes = |(given, wanted): (&Type, &Type)| given != &Type::Unknown && self.is_assignable(given, wanted);
            arguments.iter().zip(parameters).all(takes)
        });
        takers.next().filter(|_| !arguments.contains(&Type::Null) || takers.next().is_none())?;
        let call = overloads.call(&receiver, free, &[], arguments)?;
        let result = if let Callee::Constructor(class) = callee { class.clone() } else { call.result };
        Some((result, call.throws?))
    }

    /// Whether a variable of type `to` takes a value of type `from` without a cast.
    pub(crate) fn is_assignable(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Unknown | Type::Void, _) | (_, Type::Unknown) => false,
            _ if from == to => true,
            (_, Type::Primitive(to)) => from.unboxed().is_some_and(|from| from.widens_to(*to)),
            (Type::Primitive(from), _) => self.is_assignable(&from.boxed(), to),
            (Type::Null, _) | (_, Type::Class(ClassId::OBJECT, _)) => to.is_reference(),
            (Type::Array(from), Type::Array(to)) => {
                from.is_reference() && to.is_reference() && self.is_assignable(from, to)
            }
            (_, Type::Class(id, _)) => self.classes().as_super(from, *id, Free::Forget).is_some_and(|seen| {
                seen.arguments().iter().zip(to.arguments()).all(|(given, wanted)| match wanted {
                    Type::Wildcard(bound) if **bound != Type::Unknown => {
                        self.is_assignable(&given.clone().read(), bound)
                    }
                    // A diamond, or a method's own type variable, is inferred.
                    _ => given == wanted || !given.is_known() || !wanted.is_known(),
                })
            }),
            _ => false,
        }
    }

    /// Whether a value of type `from` can be cast to `to`.
    pub(crate) fn is_castable(&self, from: &Type, to: &Type) -> bool {
        let is_number = |ty: &Type| ty.primitive().is_some() && ty.numeric().is_some();
        is_number(from) && is_number(to)
            || self.is_assignable(from, to)
            || from.is_reference() && to.is_reference() && self.is_assignable(to, from)
    }

    /// Whether a method can throw `ty` without declaring it.
    pub(crate) fn is_unchecked(&self, ty: &Type) -> bool {
        let roots = const { [ClassId::of("java.lang.RuntimeException"), ClassId::of("java.lang.Error")] };
        roots.into_iter().any(|root| ty.erasure().is_some_and(|id| self.is_subclass(id, root) == Some(true)))
    }

    /// The type of a binary expression.
    pub(crate) fn binary(&self, left: &Type, operator: &str, right: &Type) -> Option<Type> {
        let both = |test: fn(Primitive) -> bool| left.unboxed().is_some_and(test) && right.unboxed().is_some_and(test);
        let (numbers, truths) = (both(|it| it != Primitive::Boolean), both(|it| it == Primitive::Boolean));
        let whole = numbers && both(|it| it <= Primitive::Long);
        let is_object = |ty: &Type| ty.is_reference() || *ty == Type::Null;
        let fits = match operator {
            "&&" | "||" => truths,
            "==" | "!=" if is_object(left) && is_object(right) => {
                self.is_assignable(left, right) || self.is_assignable(right, left)
            }
            "==" | "!=" => numbers || truths,
            "&" | "|" | "^" => whole || truths,
            "<<" | ">>" | ">>>" => whole,
            "+" if left.is_string() || right.is_string() => *left != Type::Void && *right != Type::Void,
            _ => numbers,
        };
        fits.then(|| super::expression::binary(operator, left, right))
    }

    /// The type of a prefix expression other than an increment.
    pub(crate) fn unary(&self, operator: &str, operand: &Type) -> Option<Type> {
        match operator {
            "!" => self.binary(operand, "&&", &Type::BOOLEAN),
            "~" => self.binary(operand, "^", &Type::INT),
            _ => self.binary(operand, "-", &Type::INT),
        }
    }
}
