//! `eval --git`: how many of the mined faults of git histories a budget of the whole project reveals.

use std::path::PathBuf;

use serde_json::json;

use super::console;
use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::progress::Progress;
use super::risk::BRACKETS;
use super::table::{percent, points, write_row};
use crate::corpus::Repository;
use crate::evaluate::{BudgetFigures, BudgetScores};
use crate::model::Model;
use crate::project::BuildOptions;
use crate::report::style::counted;
use crate::{Error, Result};

pub(super) fn eval(flags: &CorpusFlags, folders: &[PathBuf]) -> Result<Exit> {
    let (releases, model, progress) = (flags.releases()?, Model::embedded()?, Progress::new(None));
    let mut scores = BudgetScores::default();
    progress.start("Ranking the projects before each fix", Some(folders.len()));
    for folder in folders {
        scores.add(&Repository::open(folder, None, BuildOptions::default())?, &releases, &model)?;
        progress.step();
    }
    drop(progress);
    for name in &scores.unranked {
        console::warn(format_args!("{name} is left out: none of its executed mutants is in the project's ranking"));
    }
    let figures = scores.figures().ok_or_else(|| {
        Error::input(
            "no fault is in a file that was ranked",
            "Give --git the folder in which `mutility rank` finds them.",
        )
    })?;
    flags.print(&json!({"schema": 1, "built_in": figures}), |out| {
        let BudgetFigures { projects, at, rows, gain } = &figures;
        let (faults, projects) =
            (counted(projects.iter().map(|it| it.fixes).sum(), "fault"), counted(projects.len(), "project"));
        writeln!(out, "Faults revealed by this share of the project's mutants (%, {faults} of {projects})")?;
        write_row(out, "Order", at)?;
        rows.iter().try_for_each(|row| write_row(out, row.order, row.revealed.iter().map(|&it| percent(Some(it)))))?;
        write_row(out, "gain over the best other", gain.iter().map(points))?;
        writeln!(out, "\nOnly mutants of the faulty file can reveal a fault here.\n{BRACKETS}")
    })?;
    Ok(Exit::Done)
}
