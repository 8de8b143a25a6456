//! `mutility show`: one mutant, explained or as a patch.

use std::io::{self, IsTerminal};

use super::config::{Config, Configure};
use super::exit::Exit;
use super::flags::{MutantFlags, ProjectFlags};
use super::typed::Typed;
use super::{console, run, signals};
use crate::execute::Options;
use crate::report::style::{printable, printable_lines};
use crate::report::text::Explanation;
use crate::report::{MutantRow, Report, Why};
use crate::select::Selection;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility show 3fa9c2d1
  mutility show 3fa9c2d1 --patch | git apply")]
pub(super) struct Args {
    /// The mutant's id; its first digits will do
    id: String,
    /// Print a patch, to apply in the project's root with `git apply` or `patch -p1`
    #[arg(long)]
    patch: bool,
    /// Print JSON, with the method's risk and each feature's effect on the utility
    #[arg(long, conflicts_with = "patch")]
    json: bool,
    #[command(flatten)]
    mutants: MutantFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.mutants.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, typed: &Typed) -> Result<Exit> {
    let mut plan = args.mutants.plan(&args.project, Selection::default())?;
    let last_run = Report::load(&plan.layout().state_dir);
    // Only a mutant that a run has had is worth starting the build for.
    let is_wanted = |row: MutantRow| row.id.to_string().starts_with(&args.id.trim().to_lowercase());
    let needs_jars =
        plan.matching(&args.id)?.is_empty() && last_run.iter().flatten().any(|last| last.mutants().any(is_wanted));
    let position = match needs_jars {
        true => run::find(&mut plan, &args.id, &Options { stop: signals::stop_on_signal()?, ..Options::default() })?,
        false => plan.find(&args.id)?,
    };
    let (_, why) = Why::of_first([position], plan.ranking(), plan.model())?.remove(0);
    let explanation = Explanation { position, total: plan.ranking().mutants.len(), why };
    let (ranking, ranked) = (plan.ranking(), &plan.ranking().mutants[position]);
    let reasons = || {
        let analysis = ranking.features.analyze_again(ranked.file, &ranking.sources[ranked.file])?;
        ranking.reasons(position, &analysis, plan.model())
    };
    let (risk, reasons) = (ranked.risk, args.json.then(reasons).transpose()?);
    let ranking = plan.into_report();
    let row = ranking.mutants().nth(position).ok_or_else(|| Error::internal("a ranked mutant is not in the report"))?;
    if args.patch {
        return print_patch(&row).map(|()| Exit::Done);
    }
    if let Some(reasons) = reasons {
        let json = serde_json::json!({"schema": 1, "mutant": row, "risk": risk, "reasons": reasons});
        return console::print(|out| writeln!(out, "{}", printable(&json.to_string()))).map(|()| Exit::Done);
    }
    let last_run = last_run.unwrap_or_else(|error| {
        console::warn(error.cause());
        None
    });
    console::print(|out| typed.view(None).write_mutant(&row, &explanation, last_run.as_ref(), out))?;
    Ok(Exit::Done)
}

/// A program needs the exact bytes; a terminal must not be steered by them.
fn print_patch(row: &MutantRow) -> Result<()> {
    console::print(|out| {
        if !io::stdout().is_terminal() {
            return row.write_patch(out);
        }
        let mut patch = Vec::new();
        row.write_patch(&mut patch)?;
        out.write_all(printable_lines(&String::from_utf8_lossy(&patch).replace("\r\n", "\n")).as_bytes())
    })
}
