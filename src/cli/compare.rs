//! `mutility corpus compare`: operator sets side by side, on the methods that real fixes changed.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::console;
use crate::corpus::compare::{Comparison, Figures, MethodOutcome, SETS, overlap};
use crate::corpus::{self, Miner, Release, Series, Split};
use crate::report::style::counted;
use crate::{Error, Result};

/// Executes what is not stored yet for the libraries in `wanted`, and prints the figures of all that is stored.
pub(super) fn run(miner: &Miner, wanted: &[Series]) -> Result<()> {
    let mut releases = corpus::load(miner.dir)?;
    releases.retain(|release| !release.faults.is_empty());
    // Each release must be built, so those with the most faults give the most for their time.
    releases.sort_by_key(|release| Reverse(release.faults.len()));
    let mut comparisons = Vec::new();
    for release in &releases {
        let series = wanted.iter().find(|series| series.library() == release.library);
        comparisons.extend(match (Comparison::stored(miner.dir, release)?, series) {
            (None, Some(series)) => Some(miner.compare(series, release)?),
            (stored, _) => stored,
        });
    }
    if comparisons.is_empty() {
        let cause = format!("{} holds no comparison of these operators", miner.dir.display());
        return Err(Error::input(cause, "Run `mutility corpus compare` without --stored."));
    }
    console::print(|out| tables(out, &comparisons, &releases))
}

fn tables(out: &mut dyn Write, comparisons: &[Comparison], releases: &[Release]) -> io::Result<()> {
    let methods = |split: Option<Split>| -> Vec<&MethodOutcome> {
        let chosen = comparisons.iter().filter(|it| split.is_none_or(|split| it.library.split() == split));
        chosen.flat_map(|comparison| &comparison.methods).collect()
    };
    let (all, faults) = (methods(None), releases.iter().map(|release| release.faults.len()).sum());
    writeln!(out, "Compared on {} of {}.", all.len(), counted(faults, "fault"))?;
    let parts = [("All", None), ("Development", Some(Split::Development)), ("Hold-out", Some(Split::HoldOut))];
    for (title, methods) in parts.map(|(title, split)| (title, methods(split))).iter().filter(|it| !it.1.is_empty()) {
        let title = format!("{title} ({})", methods.len());
        writeln!(out, "\n{title:20}Mutants  Compile   Score  Against pit  Faults revealed  Revealing per 100")?;
        let pit = Figures::of(methods, 0).score;
        for (set, name) in SETS.iter().enumerate() {
            let Figures { made, valid, score, faults_revealed, revealing_per_100 } = Figures::of(methods, set);
            let change = if pit > 0.0 { score / pit - 1.0 } else { 0.0 };
            let [valid, score, change, revealed] = [valid, score, change, faults_revealed].map(|share| 100.0 * share);
            let shares = format!("{valid:>8.1}%{score:>7.1}%{change:>+12.1}%{revealed:>16.1}%");
            writeln!(out, "{name:20}{made:>7.1}{shares}{revealing_per_100:>19.1}")?;
        }
    }
    writeln!(out, "\n{:20}{}", "Also made by", SETS.map(|name| format!("{name:>16}")).concat())?;
    for (set, name) in SETS.iter().enumerate() {
        let shares = (0..SETS.len()).map(|other| format!("{:>15.1}%", 100.0 * overlap(&all, set, other)));
        writeln!(out, "{name:20}{}", shares.collect::<String>())?;
    }
    Ok(())
}
