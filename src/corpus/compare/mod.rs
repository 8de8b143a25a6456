//! Compares operator sets on the methods that real fixes changed.

mod figures;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

pub use figures::{Figures, overlap};

use super::materials::Archive;
use super::mine::{LONGEST_FAULT, declarations};
use super::workbench::Workbench;
use super::{Fault, Library, Materials, Miner, Mining, Release, Series, store};
use crate::error::IoContext;
use crate::execute::{Job, NotRun, Status, Verdict};
use crate::java::{FileTypes, SourceFile, Tree, TypeIndex};
use crate::mutate::{self, Config, Mutant, MutantId, Pattern};
use crate::{Error, Result};

/// The sets that are compared, as `--operators` names them.
pub const SETS: [&str; 5] = ["pit", "classic", "learned:100", "learned", "all"];

const FOLDER: &str = "operators";
const MOST_MUTANTS_PER_METHOD: usize = 300;

/// What became of the mutants in the faulty methods of one release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// The library.
    pub library: Library,
    /// A hash of the shipped patterns at the time.
    patterns: String,
    /// One for each fault.
    pub methods: Vec<MethodOutcome>,
}

/// The mutants that any set makes in one faulty method.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MethodOutcome {
    method: String,
    mutants: Vec<Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Outcome {
    id: MutantId,
    /// A bit for each of [`SETS`] that makes it.
    sets: u8,
    #[serde(flatten)]
    status: Status,
    /// How many tests kill it, and how many of those reveal the fault.
    killers: usize,
    triggers: usize,
}

impl Comparison {
    /// The stored comparison of a release, unless there is none for the patterns of this build.
    pub fn stored(dir: &Path, release: &Release) -> Result<Option<Self>> {
        let path = path(dir, release);
        let stored: Option<Self> = path.exists().then(|| store::decode(&path, "compare")).transpose()?;
        let is_current = |it: &Self| {
            it.patterns == digest()
                && it.methods.iter().map(|it| &it.method).eq(release.faults.iter().map(|it| &it.method))
        };
        Ok(stored.filter(is_current))
    }
}

fn path(dir: &Path, release: &Release) -> PathBuf {
    store::path(&dir.join(FOLDER), &release.library, &release.version)
}

fn digest() -> String {
    let names: Vec<&str> = Pattern::shipped().iter().map(Pattern::name).collect();
    blake3::hash(names.join(" ").as_bytes()).to_hex()[..16].to_owned()
}

impl Miner<'_> {
    /// Executes the mutants of all sets in the faulty methods of a release, and stores their outcomes.
    pub fn compare(&self, series: &Series, release: &Release) -> Result<Comparison> {
        (self.tell)(Mining::Release(&format!("{} {}", release.library.artifact, release.version)));
        let materials = Materials::fetch(release)?;
        let index = TypeIndex::new(materials.current.iter().filter_map(declarations).collect());
        let work = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        let tests = Archive::fetch(&release.library, &release.version, "test-sources")?;
        let bench = Workbench::new(series, &release.version, &tests, work.path(), &self.stop)?;
        let judge = |fault| self.judge(fault, &materials.faulty_source(fault)?, &index, &bench);
        let methods = release.faults.iter().map(judge).collect::<Result<_>>()?;
        let comparison = Comparison { library: release.library.clone(), patterns: digest(), methods };
        let folder = self.dir.join(FOLDER);
        fs::create_dir_all(&folder).at("create", &folder)?;
        store::encode(&path(self.dir, release), &comparison).map(|()| comparison)
    }

    fn judge(&self, fault: &Fault, source: &SourceFile, index: &TypeIndex, bench: &Workbench) -> Result<MethodOutcome> {
        (self.tell)(Mining::Fault(&fault.method));
        let mutants = mutants_of(&fault.method, source, index)?;
        let is_trigger: BTreeMap<&str, bool> = fault.tests.iter().map(|test| (&*test.name, test.trigger)).collect();
        let classes: BTreeSet<&str> = is_trigger.keys().filter_map(|name| name.split(['#', '$']).next()).collect();
        let project = bench.with_fault(source, |class| classes.contains(class), &self.stop)?;
        // They are in the order of their ids, which are hashes, so any first part of them is a fair sample.
        let sample = mutants.iter().take(MOST_MUTANTS_PER_METHOD);
        let jobs: Vec<Job<'_>> = sample.map(|(mutant, _)| Job::new(source, mutant)).collect();
        let stop = self.stop.with_deadline(Instant::now() + LONGEST_FAULT);
        let execution = self.execute(&project, &jobs, Vec::new(), stop)?;
        let unselected = Verdict::bare(Status::NotRun(NotRun::Unselected));
        let outcome = |((mutant, sets), verdict): (&(Mutant, u8), &Verdict)| {
            // The miner left out the other tests of these classes as unusable, or they never reach the file.
            let names = verdict.killed_by.iter().map(|test| &*execution.tests[test.0 as usize].name);
            let killers: Vec<bool> = names.filter_map(|name| is_trigger.get(name).copied()).collect();
            let is_spared = killers.is_empty() && !verdict.killed_by.is_empty();
            let status = if is_spared { Status::Survived } else { verdict.status };
            let triggers = killers.iter().filter(|&&reveals| reveals).count();
            Outcome { id: mutant.id, sets: *sets, status, killers: killers.len(), triggers }
        };
        let verdicts = execution.verdicts.iter().chain(std::iter::repeat(&unselected));
        Ok(MethodOutcome { method: fault.method.clone(), mutants: mutants.iter().zip(verdicts).map(outcome).collect() })
    }
}

/// The mutants that any set makes in `method`, each with a bit for the sets that make it, in the order of their ids.
fn mutants_of(method: &str, source: &SourceFile, index: &TypeIndex) -> Result<Vec<(Mutant, u8)>> {
    let tree = Tree::parse(source).map_err(Error::internal)?;
    let root = tree.root(source);
    let types = FileTypes::new(index, root);
    let mut found: BTreeMap<MutantId, (Mutant, u8)> = BTreeMap::new();
    for (position, set) in SETS.iter().enumerate() {
        let mutants = mutate::generate(root, &types, "", &Config::parse(&[set], &[""; 0])?).mutants;
        for mutant in mutants.into_iter().filter(|mutant| *mutant.method == *method) {
            found.entry(mutant.id).or_insert((mutant, 0)).1 |= 1 << position;
        }
    }
    Ok(found.into_values().collect())
}
