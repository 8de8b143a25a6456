//! The flags that leave a part of the work: a change, a sample or a shard.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::config::{Config, Configure, text};
use crate::project::Diff;
use crate::select::{Selection, ShardChoice};
use crate::{Error, Result};

#[derive(Args, Debug)]
#[command(next_help_heading = "Selecting mutants")]
pub(super) struct PartFlags {
    /// Take only the mutants that the changes since this git revision can affect, and compare them with the merge
    /// base; uncommitted work counts
    #[arg(long, value_name = "REF", conflicts_with = "diff_file")]
    diff: Option<String>,
    /// Like --diff, for the change in this unified diff; `-` is standard input
    #[arg(long, value_name = "FILE")]
    diff_file: Option<PathBuf>,
    /// Take this many mutants at random, to estimate the score of all
    #[arg(long, value_name = "N", value_parser = size, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["budget", "min_utility", "completeness"])]
    sample: Option<NonZeroUsize>,
    /// Take shard K of N, for `mutility merge`; `auto` reads both from Slurm or GitLab, and auto/N reads K from
    /// Kubernetes
    #[arg(long, value_name = "K/N", allow_hyphen_values = true)]
    shard: Option<ShardChoice>,
}

impl Configure for PartFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("diff", &mut self.diff, text)?;
        let path = config.path();
        config.value("diff-file", &mut self.diff_file, |text| {
            if text == "-" { Ok(PathBuf::from(text)) } else { path(text) }
        })?;
        config.value("sample", &mut self.sample, size)?;
        config.value("shard", &mut self.shard, str::parse::<ShardChoice>)
    }
}

impl PartFlags {
    pub(super) fn diff(&self) -> Option<Diff> {
        self.diff.clone().map(Diff::Revision).or_else(|| self.diff_file.clone().map(Diff::File))
    }

    /// `selection` with the sample and the shard.
    pub(super) fn of(&self, selection: Selection) -> Result<Selection> {
        let shard = self.shard.map(|choice| choice.resolve(|name| env::var(name).ok())).transpose()?;
        Ok(Selection { sample: self.sample, shard, ..selection })
    }
}

fn size(text: &str) -> Result<NonZeroUsize> {
    let remedy = "Give a number of mutants; 400 tell the score to within 5 points.";
    text.trim().parse().map_err(|_| Error::input(format_args!("`{text}` is not a sample size"), remedy))
}
