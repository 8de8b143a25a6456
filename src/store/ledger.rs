//! What is known about test classes and mutants, and its form in a file.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::print::Print;
use crate::execute::{ClassName, Status};
use crate::jvm::{Input, Part, Parts, sorted};

/// A test class as it ran without mutants. `S` is a set of parts, or in a file that set's number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ClassRecord<S = Parts> {
    /// Differs whenever the class may reach other code.
    pub id: Print,
    pub tests: Vec<TestRecord>,
    pub touched: S,
}

/// A failure's message is not kept: it may hold anything, secrets included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TestRecord {
    pub name: String,
    pub failing: bool,
    pub set_aside: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MutantRecord<S = Parts> {
    /// Whether it has no site, so that loading its file counts as reaching it.
    pub siteless: bool,
    /// By [`ClassRecord::id`], the positions of the tests that reach it. Of other classes nothing is known.
    pub reach: BTreeMap<Print, Vec<u32>>,
    pub verdict: Option<VerdictRecord<S>>,
    pub passed: Option<PassedRecord<S>>,
}

/// The test classes that a survivor has passed. It need not meet them again when only others change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PassedRecord<S = Parts> {
    /// By [`ClassRecord::id`], whether the mutant was spliced in.
    pub classes: BTreeMap<Print, bool>,
    /// What that rests on beyond the code that those ids stand for.
    pub depends: S,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct VerdictRecord<S = Parts> {
    pub status: Status,
    pub detail: Option<String>,
    /// The prints of the tests that detect it.
    pub killers: Vec<Print>,
    /// The print of the tests that reached it, unless the verdict stands whichever those are.
    pub covering: Option<Print>,
    /// Whether it comes from splicing the mutant in, as for a survivor that a report showed first.
    #[serde(default)]
    pub confirmed: bool,
    /// Whether it is a first kill that seemed to need no test but its killer.
    #[serde(default)]
    pub is_lone_kill: bool,
    pub depends: S,
}

/// Holds only what is true of the code as it is now.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Ledger {
    pub classes: BTreeMap<ClassName, ClassRecord>,
    pub mutants: BTreeMap<Print, MutantRecord>,
    /// What the classes whose records no longer hold used to touch: a good guess at what they touch now.
    pub outdated: BTreeMap<ClassName, Parts>,
    /// By mutant, the killer of a lone kill that no longer holds, and so the likeliest one now.
    pub former_killers: BTreeMap<Print, Print>,
    /// Many verdicts depend on the same parts.
    sets: FxHashSet<Parts>,
}

/// Records with the prints that their parts had, so that it can be read without any other page.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Page {
    /// Sorted.
    pub parts: Vec<(Part, Print)>,
    /// The files and variables that some of those stand for.
    #[serde(default)]
    pub inputs: Vec<Input>,
    /// Positions in `parts`, each as its distance from the one before.
    sets: Vec<Vec<usize>>,
    classes: Vec<(ClassName, ClassRecord<usize>)>,
    mutants: Vec<(Print, MutantRecord<usize>)>,
}

impl<S> ClassRecord<S> {
    fn with<T>(&self, touched: T) -> ClassRecord<T> {
        ClassRecord { id: self.id, tests: self.tests.clone(), touched }
    }
}

impl<S> VerdictRecord<S> {
    fn with<T>(&self, depends: T) -> VerdictRecord<T> {
        let (detail, killers) = (self.detail.clone(), self.killers.clone());
        VerdictRecord {
            status: self.status,
            detail,
            killers,
            covering: self.covering,
            confirmed: self.confirmed,
            is_lone_kill: self.is_lone_kill,
            depends,
        }
    }
}

impl<S> PassedRecord<S> {
    fn with<T>(&self, depends: T) -> PassedRecord<T> {
        PassedRecord { classes: self.classes.clone(), depends }
    }
}

impl MutantRecord {
    /// Whether it has passed the class with this `id`, and was spliced in for that if it `must_be_spliced`.
    pub(super) fn has_passed(&self, id: Print, must_be_spliced: bool) -> bool {
        let was_spliced = self.passed.as_ref().and_then(|passed| passed.classes.get(&id));
        was_spliced.is_some_and(|&was_spliced| was_spliced || !must_be_spliced)
    }
}

impl Ledger {
    pub(super) fn shared(&mut self, parts: Parts) -> Parts {
        self.sets.get(&parts).cloned().unwrap_or_else(|| {
            self.sets.insert(parts.clone());
            parts
        })
    }

    pub(super) fn mutant(&mut self, key: Print) -> &mut MutantRecord {
        let unknown = MutantRecord { siteless: false, reach: BTreeMap::new(), verdict: None, passed: None };
        self.mutants.entry(key).or_insert(unknown)
    }

    /// Takes in the records that still hold, in place of earlier ones. `None` if the page points outside itself.
    pub(super) fn read(&mut self, page: Page, print: impl Fn(Part) -> Print) -> Option<()> {
        let unchanged: Vec<bool> = page.parts.iter().map(|&(part, then)| print(part) == then).collect();
        let mut sets = Vec::new();
        for distances in &page.sets {
            let (mut at, mut parts, mut holds) = (0_usize, Vec::new(), true);
            for &distance in distances {
                at = at.checked_add(distance)?;
                holds &= *unchanged.get(at)?;
                parts.push(page.parts[at].0);
            }
            sets.push((self.shared(sorted(parts)), holds));
        }
        for (name, class) in page.classes {
            match sets.get(class.touched)?.clone() {
                (touched, true) => _ = self.classes.insert(name, class.with(touched)),
                (touched, false) => _ = self.outdated.insert(name, touched),
            }
        }
        for (key, mutant) in page.mutants {
            let own = self.mutant(key);
            own.siteless = mutant.siteless;
            own.reach.extend(mutant.reach);
            let mut former_killer = None;
            if let Some(verdict) = mutant.verdict {
                match sets.get(verdict.depends)? {
                    (depends, true) => own.verdict = Some(verdict.with(depends.clone())),
                    (_, false) => former_killer = verdict.killers.first().copied().filter(|_| verdict.is_lone_kill),
                }
            }
            if let Some(passed) = mutant.passed
                && let (depends, true) = sets.get(passed.depends)?
            {
                own.passed = Some(passed.with(depends.clone()));
            }
            self.former_killers.extend(former_killer.map(|killer| (key, killer)));
        }
        Some(())
    }

    /// A page of these mutants, and of the test classes if they are wanted. Equal ledgers give equal pages.
    pub(super) fn page(&self, keys: &BTreeSet<Print>, with_classes: bool, print: impl Fn(Part) -> Print) -> Page {
        let ids: BTreeSet<Print> = self.classes.values().map(|class| class.id).collect();
        let classes = || self.classes.iter().filter(|_| with_classes);
        let mutants = || keys.iter().filter_map(|key| self.mutants.get_key_value(key));
        let verdicts = mutants().filter_map(|(_, mutant)| mutant.verdict.as_ref());
        let used = classes().map(|(_, class)| &class.touched).chain(verdicts.map(|verdict| &verdict.depends));
        let used = used.chain(mutants().filter_map(|(_, mutant)| Some(&mutant.passed.as_ref()?.depends)));
        let sets: Vec<&Parts> = used.collect::<BTreeSet<_>>().into_iter().collect();
        let parts = sorted(sets.iter().flat_map(|set| set.iter().copied()).collect::<FxHashSet<_>>());

        let number = |set: &Parts| sets.partition_point(|other| *other < set);
        let distances = |set: &&Parts| {
            let positions = set.iter().map(|part| parts.partition_point(|other| other < part));
            positions.scan(0, |last, at| Some(at - std::mem::replace(last, at))).collect()
        };
        let mutant = |(&key, mutant): (&Print, &MutantRecord)| {
            let mut reach = mutant.reach.clone();
            reach.retain(|id, _| ids.contains(id));
            let verdict = mutant.verdict.as_ref().map(|verdict| verdict.with(number(&verdict.depends)));
            let passed = mutant.passed.as_ref().map(|passed| passed.with(number(&passed.depends)));
            let is_empty = reach.is_empty() && verdict.is_none();
            (!is_empty).then_some((key, MutantRecord { siteless: mutant.siteless, reach, verdict, passed }))
        };
        Page {
            parts: parts.iter().map(|&part| (part, print(part))).collect(),
            inputs: Vec::new(),
            sets: sets.iter().map(distances).collect(),
            classes: classes().map(|(name, class)| (name.clone(), class.with(number(&class.touched)))).collect(),
            mutants: mutants().filter_map(mutant).collect(),
        }
    }
}
