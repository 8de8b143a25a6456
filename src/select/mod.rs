//! Which mutants to run, and in which order: spreading, thresholds and budgets.

mod budget;
mod spread;
#[cfg(test)]
mod tests;
mod utility;

pub use budget::{Budget, Share};
pub(crate) use spread::{Candidate, Standing, Survivor, greedy_order, marginal_values, priority_order};
pub use utility::Utility;

/// How much of a ranking to run. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Mutants of lower utility are left out.
    pub min_utility: Option<Utility>,
    /// The most to spend on those that remain.
    pub budget: Option<Budget>,
}

impl Selection {
    /// How many mutants to take from the top of a ranking with these utilities.
    ///
    /// A share is of the count before the threshold. A time budget is kept by whoever runs the mutants.
    pub(crate) fn count(&self, utilities: impl ExactSizeIterator<Item = Utility>) -> usize {
        let allowed = self.budget.and_then(|budget| budget.limit(utilities.len())).unwrap_or(usize::MAX);
        utilities.take(allowed).take_while(|&utility| self.min_utility.is_none_or(|least| utility >= least)).count()
    }
}
