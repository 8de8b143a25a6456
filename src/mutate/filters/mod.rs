//! The reasons to drop a mutant, other than another mutant giving the same program.

mod equivalent;
mod regions;

use super::operators::{Proposal, Workshop};
use super::shape::{Binary, Precedence, with_parentheses};
use super::{Config, Filter, TypeMutant};
use crate::java::Primitive;
pub(super) use regions::Regions;

/// The first enabled filter that drops `proposal`.
pub(super) fn reason(proposal: &Proposal, shop: &Workshop, regions: &Regions, config: &Config) -> Option<Filter> {
    let applies = |filter: &Filter| match filter {
        Filter::Equivalent => equivalent::is_plain(proposal, shop),
        Filter::Duplicate => repeats_boundary(proposal, shop).is_some(),
        _ => regions.holds(proposal.node, *filter),
    };
    config.filters.iter().copied().find(applies)
}

/// On whole numbers `a < 5` to `a < 6` is the same change as `a < 5` to `a <= 5`.
fn repeats_boundary(proposal: &Proposal, shop: &Workshop) -> Option<()> {
    let step_is_up = match proposal.kind {
        TypeMutant::ZeroToOne | TypeMutant::ConstantUp => true,
        TypeMutant::OneToZero | TypeMutant::ConstantDown => false,
        _ => return None,
    };
    let constant = with_parentheses(proposal.node);
    let comparison =
        Binary::of(constant.parent()?).filter(|user| Precedence::of(user.node) == Precedence::Relational)?;
    let is_whole = |side| shop.types.type_of(side).numeric().is_some_and(|primitive| primitive <= Primitive::Long);
    let boundary_is_up = matches!(comparison.operator(), "<" | ">=") == (comparison.right == constant);
    (is_whole(comparison.left) && is_whole(comparison.right) && step_is_up == boundary_is_up).then_some(())
}
