//! Puts into words what the sandbox did not let tests do.

use std::collections::BTreeSet;

const NAMED: usize = 3;
/// A mutant may try to delete a whole disk.
const MOST_KEPT: usize = 1000;

/// Each completes "tried to …".
#[derive(Default)]
pub(super) struct Refusals(BTreeSet<String>);

impl Refusals {
    pub(super) fn add(&mut self, refused: impl IntoIterator<Item = String>) {
        self.0.extend(refused);
        while self.0.len() > MOST_KEPT {
            self.0.pop_last();
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.add(other.0);
    }

    fn list(&self) -> Option<String> {
        let named: Vec<&str> = self.0.iter().take(NAMED).map(String::as_str).collect();
        let more = match self.0.len() {
            ..=NAMED => String::new(),
            MOST_KEPT => ", and many more changes".to_owned(),
            count => format!(", and {} more", count - NAMED),
        };
        (!named.is_empty()).then(|| format!("to {}{more}", named.join(", to ")))
    }

    /// For a mutant's verdict.
    pub(super) fn detail(&self) -> Option<String> {
        Some(format!(
            "With this mutant the tests tried {}. That was refused, and may be why a test failed.",
            self.list()?
        ))
    }

    /// The warning for a baseline, in which only the checkout is out of bounds.
    pub(super) fn of_unmutated_tests(&self) -> Option<String> {
        let remedy = "--allow-write PATH lets tests and mutants change a path";
        Some(format!(
            "without any mutant, the tests tried {}. That is in the real checkout, and was refused; {remedy}.",
            self.list()?
        ))
    }

    /// The warning for many mutants.
    pub(super) fn of_mutants(&self) -> Option<String> {
        Some(format!(
            "with mutants the tests tried {}. The unmutated tests did not, so that was refused.",
            self.list()?
        ))
    }
}
