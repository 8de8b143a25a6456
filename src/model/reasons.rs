//! Why a mutant has its score, from the SHAP values of the trees.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Model;
use super::policy::log_probability;
use crate::{Result, features};

/// One feature's part in a mutant's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The feature's name. All the columns of a one-hot feature count together.
    pub feature: &'static str,
    /// What the feature says about this mutant, in plain words. Features that tell of one thing have the same words.
    pub description: String,
    /// What it multiplies the score by, against an average mutant: above 1 raises it, below 1 lowers it.
    pub factor: f32,
}

impl Model {
    /// What raised or lowered the score of the mutant with these features, strongest first.
    pub fn reasons(&self, row: &[f32]) -> Result<Vec<Reason>> {
        let effects = self.effects(row)?;
        let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for column in 0..effects.len() {
            groups.entry(features::group(column)).or_default().push(column);
        }
        let mut reasons: Vec<(f32, Reason)> = (groups.into_iter())
            .filter_map(|(feature, columns)| {
                let effect: f32 = columns.iter().map(|&column| effects[column]).sum();
                let reason =
                    || Reason { feature, description: features::describe(columns[0], row), factor: effect.exp() };
                (effect != 0.0).then(|| (effect.abs(), reason()))
            })
            .collect();
        reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(reasons.into_iter().map(|(_, reason)| reason).collect())
    }

    /// What each column adds to the logarithm of the score.
    pub(super) fn effects(&self, row: &[f32]) -> Result<Vec<f32>> {
        let mut effects = vec![0.0; row.len()];
        for (target, power) in self.policy.blend.terms() {
            let ensemble = self.predictor.ensemble(target);
            let (shares, average) = ensemble.contributions(row)?;
            // SHAP values are in log-odds. The slope between the average and this mutant carries them over to
            // log-probabilities with their sum intact.
            let step = match shares.iter().sum::<f32>() {
                sum if sum.abs() < 1e-3 => 1e-3,
                sum => sum,
            };
            let slope = (log_probability(average + step) - log_probability(average)) / step;
            for (&column, share) in ensemble.columns().iter().zip(shares) {
                effects[column] += power * slope * share;
            }
        }
        Ok(effects)
    }
}
