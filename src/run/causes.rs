//! Has a run say why the survivors that it shows survive, while its JVMs are still warm.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::Plan;
use super::judging::Shown;
use crate::execute::{Job, Options, Session};
use crate::explain::{self, Cause, Explained, Target};
use crate::mutate::MutantId;
use crate::report::Report;

/// Causes take this share of the time that a run has taken, but a short run gives them the least.
const SHARE: f64 = 0.1;
const LEAST: Duration = Duration::from_secs(1);
/// The most of a time budget that is kept for them.
const MOST_KEPT: Duration = Duration::from_secs(8);

pub(super) struct Causes {
    /// The run before this one.
    last: Option<Report>,
    started: Instant,
    spent: Mutex<Duration>,
    found: Mutex<BTreeMap<MutantId, Explained>>,
    /// The mutants whose stored verdicts were reused.
    pub reused: Mutex<FxHashSet<MutantId>>,
}

impl Plan {
    /// Has the run, which `started` then, find causes. The `last` run tells which tests are new, and which causes are known.
    pub(crate) fn find_causes(&mut self, last: Option<Report>, started: Instant) {
        let (spent, found, reused) = Default::default();
        self.causes = Some(Causes { last, started, spent, found, reused });
    }

    /// The options for judging, which leave time for the causes.
    pub(super) fn leaving_time_for_causes(&self, options: &Options) -> Options {
        let kept = |end: Instant| end.saturating_duration_since(Instant::now()).mul_f64(SHARE).min(MOST_KEPT);
        let end = options.stop.deadline().filter(|_| self.causes.is_some()).map(|end| end - kept(end));
        Options { stop: end.map_or(options.stop.clone(), |end| options.stop.with_deadline(end)), ..options.clone() }
    }

    /// Examines undetected jobs, whose mutants are at these `positions` in the ranking.
    pub(super) fn examine(&self, session: &Session<'_>, shown: &[Shown], positions: &[usize], options: &Options) {
        let Some(causes) = &self.causes else { return };
        let (now, spent) = (Instant::now(), *causes.spent.lock());
        let allowed = (now - causes.started - spent).mul_f64(SHARE).max(LEAST).saturating_sub(spent);
        // Whoever rechecks a mutant is waiting for just this.
        let stop = if self.extent.recheck { options.stop.clone() } else { options.stop.with_deadline(now + allowed) };
        let tests = Vec::from_iter(session.tests().map(|test| &*test.name));
        let target = |&Shown { own: number, job, .. }: &Shown| {
            let ranked = Some(&self.ranking.mutants[positions[job]])
                .filter(|it| !causes.found.lock().contains_key(&it.mutant.id))?;
            let (job, method) = (Job::new(&self.ranking.sources[ranked.file], &ranked.mutant), &*ranked.mutant.method);
            let covered_by = session.reach(number).tests.into_iter().map(|test| tests[test.0 as usize]).collect();
            Some((number, Target { id: ranked.mutant.id, job, method, covered_by, wants_test: false }))
        };
        let targets = Vec::from_iter(shown.iter().filter_map(target));
        if targets.is_empty() || stop.reason().is_some() {
            return;
        }
        let last = causes.last.as_ref().filter(|_| self.extent.recheck);
        let written = last.zip(self.inputs.as_ref()).map(|(last, inputs)| last.written_since(&tests, inputs));
        let found = explain::causes(session, &targets, &self.layout.read_tests(), &written.unwrap_or_default(), &stop);
        for ((number, target), found) in targets.iter().zip(found) {
            let has_all_tests = shown.iter().any(|it| it.own == *number && it.has_all_tests);
            match found {
                // These hold only if they do for all tests. The others are as they were, and so is the last run's cause.
                Some(Explained { cause: Cause::NeverDiffers | Cause::NotReached, .. }) if !has_all_tests => {
                    causes.reused.lock().insert(target.id);
                }
                _ => causes.found.lock().extend(found.map(|found| (target.id, found))),
            }
        }
        *causes.spent.lock() += now.elapsed();
    }
}

impl Causes {
    pub(super) fn add_to(self, report: &mut Report) {
        let undetected = FxHashSet::from_iter(report.undetected().iter().map(|row| row.id));
        report.add_causes(self.found.into_inner().into_iter().filter(|(id, _)| undetected.contains(id)));
        self.last.iter().for_each(|last| report.inherit_causes(last, &self.reused.lock()));
    }
}
