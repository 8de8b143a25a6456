//! `mutility train --localize` and `mutility eval --localize`: the rankers of fault localization.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::console;
use super::corpus_flags::CorpusFlags;
use super::exit::Exit;
use super::progress::Progress;
use crate::Result;
use crate::corpus::{Solved, Split};
use crate::evaluate::localization::{Choice, Faults, Figures, TOPS};
use crate::report::style::{counted, printable};

fn with_faults<T>(flags: &CorpusFlags, hold_out: bool, work: fn(&Faults, &dyn Fn()) -> Result<T>) -> Result<T> {
    let mut solved = Solved::load(flags.folder())?;
    solved.retain(|fault| hold_out || fault.split == Split::Development);
    let progress = Progress::new(None);
    progress.start("Computing features", None);
    let faults = Faults::new(solved)?;
    progress.start("Fitting rankers", Some(Faults::STEPS));
    work(&faults, &|| progress.step())
}

pub(super) fn train(flags: &CorpusFlags, output: &Path) -> Result<Exit> {
    let (localizer, choices) = with_faults(flags, false, Faults::train)?;
    localizer.save(output)?;
    flags.print(&json!({"schema": 1, "trained_on": localizer.0.trained_on, "choices": choices}), |out| {
        writeln!(out, "Trained on {}", libraries(&localizer.0.trained_on))?;
        write_choices(out, &choices)?;
        writeln!(out, "\nWrote {}", output.display())
    })?;
    Ok(Exit::Done)
}

pub(super) fn eval(flags: &CorpusFlags, hold_out: bool) -> Result<Exit> {
    let evaluation = with_faults(flags, hold_out, Faults::evaluate)?;
    if hold_out && evaluation.hold_out.is_none() {
        console::warn("the corpus has no localized fault of a hold-out library");
    }
    let development = match evaluation.development.libraries.len() {
        1 => "One project, each fifth of its faults predicted from the others",
        _ => "Development libraries, each predicted from the others",
    };
    flags.print(&evaluation, |out| {
        write_figures(out, development, &evaluation.development)?;
        let more = [
            ("Hold-out libraries, predicted from the development libraries", &evaluation.hold_out),
            ("Both together", &evaluation.all),
        ];
        for (title, figures) in more.into_iter().filter_map(|(title, figures)| Some((title, figures.as_ref()?))) {
            writeln!(out, "\n")?;
            write_figures(out, title, figures)?;
        }
        write_choices(out, &evaluation.choices)?;
        writeln!(out, "\nBetter, worse: the faults that mutility ranks higher and lower than the row does.")?;
        writeln!(out, "p: Wilcoxon's signed-rank test of those ranks, exact and two-sided.")
    })?;
    Ok(Exit::Done)
}

fn libraries(counts: &BTreeMap<String, usize>) -> String {
    let each: Vec<String> = counts.iter().map(|(name, faults)| format!("{} {faults}", printable(name))).collect();
    format!("{} ({})", counted(counts.values().sum(), "fault"), each.join(", "))
}

fn write_choices(out: &mut dyn Write, choices: &[Choice]) -> io::Result<()> {
    writeln!(out, "\nLearners chosen on the development faults")?;
    choices.iter().try_for_each(|choice| writeln!(out, "  {:<22}{}", choice.technique, choice.learner))
}

fn write_figures(out: &mut dyn Write, title: &str, figures: &Figures) -> io::Result<()> {
    let Figures { medians, budget, .. } = figures;
    writeln!(out, "{title}\n\n  {}", libraries(&figures.libraries))?;
    writeln!(
        out,
        "  Medians: {} methods, {} statements and {} mutants reached; {} mutants executed",
        medians.candidate_methods, medians.candidate_statements, medians.reached_mutants, medians.executed_mutants
    )?;
    let tops: String = TOPS.iter().map(|top| format!("{:>8}", format!("Top-{top}"))).collect();
    let replays = figures
        .replays
        .iter()
        .map(|it| (format!("Methods, for the {} from git alone", counted(it.faults, "fault")), &it.method));
    let levels = [("Methods".to_owned(), &figures.method), ("Statements".to_owned(), &figures.statement)];
    for (level, rows) in levels.into_iter().chain(replays) {
        writeln!(out, "\n{level} (ties at their worst rank; for EXAM, at their average)")?;
        writeln!(out, "{:24}{tops}{:>9}{:>9}{:>9}{:>8}{:>7}{:>9}", "", "MFR", "MAR", "EXAM", "Better", "Worse", "p")?;
        for row in rows {
            let tops: String = row.top.iter().map(|count| format!("{count:>8}")).collect();
            write!(out, "  {:<22}{tops}{:>9.2}{:>9.2}{:>9.4}", row.technique, row.mfr, row.mar, row.exam)?;
            let p = if row.p_value < 0.0001 { "<0.0001".to_owned() } else { format!("{:.4}", row.p_value) };
            writeln!(out, "{:>8}{:>7}{p:>9}", row.ours_better, row.ours_worse)?;
        }
    }
    if let Some(replays) = &figures.replays {
        let (fixes, there) = (replays.fixes, replays.fixes_in_faulty_method);
        writeln!(out, "  Candidate fixes: {fixes}, of which {there} in a faulty method")?;
    }
    writeln!(out, "\nStatements by debugging scenario (Top-5, Top-10, EXAM; ties at their average rank)")?;
    let omissions = format!("Omissions ({})", figures.omissions);
    writeln!(out, "{:24}{:>20}{:>20}{:>20}{omissions:>20}", "", "Best case", "Average case", "Worst case")?;
    for row in &figures.scenarios {
        let cells = [&row.best_case, &row.average_case, &row.worst_case, &row.omission];
        let cells = cells.map(|cell| format!("{:>8}{:>4}{:>8.4}", cell.top_5, cell.top_10, cell.exam));
        writeln!(out, "  {:<22}{}", row.technique, cells.concat())?;
    }
    writeln!(out, "\nFirst places for methods with a part of the executed mutants ({} with all)", budget.with_all)?;
    writeln!(out, "{:24}{:>8}{:>8}", "", "First", "Kept")?;
    let parts = [
        ("no --budget".to_owned(), &budget.by_default),
        (format!("--budget {}", budget.share), &budget.by_utility),
        (format!("a random {}", budget.share), &budget.at_random),
        ("none".to_owned(), &budget.without_mutants),
    ];
    parts.iter().try_for_each(|(name, firsts)| writeln!(out, "  {name:<22}{:>8.1}{:>8.1}", firsts.first, firsts.kept))
}
