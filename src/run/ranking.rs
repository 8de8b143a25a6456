//! Ranks a plan's mutants: at first from the sources alone, and again once the build has named its jars.

use std::sync::Arc;

use super::change::PlannedChange;
use crate::history::History;
use crate::java::{Libraries, SourceFile};
use crate::model::Model;
use crate::project::{Change, Layout};
use crate::rank::{self, Narrowing, RankOptions, Ranking, Suppressions};
use crate::select::Selection;
use crate::{Result, mutate};

/// A ranking, and what it knows of its diff if it has one.
pub(super) type Ranked = (Ranking, Option<PlannedChange>);

/// The options that say which mutants there are. Each means what it does in [`super::PlanOptions`].
pub(super) struct Mutating {
    pub config: mutate::Config,
    pub seed: u64,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub suppressions: Suppressions,
}

impl Mutating {
    pub(super) fn options<'a>(
        &'a self,
        model: &'a Model,
        context: &'a [SourceFile],
        selection: Selection,
    ) -> RankOptions<'a> {
        let Self { config, seed, include, exclude, .. } = self;
        RankOptions { config, model, context, seed: *seed, include, exclude, selection }
    }

    pub(super) fn rank(
        &self,
        layout: &Layout,
        sources: Vec<(String, SourceFile)>,
        options: &RankOptions,
        change: Option<Arc<Change>>,
        history: Option<Arc<History>>,
        libraries: &Libraries,
    ) -> Result<Ranked> {
        let suppressions = &self.suppressions;
        match change {
            Some(change) => PlannedChange::rank(change, layout, sources, options, suppressions, history, libraries)
                .map(|(ranking, change)| (ranking, Some(change))),
            None => rank::rank_within(sources, options, Narrowing { suppressions, changed: None }, history, libraries)
                .map(|ranking| (ranking, None)),
        }
    }
}
