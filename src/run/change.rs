//! Narrows a plan to a change. It starts with the mutants on the changed lines, and `reach` adds those in their reach.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::base::Base;
use super::displaced::Displaced;
use super::{Plan, waivers};
use crate::Result;
use crate::execute::{self, Event};
use crate::history::History;
use crate::java::{Libraries, SourceFile, Span};
use crate::mutate::MutantId;
use crate::project::{BuildTool, Change, ChangedTests, Layout};
use crate::rank::{self, Narrowing, RankOptions, Ranked, Ranking, Scope, Suppressions};
use crate::report::{Accepted, Changed, SkippedFile, Waiver};

/// What a plan knows about its diff.
pub(super) struct PlannedChange {
    pub change: Arc<Change>,
    pub tests: Option<ChangedTests>,
    /// Whether tests that are as they were could behave differently.
    alters_behaviour: bool,
    /// The mutants of the changed files or, if the change reaches further, of all files.
    pub candidates: Vec<Ranked>,
    /// For each candidate, whether it is on a changed line, whether the ranking has it, and its position in the base.
    on_lines: Vec<bool>,
    pub taken: Vec<bool>,
    pub counterparts: Vec<Option<usize>>,
    /// For each mutant of the ranking, its position among the candidates.
    origins: Vec<usize>,
    /// `None` until it has been measured, or if it cannot be.
    pub base: Option<Base>,
    /// Why the base cannot be judged.
    pub problem: Option<String>,
    pub waivers: Vec<Waiver>,
    /// The mutants on changed lines that took another's id, each with what it [displaced](Displaced::by).
    pub displacing: FxHashMap<MutantId, Vec<MutantId>>,
    /// The changed Java files that are neither ranked nor tests. Only the build can tell whether they are main code.
    unknown: Vec<String>,
}

impl PlannedChange {
    /// Ranks the mutants on the lines of a `change`.
    pub(super) fn rank(
        change: Arc<Change>,
        layout: &Layout,
        sources: Vec<(String, SourceFile)>,
        options: &RankOptions,
        suppressions: &Suppressions,
        history: Option<Arc<History>>,
        libraries: &Libraries,
    ) -> Result<(Ranking, Self)> {
        let root = &layout.root;
        let tests = ChangedTests::of(&change, layout);
        let alters_behaviour = change.alters_behaviour(layout);
        let is_wanted =
            |source: &SourceFile| tests.is_some() || alters_behaviour || !change.spans(root, source).is_empty();
        let narrowing = Narrowing { suppressions, changed: Some(&is_wanted) };
        let mut ranking = rank::rank_within(sources, options, narrowing, history, libraries)?;
        ranking.warnings.extend_from_slice(&change.warnings);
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
        let sources = ranking.features.modules().iter().cloned().zip(&ranking.sources).collect();
        let waivers = waivers::suppressed(&change, root, (&candidates, sources), options, suppressions, libraries)?;
        let (on_lines, counterparts) = (taken.clone(), vec![None; taken.len()]);
        let (origins, base, problem) = Default::default();
        let mut planned = Self {
            change,
            tests,
            alters_behaviour,
            candidates,
            on_lines,
            taken,
            counterparts,
            origins,
            base,
            problem,
            waivers,
            displacing,
            unknown,
        };
        ranking.mutants = planned.mutants();
        ranking.select(options.selection);
        Ok((ranking, planned))
    }

    /// Which mutants the diff leaves.
    pub(super) fn kind(&self) -> Changed {
        let has_lines = self.candidates.iter().zip(&self.on_lines).any(|(it, &is_on)| is_on && it.suppressed.is_none());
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

    /// Whether any mutant may be new, or have another verdict than on the base.
    pub(super) fn may_matter(&self) -> bool {
        let has_own = self.candidates.iter().zip(&self.taken).any(|(it, &taken)| taken && it.suppressed.is_none());
        has_own || self.reaches_further() && !self.candidates.is_empty()
    }

    /// Whether mutants off the changed lines may have other verdicts.
    pub(super) fn reaches_further(&self) -> bool {
        self.tests.is_some() || self.alters_behaviour
    }

    /// The position in the base of the mutant at `position` in the ranking.
    pub(super) fn counterpart(&self, position: usize) -> Option<usize> {
        self.counterparts[self.origins[position]]
    }

    pub(super) fn is_on_changed_line(&self, position: usize) -> bool {
        self.on_lines[self.origins[position]]
    }

    /// The mutants for the ranking.
    fn mutants(&mut self) -> Vec<Ranked> {
        self.origins = (0..self.taken.len()).filter(|&at| self.taken[at]).collect();
        self.origins.iter().map(|&at| self.candidates[at].clone()).collect()
    }
}

/// `changed` is in order. Where text was only removed, one of its spans is empty.
fn overlaps(changed: &[Span], span: Span) -> bool {
    let first = changed.partition_point(|changed| changed.end <= span.start);
    changed.get(first).is_some_and(|changed| changed.start < span.end)
}

impl Plan {
    pub(crate) fn has_diff(&self) -> bool {
        self.change.is_some()
    }

    /// Whether the diff changes tests, so that only a run can tell all its mutants.
    pub(crate) fn waits_for_tests(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.tests.is_some())
    }

    /// Has the result name the entries that the diff has added to the accepted `list`, which is at `path`.
    pub(crate) fn review(&mut self, list: &Accepted, path: &Path) {
        let Some(PlannedChange { change, .. }) = &self.change else { return };
        self.newly_accepted = waivers::accepted(change, &self.layout.root, path, list);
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
    pub(super) fn take(&mut self, wanted: impl Fn(usize, &Ranked) -> bool) {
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
            match self.build_project(&options.stop, &|_| {}) {
                Ok((project, _)) => {
                    roots.extend(project.modules.into_iter().flat_map(|it| it.main).flat_map(|it| it.source_roots))
                }
                Err(_) if options.stop.reason().is_some() => {
                    roots.push(self.layout.root.clone());
                    reason = "the run stopped before the build could tell whether it is main code";
                }
                Err(error) => return Err(error),
            }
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
}
