//! How the verdicts of a diff compare with those of its base.

use serde::{Deserialize, Serialize};

use super::Report;
use super::result::Entry;
use super::style::counted;
use crate::execute::Status;
use crate::mutate;

/// What a change did to one mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Since {
    /// The base does not have it. If the base could not judge it: it is on a changed line.
    New,
    /// It was detected on the base, and is not now.
    Lost,
    /// It was undetected on the base, and is detected now.
    Gained,
    AsBefore,
    /// It is not on a changed line, and the base could not judge it.
    Unknown,
}

impl Since {
    /// Given a mutant's verdict `now`, and its verdict on the base if it has one.
    pub(crate) fn of(now: Status, before: Option<Status>, is_on_changed_line: bool) -> Option<Self> {
        let is_judged = |status: &Status| status.is_detected() || status.is_undetected();
        Some(match (Some(now).filter(is_judged)?.is_detected(), before) {
            (_, Some(Status::Invalid)) => Self::New,
            (_, None | Some(Status::NotRun(_))) => {
                if is_on_changed_line {
                    Self::New
                } else {
                    Self::Unknown
                }
            }
            (false, Some(before)) if before.is_detected() => Self::Lost,
            (true, Some(before)) if before.is_undetected() => Self::Gained,
            _ => Self::AsBefore,
        })
    }

    /// What this becomes when an undetected mutant is judged again.
    pub(super) fn after(self, status: Status) -> Option<Self> {
        match self {
            _ if status.is_undetected() => Some(self),
            _ if !status.is_detected() => None,
            Self::Lost => Some(Self::AsBefore),
            Self::AsBefore => Some(Self::Gained),
            other => Some(other),
        }
    }

    /// Whether the change is to blame if the mutant is undetected.
    pub(crate) fn counts(self) -> bool {
        matches!(self, Self::New | Self::Lost)
    }
}

/// What a run with a diff knows beyond each mutant's [`Since`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    /// Why the base could not be judged, if it could not. It holds none of the user's text.
    pub problem: Option<String>,
    /// How many mutants of unchanged code were left out of the result, since the change has lost no kill of theirs.
    pub held: usize,
    pub waivers: Vec<Waiver>,
}

/// Something by which a change takes mutants out of the gates, and which a reviewer must therefore see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Waiver {
    pub kind: WaiverKind,
    /// From the project's root.
    pub file: String,
    pub line: u32,
    /// The mutants, in a few words.
    pub subject: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WaiverKind {
    Accepted,
    Suppressed,
    /// An edit to `mutility.toml`.
    Configured,
}

/// A comparison in figures. It serializes as `summary.base` in the JSON format.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Balance<'a> {
    /// Undetected mutants, apart from the accepted ones.
    pub new: usize,
    pub lost: usize,
    pub as_before: usize,
    pub unknown: usize,
    /// Detected ones.
    pub gained: usize,
    #[serde(flatten)]
    pub comparison: &'a Comparison,
}

impl Entry {
    pub(super) fn since(&self) -> Option<Since> {
        self.outcome.as_ref()?.since
    }

    /// Whether it is undetected, but not because of the change.
    pub(super) fn is_old_survivor(&self) -> bool {
        self.is_undetected() && self.since().is_some_and(|since| !since.counts())
    }
}

impl Report {
    /// `changes` has positions. The mutants at `held` are of unchanged code, and have lost no kill.
    pub(crate) fn compare(&mut self, comparison: Comparison, changes: &[(usize, Since)], held: &[usize]) {
        self.comparison = Some(comparison);
        for &(at, since) in changes {
            self.entries[at].outcome.iter_mut().for_each(|outcome| outcome.since = Some(since));
        }
        held.iter().for_each(|&at| self.entries[at].held = true);
    }

    /// Leaves out the mutants that [held](Entry::held). A shard must keep them, to fit the others.
    pub(crate) fn drop_held(&mut self) {
        if let (Some(comparison), None) = (&mut self.comparison, self.extent.shard) {
            comparison.held += self.entries.extract_if(.., |entry| entry.held).count();
            self.find_gaps();
        }
    }

    /// Whether no mutant of unchanged code has stayed in a result whose diff changed no test.
    pub(super) fn has_only_changed_lines(&self) -> bool {
        !self.entries.iter().any(|entry| entry.indirect)
    }

    pub(super) fn balance(&self) -> Option<Balance<'_>> {
        let count = |since| {
            let is_listed = |it: &&Entry| since == Since::Gained || it.is_undetected() && !it.is_accepted();
            self.entries.iter().filter(|entry| entry.since() == Some(since)).filter(is_listed).count()
        };
        let [new, lost, as_before, unknown, gained] =
            [Since::New, Since::Lost, Since::AsBefore, Since::Unknown, Since::Gained].map(count);
        Some(Balance { new, lost, as_before, unknown, gained, comparison: self.comparison.as_ref()? })
    }

    /// How many gaps the gained kills were in.
    pub(super) fn closed_gaps(&self) -> usize {
        let gained =
            Vec::from_iter((0..self.entries.len()).filter(|&at| self.entries[at].since() == Some(Since::Gained)));
        let around = gained.iter().zip(self.surroundings(&gained));
        let firsts = mutate::gaps(&Vec::from_iter(around.filter_map(|(&at, it)| Some((self.entries[at].file, it?)))));
        firsts.into_iter().enumerate().filter(|(own, first)| own == first).count()
    }

    /// Sentences on the undetected mutants that do not count, and on a base that could not be judged.
    pub(super) fn comparison_notes(&self) -> Vec<String> {
        let Some(Balance { as_before, unknown, comparison, .. }) = self.balance() else { return Vec::new() };
        let tally = |count, words: &str| (count > 0).then(|| format!("{words}: {}", counted(count, "mutant")));
        let problem = comparison.problem.as_ref().map(|it| format!("{it}, so every survivor on a changed line counts"));
        let old = tally(as_before, "undetected on the base too, and so not counted");
        let unknown = tally(unknown, "undetected in unchanged code, but not judged on the base, and so not counted");
        [problem, old, unknown].into_iter().flatten().collect()
    }
}

#[test]
fn only_a_change_between_detected_and_undetected_is_a_loss_or_a_gain() {
    use {Since::*, Status::*};
    let late = Some(NotRun(crate::execute::NotRun::OutOfTime));
    let cases = [
        (Survived, Some(Timeout), false, Some(Lost)),
        (NoCoverage, Some(Survived), true, Some(AsBefore)),
        (Killed, Some(NoCoverage), false, Some(Gained)),
        (Killed, Some(Crashed), true, Some(AsBefore)),
        (Survived, Some(Invalid), false, Some(New)),
        (Survived, late, true, Some(New)),
        (Survived, late, false, Some(Unknown)),
        (Invalid, Some(Killed), true, None),
    ];
    cases.into_iter().for_each(|(now, before, changed, since)| assert_eq!(Since::of(now, before, changed), since));
}
