//! What a worker is asked to run, and what it reports of that.

use std::collections::BTreeMap;
use std::time::Duration;

use super::store::Part;
use super::trace::Tracing;
use super::weave::Site;
use super::wire::{Reply, Request};
use crate::{Error, Result};

/// How a test ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    #[default]
    Passed,
    Failed,
    RanAway,
    OutOfMemory,
    Hung,
    Exited,
}

/// How far the tests of a class say that they depend on each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Coupling {
    #[default]
    None,
    /// They share objects, so what one computes may be what another checks.
    SharedFixture,
    /// They declare an order, and so may build on each other.
    Ordered,
}

/// When a loop counts as endless: past `certain` passes, or past both `suspect` and `grace`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub suspect: u64,
    pub grace: Duration,
    pub certain: u64,
}

impl Limit {
    pub(super) const NONE: Self = Self { suspect: u64::MAX, grace: Duration::MAX, certain: u64::MAX };

    pub(super) fn write(self, request: &mut Request) {
        request.long(self.suspect.into()).long(self.grace.as_nanos()).long(self.certain.into());
    }
}

/// A request to run tests of one class.
pub(super) struct ClassRun<'a> {
    pub class: &'a str,
    /// The job to switch on, and its site.
    pub mutant: Option<(usize, Site)>,
    /// How many sites there are, if visits are to be recorded.
    pub record: Option<usize>,
    /// The tests to run if `only_named`, else the tests to skip.
    pub named: Vec<(&'a str, Limit)>,
    pub only_named: bool,
    /// For unnamed tests, and for the class's set-up.
    pub other_limit: Limit,
    pub stop_at_failure: bool,
    /// Whether to save messages, at the price that a lost JVM may be blamed on an earlier test.
    pub quiet: bool,
    /// How long one test may take by the clock.
    pub patience: Duration,
    /// Whether and how to fill in [`Segment::trace`].
    pub tracing: Option<&'a Tracing>,
}

impl<'a> ClassRun<'a> {
    /// A request for a whole class, with nothing switched on, recorded or limited.
    pub(super) fn whole(class: &'a str, patience: Duration) -> Self {
        Self {
            class,
            mutant: None,
            record: None,
            named: Vec::new(),
            only_named: false,
            other_limit: Limit::NONE,
            stop_at_failure: false,
            quiet: false,
            patience,
            tracing: None,
        }
    }
}

/// What happened in one test, with all its invocations, or in a class outside its tests.
#[derive(Clone, Debug, Default)]
pub(super) struct Segment {
    pub outcome: Outcome,
    /// The first failure, as its type, message and line.
    pub failure: String,
    pub duration: Duration,
    pub ticks: u64,
    pub visits: BTreeMap<Site, u64>,
    /// By job, the visits in which it would have changed no value, if there was none in which it would.
    pub harmless: BTreeMap<usize, u64>,
    /// Records for fault localization, which `trace` reads.
    pub trace: Vec<u8>,
    /// What stored verdicts depend on. If only named tests run, all of it counts as outside the tests.
    pub touched: Vec<Part>,
}

impl Segment {
    pub(super) fn add(&mut self, later: Self) {
        self.outcome = self.outcome.max(later.outcome);
        if self.failure.is_empty() {
            self.failure = later.failure;
        }
        self.duration += later.duration;
        self.trace.extend(later.trace);
        self.touched.extend(later.touched);
        self.ticks = self.ticks.saturating_add(later.ticks);
        for (site, count) in later.visits {
            *self.visits.entry(site).or_default() += count;
        }
        for (job, count) in later.harmless {
            *self.harmless.entry(job).or_default() += count;
        }
    }

    pub(super) fn read(reply: &mut Reply) -> Result<Self> {
        let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::RanAway, Outcome::OutOfMemory];
        let outcome =
            *outcomes.get(reply.int()? as usize).ok_or_else(|| Error::internal("a JVM sent an unknown outcome"))?;
        let (failure, duration) = (reply.text()?, Duration::from_nanos(reply.long()?.max(0) as u64));
        let (ticks, trace) = (reply.long()?.max(0) as u64, reply.blob()?);
        let mut segment = Self { outcome, failure, duration, ticks, trace, ..Self::default() };
        while !reply.is_empty() {
            match (reply.int()?, reply.int()?.max(1) as u64) {
                (site @ 0.., count) => segment.visits.insert(Site(site as u32), count),
                (job, count) => segment.harmless.insert(!job as usize, count),
            };
        }
        Ok(segment)
    }
}

/// What happened in one [`ClassRun`].
#[derive(Clone, Debug, Default)]
pub(super) struct ClassReport {
    /// The tests that started, by name.
    pub tests: BTreeMap<String, Segment>,
    /// Discovery, set-up and tear-down.
    pub outside: Segment,
    /// Known only if visits were recorded.
    pub coupling: Coupling,
    /// The project classes that were loaded for the first time.
    pub loaded: Vec<String>,
    /// Whether threads that it started may still be at work.
    pub left_threads: bool,
    /// Whether the classes could be renewed without loading them. Known only if visits were recorded.
    pub pristine: bool,
    /// Whether static state is not as the initializers left it. Known likewise, and for mutants in renewed classes.
    pub disturbed: bool,
    /// The classes whose initializers have run, unless some of their state cannot be watched. Known if recorded.
    pub to_settle: Option<Vec<String>>,
}

impl ClassReport {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.tests.values().chain([&self.outside])
    }

    pub(super) fn worst(&self) -> Outcome {
        self.segments().map(|segment| segment.outcome).max().unwrap_or_default()
    }

    /// Whether the JVM is gone, hung or out of memory, so that later tests may not have run.
    pub(super) fn lost_jvm(&self) -> bool {
        self.worst() >= Outcome::OutOfMemory
    }

    /// The whole class as one test.
    pub(super) fn as_one(&self) -> Segment {
        let mut whole = Segment::default();
        self.segments().for_each(|segment| whole.add(segment.clone()));
        whole
    }

    pub(super) fn segment(&mut self, test: String) -> &mut Segment {
        if test.is_empty() { &mut self.outside } else { self.tests.entry(test).or_default() }
    }
}
