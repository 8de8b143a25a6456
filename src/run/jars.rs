//! Adds the mutants that need types from the project's jars, which only a build can name.

use std::sync::Arc;

use super::Plan;
use super::comparing::Observers;
use super::ranking::Ranked;
use crate::java::Libraries;
use crate::project::Project;
use crate::{Result, execute};

impl Plan {
    /// Builds the project and ranks it again, unless no mutant is to run. With a diff, [`Self::follow_change`] does that.
    ///
    /// Stopping early is no error, and leaves the plan as it is.
    pub(crate) fn read_jars(&mut self, options: &execute::Options, observers: Observers<'_>) -> Result<()> {
        // The result is about the files as they are before any build.
        self.inputs();
        // Shards must agree on the ranking, so one that has no mutant yet reads the jars too.
        let is_needed = self.ranking.mutants.iter().any(|ranked| ranked.selected || ranked.other_shard);
        let stop = self.within_deadline(options).stop;
        if self.built.get().is_some() || self.change.is_some() || !is_needed || stop.reason().is_some() {
            return Ok(());
        }
        (observers.phase)(&self.build_phase());
        match self.build_project(&stop, &|text| (observers.event)(execute::Event::Warning(text))) {
            // The mutants to recheck have been found.
            Ok(_) if self.extent.recheck => Ok(()),
            Ok((project, _)) => self.ranked_with_jars(&project).map(|ranked| self.adopt(ranked)),
            Err(error) if super::why_stopped(&error, &stop).is_some() => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// `None` if the main code has no jars.
    pub(super) fn ranked_with_jars(&self, project: &Project) -> Result<Option<Ranked>> {
        let libraries = libraries(project);
        if libraries.is_empty() {
            return Ok(None);
        }
        let sources = self.ranking.features.modules().iter().cloned().zip(self.ranking.sources.iter().cloned());
        let change = self.change.as_ref().map(|planned| Arc::clone(&planned.change));
        let (context, history) = (self.layout.read_context(), self.ranking.history.clone());
        let options = self.mutating.options(&self.model, &context, self.selection);
        self.mutating.rank(&self.layout, sources.collect(), &options, change, history, &libraries).map(Some)
    }

    /// Takes the result of [`Self::ranked_with_jars`].
    pub(super) fn adopt(&mut self, ranked: Option<Ranked>) {
        self.has_read_jars = true;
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
