//! Runs mutants against every test that reaches them, for as long as an allowance of CPU time lasts.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::record::micros;
use super::{Miner, Mining, MutantRow, TestColumn};
use crate::execute::{self, Execution, Job, NotRun, Options, Order, Recording, Status, Test, TestIndex, Thrift};
use crate::java::SourceFile;
use crate::mutate::Mutant;
use crate::project::Project;
use crate::select::adaptive::Reach;
use crate::stopwatch::Stopwatch;
use crate::{Error, Result, Stop};

pub(super) const THRIFT: Thrift =
    Thrift { slowest_test: Duration::from_millis(100), longest_job: Duration::from_secs(10) };
/// For the mutants of a matrix. One in 400 takes longer, and those would take as long as all the others together.
const LONGEST_ROW: Duration = Duration::from_secs(2);

/// Mutants, and the tests that reach them or reveal a fault.
#[derive(Debug, Default)]
pub(super) struct Matrix {
    pub tests: Vec<TestColumn>,
    pub rows: Vec<MutantRow>,
}

/// The id up to which there are `most` mutants. Ids are hashes, so those are a sample that knows nothing of a fault.
pub(super) fn highest_of(mutants: &[Mutant], most: usize) -> u64 {
    let all = sample(mutants, u64::MAX);
    if all.len() > most { all[most - 1].id.0 } else { u64::MAX }
}

/// The mutants with ids up to `highest`, in the order of their ids, so that any first part is a sample too.
pub(super) fn sample(mutants: &[Mutant], highest: u64) -> Vec<&Mutant> {
    let mut sample: Vec<&Mutant> = mutants.iter().filter(|mutant| mutant.id.0 <= highest).collect();
    sample.sort_by_key(|mutant| mutant.id);
    sample
}

/// The top-level class in the name of a test.
pub(super) fn class_of(test: &str) -> &str {
    test.split(['#', '$']).next().unwrap_or(test)
}

impl From<&Test> for TestColumn {
    fn from(test: &Test) -> Self {
        Self { name: test.name.clone(), trigger: false, new: false, micros: Some(micros(test.duration)) }
    }
}

impl Miner<'_> {
    /// The rows of as many of the first `mutants` as `allowance` lasts for. Building and the tests' first run are not
    /// charged to it. A test counts only if it has a `column`.
    pub(super) fn matrix(
        &self,
        project: &Project,
        mutants: &[(&SourceFile, &Mutant)],
        skipped_tests: Vec<String>,
        allowance: Duration,
        stop: Stop,
        column: impl Fn(&Test) -> Option<TestColumn>,
    ) -> Result<Matrix> {
        if mutants.is_empty() {
            return Ok(Matrix::default());
        }
        let jobs: Vec<Job<'_>> = mutants.iter().map(|(source, mutant)| Job::new(source, mutant)).collect();
        let ration = Ration { allowance, workers: self.workers.get(), jobs: jobs.len(), spent: Mutex::default() };
        let thrift = Some(Thrift { longest_job: LONGEST_ROW, ..THRIFT });
        let options = Options { thrift, ..self.options(Recording::Matrix, skipped_tests, stop) };
        let tell = |event| (self.tell)(Mining::Execution(event));
        let Execution { tests, verdicts, .. } =
            self.unless_stopped(execute::execute_in_order(project, &jobs, &options, &ration, &tell))?;
        let costs: Vec<Duration> = ration.spent().jobs.iter().map_while(|&(_, cost)| cost).collect();

        let covering = verdicts[..costs.len()].iter().flat_map(|verdict| &verdict.covered_by);
        let covering: BTreeSet<TestIndex> = covering.copied().collect();
        let usable = (0..).map(TestIndex).zip(&tests).filter(|(_, test)| !test.set_aside);
        let (kept, tests): (Vec<TestIndex>, _) = usable
            .filter_map(|(index, test)| Some((index, column(test)?)))
            .filter(|(index, column)| column.trigger || covering.contains(index))
            .unzip();
        let positions =
            |tests: &[TestIndex]| tests.iter().filter_map(|test| Some(kept.binary_search(test).ok()? as u32)).collect();
        let blind = std::mem::take(&mut ration.spent().blind);
        let facts = mutants.iter().zip(&verdicts).zip(costs).zip(&blind);
        let rows = facts.map(|((((_, mutant), verdict), cost), blind)| MutantRow {
            id: mutant.id.0,
            status: verdict.status,
            covered_by: positions(&verdict.covered_by),
            killed_by: positions(&verdict.killed_by),
            unchanged_in: Some(positions(blind)),
            micros: (!verdict.covered_by.is_empty() && verdict.status != Status::NotRun(NotRun::OutOfTime))
                .then(|| micros(cost)),
        });
        Ok(Matrix { tests, rows: rows.collect() })
    }

    pub(super) fn execute(
        &self,
        project: &Project,
        jobs: &[Job<'_>],
        recording: Recording,
        skipped_tests: Vec<String>,
        stop: Stop,
    ) -> Result<Execution> {
        let options = self.options(recording, skipped_tests, stop);
        self.unless_stopped(execute::execute(project, jobs, &options, &|event| (self.tell)(Mining::Execution(event))))
    }

    fn options(&self, recording: Recording, skipped_tests: Vec<String>, stop: Stop) -> Options {
        let (workers, thrift) = (self.workers, Some(THRIFT));
        Options { workers, recording, allow_failing_tests: true, skipped_tests, thrift, podium: None, stop }
    }

    fn unless_stopped(&self, execution: Result<Execution>) -> Result<Execution> {
        self.stop.reason().map_or(execution, |_| Err(Error::interrupted()))
    }
}

/// Hands out the jobs in their order until the allowance is spent, and notes what each costs.
struct Ration {
    allowance: Duration,
    workers: usize,
    jobs: usize,
    spent: Mutex<Spent>,
}

#[derive(Default)]
struct Spent {
    all: Option<Stopwatch>,
    /// As in [`Order::start`].
    blind: Vec<Vec<TestIndex>>,
    /// For each job that has started: since when, and its cost once it is judged.
    jobs: Vec<(Stopwatch, Option<Duration>)>,
}

impl Ration {
    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Order for Ration {
    fn start(&self, reach: &[Reach], blind: &[Vec<TestIndex>]) -> usize {
        *self.spent() = Spent { all: Some(Stopwatch::start(1)), blind: blind.to_vec(), jobs: Vec::new() };
        reach.iter().filter(|reach| reach.tests > 0).count()
    }

    fn next(&self) -> Option<usize> {
        let mut spent = self.spent();
        let job = spent.jobs.len();
        (job < self.jobs && spent.all?.spent() < self.allowance).then(|| {
            spent.jobs.push((Stopwatch::start(self.workers), None));
            job
        })
    }

    fn judged(&self, job: usize, _: Status) {
        let (watch, cost) = &mut self.spent().jobs[job];
        *cost = Some(watch.cpu());
    }
}
