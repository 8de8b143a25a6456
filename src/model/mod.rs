//! Boosted trees that predict what a mutant is worth from its static features, a regression that predicts the risk of
//! its method, and the file that holds them.

mod examples;
mod expectations;
mod file;
mod logistic;
mod policy;
mod ranker;
mod reasons;
mod risk;
mod stamp;
#[cfg(test)]
pub(crate) mod tests;
mod trees;
mod validation;

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use examples::Examples;
pub use expectations::{Basis, Expectation, Expectations};
pub(crate) use logistic::Linear;
pub(crate) use policy::{Blend, Policy, Reference, Returns, Spreading};
pub(crate) use ranker::{Learner, Prior, Query, Ranker, Rankers};
pub use reasons::Reason;
pub(crate) use risk::{RiskExamples, RiskModel, StoredRisk};
pub(crate) use trees::{Ensemble, Growth};
pub(crate) use validation::{auc, class_folds, median};

use crate::error::IoContext;
use crate::features::{self, Profile};
use crate::{Error, Result};

/// What one of a model's four ensembles predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The chance that a test which kills the mutant also reveals a real fault.
    Fault,
    /// The chance that no other mutant is strictly harder to kill, if tests reach it.
    Dominator,
    /// The chance that some test kills it, if tests reach it.
    Killable,
    /// The worth of a mutant that the existing tests do not kill.
    Survivor,
}

impl Target {
    /// Every target, in the order of the model file.
    pub const ALL: [Self; 4] = [Self::Fault, Self::Dominator, Self::Killable, Self::Survivor];

    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault-revealing",
            Self::Dominator => "dominator",
            Self::Killable => "killable",
            Self::Survivor => "survivor",
        }
    }
}

/// One library's part in a model's training data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainedOn {
    /// The library's name.
    pub library: String,
    /// How many real faults it gave.
    pub faults: usize,
    /// How many classes hold those faults.
    pub classes: usize,
    /// How many executed mutants, counted once for each fault of their class.
    pub mutants: usize,
}

/// The four ensembles, and the model of each method's risk.
#[derive(Clone, Debug)]
pub(crate) struct Predictor {
    /// In the order of [`Target::ALL`].
    ensembles: Vec<Ensemble>,
    /// Without one, all methods have the same risk.
    risk: Option<RiskModel>,
}

impl Predictor {
    /// Fits each ensemble to what `lesson` gives for its target.
    pub(crate) fn fit(lesson: impl Fn(Target) -> Result<(Examples, Growth)>) -> Result<Self> {
        let fit = |target| {
            let (examples, growth) = lesson(target)?;
            Ensemble::fit(examples, features::names().len(), growth)
        };
        Ok(Self { ensembles: Target::ALL.into_iter().map(fit).collect::<Result<_>>()?, risk: None })
    }

    pub(crate) fn with_risk(self, risk: Option<RiskModel>) -> Self {
        Self { risk, ..self }
    }

    pub(crate) fn risk(&self) -> Option<&RiskModel> {
        self.risk.as_ref()
    }

    /// The logarithm of a method's risk.
    pub(crate) fn log_risk(&self, profile: &Profile) -> f32 {
        self.risk.as_ref().map_or(0.0, |risk| risk.log_risk(profile))
    }

    /// Adds trees to one ensemble, unless there is nothing to learn from.
    pub(crate) fn refined(mut self, target: Target, examples: Examples, growth: Growth) -> Result<Self> {
        if !examples.labels.is_empty() {
            self.ensembles[target as usize] =
                self.ensemble(target).extended(examples, features::names().len(), growth)?;
        }
        Ok(self)
    }

    fn ensemble(&self, target: Target) -> &Ensemble {
        &self.ensembles[target as usize]
    }

    /// The logarithm of the predicted probability for each of `rows`.
    pub(crate) fn predict<'a>(
        &self,
        target: Target,
        rows: impl ExactSizeIterator<Item = &'a [f32]>,
    ) -> Result<Vec<f32>> {
        Ok(self.ensemble(target).margins(rows)?.into_iter().map(policy::log_probability).collect())
    }

    /// The logarithm of the score of each row of a row-major table.
    pub(crate) fn scores(&self, blend: Blend, values: &[f32]) -> Result<Vec<f32>> {
        let rows = values.chunks_exact(features::names().len());
        let mut scores = vec![0.0; rows.len()];
        for (target, power) in blend.terms() {
            for (score, prediction) in scores.iter_mut().zip(self.predict(target, rows.clone())?) {
                *score += power * prediction;
            }
        }
        Ok(scores)
    }
}

/// All that is needed to rank mutants and to order survivors.
#[derive(Debug)]
pub struct Model {
    predictor: Predictor,
    policy: Policy,
    reference: Reference,
    trained_on: Vec<TrainedOn>,
    expectations: Option<Expectations>,
}

impl Model {
    pub(crate) fn new(predictor: Predictor, policy: Policy, reference: Reference, trained_on: Vec<TrainedOn>) -> Self {
        Self { predictor, policy, reference, trained_on, expectations: None }
    }

    pub(crate) fn expecting(self, expectations: Option<Expectations>) -> Self {
        Self { expectations, ..self }
    }

    pub(crate) fn with_risk(self, risk: RiskModel) -> Self {
        Self { predictor: self.predictor.with_risk(Some(risk)), ..self }
    }

    /// The model that ships with mutility.
    pub(crate) fn embedded() -> Result<Self> {
        let bytes: &[u8] = include_bytes!("../../models/utility.jsonl.zst");
        file::decode(bytes, features::names(), &"the built-in model").map_err(|error| Error::internal(error.cause()))
    }

    /// Reads a model that `mutility train` wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).at("read the model", path)?;
        file::decode(bytes.as_slice(), features::names(), &format_args!("the model {}", path.display()))
    }

    /// Writes the model. Equal models give equal bytes.
    pub fn save(&self, path: &Path) -> Result<()> {
        fs::write(path, file::encode(self, features::names())?).at("write the model", path)
    }

    /// How its predictions become an order.
    pub(crate) fn policy(&self) -> Policy {
        self.policy
    }

    /// The data it was trained on.
    pub fn trained_on(&self) -> &[TrainedOn] {
        &self.trained_on
    }

    /// What each threshold is expected to buy, if the model's file says.
    pub fn expectations(&self) -> Option<&Expectations> {
        self.expectations.as_ref()
    }

    pub(crate) fn predictor(&self) -> &Predictor {
        &self.predictor
    }

    pub(crate) fn reference(&self) -> &Reference {
        &self.reference
    }
}
