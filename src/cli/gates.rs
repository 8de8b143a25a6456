//! The gates, and the list of accepted survivors that they heed.

use std::path::{Path, PathBuf};

use clap::Args;

use super::config::{Config, Configure};
use super::console;
use super::exit::Exit;
use super::stored::Home;
use crate::report::style::Tone;
use crate::report::{Accepted, Gates, Report};
use crate::select::Utility;
use crate::{Error, Result};

const HEADING: &str = "Gates (exit code 1)";

#[derive(Args, Debug)]
#[command(next_help_heading = HEADING)]
pub(super) struct GateFlags {
    /// Fail if the score of the mutants that ran is below this, from 0 to 100
    #[arg(long, value_name = "SCORE", value_parser = score, allow_negative_numbers = true)]
    fail_under: Option<f64>,
    /// Fail if more mutants than this go undetected and are not accepted; with a diff, only new survivors and lost
    /// kills count
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    max_survivors: Option<usize>,
    /// Also count the undetected mutants that only change the wording of a message or a hash value
    #[arg(long)]
    gate_wording: bool,
    #[command(flatten)]
    pub(super) list: ListFlag,
}

impl Configure for GateFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("fail-under", &mut self.fail_under, score)?;
        config.value("max-survivors", &mut self.max_survivors, count)?;
        config.switch("gate-wording", &mut self.gate_wording)?;
        self.list.configure(config)
    }
}

impl GateFlags {
    fn gates(&self, min_utility: Option<Utility>) -> Gates {
        Gates {
            fail_under: self.fail_under,
            max_survivors: self.max_survivors,
            min_utility,
            counts_wording: self.gate_wording,
        }
    }

    /// Judges the run that has just ended.
    pub(super) fn judge(&self, report: &Report, min_utility: Option<Utility>) -> Exit {
        let gates = self.gates(min_utility);
        if !gates.are_set() {
            Exit::Done
        } else if report.summary().shard.is_some() {
            console::status("A shard leaves the gates to `mutility merge`.");
            Exit::Done
        } else {
            announce(&gates, report)
        }
    }
}

/// Says why the `gates` fail, or how much they judged.
fn announce(gates: &Gates, report: &Report) -> Exit {
    let failures = gates.failures(report);
    if failures.is_empty() {
        console::say(Tone::Good, "gate passed: ", gates.coverage(report));
        return Exit::Done;
    }
    failures.iter().for_each(|failure| console::say(Tone::Bad, "gate failed: ", failure));
    Exit::GateFailed
}

/// The gates of a command that judges an earlier run, and so has no threshold of its own.
#[derive(Args, Debug)]
pub(super) struct LaterGateFlags {
    #[command(flatten)]
    gates: GateFlags,
    /// Have the gates count only the mutants of this utility or more, from 0 to 1
    #[arg(long, value_name = "U", allow_negative_numbers = true, help_heading = HEADING)]
    min_utility: Option<Utility>,
}

impl Configure for LaterGateFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("min-utility", &mut self.min_utility, str::parse::<Utility>)?;
        self.gates.configure(config)
    }
}

impl LaterGateFlags {
    /// Applies the list as it is now. The run's own marks stand only where its list is out of sight: without a
    /// checkout, or if the run named a list and this command does not.
    pub(super) fn accept(&self, report: &mut Report, home: &Home) -> Result<()> {
        let had_other_list = report.flags().iter().any(|flag| flag.starts_with("--accepted "));
        let is_in_sight = home.is_project && (self.gates.list.accepted.is_some() || !had_other_list);
        let list = self.gates.list.read(&home.root)?.or_else(|| is_in_sight.then(Accepted::default));
        list.iter().for_each(|list| report.accept(list));
        Ok(())
    }

    /// Judges an earlier run, if it still speaks for the project at `home`.
    pub(super) fn judge(&self, report: &Report, home: &Home) -> Exit {
        let gates = self.gates.gates(self.min_utility);
        if !gates.are_set() {
            return Exit::Done;
        }
        // A run that was cut short must not pass for a verdict.
        if report.summary().run.is_some_and(|counts| counts.interrupted > 0) {
            console::warn("the run was interrupted, so the gates cannot judge it");
            return Exit::Interrupted;
        }
        if let Some(reason) = home.outdates(report) {
            console::say(Tone::Bad, "gate failed: ", reason);
            console::help("Run `mutility run` again, and give every command the same checkout and project folder.");
            return Exit::GateFailed;
        }
        if !home.is_project {
            console::warn("there is no project here, so the gates cannot tell whether it has changed since the run");
        }
        announce(&gates, report)
    }
}

#[derive(Args, Debug)]
pub(super) struct ListFlag {
    /// The list of accepted survivors [default: mutility-accepted.txt in the project's root]
    #[arg(long, value_name = "FILE")]
    accepted: Option<PathBuf>,
}

impl Configure for ListFlag {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.value("accepted", &mut self.accepted, config.path())
    }
}

impl ListFlag {
    pub(super) fn path(&self, root: &Path) -> PathBuf {
        self.accepted.clone().unwrap_or_else(|| root.join(Accepted::FILE))
    }

    /// The list, if there is one. A list that is named but missing gets a warning: a first run has yet to make it.
    pub(super) fn read(&self, root: &Path) -> Result<Option<Accepted>> {
        let path = self.path(root);
        if self.accepted.is_some() && !path.exists() {
            console::warn(format_args!("there is no list {}; `mutility accept` makes it", path.display()));
        }
        path.exists().then(|| Accepted::load(&path)).transpose()
    }
}

fn score(text: &str) -> Result<f64> {
    let number = text.trim().strip_suffix('%').unwrap_or(text).trim().parse().ok();
    number.filter(|score| (0.0..=100.0).contains(score)).ok_or_else(|| {
        Error::input(format_args!("the score `{text}` is not a number from 0 to 100"), "Give a percentage such as 80.")
    })
}

fn count(text: &str) -> Result<usize> {
    let refusal =
        |_| Error::input(format_args!("`{text}` is not a number of mutants"), "Give a whole number, 0 or more.");
    text.trim().parse().map_err(refusal)
}
