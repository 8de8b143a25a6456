//! The flags for stored verdicts.

use std::path::PathBuf;

use clap::Args;

use super::config::{Config, Configure};
use crate::store::Store;
use crate::{Error, Plan, Result};

#[derive(Args, Debug)]
#[command(next_help_heading = "Stored verdicts")]
pub(super) struct StoreFlags {
    /// Where verdicts are kept for later runs; cache it in CI [default: `verdicts` in the state folder]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
    /// The most that stored verdicts take up, such as 50M or 1G
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "200M", allow_hyphen_values = true)]
    store_limit: u64,
    /// Run every selected mutant, and neither read nor write stored verdicts
    #[arg(long, conflicts_with = "store")]
    no_store: bool,
}

impl Configure for StoreFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("store", &mut self.store, config.path())?;
        config.value("store-limit", &mut self.store_limit, size)?;
        config.switch("no-store", &mut self.no_store)
    }
}

impl StoreFlags {
    pub(super) fn dir(&self, plan: &Plan) -> PathBuf {
        self.store.clone().unwrap_or_else(|| plan.layout().state_dir.join("verdicts"))
    }

    /// Gives `plan` its store, and tells it that neither that nor the `reports` are part of the project.
    pub(super) fn apply(&self, plan: &mut Plan, mut reports: Vec<PathBuf>) -> Result<()> {
        if let Some(file) = self.store.as_ref().filter(|dir| dir.exists() && !dir.is_dir()) {
            return Err(Error::input(format_args!("{} is not a folder", file.display()), "Give --store a folder."));
        }
        let dir = self.dir(plan);
        reports.push(dir.clone());
        plan.will_write(reports);
        if !self.no_store {
            plan.use_store(Store { dir, limit: self.store_limit });
        }
        Ok(())
    }
}

fn size(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let bytes = |power| number.trim().parse::<f64>().ok().map(|number| number * 1024_f64.powi(power));
    let bytes = match unit {
        "b" => bytes(0),
        "k" | "kb" | "kib" => bytes(1),
        "m" | "mb" | "mib" => bytes(2),
        "g" | "gb" | "gib" => bytes(3),
        _ => None,
    };
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64).ok_or_else(|| {
        Error::input(format_args!("`{text}` is not a size"), "Give a number with a unit, such as 500K, 50M or 1G.")
    })
}

#[test]
fn a_size_needs_a_unit() {
    let sizes = ["50M", " 1.5 GiB", "2kb", "7B", "50", "0M", "-1M", "M", "1T", ""].map(|text| size(text).ok());
    assert_eq!(sizes, [Some(50 << 20), Some(3 << 29), Some(2048), Some(7), None, None, None, None, None, None]);
}
