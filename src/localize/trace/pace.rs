//! How much tests may take: which passing ones are too slow to meet mutants, and when a loop counts as endless.

use std::time::Duration;

use super::Test;
use crate::execute::Isolation;
use crate::jvm::Limit;

/// A passing test is slow if it takes longer in a warm JVM, and if all its runs against mutants take longer too.
const SLOW_RUN: Duration = Duration::from_millis(200);
const SLOW_RUNS: Duration = Duration::from_secs(5);
/// A passing test is slow, with no need to time it again, if it took longer with classes still to load.
const SLOW_FIRST_RUN: Duration = Duration::from_secs(4);
/// By count, a passing test is slow if it executes more statements.
const MANY_STATEMENTS: u64 = 2_000_000;
/// No test is stopped before it has executed this many statements.
const FEWEST_STATEMENTS: u64 = 20_000_000;

/// What limits the cost of tests. A slow passing test counts in the spectrum, but meets no mutant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// The clock says which tests are slow, and a busy loop gets a moment to end.
    #[default]
    Timed,
    /// As [`Self::Timed`], but no test is too slow.
    Patient,
    /// Counts of statements and loop passes alone, so that a machine's speed and load change no outcome.
    Counted,
}

impl Pace {
    /// Whether a passing test's first run shows it to be slow. Starting a JVM or loading the libraries is slow too.
    pub(super) fn rules_out(self, test: &Test, isolation: Isolation) -> bool {
        match self {
            Self::Patient => false,
            _ if isolation > Isolation::Fresh => true,
            Self::Timed => test.duration > SLOW_FIRST_RUN,
            Self::Counted => test.work > MANY_STATEMENTS,
        }
    }

    /// Whether a passing test that takes `warm` is too slow to meet so many `mutants`.
    pub(super) fn is_slow(self, warm: Duration, mutants: u32) -> bool {
        self == Self::Timed && warm > SLOW_RUN && warm.saturating_mul(mutants) > SLOW_RUNS
    }

    /// For a test's first run, which counts statements.
    pub(super) fn first_limit(self, longest: Duration) -> Limit {
        self.adapt(Limit { suspect: FEWEST_STATEMENTS, grace: longest, ..Limit::NONE })
    }

    /// For a test that makes so many `passes` without a mutant. A failing one gets more, since the mutant that mends
    /// it may take it far beyond where it broke off.
    pub(super) fn limit(self, passes: u64, failing: bool) -> Limit {
        let (spare, milliseconds, factor) = if failing { (1_000_000, 250, 50) } else { (100_000, 50, 10) };
        let suspect = passes.saturating_mul(20).saturating_add(spare);
        self.adapt(Limit {
            suspect,
            grace: Duration::from_millis(milliseconds),
            certain: suspect.saturating_mul(factor),
            ..Limit::NONE
        })
    }

    fn adapt(self, limit: Limit) -> Limit {
        if self == Self::Counted { Limit { certain: limit.suspect, ..limit } } else { limit }
    }
}

#[test]
fn a_slow_test_is_left_out_only_where_all_its_runs_add_up() {
    let is_slow = |pace: Pace, milliseconds, mutants| pace.is_slow(Duration::from_millis(milliseconds), mutants);
    let timed = [(100, 1_000), (300, 10), (300, 100)].map(|(time, mutants)| is_slow(Pace::Timed, time, mutants));
    assert_eq!(timed, [false, false, true]);
    assert!(!is_slow(Pace::Patient, 300, 100) && !is_slow(Pace::Counted, 300, 100));
}
