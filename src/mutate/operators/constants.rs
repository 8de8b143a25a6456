//! Operators on literals and on uses of named constants.

use super::Workshop;
use crate::java::{Field, Kind, Node, Primitive, Type};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::{self, *};
use crate::mutate::code::Code;
use crate::mutate::shape::{Binary, Precedence, has_parent, integer, last_name, number, operator, with_parentheses};

/// A number with a minus sign counts as one literal.
pub(super) fn is_negative_literal(node: Node) -> bool {
    node.kind() == Kind::UnaryExpression
        && operator(node) == "-"
        && node.field(Field::Operand).is_some_and(|operand| operand.kind().is_literal() && number(operand).is_some())
}

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    if !shop.types.is_constant(node) || node.parent().is_some_and(is_negative_literal) {
        return None;
    }
    let mut inline = |kind, text: &'static str| shop.replace((InlineConstant, kind), node, Code::text(text), true);
    match node.kind() {
        Kind::True => inline(FlipBoolean, "false"),
        Kind::False => inline(FlipBoolean, "true"),
        Kind::CharacterLiteral => {
            shop.replace((InlineConstant, ChangeChar), node, Code::text(next_char(node.text())), true)
        }
        Kind::StringLiteral => {
            let text = if node.text() == "\"\"" { "\"mutant\"" } else { "\"\"" };
            shop.replace((ConstantReplacement, ChangeString), node, Code::text(text), true);
        }
        Kind::Identifier | Kind::FieldAccess => named_constant(shop, node),
        kind if kind.is_literal() || is_negative_literal(node) => match shop.ty(node).primitive()? {
            Primitive::Float => floating(shop, node, ["0.0f", "1.0f"]),
            Primitive::Double => floating(shop, node, ["0.0", "1.0"]),
            primitive => whole_number(shop, node, primitive == Primitive::Long)?,
        },
        _ => {}
    }
    Some(())
}

fn next_char(literal: &str) -> String {
    match literal.as_bytes() {
        [_, c @ b' '..=b'}', _] if !matches!(c + 1, b'\'' | b'\\') => format!("'{}'", char::from(c + 1)),
        _ => "'a'".to_owned(),
    }
}

fn floating<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>, [zero, one]: [&'static str; 2]) {
    let (kind, text) = match number(node) {
        Some(0.0) => (ZeroToOne, one),
        Some(1.0) => (OneToZero, zero),
        _ => (ConstantOther, one),
    };
    shop.replace((InlineConstant, kind), node, Code::text(text), true);
}

fn whole_number<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>, is_long: bool) -> Option<()> {
    let negated = node.field(Field::Operand);
    let (magnitude, radix) = integer(negated.unwrap_or(node))?;
    let value = if negated.is_some() { -i128::from(magnitude) } else { i128::from(magnitude) };
    let is_narrowed = shop.place(node).is_narrowed;
    let bits = if is_long { 64 } else { 32 } - u32::from(radix == 10);
    let largest = if is_narrowed { i8::MAX.into() } else { (1_i128 << bits) - 1 };
    let first: (i128, TypeMutant) = match value {
        0 => (1, ZeroToOne),
        1 => (0, OneToZero),
        -1 => (1, ConstantOther),
        _ if value < largest => (value + 1, ConstantUp),
        _ => (value - 1, ConstantDown),
    };
    // Elsewhere -1 is mostly an index, which any test that gets there notices.
    let is_compared = with_parentheses(node).parent().and_then(Binary::of).is_some_and(Binary::is_comparison);
    let second = match value {
        _ if has_parent(node, Kind::ArrayInitializer) => None,
        0 => is_compared.then_some((-1, ConstantDown)),
        1 | -1 => Some((value + 1, ConstantUp)),
        _ => (value > 0 && value < largest).then_some((value - 1, ConstantDown)),
    };
    for (operator, (new, kind)) in
        [(InlineConstant, first)].into_iter().chain(second.map(|new| (ConstantReplacement, new)))
    {
        let (sign, magnitude, suffix) = (if new < 0 { "-" } else { "" }, new.abs(), if is_long { "L" } else { "" });
        let text = match radix {
            16 => format!("{sign}0x{magnitude:X}{suffix}"),
            8 => format!("{sign}0{magnitude:o}{suffix}"),
            2 => format!("{sign}0b{magnitude:b}{suffix}"),
            _ => format!("{sign}{magnitude}{suffix}"),
        };
        shop.replace((operator, kind), node, Code::text(text), true);
    }
    Some(())
}

/// A constant's declaration is left alone, so its uses are changed instead.
fn named_constant<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) {
    if !shop.types.is_field(node) || shop.place(node).is_narrowed {
        return;
    }
    match shop.ty(node) {
        Type::Primitive(Primitive::Int | Primitive::Long | Primitive::Float | Primitive::Double) => {
            let code = Code::node(node).followed_by(" + 1", Precedence::Additive);
            shop.replace((ConstantReplacement, ConstantUp), node, code, true);
        }
        ty if ty.is_string() => shop.replace_with_value((ConstantReplacement, ChangeString), node, "\"\"", ty),
        _ => {}
    }
}

/// Takes the constant before this one, or for the first the one after it.
pub(super) fn other_enum_constant<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let constants = shop.types.is_field(node).then(|| shop.types.enum_constants(shop.ty(node)))?;
    let position = constants.iter().position(|constant| **constant == *last_name(node))?;
    let other = constants.get(position.checked_sub(1).unwrap_or(1)).filter(|other| other.is_ascii())?;
    let (name, new) = (node.field(Field::Field), Code::text(other.to_string()));
    let code = match name {
        Some(name) => {
            (shop.types.qualifier(node.field(Field::Object)?)? == shop.ty(node)).then_some(())?;
            Code::rewritten(node, node, [(name, new)])
        }
        // A static import may name only this one, and a constant cannot name a later one.
        None => {
            let declaration = node.node(shop.types.declaration(node)?);
            let body = declaration.parent().filter(|_| declaration.kind() == Kind::EnumConstant)?;
            body.child(Kind::EnumBodyDeclarations).filter(|members| members.contains(node)).map(|_| new)?
        }
    };
    shop.replace((EnumConstant, ConstantOther), node, code, false);
    Some(())
}
