//! What became of a mutant, in the words and the colour that the page gives it.

use serde::Serialize;

use crate::execute::Status;
use crate::report::words::status_words;
use crate::report::{MutantRow, Since};

/// The mutants that share a colour and a filter: a class in the styles, and a name.
pub(super) const GROUPS: [(&str, &str); 10] = [
    ("survived", "survived"),
    ("uncovered", "not covered"),
    ("before", "not from this change"),
    ("minor", "minor"),
    ("accepted", "accepted"),
    ("detected", "detected"),
    ("invalid", "invalid"),
    ("selected", "selected"),
    ("unselected", "not selected"),
    ("unrun", "not run"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub(super) struct State {
    group: &'static str,
    name: &'static str,
    meaning: &'static str,
    since: Option<&'static str>,
    history: Option<&'static str>,
}

impl State {
    pub(super) fn of(row: &MutantRow) -> Self {
        let Some(outcome) = row.outcome else {
            let (group, name, meaning) = match row {
                MutantRow { suppressed: Some(_), .. } => ("unselected", "not selected", "it is suppressed"),
                MutantRow { selected: true, .. } => ("selected", "selected", "a run would execute it"),
                _ => ("unselected", "not selected", "a run would leave it out"),
            };
            return Self { group, name, meaning, since: None, history: None };
        };
        let ((name, meaning), (since, history)) =
            (status_words(outcome.status), outcome.since.map(since_words).unzip());
        let state = |group| Self { group, name, meaning, since, history };
        match outcome.status {
            _ if row.accepted => Self { name: "accepted", ..state("accepted") },
            status if status.is_undetected() && outcome.since.is_some_and(|it| !it.counts()) => state("before"),
            _ if let Some(minor) = row.minor() => Self { meaning: minor.reason(), ..state("minor") },
            Status::Survived => state("survived"),
            Status::NoCoverage => state("uncovered"),
            Status::Killed | Status::Timeout | Status::Crashed => state("detected"),
            Status::Invalid => state("invalid"),
            Status::NotRun(_) => state("unrun"),
        }
    }

    /// The position of its group in [`GROUPS`].
    pub(super) fn group(self) -> usize {
        GROUPS.iter().take_while(|(key, _)| *key != self.group).count()
    }
}

/// What a change did to a mutant, in a word or two and in a sentence.
fn since_words(since: Since) -> (&'static str, &'static str) {
    match since {
        Since::New => ("new", "This mutant is in code that the change added or edited."),
        Since::Lost => ("lost", "A test detected this mutant before the change, and none does now."),
        Since::Gained => ("gained", "No test detected this mutant before the change, and one does now."),
        Since::AsBefore => ("as before", "The change made no difference to whether this mutant is detected."),
        Since::Unknown => ("unknown", "This mutant is in unchanged code, and could not be judged on the base."),
    }
}
