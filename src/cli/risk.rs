//! `train --risk` and `eval --risk`: the model of each method's risk.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::progress::Progress;
use super::table::{percent, points, write_row};
use crate::corpus::{FixMiner, Fixes, Wanted};
use crate::evaluate::{FEWEST_FIXES, ProjectFixes, Refit, RiskEvaluation, RiskFigures, RiskScores, Verdict};
use crate::model::{Model, RiskModel, StoredRisk};
use crate::report::style::{counted, printable};
use crate::{Error, Result};

pub(super) const BRACKETS: &str =
    "In brackets: 95% intervals, from a bootstrap over projects, or over fixes if there are under five.";

fn built_in() -> Result<(Model, RiskModel)> {
    let model = Model::embedded()?;
    let risk = model.predictor().risk().cloned().ok_or_else(|| Error::internal("the built-in model has no risks"))?;
    Ok((model, risk))
}

/// Refits the built-in model's risks to the fixes in the corpus, if one is named, or else to those of `project`.
pub(super) fn train(flags: &CorpusFlags, project: &Path, output: &Path) -> Result<Exit> {
    let progress = Progress::new(None);
    progress.spin("Reading the fixes");
    let projects = match &flags.corpus {
        Some(corpus) => Fixes::load(corpus)?,
        None => vec![FixMiner::open(project, None)?.mine(Wanted::FOR_REFITTING)?.unless_empty()?],
    };
    let (model, base) = built_in()?;
    let refit = Refit::of(&base, &projects)?;
    model.with_risk(refit.model.clone()).save(output)?;
    drop(progress);
    let refined_on = Vec::from_iter(projects.iter().map(ProjectFixes::of));
    let json =
        json!({"schema": 1, "refined_on": refined_on, "validation": refit, "risk": StoredRisk::of(&refit.model)});
    flags.print(&json, |out| {
        writeln!(out, "Refitted each method's risk to {}", summary(&refined_on))?;
        if let Some(gain) = &refit.gain {
            writeln!(out, "\nThe newest {}, foretold from the older ones (%)", refit.checked_on)?;
            write_row(out, "", ["Before", "Refitted", "Gain [95% interval]"])?;
            write_row(
                out,
                "Found at 1 to 20% of mutants",
                [percent(refit.before), percent(refit.after), points(gain)],
            )?;
        }
        match refit.verdict {
            Verdict::Better => writeln!(out, "\nThe refitted model finds faulty methods sooner than the built-in one."),
            Verdict::Worse => writeln!(out, "\nThe refitted model does worse: keep to the built-in one."),
            Verdict::Unclear => writeln!(out, "\nThe refitted model is not clearly better than the built-in one."),
            _ => writeln!(out, "\nIt takes {} fixes to tell whether the refitted model is better.", 3 * FEWEST_FIXES),
        }?;
        writeln!(out, "Wrote {}; --model uses it.", output.display())
    })?;
    Ok(Exit::Done)
}

/// Compares the ways to judge risk on the samples of methods in the corpus.
pub(super) fn eval_corpus(flags: &CorpusFlags, hold_out: bool) -> Result<Exit> {
    let progress = Progress::new(None);
    progress.spin("Fitting models");
    let RiskEvaluation { development, hold_out } = RiskEvaluation::of(&Fixes::load(flags.folder())?, hold_out)?;
    drop(progress);
    flags.print(&json!({"schema": 1, "development": development, "hold_out": hold_out}), |out| {
        write_figures(out, "Development projects, each predicted from others", development.as_ref())?;
        write_figures(out, "Hold-out projects, predicted from the development projects", hold_out.as_ref())?;
        writeln!(
            out,
            "The corpus has a sample of each project's methods, which flatters every order at small budgets."
        )?;
        writeln!(out, "{BRACKETS}")
    })?;
    Ok(Exit::Done)
}

/// Scores the built-in model on all the methods of these repositories, as they were before each fix.
pub(super) fn eval_histories(flags: &CorpusFlags, folders: &[PathBuf]) -> Result<Exit> {
    let ((_, model), progress) = (built_in()?, Progress::new(None));
    progress.start("Reading the histories", Some(folders.len()));
    let [mut fixes, mut controls] = [(); 2].map(|()| RiskScores::default());
    for folder in folders {
        let mut miner = FixMiner::open(folder, None)?;
        let found = miner.mine(Wanted::FOR_SCORING)?.unless_empty()?;
        fixes.add(&found, &model)?;
        controls.add(&miner.mine(Wanted { fixes: false, most: found.fixes.len(), ..Wanted::FOR_SCORING })?, &model)?;
        progress.step();
    }
    drop(progress);
    let (fixes, controls) = (fixes.figures(), controls.figures());
    flags.print(&json!({"schema": 1, "built_in": fixes, "controls": controls}), |out| {
        write_figures(out, "The built-in model on fixes", fixes.as_ref())?;
        write_figures(out, "As a control, on like commits that name no bug", controls.as_ref())?;
        writeln!(out, "{BRACKETS}")
    })?;
    Ok(Exit::Done)
}

fn summary(projects: &[ProjectFixes]) -> String {
    let commits = counted(projects.iter().map(|it| it.fixes).sum(), "commit");
    match projects {
        [only] => format!("{commits} of {}", printable(&only.project)),
        _ => format!("{commits} of {}", counted(projects.len(), "project")),
    }
}

fn write_figures(out: &mut dyn Write, title: &str, figures: Option<&RiskFigures>) -> io::Result<()> {
    let Some(RiskFigures { projects, at, rows, gain }) = figures else { return Ok(()) };
    writeln!(out, "{title}\nA changed method lies within this share of the mutants (%, {})", summary(projects))?;
    write_row(out, "Methods in the order of", at.iter().map(String::as_str).chain(["AUC"]))?;
    for row in rows {
        write_row(out, row.order, row.found.iter().map(|&it| percent(Some(it))).chain([format!("{:.3}", row.auc)]))?;
    }
    write_row(out, "gain over the first three", gain.iter().map(points))?;
    writeln!(out)
}
