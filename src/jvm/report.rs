//! What a worker reports of a run. `Worker.java` and `ClassRun.java` write these fields by name.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;

use super::observed::{Compared, Observed};
use super::wire::nanos;
use super::{Input, Part};
use crate::weave::Site;

/// A test's name is empty for what happens outside the tests.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reply {
    Started {
        test: String,
    },
    /// The test is slow, and still within its [extension](super::Limit::extension).
    Working {},
    Ended {
        test: String,
        segment: Box<Segment>,
    },
    Finished {
        state: FinalState,
        inputs: Vec<Input>,
    },
}

/// How a test ended, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Outcome {
    #[default]
    Passed,
    Failed,
    RanAway,
    OutOfMemory,
    Hung,
    Exited,
}

/// How far the tests of a class say that they depend on each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Coupling {
    #[default]
    None,
    /// They share objects, so what one computes may be what another checks.
    SharedFixture,
    /// They declare an order, and so may build on each other. Or code decides which of them run.
    Ordered,
}

/// What a test class leaves in an embedded database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Leftovers {
    #[default]
    None,
    /// The worker closes that database when it loads the project's classes anew.
    UntilReload,
    /// Only a new JVM is rid of it.
    UntilExit,
}

/// What happened in one test, with all its invocations, or in a class outside its tests.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Segment {
    pub outcome: Outcome,
    /// The first failure, as its type, message and line.
    pub failure: String,
    /// The class of the exception in that.
    pub exception: String,
    /// Whether that is the error by which a [limit](super::Limit) stops code.
    pub was_stopped: bool,
    /// Whether it comes from a `ClassNotFoundException`, which may be the fault of our class loader.
    pub misses_class: bool,
    /// The project's class files that the libraries' class loader was asked for, and lacks.
    pub missed_classes: Vec<String>,
    /// Whether it skipped itself because an assumption did not hold, which counts as passing. Outside the tests, also
    /// whether an extension has skipped one.
    pub was_aborted: bool,
    /// Whether a static initializer of the project started in it.
    pub ran_initializer: bool,
    #[serde(with = "nanos")]
    pub duration: Duration,
    /// Loop passes.
    pub ticks: u64,
    /// By loop, about the most passes that it made at one go, if those were some hundreds. Known if visits are recorded.
    pub most_passes: BTreeMap<u32, u64>,
    pub visits: BTreeMap<Site, u64>,
    /// Whether some of those were in a process that the test started.
    pub has_child_visits: bool,
    /// By job, the visits in which it would have changed no value, if there was none in which it would.
    pub uninfected: BTreeMap<usize, u64>,
    /// What stored verdicts depend on. If only named tests run, all of it counts as outside the tests.
    pub touched: Vec<Part>,
    /// When tracing: the statements that were executed, in no order, and perhaps more than once.
    pub covered: Vec<u32>,
    /// When tracing: the failures, in the order in which they happened.
    pub thrown: Vec<Thrown>,
    /// When tracing: the checksum of each assertion that passed or failed.
    pub checked: BTreeMap<u32, u64>,
    /// When tracing: the number of the row of its test that this is. A test without parameters has one row.
    pub row: Option<u32>,
    /// When tracing: each of a test's rows, and under `None` what happened between them.
    #[serde(skip)]
    pub rows: BTreeMap<Option<u32>, Segment>,
    /// With a variation: what a generated test could assert on.
    pub observed: Vec<Observed>,
    /// With a variation: what a watched mutant has shown.
    pub compared: Compared,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Thrown {
    /// The number of the assertion that it was caught at, unless it ended the test.
    pub caught_at: Option<u32>,
    pub is_assertion: bool,
    /// The exception, then its causes.
    pub chain: Vec<Exception>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Exception {
    pub class: String,
    pub message: String,
    pub calls: Vec<Call>,
}

/// A stack frame as the JVM names it.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Call {
    pub class: String,
    pub method: String,
    /// Without its folders.
    pub file: String,
    pub line: u32,
}

impl Segment {
    /// Adds a part of a traced test, and also keeps it apart. A row that runs again replaces its first run.
    pub(super) fn add_row(&mut self, part: Self) {
        match part.row {
            Some(_) => _ = self.rows.insert(part.row, part.clone()),
            None => self.rows.entry(None).or_default().add(part.clone()),
        }
        self.add(part);
    }

    /// Whether it has the same rows as another run of its test, and the same of them pass.
    pub(crate) fn has_rows_of(&self, other: &Self) -> bool {
        let outcomes = |test: &Self| Vec::from_iter(test.rows.iter().map(|(&number, row)| (number, row.outcome)));
        outcomes(self) == outcomes(other)
    }

    pub(crate) fn add(&mut self, later: Self) {
        self.outcome = self.outcome.max(later.outcome);
        if self.failure.is_empty() {
            (self.failure, self.exception) = (later.failure, later.exception);
            (self.was_stopped, self.misses_class) = (later.was_stopped, later.misses_class);
        }
        self.was_aborted |= later.was_aborted;
        self.ran_initializer |= later.ran_initializer;
        self.duration += later.duration;
        self.ticks = self.ticks.saturating_add(later.ticks);
        later.visits.into_iter().for_each(|(site, count)| *self.visits.entry(site).or_default() += count);
        for (number, passes) in later.most_passes {
            self.most_passes.entry(number).and_modify(|most| *most = passes.max(*most)).or_insert(passes);
        }
        self.has_child_visits |= later.has_child_visits;
        later.uninfected.into_iter().for_each(|(job, count)| *self.uninfected.entry(job).or_default() += count);
        self.missed_classes.extend(later.missed_classes);
        self.touched.extend(later.touched);
        self.covered.extend(later.covered);
        self.thrown.extend(later.thrown);
        self.rows.extend(later.rows);
        self.observed.extend(later.observed);
        self.compared.add(later.compared);
        for (assertion, checksum) in later.checked {
            let sum = self.checked.entry(assertion).or_default();
            *sum = sum.wrapping_mul(31).wrapping_add(checksum);
        }
    }
}

/// How a test class has left its JVM.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FinalState {
    /// The project classes that were loaded for the first time.
    pub loaded: Vec<String>,
    /// How often the JVM has loaded the project.
    pub loads: usize,
    /// Whether threads that it started may still be at work.
    pub left_threads: bool,
    /// Whether a framework ran a test under a class loader of its own, as Quarkus does.
    pub had_other_loader: bool,
    /// Whether static state is not as the initializers left it. Known if that was watched, or visits were recorded.
    pub disturbed: bool,
    /// Whether it ran in classes or contexts that [could not be renewed](super::ClassRun::is_tentative).
    pub was_stale: bool,
    /// This and the fields below are known only if visits were recorded.
    pub coupling: Coupling,
    /// Whether the classes could be renewed without loading them.
    pub pristine: bool,
    /// The classes whose initializers have run, unless some of their state cannot be watched.
    pub to_settle: Option<Vec<String>>,
    pub leftovers: Leftovers,
    /// Whether Spring keeps application contexts for it.
    pub has_contexts: bool,
    /// Whether an embedded database is open, even if it is a context's.
    pub has_databases: bool,
}

/// What happened in one [`ClassRun`](super::ClassRun).
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassReport {
    /// The tests that started, by name.
    pub tests: BTreeMap<String, Segment>,
    /// Discovery, set-up and tear-down.
    pub outside: Segment,
    pub state: FinalState,
    pub started_process: bool,
    /// Whether it used a server that it had not started.
    pub used_server: bool,
    /// See [`Findings::changes`](super::sandbox::Findings).
    pub changes: BTreeSet<String>,
    /// Empty unless the worker records dependencies.
    pub inputs: BTreeSet<Input>,
}

impl ClassReport {
    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.tests.values().chain([&self.outside])
    }

    pub(crate) fn missed_classes(&self) -> impl Iterator<Item = &String> {
        self.segments().flat_map(|segment| &segment.missed_classes)
    }

    pub(crate) fn worst(&self) -> Outcome {
        self.segments().map(|segment| segment.outcome).max().unwrap_or_default()
    }

    /// Whether the JVM is gone, hung or out of memory, so that later tests may not have run.
    pub(crate) fn lost_jvm(&self) -> bool {
        self.worst() >= Outcome::OutOfMemory
    }

    /// The names of the tests that did not pass; the empty name stands for the class itself.
    pub(crate) fn failing(&self) -> BTreeSet<&str> {
        let all = self.tests.iter().map(|(name, test)| (name.as_str(), test)).chain([("", &self.outside)]);
        all.filter(|(_, test)| test.outcome != Outcome::Passed).map(|(name, _)| name).collect()
    }

    /// The whole class as one test.
    pub(crate) fn as_one(&self) -> Segment {
        let mut whole = Segment::default();
        self.segments().for_each(|segment| whole.add(segment.clone()));
        whole
    }

    pub(super) fn segment(&mut self, test: String) -> &mut Segment {
        if test.is_empty() { &mut self.outside } else { self.tests.entry(test).or_default() }
    }
}
