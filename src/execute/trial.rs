//! Runs a job's tests at one level of isolation, and checks any kill against a run without the mutant.

use std::time::Duration;

use super::baseline::Cost;
use super::ladder::{Finding, Isolation, Kills};
use super::lane::Lane;
use super::pass::{Code, Trial};
use super::plan::{Batch, SLOW};
use super::{Recording, TestIndex};
use crate::Result;
use crate::jvm::Outcome;

impl Trial<'_> {
    pub(super) fn run(&self, lane: &mut Lane<'_>, mutant: Code<'_>, mut batches: Vec<Batch>) -> Result<Finding> {
        if self.isolation == Isolation::NewJvm {
            lane.start_over();
        }
        lane.reset();
        let (kills, took) = self.pass(lane, mutant, &batches, None)?;
        if self.isolation != Isolation::OwnJvm && !self.missing_a_class.borrow().is_empty() {
            return Ok(Finding::MissingClass);
        }
        let Some(last) = batches.iter().rposition(|batch| batch.tests.iter().any(|test| kills.contains_key(test)))
        else {
            return Ok(if self.was_stale.get() { Finding::Stale } else { Finding::Sure(kills) });
        };
        batches.truncate(last + 1);
        let written_with_mutant = self.global_writers.take();
        let doubted = self.check(lane, mutant, &batches, &kills, took)?;
        let skips_a_writer = !self.global_writers.borrow().is_subset(&written_with_mutant);
        lane.is_lone_kill = doubted.is_none() && self.options.recording == Recording::FirstKill;
        Ok(match doubted.filter(|doubted| !doubted.is_empty()) {
            Some(doubted) => Finding::Doubtful(doubted.into_keys().collect()),
            None if skips_a_writer && !self.isolation.starts_jvm() => Finding::MayBePolluted,
            None => Finding::Sure(kills),
        })
    }

    /// The failures that cast doubt on the `kills`, which each `took` at most this. Empty if those hold, and `None` if
    /// they do with the killers alone.
    fn check(
        &self,
        lane: &mut Lane<'_>,
        mutant: Code<'_>,
        batches: &[Batch],
        kills: &Kills,
        took: Cost,
    ) -> Result<Option<Kills>> {
        let original = match mutant {
            Code::Woven(_) => Code::Woven(None),
            Code::Plain(_) => Code::Plain(&[]),
        };
        if self.isolation.starts_jvm() {
            lane.start_over();
            return self.kills(lane, original, batches).map(Some);
        }
        let (killers, first_kill) = (killers(batches, kills), self.options.recording == Recording::FirstKill);
        if first_kill || 2 * self.duration(&killers) < self.duration(batches) {
            // The killers alone must pass without the mutant, and fail with it again: they may be flaky, or have
            // tripped over leftovers and cleared them up.
            let control = self.control(lane, original, &killers, kills, took)?;
            if control.is_empty() && self.kills_again(lane, mutant, &killers, kills)? {
                return Ok(None);
            }
            if self.isolation == Isolation::Warm {
                return Ok(Some(if control.is_empty() { kills.clone() } else { control }));
            }
            // The killers may need the tests before them.
            if first_kill && self.kills(lane, mutant, batches)? != *kills {
                return Ok(Some(kills.clone()));
            }
        }
        self.control(lane, original, batches, kills, took).map(Some)
    }

    /// Whether the `kills` come about once more. A lost JVM has had its second run already, and a count of loop passes
    /// needs none.
    fn kills_again(&self, lane: &mut Lane<'_>, mutant: Code<'_>, batches: &[Batch], kills: &Kills) -> Result<bool> {
        let ended = |kills: &Kills| Kills::from_iter(kills.clone().into_iter().filter(|it| it.1 < Outcome::RanAway));
        let expected = ended(kills);
        if expected.is_empty() || self.options.recording == Recording::FirstKill && expected.len() < kills.len() {
            return Ok(true);
        }
        let again = self.kills(lane, mutant, &killers(batches, &expected))?;
        Ok(ended(&again) == expected && again.keys().all(|test| kills.contains_key(test)))
    }

    /// A pass without the mutant, whose `kills` each `took` at most this. What failed a test regardless of
    /// the mutant would do so about as early again, so a slow killer need not run to its end.
    fn control(
        &self,
        lane: &mut Lane<'_>,
        original: Code<'_>,
        batches: &[Batch],
        kills: &Kills,
        took: Cost,
    ) -> Result<Kills> {
        let fails_slow_test = |(&test, &outcome): (&TestIndex, &Outcome)| {
            outcome == Outcome::Failed && self.baseline.test(test).public.duration > SLOW
        };
        if kills.iter().any(fails_slow_test) && self.pass(lane, original, batches, Some((kills, took)))?.0.is_empty() {
            return Ok(Kills::new());
        }
        self.kills(lane, original, batches)
    }

    fn duration(&self, batches: &[Batch]) -> Duration {
        batches.iter().flat_map(|batch| &batch.tests).map(|&test| self.baseline.test(test).public.duration).sum()
    }
}

/// The batches cut down to the tests in `kills`.
fn killers(batches: &[Batch], kills: &Kills) -> Vec<Batch> {
    let mut batches: Vec<Batch> = batches.to_vec();
    batches.retain(|batch| batch.tests.iter().any(|test| kills.contains_key(test)));
    batches
        .iter_mut()
        .filter(|batch| !batch.whole)
        .for_each(|batch| batch.tests.retain(|test| kills.contains_key(test)));
    batches
}
