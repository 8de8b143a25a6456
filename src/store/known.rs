//! What the ledger says about the present tests and jobs, and what work it leaves.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::inputs::Inputs;
use super::ledger::{ClassRecord, Ledger};
use super::print::Print;
use crate::execute::{Scope, Status, Test, TestIndex, Verdict};
use crate::jvm::{Part, Parts, sorted};

/// What is known of the tests that reach a job.
#[derive(Default)]
pub(super) struct Reach {
    pub tests: Vec<TestIndex>,
    /// The classes of those tests.
    pub classes: Vec<usize>,
    /// The classes that come near it, but were measured without it.
    pub gaps: Vec<usize>,
}

/// The tests of the classes that have a record, numbered as in a cold run if all have one.
pub(super) struct Known<'a> {
    inputs: &'a Inputs<'a>,
    /// For each class that has a record, the record and the number of its first test.
    classes: Vec<Option<(ClassRecord, u32)>>,
    by_id: FxHashMap<Print, usize>,
    /// The classes that touch each home and file.
    near: FxHashMap<Parts, Vec<usize>>,
    prints: Vec<Print>,
    /// The tests that are not set aside.
    usable: FxHashMap<Print, TestIndex>,
}

fn touches(touched: &[Part], home: &[Part]) -> bool {
    home.iter().chain([&Part::UNKNOWN]).any(|part| touched.binary_search(part).is_ok())
}

impl<'a> Known<'a> {
    pub(super) fn new(inputs: &'a Inputs<'a>, ledger: &Ledger) -> Self {
        let (by_id, near, usable) = Default::default();
        let mut known = Self { inputs, classes: Vec::new(), by_id, near, prints: Vec::new(), usable };
        for (at, name) in inputs.classes.iter().enumerate() {
            let record = ledger.classes.get(name);
            known.classes.push(record.map(|record| (record.clone(), known.prints.len() as u32)));
            known.by_id.extend(record.map(|record| (record.id, at)));
            for test in record.iter().flat_map(|record| &record.tests) {
                let print = Print::of((name, &test.name));
                known.usable.extend((!test.set_aside).then_some((print, TestIndex(known.prints.len() as u32))));
                known.prints.push(print);
            }
        }
        for parts in inputs.subjects.iter().flat_map(|subject| [&subject.home, &subject.file]) {
            if !known.near.contains_key(parts) {
                let near = known.known().filter(|(_, record)| touches(&record.touched, parts)).map(|(at, _)| at);
                known.near.insert(parts.clone(), near.collect());
            }
        }
        known
    }

    fn known(&self) -> impl Iterator<Item = (usize, &ClassRecord)> {
        self.classes.iter().enumerate().filter_map(|(at, class)| Some((at, &class.as_ref()?.0)))
    }

    pub(super) fn with_tests(&self) -> impl Iterator<Item = (usize, &ClassRecord)> {
        self.known().filter(|(_, record)| !record.tests.is_empty())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.classes.iter().all(Option::is_some)
    }

    /// The tests, with only what the ledger keeps of them.
    pub(super) fn tests(&self) -> Vec<Test> {
        let of_class = |(at, record): (usize, &ClassRecord)| {
            let class: Arc<str> = self.inputs.classes[at].1.as_str().into();
            let tests = record.tests.iter().map(|test| Test {
                name: test.name.clone(),
                class: Arc::clone(&class),
                duration: Duration::ZERO,
                failure: test.failing.then(|| "fails without any mutant".to_owned()),
                set_aside: test.set_aside,
                loads: Arc::default(),
            });
            tests.collect::<Vec<_>>()
        };
        self.known().flat_map(of_class).collect()
    }

    pub(super) fn is_usable(&self, test: TestIndex) -> bool {
        self.usable.contains_key(&self.prints[test.0 as usize])
    }

    /// The class of the test with this print, unless it is unknown or set aside.
    pub(super) fn class_of(&self, test: &Print) -> Option<usize> {
        let test = self.usable.get(test)?;
        self.classes.iter().rposition(|class| class.as_ref().is_some_and(|(_, first)| *first <= test.0))
    }

    /// One print of a list of tests.
    pub(super) fn print(&self, tests: &[TestIndex]) -> Print {
        Print::of(tests.iter().map(|test| self.prints[test.0 as usize]).collect::<Vec<_>>())
    }

    fn home(&self, job: usize, ledger: &Ledger) -> &Parts {
        let subject = &self.inputs.subjects[job];
        if ledger.mutants.get(&subject.key).is_some_and(|it| it.siteless) { &subject.file } else { &subject.home }
    }

    /// The classes that may reach a job.
    pub(super) fn near(&self, job: usize, ledger: &Ledger) -> &[usize] {
        &self.near[self.home(job, ledger)]
    }

    pub(super) fn reach(&self, job: usize, ledger: &Ledger) -> Reach {
        let mut reach = Reach::default();
        let known = ledger.mutants.get(&self.inputs.subjects[job].key).map(|mutant| &mutant.reach);
        for (id, tests) in known.into_iter().flatten().filter(|(_, tests)| !tests.is_empty()) {
            if let Some(&class) = self.by_id.get(id)
                && let Some((record, first)) = &self.classes[class]
            {
                let own = tests.iter().filter(|&&test| (test as usize) < record.tests.len());
                reach.tests.extend(own.map(|test| TestIndex(first + test)));
                reach.classes.push(class);
            }
        }
        reach.tests.sort_unstable();
        let is_measured = |class: usize| {
            self.classes[class].as_ref().zip(known).is_some_and(|((it, _), known)| known.contains_key(&it.id))
        };
        reach.gaps = self.near(job, ledger).iter().copied().filter(|&class| !is_measured(class)).collect();
        reach
    }

    /// The classes that reach a job, each with its id.
    pub(super) fn ids(&self, reach: &Reach) -> impl Iterator<Item = (usize, Print)> {
        reach.classes.iter().filter_map(|&class| Some((class, self.classes[class].as_ref()?.0.id)))
    }

    /// The classes that reach a job and that it has yet to pass, `spliced` in if that is asked for.
    pub(super) fn unmet(&self, job: usize, reach: &Reach, ledger: &Ledger, spliced: bool) -> Vec<usize> {
        let mutant = ledger.mutants.get(&self.inputs.subjects[job].key);
        let is_unmet = |&(_, id): &(usize, Print)| !mutant.is_some_and(|mutant| mutant.has_passed(id, spliced));
        self.ids(reach).filter(is_unmet).map(|(class, _)| class).collect()
    }

    /// The stored verdict, if it stands with these tests.
    pub(super) fn verdict(&self, job: usize, reach: &Reach, ledger: &Ledger) -> Option<Verdict> {
        let stored = ledger.mutants.get(&self.inputs.subjects[job].key)?.verdict.as_ref()?;
        let stands = stored.status == Status::Invalid
            || stored.covering.map_or(!reach.tests.is_empty(), |then| then == self.print(&reach.tests));
        let killers = stored.killers.iter().map(|killer| self.usable.get(killer).copied());
        let killed_by: Vec<TestIndex> = killers.collect::<Option<_>>().filter(|_| stands && reach.gaps.is_empty())?;
        let mut verdict = Verdict { detail: stored.detail.clone(), ..Verdict::bare(stored.status) };
        if stored.status != Status::Invalid {
            verdict.covered_by =
                reach.tests.iter().chain(&killed_by).copied().collect::<BTreeSet<_>>().into_iter().collect();
            verdict.killed_by = killed_by;
        }
        Some(verdict)
    }

    /// What is likely to show which tests reach every job.
    pub(super) fn unmeasured(&self, ledger: &Ledger) -> Scope {
        let (mut scope, outdated) = self.unrecorded(ledger);
        let is_new = scope.classes.iter().any(|&class| !ledger.outdated.contains_key(&self.inputs.classes[class]));
        for job in 0..self.inputs.subjects.len() {
            let gaps = self.reach(job, ledger).gaps;
            scope
                .jobs
                .extend((is_new || !gaps.is_empty() || touches(&outdated, self.home(job, ledger))).then_some(job));
            scope.classes.extend(gaps);
        }
        scope
    }

    /// The classes that have no record, and what they used to touch.
    fn unrecorded(&self, ledger: &Ledger) -> (Scope, Parts) {
        let classes = BTreeSet::from_iter((0..self.classes.len()).filter(|&class| self.classes[class].is_none()));
        let outdated = classes.iter().filter_map(|&class| ledger.outdated.get(&self.inputs.classes[class]));
        let outdated = sorted(outdated.flat_map(|touched| touched.iter().copied()));
        (Scope { jobs: Vec::new(), classes }, outdated)
    }

    /// What is likely to settle every job, and to let those in `again` be judged once more.
    pub(super) fn missing(&self, ledger: &Ledger, again: &[usize]) -> Scope {
        let (mut scope, outdated) = self.unrecorded(ledger);
        for (job, subject) in self.inputs.subjects.iter().enumerate() {
            let reach = self.reach(job, ledger);
            let is_open = touches(&outdated, self.home(job, ledger)) || !reach.gaps.is_empty();
            let may_stand = match is_open {
                _ if again.contains(&job) => false,
                true => ledger.mutants.get(&subject.key).is_some_and(|mutant| mutant.verdict.is_some()),
                false => self.verdict(job, &reach, ledger).is_some(),
            };
            if is_open || !may_stand {
                scope.jobs.push(job);
                scope.classes.extend(&reach.gaps);
                match ledger.former_killers.get(&subject.key).filter(|_| !again.contains(&job)) {
                    _ if may_stand => {}
                    // If its class has no record, that is in the scope already.
                    Some(killer) if is_open || self.usable.contains_key(killer) => {
                        scope.classes.extend(self.class_of(killer));
                    }
                    _ => scope.classes.extend(self.unmet(job, &reach, ledger, again.contains(&job))),
                }
            }
        }
        scope
    }
}
