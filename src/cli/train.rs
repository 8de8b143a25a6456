//! `mutility train`: refine the built-in model on a team's own data, or fit a new one to a corpus.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::config::{Config, Configure};
use super::console;
use super::corpus_flags::{CorpusFlags, DEFAULT_CORPUS};
use super::exit::Exit;
use super::flags::ProjectFlags;
use super::progress::Progress;
use super::stored::Home;
use crate::corpus::{Release, Split};
use crate::evaluate::{Benefit, Change, Dataset, Estimate, FEWEST_CLASSES, Refinement, Verdict};
use crate::model::{Blend, Expectations, Model, Policy, Returns, Spreading, TrainedOn};
use crate::report::style::printable;
use crate::{Error, Result};

pub(super) const BOTH_SIDES: [Split; 2] = [Split::Development, Split::HoldOut];

/// Refine the built-in model on your project, or fit a new one to real faults
///
/// In a project, it learns from the kill matrix of the last `mutility run --matrix`, and says from cross-validation
/// whether the result selects better. With a corpus and without --refine, it fits a new model to the development
/// libraries, whose sources are fetched through Maven; the faults of one git history always refine. With --risk, it
/// refits each method's risk to the fixes in the project's git history, and builds nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility run --matrix && mutility train --output my.model
  mutility train --refine --corpus our-faults --output my.model
  mutility train --risk --output my.model
  mutility rank --model my.model
  mutility train --localize --corpus our-faults --output localize.model
  mutility train --all --output models")]
pub(super) struct Args {
    /// Where to write the model; with --all, a folder
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Start from the built-in model, and learn from --corpus or else from the project [default: without a corpus]
    #[arg(long, conflicts_with_all = ["localize", "risk"])]
    refine: bool,
    /// Fit both the utility model and the rankers of `mutility localize` to the corpus, as the built-in ones were
    #[arg(long, conflicts_with_all = ["refine", "localize", "risk", "format", "path"])]
    all: bool,
    #[command(flatten)]
    flags: CorpusFlags,
    #[command(flatten)]
    project: ProjectFlags,
}

impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.project.configure(config)
    }
}

pub(super) fn run(Args { output, refine, all, flags, project }: Args) -> Result<Exit> {
    if all {
        return fit_all(&flags, &output);
    }
    // Said now, not after the training.
    if output.is_dir() || output.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        let cause = format_args!("cannot write the model to {}", output.display());
        return Err(Error::input(cause, "Give --output a file in a folder that exists."));
    }
    let names_project = project.path != Path::new(".");
    if names_project && (flags.corpus.is_some() || flags.localize) {
        return Err(Error::input("both a project and a corpus are named", "Leave out the path, or --corpus."));
    }
    if flags.localize {
        return super::localizer::train(&flags, &output);
    }
    if flags.risk {
        return super::risk::train(&flags, &project.path, &output);
    }
    let has_corpus = flags.corpus.is_some() || (!refine && !names_project && holds_a_corpus(DEFAULT_CORPUS.as_ref()));
    let refinement = match has_corpus.then(|| flags.releases()).transpose()? {
        Some(releases) if !refine && !is_one_teams(&releases) => return fit_anew(&flags, &releases, &output),
        Some(releases) => flags
            .with_dataset(&releases, &BOTH_SIDES, |dataset, _| Refinement::from_faults(&Model::embedded()?, dataset))?,
        None => refine_on_last_run(&project)?,
    };
    let Refinement { model, refined_on, benefit } = &refinement;
    model.save(&output)?;
    let json = json!({
        "schema": 1,
        "trained_on": model.trained_on(),
        "refined_on": refined_on,
        "cross_validation": benefit,
        "policy": model.policy(),
        "expectations": model.expectations(),
    });
    flags.print(&json, |out| {
        writeln!(out, "Refined the built-in model on")?;
        write_libraries(out, refined_on)?;
        write_expectations(out, model.expectations())?;
        writeln!(out, "\nCross-validation on {} classes, each predicted without it", benefit.classes)?;
        write_benefit(out, benefit)?;
        writeln!(out, "\n{}", advice(benefit.verdict))?;
        writeln!(out, "Wrote {}; --model uses it.", output.display())
    })?;
    Ok(Exit::Done)
}

/// Whether these are git histories, and too few for each to be predicted from the others.
pub(super) fn is_one_teams(releases: &[Release]) -> bool {
    let libraries = releases.iter().filter(|release| !release.faults.is_empty()).map(|release| &release.library);
    let development: BTreeSet<_> = libraries.filter(|library| library.split() == Split::Development).collect();
    development.len() < 2 && releases.iter().all(|release| release.library.is_history())
}

/// A project may have a folder of that name for other things.
fn holds_a_corpus(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == "zst"))
}

fn fit_all(flags: &CorpusFlags, folder: &Path) -> Result<Exit> {
    if !folder.is_dir() {
        let cause = format_args!("cannot write the models to {}", folder.display());
        return Err(Error::input(cause, "With --all, give --output a folder that exists."));
    }
    let releases = flags.releases()?;
    super::localizer::train(flags, &folder.join("localize.json.zst"))?;
    console::print(|out| writeln!(out))?;
    fit_anew(flags, &releases, &folder.join("utility.jsonl.zst"))
}

fn fit_anew(flags: &CorpusFlags, releases: &[Release], output: &Path) -> Result<Exit> {
    let model = flags.with_dataset(releases, &[Split::Development], Dataset::train)?;
    model.save(output)?;
    let (trained_on, expectations) = (model.trained_on(), model.expectations());
    let json = json!({"schema": 1, "trained_on": trained_on, "policy": model.policy(), "expectations": expectations});
    flags.print(&json, |out| {
        write_libraries(out, trained_on)?;
        write_policy(out, model.policy())?;
        write_expectations(out, expectations)?;
        writeln!(out, "\nWrote {}", output.display())
    })?;
    Ok(Exit::Done)
}

fn refine_on_last_run(project: &ProjectFlags) -> Result<Refinement> {
    let home = Home::find(project);
    let report = home.last_run_or("Run `mutility run --matrix` first, or name mined faults with --corpus.")?;
    let folder = home.root.canonicalize().unwrap_or_default();
    let progress = Progress::new(None);
    progress.start("Fitting models", None);
    let name = folder.file_name().map_or("project".into(), |name| name.to_string_lossy());
    Refinement::from_run(&Model::embedded()?, &report, &name)
}

fn advice(verdict: Verdict) -> String {
    match verdict {
        Verdict::Better => "The refined model selects better than the built-in one.".to_owned(),
        Verdict::Worse => "The refined model selects worse: keep to the built-in one.".to_owned(),
        Verdict::Unclear => "The refined model does not select clearly better than the built-in one.".to_owned(),
        Verdict::TooFewClasses | Verdict::TooFewFixes => {
            format!(
                "It takes {FEWEST_CLASSES} classes with killed mutants to tell whether the refined model is better."
            )
        }
    }
}

pub(super) fn write_benefit(out: &mut dyn Write, benefit: &Benefit) -> io::Result<()> {
    writeln!(out, "  {:<40}{:>8}{:>9}  Gain [95% interval]", "", "Before", "Refined")?;
    for (name, change, scale, digits) in [
        ("Completeness at budgets of 2 to 20%", benefit.completeness, 100.0, 1),
        ("Faults revealed at those budgets", benefit.faults_revealed, 100.0, 1),
        ("AUC for dominators", benefit.dominator_auc, 1.0, 2),
        ("AUC for killable mutants", benefit.killable_auc, 1.0, 2),
    ] {
        let Some(Change { before, after, gain: Estimate { mean, low, high } }) = change else { continue };
        let [before, after, gain, low, high] = [before, after, mean, low, high].map(|value| scale * value);
        let gain = format!("{gain:+.digits$} [{low:.digits$}, {high:.digits$}]");
        writeln!(out, "  {name:<40}{before:>8.digits$}{after:>9.digits$}  {gain}")?;
    }
    Ok(())
}

fn write_expectations(out: &mut dyn Write, expectations: Option<&Expectations>) -> io::Result<()> {
    let Some(Expectations { measured_on, rows }) = expectations else { return Ok(()) };
    writeln!(out, "\nWhat each threshold bought in {measured_on} (%)")?;
    let faults = if rows.iter().any(|row| row.faults_revealed.is_some()) { "  Faults revealed" } else { "" };
    writeln!(out, "  Utility  Mutants  Completeness{faults}")?;
    for row in rows {
        let faults = row.faults_revealed.map(|share| format!("{:>17.1}", 100.0 * share)).unwrap_or_default();
        let [share, completeness] = [row.share, row.completeness].map(|share| 100.0 * share);
        writeln!(out, "  {:>7.2}{share:>9.1}{completeness:>14.1}{faults}", row.min_utility)?;
    }
    Ok(())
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
        let Spreading { expression, statement, branch, method } = spreading;
        writeln!(out, "  {name:<21}expression {expression}, statement {statement}, branch {branch}, method {method}")?;
    }
    let Returns { value, place, size } = policy.returns;
    writeln!(out, "  Returns in a method: value {value}, place {place}, size {size}")
}
