//! `mutility corpus`: mine real faults, and list what a corpus holds.

mod listing;
mod source;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::config::{Config, Configure};
use super::exit::Exit;
use super::{compare, console};
use crate::corpus::{self, Commits, FixMiner, Lineage, Miner, Release, Replayed, Repository, Tally, Wanted};
use crate::report::style::counted;
use crate::{Error, Result};
use source::{CommitFlags, SourceFlags, with_miner};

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
    /// Mine the releases in the corpus's libraries.toml, or the commits of a git history, that are not stored yet
    #[command(after_help = "Examples:
  mutility corpus mine commons-cli commons-csv
  mutility corpus mine --git . --corpus ../our-faults
  mutility corpus mine --git . --corpus ../our-faults --fix 3fa9c2d --fix v2.1")]
    Mine {
        /// About how much CPU time the mutants of one fault may take
        #[arg(long, value_name = "N", default_value = "60")]
        seconds: NonZeroUsize,
        #[command(flatten)]
        commits: CommitFlags,
        #[command(flatten)]
        source: SourceFlags,
    },
    /// Store the newest fixes of a git history, for the model of each method's risk; nothing is built
    #[command(after_help = "Example:\n  mutility corpus fixes --git . --corpus ../our-faults")]
    Fixes {
        /// A project in a git repository
        #[arg(long, value_name = "DIR")]
        git: PathBuf,
        /// The name of this history in the corpus [default: the folder's name]
        #[arg(long, value_name = "NAME")]
        name: Option<String>,
    },
    /// Record the kill matrix of one release of each library, from which --completeness is estimated
    #[command(after_help = "Example:\n  mutility corpus matrix commons-cli")]
    Matrix {
        /// About how much CPU time the mutants of one library may take
        #[arg(long, value_name = "N", default_value = "240")]
        seconds: NonZeroUsize,
        #[command(flatten)]
        source: SourceFlags,
    },
    /// Add this version's new mutants and features to the stored faults
    #[command(after_help = "Example:\n  mutility corpus extend commons-cli")]
    Extend {
        #[command(flatten)]
        source: SourceFlags,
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
    /// Record what `localize` sees of each mined fault of the releases, or of each fix in a git history
    #[command(after_help = "Examples:
  mutility corpus localize commons-cli
  mutility corpus localize --git . --corpus ../our-faults --last 200")]
    Localize {
        /// About how many executions of tests the mutants of one fault may cost
        #[arg(long, value_name = "N", default_value_t = corpus::USUAL_EFFORT, conflicts_with = "path")]
        effort: usize,
        #[command(flatten)]
        commits: CommitFlags,
        #[command(flatten)]
        source: SourceFlags,
    },
    /// Count the faults and mutants of each library
    #[command(after_help = "Example:\n  mutility corpus list --faults")]
    List {
        /// Name every fault as well
        #[arg(long)]
        faults: bool,
    },
    /// Print each fault's fix and the tests that reveal it
    #[command(after_help = "Examples:\n  mutility corpus show commons-cli-1.4-1\n  mutility corpus show --sample 50")]
    Show {
        /// Libraries, releases or faults [default: all]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Only so many of them, drawn by a hash of their names
        #[arg(long, value_name = "N")]
        sample: Option<NonZeroUsize>,
    },
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        match &mut self.action {
            Action::Mine { source, .. }
            | Action::Matrix { source, .. }
            | Action::Extend { source }
            | Action::Localize { source, .. } => source.configure(config),
            _ => Ok(()),
        }
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::Mine { seconds, commits, source } => {
            let allowance = Duration::from_secs(seconds.get() as u64);
            let mut failures = 0;
            source.each(&args.corpus, |miner, lineage| match lineage {
                Lineage::Releases(series) => miner.mine(series, allowance).map(|failed| failures += failed),
                Lineage::Commits(repository) => mine_history(miner, repository, commits.chosen(), allowance),
            })?;
            left_out(failures, "release")?;
        }
        Action::Fixes { git, name } => {
            let found = FixMiner::open(&git, name.as_deref())?.mine(Wanted::FOR_CORPUS)?.unless_empty()?;
            let path = found.write(&args.corpus)?;
            console::status(format_args!(
                "Stored {} in {}",
                counted(found.fixes.len(), "fixing commit"),
                path.display()
            ));
        }
        Action::Matrix { seconds, source } => {
            let (releases, mut failures) = (corpus::load(&args.corpus)?, 0);
            source.each(&args.corpus, |miner, lineage| {
                let name = stored_name(&releases, lineage)?;
                let recorded = miner.record_whole(lineage, &releases, Duration::from_secs(seconds.get() as u64));
                match miner.tolerate(&name, recorded)? {
                    Some(Some(whole)) => {
                        let done: usize = whole.files.iter().map(|file| file.mutants.len()).sum();
                        let all = counted(whole.all_mutants, "mutant");
                        console::status(format_args!("Stored the matrix of {name} {}: {done} of {all}", whole.version));
                    }
                    Some(None) => {}
                    None => failures += 1,
                }
                Ok(())
            })?;
            left_out(failures, "whole-library record")?;
        }
        Action::Extend { source } => {
            let (releases, mut failures) = (corpus::load(&args.corpus)?, 0);
            source.each(&args.corpus, |miner, lineage| {
                stored_name(&releases, lineage)?;
                for release in releases.iter().filter(|release| release.library == lineage.library()) {
                    match miner.tolerate(&release.name(), miner.extend(lineage, release))? {
                        Some(Some(added)) => {
                            console::status(format_args!(
                                "Extended {}: {}",
                                release.name(),
                                counted(added, "new mutant")
                            ));
                        }
                        Some(None) => {}
                        None => failures += 1,
                    }
                }
                Ok(())
            })?;
            left_out(failures, "release")?;
        }
        Action::Compare { libraries, jobs, stored } => {
            with_miner(&args.corpus, &libraries, jobs, |miner, all| {
                compare::run(miner, if stored { &[] } else { all })
            })?;
        }
        Action::Localize { commits, source, .. } if source.is_history() => {
            source.with_history(&args.corpus, |miner, repository| {
                let Replayed { faults, failed } = miner.localize_history(repository, commits.chosen())?;
                console::status(format_args!("Stored what `localize` sees of {}.", counted(faults, "fault")));
                if faults == 0 || !commits.fix.is_empty() { left_out(failed, "commit") } else { Ok(()) }
            })?;
        }
        Action::Localize { effort, source: SourceFlags { libraries, jobs, .. }, .. } => {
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
            console::print(|out| listing::list(out, &releases, faults))?;
        }
        Action::Show { names, sample } => listing::show(&corpus::load(&args.corpus)?, &names, sample)?,
    }
    Ok(Exit::Done)
}

fn mine_history(miner: &Miner, repository: &Repository, commits: Commits, allowance: Duration) -> Result<()> {
    let Tally { commits: seen, stored, faults, failed, given_up } =
        miner.mine_history(repository, commits, allowance)?;
    if given_up > 0 {
        console::warn(format_args!("gave up on {}, as several in a row failed", counted(given_up, "older commit")));
    }
    let (seen, faults) = (counted(seen, "commit"), counted(faults, "fault"));
    console::status(format_args!("Looked at {seen}; {stored} could hold a fix and are stored, with {faults}."));
    // The early commits of a long history seldom build, and that is no reason to fail.
    if stored == 0 || matches!(commits, Commits::Fixes(_)) { left_out(failed, "commit") } else { Ok(()) }
}

fn left_out(failures: usize, noun: &str) -> Result<()> {
    if failures == 0 {
        return Ok(());
    }
    Err(Error::project(
        format_args!("{} could not be stored", counted(failures, noun)),
        "See the warnings above. Run the command again to retry only what is missing.",
    ))
}

/// A git history has only its folder's name to be found by.
fn stored_name(releases: &[Release], lineage: Lineage) -> Result<String> {
    let library = lineage.library();
    if library.is_history() && releases.iter().all(|release| release.library != library) {
        let remedy = "Mine it first with `mutility corpus mine --git`, or give the --name that it was mined under.";
        return Err(Error::input(format_args!("the corpus has no history called {}", library.artifact), remedy));
    }
    Ok(library.artifact)
}
