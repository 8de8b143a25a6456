//! What a mutant would cost in a run with the existing suite, worked out from what its whole row cost.

use std::time::Duration;

use crate::corpus::{MutantRow, TestColumn};
use crate::select::adaptive::{OVERHEAD, Reach};

/// What a test is taken to cost where the corpus has no times.
const USUAL_TEST: Duration = Duration::from_micros(200);

/// What a run with the existing suite foresees of a mutant, and what it then spends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Expense {
    pub reach: Reach,
    /// In CPU seconds, until the first test kills it.
    pub seconds: f64,
    /// Whether that rests on measured times, and not only on a count of tests.
    pub timed: bool,
}

impl Expense {
    /// For a mutant in `member`. `existing` says of each of `tests` whether the suite has it.
    pub(super) fn of(row: &MutantRow, member: &str, tests: &[TestColumn], existing: &[bool]) -> Self {
        let time = |&test: &u32| tests[test as usize].micros.map_or(USUAL_TEST, |it| Duration::from_micros(it.into()));
        let mut own: Vec<u32> = row.covered_by.iter().copied().filter(|&test| existing[test as usize]).collect();
        if own.is_empty() {
            return Self { timed: row.micros.is_some(), ..Self::default() };
        }
        let sees = |test: &u32| row.unchanged_in.as_ref().is_none_or(|uninfected| !uninfected.contains(test));
        let reaching = own.len();
        own.retain(sees);
        // As in a run, the tests that are named after the class go first.
        let class = member.split(['#', '$']).next().and_then(|class| class.rsplit('.').next()).unwrap_or_default();
        own.sort_by_cached_key(|&test| !tests[test as usize].name.contains(class));
        let reach = Reach { tests: reaching, infected: own.len(), duration: own.iter().map(time).sum() };
        let spent = match own.iter().position(|test| row.killed_by.binary_search(test).is_ok()) {
            // The killer runs again, without the mutant and with it.
            Some(killer) => own[..=killer].iter().map(time).sum::<Duration>() + 2 * time(&own[killer]),
            None => reach.duration,
        };
        // A mutant that loops, or is compiled alone, takes longer than its tests did without it.
        let whole_row = OVERHEAD + row.covered_by.iter().filter(|test| sees(test)).map(time).sum();
        let slowdown = row.micros.map_or(1.0, |it| Duration::from_micros(it.into()).div_duration_f64(whole_row));
        Self { reach, seconds: (OVERHEAD + spent).as_secs_f64() * slowdown, timed: row.micros.is_some() }
    }
}
