//! `mutility report`: the last run again, in any format.

use super::exit::Exit;
use super::flags::{GateFlags, ProjectFlags};
use super::output::OutputFlags;
use super::typed::Typed;
use crate::report::Report;
use crate::{Error, Result, project};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility report --top all
  mutility report --format html --output report.html
  mutility report --format sarif=mutants.sarif --format markdown=comment.md")]
pub(super) struct Args {
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    gates: GateFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

pub(super) fn run(args: Args, mut typed: Typed) -> Result<Exit> {
    let outputs = args.output.check()?;
    // The stored run has its own copy of the sources, so a state folder alone is enough.
    let state_dir = match &args.project.state_dir {
        Some(state_dir) => state_dir.clone(),
        None => project::locate(&args.project.path, &args.project.build_options())?.state_dir,
    };
    let report = Report::load(&state_dir)?.ok_or_else(|| {
        let remedy = "Run `mutility run` first, or name the --state-dir that it used.";
        Error::input(format_args!("there is no stored run in {}", state_dir.display()), remedy)
    })?;
    typed.inherit(report.flags());
    outputs.write(&report, &typed.view(args.output.top), None)?;
    Ok(args.gates.judge(&report))
}
