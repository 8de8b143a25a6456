//! Templates for code that is nearly right: another variable, constant, operator or overload.

use super::site::{Edit, Site, Value};
use crate::java::{Callee, Field, Kind, Node, Primitive, Type};

/// How many other variables, and how many other constants or added arguments, are tried in one place.
const VARIABLES: usize = 4;
const CONSTANTS: usize = 10;

/// The operators in each set bind alike, so one can stand for another without parentheses.
const OPERATORS: [&[&str]; 3] = [&["<", "<=", ">", ">=", "==", "!="], &["*", "/", "%"], &["<<", ">>", ">>>"]];

type Template = fn(&Site<'_, '_>, Node<'_>) -> Option<Vec<Edit>>;

pub(super) fn edits(site: &Site<'_, '_>) -> Vec<Edit> {
    let templates: [Template; 6] =
        [other_constant, other_variable, other_operator, added_argument, off_by_one, wider_arithmetic];
    let lists = site.expressions().flat_map(|node| templates.into_iter().filter_map(move |it| it(site, node)));
    // Each template gives its likeliest change first.
    let in_order = |(edit, above): (Edit, u8)| Edit { promise: edit.promise - f32::from(above) / 100.0, ..edit };
    lists.flat_map(|edits| edits.into_iter().zip(0..).map(in_order)).collect()
}

fn other_constant(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    let (name, ty) = (node.field(Field::Field)?, site.types.qualifier(node.field(Field::Object)?)?);
    let constants = Some(site.types.enum_constants(ty)).filter(|_| site.types.type_of(node) == ty)?;
    let others = constants.iter().filter(|other| ***other != *name.text() && other.is_ascii());
    Some(others.take(CONSTANTS).map(|other| Edit::of(name, other.to_string(), 0.9)).collect())
}

fn other_variable(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    let parent = node.parent().filter(|_| node.kind() == Kind::Identifier)?;
    let is_written = parent.kind() == Kind::UpdateExpression
        || parent.kind() == Kind::AssignmentExpression && node.role() == Some(Field::Left);
    let others = site.variables.iter().filter(|it| it.code != node.text() && it.ty == *site.types.type_of(node));
    (!is_written).then(|| others.take(VARIABLES).map(|other| Edit::of(node, other.code.clone(), 0.6)).collect())
}

fn other_operator(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    let (left, operator, right) = operands(node)?;
    let others = OPERATORS.into_iter().find(|set| set.contains(&operator.text()))?.iter();
    let [left, right] = [left, right].map(|operand| site.types.type_of(operand));
    let fitting = others.filter(|&&other| other != operator.text() && site.types.binary(left, other, right).is_some());
    Some(fitting.map(|other| Edit::of(operator, (*other).to_owned(), 0.7)).collect())
}

/// Calls an overload that takes one more argument.
fn added_argument(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    let (types, list) = (site.types, node.field(Field::Arguments)?);
    let (result, thrown) = (types.type_of(node), types.throws(node)?);
    let callee = match (node.kind(), node.field(Field::Name), node.field(Field::Object)) {
        (Kind::ObjectCreationExpression, ..) => Callee::Constructor(result),
        (_, Some(name), Some(object)) => {
            Callee::Method(types.qualifier(object).unwrap_or(types.type_of(object)), name.text())
        }
        (_, name, _) => Callee::Own(node, name?.text()),
    };
    let given = Vec::from_iter(list.named_children().map(|argument| types.type_of(argument).clone()));
    let fits = |value: &Value| {
        types.call(callee, &[&given[..], std::slice::from_ref(&value.ty)].concat()) == Some((result.clone(), thrown))
    };
    // A method that takes any number of arguments would take every value.
    if fits(&Value { code: String::new(), ty: Type::Null }) && fits(&Value { code: String::new(), ty: Type::BOOLEAN }) {
        return None;
    }
    let truths = ["true", "false"].map(|code| Value { code: code.to_owned(), ty: Type::BOOLEAN });
    let variables = site.variables.iter().filter(|&value| fits(value)).take(VARIABLES).cloned();
    let constants = site.enum_constants().chain(truths).filter(fits).take(CONSTANTS);
    let (open, comma) = (list.text().strip_suffix(')')?, if given.is_empty() { "" } else { ", " });
    let longer = |value: Value| Edit::of(list, format!("{open}{comma}{})", value.code), 0.8);
    Some(variables.chain(constants).map(longer).collect())
}

/// Adds or subtracts 1 where an `int` is passed, stored, returned or used as an index.
fn off_by_one(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    use Kind::*;
    let is_used = match node.parent()?.kind() {
        ArgumentList | ReturnStatement | VariableDeclarator | DimensionsExpr | ArrayAccess => true,
        parent => parent == AssignmentExpression && node.role() == Some(Field::Right),
    };
    let is_term = match operands(node) {
        Some((_, operator, right)) => ["+", "-", "*", "/", "%"].contains(&operator.text()) && right.text() != "1",
        None => matches!(node.kind(), Identifier | FieldAccess | MethodInvocation | ArrayAccess),
    };
    (is_used && is_term && *site.types.type_of(node) == Type::INT)
        .then(|| ["+", "-"].map(|sign| Edit::of(node, format!("{} {sign} 1", node.text()), 0.5)).into())
}

/// Computes as a `long` or a `double` what is stored or returned as one.
fn wider_arithmetic(site: &Site<'_, '_>, node: Node<'_>) -> Option<Vec<Edit>> {
    let parent = node.parent()?;
    let wanted = match parent.kind() {
        Kind::ReturnStatement => site.result()?,
        Kind::VariableDeclarator => site.types.type_of(parent),
        _ => return None,
    };
    let wanted = wanted.primitive().filter(|wanted| matches!(wanted, Primitive::Long | Primitive::Double))?;
    operands(node)
        .filter(|it| ["+", "-", "*", "/"].contains(&it.1.text()) && *site.types.type_of(node) == Type::INT)?;
    Some(vec![Edit::of(node, format!("({}) {}", wanted.keyword(), node.text()), 0.9)])
}

fn operands(node: Node<'_>) -> Option<(Node<'_>, Node<'_>, Node<'_>)> {
    let operator = node.field(Field::Operator).filter(|_| node.kind() == Kind::BinaryExpression)?;
    Some((node.field(Field::Left)?, operator, node.field(Field::Right)?))
}
