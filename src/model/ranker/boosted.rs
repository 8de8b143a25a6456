//! LambdaRank with boosted trees.

use hessboost::config::Monotone;
use hessboost::objective::LambdaRank;
use hessboost::prelude::{DMatrix, ModelFormat, Objective, TrainingParams, TreeMethod};

use super::{Prior, Query};
use crate::model::trees::Ensemble;
use crate::{Error, Result};

const TREES: usize = 100;

/// Fits trees to the columns of `prior`. They are far smaller than TraPT's, which had hundreds of faults.
pub(super) fn fit(queries: &[&Query], prior: &Prior) -> Result<Ensemble> {
    let (width, slope) = (prior.weights.len(), if prior.monotone { Monotone::Increasing } else { Monotone::None });
    let rows = || queries.iter().flat_map(|query| &query.rows);
    let values = rows().map(|row| &row[..width]).collect::<Vec<_>>().concat();
    let labels: Vec<f32> = queries.iter().flat_map(|query| &query.faulty).map(|&it| u8::from(it).into()).collect();
    let sizes: Vec<usize> = queries.iter().map(|query| query.rows.len()).collect();
    let train = || {
        let matrix = DMatrix::from_dense_vec(values, labels.len(), width)?.with_labels(&labels)?;
        let parameters = TrainingParams::builder()
            .objective(Objective::RankNdcg(LambdaRank::default()))
            .tree_method(TreeMethod::Hist)
            .max_bin(16)
            .max_depth(3)
            .eta(0.1)
            .min_child_weight(0.1)
            .colsample_bytree(0.5)
            .monotone_constraints(vec![slope; width])
            .build()?;
        let trees = hessboost::prelude::train(&parameters, &matrix.with_group_sizes(&sizes)?, TREES)?;
        trees.encode(ModelFormat::XgboostJson)
    };
    let json = train().map_err(|error| Error::internal(format_args!("the boosted ranker failed: {error}")))?;
    Ensemble::from_json(&String::from_utf8_lossy(&json), (0..width).collect()).map_err(Error::internal)
}
