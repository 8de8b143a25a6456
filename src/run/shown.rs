//! Foresees which survivors a report will show first, before the run is over.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Plan;
use crate::Result;
use crate::java::Tree;
use crate::model::Target;
use crate::mutate::{self, Surroundings};
use crate::rank::{self, Undetected};
use crate::select::{self, Survivor};

/// As many gaps as the text report shows by default.
const SHOWN: usize = 10;

impl Plan {
    /// Picks the first survivor of each of the first gaps, among jobs that are the mutants at the sorted `positions`.
    /// Those that are accepted, or that survived before a diff too, are not shown.
    pub(super) fn shown_first(&self, positions: &[usize]) -> Result<impl Fn(&BTreeSet<usize>) -> Vec<usize> + Sync> {
        let all = positions.iter().map(|&position| Undetected { position, covered: true });
        let mut scored = rank::scored(&self.ranking, &self.model, [Target::Survivor], all)?;
        scored.sort_unstable_by_key(|&(position, _)| position);
        let (spreading, trees) = (self.model.policy().survivor_spreading, Mutex::new(FxHashMap::default()));
        Ok(move |jobs: &BTreeSet<usize>| {
            let (jobs, survivors): (Vec<usize>, Vec<Survivor>) =
                jobs.iter().map(|&job| (job, scored[job].1[0])).unzip();
            let order = select::priority_order(&survivors, spreading, self.ranking.seed).into_iter().map(|at| jobs[at]);
            let shown = order.filter_map(|job| {
                let (position, trees) = (scored[job].0, &mut *trees.lock());
                let (ranked, is_old) = (
                    &self.ranking.mutants[position],
                    self.status_before(position).is_some_and(|it| it.is_undetected()),
                );
                let source = Some(&self.ranking.sources[ranked.file])
                    .filter(|_| !is_old && !self.accepted.contains(&ranked.mutant.id))?;
                let root = trees.entry(ranked.file).or_insert_with(|| Tree::parse(source).ok()).as_ref()?.root(source);
                Some((job, (ranked.file, Surroundings::of(root, ranked.mutant.span, &ranked.mutant.replacement))))
            });
            let (jobs, surroundings): (Vec<usize>, Vec<_>) = shown.unzip();
            let firsts = mutate::gaps(&surroundings).into_iter().enumerate().filter(|(own, first)| own == first);
            firsts.take(SHOWN).map(|(at, _)| jobs[at]).collect()
        })
    }
}
