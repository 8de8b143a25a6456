//! Records localization on the fixes of a git history, as their authors would have met it: with the new tests written,
//! and all of the fix still to come.

use std::collections::BTreeSet;
use std::time::Instant;

use super::{Cost, Replay, Solved, defects};
use crate::corpus::git::Commit;
use crate::corpus::{Commits, Miner, Mining, Release, Repository};
use crate::execute::{self, Event, Recorders, Session};
use crate::java::{SourceFile, Span};
use crate::localize::{self, Level, Localization, Localizer, Step, Technique, trace};
use crate::project::Project;
use crate::stopwatch::Stopwatch;
use crate::{Error, Plan, PlanOptions, Result};

/// Of a fix that changes more, most was not at fault, and any ranking finds some of it.
const MOST_METHODS: usize = 3;
const NO_SMALL_FIX: &str = "it must change a test, and from one to three methods";

/// What became of the commits that were replayed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Replayed {
    /// Those that are stored as faults, by now or from before.
    pub faults: usize,
    /// Those that could not be built or tested.
    pub failed: usize,
}

impl Miner<'_> {
    /// Replays the commits that are not stored yet.
    pub(crate) fn localize_history(&self, repository: &Repository, commits: Commits) -> Result<Replayed> {
        let mut tally = Replayed::default();
        for release in repository.releases(commits)? {
            let name = format!("{}-{}", release.library.artifact, release.version);
            if Solved::path(self.dir, &name).exists() {
                tally.faults += 1;
                continue;
            }
            match self.tolerate(&release.name(), self.replay(repository, &release))? {
                Some(Ok(solved)) => tally.faults += solved.store(self.dir, &name).map(|_| 1)?,
                Some(Err(why)) if matches!(commits, Commits::Fixes(_)) => {
                    (self.tell)(Mining::Execution(Event::Warning(format!(
                        "{} gives no fault: {why}.",
                        release.name()
                    ))));
                }
                Some(Err(_)) => {}
                None => tally.failed += 1,
            }
        }
        Ok(tally)
    }

    /// The fault that a commit fixes, or why it gives none.
    fn replay(&self, repository: &Repository, release: &Release) -> Result<Result<Solved, &'static str>> {
        if self.stop.reason().is_some() {
            return Err(Error::interrupted());
        }
        if !repository.may_hold_a_fix(release)? {
            return Ok(Err(NO_SMALL_FIX));
        }
        let commit = Commit::check_out(repository, release)?;
        let changes = commit.changed_members();
        if !(1..=MOST_METHODS).contains(&changes.len()) || !commit.changes_tests() {
            return Ok(Err(NO_SMALL_FIX));
        }
        (self.tell)(Mining::Release(&release.name()));
        let [passing, _] = self.run_changed_tests(&commit, commit.compile(&self.stop)?)?;
        let Some((faulty, build)) = commit.take_fix_back(release, &self.stop)? else {
            return Ok(Err("its tests do not build without it"));
        };
        let [_, failing] = self.run_changed_tests(&commit, faulty)?;
        let chosen_tests = Vec::from_iter(failing.intersection(&passing).cloned());
        if chosen_tests.is_empty() {
            return Ok(Err("no test of the classes that it changes fails without it and passes with it"));
        }

        (self.tell)(Mining::Fault(&changes[0].2));
        let (started, stopwatch) = (Instant::now(), Stopwatch::start(1));
        let plan = Plan::new(&commit.dir(), PlanOptions { build: build.clone(), ..PlanOptions::default() })?;
        let (workers, stop) = (self.workers, self.stop.clone());
        let options = localize::Options {
            build,
            technique: Technique::LEARNED,
            localizer: Localizer::embedded()?,
            level: Level::Method,
            budget: None,
            min_utility: None,
            trace: trace::Options { workers, chosen_tests, stop, ..trace::Options::default() },
        };
        let found = plan.localize(&options, &|step| {
            if let Step::Execution(event) = step {
                (self.tell)(Mining::Execution(event));
            }
        })?;
        if self.stop.reason().is_some() {
            return Err(Error::interrupted());
        }
        let cost = Cost { cpu_seconds: stopwatch.cpu().as_secs_f32(), wall_seconds: started.elapsed().as_secs_f32() };
        Ok(solved(release, &changes, found, cost).ok_or("it changes only constants, which are not ranked"))
    }

    /// The names of the tests that pass and of those that fail, in the classes that the commit changed.
    fn run_changed_tests(&self, commit: &Commit, mut project: Project) -> Result<[BTreeSet<String>; 2]> {
        for tests in project.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
            tests.classes.retain(|class| commit.changes_test_class(class));
        }
        let (workers, stop) = (self.workers, self.stop.clone());
        let options = execute::Options { workers, stop, allow_failing_tests: true, ..execute::Options::default() };
        let session = Session::open(&project, &[], &options, Recorders::default(), &|_| {})?;
        let passing = session.tests().filter(|test| test.failure.is_none() && !test.set_aside);
        let failing = session.tests().filter(|test| test.failure.is_some());
        Ok([passing.map(|test| test.name.clone()).collect(), failing.map(|test| test.name.clone()).collect()])
    }
}

/// Nothing if the fix changed only constants, which are not ranked. Each of the `changes` is a file before and after the
/// fix, and a member of it.
fn solved(
    release: &Release,
    changes: &[(&SourceFile, &SourceFile, String)],
    found: Localization,
    cost: Cost,
) -> Option<Solved> {
    let (evidence, mut methods, mut all_defects) = (&found.evidence, Vec::new(), Vec::new());
    for (faulty, fixed, name) in changes {
        let Some(method) = evidence.methods.iter().position(|it| it.name == *name) else { continue };
        let own = || evidence.statements.iter().enumerate().filter(|(_, it)| it.method == method);
        let position = |span: Span| {
            let started = own().filter(|(_, it)| it.line <= faulty.line(span.start));
            started.max_by_key(|(_, it)| it.line).or(own().next()).map(|(at, _)| at)
        };
        methods.push(method);
        all_defects.extend(defects::between(faulty, fixed, name, position));
    }
    let is_faulty = |name: &str| changes.iter().any(|(.., faulty)| faulty == name);
    let fix_in_faulty_method = found.fixes.first().map(|fix| is_faulty(&fix.method));
    (!methods.is_empty()).then(|| Solved {
        library: release.library.artifact.clone(),
        split: release.library.split(),
        methods,
        defects: all_defects,
        reached_mutants: found.progress.reached,
        cost: Some(cost),
        replay: Some(Replay { commit: release.version.clone(), fix_in_faulty_method }),
        evidence: found.evidence,
    })
}
