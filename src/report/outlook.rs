//! What a result's selection is expected to buy.

use super::Report;
use super::result::Entry;
use crate::execute::{NotRun, Status};
use crate::select::{Forecast, Outlook};

impl Report {
    /// Expected test completeness against budget, with this result's cut. `None` without mutants, or if the model has
    /// no table.
    pub(crate) fn outlook(&self) -> Option<Outlook> {
        let candidates = self.entries.iter().filter(|entry| entry.suppressed.is_none());
        let table = self.expectations.as_ref().filter(|table| table.is_sound())?;
        candidates.clone().next()?;
        let cut_short = |entry: &Entry| {
            let status = entry.outcome.as_ref().map(|outcome| outcome.status);
            matches!(status, Some(Status::NotRun(NotRun::OutOfTime | NotRun::Interrupted)))
        };
        let from_the_top = !self.extent.sampled
            && !self.extent.adaptive
            && candidates.clone().all(|entry| !entry.other_shard)
            && candidates.clone().is_sorted_by_key(|entry| !entry.selected);
        // Mutants run best first, so those that were reached before an interruption are the first, give or take a few.
        let chosen = candidates.clone().filter(|entry| entry.selected && !cut_short(entry)).count();
        Some(Forecast::new(table, candidates.map(|entry| entry.utility)).outlook(from_the_top.then_some(chosen)))
    }
}
