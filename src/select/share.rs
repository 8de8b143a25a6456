//! Shares a budget out among methods: by their risk, and by what one more of their mutants adds.

use super::{Candidate, RankKey, marginal_values};
use crate::model::Policy;

/// The method that holds a candidate. Unlike in a locus, the methods of an anonymous class are part of the one around them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Holder {
    /// Tells it from the others of its file.
    pub method: u64,
    pub log_risk: f32,
}

/// A mutant's place within its method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    /// Its marginal value.
    pub value: f32,
    /// How many mutants of the method rank above it, and how many the method has.
    pub above: usize,
    pub of: usize,
}

/// The turn of each of one file's candidates.
pub(crate) fn turns(candidates: &[Candidate], holders: &[Holder], policy: Policy, seed: u64) -> Vec<Turn> {
    let values = marginal_values(candidates, policy.spreading, seed);
    let key = |at: usize| (holders[at].method, RankKey::new(values[at], candidates[at].id, seed), at);
    let mut order = Vec::from_iter((0..candidates.len()).map(key));
    order.sort_unstable();
    let mut turns = vec![Turn::default(); candidates.len()];
    for method in order.chunk_by(|a, b| a.0 == b.0) {
        for (above, &(.., at)) in method.iter().enumerate() {
            turns[at] = Turn { value: values[at], above, of: method.len() };
        }
    }
    turns
}

/// The logarithm of each candidate's worth across a project.
///
/// It is its method's risk, times the chance that the mutant is the first to reveal a fault there. That chance never
/// rises within a method, so sorting by these values gives each next mutant to the method where it adds the most.
pub(crate) fn shared_values(candidates: &[Candidate], holders: &[Holder], policy: Policy, seed: u64) -> Vec<f32> {
    let value = |(turn, it): (Turn, &Holder)| it.log_risk + policy.returns.log_chance(turn.value, turn.above, turn.of);
    turns(candidates, holders, policy, seed).into_iter().zip(holders).map(value).collect()
}
