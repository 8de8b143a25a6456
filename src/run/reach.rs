//! Finds the mutants in reach of a diff: those that its tests cover or covered, and those whose kills its code might lose.

use std::{panic, thread};

use rustc_hash::FxHashSet;

use super::base::{Base, Built};
use super::change::PlannedChange;
use super::comparing::{Observers, TESTS_DO_NOT_RUN, explain, within};
use super::counterparts::counterparts;
use super::coverage::Coverage;
use super::ranking::Ranked;
use super::{Plan, jars};
use crate::execute::{Job, Options, Recording};
use crate::java::SourceFile;
use crate::mutate::Config;
use crate::project::{self, BuildOptions, BuildTool, Project};
use crate::rank::{self, Narrowing, RankOptions, Scope};
use crate::select::Selection;
use crate::{Error, ErrorKind, Result, Stop, StopReason};

/// The most of a time budget that building the base takes, and then measuring it.
const MEASURING_SHARE: f64 = 0.5;
const DOES_NOT_BUILD: &str = "the base does not build";

/// Nothing if the base has no main code. An error comes with what it means for the base.
type Attempt<T> = Result<Option<T>, (&'static str, Error)>;

impl Plan {
    /// Builds the project and its base, and adds the mutants in reach of the change to those on changed lines.
    pub(super) fn follow_change(&mut self, options: &Options, observers: Observers<'_>) -> Result<()> {
        let Some(change) = self.change.as_ref().filter(|change| change.may_matter()) else { return Ok(()) };
        let (has_tests, stop) = (change.tests.is_some(), within(&options.stop, MEASURING_SHARE));
        let (head, built) = thread::scope(|scope| {
            // Two builds that download at once can damage Maven's local repository.
            let early = scope.spawn(|| self.build_base(change, self.layout.tool == BuildTool::Maven, &stop));
            (self.measure_head(change, options, observers), early.join().unwrap_or_else(|it| panic::resume_unwind(it)))
        });
        let (head, ranked, present) = match head {
            Ok(measured) => measured,
            // Any mutant may be one of those wanted, so all are reported as not run.
            Err(_) if options.stop.reason().is_some() => {
                self.take(|_, _| has_tests);
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        (observers.phase)("Measuring the base");
        let stop = within(&options.stop, MEASURING_SHARE);
        let built = match built {
            Err((DOES_NOT_BUILD, error))
                if self.layout.tool == BuildTool::Maven && error.kind() != ErrorKind::Interrupted =>
            {
                self.build_base(change, false, &stop)
            }
            other => other,
        };
        let measure = |built| Base::measure(built, &Options { stop, ..options.clone() }, self.store.as_ref());
        let (base, problem) =
            match built.and_then(|it| it.map(measure).transpose().map_err(|error| (TESTS_DO_NOT_RUN, error))) {
                Ok(base) => (base, None),
                Err(_) if options.stop.reason() == Some(StopReason::Interrupted) => {
                    self.extent.interrupted = true;
                    (None, None)
                }
                Err((words, error)) => {
                    self.extent.lacks_base = error.kind() == ErrorKind::Interrupted && has_tests;
                    (None, Some(explain(words, &error, observers)))
                }
            };
        self.adopt(ranked);
        self.take_reach(&head, &present, base, problem);
        Ok(())
    }

    /// The project as it is now, its ranking with its jars, and what its changed tests cover.
    fn measure_head(
        &self,
        change: &PlannedChange,
        options: &Options,
        observers: Observers<'_>,
    ) -> Result<(Project, Option<Ranked>, Coverage)> {
        (observers.phase)(&self.build_phase());
        let head = self.build_project(&options.stop, &|_| {})?.0;
        let ranked = self.ranked_with_jars(&head)?;
        let change = ranked.as_ref().and_then(|(_, change)| change.as_ref()).unwrap_or(change);
        let Some(tests) = &change.tests else {
            let coverage = Coverage::none(change.candidates.len());
            return Ok((head, ranked, coverage));
        };
        (observers.phase)("Finding the mutants that the changed tests cover");
        let jobs =
            Vec::from_iter(change.candidates.iter().map(|it| Job::new(&self.ranking.sources[it.file], &it.mutant)));
        let options = Options { recording: Recording::Matrix, allow_failing_tests: true, ..options.clone() };
        let coverage = Coverage::measure(&tests.narrow(&head), &jobs, &options, None)?;
        Ok((head, ranked, coverage))
    }

    fn build_base(&self, planned: &PlannedChange, is_offline: bool, stop: &Stop) -> Attempt<Built> {
        let (change, unrestored) = (&planned.change, |error| ("the base cannot be restored", error));
        if !change.can_restore(&self.layout) {
            let cause = "A binary file, a link or a submodule has changed whose old content is not known.";
            return Err(unrestored(Error::input(cause, "")));
        }
        let restored = change.restore(&self.layout, &self.build).map_err(unrestored)?;
        let layout = match project::locate(&restored.root, &restored.options) {
            Err(_) if self.ranking.sources.iter().all(|it| !restored.root.join(it.path()).exists()) => return Ok(None),
            other => other.map_err(unrestored)?,
        };
        let mut build_args = restored.options.build_args.clone();
        build_args.extend((is_offline && !build_args.iter().any(|it| it == "-o")).then(|| "--offline".to_owned()));
        let project = project::build(&layout, &BuildOptions { build_args, ..restored.options.clone() }, stop);
        let project = project.map_err(|error| (DOES_NOT_BUILD, error))?;

        let scope = Scope::new(&self.mutating.include, &self.mutating.exclude).map_err(unrestored)?;
        let is_ranked = |path: &&str| planned.reaches_further() && scope.contains(path);
        let ranked = FxHashSet::from_iter(self.ranking.sources.iter().map(SourceFile::path).filter(is_ranked));
        // A changed file counts even if it is not mutated, since its mutants show which tests ran it.
        let is_wanted =
            |it: &SourceFile| ranked.contains(it.path()) || change.touches(&self.layout.root.join(it.path()));
        let (config, model, selection) = (&self.mutating.config, &self.model, Selection::default());
        let how = RankOptions { config, model, context: &[], seed: 0, include: &[], exclude: &[], selection };
        let narrowing = Narrowing { suppressions: &Default::default(), changed: Some(&is_wanted) };
        let ranking = rank::rank_within(layout.read_sources().0, &how, narrowing, None, &jars::libraries(&project));
        Ok(Some(Built { restored, ranking: ranking.map_err(unrestored)?, project }))
    }

    /// `present` is what the changed tests of the `head` cover.
    fn take_reach(&mut self, head: &Project, present: &Coverage, base: Option<Base>, problem: Option<String>) {
        let (root, Some(change)) = (&self.layout.root, &mut self.change) else { return };
        let all = present
            .tests
            .iter()
            .chain(base.iter().flat_map(|base| &base.coverage.tests))
            .map(|it| (&*it.class, &*it.name));
        let changed =
            change.tests.as_ref().map_or_else(|| vec![false; all.clone().count()], |tests| tests.among(all.clone()));
        let (changed, formerly_changed) = changed.split_at(present.tests.len());
        let mut reached = present.reached_by(changed);
        if let Some(base) = &base {
            let (now, before) = (
                (&change.candidates[..], &self.ranking.sources[..]),
                (&base.ranking.mutants[..], &base.ranking.sources[..]),
            );
            change.counterparts = counterparts(now, before, |old, line| change.change.kept_line(root, old, line));
            let by_tests = base.reached_by_changed_tests(formerly_changed, head);
            let is_dense = Config::default().operators.is_subset(&self.mutating.config.operators);
            let alters_all = change.change.alters_all_tests(&self.layout)
                || change.change.alters_build(&self.layout) && base.has_other_settings(head);
            let by_code = base.reached_through_changed_code(root, is_dense, alters_all);
            for (at, candidate) in change.candidates.iter_mut().enumerate() {
                let Some(old) = change.counterparts[at] else { continue };
                reached[at] |= by_tests[old];
                let is_direct = reached[at] || change.taken[at];
                candidate.indirect =
                    by_code[old] && !is_direct && candidate.suppressed.is_none() && self.selection.sample.is_none();
            }
        }
        (change.base, change.problem) = (base, problem);
        self.take(|position, candidate| reached[position] || candidate.indirect);
    }
}
