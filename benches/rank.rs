//! Checks the cost of `mutility rank` on the JDK's `java.base` against that of parsing it alone.
//!
//! `cargo bench --bench rank [-- SRC_ZIP]`; the default is `lib/src.zip` in `JAVA_HOME`.

mod common;

use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, io};

use common::Usage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_TIMES_PARSING: f64 = 10.0;
const MAX_BYTES: u64 = 2_000_000_000;

fn main() -> ExitCode {
    match measure() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn measure() -> Result<()> {
    let given = env::args_os().skip(1).find(|argument| argument != "--bench").map(PathBuf::from);
    let in_jdk = || env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("lib/src.zip"));
    let archive = given.or_else(in_jdk).ok_or("name a JDK's src.zip, or set JAVA_HOME")?;
    let work = tempfile::tempdir()?;
    let (folder, output) = (work.path().join("sources"), work.path().join("ranking.json"));
    let texts = unpack(&archive, &folder).map_err(|error| format!("{}: {error}", archive.display()))?;
    let lines: usize = texts.iter().map(|text| text.lines().count()).sum();
    println!("java.base: {} files, {lines} lines", texts.len());

    let parsing = parse_all(texts)?;
    println!("parsing alone: {:.1} s CPU", parsing.as_secs_f64());

    let started = Instant::now();
    let mut rank = Command::new(env!("CARGO_BIN_EXE_mutility"));
    let status = rank.arg("rank").arg(&folder).args(["--format", "json", "--output"]).arg(&output).status()?;
    if !status.success() {
        return Err(format!("rank ended with {status}").into());
    }
    let (wall, Usage { cpu, peak_bytes }) = (started.elapsed(), Usage::of(libc::RUSAGE_CHILDREN)?);
    let times = cpu.as_secs_f64() / parsing.as_secs_f64();
    println!(
        "rank: {} mutants, {:.1} s CPU, {:.1} s wall",
        count_mutants(&output)?,
        cpu.as_secs_f64(),
        wall.as_secs_f64()
    );
    println!("CPU time: {times:.1} times that of parsing (at most {MAX_TIMES_PARSING})");
    println!("peak memory: {} MB (under {})", peak_bytes / 1_000_000, MAX_BYTES / 1_000_000);
    if times > MAX_TIMES_PARSING || peak_bytes >= MAX_BYTES {
        return Err("a target was missed".into());
    }
    Ok(())
}

/// Writes the sources of `java.base` into `folder`, and returns their texts.
fn unpack(archive: &Path, folder: &Path) -> Result<Vec<String>> {
    let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
    let mut texts = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let is_source =
            |name: &PathBuf| name.starts_with("java.base") && name.extension().is_some_and(|end| end == "java");
        let Some(path) = entry.enclosed_name().filter(is_source).map(|name| folder.join(name)) else { continue };
        let mut text = String::new();
        entry.read_to_string(&mut text)?;
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &text)?;
        texts.push(text);
    }
    if texts.is_empty() { Err("it holds no sources of java.base".into()) } else { Ok(texts) }
}

/// The CPU time of the bare parser, with none of mutility's own work.
fn parse_all(texts: Vec<String>) -> Result<Duration> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into())?;
    let before = Usage::of(libc::RUSAGE_SELF)?.cpu;
    for text in texts {
        parser.parse(text, None).ok_or("the parser gave up")?;
    }
    Ok(Usage::of(libc::RUSAGE_SELF)?.cpu - before)
}

fn count_mutants(json: &Path) -> Result<usize> {
    #[derive(serde::Deserialize)]
    struct Ranking {
        mutants: Vec<serde::de::IgnoredAny>,
    }
    let ranking: Ranking = serde_json::from_reader(io::BufReader::new(File::open(json)?))?;
    if ranking.mutants.is_empty() { Err("rank found no mutants".into()) } else { Ok(ranking.mutants.len()) }
}
