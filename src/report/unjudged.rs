//! Says how many mutants got no verdict, and why, so that no result passes for more than it is.

use super::result::Entry;
use super::style::{counted, grouped};
use super::{MutantRow, Report};
use crate::execute::{NotRun, Status};
use crate::select::Utility;

/// Why a mutant is not judged, in the order in which the reasons are listed.
const REASONS: [(NotRun, &str); 7] = [
    (NotRun::OutOfTime, "out of time"),
    (NotRun::Interrupted, "interrupted"),
    (NotRun::MissingTests, "for lack of tests that the build ran"),
    (NotRun::Rewritten, "in classes that the build rewrites"),
    (NotRun::Unselected, "not selected"),
    (NotRun::OtherShard, "in other shards"),
    (NotRun::Suppressed, "suppressed"),
];

impl Entry {
    pub(super) fn reaches(&self, min_utility: Option<Utility>) -> bool {
        min_utility.is_none_or(|least| self.utility >= least.get())
    }
}

impl Report {
    /// Such as "3 of the change's 10 mutants were not judged: 2 out of time, 1 suppressed", unless all were judged.
    pub(crate) fn unjudged(&self, min_utility: Option<Utility>) -> Option<String> {
        let (wanted, below): (Vec<&Entry>, Vec<&Entry>) = self.entries.iter().partition(|it| it.reaches(min_utility));
        let statuses = || wanted.iter().filter_map(|entry| self.outcome(entry)).map(|outcome| outcome.status);
        let count = |reason| statuses().filter(|&status| status == Status::NotRun(reason)).count();
        let mut parts = REASONS.map(|(reason, words)| (count(reason), words)).to_vec();
        parts.push((below.len(), "below --min-utility"));
        parts.retain(|&(count, _)| count > 0);
        let total: usize = parts.iter().map(|&(count, _)| count).sum();
        let parts: Vec<String> = parts.iter().map(|(count, words)| format!("{} {words}", grouped(*count))).collect();
        let verb = if total == 1 { "was" } else { "were" };
        (total > 0).then(|| format!("{} of {} {verb} not judged: {}", grouped(total), self.all(), parts.join(", ")))
    }

    /// Such as "the change's 10 mutants".
    pub(super) fn all(&self) -> String {
        let whose = if self.extent.diff.is_some() { "the change's" } else { "the" };
        format!("{whose} {}", counted(self.entries.len(), "mutant"))
    }

    /// The best mutant that was not run.
    pub(super) fn first_unjudged(&self) -> Option<MutantRow<'_>> {
        self.mutants().find(|row| matches!(row.status(), Some(Status::NotRun(_))))
    }
}
