//! Tells an execution which of its survivors the report will show first.

use super::Plan;
use crate::Result;
use crate::execute::Podium;
use crate::model::Target;
use crate::rank::{self, Undetected};
use crate::select::{self, Survivor};

/// As many as the text report shows by default.
const CONFIRMED: usize = 10;

impl Plan {
    /// The podium for jobs that are the mutants at the sorted `positions`. Accepted survivors are not shown.
    pub(super) fn podium(&self, positions: &[usize]) -> Result<Podium> {
        let all = positions.iter().map(|&position| Undetected { position, covered: true });
        let mut scored = rank::scored(&self.ranking, &self.model, Target::Survivor, all)?;
        scored.sort_unstable_by_key(|&(position, _)| position);
        let (accepted, spreading, seed) =
            (self.accepted.clone(), self.model.policy().survivor_spreading, self.ranking.seed);
        Ok(Podium::new(move |jobs| {
            let (jobs, survivors): (Vec<usize>, Vec<Survivor>) = jobs.iter().map(|&job| (job, scored[job].1)).unzip();
            let order = select::priority_order(&survivors, spreading, seed).into_iter();
            order
                .filter(|&at| !accepted.contains(&survivors[at].candidate.id))
                .take(CONFIRMED)
                .map(|at| jobs[at])
                .collect()
        }))
    }
}
