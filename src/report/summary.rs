//! The counts and the score of a result.

use std::collections::BTreeMap;

use serde::Serialize;

use super::comparison::Balance;
use super::result::Entry;
use super::{Changed, Report, SkippedFile};
use crate::execute::{NotRun, Status};
use crate::select::{Estimate, Outlook, Shard};

/// A result in figures. It serializes as `summary` in the JSON format.
#[derive(Clone, Debug, Serialize)]
pub struct Summary<'a> {
    /// The files that have mutants.
    pub files: usize,
    /// All candidates.
    pub mutants: usize,
    /// Those within the budget, the threshold and the shard.
    pub selected: usize,
    /// Those that the user wants left alone.
    pub suppressed: usize,
    /// Which mutants a diff left, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Changed>,
    /// How a diff's verdicts compare with those of its base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) base: Option<Balance<'a>>,
    /// The part of the selected mutants that this result has, unless it has all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What the selection is expected to buy, if the model says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Outlook>,
    /// `None` if the mutants were only ranked.
    #[serde(flatten)]
    pub run: Option<Counts>,
    /// How many mutants each filter dropped.
    pub filtered: &'a BTreeMap<String, usize>,
    /// The files that could not be read or parsed.
    pub skipped: &'a [SkippedFile],
}

/// How many mutants of a run have each status, and the score that follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    /// A test failed.
    pub killed: usize,
    /// A test did not end.
    pub timeout: usize,
    /// The JVM exited or ran out of memory.
    pub crashed: usize,
    /// Every test that reaches them passed.
    pub survived: usize,
    /// No test reaches them.
    pub no_coverage: usize,
    /// They do not compile.
    pub invalid: usize,
    /// They were not executed, for any reason.
    pub not_run: usize,
    /// Of those not run, the ones that the time budget did not reach.
    pub out_of_time: usize,
    /// Of those not run, the ones that an interruption left.
    pub interrupted: usize,
    /// Of those not run, the ones that other shards run.
    pub other_shard: usize,
    /// Of those not run, the ones that could not be tested as the build would test them.
    #[serde(skip)]
    pub withheld: usize,
    /// Killed, timed out or crashed.
    pub detected: usize,
    /// Survived or not covered.
    pub undetected: usize,
    /// Of the undetected, the ones on the accepted list.
    pub accepted: usize,
    /// The detected as a percentage of the detected and undetected, if there are any.
    pub score: Option<f64>,
    /// The score of all candidates, if a random sample of them ran to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
    /// Whether every candidate that is not suppressed got a verdict.
    pub score_covers_all: bool,
    /// Whether the run came to every selected mutant.
    pub complete: bool,
}

impl Counts {
    /// Counts `statuses`, which are those of every candidate.
    pub(super) fn of(statuses: impl Iterator<Item = Status>) -> Self {
        let (mut counts, mut suppressed) = (Self::default(), 0);
        for status in statuses {
            *match status {
                Status::Killed => &mut counts.killed,
                Status::Timeout => &mut counts.timeout,
                Status::Crashed => &mut counts.crashed,
                Status::Survived => &mut counts.survived,
                Status::NoCoverage => &mut counts.no_coverage,
                Status::Invalid => &mut counts.invalid,
                Status::NotRun(_) => &mut counts.not_run,
            } += 1;
            counts.out_of_time += usize::from(status == Status::NotRun(NotRun::OutOfTime));
            counts.interrupted += usize::from(status == Status::NotRun(NotRun::Interrupted));
            counts.other_shard += usize::from(status == Status::NotRun(NotRun::OtherShard));
            counts.withheld += usize::from(matches!(status, Status::NotRun(NotRun::MissingTests | NotRun::Rewritten)));
            suppressed += usize::from(status == Status::NotRun(NotRun::Suppressed));
            counts.detected += usize::from(status.is_detected());
            counts.undetected += usize::from(status.is_undetected());
        }
        let scored = counts.detected + counts.undetected;
        counts.score = (scored > 0).then(|| 100.0 * counts.detected as f64 / scored as f64);
        counts.score_covers_all = counts.not_run == suppressed;
        counts.complete = counts.out_of_time + counts.interrupted == 0;
        counts
    }

    /// How many mutants got a verdict.
    pub fn judged(&self) -> usize {
        self.detected + self.undetected + self.invalid
    }

    /// The score to one decimal, rounded down: 100% never hides a survivor.
    pub(super) fn score_text(&self) -> Option<String> {
        let per_mille = (1000 * self.detected).checked_div(self.detected + self.undetected)?;
        Some(format!("{}.{}%", per_mille / 10, per_mille % 10))
    }
}

impl Report {
    /// The result in figures.
    pub fn summary(&self) -> Summary<'_> {
        let mut has_mutants = vec![false; self.sources.len()];
        for entry in &self.entries {
            has_mutants[entry.file as usize] = true;
        }
        let suppressed = self.entries.iter().filter(|entry| entry.suppressed.is_some()).count();
        let mut counts = self.counts(|_| true);
        if self.extent.sampled && counts.complete && counts.withheld == 0 {
            let (scored, population) = (counts.detected + counts.undetected, self.entries.len() - suppressed);
            // A shard's part is every so many down the ranking, which is no simple random sample.
            counts.estimate =
                Estimate::new(counts.detected, scored, counts.judged(), population).filter(|_| counts.other_shard == 0);
        }
        Summary {
            files: has_mutants.into_iter().filter(|&has| has).count(),
            mutants: self.entries.len(),
            selected: self.entries.iter().filter(|entry| entry.selected).count(),
            suppressed,
            diff: self.extent.diff,
            base: self.balance(),
            shard: self.extent.shard,
            run: self.is_run().then_some(counts),
            expected: self.outlook(),
            filtered: &self.filtered,
            skipped: &self.skipped,
        }
    }

    /// What a reader must know about the score, in words that follow it. `None` if it is the project's score.
    pub fn score_note(&self) -> Option<String> {
        let counts = self.summary().run?;
        let (all, not_all) = match self.extent.diff {
            None => (None, "the project's score"),
            Some(Changed::Lines) if self.has_only_changed_lines() => {
                (Some("of the changed lines"), "the score of the changed lines")
            }
            Some(Changed::Lines) => (Some("of the change"), "the score of the change"),
            Some(Changed::Tests) => {
                (Some("of what the changed tests cover"), "the score of what the changed tests cover")
            }
            Some(Changed::LinesAndTests) => {
                (Some("of the changed lines and of what the changed tests cover"), "the score of the change")
            }
        };
        Some(match (counts.estimate, self.extent.shard) {
            _ if counts.score_covers_all => all?.to_owned(),
            (Some(Estimate { low, high, .. }), _) => {
                let (low, high) = ((10.0 * low).floor() / 10.0, (10.0 * high).ceil() / 10.0);
                format!("of a random sample: {not_all} is {low:.1}% to {high:.1}%, with 95% confidence")
            }
            (_, Some(shard)) => format!("of shard {shard} alone"),
            _ if counts.withheld > 0 => format!("of the mutants that could be judged: not an estimate of {not_all}"),
            _ if self.extent.sampled => format!("of an unfinished sample: not an estimate of {not_all}"),
            _ => format!("of mutants chosen by utility: not an estimate of {not_all}"),
        })
    }

    /// The counts of the mutants that are `wanted`.
    pub(super) fn counts(&self, wanted: impl Fn(&Entry) -> bool) -> Counts {
        let entries = || self.entries.iter().filter(|entry| wanted(entry));
        let statuses = entries().filter_map(|entry| self.outcome(entry)).map(|outcome| outcome.status);
        Counts { accepted: entries().filter(|entry| entry.is_accepted()).count(), ..Counts::of(statuses) }
    }
}

/// A status as the JSON format spells it.
pub(super) fn status_name(status: Status) -> &'static str {
    match status {
        Status::Killed => "killed",
        Status::Timeout => "timeout",
        Status::Crashed => "crashed",
        Status::Survived => "survived",
        Status::NoCoverage => "no_coverage",
        Status::Invalid => "invalid",
        Status::NotRun(_) => "not_run",
    }
}

/// Why a mutant was not run, as the JSON format spells it; empty if it was.
pub(super) fn reason_name(status: Status) -> &'static str {
    match status {
        Status::NotRun(NotRun::Unselected) => "unselected",
        Status::NotRun(NotRun::OtherShard) => "other_shard",
        Status::NotRun(NotRun::Suppressed) => "suppressed",
        Status::NotRun(NotRun::OutOfTime) => "out_of_time",
        Status::NotRun(NotRun::Interrupted) => "interrupted",
        Status::NotRun(NotRun::MissingTests) => "missing_tests",
        Status::NotRun(NotRun::Rewritten) => "rewritten",
        _ => "",
    }
}
