//! `mutility eval`: compare ways of selecting mutants on libraries that the model has not seen.

use std::fmt::Display;
use std::io::{self, Write};

use super::console;
use super::exit::Exit;
use super::train::{CorpusFlags, write_libraries, write_policy};
use crate::Result;
use crate::corpus::Split;
use crate::evaluate::{Dataset, Estimate, Figures, Measure, Strategy, Table};
use crate::report::style::counted;

/// Compare ways of selecting mutants on real faults
///
/// Each development library is predicted by models trained on the other development libraries. A simulated tester
/// writes one random killing test for each selected mutant that is still alive.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mutility eval --corpus corpus --format json")]
pub(super) struct Args {
    #[command(flatten)]
    flags: CorpusFlags,
    /// Also score the hold-out libraries. Use it for figures to publish, never to make a choice
    #[arg(long)]
    hold_out: bool,
}

pub(super) fn run(Args { flags, hold_out }: Args) -> Result<Exit> {
    let splits: &[Split] = if hold_out { &[Split::Development, Split::HoldOut] } else { &[Split::Development] };
    let evaluation = flags.with_dataset(splits, Dataset::evaluate)?;
    if hold_out && evaluation.hold_out.is_none() {
        console::warn("the corpus has no fault of a hold-out library");
    }
    flags.print(&evaluation, |out| {
        writeln!(out, "Development libraries, each predicted from the others\n")?;
        write_figures(out, &evaluation.development)?;
        if let Some(figures) = &evaluation.hold_out {
            writeln!(out, "\nHold-out libraries, predicted from the development libraries\n")?;
            write_figures(out, figures)?;
        }
        write_policy(out, evaluation.policy)?;
        writeln!(out, "\nIn brackets: 95% intervals, from a bootstrap over classes.")
    })?;
    Ok(Exit::Done)
}

fn write_figures(out: &mut dyn Write, figures: &Figures) -> io::Result<()> {
    write_libraries(out, &figures.libraries)?;
    for table in &figures.tables {
        write_table(out, table)?;
    }
    writeln!(out, "\nArea under the ROC curve")?;
    write_row(out, "Model", ["Within a class", "Pooled"])?;
    for auc in &figures.auc {
        let within = auc.within_class.map(|Estimate { mean, low, high }| format!("{mean:.2} [{low:.2}, {high:.2}]"));
        let cells = [within, auc.pooled.map(|pooled| format!("{pooled:.2}"))];
        write_row(out, auc.model.name(), cells.map(|cell| cell.unwrap_or_else(|| "undefined".to_owned())))?;
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let (title, heading) = match table.measure {
        Measure::FaultsRevealed => ("Faults revealed, starting without tests", "Budget"),
        Measure::DominatorsKilled => ("Dominators killed, starting without tests", "Budget"),
        Measure::FaultsRevealedBeyondSuite => ("Faults revealed, adding to the existing suite", "Budget"),
        Measure::DominatorsKilledBeyondSuite => {
            ("Dominators killed, of those that the existing suite leaves", "Budget")
        }
        Measure::RevealingSurvivor => ("A fault-revealing mutant among the first survivors", "Survivors"),
    };
    writeln!(out, "\n{title} (%, {})", counted(table.faults, "fault"))?;
    write_row(out, heading, &table.at)?;
    for row in &table.rows {
        write_row(out, name(row.strategy), row.values.iter().map(|share| format!("{:.1}", 100.0 * share)))?;
    }
    for gain in &table.gains {
        let points = |estimate: &Estimate| {
            let [mean, low, high] = [estimate.mean, estimate.low, estimate.high].map(|share| 100.0 * share);
            format!("{mean:+.1} [{low:.1}, {high:.1}]")
        };
        write_row(out, &format!("gain over {}", name(gain.over)), gain.values.iter().map(points))?;
    }
    Ok(())
}

fn write_row(out: &mut dyn Write, label: &str, cells: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    let cells: String = cells.into_iter().map(|cell| format!(" {cell:>20}")).collect();
    writeln!(out, "  {label:<24}{cells}")
}

fn name(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Random => "random",
        Strategy::RandomSpread => "random, spread",
        Strategy::TopK => "top k",
        Strategy::Mutility => "mutility",
        Strategy::Perfect => "perfect knowledge",
    }
}
