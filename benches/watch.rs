//! How soon `run --watch` answers a saved test, and whether its memory grows.
//!
//! Each edit puts a copy of a random test beside it, in place of the last copy. The project is cloned first.

#[path = "program/mod.rs"]
#[expect(dead_code, reason = "the program is not run to its end")]
mod program;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use mutility::java::{Field, Kind, SourceFile, Tree};
use program::Result;
use rand::SeedableRng;
use rand::seq::SliceRandom;

#[derive(Parser)]
struct Args {
    /// A git repository of a Maven or Gradle project
    repository: PathBuf,
    #[arg(long, default_value_t = 200)]
    edits: usize,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// One more flag for `run`
    #[arg(long, allow_hyphen_values = true, default_value = "--budget=10%")]
    flag: Vec<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let (args, dir) = (Args::parse(), tempfile::tempdir()?);
    let root = dir.path().join("project");
    program::clone(&args.repository, &root)?;
    let (copies, mut random) = (copies(&root)?, rand_chacha::ChaCha8Rng::seed_from_u64(0));
    let mut command = Command::new(&args.mutility);
    command.args(["run", "--watch"]).args(&args.flag).current_dir(&root);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stderr.take().ok_or("no pipe")?).lines().map_while(std::io::Result::ok);
    let mut answer = || Vec::from_iter(lines.by_ref().take_while(|line| !line.starts_with("Watching"))).join("\n");
    eprintln!("{}", answer());

    let (mut seconds, mut last) = (Vec::new(), None::<&(PathBuf, String, String)>);
    for number in 1..=args.edits {
        let copy @ (file, _, new) = copies.choose(&mut random).ok_or("there is no test to copy")?;
        let started = Instant::now();
        last.replace(copy).map_or(Ok(()), |(file, old, _)| fs::write(file, old))?;
        fs::write(file, new)?;
        let said = answer();
        if !said.contains("Judged ") {
            child.kill()?;
            return Err(said.into());
        }
        seconds.push(started.elapsed().as_secs_f64());
        println!("{number:>4} {:6.2} s {:5} MB", seconds[number - 1], memory(child.id()) >> 10);
    }
    seconds.sort_by(f64::total_cmp);
    let [median, slow] = [5, 9].map(|tenths| seconds.get(seconds.len() * tenths / 10).unwrap_or(&f64::NAN));
    println!("The median is {median:.1} s, and nine in ten take at most {slow:.1} s.");
    Command::new("kill").args(["-INT", &child.id().to_string()]).status()?;
    Ok(child.wait().map(drop)?)
}

/// For each test, its file with its text, and that text with a copy of the test.
fn copies(root: &Path) -> Result<Vec<(PathBuf, String, String)>> {
    let mut copies = Vec::new();
    for path in program::git(root, &["ls-files", "*src/test/*.java"])?.lines() {
        let source = SourceFile::from_text(path, fs::read_to_string(root.join(path))?);
        let tree = Tree::parse(&source)?;
        let methods = tree.root(&source).descendants().filter(|node| node.kind() == Kind::MethodDeclaration);
        for (test, name) in methods.filter_map(|it| Some((it, it.field(Field::Name)?.text()))) {
            let copy = test.text().replacen(&format!(" {name}("), &format!(" {name}Again("), 1);
            let new = test.text().starts_with("@Test").then(|| source.spliced(test.span(), &(copy + test.text())));
            copies.extend(new.map(|new| (root.join(path), source.text().to_owned(), new)));
        }
    }
    Ok(copies)
}

/// The resident kilobytes of a process and its children.
fn memory(process: u32) -> u64 {
    let listed =
        Command::new("ps").args(["-o", "rss=", "-p", &process.to_string(), "--ppid", &process.to_string()]).output();
    String::from_utf8_lossy(&listed.map(|it| it.stdout).unwrap_or_default())
        .split_whitespace()
        .flat_map(str::parse::<u64>)
        .sum()
}
