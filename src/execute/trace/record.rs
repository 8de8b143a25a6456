//! What a worker recorded of one test, and how to run a class until every test has a record.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Ending;
use crate::execute::exchange::{ClassRun, Coupling, Limit, Outcome, Segment};
use crate::execute::lane::Lane;
use crate::execute::weave::Site;
use crate::execute::wire::Reply;
use crate::execute::worker::Slot;
use crate::{Error, Result, Stop};

const COVERED: i32 = 1;
const FAILED: i32 = 2;
const CHECKED: i32 = 3;

/// A stack frame as the JVM names it.
pub(super) struct Call {
    pub class: String,
    pub method: String,
    /// Without its folders.
    pub file: String,
    pub line: u32,
}

pub(super) struct Exception {
    pub class: String,
    pub message: String,
    pub calls: Vec<Call>,
}

pub(super) struct Thrown {
    /// The number of the assertion that it was caught at, unless it ended the test.
    pub caught_at: Option<u32>,
    is_assertion: bool,
    /// The exception, then its causes.
    pub chain: Vec<Exception>,
}

/// One test with all its invocations, or a class outside its tests.
#[derive(Default)]
pub(super) struct Record {
    /// As the test framework saw it, which is without the assertions that were caught.
    pub outcome: Outcome,
    pub duration: Duration,
    pub ticks: u64,
    pub visits: BTreeMap<Site, u64>,
    /// In no order, and perhaps more than once.
    pub covered: Vec<u32>,
    /// In the order in which they happened.
    pub failures: Vec<Thrown>,
    /// The checksum of each assertion that passed or failed.
    pub checked: BTreeMap<u32, u64>,
}

impl Record {
    fn add(&mut self, segment: Segment) -> Result<()> {
        self.outcome = self.outcome.max(segment.outcome);
        self.duration += segment.duration;
        self.ticks = self.ticks.saturating_add(segment.ticks);
        segment.visits.into_iter().for_each(|(site, count)| *self.visits.entry(site).or_default() += count);
        let mut fields = Reply::of(segment.trace);
        while !fields.is_empty() {
            match fields.int()? {
                COVERED => {
                    for _ in 0..fields.int()? {
                        self.covered.push(fields.int()? as u32);
                    }
                }
                FAILED => self.failures.push(read_thrown(&mut fields)?),
                CHECKED => {
                    let sum = self.checked.entry(fields.int()? as u32).or_default();
                    *sum = sum.wrapping_mul(31).wrapping_add(fields.long()? as u64);
                }
                tag => return Err(Error::internal(format_args!("a JVM sent the unknown record {tag}"))),
            }
        }
        Ok(())
    }

    /// How the test would have ended as it is written: at its first failure.
    pub(super) fn ending(&self) -> (Ending, Option<&Thrown>) {
        self.ending_past(|_| false)
    }

    /// How it ends if it goes on past the failures of the assertions that `is_passed` accepts.
    pub(super) fn ending_past(&self, is_passed: impl Fn(u32) -> bool) -> (Ending, Option<&Thrown>) {
        let first = self.failures.iter().find(|thrown| !thrown.caught_at.is_some_and(&is_passed));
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

fn read_thrown(fields: &mut Reply) -> Result<Thrown> {
    let (caught_at, is_assertion) = (u32::try_from(fields.int()?).ok(), fields.int()? != 0);
    let mut chain = Vec::new();
    while fields.int()? != 0 {
        let (class, message, count) = (fields.text()?, fields.text()?, fields.int()?);
        let mut call = || {
            let (class, method, file) = (fields.text()?, fields.text()?, fields.text()?);
            Ok(Call { class, method, file, line: fields.int()?.max(0) as u32 })
        };
        chain.push(Exception { class, message, calls: (0..count).map(|_| call()).collect::<Result<_>>()? });
    }
    Ok(Thrown { caught_at, is_assertion, chain })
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
pub(super) struct Venue<'a> {
    pub suite: usize,
    pub slot: Slot,
    pub overlays: &'a [PathBuf],
    /// After this, no JVM is started for the tests that are left.
    pub deadline: Option<Instant>,
    pub stop: &'a Stop,
}

impl Venue<'_> {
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
            records.ordered |= report.coupling == Coupling::Ordered;
            records.loaded.extend(report.loaded);
            records.outside.add(report.outside)?;
            for (name, segment) in report.tests {
                records.tests.entry(name).or_default().add(segment)?;
            }
            if !go_on {
                return Ok(records);
            }
        }
    }
}

/// A request for a whole class but the `skipped` tests, with nothing switched on, recorded or limited.
pub(super) fn whole_class<'a>(
    class: &'a str,
    skipped: impl IntoIterator<Item = &'a String>,
    patience: Duration,
) -> ClassRun<'a> {
    let named = skipped.into_iter().map(|name| (&**name, Limit::NONE)).collect();
    ClassRun { named, ..ClassRun::whole(class, patience) }
}
