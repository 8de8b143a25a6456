//! Narrows a plan to a change: to the mutants on its lines, and to those that its tests cover or covered.

use std::fs;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use super::displaced::Displaced;
use crate::Result;
use crate::error::IoContext;
use crate::execute::{self, Event, Job, Recorders, Recording, Session, Test, TestIndex};
use crate::history::History;
use crate::java::{SourceFile, Span};
use crate::mutate::MutantId;
use crate::project::{self, BuildTool, Change, ChangedTests, Diff, Layout, Project};
use crate::rank::{self, Narrowing, RankOptions, Ranked, Ranking, Scope, Suppressions};
use crate::report::{Changed, SkippedFile};

/// What a plan knows about its diff.
pub(super) struct PlannedChange {
    change: Change,
    /// `None` once they have been followed.
    tests: Option<ChangedTests>,
    /// The mutants of the changed files or, if tests changed, of all files. The ranking has only those that are taken.
    candidates: Vec<Ranked>,
    taken: Vec<bool>,
    /// The mutants on changed lines that took another's id, each with what it [displaced](Displaced::by).
    pub displacing: FxHashMap<MutantId, Vec<MutantId>>,
    /// The changed Java files that are neither ranked nor tests. Only the build can tell whether they are main code.
    unknown: Vec<String>,
}

impl PlannedChange {
    /// Ranks the mutants on the lines that `diff` changed.
    pub(super) fn rank(
        diff: &Diff,
        layout: &Layout,
        sources: Vec<(String, SourceFile)>,
        options: &RankOptions,
        suppressions: &Suppressions,
        history: Option<History>,
    ) -> Result<(Ranking, Self)> {
        let (mut change, root) = (Change::read(diff, layout)?, &layout.root);
        let tests = ChangedTests::of(&change, layout);
        let is_wanted = |source: &SourceFile| tests.is_some() || !change.spans(root, source).is_empty();
        let narrowing = Narrowing { suppressions, changed: Some(&is_wanted) };
        let mut ranking = rank::rank_within(sources, options, narrowing, history)?;
        ranking.warnings.append(&mut change.warnings);
        let candidates = std::mem::take(&mut ranking.mutants);
        let spans: Vec<_> = ranking.sources.iter().map(|source| change.spans(root, source)).collect();
        let taken: Vec<bool> = candidates.iter().map(|it| overlaps(&spans[it.file], it.mutant.span)).collect();
        ranking.skipped.retain(|&(file, _)| {
            !spans[file].is_empty() || tests.as_ref().is_some_and(|tests| tests.mention(ranking.sources[file].path()))
        });

        let mut by_file = vec![Vec::new(); spans.len()];
        candidates.iter().for_each(|ranked| by_file[ranked.file].push(&ranked.mutant));
        let mut displaced = Displaced::default();
        for (file, mutants) in by_file.iter().enumerate().filter(|(_, mutants)| !mutants.is_empty()) {
            let source = &ranking.sources[file];
            if let Some(base) = change.base(root, source)
                && let Ok(old) = ranking.features.analyze(file, &source.with_text(&*base.text))
            {
                displaced.add(base, &old.mutants, source, mutants);
            }
        }
        let ids = candidates.iter().zip(&taken).filter(|it| *it.1).map(|(ranked, _)| ranked.mutant.id);
        let displacing = ids.map(|id| (id, displaced.by(id))).filter(|(_, others)| !others.is_empty()).collect();

        let (scope, mut unknown) = (Scope::new(options.include, options.exclude)?, change.unknown_sources(layout));
        unknown.retain(|path| scope.contains(path));
        let planned = Self { change, tests, candidates, taken, displacing, unknown };
        ranking.mutants = planned.mutants();
        ranking.select(options.selection);
        Ok((ranking, planned))
    }

    /// Which mutants the diff leaves, asked before the tests are followed.
    pub(super) fn kind(&self) -> Changed {
        let has_lines = self.candidates.iter().zip(&self.taken).any(|(it, &taken)| taken && it.suppressed.is_none());
        match (has_lines, self.tests.is_some()) {
            (_, false) => Changed::Lines,
            (false, true) => Changed::Tests,
            (true, true) => Changed::LinesAndTests,
        }
    }

    /// Whether the file or folder at `path` is changed, or is named by a changed test.
    pub(super) fn concerns(&self, root: &Path, path: &str) -> bool {
        self.change.touches(&root.join(path)) || self.tests.as_ref().is_some_and(|tests| tests.mention(path))
    }

    fn mutants(&self) -> Vec<Ranked> {
        self.candidates.iter().zip(&self.taken).filter(|it| *it.1).map(|(ranked, _)| ranked.clone()).collect()
    }
}

/// `changed` is in order. Where text was only removed, one of its spans is empty.
fn overlaps(changed: &[Span], span: Span) -> bool {
    let first = changed.partition_point(|changed| changed.end <= span.start);
    changed.get(first).is_some_and(|changed| changed.start < span.end)
}

impl Plan {
    /// Whether the diff changes tests, so that the plan lacks the mutants that they cover until [`Self::follow_tests`].
    pub(crate) fn waits_for_tests(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.tests.is_some())
    }

    /// Builds the project, runs the changed tests as they are and as they were, and adds the mutants that they reach
    /// to those on changed lines. It does nothing unless the plan [waits](Self::waits_for_tests); [`Self::run`] calls
    /// it too.
    pub(crate) fn follow_tests(&mut self, options: &execute::Options, observe: &(dyn Fn(Event) + Sync)) -> Result<()> {
        // The result is about the files as they are before any build.
        self.inputs();
        let Some(tests) = self.change.as_mut().and_then(|change| change.tests.take()) else { return Ok(()) };
        let options = self.within_deadline(options);
        let built = project::build(&self.layout, &self.build, &options.stop);
        self.build.rebuild = false;
        let mutants = self.change.as_ref().map_or(&[][..], |change| &change.candidates);
        match built.and_then(|project| self.reached(&project, &tests, mutants, &options, observe)) {
            Ok(reached) => self.take(|position, _| reached[position]),
            // Any mutant may be one of those wanted, so all are reported as not run.
            Err(_) if options.stop.reason().is_some() => self.take(|_, _| true),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Adds the unchanged mutants whose accepted ids went to new code. Their verdicts tell whose the entries are.
    pub(super) fn take_displaced(&mut self) {
        let displacing = self.change.iter().flat_map(|change| &change.displacing);
        let of_accepted = displacing.filter(|(id, _)| self.accepted.contains(id));
        let wanted: FxHashSet<MutantId> = of_accepted.flat_map(|(_, others)| others).copied().collect();
        if !wanted.is_empty() {
            self.take(|_, ranked| wanted.contains(&ranked.mutant.id));
        }
    }

    /// Adds the candidates that are `wanted`, given their position among the candidates, and selects anew.
    fn take(&mut self, wanted: impl Fn(usize, &Ranked) -> bool) {
        let Some(change) = &mut self.change else { return };
        for (position, (ranked, taken)) in change.candidates.iter().zip(&mut change.taken).enumerate() {
            *taken |= wanted(position, ranked);
        }
        self.ranking.mutants = change.mutants();
        self.ranking.select(self.selection);
    }

    /// Counts as skipped the changed Java files that the build compiles as main code although they were not ranked.
    pub(super) fn check_unknown(&mut self, options: &execute::Options, observe: &dyn Fn(Event)) -> Result<()> {
        let unknown = self.change.as_mut().map(|change| std::mem::take(&mut change.unknown)).unwrap_or_default();
        let (mut roots, mut reason) = (Vec::new(), "the build compiles it from a folder that is not mutated");
        if !unknown.is_empty() && self.layout.tool != BuildTool::Javac {
            match project::build(&self.layout, &self.build, &options.stop) {
                Ok(project) => {
                    roots.extend(project.modules.into_iter().flat_map(|it| it.main).flat_map(|it| it.source_roots))
                }
                Err(_) if options.stop.reason().is_some() => {
                    roots.push(self.layout.root.clone());
                    reason = "the run stopped before the build could tell whether it is main code";
                }
                Err(error) => return Err(error),
            }
            self.build.rebuild = false;
        }
        let roots: Vec<_> = roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
        for file in unknown {
            if roots.iter().any(|root| self.layout.root.join(&file).starts_with(root)) {
                observe(Event::Warning(format!("skipped {file}: {reason}")));
                self.skipped.push(SkippedFile { file, reason: reason.to_owned() });
            } else {
                observe(Event::Warning(format!("{file} has changed, but is not among the project's sources")));
            }
        }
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
        let (ran, covered_by) = coverage(&versions.project, &jobs, options)?;
        let changed = tests.among(ran.iter().map(|test| (&*test.class, &*test.name)));
        let mut is_idle = changed.clone();
        covered_by.iter().flatten().for_each(|test| is_idle[test.0 as usize] = false);
        let named = tests.named(versions, is_idle.contains(&true) || !changed.contains(&true));
        let is_named = |job: &Job| {
            named.contains(&*Path::new(job.source.path()).file_stem().unwrap_or_default().to_string_lossy())
        };
        let reached = jobs.iter().zip(covered_by);
        Ok(reached.map(|(job, tests)| is_named(job) || tests.iter().any(|test| changed[test.0 as usize])).collect())
    }
}

/// The project's tests, and for each job the ones that reach it. Failing tests count, and there may be no tests.
fn coverage(
    project: &Project,
    jobs: &[Job<'_>],
    options: &execute::Options,
) -> Result<(Vec<Test>, Vec<Vec<TestIndex>>)> {
    if execute::Scope::all_classes(project).is_empty() {
        return Ok((Vec::new(), vec![Vec::new(); jobs.len()]));
    }
    let options = execute::Options { recording: Recording::Matrix, allow_failing_tests: true, ..options.clone() };
    let session = Session::open(project, jobs, &options, Recorders::default(), &|_| {})?;
    Ok((session.tests().cloned().collect(), (0..jobs.len()).map(|job| session.reach(job).tests).collect()))
}
