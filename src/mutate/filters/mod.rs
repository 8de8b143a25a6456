//! The reasons to drop a mutant, except that another mutant has the very same text.

mod equivalent;
mod redundant;
mod regions;
mod same_as_default;
mod telemetry;

use super::operators::{Proposal, Workshop};
use super::{Config, Filter};
pub(super) use regions::Regions;

/// The first enabled filter that drops `proposal`.
pub(super) fn reason(proposal: &Proposal, shop: &Workshop, regions: &Regions, config: &Config) -> Option<Filter> {
    let applies = |filter: &Filter| match filter {
        Filter::Equivalent => equivalent::is_plain(proposal, shop, regions),
        Filter::SameAsDefault => same_as_default::holds(proposal, shop),
        Filter::Duplicate => {
            redundant::covered_by(proposal, shop).is_some_and(|other| config.operators.contains(&other))
        }
        _ => regions.holds(proposal.node, *filter),
    };
    config.filters.iter().copied().find(applies)
}
