//! Runs mutants against every test that reaches them, for as long as an allowance of CPU time lasts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::record::micros;
use super::{Miner, Mining, MutantRow, TestColumn};
use crate::execute::{
    Event, Execution, Job, NotRun, Options, Recorders, Recording, Session, Status, Test, TestIndex, Verdict,
};
use crate::java::SourceFile;
use crate::mutate::Mutant;
use crate::project::Project;
use crate::stopwatch::Stopwatch;
use crate::{Error, ErrorKind, Result, Stop};

pub(super) const LONGEST_TEST: Duration = Duration::from_millis(100);
/// A job that takes this much longer than its tests did at first is left as [`NotRun::OutOfTime`].
const LONGEST_JOB: Duration = Duration::from_secs(10);
/// For the mutants of a matrix. One in 400 takes longer, and those would take as long as all the others together.
const LONGEST_ROW: Duration = Duration::from_secs(2);

/// Mutants, and the tests that reach them or reveal a fault.
#[derive(Debug, Default)]
pub(super) struct Matrix {
    pub tests: Vec<TestColumn>,
    pub rows: Vec<MutantRow>,
}

/// What it took to judge one job.
struct Effort {
    cpu: Duration,
    /// The tests that reach it, but in which it changes no value.
    uninfected: Vec<TestIndex>,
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
        let options = self.options(Recording::Matrix, skipped_tests, stop);
        let (Execution { tests, verdicts, .. }, efforts) =
            self.judge_in_order(project, &jobs, &options, LONGEST_ROW, allowance)?;

        let covering = verdicts[..efforts.len()].iter().flat_map(|verdict| &verdict.covered_by);
        let covering: BTreeSet<TestIndex> = covering.copied().collect();
        let usable = (0..).map(TestIndex).zip(&tests).filter(|(_, test)| !test.set_aside);
        let (kept, tests): (Vec<TestIndex>, _) = usable
            .filter_map(|(index, test)| Some((index, column(test)?)))
            .filter(|(index, column)| column.trigger || covering.contains(index))
            .unzip();
        let positions =
            |tests: &[TestIndex]| tests.iter().filter_map(|test| Some(kept.binary_search(test).ok()? as u32)).collect();
        let rows = mutants.iter().zip(&verdicts).zip(efforts).map(|(((_, mutant), verdict), effort)| MutantRow {
            id: mutant.id.0,
            status: verdict.status,
            covered_by: positions(&verdict.covered_by),
            killed_by: positions(&verdict.killed_by),
            unchanged_in: Some(positions(&effort.uninfected)),
            micros: (!verdict.covered_by.is_empty() && verdict.status != Status::NotRun(NotRun::OutOfTime))
                .then(|| micros(effort.cpu)),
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
        Ok(self
            .judge_in_order(project, jobs, &self.options(recording, skipped_tests, stop), LONGEST_JOB, Duration::MAX)?
            .0)
    }

    fn options(&self, recording: Recording, skipped_tests: Vec<String>, stop: Stop) -> Options {
        let (workers, longest_test) = (self.workers, Some(LONGEST_TEST));
        Options { workers, recording, allow_failing_tests: true, skipped_tests, longest_test, stop }
    }

    /// Judges the jobs in their order until `allowance` is spent or the options say to stop. Also gives the effort for
    /// the first ones, up to one that was not finished.
    fn judge_in_order(
        &self,
        project: &Project,
        jobs: &[Job<'_>],
        options: &Options,
        longest_job: Duration,
        allowance: Duration,
    ) -> Result<(Execution, Vec<Effort>)> {
        let (tell, workers) = (|event| (self.tell)(Mining::Execution(event)), options.workers.get());
        let (unfinished, results) = (Verdict::bare(Status::NotRun(NotRun::OutOfTime)), Mutex::new(BTreeMap::new()));
        let mut execution = Execution::default();
        let outcome = Session::open(project, jobs, options, Recorders::default(), &tell).and_then(|session| {
            let (session, all, next) = (session.require_tests()?, Stopwatch::start(1), AtomicUsize::new(0));
            execution = session.execution(Vec::new());
            tell(Event::Planned {
                to_execute: (0..jobs.len()).filter(|&job| !session.reach(job).tests.is_empty()).count(),
            });
            session.on_each_worker(|| {
                let job = (all.spent() < allowance).then(|| next.fetch_add(1, Relaxed));
                let Some(job) = job.filter(|&job| job < jobs.len()) else { return Ok(false) };
                let (reach, watch) = (session.reach(job), Stopwatch::start(workers));
                // The job before may have cost the JVM, and then this one meets its tests cold.
                let verdict =
                    match session.judge(job, &[], &options.stop.allowing(longest_job + reach.cold_duration, workers)) {
                        Err(error) if error.kind() == ErrorKind::Interrupted && options.stop.reason().is_none() => {
                            Verdict { covered_by: reach.tests, ..unfinished.clone() }
                        }
                        judgement => judgement?.verdict,
                    };
                tell(Event::Judged { job, status: verdict.status, executed: !verdict.covered_by.is_empty() });
                results.lock().insert(job, (verdict, Effort { cpu: watch.cpu(), uninfected: reach.uninfected }));
                Ok(true)
            })
        });
        match outcome {
            _ if self.stop.reason().is_some() => return Err(Error::interrupted()),
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
        let mut results = std::mem::take(&mut *results.lock());
        execution.verdicts =
            (0..jobs.len()).map(|job| results.get(&job).map_or(&unfinished, |it| &it.0).clone()).collect();
        Ok((execution, (0..).map_while(|job| Some(results.remove(&job)?.1)).collect()))
    }
}
