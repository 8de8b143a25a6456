//! How many of a full run's first ten survivors a time budget finds in a tenth of that run's time for judging.
//!
//! The budget also gets the time that the full run took before its first mutant. Neither run uses stored verdicts.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FIRST: usize = 10;

#[derive(Parser)]
struct Args {
    /// Maven or Gradle projects, with their git histories
    #[arg(required = true)]
    projects: Vec<PathBuf>,
    /// How often the budgeted run is repeated
    #[arg(long, default_value_t = 3)]
    repeats: usize,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Run {
    /// The seconds before the first mutant, and after that.
    starting: f64,
    judging: f64,
    /// By priority.
    survivors: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("| Project | Survivors | Start s | Judging s | Of the first {FIRST}, found in a tenth | Judging s |");
    for project in &args.projects {
        // This one builds the project.
        run(&args.mutility, project, "1")?;
        let full = run(&args.mutility, project, "100%")?;
        let first = BTreeSet::from_iter(full.survivors.iter().take(FIRST));
        let budget = format!("{:.0}ms", 1000.0 * (full.starting + full.judging / 10.0));
        let runs = (0..args.repeats).map(|_| run(&args.mutility, project, &budget)).collect::<Result<Vec<_>>>()?;
        let found = Vec::from_iter(runs.iter().map(|it| it.survivors.iter().filter(|id| first.contains(id)).count()));
        let (name, times) = (project.display(), Vec::from_iter(runs.iter().map(|it| it.judging)));
        let Run { starting, judging, survivors } = &full;
        println!("| {name} | {} | {starting:.1} | {judging:.1} | {found:?} | {times:.1?} |", survivors.len());
    }
    Ok(())
}

fn run(mutility: &Path, project: &Path, budget: &str) -> Result<Run> {
    let mut command = Command::new(mutility);
    command.arg("run").arg(project).args(["--budget", budget, "--no-store", "--format=json"]);
    let (mut output, started) = (tempfile::tempfile()?, Instant::now());
    let mut child = command.stdout(output.try_clone()?).stderr(Stdio::piped()).spawn()?;
    let (mut starting, mut messages) = (None, String::new());
    for line in BufReader::new(child.stderr.take().ok_or("no messages")?).lines() {
        let line = line?;
        starting = starting.or(line.starts_with("Testing ").then(|| started.elapsed().as_secs_f64()));
        messages += &(line + "\n");
    }
    child.wait()?;
    let all = started.elapsed().as_secs_f64();
    output.rewind()?;
    let result: Value = serde_json::from_reader(BufReader::new(output)).map_err(|_| messages)?;
    let mutants = result["mutants"].as_array().into_iter().flatten();
    let mut survivors = Vec::from_iter(mutants.filter(|mutant| mutant["status"] == "survived"));
    survivors.sort_by_key(|mutant| mutant["priority"].as_u64());
    let survivors = survivors.iter().filter_map(|mutant| Some(mutant["id"].as_str()?.to_owned())).collect();
    Ok(Run { starting: starting.unwrap_or(all), judging: all - starting.unwrap_or(all), survivors })
}
