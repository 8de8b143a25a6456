//! Measures `mutility suggest`: for how many survivors it finds a test, how long that takes, and which real faults the tests reveal.
//!
//! Each row is stored under `--data`, so a stopped measurement goes on where it was.

mod faults;
#[path = "../libraries/mod.rs"]
#[expect(dead_code, reason = "the build's arguments are needed only in their plain form")]
mod libraries;
#[path = "../program/mod.rs"]
mod program;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use libraries::Result;
use program::{Program, items, own_tests, remembered, text};
use serde_json::Value;

const LIBRARIES: [&str; 3] = [
    "commons-validator:commons-validator:1.7",
    "org.apache.commons:commons-numbers-fraction:1.2",
    "commons-fileupload:commons-fileupload:1.5",
];

#[derive(Parser)]
struct Args {
    /// Git repositories of Maven or Gradle projects, which are cloned, or releases on Maven Central as GROUP:ARTIFACT:VERSION
    #[arg(default_values = LIBRARIES)]
    projects: Vec<String>,
    /// Measure on so many faults of the corpus instead
    #[arg(long)]
    faults: Option<usize>,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// Where copies and results are kept
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/suggest"))]
    data: PathBuf,
    /// How many mutants each of the two runs judges: the best, and a random sample
    #[arg(long, default_value_t = 300)]
    mutants: usize,
    /// The most survivors of the sample to take
    #[arg(long, default_value_t = 25)]
    survivors: usize,
    /// One more argument for Maven or Gradle
    #[arg(long, allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    fs::create_dir_all(&args.data)?;
    if let Some(count) = args.faults {
        return faults::measure(&args.mutility, &args.data, count);
    }
    println!(
        "| Project | Survivors of the sample | With a test | First gaps | With a cause from `run` | With a test | Tests | Own build | Seconds for each |"
    );
    println!("|---|{}", "---:|".repeat(8));
    for project in &args.projects {
        let name =
            project.split(':').nth(1).or_else(|| project.trim_end_matches('/').rsplit('/').next()).unwrap_or(project);
        match remembered(&args.data.join(format!("{name}.row")), || measure(project, &args.data.join(name), &args)) {
            Ok(row) => println!("| {name} | {row} |"),
            Err(error) => eprintln!("{name}: {error}"),
        }
    }
    Ok(())
}

fn measure(project: &str, root: &Path, args: &Args) -> Result<String> {
    let mut build_args = args.build_arg.clone();
    if Path::new(project).exists() {
        program::clone(project.as_ref(), root)?;
    } else {
        _ = fs::remove_dir_all(root);
        libraries::unpack(project, root)?;
        build_args.extend(libraries::BUILD_ARGS.map(String::from));
    }
    let mutility = Program::new(&args.mutility, root, &build_args);
    let shown = mutility.json(&format!("run --budget {} --format gaps", args.mutants))?.0;
    let shown = Vec::from_iter(
        items(&shown["gaps"]).iter().filter(|gap| gap["status"] == "survived" && gap["minor"].is_null()),
    );
    let sample = mutility.json(&format!("run --sample {} --format json", args.mutants))?.0;
    // Ids are hashes, so the lowest are a random choice.
    let survivors = BTreeSet::from_iter(
        items(&sample["mutants"]).iter().filter(|it| it["status"] == "survived").map(|it| text(&it["id"])),
    );
    let (survivors, first) = (
        Vec::from_iter(survivors.into_iter().take(args.survivors)),
        Vec::from_iter(shown.iter().map(|gap| text(&gap["id"]))),
    );

    let all = BTreeSet::from_iter(survivors.iter().chain(&first));
    let named = String::from_iter(all.iter().map(|id| format!(" --mutant {id}")));
    mutility.json(&format!("run --format json{named}"))?;
    let (found, seconds) = mutility.json(&format!("suggest --write --format json{named}"))?;
    fs::write(root.with_extension("json"), serde_json::to_vec_pretty(&found)?)?;
    let with_test = |ids: &[&str]| ids.iter().filter(|id| test_for(&found, id).is_some()).count();
    let causes = shown.iter().filter(|gap| !gap["cause"].is_null()).count();
    let cells = [
        survivors.len(),
        with_test(&survivors),
        first.len(),
        causes,
        with_test(&first),
        items(&found["suggestions"]).len(),
    ];
    let build = own_build(root, &build_args, text(&found["messages"]))?;
    Ok(format!("{} | {build} | {:.1}", cells.map(|it| it.to_string()).join(" | "), seconds / all.len() as f64))
}

/// If the build fails, it runs again after the formatter that the `messages` of `suggest` name.
fn own_build(root: &Path, build_args: &[String], messages: &str) -> Result<&'static str> {
    if own_tests(root, build_args)?.0 {
        return Ok("passes");
    }
    let command =
        messages.split_once("format them with `").and_then(|(_, rest)| rest.split('`').next()?.split_once(' '));
    let Some((tool, goal)) = command else { return Ok("FAILS") };
    Command::new(tool).arg(goal).args(build_args).current_dir(root).output()?;
    Ok(if own_tests(root, build_args)?.0 { "passes once formatted" } else { "FAILS" })
}

/// The name of the suggested test that kills a mutant.
fn test_for<'a>(found: &'a Value, id: &str) -> Option<&'a str> {
    items(&found["suggestions"])
        .iter()
        .find(|test| items(&test["kills"]).iter().any(|it| it == id))
        .map(|test| text(&test["test"]))
}
