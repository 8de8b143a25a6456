//! Measures what reading a git history adds to `mutility rank`, without its cache and with it.
//!
//! `cargo bench --bench history [-- CHECKOUT]`; the default is a generated repository of 10,000 commits.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COMMITS: usize = 10_000;
const FILES: usize = 500;
const METHODS: usize = 40;
const FILES_PER_COMMIT: usize = 3;
const RUNS: usize = 3;

fn main() -> Result<()> {
    let work = tempfile::tempdir()?;
    let given = std::env::args_os().skip(1).find(|argument| argument != "--bench").map(PathBuf::from);
    let checkout = given.map_or_else(|| generate(&work.path().join("generated")), Ok)?;
    let cache = |run: usize| work.path().join(format!("cache-{run}"));
    let without = least(|run| rank(&checkout, &cache(run), false))?;
    let first = least(|run| rank(&checkout, &cache(run), true))?;
    let later = least(|run| rank(&checkout, &cache(run), true))?;
    println!("| Without history, s | The first time, s more | Later, s more |");
    println!("| {without:.1} | {:.1} | {:.1} |", first - without, later - without);
    Ok(())
}

fn least(seconds: impl Fn(usize) -> Result<f64>) -> Result<f64> {
    (0..RUNS).try_fold(f64::MAX, |least, run| Ok(least.min(seconds(run)?)))
}

fn rank(checkout: &Path, cache: &Path, with_git: bool) -> Result<f64> {
    let mut rank = Command::new(env!("CARGO_BIN_EXE_mutility"));
    rank.arg("rank").arg(checkout).env("XDG_CACHE_HOME", cache);
    if !with_git {
        rank.env("PATH", "");
    }
    let started = Instant::now();
    let output = rank.output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() || messages.contains("without history") == with_git {
        return Err(format!("rank did not do what is measured: {messages}").into());
    }
    Ok(started.elapsed().as_secs_f64())
}

/// Each commit changes one method in each of a few files.
fn generate(folder: &Path) -> Result<PathBuf> {
    std::fs::create_dir(folder)?;
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.current_dir(folder).args(words.split(' '));
        git
    };
    git("init --quiet --initial-branch=main").status()?;
    let mut import = git("fast-import --quiet").stdin(Stdio::piped()).spawn()?;
    let mut out = BufWriter::new(import.stdin.take().ok_or("git has no input")?);
    let mut limits = vec![[0; METHODS]; FILES];
    for commit in 0..COMMITS {
        let time = 1_300_000_000 + commit * 30_000;
        write!(out, "commit refs/heads/main\ncommitter A <a@example.org> {time} +0000\ndata 4\nFix\n")?;
        for file in (0..FILES_PER_COMMIT).map(|part| (commit * 7 + part * 101) % FILES) {
            limits[file][commit / 11 % METHODS] = commit;
            let method = |(at, limit)| format!("  int f{at}(int a) {{\n    return a < {limit} ? a + 1 : a;\n  }}\n");
            let text =
                format!("class C{file} {{\n{}}}\n", String::from_iter(limits[file].iter().enumerate().map(method)));
            write!(out, "M 644 inline src/C{file}.java\ndata {}\n{text}\n", text.len())?;
        }
    }
    drop(out.into_inner()?);
    let done = import.wait()?.success() && git("reset --quiet --hard").status()?.success();
    if done { Ok(folder.to_owned()) } else { Err("git could not make the repository".into()) }
}
