//! Hierarchical agglomerative clustering of edits, in which each merge is an anti-unification.
//!
//! Comparing all pairs would take quadratic time. Two edits can only merge into a usable operator if their buggy
//! sides add the same code and take the rest from the same places, so edits are first grouped by that. Within a
//! group they are sorted, which puts similar ones side by side, and only neighbours are compared.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::eliminate;
use super::unify::{anti_unify, is_unmodified};
use crate::java::Kind;
use crate::mutate::patterns::Term;
use crate::mutate::patterns::edit::{Edit, number};

/// An edit, with the pairs that show it.
type Cluster = (Edit, FxHashSet<u32>);

/// Every node of the dendrograms over `edits`, with its support, in no particular order.
pub(super) fn hierarchy(edits: FxHashMap<Edit, FxHashSet<u32>>) -> Vec<(Edit, u32)> {
    let mut groups: FxHashMap<Edit, Vec<Cluster>> = FxHashMap::default();
    for cluster in edits {
        groups.entry(outline(&cluster.0)).or_default().push(cluster);
    }
    groups.into_par_iter().flat_map_iter(|(_, group)| agglomerate(group)).collect()
}

/// What edits must share in order to merge. It is a key, and need not be valid Java.
pub(super) fn outline(edit: &Edit) -> Edit {
    let mut carried = Vec::new();
    let buggy = edit.buggy.replaced(&mut |term| {
        let is_carried = is_unmodified(term, &edit.fixed) || matches!(term, Term::Rest(_));
        is_carried.then(|| Term::Hole(number(&mut carried, term.bare().clone())))
    });
    let tops = if edit.fixed.is(Kind::Program) { edit.fixed.parts() } else { &[] };
    let is_root = |term: &Term| *term == edit.fixed || tops.iter().any(|top| top == term || top.bare() == term);
    let fixed = edit.fixed.replaced(&mut |term| match carried.iter().position(|known| known == term.bare()) {
        Some(position) => Some(Term::Hole(position as u32)),
        None if is_root(term) || matches!(term.kind(), Some(Kind::Token | Kind::Modifier)) => None,
        // What a mutant drops can be anything.
        None => (!term.any(&mut |part| carried.contains(part))).then_some(Term::Rest(0)),
    });
    Edit { target: edit.target, fixed, buggy }
}

/// Merges the two neighbours that lose the least detail, until no merge gives an operator.
fn agglomerate(mut group: Vec<Cluster>) -> Vec<(Edit, u32)> {
    group.sort_by(|a, b| a.0.cmp(&b.0));
    let node = |(edit, pairs): &Cluster| (edit.clone(), pairs.len() as u32);
    let mut nodes: Vec<(Edit, u32)> = group.iter().map(node).collect();
    let mut row = ClusterList::new(group);
    let mut merges: BinaryHeap<Merge> = (0..nodes.len()).filter_map(|left| row.merge_after(left)).collect();
    while let Some(merge) = merges.pop() {
        let left = merge.left.0;
        if let Some(merged) = row.apply(merge) {
            nodes.push(node(merged));
            merges.extend(row.before[left].into_iter().chain([left]).filter_map(|left| row.merge_after(left)));
        }
    }
    nodes
}

/// A merge that could be made. The greatest is the one that keeps the most nodes that are not variables.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merge {
    detail: usize,
    left: Reverse<usize>,
    right: usize,
    /// How often each of the two had changed when this was worked out.
    versions: [u32; 2],
    edit: Edit,
}

/// The clusters of one group, as a linked list in sorted order.
struct ClusterList {
    clusters: Vec<Cluster>,
    before: Vec<Option<usize>>,
    after: Vec<Option<usize>>,
    versions: Vec<u32>,
}

impl ClusterList {
    fn new(clusters: Vec<Cluster>) -> Self {
        let count = clusters.len();
        Self {
            clusters,
            before: (0..count).map(|at| at.checked_sub(1)).collect(),
            after: (1..=count).map(|next| (next < count).then_some(next)).collect(),
            versions: vec![0; count],
        }
    }

    fn merge_after(&self, left: usize) -> Option<Merge> {
        let right = self.after[left]?;
        let edit = anti_unify(&self.clusters[left].0, &self.clusters[right].0)?;
        let mut detail = 0;
        for side in [&edit.fixed, &edit.buggy] {
            side.each(&mut |part| detail += usize::from(part.kind().is_some()));
        }
        let versions = [self.versions[left], self.versions[right]];
        eliminate::reason(&edit, u32::MAX).is_none().then_some(Merge {
            detail,
            left: Reverse(left),
            right,
            versions,
            edit,
        })
    }

    /// `None` if one of the two has been merged with another since.
    fn apply(&mut self, Merge { left: Reverse(left), right, versions, edit, .. }: Merge) -> Option<&Cluster> {
        if versions != [self.versions[left], self.versions[right]] {
            return None;
        }
        let mut sets = [left, right].map(|at| std::mem::take(&mut self.clusters[at].1));
        sets.sort_by_key(FxHashSet::len);
        let [smaller, mut pairs] = sets;
        pairs.extend(smaller);
        self.clusters[left] = (edit, pairs);
        self.after[left] = self.after[right];
        if let Some(next) = self.after[left] {
            self.before[next] = Some(left);
        }
        self.versions[left] += 1;
        self.versions[right] += 1;
        Some(&self.clusters[left])
    }
}
