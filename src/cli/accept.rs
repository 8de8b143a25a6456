//! `mutility accept`: makes and prunes the list of accepted survivors.

use super::config::{Config, Configure};
use super::console;
use super::exit::Exit;
use super::flags::ProjectFlags;
use super::gates::ListFlag;
use super::stored::Home;
use crate::report::style::{counted, grouped};
use crate::report::{Accepted, MutantRow, Report};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility accept
  mutility accept --mutant 3fa9c2d1 --reason 'the bound is only a hint'
  mutility accept --gap 3fa9c2d1 --reason equivalent
  mutility accept --prune")]
pub(super) struct Args {
    /// Accept only this survivor of the last run; the id's first digits will do [default: all of them]
    #[arg(long, value_name = "ID")]
    mutant: Vec<String>,
    /// Accept this survivor and all others of its gap
    #[arg(long, value_name = "ID")]
    gap: Vec<String>,
    /// Why, as a comment on each new line
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Add nothing, and remove the mutants that the last run detected or that no longer exist
    #[arg(long, conflicts_with_all = ["mutant", "gap", "reason"])]
    prune: bool,
    #[command(flatten)]
    list: ListFlag,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.list.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let home = Home::find(&args.project);
    let (mut run, path) = (home.last_run()?, args.list.path(&home.root));
    let mut list = if args.prune || path.exists() { Accepted::load(&path)? } else { Accepted::default() };
    run.accept(&list);
    let (verb, count) = if args.prune {
        ("Removed", list.prune(&run))
    } else {
        let mut named: Vec<MutantRow> = args.mutant.iter().map(|id| survivor(&run, id)).collect::<Result<_>>()?;
        let gaps = args.gap.iter().map(|id| Ok(survivor(&run, id)?.gap())).collect::<Result<Vec<_>>>()?;
        named.extend(run.undetected().into_iter().filter(|row| gaps.contains(&row.gap())));
        ("Added", list.add(if named.is_empty() { run.undetected() } else { named }, args.reason.as_deref()))
    };
    if count > 0 || !path.exists() {
        list.save(&path)?;
    }
    let total = grouped(list.ids().len());
    console::status(format_args!("{verb} {}; {} now lists {total}.", counted(count, "mutant"), path.display()));
    let unrun = run.summary().run.is_some_and(|counts| !counts.score_covers_all);
    if args.mutant.is_empty() && args.gap.is_empty() && (unrun || !run.is_whole()) {
        console::help("The last run judged only a part of the project's mutants, and says nothing about the others.");
    }
    Ok(Exit::Done)
}

pub(super) fn survivor<'r>(run: &'r Report, id: &str) -> Result<MutantRow<'r>> {
    let digits = id.trim().to_lowercase();
    let matching = run.undetected().into_iter().filter(|row| row.id.to_string().starts_with(&digits));
    match matching.collect::<Vec<_>>()[..] {
        [row] if !digits.is_empty() => Ok(row),
        [] => Err(Error::input(
            format_args!("no survivor of the last run has the id `{id}`"),
            "List them with `mutility report --top all`.",
        )),
        _ => Err(Error::input(format_args!("`{id}` does not tell the survivors apart"), "Give more digits.")),
    }
}
