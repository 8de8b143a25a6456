//! Gives each job a turn, and then finishes the rows for which that was not enough.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::RowStatus;
use super::matrix::{Found, Matrix};
use crate::Result;
use crate::execute::{Event, Job, Lane, NotRun, Session, Status, Tell, TestIndex};
use crate::numbers::counted;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// For each job, unless it has not had a turn.
type Rows = Vec<Option<Found>>;

impl Matrix<'_> {
    /// The row of each job, as far as it got, and what stopped the work if anything did. `follow` gets the rows so far.
    pub(super) fn rows(
        &self,
        session: &Session<'_>,
        jobs: &[Job<'_>],
        near: &[Arc<[TestIndex]>],
        tell: Tell<'_>,
        follow: &mut dyn FnMut(Rows) -> Result<()>,
    ) -> (Rows, Result<()>) {
        let (rows, (working, ended)) = (Mutex::new(vec![None; jobs.len()]), mpsc::channel::<()>());
        let outcome = thread::scope(|scope| {
            let work = scope.spawn(|| {
                let _working = working;
                self.take_turns(session, jobs, near, tell, &rows)
            });
            let (mut followed, mut pause) = (Ok(()), BETWEEN_LOOKS);
            while followed.is_ok() && ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let (started, so_far) = (Instant::now(), rows.lock().clone());
                followed = follow(so_far);
                // Ranking a large project must not take the mutants' time.
                pause = BETWEEN_LOOKS.max(20 * started.elapsed());
            }
            work.join().unwrap_or_else(|panic| resume_unwind(panic)).and(followed)
        });
        (rows.into_inner(), outcome)
    }

    fn take_turns(
        &self,
        session: &Session<'_>,
        jobs: &[Job<'_>],
        near: &[Arc<[TestIndex]>],
        tell: Tell<'_>,
        rows: &Mutex<Rows>,
    ) -> Result<()> {
        let costly = self.costly_repairs(jobs.len());
        let turn = |lane: &mut Lane<'_>, &job: &usize| {
            let begun = rows.lock()[job].clone();
            let found = match costly.contains(&job) {
                true => Found::default(),
                false => self.row(lane, (job, &jobs[job]), &near[job], begun.as_ref())?,
            };
            if !found.unfinished {
                tell(Event::Judged { job, status: status(&found), executed: true });
            }
            rows.lock()[job] = Some(found);
            Ok(())
        };
        tell(Event::Planned { to_execute: jobs.len() });
        session.observe(&Vec::from_iter(0..jobs.len()), turn).1?;
        let unfinished = |&job: &usize| rows.lock()[job].as_ref().is_some_and(|found: &Found| found.unfinished);
        let left: Vec<usize> = (0..jobs.len()).filter(unfinished).collect();
        if left.is_empty() {
            return Ok(());
        }
        tell(Event::Warning(format!(
            "finishing {}, under which tests are slow, block or end the JVM; Ctrl-C gives the ranking so far.",
            counted(left.len(), "mutant")
        )));
        session.observe(&left, turn).1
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
