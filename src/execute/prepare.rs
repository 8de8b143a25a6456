//! All that comes before the first mutant: compiling, starting the workers, and the baseline.

use super::baseline::Baseline;
use super::build::{Build, Suite};
use super::lane::{Lane, Spare};
use super::scratch::WorkDir;
use super::{Event, Job, Options};
use crate::Result;
use crate::project::Project;

/// Calls `then` when mutants can run. Gives `None` if the project turns out to have no tests.
pub(super) fn prepare<R>(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
    then: impl FnOnce(&Build<'_>, &Baseline, &mut [Lane<'_>]) -> Result<R>,
) -> Result<Option<R>> {
    let (stop, count) = (&options.stop, options.workers.get());
    let _classes = project.hold(stop)?;
    let work_dir = WorkDir::new(&project.state_dir)?;
    let dir = work_dir.path();
    tell(Event::Compiling);

    // javac uses one core, so the first suite's workers start meanwhile.
    let suites = Suite::all(project)?;
    let (build, spares) = std::thread::scope(|scope| {
        let needed = suites.first().map_or(0, |suite| suite.settings.classes.len().min(count));
        let start = || Spare::start(project, &suites[0], dir, count, stop);
        let threads: Vec<_> = (0..needed).map(|_| scope.spawn(start)).collect();
        let build = Build::new(project, jobs, dir, stop);
        // What keeps a spare from starting is reported when a lane tries.
        (build, threads.into_iter().filter_map(|thread| thread.join().ok()?.ok()).collect::<Vec<_>>())
    });
    let build = build?;
    let mut lanes: Vec<Lane<'_>> = (0..count).map(|_| Lane::new(project, &build, dir, count)).collect();
    lanes.iter_mut().zip(spares).for_each(|(lane, spare)| lane.adopt(spare));

    let baseline = Baseline::measure(&build, &mut lanes, options, tell)?;
    if baseline.tests.is_empty() { Ok(None) } else { then(&build, &baseline, &mut lanes).map(Some) }
}
