//! Replays a Maven or Gradle project's last commits through the gate of `--diff`, and plants weakened tests.
//!
//! Each row is stored under `--data`, so a stopped replay goes on where it was.

#[path = "program/mod.rs"]
mod program;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use mutility::java::{Field, Kind, SourceFile, Tree};
use program::{Program, Result, git, items, own_tests, remembered, text};
use serde_json::Value;

#[derive(Parser)]
struct Args {
    /// A git repository, which is cloned
    repository: PathBuf,
    /// How many of the last commits that touch Java to replay
    #[arg(long, default_value_t = 20)]
    commits: usize,
    /// Time every so many of them, after a whole run on the base has filled the store; 0 times none
    #[arg(long, default_value_t = 1)]
    timed: usize,
    /// How many tests to weaken
    #[arg(long, default_value_t = 5)]
    planted: usize,
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// Where the clone and the results are kept
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/gate"))]
    data: PathBuf,
    /// One more argument for Maven or Gradle
    #[arg(long, allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Replay<'a> {
    args: &'a Args,
    root: PathBuf,
    mutility: Program,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let root = args.data.join("project");
    program::clone(&args.repository, &root)?;
    let mut mutility = Program::new(&args.mutility, &root, &args.build_arg);
    mutility.flags.push(format!("--store={}", args.data.join("verdicts").display()));
    let replay = Replay { args: &args, root, mutility };
    let log = git(
        &replay.root,
        &["log", "--first-parent", "--format=%h %s", &format!("-{}", args.commits.max(1)), "--", "*.java"],
    )?;
    let commits = Vec::from_iter(log.lines().filter_map(|line| line.split_once(' ')));

    println!(
        "| Commit | Changes | Gate | Entries | New | Lost | Gained | As before | Base | Seconds | Own tests | Subject |\n|{}",
        "---|".repeat(12)
    );
    for (number, (commit, subject)) in commits.iter().take(args.commits).rev().enumerate() {
        let is_timed = number.checked_rem(args.timed) == Some(0);
        let file = args.data.join(format!("{commit}{}.row", if is_timed { "-timed" } else { "" }));
        let row = remembered(&file, || replay.commit(commit, is_timed));
        println!("| {commit} | {} | {subject} |", row.unwrap_or_else(|error| format!("{:?}", error.to_string())));
    }
    println!("\n| Weakened test | Kills lost, by two whole runs | Gate | Lost, by the gate |\n|---|---:|---|---:|");
    for number in 0..args.planted {
        println!(
            "| {} |",
            remembered(&args.data.join(format!("planted-{number}.row")), || replay.plant(commits[0].0, number))?
        );
    }
    Ok(())
}

impl Replay<'_> {
    /// As in CI, nothing of an earlier build is left.
    fn check_out(&self, revision: &str) -> Result<()> {
        git(&self.root, &["checkout", "--quiet", "--force", "--detach", revision])?;
        git(&self.root, &["clean", "--quiet", "-dxf"]).map(drop)
    }

    fn commit(&self, commit: &str, is_timed: bool) -> Result<String> {
        let (base, mut own) = (format!("{commit}~"), String::new());
        if is_timed {
            self.check_out(&base).and_then(|()| self.mutility.json("run --format json"))?;
            let (passes, seconds) =
                self.check_out(commit).and_then(|()| own_tests(&self.root, &self.args.build_arg))?;
            own = if passes { format!("{seconds:.1}") } else { "they fail".to_owned() };
        }
        self.check_out(commit)?;
        let (result, seconds) = self.mutility.json(&format!("run --diff {base} --max-survivors 0 --format gaps"))?;
        fs::write(self.args.data.join(format!("{commit}.json")), result.to_string())?;
        let files = git(&self.root, &["diff", "--numstat", &base, commit, "--", "*.java"])?;
        let changes =
            match (files.lines().all(|line| line.contains("/test/")), files.lines().all(|line| line.contains("\t0\t")))
            {
                (true, true) => "adds tests",
                (true, false) => "tests",
                (false, _) => "main code",
            };
        let balance = &result["summary"]["base"];
        let counts = ["new", "lost", "gained", "as_before"].map(|key| balance[key].to_string()).join(" | ");
        let (problem, seconds) =
            (text(&balance["problem"]), if is_timed { format!("{seconds:.1}") } else { String::new() });
        Ok(format!("{changes} | {} | {} | {counts} | {problem} | {seconds} | {own}", outcome(&result), result["total"]))
    }

    /// Takes the assertions out of one test. Of those whose names a hash orders, it takes the `number`th that has some.
    fn plant(&self, commit: &str, number: usize) -> Result<String> {
        self.check_out(commit)?;
        let before = self.mutility.json("run --format json")?.0;
        let mut tests = Vec::from_iter(items(&before["tests"]).iter().map(|test| text(&test["name"])));
        tests.sort_by_key(|name| *blake3::hash(name.as_bytes()).as_bytes());
        let mut weakened = tests.into_iter().filter_map(|name| Some((name, weakened(&self.root, name)?)));
        let (name, (file, new)) = weakened.nth(number).ok_or("there are too few tests")?;
        fs::write(file, new)?;
        let gate = self.mutility.json("run --diff HEAD --max-survivors 0 --format json")?.0;
        let after = self.mutility.json("run --format json")?.0;
        // The gates leave out wording and hash values.
        let undetected = |run: &Value| {
            let counts = |it: &&Value| !it["gap"].is_null() && !["wording", "hash_code"].contains(&text(&it["minor"]));
            BTreeSet::from_iter(items(&run["mutants"]).iter().filter(counts).map(|it| text(&it["id"]).to_owned()))
        };
        let lost = undetected(&after).difference(&undetected(&before)).count();
        Ok(format!(
            "{} | {lost} | {} | {}",
            name.rsplit('.').next().unwrap_or(name),
            outcome(&gate),
            gate["summary"]["base"]["lost"]
        ))
    }
}

fn outcome(result: &Value) -> &str {
    if result["passed"] == true { "passes" } else { "fails" }
}

/// The file of the test `a.BTest#name`, and its text without that test's assertions.
fn weakened(root: &Path, name: &str) -> Option<(PathBuf, String)> {
    let (class, method) = name.split_once('#')?;
    let file = root.join("src/test/java").join(class.split('$').next()?.replace('.', "/") + ".java");
    let source = SourceFile::from_text("T.java", fs::read_to_string(&file).ok()?);
    let tree = Tree::parse(&source).ok()?;
    let mut methods = tree.root(&source).descendants().filter(|node| node.kind() == Kind::MethodDeclaration);
    let test = methods.find(|it| it.field(Field::Name).is_some_and(|it| it.text() == method))?;
    let statements = test.field(Field::Body)?.children().filter(|it| it.text().starts_with("assert"));
    let mut new = source.text().to_owned();
    statements.for_each(|assertion| new.replace_range(assertion.span().range(), &" ".repeat(assertion.text().len())));
    (new != source.text()).then_some((file, new))
}
