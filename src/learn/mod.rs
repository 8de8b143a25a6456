//! Mutation operators from bug fixes, after Oh et al.'s ASTRAMUT.
//!
//! Each pair is parsed and differenced, and the difference is cut into edits at every level of the tree. Edits are
//! made canonical and clustered by anti-unification. What the elimination rules leave is ranked. Edits are kept in
//! the direction of a mutant, from fixed to buggy, all the way.

mod canonical;
mod cluster;
mod diff;
mod eliminate;
mod fragment;
mod git;
mod pairs;
mod select;
#[cfg(test)]
mod tests;
mod unify;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use eliminate::Rule;
pub(crate) use git::{FIX_MESSAGE, history};
pub use pairs::{Pair, Rows};

use crate::mutate::Pattern;
use crate::mutate::patterns::edit::Edit;

/// So many pairs are cut at once. Most edits are repeats, so those of all pairs are never held together.
const BATCH: usize = 2048;

/// How to learn.
#[derive(Clone, Debug)]
pub struct Options {
    /// Patterns that fewer fixes show are left out.
    pub min_support: u32,
    /// Keep only so many patterns.
    pub top: Option<usize>,
    /// Make a variable of every name that is not the JDK's, so that the patterns fit any project.
    pub portable: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { min_support: 1, top: None, portable: false }
    }
}

/// What was learned, and what became of the rest.
#[derive(Clone, Debug, Default)]
pub struct Lesson {
    /// Best first.
    pub patterns: Vec<Pattern>,
    /// Pairs that repeat an earlier one. They add no support.
    pub repeated: usize,
    /// Pairs that do not parse, even when completed.
    pub unparsable: usize,
    /// The different edits in the other pairs.
    pub edits: usize,
    /// How many edits and clusters each rule dropped.
    pub eliminated: BTreeMap<Rule, usize>,
}

/// Learns patterns from `pairs`. The result does not depend on the number of threads.
pub fn learn(pairs: &[Pair], options: &Options) -> Lesson {
    let mut seen = FxHashSet::default();
    let distinct: Vec<&Pair> = pairs.iter().filter(|pair| seen.insert(*pair)).collect();
    let mut lesson = Lesson { repeated: pairs.len() - distinct.len(), ..Lesson::default() };
    let mut shown_by: FxHashMap<Edit, FxHashSet<u32>> = FxHashMap::default();
    for (first, batch) in (0..).step_by(BATCH).zip(distinct.chunks(BATCH)) {
        let cuts: Vec<_> = batch.par_iter().map(|pair| edits(pair, options)).collect();
        for (pair, edits) in (first..).zip(cuts) {
            lesson.unparsable += usize::from(edits.is_none());
            edits.into_iter().flatten().for_each(|edit| _ = shown_by.entry(edit).or_default().insert(pair));
        }
    }
    lesson.edits = shown_by.len();
    let mut survives = |edit: &Edit, support| {
        eliminate::reason(edit, support).inspect(|rule| *lesson.eliminated.entry(*rule).or_default() += 1).is_none()
    };
    // The rules that ask about support must wait for the clusters. No merge could save an edit from the others.
    shown_by.retain(|edit, _| survives(edit, u32::MAX));
    let mut clusters = cluster::hierarchy(shown_by);
    clusters.retain(|(edit, support)| survives(edit, *support) && *support >= options.min_support);
    lesson.patterns = select::ranked(clusters, options.top.unwrap_or(usize::MAX));
    lesson
}

fn edits(pair: &Pair, options: &Options) -> Option<Vec<Edit>> {
    let [fixed, buggy] = fragment::parse(pair)?;
    Some(diff::edits(&fixed, &buggy).iter().map(|edit| canonical::of(edit, options.portable)).collect())
}
