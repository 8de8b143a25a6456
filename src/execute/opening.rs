//! The two steps that open a session: compiling, and the baseline.

use std::sync::Arc;

use super::baseline::Baseline;
use super::build::{Build, Suite};
use super::dependent::find_dependent_tests;
use super::lane::{Lane, Spare};
use super::lanes::{for_each_class, take_refusals};
use super::observation::Observation;
use super::observe::Observer;
use super::recorders::FailureRules;
use super::settle::settle;
use super::weaving::Weaving;
use super::workspace::Workspace;
use super::{Event, Options, Tell};
use crate::jvm::Tracing;
use crate::jvm::sandbox::Layer;
use crate::project::TestSuite;
use crate::weave::Draft;
use crate::{Result, Stop};

/// One test class as the baseline saw it.
pub(crate) struct ClassTrace<'a> {
    /// Its suite's position among those that have test classes.
    pub suite: usize,
    pub settings: &'a TestSuite,
    pub name: String,
    pub seen: Observation,
}

/// javac uses one core, so the first suite's workers start meanwhile.
pub(super) fn compile<'a>(
    workspace: &Arc<Workspace<'a>>,
    weaving: &Weaving<'_>,
    probed: Option<&mut [Draft<'_>]>,
    stop: &Stop,
) -> Result<(Arc<Build<'a>>, Vec<Lane<'a>>)> {
    let suites = &Suite::all(workspace.project)?;
    let needed = suites.first().map_or(0, |suite| suite.settings.classes.len().min(workspace.lanes));
    let (build, spares) = workspace.sandbox.learn(|| {
        std::thread::scope(|scope| {
            let start = |lane| scope.spawn(move || Spare::start(workspace, &suites[0], lane, stop));
            let threads: Vec<_> = (0..needed).map(start).collect();
            let build = Build::new(workspace, weaving, stop).and_then(|mut build| {
                probed.map_or(Ok(()), |drafts| build.instrument_main(workspace, drafts, stop)).map(|()| build)
            });
            // What keeps a spare from starting is reported when a lane tries.
            (build, threads.into_iter().map(|thread| thread.join().ok()?.ok()).collect::<Vec<_>>())
        })
    });
    let build = Arc::new(build?);
    let mut lanes = Lane::all(workspace, &build);
    lanes.iter_mut().zip(spares).for_each(|(lane, spare)| spare.into_iter().for_each(|spare| lane.adopt(spare)));
    Ok((build, lanes))
}

/// Runs every test class without mutants.
pub(super) fn measure<'a>(
    workspace: &Workspace<'_>,
    build: &Build<'a>,
    lanes: &mut [Lane<'_>],
    options: &Options,
    tracing: Option<&(Tracing, FailureRules)>,
    tell: Tell<'_>,
) -> Result<(Baseline, Vec<ClassTrace<'a>>)> {
    let (risky, suites) = (&workspace.risky, build.suites.iter().enumerate());
    let classes = suites.flat_map(|(suite, own)| own.settings.classes.iter().map(move |class| (suite, class)));
    let observers: Vec<_> =
        classes.map(|(suite, class)| Observer { build, risky, options, tracing, suite, class }).collect();
    let measured = workspace.sandbox.learn(|| {
        let mut observed = for_each_class(lanes, &observers, tell, |lane, it| Ok((*it, it.observe(lane)?)))?;
        if !options.allow_failing_tests || tracing.is_some() {
            let mut suites = observed.chunk_by_mut(|one, other| one.0.suite == other.0.suite);
            suites.try_for_each(|suite| find_dependent_tests(suite, &mut lanes[0]))?;
        }
        // Its warnings are about verdicts.
        let warn: Tell<'_> = if tracing.is_some() { &|_| {} } else { tell };
        let mut baseline = Baseline::new(build, risky, &observed, options, warn);
        if !options.allow_failing_tests {
            baseline.refuse_failures()?;
        }
        settle(&mut baseline, &observed, lanes, options).map(|()| (baseline, observed))
    });
    take_refusals(lanes).of_unmutated_tests().into_iter().for_each(|warning| tell(Event::Warning(warning)));
    let (baseline, observed) = measured?;
    if workspace.sandbox.layer() == Layer::Landlock {
        baseline.check_child_processes(lanes, options)?;
    }
    let trace = |(Observer { suite, class, .. }, seen)| ClassTrace {
        suite,
        settings: build.suites[suite].settings,
        name: class.to_owned(),
        seen,
    };
    Ok((baseline, observed.into_iter().map(trace).collect()))
}
