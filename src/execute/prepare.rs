//! All that comes before the first mutant: compiling, starting the workers, and the baseline.

use super::baseline::{Baseline, TestClass};
use super::build::{Build, Suite};
use super::exchange::{ClassRun, Limit};
use super::lane::{Lane, Spare};
use super::lanes::{distribute, take_refusals};
use super::observe::{LONGEST_TEST, failing};
use super::sandbox::Layer;
use super::workspace::Workspace;
use super::{Event, Job, Options};
use crate::project::Project;
use crate::{Error, Result};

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
    let workspace = &Workspace::new(project, count)?;
    tell(Event::Compiling);

    // javac uses one core, so the first suite's workers start meanwhile.
    let suites = &Suite::all(project)?;
    let (build, spares) = workspace.sandbox.learn(|| {
        std::thread::scope(|scope| {
            let needed = suites.first().map_or(0, |suite| suite.settings.classes.len().min(count));
            let threads: Vec<_> =
                (0..needed).map(|lane| scope.spawn(move || Spare::start(workspace, &suites[0], lane, stop))).collect();
            let build = Build::new(project, jobs, workspace.dir(), stop);
            // What keeps a spare from starting is reported when a lane tries.
            (build, threads.into_iter().map(|thread| thread.join().ok()?.ok()).collect::<Vec<_>>())
        })
    });
    let build = build?;
    let mut lanes = Lane::all(workspace, &build);
    lanes.iter_mut().zip(spares).for_each(|(lane, spare)| spare.into_iter().for_each(|spare| lane.adopt(spare)));

    let baseline = workspace.sandbox.learn(|| Baseline::measure(&build, &mut lanes, options, tell));
    take_refusals(&mut lanes).of_unmutated_tests().into_iter().for_each(|warning| tell(Event::Warning(warning)));
    let baseline = baseline?;
    if workspace.sandbox.layer() == Layer::Landlock {
        check_child_processes(&baseline, &mut lanes, options)?;
    }
    if baseline.tests.is_empty() { Ok(None) } else { then(&build, &baseline, &mut lanes).map(Some) }
}

/// Landlock holds a test's child processes, but what those change without a mutant could not be seen. If they need
/// more than it lets them, their tests would fail with every mutant, and then be taken for flaky.
fn check_child_processes(baseline: &Baseline, lanes: &mut [Lane<'_>], options: &Options) -> Result<()> {
    let starts_processes =
        |class: &&TestClass| lanes.iter().any(|lane| lane.unwatched.contains(&(class.suite, class.name.clone())));
    let classes: Vec<&TestClass> = baseline.classes.iter().filter(starts_processes).collect();
    let check = |lane: &mut Lane<'_>, class: &&TestClass| {
        let skipped = class.left_out.iter().chain(&options.skipped_tests).map(|name| (&**name, Limit::NONE));
        let run = ClassRun { named: skipped.collect(), ..ClassRun::whole(&class.name, LONGEST_TEST) };
        let reports = lane.run_in_own_jvm(class.suite, &[], &[run], &options.stop)?;
        let tests = baseline.tests[class.tests.clone()].iter().map(|known| &known.public);
        let usable: Vec<_> = tests.filter(|test| !test.set_aside && test.failure.is_none()).collect();
        let counts = |name: &&str| usable.iter().any(|test| test.name == *name || name.is_empty() || class.indivisible);
        match reports.iter().flat_map(failing).find(counts) {
            None => Ok(()),
            Some(_) => Err(Error::project(
                format_args!(
                    "{} starts a process, and fails once that is confined: {}",
                    class.name,
                    reports[0].as_one().failure
                ),
                "On this system mutility cannot see what a process writes. Name those paths with --allow-write.",
            )),
        }
    };
    distribute(lanes, &classes, check).1
}
