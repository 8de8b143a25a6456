//! `mutility report`: the last run again, in any format.

use super::config::{Config, Configure};
use super::exit::Exit;
use super::flags::ProjectFlags;
use super::gates::LaterGateFlags;
use super::output::OutputFlags;
use super::stored::Home;
use super::typed::Typed;
use crate::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility report --top all
  mutility report --format html --output report.html
  mutility report --format sarif=mutants.sarif --format markdown=comment.md")]
pub(super) struct Args {
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    gates: LaterGateFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.output.configure(config)?;
        self.gates.configure(config)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args, mut typed: Typed) -> Result<Exit> {
    let outputs = args.output.check()?;
    let home = Home::find(&args.project);
    let mut report = home.last_run()?;
    args.gates.accept(&mut report, &home)?;
    typed.inherit(report.flags());
    outputs.write(&report, &typed.view(args.output.top), None)?;
    Ok(args.gates.judge(&report, &home))
}
