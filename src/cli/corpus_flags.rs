//! The flags that `train` and `eval` share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console;
use super::progress::Progress;
use crate::corpus::{self, Fixes, Materials, Release, Split};
use crate::evaluate::{Dataset, fit_risk};
use crate::model::Model;
use crate::report::style::counted;
use crate::{Error, Result};

pub(super) const DEFAULT_CORPUS: &str = "corpus";

#[derive(clap::Args)]
pub(super) struct CorpusFlags {
    /// The folder of mined faults [default: corpus]
    #[arg(long, value_name = "DIR")]
    pub(super) corpus: Option<PathBuf>,
    /// Work on the rankers of `mutility localize`, not on the utility of mutants
    #[arg(long)]
    pub(super) localize: bool,
    /// Work on the risk of each method, from the fixes in git histories
    #[arg(long, conflicts_with = "localize")]
    pub(super) risk: bool,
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
    pub(super) fn folder(&self) -> &Path {
        self.corpus.as_deref().unwrap_or(Path::new(DEFAULT_CORPUS))
    }

    pub(super) fn releases(&self) -> Result<Vec<Release>> {
        corpus::load(self.folder())
    }

    /// Labels those of the `releases` whose libraries are in `splits`, then lets `work` fit models to them.
    pub(super) fn with_dataset<T>(
        &self,
        releases: &[Release],
        splits: &[Split],
        work: fn(&Dataset, &dyn Fn()) -> Result<T>,
    ) -> Result<T> {
        let is_wanted =
            |it: &&Release| splits.contains(&it.library.split()) && !(it.faults.is_empty() && it.controls.is_empty());
        let releases: Vec<&Release> = releases.iter().filter(is_wanted).collect();
        let progress = Progress::new(None);
        progress.start("Computing features", Some(releases.len()));
        Materials::fetch_ahead(&releases);
        let mut dataset = Dataset::default();
        let fixes = if Fixes::are_in(self.folder()) { Fixes::load(self.folder())? } else { Vec::new() };
        dataset.risk = fit_risk(&fixes)?.or(Model::embedded()?.predictor().risk().cloned());
        for release in releases {
            dataset.add(self.folder(), release)?;
            progress.step();
        }
        if dataset.unmatched > 0 {
            let stale = counted(dataset.unmatched, "stored mutant");
            console::warn(format_args!("left out {stale} that this version's operators and filters do not make"));
        }
        for history in &dataset.outdated {
            console::warn(format_args!("{history} was mined without this version's newest features, which count as 0"));
            console::help("Add them with `mutility corpus extend --git DIR`.");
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
