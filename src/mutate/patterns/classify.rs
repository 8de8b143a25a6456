//! Names the shape of the change that a match makes, which is all that the features know of its pattern.

use super::Term;
use super::typing::Typer;
use crate::java::{Field, Kind, Node, Type};
use crate::mutate::TypeMutant::{self, *};
use crate::mutate::shape::{Binary, arguments, first_child, last_name, name, statements};

impl Typer<'_, '_> {
    pub(crate) fn classify(&self) -> TypeMutant {
        use Kind::*;
        let (site, new, kept) = (self.site(), &self.instance.new, self.instance.kept());
        if !site.is_expression() && self.only_restructures() {
            return Reword;
        } else if !site.is_expression() {
            return if new.parts().iter().all(|part| part.parts().is_empty()) {
                DeleteStatements
            } else {
                ChangeStatements
            };
        } else if self.only_rewords().unwrap_or(false) {
            return Reword;
        }
        let wraps = kept.iter().any(|node| node.contains(site));
        let is_test = Binary::of(site).is_some_and(|binary| binary.is_comparison() || binary.is_logical());
        match (new.kind(), new.parts()) {
            (Some(UnaryExpression), [operator, _]) if wraps && operator.text() == "!" => InsertNot,
            (Some(UnaryExpression), [operator, _]) if wraps && operator.text() == "-" => InsertMinus,
            (Some(BinaryExpression), [_, operator, one]) if wraps && (operator.text(), one.text()) == ("+", "1") => {
                PlusOne
            }
            _ if wraps => WrapValue,
            (None, _) => KeepPart,
            _ if kept.is_empty() => ReplaceValue,
            _ if is_test => ChangeCondition,
            (Some(MethodInvocation | ObjectCreationExpression), _) if new.is(site.kind()) => ChangeCall,
            _ => ChangeExpression,
        }
    }

    /// Whether `left operator right` is the old test turned round, or the old value compared with `true`.
    fn is_same_test(&self, left: &Term, operator: &str, right: &Term) -> bool {
        let site = self.site();
        let is = |term: &Term, node: Node| {
            self.instance.node(term).is_some_and(|it| it.unparenthesized() == node.unparenthesized())
        };
        let negated = site.field(Field::Operand).filter(|_| site.text().starts_with('!'));
        let is_turned = |old: Binary| old.operator() == operator && is(left, old.right) && is(right, old.left);
        matches!(operator, "==" | "!=") && Binary::of(site).is_some_and(is_turned)
            || operator == "=="
                && (right.is(Kind::True) && is(left, site)
                    || right.is(Kind::False) && negated.is_some_and(|it| is(left, it)))
    }

    /// Whether the statements only gain an empty `else`, or a `return` where the method ends anyway.
    fn only_restructures(&self) -> bool {
        let (site, [only]) = (self.site(), self.instance.new.parts()) else { return false };
        let keeps = |terms: &[Term], body: Node| {
            terms.iter().map(|it| self.instance.statement(it)).eq(statements(body).map(Some))
        };
        match only.parts() {
            [_, condition, body, _, other]
                if only.is(Kind::IfStatement) && site.field(Field::Alternative).is_none() =>
            {
                other.parts().is_empty()
                    && self.instance.node(condition).is_some()
                    && site.field(Field::Consequence).is_some_and(|old| keeps(body.parts(), old))
            }
            [before @ .., last] if only.is(Kind::Block) && last.is(Kind::ReturnStatement) => {
                keeps(before, site)
                    && site.parent().is_some_and(|holder| !holder.is_statement() && holder.kind() != Kind::CatchClause)
            }
            _ => false,
        }
    }

    /// Fixes are full of changes of style. As mutants those plainly behave like the original.
    fn only_rewords(&self) -> Option<bool> {
        use Kind::*;
        let (site, new) = (self.site(), &self.instance.new);
        let old_type = self.places.known(site)?;
        let new_type = self.value(new)?;
        let converts_nothing = old_type == new_type
            || old_type.is_reference() && new_type.is_reference()
            || old_type.unboxed().is_some_and(|it| new_type.unboxed() == Some(it));
        let is_site = |term: &Term| self.instance.node(term).is_some_and(|node| node.contains(site));
        let is_own = |object: Node| object.kind() == This || self.places.types.qualifier(object).is_some();
        let same_arguments =
            |list: &Term| list.parts().iter().map(|it| self.instance.node(it)).eq(arguments(site).map(Some));
        let is_same_call = |method: &Term, list| self.name(method) == Some(name(site)) && same_arguments(list);
        Some(match (new.kind(), new.parts()) {
            (Some(CastExpression), [.., value]) => is_site(value) && converts_nothing,
            (Some(TernaryExpression), [test, _, yes, _, no]) => is_site(test) && yes.is(True) && no.is(False),
            (Some(BinaryExpression), [left, operator, right]) if self.is_same_test(left, operator.text(), right) => {
                true
            }
            (Some(MethodInvocation | ObjectCreationExpression), [.., callee, list]) if matches!(list.parts(), [only] if is_site(only)) => {
                matches!(callee.text(), "valueOf" | "String") && converts_nothing
            }
            (Some(MethodInvocation), [object, _, method, _]) if is_site(object) => {
                old_type.is_string() && method.text() == "toString" || is_unboxing(method.text(), &old_type)
            }
            (Some(MethodInvocation), [method, list]) => {
                is_same_call(method, list) && is_own(site.field(Field::Object)?)
            }
            (Some(MethodInvocation), [object, _, method, list]) if object.is(This) => {
                is_same_call(method, list) && site.field(Field::Object).is_none()
            }
            (Some(FieldAccess), [object, _, field]) => {
                object.is(This) && is_site(field) && self.places.types.is_field(site)
            }
            (Some(BinaryExpression), [size, operator, zero]) => {
                let measures = matches!(size.parts(), [.., method, _] if matches!(method.text(), "size" | "length"));
                let call = first_child(site).filter(|_| site.kind() == UnaryExpression).unwrap_or(site);
                let is_same_test =
                    if call == site { operator.text() == "==" } else { matches!(operator.text(), ">" | "!=") };
                name(call) == "isEmpty" && measures && is_same_test && zero.text() == "0"
            }
            (None, _) => match site.kind() {
                CastExpression => converts_nothing,
                FieldAccess => is_own(site.field(Field::Object)?) && self.parameter(last_name(site)).is_none(),
                _ => name(site) == "toString" && new_type.is_string() || is_unboxing(name(site), &new_type),
            },
            _ => false,
        })
    }
}

fn is_unboxing(method: &str, receiver: &Type) -> bool {
    receiver.unboxed().is_some_and(|primitive| method.strip_suffix("Value") == Some(primitive.keyword()))
}
