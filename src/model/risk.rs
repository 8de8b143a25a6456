//! How likely a method is to hold the project's next fault.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView1};
use serde::{Deserialize, Serialize};

use super::{Linear, Reason};
use crate::Result;
use crate::features::{Profile, RISK_FEATURES};

/// Chosen on development projects, each predicted from others.
const RIDGE: f64 = 20.0;
/// A team has few fixes, so a weight moves only as far as they clearly demand.
const REFITTING_RIDGE: f64 = 100.0;
/// The logarithm of a risk stays within this, so that no history lifts a mutant that is held back.
const LIMIT: f32 = 20.0;

/// Methods as they were before some fixes, and whether each was changed by its fix.
pub(crate) struct RiskExamples {
    /// The columns are those of [`RISK_FEATURES`].
    pub rows: Array2<f32>,
    pub faulty: Vec<bool>,
}

/// Gives the logarithm of a method's risk, where an average method of its project has a risk of about 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RiskModel {
    pub with_history: Linear,
    /// Its weights for the features of history are 0.
    pub without_history: Linear,
}

impl RiskModel {
    /// Fits a new model, or one that departs from `base` only where the examples show that it should.
    pub(crate) fn fit(RiskExamples { rows, faulty }: &RiskExamples, base: Option<&Self>) -> Result<Self> {
        let ridge = if base.is_some() { REFITTING_RIDGE } else { RIDGE };
        let is_static = Array1::from_iter(RISK_FEATURES.iter().map(|(_, topic, _)| f32::from(!topic.needs_history())));
        Ok(Self {
            with_history: Linear::fit(rows.view(), faulty, ridge, base.map(|it| &it.with_history))?,
            without_history: Linear::fit(
                (rows * &is_static).view(),
                faulty,
                ridge,
                base.map(|it| &it.without_history),
            )?,
        })
    }

    fn linear(&self, profile: &Profile) -> &Linear {
        if profile.events.is_some() { &self.with_history } else { &self.without_history }
    }

    pub(crate) fn log_risk(&self, profile: &Profile) -> f32 {
        self.linear(profile).value(ArrayView1::from(&profile.row())).clamp(-LIMIT, LIMIT)
    }

    /// What raised or lowered the risk of a method.
    pub(crate) fn reasons(&self, profile: &Profile) -> Vec<Reason> {
        let effects = self.linear(profile).effects(ArrayView1::from(&profile.row()));
        let reason = |(&(feature, topic, _), effect): (&(_, crate::features::Topic, _), f32)| {
            (effect != 0.0).then(|| Reason { feature, description: topic.describe(profile), factor: effect.exp() })
        };
        RISK_FEATURES.iter().zip(effects).filter_map(reason).collect()
    }
}

/// A [`RiskModel`] in a model's file.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRisk {
    with_history: StoredLinear,
    without_history: StoredLinear,
}

#[derive(Serialize, Deserialize)]
struct StoredLinear {
    level: f32,
    features: BTreeMap<String, Term>,
}

#[derive(Serialize, Deserialize)]
struct Term {
    weight: f32,
    mean: f32,
}

impl StoredRisk {
    pub(crate) fn of(model: &RiskModel) -> Self {
        let store = |Linear { level, weights, means }: &Linear| {
            let terms = RISK_FEATURES.iter().zip(weights).zip(means).filter(|((_, weight), _)| **weight != 0.0);
            let term =
                |(((name, ..), &weight), &mean): ((&(&str, _, _), _), _)| (name.to_string(), Term { weight, mean });
            StoredLinear { level: *level, features: terms.map(term).collect() }
        };
        Self { with_history: store(&model.with_history), without_history: store(&model.without_history) }
    }

    pub(super) fn is_sound(&self) -> bool {
        [&self.with_history, &self.without_history].into_iter().all(|it| {
            let numbers = it.features.values().flat_map(|term| [term.weight, term.mean]);
            numbers.chain([it.level]).all(|number| number.abs() <= 1000.0)
        })
    }

    /// `column` gives the position of a feature among the names that it is given.
    pub(super) fn restore(&self, column: impl Fn(&str, &[String]) -> Result<usize>) -> Result<RiskModel> {
        let names = Vec::from_iter(RISK_FEATURES.iter().map(|(name, ..)| name.to_string()));
        let restore = |stored: &StoredLinear| -> Result<Linear> {
            let (mut weights, mut means) = (Array1::zeros(names.len()), Array1::zeros(names.len()));
            for (name, term) in &stored.features {
                let at = column(name, &names)?;
                (weights[at], means[at]) = (term.weight, term.mean);
            }
            Ok(Linear { level: stored.level, weights, means })
        };
        Ok(RiskModel { with_history: restore(&self.with_history)?, without_history: restore(&self.without_history)? })
    }
}
