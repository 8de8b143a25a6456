//! Runs the mutants of all operator sets in faulty methods, and stores what becomes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::outcome::{MethodOutcome, Outcome, SETS};
use crate::corpus::materials::Archive;
use crate::corpus::matrix::class_of;
use crate::corpus::mine::LONGEST_FAULT;
use crate::corpus::workbench::Workbench;
use crate::corpus::{Fault, Library, Materials, Miner, Mining, Release, Series, file};
use crate::error::IoContext;
use crate::execute::{Job, NotRun, Recording, Status, TestIndex};
use crate::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};
use crate::mutate::{self, Config, Mutant, MutantId, Pattern};
use crate::{Error, Result};

const FOLDER: &str = "operators";
const MOST_MUTANTS_PER_METHOD: usize = 300;

/// What became of the mutants in the faulty methods of one release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Comparison {
    /// The library.
    pub library: Library,
    /// A hash of the sets at the time, with their operators and patterns.
    patterns: String,
    /// One for each fault.
    pub methods: Vec<MethodOutcome>,
}

impl Comparison {
    /// The stored comparison of a release, unless there is none for the sets of this build.
    pub(crate) fn stored(dir: &Path, release: &Release) -> Result<Option<Self>> {
        let current = digest()?;
        Ok(Self::of_any_sets(dir, release)?.filter(|it| it.patterns == current))
    }

    fn of_any_sets(dir: &Path, release: &Release) -> Result<Option<Self>> {
        let path = path(dir, release);
        let stored: Option<Self> = path.exists().then(|| file::decode(&path, "compare")).transpose()?;
        Ok(stored.filter(|it| it.methods.iter().map(|it| &it.method).eq(release.faults.iter().map(|it| &it.method))))
    }
}

fn path(dir: &Path, release: &Release) -> PathBuf {
    file::path(&dir.join(FOLDER), &release.library, &release.version)
}

fn config(set: &str) -> Result<Config> {
    Config::parse(&Vec::from_iter(set.split(',')), &[""; 0])
}

fn digest() -> Result<String> {
    let mut names = Vec::new();
    for set in SETS {
        let Config { operators, patterns, .. } = config(set)?;
        names.extend(operators.iter().map(|it| it.name()).chain(patterns.iter().map(Pattern::name)).map(str::to_owned));
        names.push(set.to_owned());
    }
    Ok(blake3::hash(names.join(" ").as_bytes()).to_hex()[..16].to_owned())
}

impl Miner<'_> {
    /// Executes the mutants of all sets in the faulty methods of a release, and stores their outcomes. Those
    /// that an earlier version has stored are kept.
    pub(crate) fn compare(&self, series: &Series, release: &Release) -> Result<Comparison> {
        (self.tell)(Mining::Release(&release.name()));
        let materials = Materials::fetch(release)?;
        let index = TypeIndex::new(materials.current.iter().filter_map(declarations).collect());
        let work = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        let tests = Archive::fetch(&release.library, &release.version, "test-sources")?;
        let bench = Workbench::new(series, &release.version, &tests, work.path(), &self.stop)?;
        let earlier = Comparison::of_any_sets(self.dir, release)?.map(|it| it.methods).unwrap_or_default();
        let judge = |(at, fault): (usize, _)| {
            let known = earlier.get(at).map_or(&[][..], |method| &method.mutants);
            self.judge(fault, &materials.faulty_source(fault)?, &index, &bench, known)
        };
        let methods = release.faults.iter().enumerate().map(judge).collect::<Result<_>>()?;
        let comparison = Comparison { library: release.library.clone(), patterns: digest()?, methods };
        file::encode(&path(self.dir, release), &comparison).map(|()| comparison)
    }

    /// A whole kill matrix would take several times as long, and say no more. So the other tests go first, each
    /// mutant stops at its first kill, and only what they leave is shown to the tests that reveal the fault.
    fn judge(
        &self,
        fault: &Fault,
        source: &SourceFile,
        index: &TypeIndex,
        bench: &Workbench,
        known: &[Outcome],
    ) -> Result<MethodOutcome> {
        (self.tell)(Mining::Fault(&fault.method));
        let mutants = mutants_of(&fault.method, source, index)?;
        let names = |trigger| fault.tests.iter().filter(move |test| test.trigger == trigger).map(|test| &test.name);
        let classes = |trigger| names(trigger).map(|name| class_of(name)).collect::<BTreeSet<_>>();
        let (ordinary, revealing) = (classes(false), classes(true));
        let project =
            bench.with_fault(source, |class| ordinary.contains(class) || revealing.contains(class), &self.stop)?;
        let stop = self.stop.allowing(LONGEST_FAULT, 1);
        let outcome = |(mutant, sets): &(Mutant, u8)| Outcome {
            id: mutant.id,
            sets: *sets,
            status: Status::NotRun(NotRun::Unselected),
            reveals: false,
        };
        let mut outcomes: Vec<Outcome> = mutants.iter().map(outcome).collect();
        // They are in the order of their ids, which are hashes, so any first part of them is a fair sample.
        let mut open: Vec<usize> = (0..mutants.len().min(MOST_MUTANTS_PER_METHOD)).collect();
        open.retain(|&at| {
            let Outcome { id, sets, .. } = outcomes[at];
            let judged = known.iter().find(|it| it.id == id && !matches!(it.status, Status::NotRun(_)));
            judged.map(|judged| outcomes[at] = Outcome { sets, ..*judged }).is_none()
        });
        let jobs = |open: &[usize]| open.iter().map(|&at| Job::new(source, &mutants[at].0)).collect::<Vec<_>>();
        let mut others = Vec::new();
        if !ordinary.is_empty() && !open.is_empty() {
            let first = self.execute(
                &project,
                &jobs(&open),
                Recording::FirstKill,
                names(true).cloned().collect(),
                stop.clone(),
            )?;
            open.iter().zip(&first.verdicts).for_each(|(&at, verdict)| outcomes[at].status = verdict.status);
            open.retain(|&at| outcomes[at].status.is_undetected());
            others
                .extend(first.tests.into_iter().map(|test| test.name).filter(|name| names(true).all(|it| it != name)));
        }
        if !open.is_empty() {
            let mut project = project;
            let suites = project.modules.iter_mut().filter_map(|module| module.tests.as_mut());
            suites.for_each(|suite| suite.classes.retain(|class| revealing.contains(&**class)));
            let second = self.execute(&project, &jobs(&open), Recording::Matrix, others, stop)?;
            let is_trigger = |test: &TestIndex| names(true).any(|name| *name == second.tests[test.0 as usize].name);
            for (&at, verdict) in open.iter().zip(&second.verdicts) {
                let outcome = &mut outcomes[at];
                outcome.reveals = !verdict.killed_by.is_empty() && verdict.killed_by.iter().all(is_trigger);
                if verdict.status != Status::NoCoverage || outcome.status != Status::Survived {
                    outcome.status = verdict.status;
                }
            }
        }
        Ok(MethodOutcome { method: fault.method.clone(), mutants: outcomes })
    }
}

pub(super) fn declarations(source: &SourceFile) -> Option<Declarations> {
    Tree::parse(source).ok().map(|tree| Declarations::of(tree.root(source)))
}

/// The mutants that any set makes in `method`, each with a bit for the sets that make it, in the order of their ids.
pub(super) fn mutants_of(method: &str, source: &SourceFile, index: &TypeIndex) -> Result<Vec<(Mutant, u8)>> {
    let tree = Tree::parse(source).map_err(Error::internal)?;
    let root = tree.root(source);
    let types = FileTypes::new(index, root);
    let mut found: BTreeMap<MutantId, (Mutant, u8)> = BTreeMap::new();
    for (position, set) in SETS.iter().enumerate() {
        let mutants = mutate::generate(root, &types, "", &config(set)?).mutants;
        for mutant in mutants.into_iter().filter(|mutant| *mutant.method == *method) {
            found.entry(mutant.id).or_insert((mutant, 0)).1 |= 1 << position;
        }
    }
    Ok(found.into_values().collect())
}
