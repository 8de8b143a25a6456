//! `mutility merge`: the shards' results as one run.

use std::path::PathBuf;

use super::config::{Config, Configure};
use super::console;
use super::exit::Exit;
use super::flags::ProjectFlags;
use super::gates::LaterGateFlags;
use super::output::{OutputFlags, publish};
use super::stored::Home;
use super::typed::Typed;
use crate::Result;
use crate::error::IoContext;
use crate::report::Report;
use crate::report::style::counted;

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.long("project").help("The project whose configuration and state are used")))]
#[command(after_help = "Example:
  mutility run --shard 1/2 --format json=shard-1.json
  mutility run --shard 2/2 --format json=shard-2.json
  mutility merge shard-*.json --max-survivors 0")]
pub(super) struct Args {
    /// The JSON result of each shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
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
    args.project.path.metadata().at("find", &args.project.path)?;
    let home = Home::find(&args.project);
    home.begin_run()?;
    let mut report = Report::merge(&args.files)?;
    args.gates.accept(&mut report, &home)?;
    typed.inherit(report.flags());
    let counts = report.summary().run.unwrap_or_default();
    if counts.interrupted > 0 {
        console::warn(format_args!(
            "an interruption left {} of the shards not run",
            counted(counts.interrupted, "mutant")
        ));
    }
    let stored = home.finish_run(&report);
    let view = typed.view(args.output.top);
    outputs.write(&report, &view, None).and(stored.and_then(|()| publish(&report, &view, &home.state_dir)))?;
    // As for one run, a part that was cut short must not pass for a verdict.
    Ok(if counts.interrupted > 0 { Exit::Interrupted } else { args.gates.judge(&report, &home) })
}
