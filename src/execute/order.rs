//! Lets the caller choose each next job, knowing the verdicts so far.

use super::baseline::Baseline;
use super::build::Build;
use super::plan::Plan;
use super::{Event, Execution, Job, NotRun, Options, Status, TestIndex};
use crate::Result;
use crate::project::Project;
use crate::select::adaptive::Reach;

pub(super) fn reach(job: usize, build: &Build<'_>, baseline: &Baseline) -> Reach {
    let tests = Plan::reaching(job, build, baseline);
    let seeing = tests.iter().filter(|test| baseline.blind[job].binary_search(test).is_err());
    let times = seeing.map(|&test| baseline.test(test).public.duration);
    Reach { tests: tests.len(), seeing: times.clone().count(), duration: times.sum() }
}

/// Decides which jobs are judged, and when. Any worker's thread may call it.
pub(crate) trait Order: Sync {
    /// Hears of every job before any is judged, with the tests that reach it and are `blind` to it, as it changes no
    /// value there. Says how many of those that tests reach it means to hand out.
    fn start(&self, reach: &[Reach], blind: &[Vec<TestIndex>]) -> usize;

    /// A job that it has not handed out yet, if it wants more.
    fn next(&self) -> Option<usize>;

    /// Hears a verdict.
    fn judged(&self, job: usize, status: Status);
}

/// Like [`execute`](super::execute), for the jobs that `order` hands out. The others are [`NotRun::Unselected`].
pub(crate) fn execute_in_order(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    order: &dyn Order,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<Execution> {
    super::check_spans(jobs)?;
    let mut execution = super::execute_round(project, jobs, options, tell, None, Some(order))?;
    if options.stop.reason().is_none() {
        let left = execution.verdicts.iter_mut().filter(|it| it.status == Status::NotRun(NotRun::Interrupted));
        left.for_each(|verdict| verdict.status = Status::NotRun(NotRun::Unselected));
    }
    Ok(execution)
}
