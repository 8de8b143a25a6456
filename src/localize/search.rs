//! All of a localization: build, trace, run mutants, rank.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use super::clues::Scene;
use super::history::Past;
use super::inquiry::Inquiry;
use super::refinement::Refinement;
use super::{Level, Localization, Localizer, Progress, Technique};
use crate::execute::Event;
use crate::features::Member;
use crate::java::SourceFile;
use crate::localize::trace::{self, SetAside, Spectrum, Tracer};
use crate::model::Model;
use crate::project::{self, BuildOptions, Layout};
use crate::rank::Ranking;
use crate::select::{Budget, Utility};
use crate::store::Store;
use crate::{Error, Result, StopReason};

/// How many tests a message names.
const NAMED: usize = 5;

/// How to localize.
#[derive(Debug)]
pub struct Options {
    /// What the user says about the build.
    pub build: BuildOptions,
    /// How places are scored.
    pub technique: Technique,
    /// What learned techniques rank with.
    pub localizer: Localizer,
    /// What [`Localization::ranking`] lists.
    pub level: Level,
    /// A share or a count of the mutants that failing tests reach. For a time, give the plan a budget.
    /// Without one, `learned` takes shortcuts, and other techniques run all.
    pub budget: Option<Budget>,
    /// Mutants of lower utility are left out.
    pub min_utility: Option<Utility>,
    /// Which failing tests to explain, and how tests run.
    pub trace: trace::Options,
}

/// Progress, for whoever is watching.
#[derive(Clone, Debug)]
pub enum Step<'a> {
    /// Tests are running.
    Execution(Event),
    /// The ranking by coverage and the other clues is ready, and mutants are about to refine it.
    Spectrum(&'a Localization),
    /// The mutants that have run so far have put another place first.
    Refined(&'a Localization),
    /// No mutant runs, since the store has the outcomes of the same ones on the same code.
    Reused,
    /// A change that made the failing tests pass is running in a new JVM.
    Confirming,
}

/// A project whose failing tests are to be explained.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub layout: &'a Layout,
    /// The places are those in its sources.
    pub ranking: &'a Ranking,
    pub model: &'a Model,
    /// No mutant runs after this.
    pub deadline: Option<Instant>,
    pub store: Option<&'a Store>,
}

impl Search<'_> {
    pub(crate) fn run(self, options: &Options, tell: &(dyn Fn(Step<'_>) + Sync)) -> Result<Localization> {
        let Self { layout, ranking, model, deadline, store } = self;
        let Options { technique, level, ref localizer, .. } = *options;
        if let Technique::Learned(set) = technique {
            Level::ALL.into_iter().try_for_each(|level| localizer.ranker(set, level).map(drop))?;
        }
        let stop = &options.trace.stop;
        let follow = |event| tell(Step::Execution(event));
        // Ctrl-C reaches Maven and javac too, and their dying is no fault of the project.
        let blame = |error| if stop.reason() == Some(StopReason::Interrupted) { Error::interrupted() } else { error };
        let warn = |warning| follow(Event::Warning(warning));
        let mut project = project::build_telling(layout, &options.build, stop, &warn).map_err(blame)?;
        // One that needs the packaged program would fail here, and pass for a fault.
        let is_unasked = |tests: &mut project::TestSuite| tests.is_integration && !options.build.integration_tests;
        project.modules.iter_mut().for_each(|module| _ = module.tests.take_if(is_unasked));
        project.warnings.iter().cloned().for_each(warn);
        let redact = |error| project.secrets.redact_error(error);

        let parsed = ranking.sources.iter().enumerate().filter(|(at, _)| ranking.skipped.iter().all(|it| it.0 != *at));
        let sources: Vec<&SourceFile> = parsed.map(|(_, source)| source).collect();
        let tests = layout.read_tests();
        let tests: Vec<&SourceFile> = tests.iter().collect();
        let how = trace::Options { records_inputs: store.is_some(), ..options.trace.clone() };
        let tracer = Tracer::new(&project, &sources, &tests, &how, &follow).map_err(redact).map_err(blame)?;
        check_chosen(tracer.spectrum(), &options.trace.chosen_tests)?;
        if !has_failure(tracer.spectrum(), &follow)? {
            let passing_tests = tracer.spectrum().tests.len();
            let progress = Progress { complete: true, ..Progress::default() };
            return Ok(Localization {
                technique: technique.to_string(),
                level,
                passing_tests,
                progress,
                ..Default::default()
            });
        }

        let (past, known) = (Past::of(&layout.root), RefCell::new(HashMap::new()));
        let history = |path: &str, since| {
            let source = sources.iter().find(|source| source.path() == path);
            let read =
                || past.as_ref().zip(source).map_or_else(BTreeSet::new, |(past, it)| past.changed_members(it, since));
            known.borrow_mut().entry((path.to_owned(), since)).or_insert_with(read).clone()
        };
        let risks = |source: &SourceFile, members: &[Member]| ranking.log_risks(model, source, members);
        let scene = Scene { sources: &sources, tests: &tests, history: &history, risks: &risks };
        let inquiry = Inquiry::new(scene, tracer.spectrum().clone());
        let stop = deadline.map_or_else(|| stop.clone(), |deadline| stop.with_deadline(deadline));
        let how = trace::Options { stop, ..how };

        Refinement { tracer: &tracer, ranking, options, how, store, tell }.refine(inquiry).map_err(redact)
    }
}

/// The first few of `names`, if there are any.
fn listed(names: Vec<&str>) -> Option<String> {
    let more = names.len().saturating_sub(NAMED);
    let first = names.into_iter().take(NAMED).collect::<Vec<_>>().join(", ");
    (!first.is_empty()).then(|| if more > 0 { format!("{first} and {more} more") } else { first })
}

/// Refuses a chosen name that stands for no test that failed.
fn check_chosen(spectrum: &Spectrum, chosen: &[String]) -> Result<()> {
    let failed = || spectrum.tests.iter().filter(|test| test.failure.is_some() || test.set_aside.is_some());
    let Some(name) = chosen.iter().find(|name| !failed().any(|test| test.is_named(name))) else { return Ok(()) };
    let cause = match spectrum.tests.iter().any(|test| test.is_named(name)) {
        true => format!("`{name}` does not fail"),
        false => format!("no test is named `{name}`"),
    };
    Err(match listed(failed().map(|test| &*test.name).collect()) {
        Some(names) => Error::input(
            cause,
            format_args!("Give --test a class, CLASS#METHOD or CLASS#METHOD[ROW]. These fail: {names}."),
        ),
        None => Error::input(cause, "No other test fails either, so there is no fault to localize."),
    })
}

/// Whether there is a failure to explain. It is an error if tests fail, but none in a way that can be traced.
fn has_failure(spectrum: &Spectrum, tell: &dyn Fn(Event)) -> Result<bool> {
    let set_aside =
        |why| listed(spectrum.tests.iter().filter(|it| it.set_aside == Some(why)).map(|it| &*it.name).collect());
    let unreaching =
        listed(spectrum.failing().filter(|(_, it)| it.covered.is_empty()).map(|(_, it)| &*it.name).collect());
    let problems = [
        (
            unreaching,
            "reaches none of the project's main code",
            "Look for the cause in the test, its set-up or a library. If you named a part of the project, name all of it.",
        ),
        (
            set_aside(SetAside::DoesNotRepeat),
            "does not repeat",
            "The test is flaky. Make it fail every time, by fixing its seed, clock or order, and try again.",
        ),
        (
            set_aside(SetAside::PassesInBuild),
            "does not happen after the test classes that the build runs before it",
            "It says nothing about a fault. If the build fails, check `mutility doctor` for what differs.",
        ),
        (
            set_aside(SetAside::LosesJvm),
            "blocks or ends the JVM, so what it executed is unknown",
            "Give the test a timeout, or keep it from calling System.exit, and try again.",
        ),
    ];
    let is_traced = spectrum.failing().any(|(_, test)| !test.covered.is_empty());
    for (tests, problem, remedy) in problems {
        let Some(tests) = tests else { continue };
        if !is_traced {
            return Err(Error::project(format_args!("the failure of {tests} {problem}"), remedy));
        }
        tell(Event::Warning(format!("the failure of {tests} {problem}; the ranking does not explain it")));
    }
    Ok(is_traced)
}
