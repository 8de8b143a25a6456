//! Measures `mutility rank` on the JDK's sources, against the cost of parsing them alone.
//!
//! `cargo bench --bench rank [-- SRC_ZIP]`; the default is `lib/src.zip` in `JAVA_HOME`.

mod common;

use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use common::Usage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Chooses files by their position in the archive and their path.
type Part = fn(usize, &Path) -> bool;

/// From small to large, since the system only tells the most memory that any child has used so far.
const PARTS: [(&str, Part); 3] = [
    ("every tenth file", |index, _| index % 10 == 0),
    ("java.base", |_, path| path.starts_with("java.base")),
    ("the whole JDK", |_, _| true),
];
const STARTS: usize = 11;

fn main() -> Result<()> {
    let given = env::args_os().skip(1).find(|argument| argument != "--bench").map(PathBuf::from);
    let in_jdk = || env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("lib/src.zip"));
    let archive = given.or_else(in_jdk).ok_or("name a JDK's src.zip, or set JAVA_HOME")?;
    println!("one file of the example: {} ms, the median of {STARTS}", start_up()?.as_millis());

    println!("| Sources | Lines | Mutants | Parsing, CPU s | `rank`, CPU s | Ratio | Wall s | MB |");
    for (name, part) in PARTS {
        let work = tempfile::tempdir()?;
        let (folder, output) = (work.path().join("sources"), work.path().join("ranking.json"));
        let (lines, parsing) = unpack(&archive, part, &folder).map_err(|it| format!("{}: {it}", archive.display()))?;
        let before = Usage::of(libc::RUSAGE_CHILDREN)?.cpu;
        let wall = time(rank(&folder).args(["--format", "json", "--output"]).arg(&output))?.as_secs_f64();
        let Usage { cpu, peak_bytes } = Usage::of(libc::RUSAGE_CHILDREN)?;
        let (cpu, parsing, mutants) = ((cpu - before).as_secs_f64(), parsing.as_secs_f64(), count_mutants(&output)?);
        let (ratio, megabytes) = (cpu / parsing, peak_bytes / 1_000_000);
        println!("| {name} | {lines} | {mutants} | {parsing:.1} | {cpu:.1} | {ratio:.1} | {wall:.1} | {megabytes} |");
    }
    Ok(())
}

fn rank(path: &Path) -> Command {
    let mut rank = Command::new(env!("CARGO_BIN_EXE_mutility"));
    rank.arg("rank").arg(path).stdout(Stdio::null());
    rank
}

fn time(command: &mut Command) -> Result<Duration> {
    let started = Instant::now();
    let status = command.status()?;
    if status.success() { Ok(started.elapsed()) } else { Err(format!("rank ended with {status}").into()) }
}

fn start_up() -> Result<Duration> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/checkout/src/main/java/shop/Cart.java");
    let mut times = (0..STARTS).map(|_| time(&mut rank(&file))).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[STARTS / 2])
}

/// Writes the chosen sources into `folder`. Gives their lines, and the CPU time that the bare parser takes on them.
fn unpack(archive: &Path, part: Part, folder: &Path) -> Result<(usize, Duration)> {
    let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into())?;
    let (mut lines, mut parsing) = (0, Duration::ZERO);
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let is_wanted = |name: &PathBuf| part(index, name) && name.extension().is_some_and(|end| end == "java");
        let Some(path) = entry.enclosed_name().filter(is_wanted).map(|name| folder.join(name)) else { continue };
        let mut text = String::new();
        entry.read_to_string(&mut text)?;
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &text)?;
        lines += text.lines().count();
        let before = Usage::of(libc::RUSAGE_SELF)?.cpu;
        parser.parse(text, None).ok_or("the parser gave up")?;
        parsing += Usage::of(libc::RUSAGE_SELF)?.cpu - before;
    }
    if lines == 0 { Err("it does not hold the JDK's sources".into()) } else { Ok((lines, parsing)) }
}

fn count_mutants(json: &Path) -> Result<usize> {
    #[derive(serde::Deserialize)]
    struct Ranking {
        mutants: Vec<serde::de::IgnoredAny>,
    }
    let ranking: Ranking = serde_json::from_reader(io::BufReader::new(File::open(json)?))?;
    if ranking.mutants.is_empty() { Err("rank found no mutants".into()) } else { Ok(ranking.mutants.len()) }
}
