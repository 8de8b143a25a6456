//! Which mutants to run, and in which order: spreading, thresholds, budgets, samples and shards.

pub(crate) mod adaptive;
mod budget;
mod completeness;
mod sample;
mod shard;
mod share;
mod spread;
#[cfg(test)]
mod tests;
mod utility;

use std::num::NonZeroUsize;

use crate::mutate::MutantId;
pub use budget::{Budget, Share};
pub(crate) use completeness::Forecast;
pub use completeness::{Completeness, Outlook, Prospect};
pub use sample::Estimate;
pub use shard::{Shard, ShardChoice};
pub(crate) use share::{Holder, Turn, shared_values, turns};
pub(crate) use spread::{Candidate, RankKey, Survivor, greedy_order, marginal_values, priority_order};
pub use utility::Utility;

/// How much of a ranking to run. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Mutants of lower utility are left out.
    pub min_utility: Option<Utility>,
    /// Sets the threshold that is expected to reach this. It needs a model with a table of expectations.
    pub completeness: Option<Completeness>,
    /// The most to spend on those that remain.
    pub budget: Option<Budget>,
    /// Take this many at random, in place of a threshold and a budget of mutants.
    pub sample: Option<NonZeroUsize>,
    /// Run only this part of what is chosen.
    pub shard: Option<Shard>,
}

impl Selection {
    /// The positions, in order, of the `candidates` that all shards together run. The candidates are best first.
    pub(crate) fn choose(&self, candidates: &[(MutantId, Utility)], seed: u64) -> Vec<usize> {
        match self.sample {
            Some(size) => sample::draw(candidates.iter().map(|&(id, _)| id), size.get(), seed),
            None => (0..self.count(candidates.iter().map(|&(_, utility)| utility))).collect(),
        }
    }

    /// How many mutants to take from the top of a ranking with these utilities.
    ///
    /// A share is of the count before the threshold. A time budget is kept by whoever runs the mutants.
    pub(crate) fn count(&self, utilities: impl ExactSizeIterator<Item = Utility>) -> usize {
        let allowed = self.budget.and_then(|budget| budget.limit(utilities.len())).unwrap_or(usize::MAX);
        utilities.take(allowed).take_while(|&utility| self.min_utility.is_none_or(|least| utility >= least)).count()
    }
}
