//! Checks `mutility run` against the slow, plain way: splice a mutant in, compile, and test in a new JVM.
//!
//! `cargo bench --bench agreement [-- ARTIFACT…]` runs every mutant of three libraries from Maven Central under
//! their own poms, and checks a sample of each. Results stay in Cargo's temporary folder, so a stopped check goes
//! on where it was; delete `agreement` there to start over.

#[path = "../libraries/mod.rs"]
mod libraries;
mod reference;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use libraries::{BUILD_ARGS, Result, unpack};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use reference::{Outcome, Reference};
use serde::Deserialize;

/// They use JUnit 5, JUnit 3 and 4, and JUnit 4 with Mockito on the Platform.
const LIBRARIES: [(&str, &str, &str); 3] = [
    ("commons-cli", "commons-cli", "1.9.0"),
    ("commons-validator", "commons-validator", "1.7"),
    ("commons-dbutils", "commons-dbutils", "1.8.1"),
];
const SAMPLE: usize = 100;

#[derive(Deserialize)]
struct Report {
    mutants: Vec<Mutant>,
}

#[derive(Deserialize)]
struct Mutant {
    id: String,
    file: String,
    line: u32,
    start: usize,
    end: usize,
    replacement: String,
    status: String,
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut disagreements = 0;
    for (group, artifact, version) in LIBRARIES {
        if wanted.is_empty() || wanted.iter().any(|name| name == artifact) {
            let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("agreement").join(artifact);
            println!("{artifact} {version}");
            unpack(&format!("{group}:{artifact}:{version}"), &dir.join("project"))?;
            disagreements += check(&dir)?;
        }
    }
    if disagreements == 0 { Ok(()) } else { Err(format!("{disagreements} verdicts disagree").into()) }
}

/// How many of the sampled verdicts are wrong.
fn check(dir: &Path) -> Result<usize> {
    let (root, results) = (dir.join("project"), dir.join("run.json"));
    if !results.exists() {
        let started = Instant::now();
        let mut run = Command::new(env!("CARGO_BIN_EXE_mutility"));
        run.arg("run").arg(&root).args(["--no-store", "--format", "json", "--output"]).arg(dir.join("draft.json"));
        if !run.args(libraries::build_flags()).status()?.success() {
            return Err("mutility run failed".into());
        }
        fs::rename(dir.join("draft.json"), &results)?;
        println!("  mutility run took {} s", started.elapsed().as_secs());
    }
    let mut mutants = serde_json::from_slice::<Report>(&fs::read(&results)?)?.mutants;
    println!("  all mutants: {:?}", tally(&mutants));

    mutants.sort_by(|a, b| a.id.cmp(&b.id));
    mutants.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    mutants.truncate(SAMPLE);
    let reference = Reference::new(&root, &BUILD_ARGS, &dir.join("reference"))?;
    let outcomes: Vec<Outcome> = mutants.par_iter().map(|mutant| reference.judge(mutant)).collect::<Result<_>>()?;
    let mut wrong = 0;
    for (mutant, outcome) in mutants.iter().zip(outcomes) {
        let claimed = match &*mutant.status {
            "killed" | "timeout" | "crashed" => Some(Outcome::Detected),
            "survived" | "no_coverage" => Some(Outcome::Undetected),
            "invalid" => Some(Outcome::Invalid),
            _ => None,
        };
        if claimed != Some(outcome) {
            println!(
                "  {} at {}:{} is {}, but plainly {outcome:?}",
                mutant.id, mutant.file, mutant.line, mutant.status
            );
            wrong += 1;
        }
    }
    println!("  {} of {} sampled verdicts agree: {:?}", mutants.len() - wrong, mutants.len(), tally(&mutants));
    Ok(wrong)
}

fn tally(mutants: &[Mutant]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    mutants.iter().for_each(|mutant| *counts.entry(&*mutant.status).or_default() += 1);
    counts
}
