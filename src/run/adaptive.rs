//! Runs a plan with [adaptive](crate::select::adaptive) selection.

use super::Plan;
use super::queue::AdaptiveBudget;
use crate::execute::{self, Event, Execution, NotRun, Status};
use crate::model::Target;
use crate::rank::{self, Undetected};
use crate::select::adaptive::{Offer, Reach};
use crate::select::{Selection, Survivor};
use crate::{Error, Result};

/// What the logarithm of its priority loses if a mutant is only in reach of a diff, so that the diff's own go first.
const INDIRECT_DISCOUNT: f32 = 30.0;

impl Plan {
    /// Has the run spend a share or a count on the mutants that it finds likeliest to survive for their cost, among all above
    /// the threshold. Which those are depends on how long tests take. A time is always spent that way.
    pub(crate) fn adapt(&mut self) -> Result<()> {
        if self.selection.shard.is_some() && self.deadline.is_none() {
            let cause = "--adaptive cannot be used with --shard: shards must agree beforehand on the mutants";
            return Err(Error::input(cause, "Leave out one of the two, or make the budget a time."));
        }
        if self.selection.sample.is_some() {
            return Err(Error::input("--adaptive cannot be used with --sample", "Leave out one of the two."));
        }
        self.extent.adaptive = true;
        Ok(())
    }

    pub(super) fn is_adaptive(&self) -> bool {
        !self.extent.recheck && (self.extent.adaptive || self.deadline.is_some() && self.selection.sample.is_none())
    }

    /// Gives the positions of the mutants that it chose, with their execution.
    pub(super) fn execute_adaptively(
        &mut self,
        options: &execute::Options,
        observe: &(dyn Fn(Event) + Sync),
    ) -> Result<(Vec<usize>, Execution)> {
        let most = self.to_execute().len();
        if self.deadline.is_none() {
            self.ranking.select(Selection { budget: None, ..self.selection });
        }
        let open = self.to_execute().into_iter().map(|position| Undetected { position, covered: true });
        let mut scored = rank::scored(&self.ranking, &self.model, [Target::Killable, Target::Survivor], open)?;
        scored.sort_by_key(|&(position, _)| position);
        let offer = |(position, [Survivor { file, candidate, .. }, listed]): (usize, [Survivor; 2])| {
            let priority =
                listed.candidate.score - if self.ranking.mutants[position].indirect { INDIRECT_DISCOUNT } else { 0.0 };
            (position, Offer { file, candidate, priority, reach: Reach::default() })
        };
        let (open, offers): (Vec<usize>, _) = scored.into_iter().map(offer).unzip();
        let budget = AdaptiveBudget { offers, most: self.deadline.is_none().then_some(most), seed: self.ranking.seed };
        let mut execution = self.execute(&open, options, Some(&budget), observe)?;

        // If the run was cut short, the best of the rest stand for those that it would have chosen.
        let is_judged = |status| !matches!(status, Status::NotRun(_));
        self.extent.adaptive = !execution.verdicts.iter().all(|verdict| is_judged(verdict.status));
        let mut vacant = 0..most - execution.verdicts.iter().filter(|it| is_judged(it.status)).count();
        let (mut positions, mut verdicts) = (Vec::new(), Vec::new());
        for (position, verdict) in open.into_iter().zip(std::mem::take(&mut execution.verdicts)) {
            let was_wanted = verdict.status != Status::NotRun(NotRun::Unselected);
            let selected = is_judged(verdict.status) || was_wanted && vacant.next().is_some();
            self.ranking.mutants[position].selected = selected;
            positions.extend(selected.then_some(position));
            verdicts.extend(selected.then_some(verdict));
        }
        Ok((positions, Execution { verdicts, ..execution }))
    }
}
