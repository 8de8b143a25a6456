//! What a worker recorded of one test, and how to run a class until every test has a record.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use super::Ending;
use crate::execute::lane::Lane;
use crate::jvm::{ClassRun, Coupling, Limit, Outcome, Segment, Slot, Thrown};
use crate::{Result, Stop};

/// One test with all its invocations, or a class outside its tests. Its outcome is as the test framework saw it,
/// which is without the assertions that were caught.
pub(super) type Record = Segment;

impl Record {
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

    pub(super) fn fails(&self) -> bool {
        self.ending().0 != Ending::Passed
    }
}

/// The records of one test class.
#[derive(Default)]
pub(super) struct Records {
    pub tests: BTreeMap<String, Record>,
    pub outside: Record,
    /// Whether the class declares an order. Known only if visits were recorded.
    pub ordered: bool,
    /// The project classes that were loaded.
    pub loaded: Vec<String>,
}

impl Records {
    /// A test's record. One that never started because its class failed has the class's, as has the class itself.
    pub(super) fn of(&self, test: &str, class: &str) -> Option<&Record> {
        self.tests.get(test).or((test == class || self.outside.fails()).then_some(&self.outside))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Record> {
        self.tests.values().chain([&self.outside])
    }
}

/// Where a class runs.
#[derive(Clone, Copy)]
pub(super) struct Placement<'a> {
    pub suite: usize,
    pub slot: Slot,
    pub overlays: &'a [PathBuf],
    /// After this, no JVM is started for the tests that are left.
    pub deadline: Option<Instant>,
    pub stop: &'a Stop,
}

impl Placement<'_> {
    /// When a test takes the JVM down, the tests after it get the next one.
    pub(super) fn run(&self, lane: &mut Lane<'_>, run: &ClassRun<'_>) -> Result<Records> {
        let mut records = Records::default();
        loop {
            let done = &records.tests;
            let named: Vec<(&str, Limit)> = match run.only_named {
                true => run.named.iter().filter(|(name, _)| !done.contains_key(*name)).copied().collect(),
                false => run.named.iter().copied().chain(done.keys().map(|name| (&**name, Limit::NONE))).collect(),
            };
            if run.only_named && named.is_empty() {
                return Ok(records);
            }
            let report = lane.run(self.suite, self.slot, self.overlays, &ClassRun { named, ..*run }, self.stop)?;
            let go_on = report.lost_jvm()
                && report.outside.outcome < Outcome::OutOfMemory
                && report.tests.keys().any(|name| !done.contains_key(name))
                && self.deadline.is_none_or(|deadline| Instant::now() < deadline);
            records.ordered |= report.state.coupling == Coupling::Ordered;
            records.loaded.extend(report.state.loaded);
            records.outside.add(report.outside);
            for (name, segment) in report.tests {
                records.tests.entry(name).or_default().add(segment);
            }
            if !go_on {
                return Ok(records);
            }
        }
    }
}
