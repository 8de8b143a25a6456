//! Operators on the value that a method or a lambda returns.

use super::values::{is_compound_test, negate};
use super::{Workshop, zero};
use crate::java::written::name_parts;
use crate::java::{ClassId, Field, Kind, Node, Primitive, Type};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{Precedence, may_be_statement};

const EMPTY_VALUES: &[(ClassId, &str)] = &[
    (ClassId::STRING, "\"\""),
    (ClassId::of("java.lang.Iterable"), "java.util.Collections.emptyList()"),
    (ClassId::of("java.util.Collection"), "java.util.Collections.emptyList()"),
    (ClassId::of("java.util.List"), "java.util.Collections.emptyList()"),
    (ClassId::of("java.util.Set"), "java.util.Collections.emptySet()"),
    (ClassId::of("java.util.Map"), "java.util.Collections.emptyMap()"),
    (ClassId::of("java.util.Optional"), "java.util.Optional.empty()"),
    (ClassId::of("java.util.stream.Stream"), "java.util.stream.Stream.empty()"),
];

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let is_returned = match node.parent()?.kind() {
        Kind::ReturnStatement => true,
        Kind::LambdaExpression => !may_be_statement(node),
        _ => false,
    };
    let callable = node.node(shop.place(node).callable.filter(|_| is_returned)?);
    // A lambda's result type is not known, but the type of what it returns now must fit it.
    let is_lambda = callable.kind() == Kind::LambdaExpression;
    let result = shop.ty(if is_lambda { node } else { callable });
    match (result, result.unboxed()) {
        (_, Some(Primitive::Boolean)) => {
            shop.replace_with_value((TrueReturns, ReturnTrue), node, "true", &Type::BOOLEAN);
            shop.replace_with_value((FalseReturns, ReturnFalse), node, "false", &Type::BOOLEAN);
            if !is_compound_test(node) && !shop.types.is_constant(node) && *shop.ty(node) == Type::BOOLEAN {
                negate(shop, node, ReturnValues);
            }
        }
        (_, Some(primitive)) => {
            let operator = if result.is_reference() { EmptyReturns } else { PrimitiveReturns };
            shop.replace_with_value((operator, ReturnZero), node, zero(primitive), &Type::Primitive(primitive));
            other_number(shop, node, result);
        }
        (Type::Class(id, _), _)
            if let Some((_, empty)) = EMPTY_VALUES.iter().find(|row| row.0 == *id)
                && (!is_lambda || result.is_string()) =>
        {
            shop.replace_with_value((EmptyReturns, ReturnEmpty), node, empty, result);
        }
        _ if result.is_reference() && !is_lambda && !promises_non_null(callable) => {
            shop.replace_with_value((NullReturns, ReturnNull), node, "null", &Type::Null);
        }
        _ => {}
    }
    Some(())
}

/// Unlike zero, this differs from the original for every value.
fn other_number<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>, result: &Type) {
    if shop.types.is_constant(node) || shop.ty(node) != result {
        return;
    }
    let value = Code::node(node);
    let code = match result.primitive() {
        Some(Primitive::Int) => {
            value.followed_by(" == 0", Precedence::Equality).around("", " ? 1 : 0", Precedence::Conditional)
        }
        Some(Primitive::Long) => value.followed_by(" + 1", Precedence::Additive),
        Some(Primitive::Float | Primitive::Double) => value.followed_by(" + 1", Precedence::Additive).prefixed("-"),
        _ => return,
    };
    shop.replace((ReturnValues, ReturnOther), node, code, true);
}

fn promises_non_null(method: Node) -> bool {
    let annotations = method.child(Kind::Modifiers).into_iter().flat_map(Node::named_children);
    annotations
        .filter_map(|annotation| name_parts(annotation.field(Field::Name)?).last())
        .any(|name| matches!(name, "NotNull" | "NonNull" | "Nonnull"))
}
