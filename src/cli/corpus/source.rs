//! The flags that say where faults come from: the manifest's releases, or a git history.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::cli::config::{Config, Configure, text};
use crate::cli::flags::ConfinementFlags;
use crate::cli::flags::jobs;
use crate::cli::progress::Progress;
use crate::cli::{console, signals};
use crate::corpus::{Commits, Lineage, MANIFEST, Miner, Mining, Repository, Series};
use crate::execute::Options;
use crate::project::BuildOptions;
use crate::report::style::counted;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct SourceFlags {
    /// Only these libraries of the manifest
    #[arg(value_name = "ARTIFACT", conflicts_with = "path")]
    pub libraries: Vec<String>,
    /// How many JVMs run tests at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    git: GitFlags,
}

#[derive(clap::Args)]
pub(super) struct CommitFlags {
    /// Take only this commit, which is known to be a fix. Repeatable
    #[arg(long, value_name = "COMMIT", requires = "path")]
    pub fix: Vec<String>,
    /// Look only at the last N commits that change Java files
    #[arg(long, value_name = "N", requires = "path", conflicts_with = "fix")]
    last: Option<NonZeroUsize>,
}

impl CommitFlags {
    pub(super) fn chosen(&self) -> Commits<'_> {
        let last = Commits::Last(self.last.map_or(usize::MAX, NonZeroUsize::get));
        if self.fix.is_empty() { last } else { Commits::Fixes(&self.fix) }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "A git history")]
struct GitFlags {
    /// A project in a git repository, in place of the manifest. Commits are built in a clone
    #[arg(long = "git", value_name = "DIR")]
    path: Option<PathBuf>,
    /// The name of this history in the corpus [default: the folder's name]
    #[arg(long, value_name = "NAME", requires = "path")]
    name: Option<String>,
    /// A folder of main sources, in place of what a build tool says
    #[arg(long, value_name = "DIR", requires = "path")]
    sources: Vec<PathBuf>,
    /// A folder of test sources, in place of what a build tool says
    #[arg(long, value_name = "DIR", requires = "path")]
    tests: Vec<PathBuf>,
    /// Libraries, written as for `java -cp`; a commit's own copy is taken where it has one
    #[arg(long, value_name = "CP", requires = "path")]
    classpath: Vec<PathBuf>,
    /// The encoding of the sources
    #[arg(long, value_name = "NAME", requires = "path")]
    encoding: Option<String>,
    /// One more argument for the build tool
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "path")]
    build_arg: Vec<String>,
    /// One more option for javac
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "path")]
    javac_arg: Vec<String>,
    /// One more argument for the JVMs that run tests
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "path")]
    jvm_arg: Vec<String>,
    #[command(flatten)]
    confinement: ConfinementFlags,
}

impl Configure for SourceFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let git = &mut self.git;
        config.list("sources", &mut git.sources, config.path())?;
        config.list("tests", &mut git.tests, config.path())?;
        config.list("classpath", &mut git.classpath, config.classpath())?;
        config.value("encoding", &mut git.encoding, text)?;
        config.list("build-arg", &mut git.build_arg, text)?;
        config.list("javac-arg", &mut git.javac_arg, text)?;
        config.list("jvm-arg", &mut git.jvm_arg, text)?;
        git.confinement.configure(config)?;
        config.value("jobs", &mut self.jobs, jobs)
    }
}

impl SourceFlags {
    /// Gives `work` each of the libraries that the flags name, with a miner for the corpus in `dir`.
    pub(super) fn each(self, dir: &Path, mut work: impl FnMut(&Miner, Lineage) -> Result<()>) -> Result<()> {
        if self.is_history() {
            return self.with_history(dir, |miner, repository| work(miner, Lineage::Commits(repository)));
        }
        with_miner(dir, &self.libraries, self.jobs, |miner, all| {
            all.iter().try_for_each(|series| work(miner, Lineage::Releases(series)))
        })
    }

    pub(super) fn is_history(&self) -> bool {
        self.git.path.is_some()
    }

    /// The same for flags that name a git history.
    pub(super) fn with_history(self, dir: &Path, work: impl FnOnce(&Miner, &Repository) -> Result<()>) -> Result<()> {
        let GitFlags { path, name, sources, tests, classpath, encoding, build_arg, javac_arg, jvm_arg, confinement } =
            self.git;
        if dir.exists() && !dir.is_dir() {
            return Err(Error::input(format_args!("{} is not a folder", dir.display()), "Give --corpus a folder."));
        }
        let (build_args, javac_args, jvm_args) = (build_arg, javac_arg, jvm_arg);
        let options = BuildOptions {
            sources,
            tests,
            classpath,
            encoding,
            build_args,
            javac_args,
            jvm_args,
            confinement: confinement.confinement(),
            ..Default::default()
        };
        let repository = Repository::open(&path.unwrap_or_default(), name.as_deref(), options)?;
        showing_progress(dir, self.jobs, |miner| work(miner, &repository))
    }
}

/// The `wanted` libraries of the manifest in `dir`, or all of them.
pub(super) fn series(dir: &Path, wanted: &[String]) -> Result<Vec<Series>> {
    let mut all = Series::read_all(dir)?;
    if let Some(unknown) = wanted.iter().find(|name| all.iter().all(|series| series.library().artifact != **name)) {
        return Err(Error::input(
            format_args!("{} has no library {unknown}", dir.join(MANIFEST).display()),
            "Add it there, or check the name.",
        ));
    }
    all.retain(|series| wanted.is_empty() || wanted.contains(&series.library().artifact));
    Ok(all)
}

/// Gives `work` a miner that shows its progress, and the `wanted` libraries of the manifest.
pub(super) fn with_miner(
    dir: &Path,
    wanted: &[String],
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce(&Miner, &[Series]) -> Result<()>,
) -> Result<()> {
    let all = series(dir, wanted)?;
    showing_progress(dir, jobs, |miner| work(miner, &all))
}

pub(super) fn showing_progress(
    dir: &Path,
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce(&Miner) -> Result<()>,
) -> Result<()> {
    let progress = Progress::new(None);
    let tell = |mining: Mining<'_>| match mining {
        Mining::Release(name) => progress.start(&format!("Building {name}"), None),
        Mining::Fault(method) => console::status(format_args!("Recording the fault in {method}")),
        Mining::Execution(event) => progress.follow(event),
        Mining::Stored(release) => {
            console::status(format_args!("Stored {}: {}", release.name(), counted(release.faults.len(), "fault")));
            for (why, count) in release.rejected.iter().filter(|_| release.faults.is_empty()) {
                console::status(format_args!("  {}: {}", counted(*count, "changed method"), why.description()));
            }
        }
    };
    let workers = jobs.unwrap_or(Options::default().workers);
    work(&Miner { dir, workers, stop: signals::stop_on_signal()?, tell: &tell })
}
