//! Times `mutility localize` on the real faults of the corpus, from a compiled project to the ranking.
//!
//! `cargo bench --bench localize -- [ARTIFACT…] [--faults=N] [--FLAG=VALUE…]`. `--faults=N` takes that many, evenly
//! spaced through the corpus, and `--mutility=FILE` names the program. Other flags go to the command. Without arguments
//! it takes all faults.

use std::env;
use std::error::Error;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use mutility::corpus::{self, Fault, Release, Series};
use mutility::project::{JUnit, TestSuite};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_MEDIAN_SECONDS: f64 = 15.0;

/// One run of the command.
struct Timed {
    /// The seconds until the first ranking, and until the last.
    first: f64,
    last: f64,
    /// The seconds that all the tests take in one JVM, without mutility.
    suite: f64,
    result: Value,
}

fn main() -> Result<()> {
    let (mut flags, libraries): (Vec<String>, Vec<String>) =
        env::args().skip(1).filter(|word| word != "--bench").partition(|word| word.starts_with("--"));
    let most = flags.iter().find_map(|flag| flag.strip_prefix("--faults=")).map_or(Ok(usize::MAX), str::parse)?;
    let program = flags.iter().find_map(|flag| flag.strip_prefix("--mutility="));
    let program = PathBuf::from(program.unwrap_or(env!("CARGO_BIN_EXE_mutility")));
    flags.retain(|flag| !flag.starts_with("--faults=") && !flag.starts_with("--mutility="));
    if !flags.iter().any(|flag| flag.starts_with("--jobs=")) {
        flags.push("--jobs=2".to_owned());
    }
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let (all, mut releases) = (Series::read_all(&dir)?, corpus::load(&dir)?);
    releases.retain(|release| libraries.is_empty() || libraries.contains(&release.library.artifact));

    println!("  suite   first    last  mutants  rank  fix        fault");
    let (mut first_times, mut times, mut firsts, mut fixes) = (Vec::new(), Vec::new(), 0, Vec::new());
    let mut ratios = Vec::new();
    let faults = releases.iter().flat_map(|release| release.faults.iter().map(move |fault| (release, fault)));
    let faults: Vec<_> = faults.collect();
    let count = most.min(faults.len());
    for (release, fault) in (0..count).map(|part| faults[(2 * part + 1) * faults.len() / (2 * count)]) {
        let series = all.iter().find(|series| series.library() == release.library).ok_or("not in the manifest")?;
        let Timed { first, last, suite, result } = localize(&program, series, release, fault, &flags)?;
        let place = result["ranking"].as_array().into_iter().flatten().find(|place| place["method"] == *fault.method);
        let rank = place.and_then(|place| Some(place["rank"].as_u64()? + place["tied"].as_u64()? - 1)).unwrap_or(0);
        let mutants = result["summary"]["executed_mutants"].as_u64().unwrap_or(0);
        let note = if result["summary"]["complete"] == true { "" } else { " (cut off)" };
        let is_at_fault = result["fixes"].get(0).map(|fix| fix["method"] == *fault.method);
        let fix = is_at_fault.map_or("none", |is_at_fault| if is_at_fault { "there" } else { "elsewhere" });
        println!(
            "{suite:>7.1} {first:>7.1} {last:>7.1} {mutants:>8} {rank:>5}  {fix:<10} {} {}{note}",
            release.version, fault.method
        );
        firsts += usize::from(rank == 1);
        fixes.extend(is_at_fault);
        first_times.push(first);
        ratios.push(first / suite);
        times.push(last);
    }
    if count == 0 {
        return Err("the corpus has no such faults".into());
    }
    [&mut first_times, &mut times, &mut ratios].into_iter().for_each(|times| times.sort_by(f64::total_cmp));
    let (median, ninth_tenth) = (times[count / 2], times[(9 * count).div_ceil(10) - 1]);
    println!("median of {count}: {:.1} s to the first ranking, {median:.1} s to the last", first_times[count / 2]);
    println!("the first ranking takes a median of {:.1} times the suite", ratios[count / 2]);
    println!("nine in ten within {ninth_tenth:.1} s; the faulty method first for {firsts}");
    println!("{} fixes, {} in the faulty method", fixes.len(), fixes.iter().filter(|&&it| it).count());
    if median < MAX_MEDIAN_SECONDS { Ok(()) } else { Err("the target was missed".into()) }
}

/// Runs with the whole suite, and the fault's trigger tests as the failing ones.
fn localize(program: &Path, series: &Series, release: &Release, fault: &Fault, flags: &[String]) -> Result<Timed> {
    let dir = tempfile::tempdir()?;
    // A developer with a red build has compiled it, and the command finds these classes.
    let (build, project) = corpus::unpack(series, release, fault, &dir.path().canonicalize()?)?;
    let mut command = Command::new(program);
    command.arg("localize").arg(&build.root).args(["--format=json", "--encoding=UTF-8"]).args(flags);
    command.arg("--sources").args(&build.sources).arg("--tests").args(&build.tests);
    command.arg("--state-dir").arg(&build.state_dir).arg("--classpath").arg(env::join_paths(&build.classpath)?);
    command.args(build.javac_args.iter().map(|word| format!("--javac-arg={word}")));
    command.args(build.jvm_args.iter().map(|word| format!("--jvm-arg={word}")));
    command.args(fault.tests.iter().filter(|test| test.trigger).map(|test| format!("--test={}", test.name)));
    let (mut output, started) = (tempfile::tempfile()?, Instant::now());
    let mut child = command.stdout(output.try_clone()?).stderr(Stdio::piped()).spawn()?;
    let (mut first, mut messages) = (None, Vec::new());
    for line in BufReader::new(child.stderr.take().ok_or("no messages")?).lines() {
        let line = line?;
        first = first.or(line.starts_with("Before any mutant").then(|| started.elapsed().as_secs_f64()));
        messages.push(line);
    }
    if !child.wait()?.success() {
        return Err(format!("{}: {}", fault.method, messages.join("\n")).into());
    }
    let last = started.elapsed().as_secs_f64();
    output.rewind()?;
    let suite = project
        .modules
        .iter()
        .flat_map(|module| &module.tests)
        .map(|tests| time_suite(tests, dir.path()))
        .sum::<Result<f64>>()?;
    Ok(Timed { first: first.unwrap_or(last), last, suite, result: serde_json::from_reader(BufReader::new(output))? })
}

/// Runs the tests as a build's fork would. `dir` takes a launcher for the JUnit Platform.
fn time_suite(tests: &TestSuite, dir: &Path) -> Result<f64> {
    let classpath = env::join_paths(tests.classpath.iter().map(|entry| &**entry).chain([dir]))?;
    let mut java = Command::new(tests.jdk.tool("java"));
    java.args(&tests.jvm_args).arg("-cp").arg(&classpath).current_dir(&tests.working_dir);
    if tests.junit == Some(JUnit::Platform) {
        let launcher = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/Launch.java");
        let mut javac = Command::new(tests.jdk.tool("javac"));
        if !javac.arg("-cp").arg(&classpath).arg("-d").arg(dir).arg(launcher).output()?.status.success() {
            return Err("the launcher does not compile".into());
        }
        java.args(["Launch", ""]);
    } else {
        java.arg("org.junit.runner.JUnitCore");
    }
    let started = Instant::now();
    java.args(&tests.classes).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
    Ok(started.elapsed().as_secs_f64())
}
