//! The type of each kind of expression, given the types of its parts.

use smallvec::SmallVec;

use super::calls::{Call, Overloads};
use super::class::{CONSTRUCTOR, Free, Variable};
use super::file::{Facts, Meaning};
use super::scopes::Walker;
use super::written::dimensions;
use super::{ClassId, Primitive, Symbol, Type};
use crate::java::{Field, Kind, Node};

impl From<Type> for Facts {
    fn from(ty: Type) -> Self {
        Self { ty, ..Self::default() }
    }
}

fn named(Variable { ty, traits, declaration, .. }: Variable, meaning: Meaning) -> Facts {
    Facts { declaration, meaning, is_final: traits.is_final, is_constant: traits.is_constant, ..ty.into() }
}

fn qualifier(id: ClassId, meaning: Meaning) -> Facts {
    Facts { meaning, ..Type::class(id).into() }
}

/// The facts about a call, and the exceptions that it declares.
fn called(call: Option<Call>) -> (Facts, Vec<Type>) {
    let Some(Call { result, throws, is_sole }) = call else { return Default::default() };
    let facts = Facts { is_sole_overload: is_sole, has_known_throws: throws.is_some(), ..result.into() };
    (facts, throws.unwrap_or_default().to_vec())
}

impl Walker<'_, '_> {
    pub(crate) fn type_expression(&mut self, node: Node) {
        match node.kind() {
            Kind::MethodInvocation => self.record(node, self.invocation(node)),
            Kind::ObjectCreationExpression => self.type_constructor_call(node),
            _ => self.types.facts[node.id().index()] = self.expression(node),
        }
    }

    pub(crate) fn type_constructor_call(&mut self, node: Node) {
        let ty = match node.field(Field::Constructor) {
            Some(keyword) if keyword.kind() == Kind::Super => self.superclass(),
            Some(_) => self.this(),
            // In `outer.new Inner()` the name is a member of the outer object's class.
            None if node.children().next().is_some_and(Node::is_expression) => Type::Unknown,
            None => self.resolve(node.field(Field::Type)),
        };
        let call = ty.erasure().and_then(|id| {
            Overloads::find(self.types.classes(), id, CONSTRUCTOR).call(&ty, Free::Forget, &[], &self.arguments(node))
        });
        let (facts, throws) = called(call);
        self.record(node, (Facts { ty, ..facts }, throws));
    }

    fn record(&mut self, node: Node, (facts, throws): (Facts, Vec<Type>)) {
        self.types.facts[node.id().index()] = facts;
        if !throws.is_empty() {
            self.types.throws.insert(node.id(), throws);
        }
    }

    fn part(&self, node: Node, field: Field) -> &Type {
        node.field(field).map_or(&Type::Unknown, |part| self.types.type_of(part))
    }

    fn this(&self) -> Type {
        self.enclosing.last().cloned().unwrap_or_default()
    }

    fn superclass(&self) -> Type {
        let class = self.this().erasure().and_then(|id| self.types.classes().get(id));
        class.and_then(|class| class.supers.first().cloned()).unwrap_or(Type::class(ClassId::OBJECT))
    }

    fn expression(&self, node: Node) -> Facts {
        let operands = || node.named_children().filter(|part| part.role() != Some(Field::Type));
        let folded = |ty: Type| {
            let is_constant = operands().all(|part| self.types.is_constant(part)) && ty.is_primitive_or_string();
            Facts { is_constant, ..ty.into() }
        };
        let first = || node.named_children().next().map_or(Type::Unknown, |part| self.types.type_of(part).clone());
        match node.kind() {
            Kind::Identifier => self.name(node),
            Kind::FieldAccess => self.field_access(node).unwrap_or_default(),
            Kind::This => self.this().into(),
            Kind::ParenthesizedExpression => folded(first()),
            Kind::AssignmentExpression | Kind::UpdateExpression => first().into(),
            Kind::UnaryExpression if node.text().starts_with('!') => folded(Type::BOOLEAN),
            Kind::UnaryExpression => folded(promoted(&first(), &Type::INT)),
            Kind::BinaryExpression => {
                let operator = node.field(Field::Operator).map_or("", Node::text);
                folded(binary(operator, self.part(node, Field::Left), self.part(node, Field::Right)))
            }
            Kind::TernaryExpression => folded(self.conditional(node).unwrap_or_default()),
            Kind::CastExpression if node.fields(Field::Type).count() > 1 => Facts::default(),
            Kind::CastExpression => folded(self.resolve(node.field(Field::Type))),
            Kind::InstanceofExpression => Type::BOOLEAN.into(),
            Kind::ArrayAccess => self.types.classes().element(&first()).into(),
            Kind::ArrayCreationExpression => self.resolve(node.field(Field::Type)).array(dimensions(node)).into(),
            Kind::ClassLiteral => {
                let class = match self.resolve(node.named_children().next()) {
                    Type::Primitive(primitive) => primitive.boxed(),
                    Type::Void => Type::Unknown,
                    reference => reference,
                };
                Type::generic(const { ClassId::of("java.lang.Class") }, [class].into_iter()).into()
            }
            Kind::SwitchExpression => self.switch(node).unwrap_or_default().into(),
            _ => folded(Type::of_literal(node.kind(), node.text())),
        }
    }

    fn name(&self, node: Node) -> Facts {
        let name = Symbol::of(node.text());
        // A label may be an enum constant, which no scope holds.
        if node.parent().is_some_and(|parent| parent.kind() == Kind::SwitchLabel) {
            Facts::default()
        } else if let Some((variable, meaning)) = self.variable(name) {
            named(variable, meaning)
        } else if let Some(Type::Class(id, _)) = self.resolver().simple(name) {
            qualifier(id, Meaning::Class)
        } else {
            qualifier(ClassId::ROOT.child(name), Meaning::Package)
        }
    }

    /// What stands before the dot of a field access or a call.
    fn receiver(&self, node: Node, object: Node) -> (Type, Free) {
        let facts = self.types.facts(object);
        match object.kind() {
            Kind::Super => (self.superclass(), Free::Keep),
            Kind::This => (self.this(), Free::Keep),
            _ if facts.meaning == Meaning::Package || node.child(Kind::Super).is_some() => {
                (Type::Unknown, Free::Forget)
            }
            _ => (facts.ty.clone(), Free::Forget),
        }
    }

    fn field_access(&self, node: Node) -> Option<Facts> {
        let (object, field) = (node.field(Field::Object)?, node.field(Field::Field)?);
        let (classes, name, before) = (self.types.classes(), Symbol::of(field.text()), self.types.facts(object));
        if field.kind() == Kind::This {
            return Some(classes.this_type(before.ty.erasure()?).into());
        }
        if before.meaning == Meaning::Package {
            let id = before.ty.erasure()?.child(name);
            return Some(qualifier(id, if classes.get(id).is_some() { Meaning::Class } else { Meaning::Package }));
        }
        let (receiver, free) = self.receiver(node, object);
        if matches!(receiver, Type::Array(_)) {
            Some(Type::INT.into())
        } else if let Some(variable) = classes.field(&receiver, name, free) {
            Some(named(variable, Meaning::Field))
        } else {
            let member = classes.member_class(receiver.erasure()?, name).filter(|_| before.meaning == Meaning::Class);
            member.map(|id| qualifier(id, Meaning::Class))
        }
    }

    fn arguments(&self, call: Node) -> SmallVec<[Type; 6]> {
        let listed = call.field(Field::Arguments).into_iter().flat_map(Node::named_children);
        listed.map(|argument| self.types.type_of(argument).clone()).collect()
    }

    fn invocation(&self, node: Node) -> (Facts, Vec<Type>) {
        let text = node.field(Field::Name).map_or("", Node::text);
        let (classes, name, arguments) = (self.types.classes(), Symbol::of(text), self.arguments(node));
        let overloads = |id| Some(Overloads::find(classes, id, name)).filter(|found| !found.is_empty());
        let (receiver, free, found) = match node.field(Field::Object).map(|object| self.receiver(node, object)) {
            Some((array @ Type::Array(_), _)) if text == "clone" => {
                return called(Some(Call { result: array, throws: Some(&[]), is_sole: true }));
            }
            Some((receiver, free)) => {
                let found = receiver.erasure().and_then(overloads);
                (receiver, free, found)
            }
            None => match self.enclosing.iter().rev().find_map(|this| Some((this, overloads(this.erasure()?)?))) {
                Some((this, found)) => (this.clone(), Free::Keep, Some(found)),
                None => {
                    let holders = self.static_imports(name).chain(self.imports.static_wildcards.iter().copied());
                    let each = holders.map(|id| Overloads::find(classes, id, name));
                    (Type::Unknown, Free::Forget, each.reduce(Overloads::joined))
                }
            },
        };
        let explicit = node.field(Field::TypeArguments).into_iter().flat_map(Node::named_children);
        let mut explicit: Vec<Type> = explicit.map(|ty| self.resolve(Some(ty))).collect();
        // The methods of a raw type lose their own type variables too.
        let is_value = node.field(Field::Object).is_some_and(|object| self.types.type_of(object).is_reference());
        if is_value
            && matches!(receiver, Type::Class(id, None) if classes.get(id).is_some_and(|class| !class.variables.is_empty()))
        {
            explicit = vec![Type::Unknown; 8];
        }
        let call = found.and_then(|found| found.call(&receiver, free, &explicit, &arguments));
        // Every object has these, whatever else is unknown about it.
        let result = match (text, arguments.len()) {
            ("toString", 0) => Type::STRING,
            ("hashCode", 0) => Type::INT,
            ("equals", 1) if call.is_none() => Type::BOOLEAN,
            ("getClass", 0) => Type::generic(const { ClassId::of("java.lang.Class") }, [Type::Unknown].into_iter()),
            _ => return called(call),
        };
        called(Some(Call { result, throws: Some(&[]), is_sole: false }))
    }

    fn conditional(&self, node: Node) -> Option<Type> {
        let arms = [node.field(Field::Consequence)?, node.field(Field::Alternative)?];
        let [a, b] = arms.map(|arm| self.types.type_of(arm));
        match (a, b) {
            _ if a == b => return Some(a.clone()),
            (Type::Null, other) | (other, Type::Null) => {
                return Some(other.primitive().map_or(other.clone(), Primitive::boxed));
            }
            _ => {}
        }
        let (p, q) = (a.unboxed()?, b.unboxed()?);
        let (narrow, wide, wide_arm) = if p < q { (p, q, arms[1]) } else { (q, p, arms[0]) };
        Some(Type::Primitive(match (narrow, wide) {
            _ if p == q => p,
            (Primitive::Boolean, _) => return None,
            (Primitive::Byte, Primitive::Short) => wide,
            // An `int` constant takes the other arm's narrower type if its value fits.
            (_, Primitive::Int) if self.types.is_constant(wide_arm) => {
                let value: i32 = wide_arm
                    .text()
                    .parse()
                    .ok()
                    .filter(|_| !wide_arm.text().starts_with("0") || wide_arm.text() == "0")?;
                let fits = match narrow {
                    Primitive::Byte => i8::try_from(value).is_ok(),
                    Primitive::Short => i16::try_from(value).is_ok(),
                    _ => u16::try_from(value).is_ok(),
                };
                if fits { narrow } else { wide }
            }
            _ => p.promoted(q),
        }))
    }

    /// Known only when every rule throws or is an expression, and those have one type.
    fn switch(&self, node: Node) -> Option<Type> {
        let bodies = node.field(Field::Body)?.named_children().filter_map(|rule| rule.named_children().last());
        let mut types = bodies.filter(|body| body.kind() != Kind::ThrowStatement).map(|body| {
            let value = body.named_children().next().filter(|_| body.kind() == Kind::ExpressionStatement);
            value.map(|value| self.types.type_of(value))
        });
        types.next()?.filter(|first| types.all(|other| other == Some(first))).cloned()
    }
}

impl Type {
    pub(crate) fn of_literal(kind: Kind, text: &str) -> Type {
        use Kind::*;
        let ends_with = |suffix: [char; 2]| text.ends_with(suffix);
        Type::Primitive(match kind {
            DecimalIntegerLiteral | HexIntegerLiteral | OctalIntegerLiteral | BinaryIntegerLiteral => {
                if ends_with(['l', 'L']) { Primitive::Long } else { Primitive::Int }
            }
            DecimalFloatingPointLiteral | HexFloatingPointLiteral => {
                if ends_with(['f', 'F']) {
                    Primitive::Float
                } else {
                    Primitive::Double
                }
            }
            CharacterLiteral => Primitive::Char,
            True | False => Primitive::Boolean,
            StringLiteral => return Type::STRING,
            NullLiteral => return Type::Null,
            _ => return Type::Unknown,
        })
    }
}

fn promoted(left: &Type, right: &Type) -> Type {
    left.numeric().zip(right.numeric()).map_or(Type::Unknown, |(left, right)| Type::Primitive(left.promoted(right)))
}

pub(super) fn binary(operator: &str, left: &Type, right: &Type) -> Type {
    let either = |primitive| left.unboxed() == Some(primitive) || right.unboxed() == Some(primitive);
    match operator {
        "<" | "<=" | ">" | ">=" | "==" | "!=" | "&&" | "||" => Type::BOOLEAN,
        "<<" | ">>" | ">>>" => promoted(left, &Type::INT),
        "+" if left.is_string() || right.is_string() => Type::STRING,
        "&" | "|" | "^" if either(Primitive::Boolean) => Type::BOOLEAN,
        "&" | "|" | "^" if either(Primitive::Long) => Type::Primitive(Primitive::Long),
        "-" | "*" | "/" | "%" if either(Primitive::Double) => Type::Primitive(Primitive::Double),
        _ => promoted(left, right),
    }
}
