//! Finds the faults that a release fixed, and records the kill matrix of each.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use super::history::{Age, TestHistory};
use super::materials::Archive;
use super::reversion::{self, Reversion};
use super::workbench::Workbench;
use super::{Fault, Materials, MutantRow, Rejection, Release, Series, TestColumn, store};
use crate::error::IoContext;
use crate::execute::{self, Event, Execution, Job, Options, Recording, Status, TestIndex, Thrift};
use crate::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};
use crate::mutate::{self, Config, Mutant};
use crate::{Error, Result, Stop, StopReason};

const MOST_FAULTS_PER_CLASS: usize = 5;
const MOST_MUTANTS_PER_FAULT: usize = 500;
pub(super) const LONGEST_FAULT: Duration = Duration::from_secs(300);
const THRIFT: Thrift = Thrift { slowest_test: Duration::from_millis(100), longest_job: Duration::from_secs(10) };

/// What the miner is doing.
#[derive(Clone, Debug)]
pub enum Mining<'a> {
    /// It starts on a release, named as `artifact version`.
    Release(&'a str),
    /// It starts on the kill matrix of the fault in this method.
    Fault(&'a str),
    /// Tests are running.
    Execution(Event),
    /// A release is stored.
    Stored(&'a Release),
}

/// Mines libraries into a corpus folder.
pub struct Miner<'a> {
    /// The corpus folder.
    pub dir: &'a Path,
    /// How many JVMs run tests at once.
    pub workers: NonZeroUsize,
    /// Stops the miner. The releases that are stored by then are kept.
    pub stop: Stop,
    /// Hears of progress.
    pub tell: &'a (dyn Fn(Mining<'_>) + Sync),
}

/// A reversion that makes tests fail.
struct Candidate<'a> {
    reversion: &'a Reversion<'a>,
    triggers: BTreeSet<&'a str>,
}

impl Miner<'_> {
    /// Mines the releases of one library that are not stored yet.
    pub fn mine(&self, series: &Series) -> Result<()> {
        let mut per_class: BTreeMap<String, usize> = BTreeMap::new();
        for [previous, version] in series.versions.array_windows() {
            let path = store::path(self.dir, &series.library(), version);
            let release = if path.exists() {
                store::read(&path)?
            } else {
                (self.tell)(Mining::Release(&format!("{} {version}", series.library().artifact)));
                let (version, previous) = (version.clone(), previous.clone());
                let mut release = Release {
                    library: series.library(),
                    version,
                    previous,
                    faults: Vec::new(),
                    rejected: BTreeMap::new(),
                };
                self.fill(&mut release, series, &per_class)?;
                store::write(self.dir, &release)?;
                (self.tell)(Mining::Stored(&release));
                release
            };
            release.faults.into_iter().for_each(|fault| *per_class.entry(fault.file).or_default() += 1);
        }
        Ok(())
    }

    fn fill(&self, release: &mut Release, series: &Series, earlier: &BTreeMap<String, usize>) -> Result<()> {
        let materials = Materials::fetch(release)?;
        let mut reversions: Vec<Reversion<'_>> = materials.pairs().flat_map(reversion::between).collect();
        let has_room = |file: &str, more: usize| earlier.get(file).unwrap_or(&0) + more < MOST_FAULTS_PER_CLASS;
        reversions.retain(|reversion| {
            !release.rejects(reversion.exceptions_only, Rejection::ExceptionsOnly)
                && !release.rejects(!has_room(reversion.source.path(), 0), Rejection::ClassIsFull)
        });
        if reversions.is_empty() {
            return Ok(());
        }

        let dir = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        let tests = Archive::fetch(&release.library, &release.version, "test-sources")?;
        let old_tests = Archive::fetch(&release.library, &release.previous, "test-sources")?;
        let history = TestHistory::new(&tests.sources()?, &old_tests.sources()?);
        let bench = Workbench::new(series, &release.version, &tests, dir.path(), &self.stop)?;
        let jobs: Vec<Job<'_>> = reversions.iter().map(Reversion::job).collect();
        let survey = self.execute(&bench.project, &jobs, Recording::Matrix, Vec::new(), self.stop.clone())?;

        let index = TypeIndex::new(materials.current.iter().filter_map(declarations).collect());
        for candidate in candidates(&reversions, &survey, &history, release) {
            let file = candidate.reversion.source.path();
            if release.rejects(
                !has_room(file, release.faults.iter().filter(|fault| fault.file == file).count()),
                Rejection::ClassIsFull,
            ) {
                continue;
            }
            (self.tell)(Mining::Fault(&candidate.reversion.method));
            match self.record(&candidate, &bench, &survey, &history, &index)? {
                Ok(fault) => release.faults.push(fault),
                Err(rejection) => _ = release.rejects(true, rejection),
            }
        }
        Ok(())
    }

    /// Runs the mutants of the faulty file against the test classes that load it.
    fn record(
        &self,
        candidate: &Candidate<'_>,
        bench: &Workbench,
        survey: &Execution,
        history: &TestHistory,
        index: &TypeIndex,
    ) -> Result<Result<Fault, Rejection>> {
        let source = candidate.reversion.faulty_source();
        let file = survey.files.iter().position(|path| path == source.path());
        let loading = survey.tests.iter().filter(|test| file.is_some_and(|file| test.loads.contains(&file)));
        let classes: BTreeSet<&str> = loading.map(|test| &*test.class).collect();
        let project = bench.with_fault(&source, |class| classes.contains(class), &self.stop)?;

        let mutants = sample(&source, index)?;
        let jobs: Vec<Job<'_>> = mutants.iter().map(|mutant| Job::new(&source, mutant)).collect();
        let unusable = survey.tests.iter().filter(|test| test.set_aside || test.failure.is_some());
        let stop = self.stop.with_deadline(Instant::now() + LONGEST_FAULT);
        let matrix = self.execute(
            &project,
            &jobs,
            Recording::Matrix,
            unusable.map(|test| test.name.clone()).collect(),
            stop.clone(),
        )?;
        if stop.reason() == Some(StopReason::OutOfTime) {
            return Ok(Err(Rejection::TooSlow));
        }

        let is_trigger = |test: &execute::Test| !test.set_aside && test.failure.is_some();
        let confirmed = matrix.tests.iter().any(|test| is_trigger(test) && candidate.triggers.contains(&*test.name));
        if !confirmed || mutants.is_empty() {
            return Ok(Err(Rejection::NotConfirmed));
        }
        let triggers = (0..).map(TestIndex).zip(&matrix.tests).filter(|(_, test)| is_trigger(test)).map(|(at, _)| at);
        let covering = matrix.verdicts.iter().flat_map(|verdict| verdict.covered_by.iter().copied());
        let columns: Vec<TestIndex> = triggers.chain(covering).collect::<BTreeSet<_>>().into_iter().collect();
        let column = |test: &TestIndex| {
            let test = &matrix.tests[test.0 as usize];
            TestColumn { name: test.name.clone(), trigger: is_trigger(test), new: history.age(&test.name) == Age::New }
        };
        let positions = |tests: &[TestIndex]| {
            tests.iter().filter_map(|test| Some(columns.binary_search(test).ok()? as u32)).collect()
        };
        let row = |(mutant, verdict): (&Mutant, &execute::Verdict)| MutantRow {
            id: mutant.id.0,
            status: verdict.status,
            covered_by: positions(&verdict.covered_by),
            killed_by: positions(&verdict.killed_by),
        };
        Ok(Ok(Fault {
            file: source.path().to_owned(),
            method: candidate.reversion.method.clone(),
            lines: candidate.reversion.lines(),
            tests: columns.iter().map(column).collect(),
            mutants: mutants.iter().zip(&matrix.verdicts).map(row).collect(),
        }))
    }

    pub(super) fn execute(
        &self,
        project: &crate::project::Project,
        jobs: &[Job<'_>],
        recording: Recording,
        skipped_tests: Vec<String>,
        stop: Stop,
    ) -> Result<Execution> {
        let (workers, thrift) = (self.workers, Some(THRIFT));
        let options = Options { workers, recording, allow_failing_tests: true, skipped_tests, thrift, stop };
        let execution = execute::execute(project, jobs, &options, &|event| (self.tell)(Mining::Execution(event)))?;
        self.stop.reason().map_or(Ok(execution), |_| Err(Error::interrupted()))
    }
}

/// The reversions that look like faults of the release before, one for each set of trigger tests.
fn candidates<'a>(
    reversions: &'a [Reversion<'a>],
    survey: &'a Execution,
    history: &TestHistory,
    release: &mut Release,
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (reversion, verdict) in reversions.iter().zip(&survey.verdicts) {
        let failed = verdict.killed_by.iter().map(|test| &survey.tests[test.0 as usize]);
        let triggers: BTreeSet<&str> = failed.filter(|test| test.failure.is_none()).map(|test| &*test.name).collect();
        // The release before passed its own tests. If they fail now, the body only clashes with other changes.
        let old = triggers.iter().filter(|test| history.age(test) == Age::Unchanged).count();
        let rejected = release.rejects(verdict.status == Status::Invalid, Rejection::DoesNotCompile)
            || release.rejects(matches!(verdict.status, Status::NotRun(_)), Rejection::TooSlow)
            || release.rejects(triggers.is_empty(), Rejection::NoTestFails)
            || release.rejects(2 * old > triggers.len(), Rejection::BreaksOldTests);
        if !rejected {
            candidates.push(Candidate { reversion, triggers });
        }
    }
    // A small change is likelier to be a fix and nothing else.
    candidates.sort_by_cached_key(|candidate| candidate.reversion.lines().len());
    let mut seen = BTreeSet::new();
    candidates.retain(|candidate| !release.rejects(!seen.insert(candidate.triggers.clone()), Rejection::SameTriggers));
    candidates
}

pub(super) fn declarations(source: &SourceFile) -> Option<Declarations> {
    Tree::parse(source).ok().map(|tree| Declarations::of(tree.root(source)))
}

/// The file's mutants with the lowest ids. Ids are hashes, so the sample knows nothing of the fault.
fn sample(source: &SourceFile, index: &TypeIndex) -> Result<Vec<Mutant>> {
    let tree = Tree::parse(source).map_err(Error::internal)?;
    let root = tree.root(source);
    let mut mutants = mutate::generate(root, &FileTypes::new(index, root), "", &Config::default()).mutants;
    mutants.sort_by_key(|mutant| mutant.id);
    mutants.truncate(MOST_MUTANTS_PER_FAULT);
    mutants.sort_by_key(|mutant| (mutant.span, mutant.id));
    Ok(mutants)
}
