//! Execution for fault localization: what failing and passing tests execute, and what mutants change in them.
//!
//! First the tests run on code with statement probes (`probes`, `cover`). Then the tests that reach the mutants are
//! picked (`chosen`), woven to go on past failed assertions (`assertions`), run without mutants (`group`), and with
//! each (`matrix`).

mod assertions;
mod chosen;
mod compare;
mod cover;
mod data;
mod group;
mod matrix;
mod overlays;
mod pace;
mod places;
mod probes;
mod record;
mod rewrite;
#[cfg(test)]
mod tests;
mod turns;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use data::{
    Assertion, Change, Ending, Failure, Frame, ImpactRow, Impacts, Level, Options, RowStatus, SetAside, Spectrum,
    Statement, Test,
};
pub use pace::Pace;

use chosen::ChosenTests;
use cover::{Covered, Coverer};
use group::{Group, WovenCode};
use matrix::Matrix;
use overlays::Overlays;
use places::Places;

use super::build::Build;
use super::lane::Lane;
use super::lanes::{for_each_class, take_refusals};
use super::workspace::Workspace;
use super::{Event, Job, Tell, TestIndex};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::jvm::Tracing;
use crate::jvm::compiler::Compiler;
use crate::numbers::counted;
use crate::project::{Lock, Project};
use crate::{Error, ErrorKind, Result, StopReason};

/// A project whose tests have run once. Its own files are never written to.
pub struct Tracer<'a> {
    project: &'a Project,
    sources: Vec<&'a SourceFile>,
    places: Places<'a>,
    spectrum: Spectrum,
    /// Their tests have moved to the spectrum.
    classes: Vec<Covered>,
    /// The position of each test's class.
    class_of: Vec<usize>,
    tracing: Tracing,
    /// Without any mutants.
    build: Arc<Build<'a>>,
    compilers: Vec<Compiler>,
    workspace: Arc<Workspace<'a>>,
    /// Keeps other runs from rebuilding the classes.
    _locks: Vec<Lock>,
}

impl<'a> Tracer<'a> {
    /// Runs every test, and records which statements of `sources` it executes.
    pub fn new(
        project: &'a Project,
        sources: &[&'a SourceFile],
        test_sources: &[&'a SourceFile],
        options: &Options,
        tell: Tell<'_>,
    ) -> Result<Self> {
        let _locks = project.hold(&options.stop)?;
        let (workspace, stop) = (Arc::new(Workspace::new(project, options.workers.get(), false)?), &options.stop);
        let (dir, mut compilers) = (workspace.dir(), Vec::new());
        tell(Event::Compiling);
        let build = Arc::new(Build::new(project, &[], dir, stop)?);
        let (statements, overlays) =
            Overlays { project, build: &build, dir, compilers: &mut compilers, stop, tell }.probe(sources)?;
        let places = Places::new(sources, test_sources, &statements, &project.secrets);
        let tracing =
            Tracing { work_dir: dir.to_string_lossy().into_owned(), probes: statements.len(), strict: Vec::new() };

        let suites = build.suites.iter().enumerate();
        let names: Vec<_> =
            suites.flat_map(|(suite, own)| own.settings.classes.iter().map(move |class| (suite, class))).collect();
        let coverer = Coverer { overlays: &overlays, places: &places, tracing: &tracing, options };
        let mut lanes = Lane::all(&workspace, &build);
        let mut classes = workspace.sandbox.learn(|| {
            let mut classes =
                for_each_class(&mut lanes, &names, tell, |lane, &(suite, class)| coverer.cover(lane, suite, class))?;
            if let Some(lane) = lanes.first_mut().filter(|_| options.compare_with_build) {
                for suite in classes.chunk_by_mut(|one, other| one.suite == other.suite) {
                    cover::compare_with_build(lane, suite, options)?;
                }
            }
            Ok::<_, Error>(classes)
        })?;
        take_refusals(&mut lanes).of_unmutated_tests().into_iter().for_each(|warning| tell(Event::Warning(warning)));
        drop(lanes);

        let run_once: BTreeSet<u32> = classes.iter().flat_map(|class| &class.run_once).copied().collect();
        let (mut tests, mut class_of) = (Vec::new(), Vec::new());
        for (position, class) in classes.iter_mut().enumerate() {
            class.share(&run_once);
            tests.append(&mut class.tests);
            class_of.resize(tests.len(), position);
        }
        if tests.is_empty() {
            return Err(Error::project("no tests were found", "See `mutility doctor` for where tests are sought."));
        }
        let (sources, spectrum) = (sources.to_vec(), Spectrum { statements, tests });
        Ok(Self { project, sources, places, spectrum, classes, class_of, tracing, build, compilers, workspace, _locks })
    }

    /// What the tests execute, and how they end.
    pub fn spectrum(&self) -> &Spectrum {
        &self.spectrum
    }

    /// Runs each job that a failing test reaches against the tests that reach it, starting in the order given.
    ///
    /// When [`Options::stop`] ends the work early, the rows that are finished are kept.
    pub fn impacts(&mut self, jobs: &[Job<'_>], options: &Options, tell: Tell<'_>) -> Result<Impacts> {
        jobs.iter().try_for_each(Job::check)?;
        let mut impacts =
            Impacts { assertions: Vec::new(), rows: vec![ImpactRow::default(); jobs.len()], complete: jobs.is_empty() };
        if jobs.is_empty() {
            return Ok(impacts);
        }
        match self.fill(&mut impacts, jobs, options, tell) {
            // Ctrl-C also reaches the programs we started, whose failure is then no news.
            Err(error)
                if error.kind() != ErrorKind::Interrupted && options.stop.reason() != Some(StopReason::Interrupted) =>
            {
                Err(error)
            }
            _ => Ok(impacts),
        }
    }

    fn fill(&mut self, impacts: &mut Impacts, jobs: &[Job<'_>], options: &Options, tell: Tell<'_>) -> Result<()> {
        let Self { project, spectrum, places, classes, compilers, workspace, .. } = self;
        let chosen = ChosenTests::new(spectrum, &self.class_of, &self.sources, jobs, options);
        tell(Event::Compiling);
        let (dir, stop) = (tempfile::tempdir_in(workspace.dir()).at("write in", workspace.dir())?, &options.stop);
        let mut compiling = Overlays { project, build: &self.build, dir: dir.path(), compilers, stop, tell };
        let (mut overlays, mut lines) = (Vec::new(), Vec::new());
        for suite in 0..self.build.suites.len() {
            let used = chosen.groups.iter().map(|(class, _)| &classes[*class]).filter(|class| class.suite == suite);
            overlays.push(compiling.weave_tests(
                suite,
                used.flat_map(|class| &class.loaded),
                &places.tests,
                &mut lines,
            )?);
        }
        let build = Arc::new(Build::after(compilers, project, jobs, dir.path(), stop)?);
        overlays.iter_mut().zip(&build.suites).for_each(|(overlays, suite)| overlays.extend_from_slice(&suite.woven));

        let skipped = cover::unrunnable(&spectrum.tests, options);
        let meetings = chosen.meetings(spectrum.tests.len());
        let woven = WovenCode { spectrum, places, overlays, sites: jobs.len(), skipped, meetings, options };
        let mut lanes = Lane::all(workspace, &build);
        let tracing = &self.tracing;
        let measured = for_each_class(&mut lanes, &chosen.groups, tell, |lane, (class, tests)| {
            Group::measure(&woven, lane, classes[*class].suite, tests, tracing)
        })?;
        let matrix = Matrix::new(&woven, &build, measured);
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
        take_refusals(&mut lanes);
        let (rows, outcome) = matrix.rows(&mut lanes, jobs, &chosen.near, tell);
        take_refusals(&mut lanes).of_mutants().into_iter().for_each(|warning| tell(Event::Warning(warning)));
        for TestIndex(test) in matrix.lost() {
            let name = &spectrum.tests[test as usize].name;
            tell(Event::Warning(format!("{name} does not fail steadily on woven code, so only its coverage is used.")));
        }
        *impacts = matrix.finish(rows, &lines);
        outcome
    }
}
