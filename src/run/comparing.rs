//! Compares a diff with its base: takes the mutants in reach of the change, and tells what it did to each.

use std::time::Instant;

use super::Plan;
use super::base::Base;
use super::counterparts::counterparts;
use super::coverage::Coverage;
use crate::execute::{Event, Job, Options, Recording, Status, Verdict};
use crate::java::SourceFile;
use crate::project::{self, Project};
use crate::rank::{self, Narrowing, RankOptions};
use crate::report::{Comparison, Since};
use crate::select::Selection;
use crate::{Error, ErrorKind, Result, Stop, StopReason};

/// The most of a time budget that measuring the base takes, and the share that is kept for judging it.
const MEASURING_SHARE: f64 = 0.5;
const JUDGING_SHARE: f64 = 0.3;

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
fn within(stop: &Stop, share: f64) -> Stop {
    let now = Instant::now();
    stop.deadline()
        .map_or(stop.clone(), |end| stop.with_deadline(now + end.saturating_duration_since(now).mul_f64(share)))
}

impl Plan {
    /// Builds the project and its base, and adds the mutants in reach of the change to those on changed lines.
    pub(super) fn follow_change(&mut self, options: &Options, observers: Observers<'_>) -> Result<()> {
        let Some(change) = self.change.as_ref().filter(|change| change.may_matter()) else { return Ok(()) };
        let has_tests = change.tests.is_some();
        (observers.phase)(&self.layout.build_phase());
        let built = project::build(&self.layout, &self.build, &options.stop);
        self.build.rebuild = false;
        match built.and_then(|head| self.take_reach(&head, options, observers)) {
            // Any mutant may be one of those wanted, so all are reported as not run.
            Err(_) if options.stop.reason().is_some() => self.take(|_, _| has_tests),
            other => other?,
        }
        Ok(())
    }

    fn take_reach(&mut self, head: &Project, options: &Options, observers: Observers<'_>) -> Result<()> {
        let Some(change) = &self.change else { return Ok(()) };
        let mut present = Coverage::none(change.candidates.len());
        if let Some(tests) = &change.tests {
            (observers.phase)("Finding the mutants that the changed tests cover");
            let jobs =
                Vec::from_iter(change.candidates.iter().map(|it| Job::new(&self.ranking.sources[it.file], &it.mutant)));
            let options = Options { recording: Recording::Matrix, allow_failing_tests: true, ..options.clone() };
            present = Coverage::measure(&tests.narrow(head), &jobs, &options, None)?;
        }
        (observers.phase)("Measuring the base");
        let opened = self.open_base(&Options { stop: within(&options.stop, MEASURING_SHARE), ..options.clone() });
        let former = opened.iter().flatten().flat_map(|base| &base.coverage.tests);
        let all = present.tests.iter().chain(former).map(|test| (&*test.class, &*test.name));
        let changed = change
            .tests
            .as_ref()
            .map_or_else(|| all.clone().map(|_| false).collect(), |tests| tests.among(all.clone()));
        let (changed, formerly_changed) = changed.split_at(present.tests.len());
        let mut reached = present.reached_by(changed);
        let (root, mut indirect) = (&self.layout.root, vec![false; reached.len()]);
        let (mut found, mut problem) = (vec![None; reached.len()], None);
        let base = match opened {
            Ok(Some(base)) => {
                let (head_side, base_side) = (
                    (&change.candidates[..], &self.ranking.sources[..]),
                    (&base.ranking.mutants[..], &base.ranking.sources[..]),
                );
                found = counterparts(head_side, base_side, |old, line| change.change.kept_line(root, old, line));
                let by_tests = base.reached_by_changed_tests(formerly_changed, head);
                let by_code = base.reached_through_changed_code(root, change.change.has_main_resource(&self.layout));
                for (at, old) in found.iter().enumerate().filter_map(|(at, old)| Some((at, (*old)?))) {
                    (reached[at], indirect[at]) =
                        (reached[at] || by_tests[old], by_code[old] && self.selection.sample.is_none());
                }
                Some(base)
            }
            Ok(None) => None,
            Err((_, error)) if options.stop.reason() == Some(StopReason::Interrupted) => return Err(error),
            Err((words, error)) => {
                problem = Some(explain(words, &error, observers));
                None
            }
        };
        let Some(change) = &mut self.change else { return Ok(()) };
        (change.base, change.counterparts, change.problem) = (base, found, problem);
        for (at, candidate) in change.candidates.iter_mut().enumerate() {
            candidate.indirect = indirect[at] && !reached[at] && !change.taken[at] && candidate.suppressed.is_none();
        }
        self.take(|position, candidate| reached[position] || candidate.indirect);
        Ok(())
    }

    /// Gives nothing if the base has no main code. An error comes with what it means for the base.
    fn open_base(&self, options: &Options) -> Result<Option<Base>, (&'static str, Error)> {
        let Some(planned) = &self.change else { return Ok(None) };
        let (change, unrestored) = (&planned.change, |error| ("the base cannot be restored", error));
        if !change.can_restore(&self.layout) {
            return Err(unrestored(Error::input(
                "a binary file, a link or a submodule has changed whose old content is not known",
                "",
            )));
        }
        let restored = change.restore(&self.layout, &self.build).map_err(unrestored)?;
        let Ok(layout) = project::locate(&restored.root, &restored.options) else { return Ok(None) };
        let ranked =
            rustc_hash::FxHashSet::from_iter(planned.candidates.iter().map(|it| self.ranking.sources[it.file].path()));
        // A changed file counts even if it is not mutated, since its mutants show which tests ran it.
        let is_wanted =
            |it: &SourceFile| ranked.contains(it.path()) || change.touches(&self.layout.root.join(it.path()));
        let (config, model, selection) = (&planned.config, &self.model, Selection::default());
        let how = RankOptions { config, model, context: &[], seed: 0, include: &[], exclude: &[], selection };
        let narrowing = Narrowing { suppressions: &Default::default(), changed: Some(&is_wanted) };
        let ranking = rank::rank_within(layout.read_sources().0, &how, narrowing, None).map_err(unrestored)?;
        let built = project::build(&layout, &restored.options, &options.stop)
            .map_err(|error| ("the base does not build", error))?;
        let base = Base::measure(restored, ranking, built, options, self.store.as_ref());
        base.map(Some).map_err(|error| ("the tests of the base do not run", error))
    }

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
                Err(error) => change.problem = Some(explain("the tests of the base do not run", &error, observers)),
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
        Some(Comparison { problem: change.problem.clone(), held: 0, waivers: change.waivers.clone() })
    }
}

/// Warns of why the base cannot be judged, and gives the words for it that reports may show.
fn explain(words: &str, error: &Error, observers: Observers<'_>) -> String {
    let is_late = error.kind() == ErrorKind::Interrupted;
    let (words, cause) =
        if is_late { ("the time ran out before the base was measured", "") } else { (words, error.cause()) };
    (observers.event)(Event::Warning(
        format!("{words}, so every survivor on a changed line counts. {cause}").trim_end().to_owned(),
    ));
    words.to_owned()
}
