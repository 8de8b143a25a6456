//! Operators on calls and object creations whose value is used, and on argument lists.

use smallvec::SmallVec;

use super::{Workshop, zero};
use crate::java::{Field, Kind, Node, Type};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{arguments, has_parent, may_be_statement, operator};

pub(super) fn mutate<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let ty = shop.ty(node);
    if may_be_statement(node) {
        if *ty == Type::Void && has_parent(node, Kind::LambdaExpression) && shop.place(node).can_drop() {
            shop.rewrite((VoidMethodCalls, DeleteCall), node, [node; 2], Code::text("{}"));
        }
        return None;
    }
    let is_creation = node.kind() == Kind::ObjectCreationExpression;
    if let Some(primitive) = ty.primitive() {
        shop.replace_with_value((NonVoidMethodCalls, CallToDefault), node, zero(primitive), ty);
    } else if accepts_null(shop, node) {
        let rule = if is_creation { (ConstructorCalls, NewToNull) } else { (NonVoidMethodCalls, CallToDefault) };
        shop.replace_with_value(rule, node, "null", &Type::Null);
    }
    if !is_creation && ty.is_known() {
        let argument = arguments(node).filter(|argument| shop.ty(*argument) == ty).last();
        let receiver = node.field(Field::Object).filter(|receiver| shop.ty(*receiver) == ty);
        let (part, kind) =
            receiver.map(|part| (part, CallToReceiver)).or(argument.map(|part| (part, CallToArgument)))?;
        shop.replace_with_part((ArgumentPropagation, kind), node, part);
    }
    Some(())
}

/// Whether `null` compiles in place of `node`. A box may be on its way to a primitive.
fn accepts_null(shop: &Workshop, node: Node) -> bool {
    let is_object = |node: Node| shop.ty(node).is_reference() && shop.ty(node).unboxed().is_none();
    let Some(parent) = node.parent().filter(|_| is_object(node)) else { return false };
    match parent.kind() {
        Kind::VariableDeclarator => {
            parent.parent().and_then(|list| list.field(Field::Type)).is_some_and(|ty| ty.text() != "var")
        }
        Kind::AssignmentExpression => operator(parent) == "=",
        Kind::TernaryExpression => parent.named_children().skip(1).all(is_object),
        Kind::ReturnStatement | Kind::ArrayInitializer => true,
        // A generic method infers its result from its arguments, and then nothing can be called on that.
        Kind::ArgumentList => parent.parent().is_some_and(|call| {
            let result_matters = call.role() == Some(Field::Object) || has_parent(call, Kind::EnhancedForStatement);
            shop.types.is_sole_overload(call) && !result_matters
        }),
        _ => false,
    }
}

/// Swaps the first two arguments that have the same type, preferring neighbours.
pub(super) fn shuffle_arguments<'t>(shop: &mut Workshop<'_, 't>, list: Node<'t>) -> Option<()> {
    if shop.is_huge(list) || !shop.place(list).can_drop() {
        return None;
    }
    let all: SmallVec<[Node; 8]> = list.named_children().collect();
    let mut pairs = (1..all.len()).flat_map(|distance| all.iter().zip(&all[distance..]));
    let (&a, &b) = pairs.find(|(a, b)| shop.ty(**a) == shop.ty(**b) && shop.ty(**a).is_known())?;
    let code = Code::rewritten(list, list, [(a, Code::node(b)), (b, Code::node(a))]);
    shop.rewrite((ArgumentShuffle, SwapArguments), list.parent()?, [list; 2], code);
    Some(())
}
