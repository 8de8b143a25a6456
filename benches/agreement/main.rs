//! Checks `mutility run` against the slow, plain way: splice a mutant in, compile, and test in a new JVM.
//!
//! The sample and the reference's outcomes are stored. So a stopped check goes on where it was, and a check of a
//! newer mutility repeats only mutility's side. Delete a project's folder under `--data` after changing it or its flags.

mod build_tool;
#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "memory is not measured here")]
mod common;
mod folder;
mod javac;
#[path = "../libraries/mod.rs"]
#[expect(dead_code, reason = "the build's arguments are needed only in their plain form")]
mod libraries;
mod reference;
mod sample;
mod subject;
mod suite;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use libraries::Result;
use sample::Mutant;
use subject::Subject;

/// They use JUnit 5, JUnit 3 and 4, and JUnit 4 with Mockito on the Platform.
const LIBRARIES: [&str; 3] = [
    "commons-cli:commons-cli:1.9.0",
    "commons-validator:commons-validator:1.7",
    "commons-dbutils:commons-dbutils:1.8.1",
];

/// Checks a sample of mutility's verdicts, and prints a table. Fails if any disagrees.
#[derive(Parser)]
struct Args {
    /// Folders of Maven or Gradle projects, which are copied, or releases on Maven Central as GROUP:ARTIFACT:VERSION
    #[arg(default_values = LIBRARIES)]
    projects: Vec<String>,
    /// The program to check
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// Where copies and results are kept
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/agreement"))]
    data: PathBuf,
    /// How many random mutants mutility runs
    #[arg(long, default_value_t = 1_000)]
    pool: usize,
    /// The most survivors and timeouts to check; nine other mutants are checked for every ten [default: 100]
    #[arg(long)]
    hard: Option<usize>,
    /// How many of the sample get their verdict from the project's own `mvn test` or `gradle test`
    #[arg(long, default_value_t = 10)]
    by_build: usize,
    /// Check this JSON report on the one project, in place of a new run: every verdict, unless --hard is given
    #[arg(long, conflicts_with_all = ["mutility", "pool"])]
    report: Option<PathBuf>,
    /// One more argument for Maven or Gradle
    #[arg(long, allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// One more argument for the JVMs that run tests
    #[arg(long, allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    println!(
        "| Project | Sample | Survived | Timeout | Killed | Not covered | Other | In initializers | By the build | Agreed at first | Agree |"
    );
    println!("|---|{}", "---:|".repeat(10));
    let mut code = ExitCode::SUCCESS;
    for project in &args.projects {
        eprintln!("{project}");
        if let Err(error) = check(project, &args) {
            eprintln!("  {error}");
            code = ExitCode::FAILURE;
        }
    }
    code
}

/// Prints the project's row.
fn check(project: &str, args: &Args) -> Result<()> {
    let subject = Subject::open(project, args)?;
    let [first, now] = match &args.report {
        Some(report) => subject::mutants_in(&std::fs::read(report)?).map(|all| [all.clone(), all])?,
        None => subject.verdicts(&args.mutility)?,
    };
    let now: BTreeMap<&str, &Mutant> = now.iter().map(|mutant| (&*mutant.id, mutant)).collect();
    let sample = match (&args.report, args.hard) {
        (Some(_), None) => first.iter().collect(),
        (_, hard) => sample::draw(&first, hard.unwrap_or(100), args.by_build),
    };
    let status = |mutant: &Mutant| now.get(&*mutant.id).map_or("missing", |now| &now.status);
    // Where two programs differ outside the sample, one may be wrong too.
    let changed = first.iter().filter(|mutant| status(mutant) != mutant.status);
    let mut judged: Vec<&Mutant> = sample.iter().copied().chain(changed).collect();
    judged.sort_by_key(|mutant| &mutant.id);
    judged.dedup_by_key(|mutant| &mutant.id);
    let by_build = sample::part(&sample, args.by_build);
    let plainly = judged.iter().copied().filter(|mutant| by_build.iter().all(|own| own.id != mutant.id));
    let mut outcomes = subject.outcomes(&plainly.collect::<Vec<_>>())?;
    outcomes.extend(subject.outcomes_by_build(&by_build)?);

    let count = |holds: &dyn Fn(&Mutant) -> bool| sample.iter().filter(|mutant| holds(mutant)).count();
    let statuses = ["survived", "timeout", "killed", "no_coverage"].map(|name| count(&|mutant| status(mutant) == name));
    let rest = [
        sample.len() - statuses.iter().sum::<usize>(),
        count(&Mutant::is_in_initializer),
        by_build.len(),
        count(&|mutant| outcomes[&mutant.id].confirms(&mutant.status)),
        count(&|mutant| outcomes[&mutant.id].confirms(status(mutant))),
    ];
    let cells: Vec<String> = [sample.len()].iter().chain(&statuses).chain(&rest).map(usize::to_string).collect();
    println!("| {} | {} |", subject.name, cells.join(" | "));

    judged.retain(|mutant| !outcomes[&mutant.id].confirms(status(mutant)));
    for mutant @ Mutant { id, file, line, .. } in &judged {
        let outside = if sample.iter().any(|own| own.id == *id) { "" } else { " (outside the sample)" };
        eprintln!("  {id}{outside} at {file}:{line} is {}, but plainly {:?}", status(mutant), outcomes[id]);
    }
    if judged.is_empty() { Ok(()) } else { Err(format!("verdicts that disagree: {}", judged.len()).into()) }
}
