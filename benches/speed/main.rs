//! Times `mutility run` against PIT on real libraries, and compares their verdicts.
//!
//! It needs Linux and an idle machine. Each finished run stays under `--data`, so a stopped benchmark goes on where it
//! was, and one of a newer mutility repeats only mutility's side.

#[expect(dead_code, reason = "memory is sampled here, since the tools start several processes")]
#[path = "../common/mod.rs"]
mod common;
#[expect(dead_code, reason = "the build's arguments are needed only in their plain form")]
#[path = "../libraries/mod.rs"]
mod libraries;
mod measure;
mod pit;
#[expect(dead_code, reason = "only a repository is cloned")]
#[path = "../program/mod.rs"]
mod program;
mod subject;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use clap::Parser;
use libraries::Result;
use measure::Cost;
use pit::Settings;
use serde::{Deserialize, Serialize};
use subject::Subject;

const LIBRARIES: [&str; 6] = [
    "commons-cli:commons-cli:1.9.0",
    "commons-dbutils:commons-dbutils:1.8.1",
    "org.apache.commons:commons-numbers-fraction:1.2",
    "commons-fileupload:commons-fileupload:1.5",
    "org.apache.commons:commons-csv:1.7",
    "commons-validator:commons-validator:1.7",
];
const THREADS: &str = "2";

enum Tool {
    Mutility(&'static [&'static str]),
    /// They run one after another, and the longest counts.
    Shards(usize),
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
/// These are made only if `--only` names them.
const EXTRA_RUNS: [(&str, Tool); 4] = [
    ("two minutes", Tool::Mutility(&["--budget=2m", "--jobs", THREADS])),
    ("one shard", Tool::Shards(1)),
    ("two shards", Tool::Shards(2)),
    ("four shards", Tool::Shards(4)),
];

#[derive(Parser)]
struct Args {
    /// Releases on Maven Central as GROUP:ARTIFACT:VERSION, or git repositories of projects with one module
    #[arg(default_values = LIBRARIES)]
    projects: Vec<String>,
    /// Make only the runs of this name, such as "PIT tuned"
    #[arg(long)]
    only: Vec<String>,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// Where copies and results are kept
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/speed"))]
    data: PathBuf,
    /// One more argument for Maven or Gradle
    #[arg(long, allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// One more flag for `mutility run`
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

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
    let args = Args::parse();
    let mut results = Vec::new();
    for project in &args.projects {
        let subject = Subject::open(project, &args)?;
        let is_wanted = |(name, _): &&(&str, Tool)| args.only.iter().any(|only| only == name);
        let usual = RUNS.iter().filter(|run| args.only.is_empty() || is_wanted(run));
        let runs = subject.run_all(&args.mutility, usual.chain(EXTRA_RUNS.iter().filter(is_wanted)))?;
        let disputed = Vec::from_iter(tables::pairs(&runs).into_iter().filter(tables::differ).map(|(ours, _)| ours));
        fs::write(subject.dir.join("disputed.json"), serde_json::json!({ "mutants": disputed }).to_string())?;
        results.push((subject.name, runs));
    }
    tables::print(&results);
    Ok(())
}
