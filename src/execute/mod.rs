//! Runs mutants against a project's tests.
//!
//! The steps: weave and compile (`build`), run the tests without mutants (`baseline`), choose each
//! mutant's tests (`plan`), and run them in worker JVMs until the verdict is sure (`judge`).

mod baseline;
mod build;
mod compiler;
mod judge;
mod jvm;
mod lane;
mod observe;
mod order;
mod outcome;
mod plan;
mod recheck;
mod runner;
mod scratch;
mod settle;
mod store;
mod survey;
pub mod trace;
mod trial;
mod weave;
mod wire;
mod worker;

pub(crate) use order::{Order, Reach, execute_in_order};
pub use outcome::{Event, Execution, Job, NotRun, Options, Recording, Status, Test, TestIndex, Thrift, Verdict};
pub use recheck::recheck;
pub(crate) use runner::version as runner_version;
pub use store::Store;
pub(crate) use survey::survey;

use baseline::Baseline;
use build::Build;
use judge::Judge;
use lane::{Lane, distribute};
use scratch::WorkDir;
use store::Round;

use crate::project::Project;
use crate::{Error, ErrorKind, Result, StopReason};

/// Judges the jobs, starting them in the order given. The project's own files are never written to.
///
/// When [`Options::stop`] ends the work early, the jobs that are left are [`Status::NotRun`].
pub fn execute(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<Execution> {
    check_spans(jobs)?;
    execute_round(project, jobs, options, tell, None, None)
}

fn check_spans(jobs: &[Job<'_>]) -> Result<()> {
    if let Some(job) = jobs.iter().find(|job| job.source.text().get(job.span.range()).is_none()) {
        let (path, range) = (job.source.path(), job.span.range());
        return Err(Error::input(
            format_args!("{range:?} is not a span of {path}"),
            "Give offsets in the file's decoded text.",
        ));
    }
    Ok(())
}

/// With a `round` of the store's, that gets the findings, and says which jobs are judged. Else an `order` may.
fn execute_round(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
    round: Option<&Round<'_, '_>>,
    order: Option<&dyn Order>,
) -> Result<Execution> {
    let mut execution = Execution::default();
    let mut verdicts: Vec<Option<Verdict>> = vec![None; jobs.len()];
    match judge_all(project, jobs, options, tell, round, order, (&mut execution, &mut verdicts)) {
        // Ctrl-C also reaches the programs we started, whose failure is then no news.
        Err(error)
            if error.kind() != ErrorKind::Interrupted && options.stop.reason() != Some(StopReason::Interrupted) =>
        {
            return Err(error);
        }
        _ => {}
    }
    let reason = match options.stop.reason() {
        Some(StopReason::OutOfTime) => NotRun::OutOfTime,
        _ => NotRun::Interrupted,
    };
    execution.verdicts =
        verdicts.into_iter().map(|verdict| verdict.unwrap_or(Verdict::bare(Status::NotRun(reason)))).collect();
    Ok(execution)
}

/// Fills in `execution` and `verdicts` as far as it gets.
fn judge_all(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
    round: Option<&Round<'_, '_>>,
    order: Option<&dyn Order>,
    (execution, verdicts): (&mut Execution, &mut [Option<Verdict>]),
) -> Result<()> {
    let _classes = project.hold(&options.stop)?;
    let work_dir = WorkDir::new(&project.state_dir)?;
    tell(Event::Compiling);
    let build = Build::new(project, jobs, work_dir.path(), &options.stop)?;
    execution.files = build.files.iter().map(|file| file.path.clone()).collect();

    let count = options.workers.get();
    let mut lanes: Vec<Lane<'_>> = (0..count).map(|_| Lane::new(project, &build, work_dir.path(), count)).collect();
    let baseline = Baseline::measure(&build, &mut lanes, options, tell)?;
    execution.tests = baseline.tests.iter().map(|known| known.public.clone()).collect();

    let stored = round.map(|round| round.measured(&build, &baseline));
    let wanted = (0..jobs.len()).filter(|&job| stored.as_ref().is_none_or(|stored| stored.wants(job)));
    let (wanted, reach): (Vec<usize>, Vec<Reach>) = wanted.map(|job| (job, Reach::of(job, &build, &baseline))).unzip();
    let reached = || reach.iter().filter(|reach| reach.tests > 0).count();
    tell(Event::Planned { to_execute: order.map_or_else(reached, |order| order.start(&reach)) });
    let judge = Judge::new(&build, &baseline, options, tell);
    let (judged, outcome) = distribute(&mut lanes, &Vec::from_iter(0..wanted.len()), |lane, &turn| {
        let Some(turn) = order.map_or(Some(turn), Order::next) else { return Ok(None) };
        let (job, executed) = (wanted[turn], reach[turn].tests > 0);
        lane.touched.clear();
        let verdict = judge.judge(lane, job, &jobs[job])?;
        stored.iter().for_each(|stored| stored.judged(job, &verdict, &lane.touched, judge.is_sure(&verdict)));
        order.iter().for_each(|order| order.judged(turn, verdict.status));
        tell(Event::Judged { job, status: verdict.status, executed });
        Ok(Some((job, verdict)))
    });
    judged.into_iter().flatten().flatten().for_each(|(job, verdict)| verdicts[job] = Some(verdict));
    outcome
}
