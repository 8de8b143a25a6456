//! `mutility audit`: find the classes that are tested less well than similar code.

use super::config::{Config, Configure};
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags};
use super::gates::ListFlag;
use super::output::{Format, OutputFlags};
use super::progress::Progress;
use super::stored::Home;
use super::typed::Typed;
use super::verdicts::StoreFlags;
use super::{console, run, signals};
use crate::audit::Audit;
use crate::execute::Options;
use crate::model::Model;
use crate::report::style::printable_lines;
use crate::report::text::View;
use crate::select::Selection;
use crate::{Error, Result, StopReason};

const FORMATS: [Format; 3] = [Format::Text, Format::Json, Format::Html];

#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.help(Format::help(&FORMATS))))]
#[command(after_help = "It runs every mutant, and leaves the last run as it is.

Examples:
  mutility audit
  mutility audit --last-run --format html=audit.html")]
pub(super) struct Args {
    /// Audit the verdicts of the last `mutility run`, and run nothing
    #[arg(long, conflicts_with_all = ["operators", "operator_file", "no_filter", "include", "exclude"])]
    last_run: bool,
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
        config.switch("allow-failing-tests", &mut self.allow_failing_tests)?;
        self.output.configure_for(&[], config)?;
        self.list.configure(config)?;
        self.store.configure(config)?;
        self.mutants.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, mut typed: Typed) -> Result<Exit> {
    let outputs = args.output.check_among("audit", &FORMATS)?;
    let model = args.mutants.model.as_deref().map_or_else(Model::embedded, Model::load)?;
    let home = Home::find(&args.project);
    let accepted = args.list.read(&home.root)?;
    let mut report = if args.last_run {
        let report = home.last_run_or("Run `mutility run` first, or leave out --last-run.")?;
        typed.inherit(report.flags());
        report
    } else {
        let stop = signals::stop_on_signal()?;
        let mut plan = args.mutants.plan(&args.project, Selection::default())?;
        args.store.apply(&mut plan, outputs.files())?;
        run::check_writable(&plan.layout().state_dir)?;
        let (workers, allow_failing_tests) = (args.mutants.jobs(), args.allow_failing_tests);
        let options = Options { workers, allow_failing_tests, stop, ..Options::default() };
        let (report, _) = run::execute(plan, &options)?;
        if options.stop.reason() == Some(StopReason::Interrupted) {
            return Err(Error::interrupted());
        }
        report
    };
    accepted.iter().for_each(|list| report.accept(list));
    let progress = Progress::new(None);
    progress.spin("Comparing the classes");
    let audit = Audit::of(&report, &model)?;
    drop(progress);
    audit.caveats(&report).iter().for_each(console::warn);
    console::gap();

    let view = typed.view(args.output.top);
    outputs.write_with(|format, palette, out| match format {
        Format::Json => writeln!(out, "{}", printable_lines(&serde_json::to_string_pretty(&audit)?)),
        Format::Html => audit.write_html(&report, out),
        _ => View { palette, ..view.clone() }.write_audit(&audit, &report, out),
    })?;
    Ok(Exit::Done)
}
