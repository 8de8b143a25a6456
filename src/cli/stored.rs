//! Where a project's last run is kept, for the commands that work without its sources.

use std::path::PathBuf;

use super::flags::ProjectFlags;
use crate::report::Report;
use crate::{Error, Result, project};

/// The state folder where there is no project.
const STATE: &str = ".mutility";

pub(super) struct Home {
    pub(super) root: PathBuf,
    pub(super) state_dir: PathBuf,
    /// Why `root` is no project, if it is none.
    problem: Option<Error>,
}

impl Home {
    /// A stored run has its own copy of the sources, so any folder will do.
    pub(super) fn find(flags: &ProjectFlags) -> Self {
        match project::locate(&flags.path, &flags.build_options()) {
            Ok(layout) => {
                let state_dir = flags.state_dir.clone().unwrap_or(layout.state_dir);
                Self { root: layout.root, state_dir, problem: None }
            }
            Err(problem) => Self {
                root: flags.path.clone(),
                state_dir: flags.state_dir.clone().unwrap_or_else(|| flags.path.join(STATE)),
                problem: flags.state_dir.is_none().then_some(problem),
            },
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
