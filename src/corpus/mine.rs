//! Finds the faults that a release or a commit fixed, and records the kill matrix of each.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::edition::Edition;
use super::history::{self, Age};
use super::matrix::{LONGEST_TEST, Matrix};
use super::reversion::{self, Reversion};
use super::sample::{self, MOST_MUTANTS_PER_FAULT};
use super::sharing::Donor;
use super::survey::{Candidate, Survey};
use super::workbench::Workbench;
use super::{Control, Fault, Miner, Mining, Rejection, Release, Sheet, TestColumn, file, sheet};
use crate::analyze::Analyzer;
use crate::execute::{Event, Job, Recording, Test};
use crate::stopwatch::Stopwatch;
use crate::{Error, ErrorKind, Result};

const MOST_FAULTS_PER_CLASS: usize = 5;
/// A smaller sample would make a budget of 2% one mutant.
const FEWEST_MUTANTS_PER_FAULT: usize = 100;
pub(super) const LONGEST_FAULT: Duration = Duration::from_secs(300);

/// What a library's stored releases mean for the next.
#[derive(Default)]
pub(super) struct Earlier {
    faults_per_file: BTreeMap<String, usize>,
    slow_tests: BTreeSet<String>,
}

impl Earlier {
    pub(super) fn add(&mut self, release: &Release) {
        self.count_faults(release);
        self.note_slow_tests(release);
    }

    pub(crate) fn count_faults(&mut self, release: &Release) {
        release.faults.iter().for_each(|fault| *self.faults_per_file.entry(fault.file.clone()).or_default() += 1);
    }

    pub(crate) fn note_slow_tests(&mut self, release: &Release) {
        self.slow_tests.extend(release.slow_tests.iter().cloned());
    }

    fn is_full(&self, file: &str, more: usize) -> bool {
        self.faults_per_file.get(file).unwrap_or(&0) + more >= MOST_FAULTS_PER_CLASS
    }
}

/// An edition that is built and surveyed.
struct Site<'a> {
    bench: &'a Workbench,
    survey: &'a Survey<'a>,
    analyzer: Analyzer,
    /// The tests that did not take part in the survey.
    skipped: Vec<String>,
    allowance: Duration,
    /// Whether features are stored.
    describes: bool,
}

impl Miner<'_> {
    /// Fills in `release` and stores it.
    pub(super) fn mine_edition(
        &self,
        release: &mut Release,
        edition: &dyn Edition,
        earlier: &Earlier,
        allowance: Duration,
        vouches: bool,
    ) -> Result<()> {
        (self.tell)(Mining::Release(&release.name()));
        let watch = Stopwatch::start(1);
        let mut reversions: Vec<Reversion<'_>> = edition.materials().pairs().flat_map(reversion::between).collect();
        reversions.retain(|reversion| {
            !release.rejects(reversion.exceptions_only, Rejection::ExceptionsOnly)
                && !release.rejects(earlier.is_full(reversion.source.path(), 0), Rejection::ClassIsFull)
        });
        if !reversions.is_empty() {
            let (history, bench) = (edition.tests()?, edition.build(&self.stop)?);
            let still_slow = earlier.slow_tests.iter().filter(|test| history.age(test) == Age::Unchanged);
            let skipped: Vec<String> = still_slow.cloned().collect();
            let jobs: Vec<Job<'_>> = reversions.iter().map(Reversion::job).collect();
            let execution =
                self.execute(&bench.project, &jobs, Recording::Matrix, skipped.clone(), self.stop.clone())?;
            release.slow_tests = execution.tests.iter().filter(|it| is_slow(it)).map(|it| it.name.clone()).collect();
            let site = Site {
                bench: &bench,
                survey: &Survey { reversions: &reversions, execution, history },
                analyzer: Analyzer::new(edition.materials().sources()),
                skipped,
                allowance,
                describes: release.library.is_history(),
            };
            self.add_faults(release, &site, earlier, vouches)?;
            release.controls = site.survey.controls().into_iter().map(|it| site.control(it)).collect::<Result<_>>()?;
        }
        let faults = release.faults.iter_mut().map(|it| (&it.file, &mut it.recency));
        for (file, recency) in faults.chain(release.controls.iter_mut().map(|it| (&it.file, &mut it.recency))) {
            *recency = history::recency(&edition.past(file)?);
        }
        release.cpu_seconds = Some(watch.cpu().as_secs_f32().round() as u32);
        file::write(self.dir, release)?;
        (self.tell)(Mining::Stored(release));
        Ok(())
    }

    fn add_faults(&self, release: &mut Release, site: &Site<'_>, earlier: &Earlier, vouches: bool) -> Result<()> {
        let candidates = site.survey.candidates(release, vouches);
        let (mut reaches, mut too_slow) = (Vec::new(), BTreeSet::new());
        for candidate in &candidates {
            let Reversion { source, method, .. } = candidate.reversion;
            let recorded = release.faults.iter().filter(|fault| fault.file == source.path()).count();
            if release.rejects(earlier.is_full(source.path(), recorded), Rejection::ClassIsFull)
                || release.rejects(too_slow.contains(source.path()), Rejection::TooSlow)
            {
                continue;
            }
            (self.tell)(Mining::Fault(method));
            let siblings = release.faults.iter().zip(&reaches).filter(|(fault, _)| fault.file == source.path());
            let donors = siblings.map(|(fault, &reach)| Donor::new(fault, reach, &candidate.reach));
            let outcome = match self.record(candidate, site, donors.min_by_key(|donor| donor.apart.len())) {
                // The rest of the release is worth more than this fault.
                Err(error) if error.kind() == ErrorKind::Project => {
                    self.tolerate::<()>(method, Err(error))?;
                    Err(Rejection::NotConfirmed)
                }
                outcome => outcome?,
            };
            match outcome {
                Ok(fault) => {
                    release.faults.push(fault);
                    reaches.push(&candidate.reach);
                }
                Err(rejection) => {
                    too_slow.extend((rejection == Rejection::TooSlow).then_some(source.path()));
                    release.rejects(true, rejection);
                }
            }
        }
        Ok(())
    }

    /// Runs the mutants of the faulty file against the tests that load it, apart from those that `donor` speaks for.
    fn record(
        &self,
        candidate: &Candidate<'_>,
        site: &Site<'_>,
        donor: Option<Donor<'_>>,
    ) -> Result<Result<Fault, Rejection>> {
        let (source, survey) = (candidate.reversion.faulty_source(), &site.survey.execution);
        let file = survey.files.iter().position(|path| path == source.path());
        let is_wanted = |test: &&Test| {
            let loads = file.is_some_and(|file| test.loads.contains(&file));
            let is_open = donor.as_ref().is_none_or(|donor| donor.apart.contains(&*test.name));
            loads && is_open && !test.set_aside && test.failure.is_none()
        };
        let classes: BTreeSet<&str> = survey.tests.iter().filter(is_wanted).map(|test| &*test.class).collect();
        let unwanted = survey.tests.iter().filter(|test| classes.contains(&*test.class) && !is_wanted(test));
        let skipped = unwanted.map(|test| &test.name).chain(&site.skipped).cloned().collect();
        let project = site.bench.with_fault(&source, |class| classes.contains(class), &self.stop)?;

        let analysis = sheet::analyze(&site.analyzer, &source)?;
        let highest = donor.as_ref().map(|donor| donor.fault.sampled_to);
        let highest = highest.unwrap_or_else(|| sample::highest_of(&analysis.mutants, MOST_MUTANTS_PER_FAULT));
        let mut mutants = sample::up_to(&analysis.mutants, highest);
        let unfinished = donor.as_ref().map(|it| it.set_aside(&mut mutants, &source, &candidate.reversion.method));
        let jobs: Vec<_> = mutants.iter().map(|&mutant| (&source, mutant)).collect();
        // A test that fails for another reason than the fault says nothing of it.
        let column = |test: &Test| {
            let trigger = test.failure.is_some();
            let new = site.survey.history.age(&test.name) == Age::New;
            (!trigger || candidate.triggers.contains(&*test.name)).then(|| TestColumn { trigger, new, ..test.into() })
        };
        let stop = self.stop.allowing(LONGEST_FAULT.max(site.allowance.saturating_mul(2)), 1);
        let mut matrix = self.matrix(&project, &jobs, skipped, site.allowance, stop, column)?;
        if matrix.rows.len() < mutants.len().min(FEWEST_MUTANTS_PER_FAULT) {
            return Ok(Err(Rejection::TooSlow));
        }
        let Some(last) = matrix.rows.last().filter(|_| matrix.tests.iter().any(|test| test.trigger)) else {
            return Ok(Err(Rejection::NotConfirmed));
        };
        let highest = if matrix.rows.len() < mutants.len() { last.id } else { highest };
        if let Some(donor) = donor {
            donor.complete(&mut matrix);
        }
        let Matrix { tests, mut rows } = matrix;
        rows.extend(unfinished.into_iter().flatten().filter(|row| row.id <= highest));
        // Neighbours have like rows, which compress well.
        rows.sort_by_cached_key(|row| analysis.mutants.iter().position(|mutant| mutant.id.0 == row.id));
        Ok(Ok(Fault {
            file: source.path().to_owned(),
            method: candidate.reversion.method.clone(),
            lines: candidate.reversion.lines(),
            tests,
            mutants: rows,
            sampled_to: highest,
            recency: None,
            sheet: site.describes.then(|| Sheet::of(&source, &analysis, highest)),
        }))
    }

    /// Turns a failure that concerns only the thing called `name` into a warning.
    pub(crate) fn tolerate<T>(&self, name: &str, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            // Ctrl-C also reaches the programs that we started.
            Err(_) if self.stop.reason().is_some() => Err(Error::interrupted()),
            Err(error) if matches!(error.kind(), ErrorKind::Project | ErrorKind::Input) => {
                (self.tell)(Mining::Execution(Event::Warning(format!("{name} is left out: {error}"))));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

impl Site<'_> {
    fn control(&self, reversion: &Reversion<'_>) -> Result<Control> {
        let describe = || Sheet::of_control(&self.analyzer, &reversion.faulty_source());
        let (file, method) = (reversion.source.path().to_owned(), reversion.method.clone());
        Ok(Control { file, method, recency: None, sheet: self.describes.then(describe).transpose()? })
    }
}

/// One that was too slow even for a second run has no duration.
fn is_slow(test: &Test) -> bool {
    test.set_aside && (test.duration > LONGEST_TEST || test.duration.is_zero())
}
