//! `mutility run`: rank, select, execute, and report the survivors.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::config::{Config, Configure};
use super::early_survivors::EarlySurvivors;
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags, SelectionFlags};
use super::gates::GateFlags;
use super::output::{OutputFlags, publish};
use super::part::PartFlags;
use super::progress::{Progress, rounded};
use super::stored::Home;
use super::typed::Typed;
use super::verdicts::StoreFlags;
use super::watch::{Watch, watch};
use super::{console, signals};
use crate::execute::{Event, Options, Recording};
use crate::report::Report;
use crate::report::style::{counted, grouped};
use crate::report::text::View;
use crate::run::Observers;
use crate::{Error, ErrorKind, Plan, Result, Stop, StopReason};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility run --budget 10%
  mutility run --mutant 3fa9c2d1
  mutility run --budget 10% --watch
  mutility run --diff origin/main --budget 5m --max-survivors 0 --format json=mutants.json
  mutility run --sources src --tests test --classpath 'lib/*'

Flags can also be keys in mutility.toml, such as budget = \"10%\".")]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    part: PartFlags,
    /// Choose each next mutant during the run, by its chance to survive and its cost; a time budget always does this
    #[arg(long, conflicts_with_all = ["sample", "mutant"], help_heading = "Selecting mutants")]
    adaptive: bool,
    /// Run only this mutant, and update the last run with its verdict; the id's first digits will do
    #[arg(long, value_name = "ID", conflicts_with_all = ["budget", "min_utility", "completeness", "sample", "shard"])]
    mutant: Vec<String>,
    /// Run again whenever a source or test is saved, and print what changed
    #[arg(long, conflicts_with_all = ["shard", "no_store", "diff_file"])]
    watch: bool,
    /// Record every test that detects each mutant, not just the first
    #[arg(long, help_heading = "Running tests")]
    matrix: bool,
    /// Go on when tests fail without any mutant
    #[arg(long, help_heading = "Running tests")]
    allow_failing_tests: bool,
    #[command(flatten)]
    store: StoreFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.switch("adaptive", &mut self.adaptive)?;
        config.switch("matrix", &mut self.matrix)?;
        config.switch("allow-failing-tests", &mut self.allow_failing_tests)?;
        self.selection.configure(config)?;
        self.part.configure(config)?;
        self.store.configure(config)?;
        self.output.configure(config)?;
        self.gates.configure(config)?;
        self.mutants.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, typed: &Typed) -> Result<Exit> {
    let stop = signals::stop_on_signal()?;
    match args.watch {
        true => watch(&args.project, &stop, |watch| run_once(&args, typed, &stop, Some(watch))),
        false => run_once(&args, typed, &stop, None),
    }
}

fn run_once(args: &Args, typed: &Typed, stop: &Stop, watch: Option<&mut Watch>) -> Result<Exit> {
    let started = Instant::now();
    let (home, recheck) = (Home::find(&args.project), !args.mutant.is_empty());
    if !recheck {
        home.begin_run()?;
    }
    let outputs = args.output.check()?;
    let (selection, diff) = (args.part.of(args.selection.selection())?, args.part.diff().filter(|_| !recheck));
    let mut plan = args.mutants.plan_change(&args.project, selection, diff)?;
    let accepted = args.gates.list.read(&plan.layout().root)?.unwrap_or_default();
    plan.will_accept(&accepted);
    plan.review(&accepted, &args.gates.list.path(&plan.layout().root));
    if args.adaptive {
        plan.adapt()?;
    }
    let state_dir = plan.layout().state_dir.clone();
    check_writable(&state_dir)?;
    args.store.apply(&mut plan, outputs.files())?;
    if outputs.show_causes() && selection.shard.is_none() {
        plan.find_causes(Report::load(&state_dir).ok().flatten(), started);
    }
    let early = EarlySurvivors::new(started);
    plan.tell_survivors(Box::new(move |id, job| early.line(id, job).into_iter().for_each(console::status)));
    watch.iter().for_each(|watch| plan.go_on_from(&watch.build));

    let options = Options {
        workers: args.mutants.jobs(),
        recording: if args.matrix { Recording::Matrix } else { Recording::FirstKill },
        allow_failing_tests: args.allow_failing_tests,
        stop: stop.clone(),
        ..Options::default()
    };
    if recheck {
        let positions = args.mutant.iter().map(|id| find(&mut plan, id, &options)).collect::<Result<Vec<_>>>()?;
        plan.select_only(&positions);
    }
    let (mut report, reused) = execute(plan, &options)?;
    report.accept(&accepted);
    report.set_flags(typed.flags.clone());
    let counts = report.summary().run.unwrap_or_default();
    let (judged, time) = (counted(counts.judged(), "mutant"), rounded(started.elapsed()));
    let reused = if reused > 0 { format!(", reusing {}", counted(reused, "stored verdict")) } else { String::new() };
    console::status(format_args!("Judged {judged} in {time}{reused}."));
    if counts.out_of_time > 0 && counts.judged() == 0 {
        console::warn(
            "the time was spent before any mutant ran; the budget includes the build and the tests' first run",
        );
    }
    console::gap();

    // A full disk under the state folder must not cost the user the result.
    let stored = keep(&report, &home, recheck);
    let view = View { recheck, ..typed.view(args.output.top) };
    let written = match watch.as_ref().and_then(|watch| watch.last.as_ref()).filter(|_| !recheck) {
        Some(last) => outputs.write_changes(&report, last, &view),
        None => outputs.write(&report, &view, None),
    };
    written.and(stored.and_then(|last| publish(&last, &view, &state_dir)))?;
    if options.stop.reason() == Some(StopReason::Interrupted) {
        return Ok(Exit::Interrupted);
    }
    let exit = args.gates.judge(&report, selection.min_utility);
    if let Some(watch) = watch {
        watch.last = Some(report);
    }
    Ok(exit)
}

/// Builds the project, and adds the mutants that need types from its jars.
pub(super) fn read_jars(plan: &mut Plan, options: &Options) -> Result<()> {
    let progress = Progress::new(plan.deadline());
    plan.read_jars(options, Observers { event: &|event| progress.follow(event), phase: &|it| progress.start(it, None) })
}

/// The position of the mutant with this `id`, among all that a run has.
pub(super) fn find(plan: &mut Plan, id: &str, options: &Options) -> Result<usize> {
    // What is no id is refused before the build.
    plan.matching(id)?;
    match read_jars(plan, options) {
        // A project without a build has no jars in which the id could be.
        Err(error) if error.kind() == ErrorKind::Input => return plan.find(id).and(Err(error)),
        other => other?,
    }
    plan.find(id).map_err(|error| if options.stop.reason().is_some() { Error::interrupted() } else { error })
}

/// The result, and how many of its verdicts came from the store.
pub(super) fn execute(mut plan: Plan, options: &Options) -> Result<(Report, usize)> {
    read_jars(&mut plan, options)?;
    let mutants = &plan.ranking().mutants;
    let selected = mutants.iter().filter(|ranked| ranked.selected).count();
    let part = if selected < mutants.len() { format!("{} of ", grouped(selected)) } else { String::new() };
    let place = if plan.has_diff() { " on changed lines, to which those in reach of the change are added" } else { "" };
    console::status(format_args!("Selected {part}{}{place}.", counted(mutants.len(), "mutant")));
    let progress = Progress::new(plan.deadline());
    let reused = AtomicUsize::new(0);
    let event = &|event| match event {
        Event::Reused { verdicts } => _ = reused.fetch_add(verdicts, Ordering::Relaxed),
        event => progress.follow(event),
    };
    let report = plan.run_in_phases(options, Observers { event, phase: &|name| progress.start(name, None) })?;
    Ok((report, reused.into_inner()))
}

pub(super) fn check_writable(state_dir: &Path) -> Result<()> {
    fs::create_dir_all(state_dir).and_then(|()| tempfile::tempfile_in(state_dir)).map(drop).map_err(|error| {
        let cause = format!("cannot write to {}: {error}", state_dir.display());
        Error::input(cause, "Name a folder that you may write to with --state-dir.")
    })
}

/// Stores `report` as the last run, unless that would lose more than it adds. Gives the last run as it is now.
fn keep<'r>(report: &'r Report, home: &Home, recheck: bool) -> Result<Cow<'r, Report>> {
    let counts = report.summary().run.unwrap_or_default();
    let stopped_at_once = counts.interrupted > 0 && counts.judged() == 0;
    // A stored run that cannot be read is not worth keeping.
    match (recheck || stopped_at_once).then(|| Report::load(&home.state_dir)) {
        Some(Ok(Some(mut last))) => {
            last.update(report);
            last.store(&home.state_dir).map(|()| Cow::Owned(last))
        }
        _ => home.finish_run(report).map(|()| Cow::Borrowed(report)),
    }
}
