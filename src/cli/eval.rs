//! `mutility eval`: compare ways of selecting mutants on libraries that the model has not seen.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::table::{percent, points, write_row};
use super::train::{BOTH_SIDES, is_one_teams, write_benefit, write_libraries, write_policy};
use super::{budgets, console, risk};
use crate::corpus::Split;
use crate::error::IoContext;
use crate::evaluate::{Adaptation, AgeControl, Cuts, Dataset, Estimate, Evaluation, Figures, Side, Table};
use crate::model::Model;
use crate::report::style::{counted, printable};
use crate::{Error, Result};

const BRACKETS: &str = "In brackets: 95% intervals, from a bootstrap over classes.";

/// Compare ways of selecting mutants on real faults
///
/// Each development library is predicted by models trained on the other development libraries. A simulated tester
/// writes one random killing test for each selected mutant that is still alive. The expected test completeness, `audit`
/// and the refinement of `train` are measured too. On a team's own history, it measures the built-in model.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mutility eval --corpus corpus --format json\n  mutility eval --risk --git .")]
pub(super) struct Args {
    #[command(flatten)]
    flags: CorpusFlags,
    /// Also score the hold-out libraries. Use it for figures to publish, never to make a choice
    #[arg(long)]
    hold_out: bool,
    /// Also draw the results, as SVG files in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["localize", "risk"])]
    plots: Option<PathBuf>,
    /// Rank this whole repository as it was before each of its faults in the corpus; with --risk, before each fix in
    /// its history, in place of a corpus. Repeatable
    #[arg(long, value_name = "DIR", conflicts_with_all = ["localize", "plots", "hold_out"])]
    git: Vec<PathBuf>,
}

pub(super) fn run(Args { flags, hold_out, plots, git }: Args) -> Result<Exit> {
    if flags.risk && flags.corpus.is_some() && !git.is_empty() {
        return Err(Error::input("with --risk, --git takes the place of a corpus", "Leave out --corpus or --git."));
    }
    if flags.risk {
        return if git.is_empty() { risk::eval_corpus(&flags, hold_out) } else { risk::eval_histories(&flags, &git) };
    }
    if flags.localize {
        return super::localizer::eval(&flags, hold_out);
    }
    if !git.is_empty() {
        return budgets::eval(&flags, &git);
    }
    // Said now, not after the work.
    plots.iter().try_for_each(|dir| fs::create_dir_all(dir).at("create", dir))?;
    let releases = flags.releases()?;
    if is_one_teams(&releases) {
        let side = flags.with_dataset(&releases, &BOTH_SIDES, |dataset, _| dataset.score(&Model::embedded()?))?;
        draw(plots.as_deref(), "built-in", &side)?;
        flags.print(&serde_json::json!({"schema": 1, "built_in": side}), |out| {
            writeln!(out, "The built-in model on your history\n")?;
            write_side(out, &side)?;
            writeln!(out, "\n{BRACKETS}")
        })?;
        return Ok(Exit::Done);
    }
    let splits: &[Split] = if hold_out { &BOTH_SIDES } else { &[Split::Development] };
    let evaluation = flags.with_dataset(&releases, splits, Dataset::evaluate)?;
    draw(plots.as_deref(), "development", &evaluation.development)?;
    evaluation.hold_out.iter().try_for_each(|side| draw(plots.as_deref(), "hold-out", side))?;
    if hold_out && evaluation.hold_out.is_none() {
        console::warn("the corpus has no fault of a hold-out library");
    }
    flags.print(&evaluation, |out| {
        writeln!(out, "Development libraries, each predicted from the others\n")?;
        write_side(out, &evaluation.development)?;
        if let Some(side) = &evaluation.hold_out {
            writeln!(out, "\nHold-out libraries, predicted from the development libraries\n")?;
            write_side(out, side)?;
        }
        write_information(out, &evaluation)?;
        write_policy(out, evaluation.policy)?;
        writeln!(out, "\n{BRACKETS}")
    })?;
    Ok(Exit::Done)
}

fn draw(dir: Option<&Path>, prefix: &str, side: &Side) -> Result<()> {
    let Some(dir) = dir else { return Ok(()) };
    side.plots()?.into_iter().try_for_each(|(name, svg)| {
        let path = dir.join(format!("{prefix}-{name}.svg"));
        fs::write(&path, svg).at("write", &path)
    })
}

fn write_side(out: &mut dyn Write, side: &Side) -> io::Result<()> {
    write_figures(out, &side.figures)?;
    write_adaptation(out, &side.adaptive)?;
    side.age_control.iter().try_for_each(|control| write_age_control(out, control))?;
    write_cuts(out, "each class ranked alone", &side.completeness.classes)?;
    write_cuts(out, "each library ranked as a whole", &side.completeness.libraries)?;

    let classes = side.audit.first().map_or(0, |row| row.classes);
    writeln!(out, "\nClasses that audit flags, of {classes} weakened in turn (%)")?;
    write_row(out, "Tests removed", ["Detections lost", "Low AUC", "Shortfall", "Either", "Other classes"])?;
    for row in &side.audit {
        let shares = [row.detections_lost, row.low_auc, row.shortfall, row.flagged, row.others_flagged];
        write_row(out, &format!("{:.0}", 100.0 * row.tests_removed), shares.map(percent))?;
    }
    for own in &side.own_model {
        let (library, classes) = (printable(&own.library), own.benefit.classes);
        writeln!(out, "\n{library}: each of {classes} classes, refined on {} of the others", own.learned_from)?;
        write_benefit(out, &own.benefit)?;
    }
    Ok(())
}

fn write_adaptation(out: &mut dyn Write, found: &Adaptation) -> io::Result<()> {
    let (faults, timed) = (counted(found.faults, "fault"), found.timed);
    writeln!(out, "\nUseful survivors in a class, and per CPU second ({faults}, {timed} with measured times)")?;
    write_row(out, "Share of the CPU time", &found.at)?;
    for ((name, counts), rates) in Adaptation::ORDERS.iter().zip(&found.useful_survivors).zip(&found.per_cpu_second) {
        write_row(out, name, counts.iter().zip(rates).map(|(count, rate)| format!("{count:.2}, {rate:.1}/s")))?;
    }
    for (name, factors) in Adaptation::ORDERS.iter().zip(&found.factors) {
        write_row(out, &format!("times {name}"), factors.iter().copied().map(interval))?;
    }
    Ok(())
}

fn write_age_control(out: &mut dyn Write, control: &AgeControl) -> io::Result<()> {
    writeln!(out, "\nAge control: how well the method that was put back is picked out of its file (AUC)")?;
    write_row(out, "Signal", [counted(control.faults, "fault"), counted(control.controls, "control")])?;
    control.signals.iter().try_for_each(|it| write_row(out, &it.name, [it.faults, it.controls].map(interval)))
}

fn interval(estimate: Option<Estimate>) -> String {
    estimate.map_or("undefined".to_owned(), |Estimate { mean, low, high }| format!("{mean:.2} [{low:.2}, {high:.2}]"))
}

fn write_cuts(out: &mut dyn Write, ranked: &str, cuts: &Cuts) -> io::Result<()> {
    writeln!(out, "\nTest completeness, {ranked} (%, {})", counted(cuts.rankings, "ranking"))?;
    write_row(out, "Selection", ["Mutants", "Expected", "Observed", "Mean distance", "Faults: exp., obs."])?;
    for cut in &cuts.cuts {
        let faults = format!("{}, {}", percent(cut.faults_expected), percent(cut.faults_observed));
        let cells = [cut.share, cut.expected, cut.observed, cut.error].map(percent);
        write_row(out, &cut.selection, cells.into_iter().chain([faults]))?;
    }
    let error = cuts.error.as_ref().map(points).unwrap_or_default();
    write_row(out, "all", ["", "", "", error.trim_start_matches('+')])
}

fn write_information(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    const LISTED: usize = 10;
    writeln!(out, "\nInformation gain in the development libraries (bits; JSON has every feature)")?;
    write_row(out, "Feature", ["Fault-revealing", "Dominator", "Killable"])?;
    for row in evaluation.information_gain.iter().take(LISTED) {
        write_row(out, row.feature, [row.fault, row.dominator, row.killable].map(|bits| format!("{bits:.4}")))?;
    }
    Ok(())
}

fn write_figures(out: &mut dyn Write, figures: &Figures) -> io::Result<()> {
    write_libraries(out, &figures.libraries)?;
    for table in &figures.tables {
        write_table(out, table)?;
    }
    let medians = &figures.medians;
    let faults = counted(medians.faults, "fault");
    writeln!(out, "\nMedian above random's, where under 25% of tests reveal the fault (points, {faults}; rank-sum p)")?;
    write_row(out, "Budget", &medians.at)?;
    for row in &medians.rows {
        let cells = row.values.iter().zip(&row.p).map(|(lead, p)| format!("{:+.1} (p {p:.3})", 100.0 * lead));
        write_row(out, row.strategy.name(), cells)?;
    }
    writeln!(out, "\nArea under the ROC curve")?;
    write_row(out, "Model", ["Within a class", "Pooled"])?;
    for auc in &figures.auc {
        let pooled = auc.pooled.map_or("undefined".to_owned(), |pooled| format!("{pooled:.2}"));
        write_row(out, auc.model.name(), [interval(auc.within_class), pooled])?;
    }
    writeln!(out, "\nCalibration (%)")?;
    write_row(out, "Model", ["Predicted", "Observed", "Distance by tenths"])?;
    for row in &figures.calibration {
        write_row(out, row.model.name(), [row.predicted, row.observed, row.error].map(percent))?;
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    let (title, heading) = table.measure.captions();
    writeln!(out, "\n{title} (%, {})", counted(table.faults, "fault"))?;
    write_row(out, heading, &table.at)?;
    for row in &table.rows {
        write_row(out, row.strategy.name(), row.values.iter().map(|share| format!("{:.1}", 100.0 * share)))?;
    }
    for gain in &table.gains {
        write_row(out, &format!("gain over {}", gain.over.name()), gain.values.iter().map(points))?;
    }
    Ok(())
}
