//! `mutility suggest`: why mutants go undetected, and tests that kill them.

use std::fs;
use std::io::Write;
use std::time::Instant;

use super::config::{Config, Configure, text};
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags};
use super::gates::ListFlag;
use super::output::{Format, OutputFlags, Outputs, write_html};
use super::progress::Progress;
use super::stored::Home;
use super::typed::Typed;
use super::verdicts::StoreFlags;
use super::{console, run, signals};
use crate::error::IoContext;
use crate::execute::{Event, Job, Options};
use crate::explain::{self, Suggestions, Target};
use crate::java::SourceFile;
use crate::project::{self, Diff, Layout};
use crate::report::style::counted;
use crate::report::text::View;
use crate::report::{MutantRow, Report, replace_file};
use crate::select::{Budget, Selection};
use crate::{Error, Result, StopReason};

const FORMATS: &[Format] = &[Format::Text, Format::Json];
/// How many gaps are taken by default, and how many mutants of each unless all are wanted.
const TOP: usize = 10;
const PER_GAP: usize = 4;
/// The share of a time budget that a run gets, if one has to be made first.
const RUN_SHARE: f64 = 0.5;

#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.help(Format::help(FORMATS))))]
#[command(mut_arg("top", |arg| arg.help("How many of the first gaps to take [default: 10]")))]
#[command(after_help = "Examples:
  mutility suggest
  mutility suggest --mutant 3fa9c2d1 --write
  mutility suggest --diff origin/main --top all --budget 2m --patch > tests.patch")]
pub(super) struct Args {
    /// Take only this mutant; the id's first digits will do
    #[arg(long, value_name = "ID", conflicts_with = "top")]
    mutant: Vec<String>,
    /// Take only the gaps that the changes since this git revision have opened
    #[arg(long, value_name = "REF")]
    diff: Option<String>,
    /// A time limit, such as 2m
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    budget: Option<Budget>,
    /// Print only one patch with all the tests, for `git apply` in the project's root
    #[arg(long, conflicts_with_all = ["format", "output"])]
    patch: bool,
    /// Add the tests to their files
    #[arg(long)]
    write: bool,
    /// Go on when tests fail without any mutant
    #[arg(long)]
    allow_failing_tests: bool,
    #[command(flatten)]
    list: ListFlag,
    #[command(flatten)]
    store: StoreFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let typed = self.budget;
        config.value("budget", &mut self.budget, str::parse::<Budget>)?;
        // A share or a count in the file is meant for `run`.
        self.budget.take_if(|budget| typed.is_none() && budget.time().is_none());
        config.value("diff", &mut self.diff, text)?;
        config.switch("allow-failing-tests", &mut self.allow_failing_tests)?;
        self.output.configure_for(&[], config)?;
        self.list.configure(config)?;
        self.store.configure(config)?;
        self.mutants.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, typed: &Typed) -> Result<Exit> {
    let (started, outputs) = (Instant::now(), args.output.check_among("suggest", FORMATS)?);
    let refusal =
        || Error::input("the budget of `suggest` is a time", "Give one such as 2m. --top takes a number of mutants.");
    let time = args.budget.map(|budget| budget.time().ok_or_else(refusal)).transpose()?;
    args.mutants.start_threads()?;
    let (workers, stop) = (args.mutants.jobs(), signals::stop_on_signal()?);
    let mut options = Options { workers, allow_failing_tests: args.allow_failing_tests, stop, ..Options::default() };
    let layout = project::locate(&args.project.path, &args.project.build_options())?;
    let (report, last) =
        present_run(&args, typed, &outputs, &options, time.map(|time| started + time.mul_f64(RUN_SHARE)))?;
    options.stop = time
        .and_then(|time| started.checked_add(time))
        .map_or(options.stop.clone(), |end| options.stop.with_deadline(end));

    let sources = Vec::from_iter(layout.read_sources().0.into_iter().map(|(_, source)| source));
    let chosen = chosen(&report, &args.mutant, args.output.top.unwrap_or(TOP), |file| {
        sources.iter().any(|source| source.path() == file)
    })?;
    let rows = Vec::from_iter(chosen.iter().map(|(row, _)| *row));
    let target = |row: &MutantRow<'_>| {
        let source = sources.iter().find(|source| source.path() == row.file)?;
        let covered_by = row.outcome?.covered_by.iter().map(|test| &*report.tests()[test.0 as usize].name).collect();
        Some((source, covered_by))
    };
    let targets = chosen.iter().filter_map(|&(ref row, wants_test)| {
        let (source, covered_by) = target(row)?;
        let job = Job { source, span: row.span, replacement: row.replacement, keeps_type: false };
        Some(Target { id: row.id, job, method: row.method, covered_by, wants_test })
    });
    let tests = layout.read_tests();
    let found = search(&args, &layout, (&sources, &tests), &Vec::from_iter(targets), &options)?;

    if args.patch {
        console::print(|out| found.write_patch(out))?;
    } else {
        outputs.write_with(|format, palette, out| match format {
            Format::Json => found.write_json(&rows, out),
            _ => View { palette, ..typed.view(None) }.write_suggestions(&rows, &found, out),
        })?;
    }
    let ids = Vec::from_iter(rows.iter().map(|row| row.id));
    let mut report = last.unwrap_or(report);
    report.add_suggestions(&ids, &found);
    let mut typed = typed.clone();
    typed.inherit(report.flags());
    report.store(&layout.state_dir).and_then(|()| write_html(&report, &typed.view(None), &layout.state_dir))?;
    if args.write {
        write(&layout, &found)?;
    } else if !args.patch && !found.tests.is_empty() {
        console::help("--write adds the tests to their files, and --patch prints them for `git apply`.");
    }
    if let Some(command) = layout.format_command().filter(|_| (args.write || args.patch) && !found.tests.is_empty()) {
        console::help(&format!("The build may check the new tests' layout, so format them with `{command}`."));
    }
    Ok(if options.stop.reason() == Some(StopReason::Interrupted) { Exit::Interrupted } else { Exit::Done })
}

/// Verdicts for the project as it is now. Those are the last run's if no file has changed since. Else the mutants that are
/// wanted of the last run are judged again, and that run comes too. Without any such mutant, a new run is made.
fn present_run(
    args: &Args,
    typed: &Typed,
    outputs: &Outputs,
    options: &Options,
    deadline: Option<Instant>,
) -> Result<(Report, Option<Report>)> {
    let home = Home::find(&args.project);
    // Only a run that was given the same revision is of the same diff.
    let diff = typed.flags.iter().find(|flag| flag.starts_with("--diff "));
    let is_wanted =
        |last: &Report| last.is_run() && (args.diff.is_none() || diff.is_some_and(|diff| last.flags().contains(diff)));
    let (mut last, list) =
        (Report::load(&home.state_dir).ok().flatten().filter(is_wanted), args.list.read(&home.root)?);
    last.iter_mut().zip(&list).for_each(|(last, list)| last.accept(list));
    if let Some(last) = last.take_if(|last| home.outdates(last).is_none()) {
        return Ok((last, None));
    }
    let selection = Selection { budget: args.budget, ..Selection::default() };
    let mut plan = args.mutants.plan_change(&args.project, selection, args.diff.clone().map(Diff::Revision))?;
    run::check_writable(&plan.layout().state_dir)?;
    args.store.apply(&mut plan, outputs.files())?;
    let stop = deadline.map_or(options.stop.clone(), |deadline| options.stop.with_deadline(deadline));
    let limited = Options { stop, ..options.clone() };
    run::read_jars(&mut plan, &limited)?;
    // Some of them may have been killed meanwhile.
    let top = args.output.top.unwrap_or(TOP).saturating_mul(2);
    let earlier =
        last.iter().filter(|_| args.diff.is_none()).flat_map(|last| chosen(last, &[], top, |_| true)).flatten();
    let positions = match &args.mutant[..] {
        [] => earlier.filter_map(|(row, _)| plan.find(&row.id.to_string()).ok()).collect(),
        named => named
            .iter()
            .filter(|_| last.is_some() && args.diff.is_none())
            .map(|id| plan.find(id))
            .collect::<Result<Vec<_>>>()?,
    };
    last.take_if(|_| positions.is_empty());
    last.iter().for_each(|_| plan.select_only(&positions));
    let mut report = run::execute(plan, &limited)?.0;
    if options.stop.reason().is_some() {
        return Err(Error::interrupted());
    }
    report.set_flags(typed.flags.clone());
    list.iter().for_each(|list| report.accept(list));
    match &mut last {
        Some(last) => last.update(&report),
        None => home.finish_run(&report)?,
    }
    Ok((report, last))
}

/// The mutants that the user named, or else those of the first gaps. Each comes with whether it is worth a test.
fn chosen<'r>(
    report: &'r Report,
    named: &[String],
    top: usize,
    is_in_scope: impl Fn(&str) -> bool,
) -> Result<Vec<(MutantRow<'r>, bool)>> {
    if named.is_empty() {
        let rows = report
            .to_kill()
            .into_iter()
            .filter(|row| is_in_scope(row.file) && (row.minor().is_none() || top == usize::MAX));
        let gaps = report.gaps_among(rows).into_iter().take(top);
        let rows = gaps.flat_map(|gap| gap.rows.into_iter().take(if top == usize::MAX { top } else { PER_GAP }));
        return Ok(rows.map(|row| (row, row.minor().is_none())).collect());
    }
    let mut named = named.iter().map(|id| super::accept::survivor(report, id)).collect::<Result<Vec<_>>>()?;
    named.retain(|row| is_in_scope(row.file));
    Ok(named.into_iter().map(|row| (row, true)).collect())
}

fn search<'s>(
    args: &Args,
    layout: &Layout,
    sources: (&[SourceFile], &'s [SourceFile]),
    targets: &[Target<'_>],
    options: &Options,
) -> Result<Suggestions<'s>> {
    if targets.is_empty() {
        return Ok(Suggestions::default());
    }
    let progress = Progress::new(options.stop.deadline());
    let follow = |event| match event {
        Event::Planned { to_execute } => {
            progress.start(&format!("Looking for tests for {}", counted(to_execute, "mutant")), Some(to_execute))
        }
        Event::Judged { .. } => progress.step(),
        event => progress.follow(event),
    };
    let project =
        project::build_telling(layout, &args.project.build_options(), &options.stop, &|text| console::warn(text))?;
    explain::suggest(&project, sources, targets, options, &follow)
}

/// Writes the tests into their files, unless one of those has changed meanwhile.
fn write(layout: &Layout, found: &Suggestions<'_>) -> Result<()> {
    let files = found.files();
    for (source, _) in &files {
        let path = layout.root.join(source.path());
        if fs::read(&path).at("read", &path)? != source.encode(source.text()) {
            return Err(Error::input(
                format_args!("{} has changed since it was read, so nothing was written", source.path()),
                "Run the command again.",
            ));
        }
    }
    for (source, text) in &files {
        let path = layout.root.join(source.path());
        replace_file(&path.canonicalize().at("write", &path)?, |out| out.write_all(&source.encode(text)))?;
    }
    console::status(format_args!("Added {} to {}.", counted(found.tests.len(), "test"), counted(files.len(), "file")));
    Ok(())
}
