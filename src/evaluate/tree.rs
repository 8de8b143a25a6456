//! One decision tree, as a rival to the ensembles. Only this file names the library that grows it.

use std::collections::BTreeMap;

use linfa::prelude::{Dataset, Fit};
use linfa_trees::DecisionTree;
use ndarray::{Array1, ArrayView2, Axis};

use crate::model::Examples;
use crate::{Error, Result};

/// Scores a mutant by the mean label in its leaf.
pub(super) struct Tree {
    tree: DecisionTree<f32, bool>,
    /// The columns that it was given.
    columns: Vec<usize>,
    /// The sum of the labels in each leaf, and their number.
    leaves: BTreeMap<u64, (f32, f32)>,
}

impl Tree {
    pub(super) fn fit(examples: &Examples, columns: Vec<usize>, depth: usize) -> Result<Self> {
        let shape = (examples.labels.len(), crate::features::names().len());
        let rows = ArrayView2::from_shape(shape, &examples.values).map_err(Error::internal)?;
        let labels = Array1::from_iter(examples.labels.iter().map(|&label| label > 0.0));
        // The library merges leaves that have the same majority, so the rare label is made as heavy as the other. It
        // breaks a tie between the two at random, so they are kept from being exactly as heavy.
        let positives = labels.iter().filter(|&&label| label).count().max(1) as f32;
        let heavy = (labels.len() as f32 / positives - 1.0).max(1.0) * 1.001_237;
        let weights = labels.mapv(|label| if label { heavy } else { 1.0 });
        let dataset = Dataset::new(rows.select(Axis(1), &columns), labels).with_weights(weights);
        let tree = DecisionTree::params().max_depth(Some(depth)).min_weight_leaf(20.0).fit(&dataset);
        let mut tree = Self { tree: tree.map_err(Error::internal)?, columns, leaves: BTreeMap::new() };
        for (row, label) in examples.values.chunks_exact(shape.1).zip(&examples.labels) {
            let leaf = tree.leaf(row);
            let (sum, count) = tree.leaves.entry(leaf).or_default();
            (*sum, *count) = (*sum + label, *count + 1.0);
        }
        Ok(tree)
    }

    /// The way to the leaf of `row`, with a bit for each turn.
    fn leaf(&self, row: &[f32]) -> u64 {
        let (mut node, mut way) = (self.tree.root_node(), 1);
        loop {
            let (feature, threshold, _) = node.split();
            let right = !node.is_leaf() && row[self.columns[feature]] > threshold;
            let Some(child) = node.children()[usize::from(right)] else { return way };
            (node, way) = (child, 2 * way + u64::from(right));
        }
    }

    pub(super) fn score(&self, row: &[f32]) -> f32 {
        self.leaves.get(&self.leaf(row)).map_or(0.0, |(sum, count)| sum / count)
    }
}
