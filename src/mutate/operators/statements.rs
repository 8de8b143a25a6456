//! Operators that remove a statement, or its effect on a field.

use super::{Rule, Workshop, zero};
use crate::java::written::has_modifier;
use crate::java::{Field, Kind, Node, Type};
use crate::mutate::Operator::*;
use crate::mutate::TypeMutant::*;
use crate::mutate::code::Code;
use crate::mutate::shape::{first_child, has_parent, is_switch_value, statements};

pub(super) fn delete<'t>(shop: &mut Workshop<'_, 't>, rule: Rule, statement: Node<'t>) {
    let in_list = [Kind::Block, Kind::ConstructorBody, Kind::SwitchBlockStatementGroup];
    let text = if in_list.into_iter().any(|kind| has_parent(statement, kind)) { "" } else { "{}" };
    if shop.place(statement).can_drop() {
        shop.rewrite(rule, statement, [statement; 2], Code::text(text));
    }
}

pub(super) fn delete_expression<'t>(shop: &mut Workshop<'_, 't>, statement: Node<'t>) -> Option<()> {
    let expression = first_child(statement).filter(|_| !is_switch_value(statement))?;
    let rule = match expression.kind() {
        // Most calls whose result nobody reads have none.
        Kind::MethodInvocation if matches!(shop.ty(expression), Type::Void | Type::Unknown) => {
            (VoidMethodCalls, DeleteCall)
        }
        Kind::MethodInvocation => (NonVoidMethodCalls, DeleteCall),
        Kind::ObjectCreationExpression => (ConstructorCalls, DeleteCall),
        Kind::UpdateExpression => (RemoveIncrements, DropIncrement),
        Kind::AssignmentExpression if shop.types.is_field(first_child(expression)?) => {
            (MemberVariable, DeleteFieldAssignment)
        }
        Kind::AssignmentExpression => (StatementDeletion, DeleteAssignment),
        _ => return None,
    };
    delete(shop, rule, statement);
    Some(())
}

/// An initializer or the assignment of a final field cannot be removed, but it can store the default value.
pub(super) fn reset_field<'t>(shop: &mut Workshop<'_, 't>, value: Node<'t>) -> Option<()> {
    let holder = value.parent()?;
    let stores_field = match holder.kind() {
        Kind::AssignmentExpression => {
            let target = first_child(holder)?;
            target != value && shop.types.is_field(target) && shop.types.is_final(target)
        }
        Kind::VariableDeclarator => {
            has_parent(holder, Kind::FieldDeclaration) && !has_modifier(holder.parent()?, "static")
        }
        _ => false,
    };
    if stores_field {
        let ty = shop.ty(holder);
        let (text, ty) = ty.primitive().map_or(("null", &Type::Null), |primitive| (zero(primitive), ty));
        shop.replace_with_value((MemberVariable, DeleteFieldAssignment), value, text, ty);
    }
    Some(())
}

/// Removes the jump that ends an `if` without `else`, where the code is certain to have somewhere else to go.
pub(super) fn delete_jump<'t>(shop: &mut Workshop<'_, 't>, jump: Node<'t>) -> Option<()> {
    let block =
        jump.parent().filter(|block| block.kind() == Kind::Block && block.role() == Some(Field::Consequence))?;
    let branch = block.parent()?;
    // Removing the only statement of a branch is what remove-conditionals does.
    let is_safe = branch.field(Field::Alternative).is_none()
        && statements(block).nth(1).is_some()
        && shop.place(branch).can_drop()
        && !shop.types.is_constant(branch.field(Field::Condition)?)
        && (jump.kind() != Kind::BreakStatement || first_child(jump).is_none() && can_end_by_itself(shop, jump));
    is_safe.then(|| delete(shop, (StatementDeletion, DeleteJump), jump))
}

/// Whether the loop that a `break` leaves has a way out without it.
fn can_end_by_itself(shop: &Workshop, jump: Node) -> bool {
    shop.place(jump).breakable.map(|id| jump.node(id)).is_some_and(|left| match left.kind() {
        Kind::EnhancedForStatement => true,
        Kind::WhileStatement | Kind::ForStatement => {
            left.field(Field::Condition).is_some_and(|condition| !shop.types.is_constant(condition))
        }
        _ => false,
    })
}
