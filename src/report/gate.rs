//! The limits that make a run fail a build.

use super::style::counted;
use super::{Counts, Report};
use crate::select::Utility;

/// Limits on a run. They judge the mutants that got a verdict; with none, they hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gates {
    /// The lowest score that passes, from 0 to 100.
    pub fail_under: Option<f64>,
    /// The most undetected mutants that pass, apart from the accepted ones.
    pub max_survivors: Option<usize>,
    /// Mutants of lower utility do not count.
    pub min_utility: Option<Utility>,
}

impl Gates {
    /// One sentence for each gate that fails.
    pub fn failures(&self, report: &Report) -> Vec<String> {
        self.failures_of(&report.counts(|entry| self.min_utility.is_none_or(|least| entry.utility >= least.get())))
    }

    pub(super) fn failures_of(&self, counts: &Counts) -> Vec<String> {
        let mut failures = Vec::new();
        if let (Some(limit), Some(score), Some(text)) = (self.fail_under, counts.score, counts.score_text())
            && score < limit
        {
            let scored = counts.detected + counts.undetected;
            failures
                .push(format!("the score, {text} ({} of {scored}), is below --fail-under {limit}", counts.detected));
        }
        let survivors = counts.undetected - counts.accepted;
        if let Some(limit) = self.max_survivors
            && survivors > limit
        {
            let undetected = counted(survivors, "mutant");
            let besides =
                if counts.accepted > 0 { format!(" besides {} accepted", counts.accepted) } else { String::new() };
            failures.push(format!("{undetected} went undetected{besides}, more than --max-survivors {limit}"));
        }
        failures
    }
}
