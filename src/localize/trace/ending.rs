//! How a traced test ended. Its outcome is as the test framework saw it, which is without the assertions that were caught.

use super::Ending;
use crate::jvm::{ClassReport, Outcome, Segment, Thrown};

impl Segment {
    /// How the test would have ended as it is written: at its first failure.
    pub(super) fn ending(&self) -> (Ending, Option<&Thrown>) {
        self.ending_past(|_| false)
    }

    /// How it ends if it goes on past the failures of the assertions that `is_passed` accepts.
    pub(super) fn ending_past(&self, is_passed: impl Fn(u32) -> bool) -> (Ending, Option<&Thrown>) {
        let first = self.thrown.iter().find(|thrown| !thrown.caught_at.is_some_and(&is_passed));
        match (first, self.outcome) {
            (Some(thrown), _) if thrown.caught_at.is_some() => (Ending::Assertion, first),
            (_, Outcome::RanAway | Outcome::Hung) => (Ending::Timeout, None),
            (_, Outcome::OutOfMemory | Outcome::Exited) => (Ending::Crash, None),
            (None, Outcome::Passed) => (Ending::Passed, None),
            (Some(thrown), _) if thrown.is_assertion => (Ending::Assertion, first),
            _ => (Ending::Exception, first),
        }
    }

    /// What happened between its rows, such as computing their arguments.
    pub(super) fn between_rows(&self) -> Option<&Self> {
        self.rows.get(&None)
    }

    /// One of its rows, or else the failure that kept that row from running.
    pub(super) fn of_row(&self, row: Option<u32>) -> Option<&Self> {
        match row {
            None => Some(self),
            Some(_) => self.rows.get(&row).or(self.between_rows().filter(|between| between.fails())),
        }
    }

    pub(super) fn fails(&self) -> bool {
        self.ending().0 != Ending::Passed
    }
}

impl ClassReport {
    /// A test's segment. One that never started because its class failed has the class's, as has the class itself.
    pub(super) fn of(&self, test: &str, class: &str) -> Option<&Segment> {
        self.tests.get(test).or((test == class || self.outside.fails()).then_some(&self.outside))
    }
}
