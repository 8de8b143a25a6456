//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::thread;

use clap::Args;

use super::config::{Config, Configure, plain, text};
use super::progress::Progress;
use super::{console, plugin};
use crate::project::{BuildOptions, Confinement, Diff};
use crate::rank::Suppressions;
use crate::select::{Budget, Completeness, Selection, Utility};
use crate::{Error, Plan, PlanOptions, Result, mutate};

/// More JVMs than this is a slip of the finger, and would exhaust the machine.
const MOST_JOBS: usize = 1024;

#[derive(Args, Debug)]
#[command(next_help_heading = "The project")]
pub(super) struct ProjectFlags {
    /// A project, a folder of sources or one Java file
    #[arg(default_value = ".", help_heading = None)]
    pub(super) path: PathBuf,
    /// A folder of main sources, in place of what a build tool says
    #[arg(long, value_name = "DIR")]
    sources: Vec<PathBuf>,
    /// A folder of test sources, in place of what a build tool says
    #[arg(long, value_name = "DIR")]
    tests: Vec<PathBuf>,
    /// Libraries, JUnit among them, written as for `java -cp`
    #[arg(long, value_name = "CP")]
    classpath: Vec<PathBuf>,
    /// The encoding of the sources [default: the build's, else detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Where mutility keeps its files [default: target/mutility, build/mutility or .mutility]
    #[arg(long, value_name = "DIR")]
    pub(super) state_dir: Option<PathBuf>,
    /// One more argument for the build tool, such as -Pfast
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// One more option for javac
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    javac_arg: Vec<String>,
    /// One more argument for the JVMs that run tests
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// Run only the build's tests in this class or package; * stands for any text
    #[arg(long, value_name = "PATTERN")]
    include_test: Vec<String>,
    /// Do not run the tests in this class or package
    #[arg(long, value_name = "PATTERN")]
    exclude_test: Vec<String>,
    /// Also run the integration tests that need a server or a container; start that first
    #[arg(long)]
    integration_tests: bool,
    /// Run the build tool even if nothing has changed since it last ran
    #[arg(long)]
    rebuild: bool,
    #[command(flatten)]
    confinement: ConfinementFlags,
}

#[derive(Args, Debug)]
pub(super) struct ConfinementFlags {
    /// Let tests and mutants change this file or folder outside their copy of the project
    #[arg(long, value_name = "PATH")]
    allow_write: Vec<PathBuf>,
    /// Turn confinement off, so that mutants can change or delete any of your files
    #[arg(long)]
    unconfined: bool,
}

impl Configure for ConfinementFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.list("allow-write", &mut self.allow_write, config.path())?;
        config.switch("unconfined", &mut self.unconfined)
    }
}

impl ConfinementFlags {
    pub(super) fn confinement(&self) -> Confinement {
        Confinement { off: self.unconfined, writable: self.allow_write.clone() }
    }
}

impl Configure for ProjectFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.list("sources", &mut self.sources, config.path())?;
        config.list("tests", &mut self.tests, config.path())?;
        config.list("classpath", &mut self.classpath, config.classpath())?;
        config.value("encoding", &mut self.encoding, text)?;
        config.list("build-arg", &mut self.build_arg, text)?;
        config.list("javac-arg", &mut self.javac_arg, text)?;
        config.list("jvm-arg", &mut self.jvm_arg, text)?;
        config.list("include-test", &mut self.include_test, text)?;
        config.list("exclude-test", &mut self.exclude_test, text)?;
        config.value("state-dir", &mut self.state_dir, config.path())?;
        config.switch("integration-tests", &mut self.integration_tests)?;
        config.switch("rebuild", &mut self.rebuild)?;
        self.confinement.configure(config)
    }
}

impl ProjectFlags {
    pub(super) fn build_options(&self) -> BuildOptions {
        let BuildOptions { running, build_args, .. } = plugin::build_options();
        BuildOptions {
            sources: self.sources.clone(),
            tests: self.tests.clone(),
            classpath: self.classpath.clone(),
            encoding: self.encoding.clone(),
            state_dir: self.state_dir.clone(),
            build_args: [build_args, self.build_arg.clone()].concat(),
            javac_args: self.javac_arg.clone(),
            jvm_args: self.jvm_arg.clone(),
            include_tests: self.include_test.clone(),
            exclude_tests: self.exclude_test.clone(),
            integration_tests: self.integration_tests,
            rebuild: self.rebuild,
            reports: Vec::new(),
            confinement: self.confinement.confinement(),
            running,
        }
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Making and ranking mutants")]
pub(super) struct MutantFlags {
    /// pit, classic, mix-ups, learned, learned:N (its best N), all, or names from `mutility operators list` [default: classic]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    operators: Vec<String>,
    /// Add the patterns of this file; `--operators file` uses them alone
    #[arg(long, value_name = "FILE")]
    operator_file: Option<PathBuf>,
    /// Keep the mutants that this filter would drop
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    no_filter: Vec<String>,
    /// Mutate only this file, folder, class, package or glob
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Do not mutate this file, folder, class, package or glob
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Never run the mutants of these files or methods, and list them as suppressed, such as '*Dto' or '#toString'
    #[arg(long, value_name = "PATTERN")]
    suppress: Vec<String>,
    /// Never run the mutants of these operators, and list them as suppressed
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    suppress_operator: Vec<String>,
    /// A model from `mutility train`, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub(super) model: Option<PathBuf>,
    /// The seed for breaking ties between mutants, and for drawing a sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads and JVMs work at once; it changes no result [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = jobs, allow_negative_numbers = true)]
    jobs: Option<NonZeroUsize>,
}

impl Configure for MutantFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.names("operators", &mut self.operators)?;
        config.value("operator-file", &mut self.operator_file, config.path())?;
        config.names("no-filter", &mut self.no_filter)?;
        config.list("include", &mut self.include, text)?;
        config.list("exclude", &mut self.exclude, text)?;
        config.list("suppress", &mut self.suppress, text)?;
        config.names("suppress-operator", &mut self.suppress_operator)?;
        config.value("model", &mut self.model, config.path())?;
        config.value("seed", &mut self.seed, plain::<u64>("seed"))?;
        config.value("jobs", &mut self.jobs, jobs)
    }
}

impl MutantFlags {
    pub(super) fn jobs(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(cores)
    }

    /// Must come before any other work on several threads.
    pub(super) fn start_threads(&self) -> Result<()> {
        static STARTED: OnceLock<Result<()>> = OnceLock::new();
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs().min(cores()).get());
        let refusal = |error| Error::input(format_args!("cannot start threads: {error}"), "Lower --jobs.");
        STARTED.get_or_init(|| threads.build_global().map_err(refusal)).clone()
    }

    /// Ranks the project's mutants, and warns of the files that were skipped.
    pub(super) fn plan(&self, project: &ProjectFlags, selection: Selection) -> Result<Plan> {
        self.plan_change(project, selection, None)
    }

    /// Like [`Self::plan`], for only what a diff changed if there is one.
    pub(super) fn plan_change(&self, project: &ProjectFlags, selection: Selection, diff: Option<Diff>) -> Result<Plan> {
        let own = self.operator_file.as_deref().map_or(Ok(Vec::new()), mutate::Pattern::load)?;
        let options = PlanOptions {
            build: project.build_options(),
            config: mutate::Config::with_patterns(&own, &self.operators, &self.no_filter)?,
            model: self.model.clone(),
            seed: self.seed,
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            suppressions: Suppressions { places: self.suppress.clone(), operators: self.suppress_operator.clone() },
            diff,
            selection,
        };
        self.start_threads()?;
        let progress = Progress::new(None);
        progress.spin("Ranking the mutants");
        let plan = Plan::new(&project.path, options)?;
        if let Some(lack) = plan.lack_of_history() {
            console::status(format_args!("Ranking by size and structure, without history: {lack}."));
        }
        plan.ranking().warnings.iter().for_each(console::warn);
        for skipped in plan.skipped() {
            console::warn(format_args!("skipped {}: {}", skipped.file, skipped.reason));
        }
        if !plan.skipped().is_empty() {
            console::help("Fix the syntax, name the right --encoding, or --exclude the file. The rest are ranked.");
        }
        Ok(plan)
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Selecting mutants")]
pub(super) struct SelectionFlags {
    /// How many mutants to take: a share (10%), a count (500) or, for `run`, a time (5m) [default: all]
    #[arg(long, value_name = "LIMIT", allow_hyphen_values = true)]
    pub(super) budget: Option<Budget>,
    /// Leave out mutants below this utility, from 0 to 1; 0.9 keeps about the best tenth
    #[arg(long, value_name = "U", allow_negative_numbers = true)]
    min_utility: Option<Utility>,
    /// Take enough mutants that tests which kill them are expected to kill this share of the hardest ones, such as 80%
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true, conflicts_with = "min_utility")]
    completeness: Option<Completeness>,
}

impl Configure for SelectionFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("budget", &mut self.budget, str::parse::<Budget>)?;
        config.value("min-utility", &mut self.min_utility, str::parse::<Utility>)?;
        config.value("completeness", &mut self.completeness, str::parse::<Completeness>)
    }
}

impl SelectionFlags {
    pub(super) fn selection(&self) -> Selection {
        Selection {
            min_utility: self.min_utility,
            completeness: self.completeness,
            budget: self.budget,
            ..Selection::default()
        }
    }
}

fn cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

pub(super) fn jobs(text: &str) -> Result<NonZeroUsize> {
    text.trim().parse().ok().filter(|jobs: &NonZeroUsize| jobs.get() <= MOST_JOBS).ok_or_else(|| {
        Error::input(format_args!("`{text}` is not a number of jobs"), format_args!("Give one from 1 to {MOST_JOBS}."))
    })
}

/// The error of one of our own parsers, if that is why clap refused a value.
pub(super) fn own_error(error: &clap::Error) -> Option<Error> {
    std::error::Error::source(error)?.downcast_ref().cloned()
}
