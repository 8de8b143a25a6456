//! One ensemble of boosted trees. Only this file and `ranker/boosted.rs` name the boosting library.

use std::collections::BTreeSet;
use std::fmt::Display;

use hessboost::prelude::{BoostedModel, DMatrix, ModelFormat, Objective, RegLoss, Trainer, TrainingParams, TreeMethod};
use serde_json::Value;

use super::Examples;
use crate::{Error, Result};

/// How large an ensemble grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growth {
    pub trees: usize,
    pub depth: usize,
    pub learning_rate: f64,
    /// Rows of one class are far from independent, so a leaf must draw on at least this many classes.
    pub classes_per_leaf: usize,
}

/// Trees that predict the log-odds of one label.
#[derive(Clone, Debug)]
pub(crate) struct Ensemble {
    trees: BoostedModel,
    /// For each feature of the trees, its column in this build.
    columns: Vec<usize>,
}

impl Ensemble {
    /// Fits stochastic gradient-boosted trees to rows of `width` columns.
    pub(crate) fn fit(examples: Examples, width: usize, growth: Growth) -> Result<Self> {
        Self::grow(None, examples, width, growth)
    }

    /// These trees, followed by more that are fitted to what these get wrong.
    pub(crate) fn extended(&self, examples: Examples, width: usize, growth: Growth) -> Result<Self> {
        Self::grow(Some(&self.over((0..width).collect())?.trees), examples, width, growth)
    }

    fn grow(start: Option<&BoostedModel>, examples: Examples, width: usize, growth: Growth) -> Result<Self> {
        let Examples { values, labels, classes, levels } = examples;
        let mut matrix = DMatrix::from_dense_vec(values, labels.len(), width)
            .and_then(|matrix| matrix.with_labels(&labels)?.with_split_groups(&classes))
            .map_err(failed)?;
        let mut parameters = TrainingParams::builder();
        if let Some(levels) = levels {
            matrix = (matrix.with_base_margin(&levels.margins))
                .and_then(|matrix| matrix.with_weights(&levels.weights))
                .map_err(failed)?;
            parameters = parameters.base_score(levels.overall);
        }
        let parameters = parameters
            .objective(Objective::RegLogistic(RegLoss::default()))
            .tree_method(TreeMethod::Hist)
            .max_bin(32)
            .max_depth(growth.depth)
            .eta(growth.learning_rate)
            .min_child_groups(growth.classes_per_leaf)
            .min_child_weight(5.0)
            .lambda(20.0)
            .subsample(0.7)
            .colsample_bytree(0.5)
            .build()
            .map_err(failed)?;
        let mut trainer = Trainer::new(&parameters, &matrix, growth.trees);
        if let Some(start) = start {
            trainer = trainer.init_model(start);
        }
        let trees = trainer.train().map_err(failed)?.model;
        Self { trees, columns: (0..width).collect() }.narrowed()
    }

    /// The same trees over only the features they test, so that a model file needs no others.
    fn narrowed(&self) -> Result<Self> {
        let nodes = self.trees.trees().iter().flat_map(|tree| tree.nodes());
        let tested: BTreeSet<u32> = nodes.filter(|node| !node.is_leaf()).map(|node| node.split_feature).collect();
        // The format has no room for trees without any feature.
        let kept: Vec<u32> = if tested.is_empty() { vec![0] } else { tested.into_iter().collect() };
        self.over(kept.iter().map(|&feature| self.columns[feature as usize]).collect())
    }

    /// The same trees with these columns as their features, which must include all that they test.
    fn over(&self, columns: Vec<usize>) -> Result<Self> {
        // Leaves name a feature that they do not test.
        let renumbered: Vec<usize> =
            self.columns.iter().map(|old| columns.iter().position(|new| new == old).unwrap_or(0)).collect();
        let mut document = self.document()?;
        let count = Value::from(columns.len().to_string());
        let learner = &mut document["learner"];
        learner["learner_model_param"]["num_feature"] = count.clone();
        for tree in learner["gradient_booster"]["model"]["trees"].as_array_mut().into_iter().flatten() {
            tree["tree_param"]["num_feature"] = count.clone();
            for feature in tree["split_indices"].as_array_mut().into_iter().flatten() {
                *feature = feature.as_u64().and_then(|old| renumbered.get(old as usize)).map_or(0, |&new| new).into();
            }
        }
        Self::from_json(&document.to_string(), columns).map_err(failed)
    }

    fn document(&self) -> Result<Value> {
        serde_json::from_slice(&self.trees.encode(ModelFormat::XgboostJson).map_err(failed)?).map_err(failed)
    }

    /// The trees as XGBoost JSON, on one line.
    pub(crate) fn to_json(&self) -> Result<String> {
        Ok(self.document()?.to_string())
    }

    /// Reads XGBoost JSON whose features are the given columns of this build, or says what is wrong with it.
    pub(crate) fn from_json(json: &str, columns: Vec<usize>) -> Result<Self, String> {
        let trees = BoostedModel::decode(json, ModelFormat::XgboostJson).map_err(|error| error.to_string())?;
        if trees.n_features() != columns.len() || trees.n_outputs() != 1 {
            return Err("its trees do not fit its list of features".to_owned());
        }
        Ok(Self { trees, columns })
    }

    /// The columns of this build that the trees read.
    pub(crate) fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// The log-odds for each of `rows`.
    pub(crate) fn margins<'a>(&self, mut rows: impl ExactSizeIterator<Item = &'a [f32]>) -> Result<Vec<f32>> {
        // A block this size stays in the cache.
        const BLOCK: usize = 256;
        let mut margins = Vec::with_capacity(rows.len());
        let mut block = Vec::with_capacity(BLOCK.min(rows.len()) * self.columns.len());
        while rows.len() > 0 {
            block.clear();
            for row in rows.by_ref().take(BLOCK) {
                block.extend(self.columns.iter().map(|&column| row[column]));
            }
            margins.extend_from_slice(self.trees.predict_margin_rows(&block, ..).map_err(failed)?.as_slice());
        }
        Ok(margins)
    }

    /// The SHAP value of each of [`Self::columns`], and the log-odds of an average mutant. They add up to the margin.
    pub(crate) fn contributions(&self, row: &[f32]) -> Result<(Vec<f32>, f32)> {
        let values = self.columns.iter().map(|&column| row[column]).collect();
        let matrix = DMatrix::from_dense_vec(values, 1, self.columns.len()).map_err(failed)?;
        let mut shares = self.trees.predict_contribs(&matrix, ..).map_err(failed)?.into_vec();
        let average = shares.pop().unwrap_or_default();
        Ok((shares, average))
    }
}

fn failed(error: impl Display) -> Error {
    Error::internal(format_args!("the boosted trees failed: {error}"))
}
