//! Runs mutants against a project's tests.
//!
//! The steps: weave and compile (`build`), run the tests without mutants (`baseline`), choose each
//! mutant's tests (`plan`), and run them in worker JVMs until the verdict is sure (`judge`).

mod baseline;
mod build;
mod compiler;
mod docket;
mod exchange;
mod janitor;
mod judge;
mod jvm;
mod lane;
mod lanes;
mod observe;
mod order;
mod outcome;
mod plan;
mod podium;
mod prepare;
mod recheck;
mod refusals;
mod runner;
mod sandbox;
mod scratch;
mod settle;
mod store;
mod survey;
pub mod trace;
mod trial;
mod weave;
mod wire;
mod work_dir;
mod worker;
mod workspace;

pub(crate) use order::{Order, execute_in_order};
pub use outcome::{Event, Execution, Job, NotRun, Options, Recording, Status, Test, TestIndex, Thrift, Verdict};
pub use podium::Podium;
pub use recheck::recheck;
pub(crate) use runner::version as runner_version;
pub(crate) use sandbox::Layer;
pub use sandbox::{Launch, Process, Sandbox};
pub use store::Store;
pub(crate) use survey::survey;

use docket::Docket;
use prepare::prepare;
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
    // Warnings and errors may quote a failing test.
    let tell = &|event| match event {
        Event::Warning(warning) => tell(Event::Warning(project.secrets.redact(&warning))),
        other => tell(other),
    };
    let outcome = prepare(project, jobs, options, tell, |build, baseline, lanes| {
        execution.files = build.files.iter().map(|file| file.path.clone()).collect();
        execution.tests = baseline.tests.iter().map(|known| known.public.clone()).collect();
        Docket { jobs, options, tell, round, order }.judge_all(build, baseline, lanes, &mut verdicts)
    });
    let remedy = "Write a JUnit test, or see `mutility doctor` for where tests are sought.";
    match outcome.and_then(|done| done.ok_or_else(|| Error::project("no tests were found", remedy))) {
        // Ctrl-C also reaches the programs we started, whose failure is then no news.
        Err(error)
            if error.kind() != ErrorKind::Interrupted && options.stop.reason() != Some(StopReason::Interrupted) =>
        {
            return Err(project.secrets.redact_error(error));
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
