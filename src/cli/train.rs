//! `mutility train`: fit a model to the real faults of a corpus.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use super::console;
use super::exit::Exit;
use super::progress::Progress;
use crate::corpus::{self, Split};
use crate::evaluate::Dataset;
use crate::model::{Blend, Model, Policy, Spreading, TrainedOn};
use crate::report::style::{counted, printable};
use crate::{Error, Result};

/// Fit a model to the real faults of a corpus
///
/// Only the development libraries are used. Their sources are fetched through Maven.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mutility train --output my.model\n  mutility rank --model my.model")]
pub(super) struct Args {
    #[command(flatten)]
    flags: CorpusFlags,
    /// Where to write the model
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

/// The flags that `train` and `eval` share.
#[derive(clap::Args)]
pub(super) struct CorpusFlags {
    /// The folder of mined faults
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, value_name = "NAME", default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl CorpusFlags {
    /// Labels the faults of the libraries in `splits`, then lets `work` fit models to them.
    pub(super) fn with_dataset<T>(&self, splits: &[Split], work: fn(&Dataset, &dyn Fn()) -> Result<T>) -> Result<T> {
        let mut releases = corpus::load(&self.corpus)?;
        releases.retain(|release| splits.contains(&release.library.split()) && !release.faults.is_empty());
        let progress = Progress::new(None);
        progress.start("Computing features", Some(releases.len()));
        let mut dataset = Dataset::default();
        for release in releases {
            dataset.add(&release)?;
            progress.step();
        }
        if dataset.unmatched > 0 {
            let stale = counted(dataset.unmatched, "stored mutant");
            console::warn(format_args!("left out {stale} that this version's operators and filters do not make"));
        }
        progress.start("Fitting models", Some(dataset.steps()));
        work(&dataset, &|| progress.step())
    }

    /// Prints results in the chosen format.
    pub(super) fn print(
        &self,
        json: &impl serde::Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match self.format {
            Format::Text => console::print(text),
            Format::Json => {
                let json = serde_json::to_string_pretty(json).map_err(Error::internal)?;
                console::print(|out| writeln!(out, "{json}"))
            }
        }
    }
}

pub(super) fn run(Args { flags, output }: Args) -> Result<Exit> {
    // Said now, not after the training.
    if output.is_dir() || output.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        let cause = format_args!("cannot write the model to {}", output.display());
        return Err(Error::input(cause, "Give --output a file in a folder that exists."));
    }
    let model: Model = flags.with_dataset(&[Split::Development], Dataset::train)?;
    model.save(&output)?;
    let json = json!({"schema": 1, "trained_on": model.trained_on(), "policy": model.policy()});
    flags.print(&json, |out| {
        write_libraries(out, model.trained_on())?;
        write_policy(out, model.policy())?;
        writeln!(out, "\nWrote {}", output.display())
    })?;
    Ok(Exit::Done)
}

pub(super) fn write_libraries(out: &mut dyn Write, libraries: &[TrainedOn]) -> io::Result<()> {
    writeln!(out, "  {:<32}{:>8}{:>9}{:>9}", "Library", "Faults", "Classes", "Mutants")?;
    for TrainedOn { library, faults, classes, mutants } in libraries {
        writeln!(out, "  {:<32}{faults:>8}{classes:>9}{mutants:>9}", printable(library))?;
    }
    Ok(())
}

pub(super) fn write_policy(out: &mut dyn Write, policy: Policy) -> io::Result<()> {
    let Blend { fault, dominator, killable } = policy.blend;
    writeln!(out, "\nPowers chosen on the development libraries")?;
    writeln!(out, "  Score:               fault-revealing {fault}, dominator {dominator}, killable {killable}")?;
    for (name, spreading) in [("Spreading:", policy.spreading), ("Survivor spreading:", policy.survivor_spreading)] {
        let Spreading { expression, statement, method } = spreading;
        writeln!(out, "  {name:<21}expression {expression}, statement {statement}, method {method}")?;
    }
    Ok(())
}
