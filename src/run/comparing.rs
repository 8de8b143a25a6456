//! Tells what a diff did to each mutant, by judging its counterpart on the base.

use std::time::Instant;

use super::Plan;
use crate::execute::{Event, Options, Status, Verdict};
use crate::report::{Comparison, Since};
use crate::{Error, ErrorKind, Stop, StopReason};

/// The share of a time budget that is kept for judging the base.
const JUDGING_SHARE: f64 = 0.3;
pub(super) const TESTS_DO_NOT_RUN: &str = "the tests of the base do not run";

/// Hears of progress, and of each phase that has no events.
#[derive(Clone, Copy)]
pub(crate) struct Observers<'a> {
    pub event: &'a (dyn Fn(Event) + Sync),
    pub phase: &'a dyn Fn(&str),
}

/// What a change did to the mutants of a ranking, by their positions.
#[derive(Default)]
pub(super) struct Changes {
    pub since: Vec<(usize, Since)>,
    /// Those that were taken only because the change might lose their kills, and lost none.
    pub held: Vec<usize>,
}

/// A clone of `stop` that leaves all but this `share` of the time.
pub(super) fn within(stop: &Stop, share: f64) -> Stop {
    let now = Instant::now();
    stop.deadline()
        .map_or(stop.clone(), |end| stop.with_deadline(now + end.saturating_duration_since(now).mul_f64(share)))
}

impl Plan {
    /// The status on the base of the mutant at `position` in the ranking, if that is known by now.
    pub(super) fn status_before(&self, position: usize) -> Option<Status> {
        let change = self.change.as_ref()?;
        change.base.as_ref()?.status(change.counterpart(position)?)
    }

    /// Whether the mutant at `position` need not run, as it was taken only for a kill that it never had.
    pub(super) fn has_nothing_to_lose(&self, position: usize) -> bool {
        self.ranking.mutants[position].indirect
            && self.status_before(position).is_some_and(|status| !status.is_detected())
    }

    /// The options for judging the present code, which leave time for the base if that may need some.
    pub(super) fn leaving_time_for_base(&self, options: &Options) -> Options {
        let is_open = |at: usize| {
            let has_counterpart = self.change.as_ref().is_some_and(|change| change.counterpart(at).is_some());
            self.ranking.mutants[at].selected && has_counterpart && self.status_before(at).is_none()
        };
        let share = if (0..self.ranking.mutants.len()).any(is_open) { 1.0 - JUDGING_SHARE } else { 1.0 };
        Options { stop: within(&options.stop, share), ..options.clone() }
    }

    /// Judges the base as far as the `verdicts` of the mutants at `positions` call for it, and compares.
    pub(super) fn compare(
        &mut self,
        positions: &[usize],
        verdicts: &[Verdict],
        options: &Options,
        observers: Observers<'_>,
    ) -> Changes {
        let (mutants, Some(change)) = (&self.ranking.mutants, &mut self.change) else { return Changes::default() };
        let judged = || positions.iter().copied().zip(verdicts.iter().map(|verdict| verdict.status));
        // Losses decide the gates, so they get the time before gains do.
        let losses = judged().filter(|(_, status)| status.is_undetected());
        let gains = judged().filter(|&(at, status)| status.is_detected() && !mutants[at].indirect);
        let wanted = Vec::from_iter(losses.chain(gains).filter_map(|(at, _)| change.counterpart(at)));
        if let Some(base) = &mut change.base {
            if wanted.iter().any(|&at| base.status(at).is_none()) {
                (observers.phase)("Testing the same mutants on the base");
            }
            match base.judge(wanted, options.stop.clone()) {
                Err(error) => change.problem = Some(explain(TESTS_DO_NOT_RUN, &error, observers)),
                // `report` must not pass what the base had no chance to show as lost.
                Ok(()) if options.stop.reason() == Some(StopReason::Interrupted) => self.extent.interrupted = true,
                Ok(()) => base.keep_verdicts(),
            }
        }
        let mut changes = Changes::default();
        for (at, now) in judged() {
            let before = change.counterpart(at).map(|old| change.base.as_ref().and_then(|base| base.status(old)));
            let since = Since::of(
                now,
                before.flatten(),
                change.is_on_changed_line(at) || before.is_none() && change.base.is_some(),
            );
            changes.since.extend(since.map(|since| (at, since)));
            let is_open = now.is_undetected() && matches!(since, Some(Since::Lost | Since::Unknown));
            changes.held.extend((mutants[at].indirect && !is_open && !matches!(now, Status::NotRun(_))).then_some(at));
        }
        let is_spared = |&at: &usize| self.ranking.mutants[at].selected && self.has_nothing_to_lose(at);
        changes.held.extend(
            (0..self.ranking.mutants.len()).filter(is_spared).filter(|at| positions.binary_search(at).is_err()),
        );
        changes
    }

    pub(super) fn comparison(&self) -> Option<Comparison> {
        let change = self.change.as_ref()?;
        let waivers = [&change.waivers[..], &self.newly_accepted].concat();
        Some(Comparison { problem: change.problem.clone(), held: 0, waivers })
    }
}

/// Warns of why the base cannot be judged, and gives the words for it that reports may show.
pub(super) fn explain(words: &str, error: &Error, observers: Observers<'_>) -> String {
    let is_late = error.kind() == ErrorKind::Interrupted;
    let (words, cause) =
        if is_late { ("the time ran out before the base was measured", "") } else { (words, error.cause()) };
    (observers.event)(Event::Warning(
        format!("{words}, so every survivor on a changed line counts. {cause}").trim_end().to_owned(),
    ));
    words.to_owned()
}
