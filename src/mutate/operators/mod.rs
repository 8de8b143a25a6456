//! The operators, by the kind of node that they change. They propose; filters decide.

mod binary;
mod calls;
mod chains;
mod constants;
mod mix_ups;
mod returns;
mod statements;
mod switches;
mod values;

use super::code::Code;
use super::fingerprint::Fingerprints;
use super::hazards::{Hazards, Place};
use super::shape::{Binary, has_parent, may_be_statement};
use super::{Operator, TypeMutant};
use crate::java::{FileTypes, Kind, Node, Primitive, Type};

/// Inside an expression of more tokens, only operators are replaced. Copying the operands of each link of a long
/// chain would take quadratic space.
pub(super) const MAX_TOKENS: u32 = 300;

/// A change that an operator wants to make.
#[derive(Clone)]
pub(super) struct Proposal<'t> {
    pub operator: Operator,
    pub kind: TypeMutant,
    /// The expression or statement that changes.
    pub node: Node<'t>,
    /// The replaced text goes from `first` to `last`.
    pub first: Node<'t>,
    pub last: Node<'t>,
    pub code: Code<'t>,
    pub keeps_type: bool,
}

/// What an operator is doing, as reports and features name it.
type Rule = (Operator, TypeMutant);

/// What operators know about a file, and where they leave their proposals.
pub(super) struct Workshop<'w, 't> {
    pub types: &'w FileTypes<'w>,
    pub prints: &'w Fingerprints,
    pub hazards: Hazards,
    /// Whether any of the `mix-ups` is on. They take longer to propose than the others.
    pub mixes_up: bool,
    pub proposals: Vec<Proposal<'t>>,
}

impl<'w, 't> Workshop<'w, 't> {
    /// Applies every operator that fits `node`.
    pub(crate) fn visit(&mut self, node: Node<'t>) {
        if self.place(node).is_frozen {
            return;
        }
        match node.kind() {
            Kind::BinaryExpression | Kind::AssignmentExpression => binary::mutate(self, node),
            Kind::MethodInvocation | Kind::ObjectCreationExpression => calls::mutate(self, node),
            Kind::ArgumentList => calls::shuffle_arguments(self, node),
            Kind::UnaryExpression => values::remove_unary(self, node),
            Kind::UpdateExpression => values::mutate_increment(self, node),
            Kind::ExpressionStatement => statements::delete_expression(self, node),
            Kind::BreakStatement | Kind::ContinueStatement | Kind::ReturnStatement | Kind::ThrowStatement => {
                statements::delete_jump(self, node)
            }
            Kind::SwitchExpression => switches::mutate(self, node),
            _ => None,
        };
        if node.is_expression() {
            constants::mutate(self, node);
            constants::other_enum_constant(self, node);
            chains::drop_step(self, node);
            if self.mixes_up {
                mix_ups::other_variable(self, node);
                mix_ups::sibling_method(self, node);
            }
            values::mutate_condition(self, node);
            values::insert_absolute_value(self, node);
            values::insert_unary(self, node);
            returns::mutate(self, node);
            statements::reset_field(self, node);
        }
    }

    fn ty(&self, node: Node) -> &'w Type {
        self.types.type_of(node)
    }

    fn place(&self, node: Node) -> Place {
        self.hazards.at(node)
    }

    /// Replaces nodes that are not one expression.
    fn rewrite(&mut self, (operator, kind): Rule, node: Node<'t>, [first, last]: [Node<'t>; 2], code: Code<'t>) {
        self.proposals.push(Proposal { operator, kind, node, first, last, code, keeps_type: false });
    }

    /// Replaces an expression. `same_type` says that both have one type, which is primitive or `String`.
    fn replace(&mut self, (operator, kind): Rule, node: Node<'t>, code: Code<'t>, same_type: bool) {
        let place = self.place(node);
        // These two take care that a narrowed constant still fits.
        if place.is_narrowed && !matches!(operator, Operator::InlineConstant | Operator::ConstantReplacement) {
            return;
        }
        let code = code.fitted_to(node);
        if self.is_huge(node) {
            if let Some((binary, code)) =
                Binary::of(node).and_then(|binary| Some((binary, code.only_operator(binary)?)))
            {
                return self.rewrite((operator, kind), node, [binary.token; 2], code);
            } else if node
                .parent()
                .is_some_and(|parent| parent.is_expression() && !parent.parent().is_some_and(Node::is_statement))
                || has_parent(node, Kind::ArgumentList)
            {
                return;
            }
        }
        let keeps_type = same_type && !place.binds && !place.is_narrowed && !may_be_statement(node);
        self.proposals.push(Proposal { operator, kind, node, first: node, last: node, code, keeps_type });
    }

    pub(crate) fn is_huge(&self, node: Node) -> bool {
        self.prints.of(node).tokens > MAX_TOKENS
    }

    /// Replaces an expression with a fixed value of type `ty`.
    fn replace_with_value(&mut self, rule: Rule, node: Node<'t>, value: &'static str, ty: &Type) {
        let place = self.place(node);
        if place.can_drop() && !place.decides_loop {
            self.replace(rule, node, Code::text(value), ty.is_primitive_or_string() && self.ty(node) == ty);
        }
    }

    /// Replaces an expression with one of its parts.
    fn replace_with_part(&mut self, rule: Rule, node: Node<'t>, part: Node<'t>) {
        let place = self.place(node);
        if place.can_drop() && !(place.decides_loop && self.types.is_constant(part)) {
            let same_type = self.ty(node).is_primitive_or_string() && self.ty(node) == self.ty(part);
            self.replace(rule, node, Code::node(part.unparenthesized()), same_type);
        }
    }
}

/// Zero or `false`, with exactly this type.
fn zero(primitive: Primitive) -> &'static str {
    ["false", "(byte) 0", "(short) 0", "'\\0'", "0", "0L", "0.0f", "0.0"][primitive as usize]
}
