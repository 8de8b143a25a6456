//! One session for some jobs and some test classes, whose findings go into the ledger as they come.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::{Mutex, RwLock};

use super::code::Habits;
use super::inputs::Inputs;
use super::known::Known;
use super::ledger::{ClassRecord, Ledger, PassedRecord, TestRecord, VerdictRecord};
use super::print::Print;
use super::writer::LedgerWriter;
use crate::execute::{Footprint, Judgement, NotRun, Recording, Scope, Session, Status, Test, TestIndex};
use crate::jvm::{Part, Parts, sorted};

/// Jobs are numbered as in the session.
pub(crate) struct Round<'r, 'a> {
    inputs: &'r Inputs<'a>,
    writer: &'r Mutex<LedgerWriter<'a>>,
    scope: &'r Scope,
    recording: Recording,
    /// The session's tests, each with its class.
    tests: Vec<(&'r Test, Class<'r>)>,
    habits: RwLock<Habits>,
    /// By class, what it might have run besides its footprint. See [`Code::widen`](super::code::Code::widen).
    unseen: BTreeMap<usize, Parts>,
    /// The jobs that have passed all their tests but those in the session.
    ready: BTreeMap<usize, Ready>,
    /// The other jobs whose former killers are in the session. Only a kill counts for these.
    tentative: BTreeSet<usize>,
}

#[derive(Clone, Copy)]
struct Class<'r> {
    /// Its position in [`Inputs::classes`].
    position: usize,
    /// The number of its first test in the session.
    start: u32,
    footprint: &'r Footprint,
}

struct Ready {
    /// Of the tests that reach it.
    covering: Print,
    /// Its stored verdict, if that still stands.
    stored: Option<Status>,
    /// The classes of those tests, each with its id.
    classes: Vec<(usize, Print)>,
}

impl<'r, 'a> Round<'r, 'a> {
    /// Records the test classes, and which of their tests reach each job.
    pub(super) fn new(
        inputs: &'r Inputs<'a>,
        writer: &'r Mutex<LedgerWriter<'a>>,
        session: &'r Session<'_>,
        scope: &'r Scope,
        recording: Recording,
    ) -> Self {
        let (tests, habits, unseen, ready, tentative) = Default::default();
        let mut round = Self { inputs, writer, scope, recording, tests, habits, unseen, ready, tentative };
        let (writer, mut all_tests, mut ids) = (&mut *writer.lock(), session.tests(), BTreeMap::new());
        for (&position, (count, footprint)) in scope.classes.iter().zip(session.classes()) {
            let class = Class { position, start: round.tests.len() as u32, footprint };
            round.tests.extend(all_tests.by_ref().take(count).map(|test| (test, class)));
            round.habits.get_mut().seen.extend(footprint.all.iter());
            round.habits.get_mut().once.extend(footprint.once.iter());
            ids.insert(position, round.record_class(class, session, &mut writer.ledger));
        }
        for (&position, (_, Footprint { all, .. })) in scope.classes.iter().zip(session.classes()) {
            let wider = inputs.code.widen(all.iter().copied(), &round.habits.read());
            round.unseen.insert(position, sorted(wider.iter().copied().filter(|it| all.binary_search(it).is_err())));
        }
        let (known, ledger) = (Known::new(inputs, &writer.ledger), &mut writer.ledger);
        for (index, &job) in scope.jobs.iter().enumerate() {
            let key = inputs.subjects[job].key;
            ledger.mutant(key).siteless = session.is_siteless(index);
            let near = known.near(job, ledger).iter().filter_map(|class| ids.get(class));
            let mut found: BTreeMap<Print, Vec<u32>> = near.map(|&id| (id, Vec::new())).collect();
            for TestIndex(test) in session.reach(index).tests.into_iter().chain(session.only_set_aside(index)) {
                let class = round.tests[test as usize].1;
                found.entry(ids[&class.position]).or_default().push(test - class.start);
            }
            let measured = &mut ledger.mutant(key).reach;
            measured.retain(|id, _| !ids.values().any(|own| own == id));
            measured.extend(found);

            // A job that needs classes which this round lacks waits for the next.
            let reach = known.reach(job, ledger);
            let unmet = known.unmet(job, &reach, ledger, false);
            let former = ledger.former_killers.remove(&key).and_then(|killer| known.class_of(&killer));
            if reach.gaps.is_empty() && unmet.iter().all(|class| scope.classes.contains(class)) {
                let stored = known.verdict(job, &reach, ledger).map(|verdict| verdict.status);
                let (covering, classes) = (known.print(&reach.tests), known.ids(&reach).collect());
                round.ready.insert(index, Ready { covering, stored, classes });
            } else if former.is_some_and(|class| scope.classes.contains(&class)) && ledger.mutant(key).verdict.is_none()
            {
                round.tentative.insert(index);
            }
        }
        writer.measured(scope.jobs.iter().map(|&job| inputs.subjects[job].key));
        round
    }

    /// Records the last of the classes, and gives its id. One that only runs again keeps it, and so what is known of
    /// its reach.
    fn record_class(&self, class: Class<'_>, session: &Session<'_>, ledger: &mut Ledger) -> Print {
        let name = &self.inputs.classes[class.position];
        let record = |(test, _): &(&Test, _)| TestRecord {
            name: test.name.clone(),
            failing: test.failure.is_some(),
            set_aside: test.set_aside,
        };
        let tests: Vec<TestRecord> = self.tests[class.start as usize..].iter().map(record).collect();
        // A test that is flaky or needs other classes gets a new chance after any change.
        let doubtful = tests.iter().any(|test| test.set_aside && !test.failing).then_some(Part::ALL_CODE);
        let before = ledger.classes.remove(name).filter(|before| before.tests == tests);
        self.note_inputs(session, class.footprint.all.iter());
        let touched = class.footprint.all.iter().chain(before.iter().flat_map(|before| before.touched.iter()));
        let touched = touched.copied().chain(doubtful).chain([Part::named(&name.1.replace('.', "/"))]);
        let touched = sorted(touched.flat_map(|part| [Some(part), self.inputs.code.tests(part)]).flatten());
        let prints = || touched.iter().map(|&part| (part, self.inputs.print(part))).collect::<Vec<_>>();
        let id = before.map_or_else(|| Print::of((name, &tests, prints())), |before| before.id);
        ledger.classes.insert(name.clone(), ClassRecord { id, tests, touched });
        id
    }

    fn note_inputs<'p>(&self, session: &Session<'_>, parts: impl Iterator<Item = &'p Part>) {
        self.inputs.reads.add(parts.filter_map(|&part| session.input(part)).collect());
    }

    /// Whether the session has all the tests that a job has yet to meet.
    pub(crate) fn is_ready(&self, job: usize) -> bool {
        self.ready.contains_key(&job)
    }

    /// Whether it lacks some of those, but has the one that is likely to detect the job.
    pub(crate) fn is_tentative(&self, job: usize) -> bool {
        self.tentative.contains(&job)
    }

    /// Whether the session has all the tests that reach a job.
    pub(crate) fn has_all_tests(&self, job: usize) -> bool {
        self.ready.get(&job).is_some_and(|it| it.classes.iter().all(|(class, _)| self.scope.classes.contains(class)))
    }

    /// Whether it has all that a survivor has yet to meet spliced in.
    pub(crate) fn can_confirm(&self, job: usize) -> bool {
        let passed = self.passed_classes(job, true);
        let is_had = |class: &(usize, Print)| self.scope.classes.contains(&class.0) || passed.contains(class);
        self.ready.get(&job).is_some_and(|ready| ready.classes.iter().all(is_had))
    }

    /// The session's test classes that a job has passed before, `spliced` in if that is asked for.
    pub(crate) fn passed(&self, job: usize, spliced: bool) -> Vec<usize> {
        let passed = self.passed_classes(job, spliced);
        let classes = self.scope.classes.iter().enumerate();
        classes.filter(|(_, class)| passed.iter().any(|it| it.0 == **class)).map(|(number, _)| number).collect()
    }

    fn passed_classes(&self, job: usize, spliced: bool) -> Vec<(usize, Print)> {
        let (ledger, key) = (&mut self.writer.lock().ledger, self.inputs.subjects[self.scope.jobs[job]].key);
        let classes = self.ready.get(&job).into_iter().flat_map(|ready| &ready.classes);
        classes.copied().filter(|&(_, id)| ledger.mutant(key).has_passed(id, spliced)).collect()
    }

    /// A job's verdict from an earlier run or round, if it stands.
    pub(crate) fn stored(&self, job: usize) -> Option<Status> {
        self.ready.get(&job)?.stored
    }

    /// Takes note of what a mutant has run beyond its tests' habits. That may have filled a cache for later mutants.
    pub(crate) fn note_detours(&self, judgement: &Judgement) {
        self.habits.write().once.extend(&judgement.beyond);
    }

    /// Records a verdict, with all that its runs touched. One that is not sure serves this run only. It leaves out the
    /// classes that were [passed](Self::passed) before, and this completes it with those.
    pub(crate) fn record(&self, session: &Session<'_>, job: usize, judgement: &mut Judgement, spliced: bool) {
        let (subject, earlier) = (&self.inputs.subjects[self.scope.jobs[job]], self.passed_classes(job, spliced));
        let Judgement { verdict, touched, beyond, is_lone_kill, is_sure } = judgement;
        if !earlier.is_empty() && matches!(verdict.status, Status::NoCoverage | Status::NotRun(NotRun::MissingTests)) {
            verdict.status = Status::Survived;
        }
        let first_kill = verdict.status.is_detected() && self.recording == Recording::FirstKill;
        let deciding = if first_kill { &verdict.killed_by } else { &verdict.covered_by };
        self.note_inputs(session, touched.iter());

        let (mut touched, mut classes) = (touched.clone(), BTreeSet::new());
        for (test, class) in deciding.iter().map(|test| self.tests[test.0 as usize]) {
            touched.extend(class.footprint.of_test(&test.name));
            if classes.insert(class.position) {
                touched.extend(class.footprint.shared.iter());
            }
        }
        let compiled = || subject.names.iter().chain([&subject.home]).flat_map(|parts| parts.iter()).copied();
        let wider = self.inputs.code.widen(touched.iter().copied(), &self.habits.read());
        let mut depends = Vec::from_iter(wider.iter().copied().chain(compiled()));
        depends.extend((verdict.status == Status::Invalid).then_some(Part::ALL_DECLARATIONS));
        let print = |test: &TestIndex| {
            let (test, class) = self.tests[test.0 as usize];
            Print::of((&self.inputs.classes[class.position], &test.name))
        };
        let ready = self.ready.get(&job);
        // A refusal in its detail would be lost.
        let survivor = ready.filter(|_| verdict.status == Status::Survived && verdict.detail.is_none());
        let mut passed_depends = Vec::new();
        if survivor.is_some() {
            let own = self.inputs.code.widen(beyond.iter().copied(), &self.habits.read());
            let unseen = classes.iter().flat_map(|class| self.unseen[class].iter());
            let skipped = wider.iter().filter(|part| !touched.contains(part));
            passed_depends.extend(own.iter().chain(unseen).chain(skipped).copied().chain(compiled()));
        }

        let writer = &mut *self.writer.lock();
        let ledger = &mut writer.ledger;
        let before = ledger.mutant(subject.key).passed.take().filter(|_| !earlier.is_empty() && !first_kill);
        if let Some(before) = &before {
            let records = earlier.iter().filter_map(|&(class, _)| ledger.classes.get(&self.inputs.classes[class]));
            depends.extend(records.flat_map(|record| record.touched.iter()).chain(before.depends.iter()));
            passed_depends.extend(before.depends.iter());
        }
        let was_spliced = |id: &Print| before.as_ref().is_some_and(|before| before.classes.get(id) == Some(&true));
        let passed = survivor.map(|ready| PassedRecord {
            classes: ready.classes.iter().map(|(_, id)| (*id, was_spliced(id))).collect(),
            depends: ledger.shared(sorted(passed_depends)),
        });
        let verdict = VerdictRecord {
            status: verdict.status,
            detail: verdict.detail.clone(),
            killers: verdict.killed_by.iter().map(print).collect(),
            covering: ready.map(|ready| ready.covering).filter(|_| !first_kill),
            confirmed: false,
            is_lone_kill: *is_lone_kill,
            depends: ledger.shared(sorted(depends)),
        };
        let mutant = ledger.mutant(subject.key);
        (mutant.verdict, mutant.passed) = (Some(verdict), passed);
        writer.judged(subject.key, *is_sure);
    }

    /// Records that a job's verdict has been confirmed.
    pub(crate) fn confirmed(&self, job: usize) {
        let (key, mut writer) = (self.inputs.subjects[self.scope.jobs[job]].key, self.writer.lock());
        let mutant = writer.ledger.mutant(key);
        mutant.verdict.iter_mut().for_each(|verdict| verdict.confirmed = true);
        mutant.passed.iter_mut().flat_map(|passed| passed.classes.values_mut()).for_each(|spliced| *spliced = true);
        writer.judged(key, true);
    }
}
