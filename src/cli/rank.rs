//! `mutility rank`: the mutants by utility, with no build.

use super::config::{Config, Configure};
use super::console;
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags, SelectionFlags};
use super::output::{Format, OutputFlags};
use super::part::PartFlags;
use super::progress::Progress;
use super::typed::Typed;
use crate::report::FeatureCells;
use crate::select::Budget;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility rank --budget 10%
  mutility rank src/main/java/shop/Cart.java --top all
  mutility rank --format csv --features --output mutants.csv")]
#[command(mut_arg("format", |arg| arg.help(Format::help(&Format::OF_RANKINGS))))]
pub(super) struct Args {
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    part: PartFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Add a column for each feature to the csv format
    #[arg(long)]
    features: bool,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        let typed_budget = self.selection.budget;
        self.selection.configure(config)?;
        let is_for_run = |budget: &mut Budget| typed_budget.is_none() && budget.time().is_some();
        self.selection.budget.take_if(is_for_run);
        config.switch("features", &mut self.features)?;
        self.output.configure_for(&Format::OF_RANKINGS, config)?;
        self.part.configure(config)?;
        self.mutants.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, typed: &Typed) -> Result<Exit> {
    let selection = args.part.of(args.selection.selection())?;
    if let Some(budget) = selection.budget.filter(|budget| budget.time().is_some()) {
        let cause = format!("the budget `{budget}` is a time, and `rank` runs nothing");
        return Err(Error::input(cause, "Give a share such as 10% or a count such as 500, or use `mutility run`."));
    }
    let outputs = args.output.check_among("rank", &Format::OF_RANKINGS)?;
    if args.features && !outputs.has(Format::Csv) {
        return Err(Error::input("only the csv format has room for --features", "Add --format csv."));
    }

    let plan = args.mutants.plan_change(&args.project, selection, args.part.diff())?;
    if plan.waits_for_tests() {
        console::warn("tests have changed, and only `mutility run` can tell which mutants they cover");
    }
    let features = args.features.then(|| {
        let progress = Progress::new(None);
        progress.spin("Collecting the features");
        FeatureCells::of(plan.ranking())
    });
    let explained = if outputs.has(Format::Html) { plan.ranking().mutants.len() } else { 0 };
    outputs.write(
        &plan.into_explained_report(0..explained)?,
        &typed.view(args.output.top),
        features.transpose()?.as_ref(),
    )?;
    Ok(Exit::Done)
}
