//! The store as one run sees it.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::files::{StoreFiles, copy_pages};
use super::inputs::Inputs;
use super::known::Known;
use super::print::Print;
use super::round::Round;
use super::writer::LedgerWriter;
use crate::Result;
use crate::execute::{Job, Options, Scope, Session, Status, Test, TestIndex, Verdict};
use crate::jvm::Part;
use crate::project::{Lock, Project};

/// A folder of verdicts from earlier runs. Runs may share it, also at the same time.
#[derive(Clone, Debug)]
pub struct Store {
    /// The folder. It is made when there is something to keep.
    pub dir: PathBuf,
    /// The most bytes that its verdicts take up after a run.
    pub limit: u64,
}

impl Store {
    /// Another store in the folder `dir`, which starts with the verdicts of this one.
    pub(crate) fn copy_to(&self, dir: PathBuf) -> Self {
        let copy = Self { dir, limit: self.limit };
        copy_pages(&self.dir, &copy.dir, u64::MAX);
        copy
    }

    /// Adds the verdicts of the `other` store, as far as they fit.
    pub(crate) fn adopt(&self, other: &Self) {
        copy_pages(&other.dir, &self.dir, self.limit);
    }
}

/// The records that hold for the project as it is now. Trouble with the store is a warning, not an error.
pub(crate) struct Cache<'a> {
    store: &'a Store,
    inputs: Arc<Inputs<'a>>,
    writer: Mutex<LedgerWriter<'a>>,
    warn: &'a (dyn Fn(String) + Sync),
    /// Keeps other runs from rebuilding the classes.
    _locks: Vec<Lock>,
}

impl<'a> Cache<'a> {
    /// Gives nothing if the project cannot be read.
    pub(crate) fn open(
        store: &'a Store,
        project: &'a Project,
        jobs: &[Job<'a>],
        options: &Options,
        warn: &'a (dyn Fn(String) + Sync),
    ) -> Result<Option<Self>> {
        jobs.iter().try_for_each(Job::check)?;
        let _locks = project.hold(&options.stop)?;
        let inputs = Inputs::read(project, jobs, options, &store.dir);
        let Ok(inputs) = inputs.inspect_err(|error| warn(format!("no verdict is reused or stored: {}", error.cause())))
        else {
            return Ok(None);
        };
        let (files, inputs) = (StoreFiles::new(&store.dir, inputs.context.clone()), Arc::new(inputs));
        let writer = Mutex::new(LedgerWriter::open(Arc::clone(&inputs), files, warn));
        Ok(Some(Self { store, inputs, writer, warn, _locks }))
    }

    /// Differs whenever an unchanged source file may compile to other classes.
    pub(crate) fn surroundings(&self) -> String {
        Print::of((&self.inputs.context, self.inputs.code.interfaces)).to_string()
    }

    /// The jobs that were survivors, whether or not that still stands, and whether each was confirmed.
    pub(crate) fn survivors(&self) -> Vec<(usize, bool)> {
        let ledger = &self.writer.lock().ledger;
        let verdicts = self.inputs.subjects.iter().map(|it| ledger.mutants.get(&it.key)?.verdict.as_ref()).enumerate();
        verdicts.filter_map(|(job, it)| Some((job, it.filter(|it| it.status == Status::Survived)?.confirmed))).collect()
    }

    /// What the next session needs in order to judge the jobs that have no verdict, and those that are wanted `again`.
    /// `None` if there are none. Only that session's baseline can show that more is needed.
    pub(crate) fn missing(&self, again: &[usize]) -> Option<Scope> {
        let ledger = &self.writer.lock().ledger;
        let known = Known::new(&self.inputs, ledger);
        let mut scope = known.missing(ledger, again);
        if scope == Scope::default() && known.with_tests().next().is_some() {
            return None;
        }
        // A session needs a job and a test.
        scope.jobs.extend(scope.jobs.is_empty().then_some(0));
        let declares_tests = |&class: &usize| {
            self.inputs.code.tests(Part::named(&self.inputs.classes[class].1.replace('.', "/"))).is_some()
        };
        let is_unknown = |class: &&usize| !ledger.classes.contains_key(&self.inputs.classes[**class]);
        if !known.with_tests().any(|(class, _)| scope.classes.contains(&class))
            && !scope.classes.iter().filter(is_unknown).any(declares_tests)
        {
            scope.classes.extend(known.with_tests().min_by_key(|(_, it)| it.touched.len()).map(|(class, _)| class));
        }
        Some(scope)
    }

    /// What a session needs in order to show which tests reach each job. `None` if the records show that.
    pub(crate) fn unmeasured(&self) -> Option<Scope> {
        let ledger = &self.writer.lock().ledger;
        Some(Known::new(&self.inputs, ledger).unmeasured(ledger)).filter(|scope| !scope.classes.is_empty())
    }

    /// For each job, the tests of [`Self::result`] that reach it and are not set aside.
    pub(crate) fn coverage(&self) -> Vec<Vec<TestIndex>> {
        let ledger = &self.writer.lock().ledger;
        let known = Known::new(&self.inputs, ledger);
        let usable = |job| known.reach(job, ledger).tests.into_iter().filter(|&test| known.is_usable(test)).collect();
        (0..self.inputs.subjects.len()).map(usable).collect()
    }

    /// Records the baseline of a session for `scope`, whose verdicts can then be recorded too.
    pub(crate) fn round<'r>(&'r self, session: &'r Session<'_>, scope: &'r Scope, options: &Options) -> Round<'r, 'a> {
        Round::new(&self.inputs, &self.writer, session, scope, options.recording)
    }

    /// Saves the records. A run that is not `done`, and found out nothing, leaves those of earlier code alone, since
    /// the user may go back to it.
    pub(crate) fn save(&self, is_done: bool) {
        let keys: Vec<_> = self.inputs.subjects.iter().map(|subject| subject.key).collect();
        let writer = Some(self.writer.lock()).filter(|writer| is_done || writer.has_news());
        match writer.map_or(Ok(true), |mut writer| writer.close(&keys, self.store.limit)) {
            Ok(true) => {}
            Ok(false) => {
                (self.warn)("not all verdicts fit in the store; a larger --store-limit keeps more.".to_owned())
            }
            Err(error) => (self.warn)(format!("cannot store the verdicts in {}: {error}.", self.store.dir.display())),
        }
    }

    /// The tests, and each job's verdict if it has one. New and reused verdicts alike are read from the records, so
    /// that a result cannot tell them apart. The tests have no durations, failure messages or loaded files.
    pub(crate) fn result(&self) -> (Vec<Test>, Vec<Option<Verdict>>) {
        let ledger = &self.writer.lock().ledger;
        let known = Some(Known::new(&self.inputs, ledger)).filter(Known::is_complete);
        let verdict = |job| known.as_ref().and_then(|known| known.verdict(job, &known.reach(job, ledger), ledger));
        (known.as_ref().map(Known::tests).unwrap_or_default(), (0..self.inputs.subjects.len()).map(verdict).collect())
    }
}
