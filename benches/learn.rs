//! Checks the time, memory, growth and determinism of `mutility operators learn`.
//!
//! `cargo bench --bench learn -- FILE…`, with the files that the command takes.

mod common;

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use common::Usage;
use mutility::learn::{Pair, Rows};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_SECONDS: f64 = 120.0;
const MAX_BYTES: u64 = 2_000_000_000;
/// How much more a pair may cost among all of them than among a tenth.
const MAX_GROWTH: f64 = 1.5;

fn main() -> Result<()> {
    let files: Vec<PathBuf> = env::args_os().skip(1).filter(|it| it != "--bench").map(PathBuf::from).collect();
    let pairs = Rows::read(&files).map_err(|error| error.to_string())?.pairs;
    if pairs.len() < 10 {
        return Err("name files that hold at least ten fix pairs".into());
    }
    println!("  pairs  CPU s  µs a pair  peak MB");
    let mut runs = Vec::new();
    // The peak is that of all runs so far, so the smaller ones come first.
    for step in [10, 3, 1] {
        let part: Vec<&Pair> = pairs.iter().step_by(step).collect();
        let run = learn(&part, 0)?;
        let each = run.seconds / part.len() as f64;
        println!("{:>7} {:>6.1} {:>10.0} {:>8}", part.len(), run.seconds, each * 1e6, run.peak_bytes / 1_000_000);
        runs.push((each, run));
    }
    let (growth, all) = (runs[2].0 / runs[0].0, &runs[2].1);
    let is_deterministic = learn(&pairs.iter().collect::<Vec<_>>(), 1)?.output == all.output;
    println!("cost of a pair, all against a tenth: {growth:.2} (at most {MAX_GROWTH})");
    println!("the same bytes on one thread: {is_deterministic}");
    if all.seconds >= MAX_SECONDS || all.peak_bytes >= MAX_BYTES || growth > MAX_GROWTH || !is_deterministic {
        return Err("a target was missed".into());
    }
    Ok(())
}

struct Run {
    seconds: f64,
    peak_bytes: u64,
    output: Vec<u8>,
}

/// With 0 `threads` there is one for each core.
fn learn(pairs: &[&Pair], threads: usize) -> Result<Run> {
    let file = tempfile::NamedTempFile::new()?;
    let row = |pair: &&Pair| format!("{}\n", serde_json::json!({"buggy": pair.buggy, "fixed": pair.fixed}));
    fs::write(&file, pairs.iter().map(row).collect::<String>())?;
    let before = Usage::of(libc::RUSAGE_CHILDREN)?.cpu;
    let mut command = Command::new(env!("CARGO_BIN_EXE_mutility"));
    let ended =
        command.args(["operators", "learn"]).arg(file.path()).env("RAYON_NUM_THREADS", threads.to_string()).output()?;
    if !ended.status.success() {
        return Err(String::from_utf8_lossy(&ended.stderr).into());
    }
    let Usage { cpu, peak_bytes } = Usage::of(libc::RUSAGE_CHILDREN)?;
    Ok(Run { seconds: (cpu - before).as_secs_f64(), peak_bytes, output: ended.stdout })
}
