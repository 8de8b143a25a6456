//! Hands the jobs to the lanes, has the first survivors confirmed, and passes the verdicts on.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::baseline::Baseline;
use super::build::Build;
use super::judge::Judge;
use super::lane::Lane;
use super::lanes::distribute;
use super::order::{self, Order};
use super::podium::Contest;
use super::store::Round;
use super::{Event, Job, Options, Status, Verdict};
use crate::select::adaptive::Reach;
use crate::{Result, StopReason};

/// In this last share of a time budget, confirming the first survivors goes before judging more mutants.
const CLOSING_SHARE: f64 = 0.2;

pub(super) struct Docket<'a, 'k> {
    pub jobs: &'a [Job<'a>],
    pub options: &'a Options,
    pub tell: &'a (dyn Fn(Event) + Sync),
    /// A round of the store's gets the findings, and says which jobs are judged.
    pub round: Option<&'a Round<'a, 'k>>,
    /// Without one, the jobs start in their own order.
    pub order: Option<&'a dyn Order>,
}

impl Docket<'_, '_> {
    /// Fills in `verdicts` as far as it gets.
    pub(super) fn judge_all(
        &self,
        build: &Build<'_>,
        baseline: &Baseline,
        lanes: &mut [Lane<'_>],
        verdicts: &mut [Option<Verdict>],
    ) -> Result<()> {
        let Self { jobs, options, tell, round, order } = *self;
        let stored = round.map(|round| round.measured(build, baseline));
        let wanted = (0..jobs.len()).filter(|&job| stored.as_ref().is_none_or(|stored| stored.wants(job)));
        let (wanted, reach): (Vec<usize>, Vec<Reach>) =
            wanted.map(|job| (job, order::reach(job, build, baseline))).unzip();
        let reached = || reach.iter().filter(|reach| reach.tests > 0).count();
        tell(Event::Planned { to_execute: order.map_or_else(reached, |order| order.start(&reach, &baseline.blind)) });

        let (judge, contest) = (Judge::new(build, baseline, options, tell), Contest::new(options.podium.as_ref()));
        let verdicts = Mutex::new(verdicts);
        let record = |lane: &Lane<'_>, job: usize, verdict: Verdict| {
            stored.iter().for_each(|stored| stored.judged(job, &verdict, &lane.touched, judge.is_sure(&verdict)));
            let survived = verdict.status == Status::Survived;
            verdicts.lock().unwrap_or_else(PoisonError::into_inner)[job] = Some(verdict);
            contest.judged(job, survived);
        };
        let confirm = |lane: &mut Lane<'_>| {
            while let Some(job) = contest.take() {
                lane.touched.clear();
                match judge.confirm(lane, job, &jobs[job])? {
                    Some(verdict) => record(lane, job, verdict),
                    None => contest.judged(job, true),
                }
                stored.iter().for_each(|stored| stored.confirmed(job));
            }
            Ok(())
        };

        let now = Instant::now();
        let closing =
            options.stop.deadline().map(|end| end - end.saturating_duration_since(now).mul_f64(CLOSING_SHARE));
        let (_, outcome) = distribute(lanes, &Vec::from_iter(0..wanted.len()), |lane, &turn| {
            if closing.is_some_and(|closing| Instant::now() >= closing) {
                confirm(lane)?;
            }
            let Some(turn) = order.map_or(Some(turn), Order::next) else { return Ok(()) };
            let (job, executed) = (wanted[turn], reach[turn].tests > 0);
            lane.touched.clear();
            let verdict = judge.judge(lane, job, &jobs[job])?;
            let status = verdict.status;
            record(lane, job, verdict);
            order.iter().for_each(|order| order.judged(turn, status));
            tell(Event::Judged { job, status, executed });
            Ok(())
        });
        let outcome = outcome.and_then(|()| distribute(lanes, &vec![(); lanes.len()], |lane, ()| confirm(lane)).1);
        if let (Some(StopReason::OutOfTime), count @ 1..) = (options.stop.reason(), contest.unconfirmed()) {
            tell(Event::Warning(format!(
                "the time ran out before {count} of the first survivors had been confirmed by compiling them alone."
            )));
        }
        outcome
    }
}
