//! Times `mutility run` against PIT on real libraries, and compares their verdicts.
//!
//! `cargo bench --bench speed [-- ARTIFACT…]` needs Linux and an idle machine. Each finished run stays in Cargo's
//! temporary folder, so a stopped benchmark goes on where it was; delete `speed` there to start over.

#[expect(dead_code, reason = "memory is sampled here, since the tools start several processes")]
#[path = "../common/mod.rs"]
mod common;
#[path = "../libraries/mod.rs"]
mod libraries;
mod measure;
mod pit;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use libraries::{BUILD_ARGS, Result};
use measure::{Cost, measure};
use mutility::Stop;
use mutility::project::{self, BuildOptions};
use pit::Settings;
use serde::{Deserialize, Serialize};

/// Each with how many source files there are to one that the kill matrix is made of. Those with slow tests would
/// take an hour in either tool. The largest is last.
const LIBRARIES: [(&str, usize); 5] = [
    ("commons-cli:commons-cli:1.9.0", 1),
    ("commons-dbutils:commons-dbutils:1.8.1", 1),
    ("org.apache.commons:commons-numbers-fraction:1.2", 1),
    ("commons-fileupload:commons-fileupload:1.5", 2),
    ("commons-validator:commons-validator:1.7", 4),
];
const THREADS: &str = "2";

enum Tool {
    Mutility(&'static [&'static str]),
    Pit(Settings),
}

/// In the order in which they run, which alternates between the tools.
const RUNS: [(&str, Tool); 5] = [
    ("PIT", Tool::Pit(Settings::Default)),
    ("mutility", Tool::Mutility(&["--operators=pit", "--jobs", THREADS])),
    ("PIT tuned", Tool::Pit(Settings::Tuned)),
    ("mutility matrix", Tool::Mutility(&["--operators=pit", "--matrix", "--jobs", THREADS])),
    ("PIT matrix", Tool::Pit(Settings::Matrix)),
];
const RUNS_ON_THE_LARGEST: [(&str, Tool); 3] = [
    ("one worker", Tool::Mutility(&["--operators=pit", "--jobs=1"])),
    ("classic", Tool::Mutility(&["--jobs", THREADS])),
    ("classic, a tenth", Tool::Mutility(&["--budget=10%", "--jobs", THREADS])),
];

#[derive(Serialize, Deserialize)]
struct Mutant {
    file: String,
    line: u32,
    operator: String,
    status: String,
    /// What else mutility's report says of it.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    cost: Cost,
    mutants: Vec<Mutant>,
}

/// One library's runs, by name.
type Runs = BTreeMap<&'static str, Run>;

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut results = Vec::new();
    for (position, (coordinates, step)) in LIBRARIES.into_iter().enumerate() {
        let artifact = coordinates.split(':').nth(1).unwrap_or(coordinates);
        if wanted.is_empty() || wanted.iter().any(|name| name == artifact) {
            let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed").join(artifact);
            libraries::unpack(coordinates, &dir.join("project"))?;
            let extra = RUNS_ON_THE_LARGEST.iter().filter(|_| position + 1 == LIBRARIES.len());
            let runs = run_all(&dir, step, RUNS.iter().chain(extra))?;
            let disputed: Vec<&Mutant> =
                tables::pairs(&runs).into_iter().filter(tables::differ).map(|(ours, _)| ours).collect();
            fs::write(dir.join("disputed.json"), serde_json::json!({ "mutants": disputed }).to_string())?;
            results.push((artifact, runs));
        }
    }
    tables::print(&results);
    Ok(())
}

fn run_all(dir: &Path, step: usize, runs: impl Iterator<Item = &'static (&'static str, Tool)>) -> Result<Runs> {
    let (root, log, reports) = (dir.join("project"), dir.join("last.log"), dir.join("reports"));
    fs::create_dir_all(&reports)?;
    let mutility = |flags: &[&str]| {
        let mut run = Command::new(env!("CARGO_BIN_EXE_mutility"));
        run.arg("run").arg(&root).args(libraries::build_flags()).args(flags).arg("--no-store");
        run.args(["--format", "json", "--output"]).arg(reports.join("run.json"));
        run
    };
    // Both tools start from a compiled project whose classpath is known, and with their own classes compiled.
    let options = BuildOptions { build_args: BUILD_ARGS.map(str::to_owned).into(), ..BuildOptions::default() };
    let module = project::build(&project::locate(&root, &options)?, &options, &Stop::default())?.modules.remove(0);
    measure(&mut mutility(&["--budget=1"]), &log)?;

    let sources = project::locate(&root, &options)?.read_sources().0;
    let mut files: Vec<&str> =
        sources.iter().map(|(_, source)| source.path()).filter(|path| !path.ends_with("-info.java")).collect();
    files.sort_unstable();

    let run = |(name, tool): &'static (&str, Tool)| {
        let files: Vec<&str> = files.iter().copied().step_by(if name.ends_with("matrix") { step } else { 1 }).collect();
        let stored = dir.join(name).with_extension("json");
        if !stored.exists() {
            eprintln!("{}: {name}", dir.display());
            let run = match tool {
                Tool::Mutility(flags) => {
                    let cost =
                        measure(mutility(flags).args(files.iter().map(|file| format!("--include={file}"))), &log)?;
                    let mut report: serde_json::Value = serde_json::from_slice(&fs::read(reports.join("run.json"))?)?;
                    Run { cost, mutants: serde_json::from_value(report["mutants"].take())? }
                }
                Tool::Pit(settings) => {
                    let cost = measure(&mut pit::command(&module, &files, *settings, &reports)?, &log)?;
                    Run { cost, mutants: pit::mutants(&reports)? }
                }
            };
            fs::write(&stored, serde_json::to_vec(&run)?)?;
        }
        Ok((*name, serde_json::from_slice(&fs::read(&stored)?)?))
    };
    runs.map(run).collect()
}
