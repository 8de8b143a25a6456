//! `mutility corpus`: mine real faults, and list what a corpus holds.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::exit::Exit;
use super::progress::Progress;
use super::{compare, console, signals};
use crate::corpus::{self, Library, MANIFEST, Miner, Mining, Release, Series, Split};
use crate::execute::{Options, Status};
use crate::report::style::{counted, grouped, printable};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mutility corpus mine commons-cli")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
    /// The corpus folder
    #[arg(long, global = true, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Mine the releases in the corpus's libraries.toml that are not stored yet
    #[command(after_help = "Example:\n  mutility corpus mine commons-cli commons-csv")]
    Mine {
        /// Mine only these libraries
        #[arg(value_name = "ARTIFACT")]
        libraries: Vec<String>,
        /// How many JVMs run tests at once [default: one for each core]
        #[arg(long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
    },
    /// Compare operator sets on the methods that the fixes changed; only what is not stored yet is executed
    #[command(after_help = "Example:\n  mutility corpus compare --stored")]
    Compare {
        /// Execute only these libraries
        #[arg(value_name = "ARTIFACT")]
        libraries: Vec<String>,
        /// How many JVMs run tests at once [default: one for each core]
        #[arg(long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
        /// Execute nothing, and print the figures of what is stored
        #[arg(long, conflicts_with_all = ["libraries", "jobs"])]
        stored: bool,
    },
    /// Record what fault localization sees of each fault that is not recorded yet
    #[command(after_help = "Example:\n  mutility corpus localize commons-cli")]
    Localize {
        /// Record only these libraries
        #[arg(value_name = "ARTIFACT")]
        libraries: Vec<String>,
        /// How many JVMs run tests at once [default: one for each core]
        #[arg(long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
        /// About how many executions of tests the mutants of one fault may cost
        #[arg(long, value_name = "N", default_value_t = corpus::USUAL_EFFORT)]
        effort: usize,
    },
    /// Count the faults and mutants of each library
    #[command(after_help = "Example:\n  mutility corpus list --faults")]
    List {
        /// Name every fault as well
        #[arg(long)]
        faults: bool,
    },
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Mine { libraries, jobs } => {
            with_miner(&args.corpus, &libraries, jobs, |miner, all| {
                all.iter().try_for_each(|series| miner.mine(series))
            })?;
        }
        Action::Compare { libraries, jobs, stored } => {
            with_miner(&args.corpus, &libraries, jobs, |miner, all| {
                compare::run(miner, if stored { &[] } else { all })
            })?;
        }
        Action::Localize { libraries, jobs, effort } => {
            let releases = corpus::load(&args.corpus)?;
            with_miner(&args.corpus, &libraries, jobs, |miner, all| match miner.localize(all, &releases, effort)? {
                0 => Ok(()),
                left => Err(Error::project(
                    format_args!("{} could not be recorded; the others are stored", counted(left, "fault")),
                    "See the warnings above. Run the command again to retry only those.",
                )),
            })?;
        }
        Action::List { faults } => {
            let releases = corpus::load(&args.corpus)?;
            console::print(|out| list(out, &releases, faults))?;
        }
    }
    Ok(Exit::Done)
}

/// Gives `work` a miner that shows its progress, and the `wanted` libraries of the manifest.
fn with_miner(
    dir: &std::path::Path,
    wanted: &[String],
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce(&Miner, &[Series]) -> Result<()>,
) -> Result<()> {
    let mut all = Series::read_all(dir)?;
    if let Some(unknown) = wanted.iter().find(|name| all.iter().all(|series| series.library().artifact != **name)) {
        let manifest = dir.join(MANIFEST);
        return Err(Error::input(
            format_args!("{} has no library {unknown}", manifest.display()),
            "Add it there, or check the name.",
        ));
    }
    all.retain(|series| wanted.is_empty() || wanted.contains(&series.library().artifact));
    let progress = Progress::new(None);
    let tell = |mining: Mining<'_>| match mining {
        Mining::Release(name) => progress.start(&format!("Building {name}"), None),
        Mining::Fault(method) => console::status(format_args!("Recording the fault in {method}")),
        Mining::Execution(event) => progress.follow(event),
        Mining::Stored(release) => {
            let Release { library, version, faults, .. } = release;
            console::status(format_args!("Stored {} {version}: {}", library.artifact, counted(faults.len(), "fault")));
        }
    };
    let workers = jobs.unwrap_or(Options::default().workers);
    let miner = Miner { dir, workers, stop: signals::stop_on_signal()?, tell: &tell };
    work(&miner, &all)
}

fn list(out: &mut dyn Write, releases: &[Release], name_faults: bool) -> io::Result<()> {
    let mut libraries: BTreeMap<&Library, Vec<&Release>> = BTreeMap::new();
    releases.iter().for_each(|release| libraries.entry(&release.library).or_default().push(release));
    let line = |out: &mut dyn Write, name: &str, split: &str, releases: &[&Release]| {
        let faults = || releases.iter().flat_map(|release| &release.faults);
        let rows = || faults().flat_map(|fault| &fault.mutants);
        let count = |wanted: fn(Status) -> bool| grouped(rows().filter(|row| wanted(row.status)).count());
        let (all, detected) = (count(|_| true), count(Status::is_detected));
        let (invalid, unfinished) =
            (count(|status| status == Status::Invalid), count(|status| matches!(status, Status::NotRun(_))));
        let (name, mined, faults) = (printable(name), releases.len(), faults().count());
        writeln!(out, "{name:24}{split:12}{mined:>9}{faults:>8}{all:>9}{detected:>10}{invalid:>9}{unfinished:>12}")
    };
    writeln!(out, "{:36} Releases  Faults  Mutants  Detected  Invalid  Unfinished", "Library")?;
    for (library, own) in &libraries {
        let split = if library.split() == Split::HoldOut { "hold-out" } else { "development" };
        line(out, &library.artifact, split, own)?;
    }
    line(out, "All", "", &releases.iter().collect::<Vec<_>>())?;

    let mut rejected = BTreeMap::new();
    releases
        .iter()
        .flat_map(|release| &release.rejected)
        .for_each(|(why, count)| *rejected.entry(why).or_insert(0) += count);
    writeln!(out, "\nChanged methods that are not kept as faults:")?;
    for (why, count) in rejected {
        writeln!(out, "{:>8}  {}", grouped(count), why.description())?;
    }
    for release in releases.iter().filter(|release| name_faults && !release.faults.is_empty()) {
        writeln!(out, "\n{} {}", printable(&release.library.artifact), printable(&release.version))?;
        for fault in &release.faults {
            let triggers = fault.tests.iter().filter(|test| test.trigger).count();
            writeln!(
                out,
                "  {} ({} of {})",
                printable(&fault.method),
                grouped(triggers),
                counted(fault.tests.len(), "test")
            )?;
        }
    }
    Ok(())
}
