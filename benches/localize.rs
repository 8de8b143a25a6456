//! Times `mutility localize` on the real faults of the corpus, from a compiled project to the ranking.
//!
//! `cargo bench --bench localize -- [ARTIFACT…] [--faults=N] [--FLAG=VALUE…]`. `--faults=N` takes that many, evenly
//! spaced through the corpus, and other flags go to the command. A fault is cut off once it has missed the target,
//! which leaves the median as it is.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use mutility::Stop;
use mutility::corpus::{self, Fault, Release, Series};
use mutility::project::Jdk;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_MEDIAN_SECONDS: f64 = 60.0;

fn main() -> Result<()> {
    let (mut flags, libraries): (Vec<String>, Vec<String>) =
        env::args().skip(1).filter(|word| word != "--bench").partition(|word| word.starts_with("--"));
    let most = flags.iter().find_map(|flag| flag.strip_prefix("--faults=")).map_or(Ok(usize::MAX), str::parse)?;
    flags.retain(|flag| !flag.starts_with("--faults="));
    for (name, value) in [("--jobs=", "2".to_owned()), ("--budget=", format!("{MAX_MEDIAN_SECONDS}s"))] {
        if !flags.iter().any(|flag| flag.starts_with(name)) {
            flags.push(format!("{name}{value}"));
        }
    }
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let (all, mut releases) = (Series::read_all(&dir)?, corpus::load(&dir)?);
    releases.retain(|release| libraries.is_empty() || libraries.contains(&release.library.artifact));

    println!("seconds  mutants  rank  fault");
    let (mut times, mut firsts) = (Vec::new(), 0);
    let faults = releases.iter().flat_map(|release| release.faults.iter().map(move |fault| (release, fault)));
    let faults: Vec<_> = faults.collect();
    let count = most.min(faults.len());
    for (release, fault) in (0..count).map(|part| faults[(2 * part + 1) * faults.len() / (2 * count)]) {
        let series = all.iter().find(|series| series.library() == release.library).ok_or("not in the manifest")?;
        let (seconds, result) = localize(series, release, fault, &flags)?;
        let place = result["ranking"].as_array().into_iter().flatten().find(|place| place["method"] == *fault.method);
        let rank = place.and_then(|place| Some(place["rank"].as_u64()? + place["tied"].as_u64()? - 1)).unwrap_or(0);
        let mutants = result["summary"]["executed_mutants"].as_u64().unwrap_or(0);
        let complete = result["summary"]["complete"] == true;
        let note = if complete { "" } else { " (cut off)" };
        println!("{seconds:>7.1} {mutants:>8} {rank:>5}  {} {}{note}", release.version, fault.method);
        firsts += usize::from(rank == 1);
        times.push(if complete { seconds } else { f64::INFINITY });
    }
    times.sort_by(f64::total_cmp);
    let median = *times.get(times.len() / 2).ok_or("the corpus has no such faults")?;
    println!("median of {}: {median:.1} s (at most {MAX_MEDIAN_SECONDS}); first for {firsts}", times.len());
    if median < MAX_MEDIAN_SECONDS { Ok(()) } else { Err("the target was missed".into()) }
}

/// The wall time and the result, with the whole suite and the fault's trigger tests as the failing ones.
fn localize(series: &Series, release: &Release, fault: &Fault, flags: &[String]) -> Result<(f64, Value)> {
    let dir = tempfile::tempdir()?;
    let build = corpus::unpack(series, release, fault, &dir.path().canonicalize()?)?;
    // A developer with a red build has compiled it, and the command finds these classes.
    build.build(&Jdk::find()?, &Stop::default())?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_mutility"));
    command.arg("localize").arg(&build.root).args(["--format=json", "--encoding=UTF-8"]).args(flags);
    command.arg("--sources").args(&build.sources).arg("--tests").args(&build.tests);
    command.arg("--state-dir").arg(&build.state_dir).arg("--classpath").arg(env::join_paths(&build.classpath)?);
    command.args(build.javac_args.iter().map(|word| format!("--javac-arg={word}")));
    command.args(build.jvm_args.iter().map(|word| format!("--jvm-arg={word}")));
    command.args(fault.tests.iter().filter(|test| test.trigger).map(|test| format!("--test={}", test.name)));
    let started = Instant::now();
    let ended = command.output()?;
    if !ended.status.success() {
        return Err(format!("{}: {}", fault.method, String::from_utf8_lossy(&ended.stderr)).into());
    }
    Ok((started.elapsed().as_secs_f64(), serde_json::from_slice(&ended.stdout)?))
}
