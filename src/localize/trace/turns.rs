//! Gives each job a turn, and then finishes the rows for which that was not enough.

use std::sync::Arc;

use super::RowStatus;
use super::matrix::{Found, Matrix};
use crate::Result;
use crate::execute::{Event, Job, Lane, NotRun, Session, Status, Tell, TestIndex};
use crate::numbers::counted;

impl Matrix<'_> {
    /// The row of each job, as far as it got, and what stopped the work if anything did.
    pub(super) fn rows(
        &self,
        session: &Session<'_>,
        jobs: &[Job<'_>],
        near: &[Arc<[TestIndex]>],
        tell: Tell<'_>,
    ) -> (Vec<Option<Found>>, Result<()>) {
        let costly = self.costly_repairs(jobs.len());
        let turn = |lane: &mut Lane<'_>, job: usize, begun: Option<&Found>| {
            let found = match costly.contains(&job) {
                true => Found::default(),
                false => self.row(lane, (job, &jobs[job]), &near[job], begun)?,
            };
            if !found.unfinished {
                tell(Event::Judged { job, status: status(&found), executed: true });
            }
            Ok(found)
        };
        tell(Event::Planned { to_execute: jobs.len() });
        let (mut rows, outcome) = session.observe(&Vec::from_iter(0..jobs.len()), |lane, &job| turn(lane, job, None));
        let unfinished = |&job: &usize| rows[job].as_ref().is_some_and(|found: &Found| found.unfinished);
        let left: Vec<usize> = (0..jobs.len()).filter(unfinished).collect();
        if outcome.is_err() || left.is_empty() {
            return (rows, outcome);
        }
        tell(Event::Warning(format!(
            "finishing {}, under which tests are slow, block or end the JVM; Ctrl-C gives the ranking so far.",
            counted(left.len(), "mutant")
        )));
        let (finished, outcome) = session.observe(&left, |lane, &job| turn(lane, job, rows[job].as_ref()));
        for (job, found) in left.into_iter().zip(finished).filter(|(_, found)| found.is_some()) {
            rows[job] = found;
        }
        (rows, outcome)
    }
}

fn status(found: &Found) -> Status {
    match found.status {
        RowStatus::Ran if found.differences.is_empty() => Status::Survived,
        RowStatus::Ran => Status::Killed,
        RowStatus::Unreached => Status::NoCoverage,
        RowStatus::Invalid => Status::Invalid,
        RowStatus::NotRun => Status::NotRun(NotRun::Interrupted),
    }
}
