//! The limits that make a run fail a build.

use super::Counts;
use super::style::counted;

/// Limits on a run. They judge the mutants that got a verdict; with none, they hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gates {
    /// The lowest score that passes, from 0 to 100.
    pub fail_under: Option<f64>,
    /// The most undetected mutants that pass.
    pub max_survivors: Option<usize>,
}

impl Gates {
    /// One sentence for each gate that fails.
    pub fn failures(&self, counts: &Counts) -> Vec<String> {
        let mut failures = Vec::new();
        if let (Some(limit), Some(score), Some(text)) = (self.fail_under, counts.score, counts.score_text())
            && score < limit
        {
            let scored = counts.detected + counts.undetected;
            failures
                .push(format!("the score, {text} ({} of {scored}), is below --fail-under {limit}", counts.detected));
        }
        if let Some(limit) = self.max_survivors
            && counts.undetected > limit
        {
            let undetected = counted(counts.undetected, "mutant");
            failures.push(format!("{undetected} went undetected, more than --max-survivors {limit}"));
        }
        failures
    }
}
