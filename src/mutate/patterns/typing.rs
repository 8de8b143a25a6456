//! The type of the new code of a match. `None` means that it would not compile, or that nobody can tell.

use super::Term;
use super::instance::Instance;
use super::places::{Places, is_static_context, is_written_to};
use super::term::is_type;
use crate::java::written::parameters;
use crate::java::{Callee, Field, Kind, Node, Primitive, Type};
use crate::mutate::shape::{may_be_statement, name};

/// Checks one match.
pub(super) struct Typer<'a, 't> {
    pub places: &'a Places<'a>,
    pub instance: &'a Instance<'t>,
}

impl<'t> Typer<'_, 't> {
    pub(super) fn site(&self) -> Node<'t> {
        self.instance.old[0]
    }

    /// Whether the new expression compiles in the place of the old.
    pub(crate) fn expression_fits(&self) -> Option<()> {
        let (site, new, kept) = (self.site(), &self.instance.new, self.instance.kept());
        let place = self.places.hazards.at(site);
        let keeps_all = kept.iter().any(|node| node.contains(site));
        require(!place.is_narrowed && !place.binds && (keeps_all || place.can_drop()))?;
        require(!place.decides_loop || !self.is_constant(new))?;
        require(!may_be_statement(site) || self.can_stand_alone(new))?;
        let ty = if is_written_to(site) {
            let assignment = site.ancestors().find(|above| above.kind() != Kind::ParenthesizedExpression)?;
            require(self.places.hazards.at(assignment).can_drop())?;
            self.variable(new)?
        } else {
            self.value(new)?
        };
        // Much compiles that nobody would write, such as `append(1)` for `append(name)`.
        let is_alike = |old: Type| old == ty || self.places.types.is_assignable(&ty, &old);
        require(may_be_statement(site) || self.places.known(site).is_none_or(is_alike))?;
        require(self.places.accepts(site, &ty))
    }

    pub(crate) fn is_constant(&self, term: &Term) -> bool {
        !term.any(&mut |part| match self.instance.node(part) {
            Some(node) => node.is_expression() && !self.places.types.is_constant(node),
            None => part.is(Kind::ArgumentList) || part.is(Kind::NullLiteral),
        })
    }

    /// Whether a semicolon makes a statement of it.
    pub(crate) fn can_stand_alone(&self, term: &Term) -> bool {
        use Kind::*;
        let kind = self.instance.node(term).map(|node| node.unparenthesized().kind()).or(term.kind());
        matches!(kind, Some(MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression))
    }

    pub(super) fn value(&self, term: &Term) -> Option<Type> {
        use Kind::*;
        let types = self.places.types;
        if let Some(node) = self.instance.node(term) {
            return if node.is_expression() { self.places.known(node) } else { Some(self.lookup(self.name(term)?)?.0) };
        }
        match (term.kind()?, term.parts()) {
            (kind, []) if kind.is_literal() => Some(Type::of_literal(kind, term.text())),
            (This, []) => types.enclosing(self.site()).next().filter(|_| !is_static_context(self.site())),
            (Identifier, []) => Some(self.lookup(term.text())?.0),
            (UnaryExpression, [operator, operand]) => types.unary(operator.text(), &self.value(operand)?),
            (BinaryExpression, [left, operator, right]) => {
                let ty = types.binary(&self.value(left)?, operator.text(), &self.value(right)?)?;
                // `$a + 1` is about numbers, although it would compile for a string.
                let is_number = |it: &Term| it.kind().is_some_and(|kind| kind.is_literal() && kind != StringLiteral);
                require(!ty.is_string() || !is_number(left) && !is_number(right)).map(|()| ty)
            }
            (UpdateExpression, [a, b]) => {
                self.variable(if a.is(Token) { b } else { a }).filter(|ty| ty.numeric().is_some())
            }
            (AssignmentExpression, [target, operator, value]) => {
                let ty = self.variable(target)?;
                self.places.stores(&ty, operator.text(), &self.value(value)?).then_some(ty)
            }
            (TernaryExpression, [condition, _, yes, _, no]) => {
                self.condition(condition)?;
                let (yes, no) = (self.value(yes)?, self.value(no)?);
                if types.is_assignable(&no, &yes) { Some(yes) } else { types.is_assignable(&yes, &no).then_some(no) }
            }
            (CastExpression, [_, ty, _, value]) => {
                self.ty(ty).filter(|ty| self.value(value).is_some_and(|it| types.is_castable(&it, ty)))
            }
            (InstanceofExpression, [value, _, ty]) => {
                let (value, ty) = (self.value(value)?, self.ty(ty)?);
                (value.is_reference() && ty.is_reference() && types.is_castable(&value, &ty)).then_some(Type::BOOLEAN)
            }
            (ArrayAccess, [array, _, index, _]) => match self.value(array)? {
                Type::Array(element) if types.is_assignable(&self.value(index)?, &Type::INT) => {
                    Some(Type::clone(&element))
                }
                _ => None,
            },
            (FieldAccess, [object, _, name]) => Some(types.field(&self.receiver(object)?, self.name(name)?)?.0),
            (MethodInvocation, [name, arguments]) => {
                // The index does not know which methods are static.
                let was_own = self.site().kind() == MethodInvocation && self.site().field(Field::Object).is_none();
                require(was_own || !is_static_context(self.site()))?;
                self.call(Callee::Own(self.site(), self.name(name)?), arguments)
            }
            (MethodInvocation, [object, _, name, arguments]) => {
                self.call(Callee::Method(&self.receiver(object)?, self.name(name)?), arguments)
            }
            (ObjectCreationExpression, [_, ty, arguments]) => self.call(Callee::Constructor(&self.ty(ty)?), arguments),
            _ => None,
        }
    }

    pub(super) fn condition(&self, term: &Term) -> Option<()> {
        require(self.value(term)?.unboxed() == Some(Primitive::Boolean))
    }

    /// The type of a variable that can be assigned.
    fn variable(&self, term: &Term) -> Option<Type> {
        let types = self.places.types;
        let (ty, is_final) = match (self.instance.node(term).map(Node::unparenthesized), term.parts()) {
            (Some(node), _) if node.is_expression() => {
                let is_variable = types.is_local(node) || types.is_field(node) || node.kind() == Kind::ArrayAccess;
                (self.places.known(node).filter(|_| is_variable)?, types.is_final(node))
            }
            (_, [object, _, name]) if term.is(Kind::FieldAccess) => {
                types.field(&self.receiver(object)?, self.name(name)?)?
            }
            _ if term.is(Kind::ArrayAccess) => (self.value(term)?, false),
            _ => self.lookup(self.name(term)?)?,
        };
        (!is_final).then_some(ty)
    }

    /// The parameter or the field that a name means here, and whether it is final.
    fn lookup(&self, wanted: &str) -> Option<(Type, bool)> {
        let types = self.places.types;
        if let Some(parameter) = self.parameter(wanted) {
            return Some((types.type_of(parameter).clone(), crate::java::written::has_modifier(parameter, "final")));
        }
        let is_constant = wanted.starts_with(char::is_uppercase);
        types
            .enclosing(self.site())
            .find_map(|this| types.field(&this, wanted))
            .filter(|_| is_constant || !is_static_context(self.site()))
    }

    pub(crate) fn parameter(&self, wanted: &str) -> Option<Node<'t>> {
        let callable = self.site().node(self.places.hazards.at(self.site()).callable?);
        parameters(callable).find(|parameter| name(*parameter) == wanted)
    }

    pub(super) fn name<'n>(&self, term: &'n Term) -> Option<&'n str>
    where
        't: 'n,
    {
        match self.instance.node(term) {
            Some(node) => (node.kind() == Kind::Identifier).then(|| node.text()),
            None => term.is(Kind::Identifier).then(|| term.text()),
        }
    }

    fn ty(&self, term: &Term) -> Option<Type> {
        let types = self.places.types;
        match (self.instance.node(term), term.parts()) {
            (Some(node), _) if is_type(super::term::kind(node)) => types.written(node),
            (Some(node), _) => types.qualifier(node).cloned(),
            (None, [name, _]) if term.is(Kind::GenericType) => self.ty(name),
            (None, _) => types.named(self.site(), term.text()),
        }
    }

    fn receiver(&self, term: &Term) -> Option<Type> {
        self.value(term).or_else(|| self.ty(term)).filter(Type::is_reference)
    }

    fn call(&self, callee: Callee, arguments: &Term) -> Option<Type> {
        require(arguments.is(Kind::ArgumentList))?;
        let arguments: Vec<Type> = arguments.parts().iter().map(|it| self.value(it)).collect::<Option<_>>()?;
        self.places.call(callee, &arguments, &self.instance.old)
    }
}

/// Lets `?` end a check.
pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
