//! Narrows a plan to a change: to its lines or, if it changes only tests, to what those cover.

use std::fs;
use std::path::Path;

use super::Plan;
use crate::Result;
use crate::error::IoContext;
use crate::execute::{self, Event, Job};
use crate::java::SourceFile;
use crate::project::{self, Change, ChangedTests, Diff, Layout, Project};
use crate::rank::{self, Narrowing, RankOptions, Ranked, Ranking, Suppressions};
use crate::report::Changed;
use crate::select::Selection;

/// The mutants that wait to learn whether a changed test reaches them.
pub(super) struct Waiting {
    tests: ChangedTests,
    mutants: Vec<Ranked>,
    selection: Selection,
}

/// The ranking, what the `diff` left of it, and for a change to tests alone the mutants that are not yet in it.
pub(super) fn rank(
    layout: &Layout,
    sources: Vec<(String, SourceFile)>,
    options: &RankOptions,
    suppressions: &Suppressions,
    diff: Option<&Diff>,
) -> Result<(Ranking, Option<Changed>, Option<Waiting>)> {
    let everywhere = Narrowing { suppressions, changed: None };
    let Some(diff) = diff else { return Ok((rank::rank_within(sources, options, everywhere)?, None, None)) };
    let change = Change::read(diff, layout)?;
    let spans = |source: &SourceFile| change.spans(&layout.root, source);
    let mut ranking = rank::rank_within(sources, options, Narrowing { changed: Some(&spans), ..everywhere })?;
    let mut waiting = None;
    let nothing_to_run = ranking.mutants.iter().all(|ranked| ranked.suppressed.is_some());
    if let Some(tests) = nothing_to_run.then(|| ChangedTests::of(&change, layout)).flatten() {
        ranking = rank::rank_within(layout.read_sources().0, options, everywhere)?;
        waiting = Some(Waiting { tests, mutants: std::mem::take(&mut ranking.mutants), selection: options.selection });
    }
    ranking.warnings.extend(change.warnings);
    Ok((ranking, Some(if waiting.is_some() { Changed::Tests } else { Changed::Lines }), waiting))
}

impl Plan {
    /// Whether the diff changes tests alone, so that the plan has no mutants before [`Self::follow_tests`].
    pub fn waits_for_tests(&self) -> bool {
        self.waiting.is_some()
    }

    /// Builds the project, runs the changed tests as they are and as they were, and selects among the mutants that
    /// they reach. It does nothing unless the plan [waits](Self::waits_for_tests); [`Self::run`] calls it too.
    pub fn follow_tests(&mut self, options: &execute::Options, observe: &(dyn Fn(Event) + Sync)) -> Result<()> {
        let Some(Waiting { tests, mut mutants, selection }) = self.waiting.take() else { return Ok(()) };
        let options = self.within_deadline(options);
        let built = project::build(&self.layout, &self.build, &options.stop);
        self.build.rebuild = false;
        match built.and_then(|project| self.reached(&project, &tests, &mutants, &options, observe)) {
            Ok(reached) => mutants = mutants.into_iter().zip(reached).filter(|it| it.1).map(|it| it.0).collect(),
            // Any mutant may be one of those wanted, so all are reported as not run.
            Err(_) if options.stop.reason().is_some() => {}
            Err(error) => return Err(error),
        }
        self.ranking.mutants = mutants;
        self.ranking.select(selection);
        Ok(())
    }

    /// Whether a changed test reaches each of the `mutants`.
    fn reached(
        &self,
        project: &Project,
        tests: &ChangedTests,
        mutants: &[Ranked],
        options: &execute::Options,
        observe: &(dyn Fn(Event) + Sync),
    ) -> Result<Vec<bool>> {
        let state_dir = &project.state_dir;
        let dir = fs::create_dir_all(state_dir).and_then(|()| tempfile::tempdir_in(state_dir));
        let dir = dir.at("write in", state_dir)?;
        let versions = tests.versions(project, dir.path(), &options.stop)?;
        versions.project.warnings.iter().for_each(|warning| observe(Event::Warning(warning.clone())));
        let jobs: Vec<Job> = mutants.iter().map(|it| Job::new(&self.ranking.sources[it.file], &it.mutant)).collect();
        let (ran, covered_by) = execute::survey(&versions.project, &jobs, options)?;
        let changed = tests.among(ran.iter().map(|test| (&*test.class, &*test.name)));
        let is_named = |job: &Job| {
            let class = Path::new(job.source.path()).file_stem().unwrap_or_default();
            versions.named.contains(&*class.to_string_lossy())
        };
        let reached = jobs.iter().zip(covered_by);
        Ok(reached.map(|(job, tests)| is_named(job) || tests.iter().any(|test| changed[test.0 as usize])).collect())
    }
}
