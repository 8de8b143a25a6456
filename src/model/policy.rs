//! The numbers that turn predictions into an order. Training chooses them all.

use serde::{Deserialize, Serialize};

/// How predictions become an order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    /// How the three static predictions become one score.
    pub blend: Blend,
    /// The discounts when mutants are selected.
    pub spreading: Spreading,
    /// The discounts when survivors are ordered.
    pub survivor_spreading: Spreading,
}

/// A mutant's score is the product of its predicted probabilities, each raised to the power given here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blend {
    /// The power of P(fault-revealing).
    pub fault: f32,
    /// The power of P(dominator).
    pub dominator: f32,
    /// The power of P(killable).
    pub killable: f32,
}

impl Blend {
    /// The powers with what they apply to, leaving out predictions that do not count.
    pub(crate) fn terms(self) -> impl Iterator<Item = (super::Target, f32)> {
        use super::Target::{Dominator, Fault, Killable};
        [(Fault, self.fault), (Dominator, self.dominator), (Killable, self.killable)]
            .into_iter()
            .filter(|&(_, power)| power != 0.0)
    }
}

/// With `n` mutants of the same place ranked above it, a mutant's score is divided by `n + 1` to the power given here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spreading {
    /// The power for mutants of the same expression.
    pub expression: f32,
    /// The power for mutants of the same statement.
    pub statement: f32,
    /// The power for mutants of the same branch.
    #[serde(default)]
    pub branch: f32,
    /// The power for mutants of the same method.
    pub method: f32,
}

impl Spreading {
    /// What `above` similar mutants take off the logarithm of a score.
    pub(crate) fn discount(power: f32, above: usize) -> f32 {
        power * ln((above + 1) as f32)
    }
}

impl Policy {
    /// Whether every power is of a size that training could have chosen. A negative one would reward crowding.
    pub(super) fn is_sound(&self) -> bool {
        let Blend { fault, dominator, killable } = self.blend;
        let discounts =
            [self.spreading, self.survivor_spreading].map(|s| [s.expression, s.statement, s.branch, s.method]);
        discounts.iter().flatten().chain(&[fault, dominator, killable]).all(|power| (0.0..=100.0).contains(power))
    }
}

/// Going through `f64` hides the last-bit differences between maths libraries, which could reorder mutants.
fn ln(x: f32) -> f32 {
    f64::from(x).ln() as f32
}

/// The logarithm of the probability whose log-odds are `margin`.
pub(super) fn log_probability(margin: f32) -> f32 {
    let margin = f64::from(margin);
    (margin.min(0.0) - (-margin.abs()).exp().ln_1p()) as f32
}

/// Evenly spaced quantiles of the marginal values of the reference mutants, least first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Reference(Vec<f32>);

impl Reference {
    const INTERVALS: usize = 1000;

    /// The distribution in which each of `libraries` counts alike, whatever its size. `None` if there is no value.
    pub(crate) fn of(libraries: Vec<Vec<f32>>) -> Option<Self> {
        let mut pooled: Vec<f32> = libraries.into_iter().flat_map(Self::quantiles).collect();
        pooled = Self::quantiles(pooled);
        (!pooled.is_empty()).then_some(Self(pooled))
    }

    fn quantiles(mut values: Vec<f32>) -> Vec<f32> {
        values.sort_unstable_by(f32::total_cmp);
        let Some(last) = values.len().checked_sub(1) else { return values };
        (0..=Self::INTERVALS).map(|step| values[(step * last + Self::INTERVALS / 2) / Self::INTERVALS]).collect()
    }

    /// The share of reference mutants that are worth no more than `value`, interpolated between quantiles.
    pub(crate) fn percentile(&self, value: f32) -> f64 {
        let reached = self.0.partition_point(|&quantile| quantile <= value);
        match (reached.checked_sub(1), self.0.get(reached)) {
            (None, _) => 0.0,
            (_, None) => 1.0,
            (Some(below), Some(&high)) => {
                let low = f64::from(self.0[below]);
                (below as f64 + (f64::from(value) - low) / (f64::from(high) - low)) / (self.0.len() - 1) as f64
            }
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.len() > 1 && self.0.is_sorted() && self.0.iter().all(|value| value.is_finite())
    }
}
