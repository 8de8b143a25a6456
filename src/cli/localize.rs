//! `mutility localize`: rank methods or statements as the cause of the failing tests.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use clap::ValueEnum;

use super::config::{Config, Configure, plain};
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags};
use super::output::{Format, OutputFlags};
use super::progress::{Progress, rounded};
use super::verdicts::StoreFlags;
use super::{console, signals};
use crate::corpus::{self, FaultyLine};
use crate::localize::trace;
use crate::localize::{Level, Localization, Localizer, Options, Step, Technique};
use crate::project::BuildOptions;
use crate::report::localization::short_place;
use crate::report::style::{Palette, counted};
use crate::select::{Budget, Selection, Share, Utility};
use crate::{Error, Result, StopReason};

pub(super) const FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Csv, Format::Html, Format::Gzoltar];
/// How many places of the first ranking are shown while the mutants run.
const FIRST_PLACES: usize = 5;

#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.help(Format::help(FORMATS))))]
#[command(after_help = "Examples:
  mutility localize
  mutility localize --test CartTest#addsTax --level statement
  mutility localize --patch > fix.patch
  mutility localize --budget 20% --format json=suspects.json
  mutility localize --technique ochiai --format gzoltar=fl
  mutility localize --technique metallaxis:formula=dstar,kill=type,aggregate=avg")]
pub(super) struct Args {
    /// Explain only this failing test: a class, CLASS#METHOD or CLASS#METHOD[ROW] [default: all that fail]
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// What to rank
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t = LevelFlag::Method)]
    level: LevelFlag,
    /// learned, trapt, metallaxis, muse, mcbfl-hybrid-avg, or a formula such as ochiai, which runs no mutants
    #[arg(long, value_name = "NAME[:OPTIONS]", default_value = "learned")]
    technique: Technique,
    /// A model from `mutility train --localize`, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    localize_model: Option<PathBuf>,
    /// How many to run of the mutants that failing tests reach: a share (20%), a count (500) or a time (1m)
    /// [default: those likely to change the first places, or all for another technique than learned]
    #[arg(long, value_name = "LIMIT", allow_hyphen_values = true)]
    budget: Option<Budget>,
    /// Leave out mutants below this utility, from 0 to 1
    #[arg(long, value_name = "U", allow_negative_numbers = true)]
    min_utility: Option<Utility>,
    /// Also run mutants against the passing tests that are slow
    #[arg(long)]
    slow_tests: bool,
    /// Print only the candidate fixes, as one patch for `git apply` in the project's root
    #[arg(long, conflicts_with_all = ["format", "output"])]
    patch: bool,
    /// Add this failure to the corpus in this folder, for `mutility train --localize`
    #[arg(long, value_name = "DIR", requires = "fault", help_heading = "Learning from your own faults")]
    record: Option<PathBuf>,
    /// A line that turned out to be at fault
    #[arg(long, value_name = "FILE:LINE", requires = "record", help_heading = "Learning from your own faults")]
    fault: Vec<FaultyLine>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    store: StoreFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum LevelFlag {
    Method,
    Statement,
}

impl std::str::FromStr for LevelFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ValueEnum::from_str(text, false)
    }
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("level", &mut self.level, plain::<LevelFlag>("level"))?;
        config.value("technique", &mut self.technique, str::parse::<Technique>)?;
        config.value("localize-model", &mut self.localize_model, config.path())?;
        config.value("budget", &mut self.budget, str::parse::<Budget>)?;
        config.value("min-utility", &mut self.min_utility, str::parse::<Utility>)?;
        config.switch("slow-tests", &mut self.slow_tests)?;
        self.output.configure_for(&[], config)?;
        self.mutants.configure(config)?;
        self.store.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let started = Instant::now();
    let outputs = args.output.check_among("localize", FORMATS)?;
    if args.record.is_some() && !args.technique.uses_mutants() {
        let cause = format!("a recorded failure needs mutants, and the technique {} runs none", args.technique);
        return Err(Error::input(cause, "Leave out --technique."));
    }
    if args.patch && args.technique != Technique::LEARNED {
        let cause = format!("the technique {} looks for no fixes", args.technique);
        return Err(Error::input(cause, "Give --patch with --technique learned."));
    }
    let mut options = Options {
        build: BuildOptions {
            reports: outputs.files().into_iter().chain(args.record.clone()).collect(),
            ..args.project.build_options()
        },
        technique: args.technique,
        localizer: args.localize_model.as_deref().map_or_else(Localizer::embedded, Localizer::load)?,
        level: Level::ALL[args.level as usize],
        // Every technique must be able to learn from a record.
        budget: match args.budget.filter(|budget| budget.time().is_none()) {
            None if args.record.is_some() => Some(Budget::Share(Share::percent(100))),
            budget => budget,
        },
        min_utility: args.min_utility,
        trace: trace::Options {
            workers: args.mutants.jobs(),
            chosen_tests: args.test.clone(),
            pace: if args.slow_tests { trace::Pace::Patient } else { trace::Pace::Timed },
            stop: signals::stop_on_signal()?,
            ..trace::Options::default()
        },
    };
    let time = args.budget.filter(|budget| budget.time().is_some());
    let mut plan = args.mutants.plan(&args.project, Selection { budget: time, ..Selection::default() })?;
    args.fault.iter().try_for_each(|fault| fault.source(&plan.ranking().sources).map(drop))?;

    args.store.apply(&mut plan, Vec::new())?;
    options.build.reports.push(args.store.dir(&plan));
    let progress = Progress::new(plan.deadline());
    progress.start(&plan.layout().build_phase(), None);
    let found = plan.localize(&options, &|step| match step {
        Step::Execution(event) => progress.follow(event),
        Step::Spectrum(first) => {
            show_first("Before any mutant (Ctrl-C gives the best ranking so far):", first, FIRST_PLACES);
        }
        Step::Refined(next) => show_first(&format!("After {}:", counted(next.progress.executed, "mutant")), next, 1),
        Step::Reused => console::status("Nothing has changed, so the stored outcomes of the mutants are used."),
        Step::Confirming => progress.start("Confirming a candidate fix", None),
    })?;
    drop(progress);
    if found.progress.selected > 0 {
        console::status(format_args!(
            "Ranked with {} in {}.",
            counted(found.progress.executed, "mutant"),
            rounded(started.elapsed())
        ));
    }
    if found.failing_tests.is_empty() && (args.patch || !outputs.has(Format::Text)) {
        console::status("No test fails, so there is no fault to localize.");
    } else if args.patch {
        console::status(describe_fixes(&found));
    }
    console::gap();

    outputs.write_with(|format, palette, out: &mut dyn Write| match format {
        _ if args.patch => found.write_patch(out),
        Format::Json => found.write_json(out),
        Format::Csv => found.write_csv(out),
        Format::Html => found.write_html(out),
        _ => found.write_text(palette, args.output.top, out),
    })?;
    outputs.folders().try_for_each(|folder| found.write_gzoltar(folder))?;
    if options.trace.stop.reason() == Some(StopReason::Interrupted) {
        return Ok(Exit::Interrupted);
    }
    if let Some(dir) = &args.record {
        if found.failing_tests.is_empty() {
            return Err(Error::input("there is no failure to record", "Record it before fixing the fault."));
        }
        let project = plan.layout().root.file_name().map_or("project".into(), |name| name.to_string_lossy());
        console::status(format_args!("Recorded {}", corpus::record(dir, &project, &found, &args.fault)?.display()));
    }
    Ok(Exit::Done)
}

fn describe_fixes(found: &Localization) -> String {
    match found.fixes.iter().map(|fix| fix.failing_tests.len()).sum() {
        0 => "No change was found that makes the failing tests pass. Without --patch, the suspects are listed."
            .to_owned(),
        repaired => format!(
            "The patch repairs {repaired} of {} and breaks none, but it may be wrong.",
            counted(found.failing_tests.len(), "failing test")
        ),
    }
}

/// Gives the user something to read while the mutants run.
fn show_first(heading: &str, so_far: &Localization, places: usize) {
    console::status(heading);
    for place in so_far.ranking().iter().take(places).filter(|place| place.failing > 0) {
        console::status(short_place(place, Palette::default()));
    }
}
