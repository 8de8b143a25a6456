//! The limits that make a run fail a build, and the gaps in a run that keep it from passing one.

use super::result::Entry;
use super::style::counted;
use super::{Counts, Report, Since};
use crate::select::Utility;

/// How many skipped files a failure names.
const NAMED: usize = 3;

/// Limits on a run. They judge the mutants that got a verdict, and fail if a file was skipped or if there were mutants
/// to judge and none was tested.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gates {
    /// The lowest score that passes, from 0 to 100.
    pub fail_under: Option<f64>,
    /// The most undetected mutants that pass, apart from the accepted ones. With a diff, only the new and the lost count.
    pub max_survivors: Option<usize>,
    /// Mutants of lower utility do not count.
    pub min_utility: Option<Utility>,
    /// Whether undetected changes to a wording or a hash value count.
    pub counts_wording: bool,
}

impl Gates {
    /// Whether there is any limit.
    pub(crate) fn are_set(&self) -> bool {
        self.fail_under.is_some() || self.max_survivors.is_some()
    }

    /// One sentence for each reason why `report` does not pass. Without a limit there is none.
    pub(crate) fn failures(&self, report: &Report) -> Vec<String> {
        let all = report.counts(|entry| entry.reaches(self.min_utility));
        let counts = report.counts(|entry| entry.reaches(self.min_utility) && !self.spares(entry));
        let gaps = [self.too_little_run(report, &all), skipped_files(report)];
        gaps.into_iter().flatten().filter(|_| self.are_set()).chain(self.failures_of(&counts)).collect()
    }

    /// What a `report` that passes has shown: how many of its mutants the gates did not judge.
    pub(crate) fn coverage(&self, report: &Report) -> String {
        let spared = report.entries.iter().filter(|it| it.reaches(self.min_utility) && it.is_left_out()).count();
        let cosmetic = (spared > 0 && !self.counts_wording)
            .then(|| format!("{} in wording or hash codes did not count", counted(spared, "undetected mutant")));
        Vec::from_iter([self.judged(report)].into_iter().chain(cosmetic).chain(report.comparison_notes())).join("; ")
    }

    fn spares(&self, entry: &Entry) -> bool {
        !self.counts_wording && entry.is_cosmetic() || entry.since() == Some(Since::AsBefore) || entry.is_old_survivor()
    }

    fn judged(&self, report: &Report) -> String {
        report.unjudged(self.min_utility).unwrap_or_else(|| match report.entries.len() {
            0 if held(report) > 0 => "the change has no mutants of its own, and loses no kill".to_owned(),
            0 if report.extent.diff.is_some() => "the change has no mutants".to_owned(),
            0 => "there are no mutants".to_owned(),
            1 => format!("{} was judged", report.all()),
            _ => format!("all of {} were judged", report.all()),
        })
    }

    /// Why the verdicts, whose `counts` are given, are too few to pass on.
    fn too_little_run(&self, report: &Report, counts: &Counts) -> Option<String> {
        // A threshold that no mutant reaches, like a suppression, is the user's own word that none matters.
        let is_due = report.entries.iter().any(|entry| entry.selected)
            && report.entries.iter().any(|entry| entry.suppressed.is_none() && entry.reaches(self.min_utility));
        Some(match report.extent.shard {
            _ if !report.is_run() => "the mutants were ranked, but not run".to_owned(),
            Some(shard) => format!("this is the result of shard {shard} alone; give all shards to `mutility merge`"),
            _ if counts.interrupted > 0 || report.extent.interrupted => "the run was interrupted".to_owned(),
            _ if report.extent.lacks_base => {
                "the time was spent before the base had shown what the changed tests covered; raise --budget".to_owned()
            }
            _ if report.extent.all_excluded => "--exclude leaves no file to mutate".to_owned(),
            _ if counts.withheld > 0 => format!(
                "{} could not be tested as in the build; follow the run's warning, or --exclude their files",
                counted(counts.withheld, "mutant")
            ),
            _ if counts.score.is_some() || !is_due => return None,
            _ if held(report) > 0 && report.entries.iter().all(|entry| entry.indirect) => return None,
            _ if counts.out_of_time > 0 => {
                format!("the time was spent before any of {} was tested; raise --budget", report.all())
            }
            _ if counts.invalid > 0 => {
                format!(
                    "no mutant was tested, as all {} that ran are invalid; select more, or suppress them",
                    counts.invalid
                )
            }
            _ => "the run selected none of the mutants at or above --min-utility; run more of them".to_owned(),
        })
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

fn held(report: &Report) -> usize {
    report.comparison.as_ref().map_or(0, |comparison| comparison.held)
}

/// A skipped file may hold any number of survivors. That is no concern of a run of named mutants.
fn skipped_files(report: &Report) -> Option<String> {
    let names: Vec<&str> = report.skipped.iter().take(NAMED).map(|skipped| &*skipped.file).collect();
    let (files, more) = (counted(report.skipped.len(), "file"), if report.skipped.len() > NAMED { ", …" } else { "" });
    let remedy = "fix or --exclude what was skipped";
    (!names.is_empty() && !report.extent.recheck)
        .then(|| format!("{files} could not be mutated: {}{more}; {remedy}", names.join(", ")))
}
