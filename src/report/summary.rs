//! The counts and the score of a result.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Report, SkippedFile};
use crate::execute::{NotRun, Status};

/// A result in figures. It serializes as `summary` in the JSON format.
#[derive(Clone, Debug, Serialize)]
pub struct Summary<'a> {
    /// The files that have mutants.
    pub files: usize,
    /// All candidates.
    pub mutants: usize,
    /// Those within the budget and the threshold.
    pub selected: usize,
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
    /// Killed, timed out or crashed.
    pub detected: usize,
    /// Survived or not covered.
    pub undetected: usize,
    /// The detected as a percentage of the detected and undetected, if there are any.
    pub score: Option<f64>,
    /// Whether every candidate got a verdict. If not, the score is no estimate of the project's.
    pub score_covers_all: bool,
    /// Whether every selected mutant got a verdict.
    pub complete: bool,
}

impl Counts {
    /// Counts `statuses`, which are those of every candidate.
    pub(super) fn of(statuses: impl Iterator<Item = Status>) -> Self {
        let mut counts = Self::default();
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
            counts.detected += usize::from(status.is_detected());
            counts.undetected += usize::from(status.is_undetected());
        }
        let scored = counts.detected + counts.undetected;
        counts.score = (scored > 0).then(|| 100.0 * counts.detected as f64 / scored as f64);
        counts.score_covers_all = counts.not_run == 0;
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
        let statuses = self.entries.iter().filter_map(|entry| self.outcome(entry)).map(|outcome| outcome.status);
        Summary {
            files: has_mutants.into_iter().filter(|&has| has).count(),
            mutants: self.entries.len(),
            selected: self.entries.iter().filter(|entry| entry.selected).count(),
            run: self.is_run().then(|| Counts::of(statuses)),
            filtered: &self.filtered,
            skipped: &self.skipped,
        }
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
        Status::NotRun(NotRun::OutOfTime) => "out_of_time",
        Status::NotRun(NotRun::Interrupted) => "interrupted",
        _ => "",
    }
}
