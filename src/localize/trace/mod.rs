//! Execution for fault localization: what failing and passing tests execute, and what mutants change in them.
//!
//! A session's baseline records the statements of each test, which gives the `spectrum`. Then the tests that reach the
//! mutants are `chosen` and get soft assertions. The session observes them without mutants (`group`), and with each
//! (`matrix`). One that makes the tests pass runs again in a new JVM (`confirm`).

mod chosen;
mod compare;
mod confirm;
mod data;
mod ending;
mod group;
mod instrument;
mod matrix;
mod pace;
mod places;
mod spectrum;
mod turns;

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

pub use crate::weave::Statement;
pub use data::{
    Assertion, Change, Ending, Failure, Frame, ImpactRow, Impacts, Level, Options, RowStatus, SetAside, Spectrum, Test,
};
pub use pace::Pace;

use chosen::ChosenTests;
use group::{Group, WovenCode};
use matrix::Matrix;
use places::Places;
use spectrum::{SpectrumMaker, unrunnable};

use crate::execute::{
    self, Build, ClassTrace, Event, Isolation, Job, Recorders, Recording, Session, StatementProbes, Tell, TestIndex,
};
use crate::java::SourceFile;
use crate::jvm::{Input, Tracing};
use crate::numbers::counted;
use crate::project::Project;
use crate::store::{Memo, Store};
use crate::weave::Draft;
use crate::{ErrorKind, Result, StopReason};

/// Takes the impacts so far, now and then while mutants run.
pub(crate) type Follow<'f> = &'f mut dyn FnMut(Impacts) -> Result<()>;

/// A project whose tests have run once. Its own files are never written to.
pub struct Tracer<'a> {
    project: &'a Project,
    sources: Vec<&'a SourceFile>,
    places: Places<'a>,
    spectrum: Spectrum,
    classes: Vec<ClassTrace<'a>>,
    /// For each test, the position of its class and the isolation that it needs.
    homes: Vec<(usize, Isolation)>,
    tracing: Tracing,
    /// The code with the last jobs that ran.
    mutated: Mutex<Option<Build<'a>>>,
    session: Session<'a>,
    tell: Tell<'a>,
}

impl<'a> Tracer<'a> {
    /// Runs every test, and records which statements of `sources` it executes.
    pub fn new(
        project: &'a Project,
        sources: &[&'a SourceFile],
        test_sources: &[&'a SourceFile],
        options: &Options,
        tell: Tell<'a>,
    ) -> Result<Self> {
        let (statements, mut drafts) = instrument::probe(sources, tell);
        let probes = StatementProbes { drafts: &mut drafts, count: statements.len(), rules: options.failure_rules() };
        let how = execute::Options {
            workers: options.workers,
            recording: Recording::Matrix,
            allow_failing_tests: true,
            skipped_tests: options.skipped_tests.clone(),
            longest_test: None,
            stop: options.stop.clone(),
        };
        let recorders = Recorders { statements: Some(probes), dependencies: options.records_inputs };
        let mut session = Session::open(project, &[], &how, recorders, tell)?.require_tests()?;
        instrument::warn_of_objections(
            &drafts,
            "statement probes",
            "some of its statements count as never executed",
            tell,
        );

        let (tracing, classes) = session.take_traces()?;
        let places = Places::new(sources, test_sources, &statements, &project.secrets);
        let maker = SpectrumMaker { build: session.build(), places: &places, tracing: &tracing, options };
        let (made, outcome) = session.observe(&classes, |lane, class| maker.make(lane, class));
        outcome?;
        let run_once: BTreeSet<u32> = made.iter().flatten().flat_map(|class| &class.run_once).copied().collect();
        let (mut tests, mut homes) = (Vec::new(), Vec::new());
        for (position, mut class) in made.into_iter().flatten().enumerate() {
            class.share(&run_once);
            homes.extend(class.tests.iter().map(|&(_, isolation)| (position, isolation)));
            tests.extend(class.tests.into_iter().map(|(test, _)| test));
        }
        let (sources, spectrum) = (sources.to_vec(), Spectrum { statements, tests });
        Ok(Self {
            project,
            sources,
            places,
            spectrum,
            classes,
            homes,
            tracing,
            mutated: Mutex::default(),
            session,
            tell,
        })
    }

    /// What the tests execute, and how they end.
    pub fn spectrum(&self) -> &Spectrum {
        &self.spectrum
    }

    /// Runs each job that a failing test reaches against the tests that reach it, starting in the order given.
    ///
    /// When [`Options::stop`] ends the work early, the rows that are finished are kept.
    pub fn impacts(&self, jobs: &[Job<'_>], options: &Options) -> Result<Impacts> {
        self.follow_impacts(jobs, options, &mut |_| Ok(()))
    }

    /// The files and variables that tests have read so far, with mutants or without.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        self.session.inputs()
    }

    /// Where `store` keeps the impacts of these jobs.
    pub(crate) fn memo(&self, store: &Store, jobs: &[Job<'_>], options: &Options) -> Result<Memo<'a>> {
        let jobs = Vec::from_iter(jobs.iter().map(|job| (job.source.path(), job.span, job.replacement)));
        let tests = self.spectrum.tests.iter().map(|test| (&test.name, &test.failure, test.set_aside, &test.covered));
        let Options { pace, most_passing_tests, failing_first, first_repair, .. } = options;
        let how = (pace, most_passing_tests, failing_first, first_repair);
        store.memo(self.project, (jobs, Vec::from_iter(tests), how))
    }

    /// Like [`Self::impacts`], for a caller that follows them.
    pub(crate) fn follow_impacts(&self, jobs: &[Job<'_>], options: &Options, follow: Follow<'_>) -> Result<Impacts> {
        let mut impacts =
            Impacts { assertions: Vec::new(), rows: vec![ImpactRow::default(); jobs.len()], complete: jobs.is_empty() };
        if jobs.is_empty() {
            return Ok(impacts);
        }
        match self.fill(&mut impacts, jobs, options, follow) {
            // Ctrl-C also reaches the programs we started, whose failure is then no news.
            Err(error)
                if error.kind() != ErrorKind::Interrupted && options.stop.reason() != Some(StopReason::Interrupted) =>
            {
                Err(error)
            }
            _ => Ok(impacts),
        }
    }

    /// For each suite, the test sources that the `chosen` tests load, with soft assertions.
    fn soft_tests(&self, chosen: &ChosenTests, lines: &mut Vec<u32>) -> Vec<Vec<Draft<'a>>> {
        let mut by_suite = vec![BTreeMap::new(); self.classes.last().map_or(0, |class| class.suite + 1)];
        for class in chosen.groups.iter().map(|((class, _), _)| &self.classes[*class]) {
            let is_near = |it: &SourceFile| self.project.root.join(it.path()).starts_with(&class.settings.working_dir);
            let loaded = class.seen.shared.iter().chain([&class.seen.first]).flat_map(|report| &report.state.loaded);
            by_suite[class.suite].extend(loaded.filter_map(|name| self.places.tests.holding(name, is_near)));
        }
        by_suite
            .into_iter()
            .map(|own| instrument::soften(&Vec::from_iter(own.into_values()), lines, self.tell))
            .collect()
    }

    fn fill(&self, impacts: &mut Impacts, jobs: &[Job<'_>], options: &Options, follow: Follow<'_>) -> Result<()> {
        let Self { spectrum, places, classes, session, tracing, tell, .. } = self;
        let (chosen, mut lines) = (ChosenTests::new(spectrum, &self.homes, &self.sources, jobs, options), Vec::new());
        let mut tests = self.soft_tests(&chosen, &mut lines);
        let mut mutated = self.mutated.lock();
        let build = &*mutated.insert(session.rebuild(jobs, &mut tests, &options.stop)?);
        for drafts in &tests {
            instrument::warn_of_objections(
                drafts,
                "woven assertions",
                "some of its assertions count only through their tests",
                tell,
            );
        }

        let skipped = unrunnable(spectrum.tests.iter(), options);
        let meetings = chosen.meetings(spectrum.tests.len(), options.first_repair);
        let woven = WovenCode { spectrum, places, build, sites: jobs.len(), skipped, meetings, options };
        let measured = session.observe_unmutated(&chosen.groups, |lane, &((class, isolation), ref tests)| {
            Group::measure(&woven, lane, (classes[class].suite, isolation), tests, tracing)
        })?;
        let matrix = Matrix::new(&woven, measured);
        let passing = chosen.groups.iter().flat_map(|(_, tests)| tests).chain(&chosen.slow);
        let slow = passing.filter(|&&test| !matrix.has(test)).map(|test| &spectrum.tests[test.0 as usize]);
        let slow: Vec<&Test> = slow.filter(|test| !test.is_failing()).collect();
        if let (Some(slowest), Pace::Timed) = (slow.iter().max_by_key(|test| test.duration), options.pace) {
            tell(Event::Warning(format!(
                "mutants do not meet {}, such as {}; --slow-tests includes them.",
                counted(slow.len(), "slow passing test"),
                slowest.name
            )));
        }
        let (rows, outcome) =
            matrix.rows(session, jobs, &chosen.near, tell, &mut |rows| follow(matrix.finish(rows, &lines)));
        session.warn_of_refusals();
        for TestIndex(test) in matrix.lost() {
            let name = &spectrum.tests[test as usize].name;
            tell(Event::Warning(format!("{name} does not fail steadily on woven code, so only its coverage is used.")));
        }
        *impacts = matrix.finish(rows, &lines);
        outcome
    }
}
