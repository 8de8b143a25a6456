//! Runs the best tenth of a project's mutants, and lists the five that are most worth a test.
//!
//! ```sh
//! cargo run --example survivors -- examples/checkout
//! ```

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mutility::execute::{Event, Options};
use mutility::select::Selection;
use mutility::{Plan, PlanOptions};

fn main() -> ExitCode {
    let project = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("."), PathBuf::from);
    match list_survivors(&project) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn list_survivors(project: &Path) -> mutility::Result<()> {
    let selection = Selection { budget: Some("10%".parse()?), ..Selection::default() };
    let plan = Plan::new(project, PlanOptions { selection, ..PlanOptions::default() })?;
    for skipped in plan.skipped() {
        eprintln!("skipped {}: {}", skipped.file, skipped.reason);
    }

    // The library never prints: progress and warnings come as events.
    let report = plan.run(&Options::default(), &|event| {
        if let Event::Warning(warning) = event {
            eprintln!("warning: {warning}");
        }
    })?;

    for mutant in report.undetected().iter().take(5) {
        println!("{}:{}: {} → {}", mutant.file, mutant.line, mutant.original, mutant.replacement);
    }
    Ok(())
}
