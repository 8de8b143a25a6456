//! Adds the mutants that need types from the project's jars, which only a build can name.

use std::sync::Arc;

use super::Plan;
use super::comparing::Observers;
use super::ranking::Ranked;
use crate::java::Libraries;
use crate::project::Project;
use crate::{Result, execute};

/// Whether a plan has the types in the project's jars.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jars {
    Unread,
    Read,
    /// The build has failed.
    Unknown,
}

impl Plan {
    /// Builds the project and ranks it again. A diff that needs its base leaves that to [`Self::follow_change`].
    ///
    /// Stopping early is no error, and leaves the plan as it is.
    pub(crate) fn read_jars(&mut self, options: &execute::Options, observers: Observers<'_>) -> Result<()> {
        // The result is about the files as they are before any build.
        self.inputs();
        let has_work = self.ranking.mutants.iter().any(|ranked| ranked.selected || ranked.other_shard);
        let is_needed = match &self.change {
            Some(change) => change.reaches_further() && !change.may_matter(),
            None => !self.extent.all_excluded,
        };
        let stop = self.within_deadline(options).stop;
        if !is_needed || self.jars != Jars::Unread || stop.reason().is_some() {
            return Ok(());
        }
        (observers.phase)(&self.build_phase());
        let warn = |text| (observers.event)(execute::Event::Warning(text));
        match self.build_project(&stop, &warn) {
            Ok((project, _)) => self.ranked_with_jars(&project).map(|ranked| self.adopt(ranked))?,
            Err(error) if super::why_stopped(&error, &stop).is_some() => {}
            Err(error) if has_work => return Err(error),
            // A project with nothing to run need not have tests.
            Err(error) => {
                self.jars = Jars::Unknown;
                warn(format!("any mutants that need types from jars are left out, as {}", error.cause()));
            }
        }
        Ok(())
    }

    /// `None` if the main code has no jars, or the plan has their types already.
    pub(super) fn ranked_with_jars(&self, project: &Project) -> Result<Option<Ranked>> {
        let Some(libraries) = (self.jars != Jars::Read).then(|| libraries(project)).filter(|it| !it.is_empty()) else {
            return Ok(None);
        };
        let sources = self.ranking.features.modules().iter().cloned().zip(self.ranking.sources.iter().cloned());
        let change = self.change.as_ref().map(|planned| Arc::clone(&planned.change));
        let (context, history) = (self.layout.read_context(), self.ranking.history.clone());
        let options = self.mutating.options(&self.model, &context, self.selection);
        self.mutating.rank(&self.layout, sources.collect(), &options, change, history, &libraries).map(Some)
    }

    /// Takes the result of [`Self::ranked_with_jars`].
    pub(super) fn adopt(&mut self, ranked: Option<Ranked>) {
        self.jars = Jars::Read;
        if let Some((ranking, change)) = ranked {
            self.ranking = crate::rank::Ranking { warnings: std::mem::take(&mut self.ranking.warnings), ..ranking };
            self.extent.diff = change.as_ref().map(|change| change.kind());
            self.change = change;
            self.take_displaced();
        }
    }
}

/// What the main code of any module is compiled against.
pub(super) fn libraries(project: &Project) -> Libraries {
    let mut jars = Vec::new();
    for entry in project.modules.iter().flat_map(|module| &module.main).flat_map(|main| &main.classpath) {
        if !jars.contains(entry) && entry.is_file() {
            jars.push(entry.clone());
        }
    }
    Libraries::new(jars)
}
