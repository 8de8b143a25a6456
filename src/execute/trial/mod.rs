//! Runs a job's tests under one degree of isolation, and checks any kill against a run without the mutant.

mod pass;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::baseline::{Baseline, Cost};
use super::build::Build;
use super::exchange::Outcome;
use super::lane::Lane;
use super::plan::{Batch, Plan, SLOW};
use super::weave::Site;
use super::{Options, Recording, TestIndex};
use crate::{Result, Stop};

/// Under thrift, how many of a test class's killers are run again without the mutant.
const THRIFTY_CONTROLS: usize = 3;

/// How far tests are kept from what ran before them, from cheapest to surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Isolation {
    /// The classes that other mutants ran in.
    Warm,
    /// Classes in a warm JVM that are newly loaded, or as good as that.
    Fresh,
    /// The same, with the libraries loaded anew along with them.
    Libraries,
    /// As in the baseline: a new JVM and copy of the project, and newly loaded classes for each test class.
    Strict,
    /// A new JVM for each test class, set up as the build would.
    OwnJvm,
}

/// The code that tests run against.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    /// The woven classes, with this job switched on at this site, or with none.
    Woven(Option<(usize, Site)>),
    /// The original classes, behind these folders.
    Plain(&'a [PathBuf]),
}

/// The tests that behave differently than in the baseline, and how they end.
pub(super) type Row = BTreeMap<TestIndex, Outcome>;

pub(super) enum Finding {
    Sure(Row),
    /// These tests misbehave without the mutant too, or not always with it, so the row means nothing.
    Doubtful(BTreeSet<TestIndex>),
}

pub(super) struct Trial<'a> {
    pub build: &'a Build<'a>,
    pub baseline: &'a Baseline,
    pub options: &'a Options,
    pub plan: &'a Plan,
    /// Tests whose outcomes do not count.
    pub distrusted: &'a BTreeSet<TestIndex>,
    /// Takes note of the test classes that changed static state in renewed classes. An initializer that had run
    /// before might have seen the change in new classes, so their passing proves nothing.
    pub disturbing: &'a RefCell<BTreeSet<usize>>,
    /// Takes note of the tests that failed for want of a class, which a library may find in the build's own JVM.
    pub missing_a_class: &'a RefCell<BTreeSet<TestIndex>>,
    pub isolation: Isolation,
    pub stop: &'a Stop,
}

impl Trial<'_> {
    pub(super) fn run(&self, lane: &mut Lane<'_>, mutant: Subject<'_>, mut batches: Vec<Batch>) -> Result<Finding> {
        if self.isolation == Isolation::Strict {
            lane.start_over();
        }
        lane.reset();
        let (row, took) = self.pass(lane, mutant, &batches, None)?;
        let Some(last) = batches.iter().rposition(|batch| batch.tests.iter().any(|test| row.contains_key(test))) else {
            return Ok(Finding::Sure(row));
        };

        batches.truncate(last + 1);
        let shared_jvm = matches!(self.isolation, Isolation::Warm | Isolation::Fresh | Isolation::Libraries);
        let original = match mutant {
            Subject::Woven(_) => Subject::Woven(None),
            Subject::Plain(_) => Subject::Plain(&[]),
        };
        let sampled = shared_jvm && self.options.thrift.is_some();
        let killers = killers(&batches, &row, if sampled { THRIFTY_CONTROLS } else { usize::MAX });
        let first_kill = self.options.recording == Recording::FirstKill;
        if sampled || shared_jvm && (first_kill || 2 * self.duration(&killers) < self.duration(&batches)) {
            // The killers alone must pass without the mutant, and fail with it again: they may be flaky, or have
            // tripped over leftovers and cleared them up. A lost JVM has had its second run already, and a count
            // of loop passes needs none.
            let control = self.control(lane, original, &killers, &row, took)?;
            let settled = sampled || first_kill && row.values().any(|&outcome| outcome >= Outcome::RanAway);
            if control.is_empty() && (settled || self.row(lane, mutant, &killers)? == row) {
                return Ok(Finding::Sure(row));
            }
            if sampled || self.isolation == Isolation::Warm {
                return Ok(Finding::Doubtful(if control.is_empty() { row } else { control }.into_keys().collect()));
            }
            // The killers may need the tests before them.
            if first_kill && self.row(lane, mutant, &batches)? != row {
                return Ok(Finding::Doubtful(row.into_keys().collect()));
            }
        }
        if !shared_jvm {
            lane.start_over();
        }
        // The same steps without the mutant.
        let control = match shared_jvm {
            true => self.control(lane, original, &batches, &row, took)?,
            false => self.row(lane, original, &batches)?,
        };
        Ok(if control.is_empty() { Finding::Sure(row) } else { Finding::Doubtful(control.into_keys().collect()) })
    }

    /// A pass without the mutant, whose failures in `row` each `took` at most this. What failed a test regardless of
    /// the mutant would do so about as early again, so a slow killer need not run to its end.
    fn control(
        &self,
        lane: &mut Lane<'_>,
        original: Subject<'_>,
        batches: &[Batch],
        row: &Row,
        took: Cost,
    ) -> Result<Row> {
        let only_failures = row.values().all(|&outcome| outcome == Outcome::Failed);
        let is_slow = |test: &TestIndex| self.baseline.test(*test).public.duration > SLOW;
        if only_failures && row.keys().any(is_slow) && self.pass(lane, original, batches, Some(took))?.0.is_empty() {
            return Ok(Row::new());
        }
        self.row(lane, original, batches)
    }

    fn duration(&self, batches: &[Batch]) -> Duration {
        batches.iter().flat_map(|batch| &batch.tests).map(|&test| self.baseline.test(test).public.duration).sum()
    }
}

/// The batches cut down to the tests in `row`, and to at most `most` of those in each.
fn killers(batches: &[Batch], row: &Row, most: usize) -> Vec<Batch> {
    let mut batches: Vec<Batch> = batches.to_vec();
    batches.retain(|batch| batch.tests.iter().any(|test| row.contains_key(test)));
    for batch in batches.iter_mut().filter(|batch| !batch.whole) {
        batch.tests.retain(|test| row.contains_key(test));
        batch.tests.truncate(most);
    }
    batches
}
