//! Learning to rank the places of a failure: a linear RankSVM, or boosted LambdaRank.

mod boosted;
mod file;
mod linear;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

pub(crate) use file::Rankers;

use super::trees::Ensemble;
use crate::Result;

/// The places of one failure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    /// The features of each.
    pub rows: Vec<Vec<f32>>,
    /// Whether each is at fault.
    pub faulty: Vec<bool>,
}

impl Query {
    /// Whether it has a faulty place and a correct one.
    pub(crate) fn teaches(&self) -> bool {
        self.faulty.contains(&true) && self.faulty.contains(&false)
    }
}

/// What a ranker knows of the first columns before it learns.
#[derive(Clone, Debug)]
pub(crate) struct Prior {
    /// The weights that a linear ranker starts from, and is drawn back to. Trees keep those that no fault tests.
    pub weights: Vec<f32>,
    /// How freely it moves each.
    pub freedoms: Vec<f32>,
    /// Whether a higher value may never lower a score.
    pub monotone: bool,
}

impl Prior {
    /// Nothing, of so many columns.
    pub(crate) fn none(width: usize) -> Self {
        Self { weights: vec![0.0; width], freedoms: vec![1.0; width], monotone: false }
    }

    /// The weights of the columns that tell no two places apart in any of `queries`.
    fn untested_by(&self, queries: &[&Query]) -> Vec<(usize, f32)> {
        let varies = |at: usize| queries.iter().any(|it| it.rows.iter().any(|row| row[at] != it.rows[0][at]));
        self.weights.iter().copied().enumerate().filter(|&(at, weight)| weight != 0.0 && !varies(at)).collect()
    }
}

/// A way of learning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Learner {
    /// With this cost of a fault whose pairs are all out of order.
    RankSvm(f32),
    LambdaRank,
}

impl Display for Learner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RankSvm(cost) => write!(f, "RankSVM, C = {cost}"),
            Self::LambdaRank => f.write_str("LambdaRank"),
        }
    }
}

/// Scores places so that the faulty ones come first.
#[derive(Debug)]
pub(crate) struct Ranker(Form);

#[derive(Debug)]
enum Form {
    /// Columns with their weights.
    Linear(Vec<(usize, f32)>),
    /// Trees, and the weights of the columns that they had no chance to learn.
    Boosted(Box<Ensemble>, Vec<(usize, f32)>),
}

impl Ranker {
    /// Learns from the columns that `prior` has.
    pub(crate) fn fit(learner: Learner, queries: &[&Query], prior: &Prior) -> Result<Self> {
        let queries: Vec<&Query> = queries.iter().copied().filter(|query| query.teaches()).collect();
        let linear = |weights: Vec<f32>| Form::Linear(weights.into_iter().enumerate().collect());
        Ok(Self(match learner {
            _ if queries.is_empty() => linear(prior.weights.clone()),
            Learner::RankSvm(cost) => linear(linear::fit(&queries, prior, cost)),
            Learner::LambdaRank => Form::Boosted(Box::new(boosted::fit(&queries, prior)?), prior.untested_by(&queries)),
        }))
    }

    /// A score for each row; the higher, the likelier at fault.
    pub(crate) fn scores(&self, rows: &[Vec<f32>]) -> Result<Vec<f64>> {
        let (margins, weights) = match &self.0 {
            Form::Linear(weights) => (vec![0.0; rows.len()], weights),
            Form::Boosted(trees, weights) => (trees.margins(rows.iter().map(Vec::as_slice))?, weights),
        };
        let linear = |row: &[f32]| weights.iter().map(|&(at, weight)| f64::from(row[at] * weight)).sum::<f64>();
        Ok(rows.iter().zip(margins).map(|(row, margin)| f64::from(margin) + linear(row)).collect())
    }
}
