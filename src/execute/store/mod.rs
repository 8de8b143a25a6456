//! Keeps verdicts from run to run, and executes only what a change may have altered.
//!
//! `inputs` reads the project as `part`s with prints. The `ledger` keeps the records whose parts are unchanged,
//! `standing` says what work they leave, and a `round` does it. `keeper` and `shelf` look after the files.

mod class_file;
mod code;
mod context;
mod folders;
mod footprint;
mod inputs;
mod keeper;
mod ledger;
mod named;
mod part;
mod round;
mod shelf;
mod standing;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) use footprint::Footprint;
pub(super) use part::Part;
pub(super) use round::Round;

use inputs::Inputs;
use keeper::Keeper;
use ledger::Ledger;
use shelf::Shelf;
use standing::{Standing, Work};

use super::{Event, Execution, Job, NotRun, Options, Status, Verdict};
use crate::project::Project;
use crate::{ErrorKind, Result, StopReason};

/// How many rounds do only the work that seems needed. Tests that reach other code each time could go on for ever.
const SPARING_ROUNDS: usize = 3;

/// A folder of verdicts from earlier runs. Runs may share it, also at the same time.
#[derive(Clone, Debug)]
pub struct Store {
    /// The folder. It is made when there is something to keep.
    pub dir: PathBuf,
    /// The most bytes that its verdicts take up after a run.
    pub limit: u64,
}

impl Store {
    /// Like [`execute`](super::execute), but reuses the verdicts that still hold, and keeps the new ones.
    ///
    /// Of tests, the result has no durations, failure messages or loaded files. Trouble with the store is a
    /// warning, not an error. Verdicts under [`Options::thrift`] are not exact, and bypass it.
    pub fn execute(
        &self,
        project: &Project,
        jobs: &[Job<'_>],
        options: &Options,
        tell: &(dyn Fn(Event) + Sync),
    ) -> Result<Execution> {
        super::check_spans(jobs)?;
        let warned = Mutex::new(BTreeSet::new());
        let tell = |event: Event| match &event {
            // A later round may measure a class again.
            Event::Warning(warning) if !lock(&warned).insert(warning.clone()) => {}
            _ => tell(event),
        };
        let warn = |warning: String| tell(Event::Warning(warning));
        if options.thrift.is_some() || jobs.is_empty() {
            return super::execute(project, jobs, options, &tell);
        }
        let _classes = project.hold(&options.stop)?;
        let inputs = match Inputs::read(project, jobs, options, &self.dir) {
            Ok(inputs) => inputs,
            Err(error) => {
                warn(format!("no verdict is reused or stored: {}", error.cause()));
                return super::execute(project, jobs, options, &tell);
            }
        };
        let keeper = Mutex::new(Keeper::open(&inputs, Shelf::new(&self.dir, inputs.context.clone()), &warn));
        let run = Run { project, jobs, options, tell: &tell, inputs: &inputs, keeper: &keeper, judged: <_>::default() };
        let mut outcome = run.settle();
        for _ in 0..SPARING_ROUNDS {
            if outcome.is_ok() && options.stop.reason().is_none() {
                outcome = run.confirm_podium();
            }
        }

        let keys: Vec<_> = inputs.subjects.iter().map(|subject| subject.key).collect();
        // A run that found out nothing leaves the records of earlier code alone: the user may go back to it.
        let is_done = outcome.is_ok() && options.stop.reason().is_none();
        let closed = Some(lock(&keeper)).filter(|keeper| is_done || keeper.has_news());
        match closed.map_or(Ok(true), |mut keeper| keeper.close(&keys, self.limit)) {
            Ok(true) => {}
            Ok(false) => warn("not all verdicts fit in the store; a larger --store-limit keeps more.".to_owned()),
            Err(error) => warn(format!("cannot store the verdicts in {}: {error}.", self.dir.display())),
        }
        outcome?;
        let execution = run.result();
        for test in execution.tests.iter().filter(|test| test.set_aside && test.failure.is_none()) {
            if !lock(&warned).iter().any(|warning| warning.starts_with(&test.name)) {
                warn(format!(
                    "{} is set aside, as an earlier run found it flaky or in need of other tests.",
                    test.name
                ));
            }
        }
        Ok(execution)
    }
}

struct Run<'a, 'k> {
    project: &'a Project,
    jobs: &'a [Job<'a>],
    options: &'a Options,
    tell: &'a (dyn Fn(Event) + Sync),
    inputs: &'a Inputs<'a>,
    keeper: &'a Mutex<Keeper<'k>>,
    /// The jobs that got a new verdict.
    judged: Mutex<BTreeSet<usize>>,
}

impl Run<'_, '_> {
    /// Works until every job has a verdict in the ledger, or it is time to stop.
    fn settle(&self) -> Result<()> {
        let whole = Work { jobs: (0..self.jobs.len()).collect(), classes: (0..self.inputs.classes.len()).collect() };
        for rounds in 0.. {
            let keeper = lock(self.keeper);
            let standing = Standing::new(self.inputs, &keeper.ledger);
            let mut work = standing.work(&keeper.ledger);
            drop(keeper);
            let has_tests = standing.with_tests().next().is_some();
            if work == Work::default() && has_tests || self.options.stop.reason().is_some() {
                return Ok(());
            }
            // An execution needs a job and a test.
            work.jobs.extend(work.jobs.is_empty().then_some(0));
            if !standing.with_tests().any(|(class, _)| work.classes.contains(&class)) {
                work.classes
                    .extend(standing.with_tests().min_by_key(|(_, it)| it.touched.len()).map(|(class, _)| class));
            }
            if work == whole || rounds == SPARING_ROUNDS {
                break;
            }
            match self.round(&work) {
                // These classes may hold no test, or need the others; the whole suite tells.
                Err(error) if error.kind() == ErrorKind::Project => break,
                other => other?,
            }
        }
        self.round(&whole)
    }

    /// The jobs that the ledger has as survivors, whether or not that still stands.
    fn survivors(&self, ledger: &Ledger) -> BTreeSet<usize> {
        let verdict = |job: usize| ledger.mutants.get(&self.inputs.subjects[job].key)?.verdict.as_ref();
        (0..self.jobs.len()).filter(|&job| verdict(job).is_some_and(|it| it.status == Status::Survived)).collect()
    }

    /// Judges again the survivors that have moved up to the podium unconfirmed. If that is cut short, they keep
    /// the verdicts that they had.
    fn confirm_podium(&self) -> Result<()> {
        let reopened: Vec<_> = {
            let ledger = &mut lock(self.keeper).ledger;
            let shown = self.options.podium.iter().flat_map(|podium| podium.of(&self.survivors(ledger)));
            let keys: Vec<_> = shown.map(|job| self.inputs.subjects[job].key).collect();
            let reopen = |key| Some((key, ledger.mutant(key).verdict.take_if(|it| !it.confirmed)?));
            keys.into_iter().filter_map(reopen).collect()
        };
        if reopened.is_empty() {
            return Ok(());
        }
        let outcome = self.settle();
        let ledger = &mut lock(self.keeper).ledger;
        for (key, verdict) in reopened {
            ledger.mutant(key).verdict.get_or_insert(verdict);
        }
        outcome
    }

    fn round(&self, work: &Work) -> Result<()> {
        let mut project = self.project.clone();
        for (at, module) in project.modules.iter_mut().enumerate() {
            if let Some(suite) = &mut module.tests {
                let classes = work.classes.iter().map(|&class| &self.inputs.classes[class]);
                suite.classes = classes.filter(|(own, _)| *own == at).map(|(_, name)| name.clone()).collect();
                suite.jvm_args.push("-Dmutility.touched=true".to_owned());
            }
        }
        let jobs: Vec<Job<'_>> = work.jobs.iter().map(|&job| self.jobs[job]).collect();
        let tell = |mut event: Event| {
            if let Event::Judged { job, .. } = &mut event {
                *job = work.jobs[*job];
                lock(&self.judged).insert(*job);
            }
            (self.tell)(event);
        };
        let round = Round { inputs: self.inputs, work, recording: self.options.recording, keeper: self.keeper };
        let survivors = self.survivors(&lock(self.keeper).ledger);
        let podium = self.options.podium.as_ref().map(|podium| podium.for_part(work.jobs.clone(), survivors));
        super::execute_round(&project, &jobs, &Options { podium, ..self.options.clone() }, &tell, Some(&round), None)
            .map(drop)
    }

    /// New and reused verdicts alike are read from the ledger, so that a result cannot tell them apart.
    fn result(&self) -> Execution {
        let (keeper, judged) = (lock(self.keeper), lock(&self.judged));
        let (ledger, standing) = (&keeper.ledger, Standing::new(self.inputs, &keeper.ledger));
        let left = match self.options.stop.reason() {
            Some(StopReason::OutOfTime) => NotRun::OutOfTime,
            _ => NotRun::Interrupted,
        };
        let mut execution = Execution::default();
        if standing.is_complete() {
            execution.tests = standing.tests();
        }
        let mut reused = 0;
        for job in 0..self.jobs.len() {
            let verdict =
                standing.verdict(job, &standing.reach(job, ledger), ledger).filter(|_| standing.is_complete());
            if let Some(verdict) = verdict.as_ref().filter(|_| !judged.contains(&job)) {
                (self.tell)(Event::Judged { job, status: verdict.status, executed: false });
                reused += 1;
            }
            execution.verdicts.push(verdict.unwrap_or(Verdict::bare(Status::NotRun(left))));
        }
        (self.tell)(Event::Reused { verdicts: reused });
        execution
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
