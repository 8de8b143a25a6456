//! Where a project's last run is kept, for the commands that work without its sources.

use std::fs;
use std::path::PathBuf;

use super::flags::ProjectFlags;
use crate::error::IoContext;
use crate::report::Report;
use crate::{Error, Result, project};

/// The state folder where there is no project.
const STATE: &str = ".mutility";
/// A file in the state folder that is there from the start of a run until its result is stored.
const UNFINISHED: &str = "run-unfinished";

pub(super) struct Home {
    pub(super) root: PathBuf,
    pub(super) state_dir: PathBuf,
    /// Whether `root` holds a project's sources.
    pub(super) is_project: bool,
    /// Why `root` is no project, unless the user has named the state folder.
    problem: Option<Error>,
}

impl Home {
    /// A stored run has its own copy of the sources, so any folder will do.
    pub(super) fn find(flags: &ProjectFlags) -> Self {
        match project::locate(&flags.path, &flags.build_options()) {
            Ok(layout) => {
                let state_dir = flags.state_dir.clone().unwrap_or(layout.state_dir);
                Self { root: layout.root, state_dir, is_project: true, problem: None }
            }
            Err(problem) => Self {
                root: flags.path.clone(),
                state_dir: flags.state_dir.clone().unwrap_or_else(|| flags.path.join(STATE)),
                is_project: false,
                problem: flags.state_dir.is_none().then_some(problem),
            },
        }
    }

    /// Notes that a new result is being made, so that no gate passes on the last one if that fails or is killed.
    pub(super) fn begin_run(&self) -> Result<()> {
        let marker = self.state_dir.join(UNFINISHED);
        if Report::is_stored(&self.state_dir) { fs::write(&marker, "").at("write", &marker) } else { Ok(()) }
    }

    /// Stores `report` as the last run, which is what [`Self::begin_run`] waits for.
    pub(super) fn finish_run(&self, report: &Report) -> Result<()> {
        report.store(&self.state_dir)?;
        // Shards that share the folder race to remove it, and one that stays only fails a gate.
        let _ = fs::remove_file(self.state_dir.join(UNFINISHED));
        Ok(())
    }

    /// Why the stored `report` does not speak for the project as it is now, if it does not.
    pub(super) fn outdates(&self, report: &Report) -> Option<String> {
        let state_dir = self.state_dir.canonicalize().unwrap_or_else(|_| self.state_dir.clone());
        if state_dir.join(UNFINISHED).exists() {
            Some("the latest run did not finish, and this result is of an earlier one".to_owned())
        } else if let Some(file) = self.is_project.then(|| report.changed_file(&self.root, &state_dir)).flatten() {
            Some(format!("the result is not of the project as it is now: {file} differs"))
        } else {
            report.is_recheck().then(|| "only a few chosen mutants have run on these files".to_owned())
        }
    }

    pub(super) fn last_run(&self) -> Result<Report> {
        self.last_run_or("Run `mutility run` first, or name the --state-dir that it used.")
    }

    /// The last run, or an error with this `remedy`.
    pub(super) fn last_run_or(&self, remedy: &str) -> Result<Report> {
        let stored =
            if self.problem.is_some() && !self.state_dir.is_dir() { None } else { Report::load(&self.state_dir)? };
        stored.ok_or_else(|| {
            let cause = format!("there is no stored run in {}", self.state_dir.display());
            self.problem.clone().unwrap_or_else(|| Error::input(cause, remedy))
        })
    }
}
