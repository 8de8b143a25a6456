//! The project as it was before a diff: which of its mutants the change can affect, and what became of them then.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::Judging;
use super::coverage::Coverage;
use crate::execute::{Job, Options, Status};
use crate::java::SourceFile;
use crate::project::{Edit, Project, Restored, TestSuite, words};
use crate::rank::Ranking;
use crate::store::Store;
use crate::{ErrorKind, Result, Stop};

/// The methods that a class can override although no source declares them.
const INHERITED: [&str; 6] = ["equals", "hashCode", "toString", "clone", "compareTo", "iterator"];

/// The base before any test has run on it.
pub(super) struct Built {
    pub restored: Restored,
    pub ranking: Ranking,
    pub project: Project,
}

pub(super) struct Base {
    pub ranking: Ranking,
    pub coverage: Coverage,
    project: Project,
    options: Options,
    /// The user's store, and a copy of it. A run drops the verdicts that do not hold for its own code.
    stores: Option<(Store, Store)>,
    _restored: Restored,
}

impl Base {
    /// Measures which tests reach its mutants.
    pub(super) fn measure(
        Built { restored, ranking, project }: Built,
        options: &Options,
        store: Option<&Store>,
    ) -> Result<Self> {
        let stores = store.map(|store| (store.clone(), store.copy_to(restored.dir.path().join("verdicts"))));
        let (jobs, mut options) = (jobs(&ranking, 0..ranking.mutants.len()), options.clone());
        let measure = |options: &Options| Coverage::measure(&project, &jobs, options, stores.as_ref().map(|it| &it.1));
        let coverage = match measure(&options) {
            // The change may be the one that mends them.
            Err(error) if error.kind() != ErrorKind::Interrupted && !options.allow_failing_tests => {
                options.allow_failing_tests = true;
                measure(&options)
            }
            other => other,
        }?;
        Ok(Self { ranking, coverage, project, options, stores, _restored: restored })
    }

    /// The status of the mutant at `position`, if it is known by now.
    pub(super) fn status(&self, position: usize) -> Option<Status> {
        self.coverage.jobs[position].1
    }

    /// Judges those of the mutants at `positions` whose status is not known yet.
    pub(super) fn judge(&mut self, mut positions: Vec<usize>, stop: Stop) -> Result<()> {
        positions.retain(|&at| self.status(at).is_none());
        if positions.is_empty() {
            return Ok(());
        }
        let (jobs, options) =
            (jobs(&self.ranking, positions.iter().copied()), Options { stop, ..self.options.clone() });
        let mut judging = Judging::new(&self.project, &jobs, &options);
        judging.store = self.stores.as_ref().map(|(_, copy)| copy);
        for (at, verdict) in positions.into_iter().zip(judging.run(&|_| {})?.verdicts) {
            self.coverage.jobs[at].1 = Some(verdict.status);
        }
        Ok(())
    }

    /// Adds what is known of the base to the user's store, for the next run of this change.
    pub(super) fn keep_verdicts(&self) {
        self.stores.iter().for_each(|(own, copy)| own.adopt(copy));
    }

    /// Whether each mutant was reached by a test that has since been `changed` or left out of the `head`'s build.
    pub(super) fn reached_by_changed_tests(&self, changed: &[bool], head: &Project) -> Vec<bool> {
        let (before, now) = (selections(&self.project), selections(head));
        let dropped = FxHashSet::from_iter(before.difference(&now).map(|(class, _)| *class));
        let tests = self.coverage.tests.iter().zip(changed).map(|(test, &is)| is || dropped.contains(&*test.class));
        self.coverage.reached_by(&Vec::from_iter(tests))
    }

    /// Whether the tests of the `head` get other libraries or arguments.
    pub(super) fn has_other_settings(&self, head: &Project) -> bool {
        let settings = |project: &Project| {
            let suites = project.suites();
            let jars = |suite: &TestSuite| Vec::from_iter(suite.classpath.iter().filter(|it| it.is_file()).cloned());
            let all =
                Vec::from_iter(suites.map(|suite| (jars(suite), &suite.jvm_args, &suite.environment, &suite.jdk)));
            format!("{all:?}").replace(&*project.root.to_string_lossy(), "")
        };
        settings(&self.project) != settings(head)
    }

    /// Whether each mutant was reached by a test that ran main code which differs in the project at `root`. Any other test
    /// runs as it did, and so loses no kill. Unless the operators are the usual ones, which is `is_dense`, a test may enter a method and reach none of its own.
    pub(super) fn reached_through_changed_code(&self, root: &Path, is_dense: bool, alters_all: bool) -> Vec<bool> {
        let Ranking { sources, mutants, .. } = &self.ranking;
        let mut by_file = vec![Vec::new(); sources.len()];
        mutants.iter().enumerate().for_each(|(at, ranked)| by_file[ranked.file].push(at));
        let name = |&at: &usize| mutants[at].mutant.method.split(['#', '(']).nth(1).unwrap_or_default();
        let has_word =
            |source: &SourceFile, word: &str| source.text().contains(word) && words(source.text()).any(|it| it == word);
        let mut changed = Vec::new();
        for (file, edit) in
            sources.iter().enumerate().filter_map(|(file, source)| Some((file, Edit::of(root, source)?)))
        {
            let own = &by_file[file];
            // A new method runs only from changed code, unless it overrides or overloads another.
            let is_unplaced = |method: &String| {
                !own.iter().any(|at| name(at) == method)
                    && (INHERITED.contains(&&**method) || sources.iter().any(|source| has_word(source, method)))
            };
            let is_whole = !is_dense || edit.whole || edit.methods.iter().any(is_unplaced);
            changed.extend(own.iter().filter(|at| is_whole || edit.methods.contains(name(at))));
            if !is_dense || edit.constants || is_whole && own.iter().all(|&at| self.coverage.jobs[at].0.is_empty()) {
                let is_near = |other: &SourceFile| {
                    has_word(other, class(&sources[file])) || has_word(&sources[file], class(other))
                };
                changed
                    .extend(sources.iter().zip(&by_file).filter(|(other, _)| is_near(other)).flat_map(|(_, own)| own));
            }
        }
        let mut tests = vec![alters_all; self.coverage.tests.len()];
        changed
            .into_iter()
            .flat_map(|at: usize| &self.coverage.jobs[at].0)
            .for_each(|test| tests[test.0 as usize] = true);
        self.coverage.reached_by(&tests)
    }
}

fn jobs(ranking: &Ranking, positions: impl Iterator<Item = usize>) -> Vec<Job<'_>> {
    positions.map(|at| &ranking.mutants[at]).map(|it| Job::new(&ranking.sources[it.file], &it.mutant)).collect()
}

fn class(source: &SourceFile) -> &str {
    source.path().rsplit('/').next().unwrap_or_default().trim_end_matches(".java")
}

/// Each test class, with the settings that decide which of its tests run.
fn selections(project: &Project) -> BTreeSet<(&str, String)> {
    let settings = |suite: &TestSuite| {
        let filters = Vec::from_iter(
            suite.jvm_args.iter().filter(|it| it.starts_with("-Dmutility.") || it.starts_with("-Djunit.")),
        );
        format!("{:?}", (suite.junit, suite.testng, &suite.included_tags, &suite.excluded_tags, filters))
            .replace(&*project.root.to_string_lossy(), "")
    };
    let suites = project.suites();
    suites.flat_map(|suite| suite.classes.iter().map(move |class| (&**class, settings(suite)))).collect()
}
