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
    /// What one more mutant of a method adds.
    #[serde(default)]
    pub returns: Returns,
}

/// If a method is faulty, the chance that a mutant is the first to reveal that is in proportion to three numbers, each
/// raised to the power given here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Returns {
    /// The power of its marginal value within the method.
    pub value: f32,
    /// The power of its place within the method, from 1.
    pub place: f32,
    /// The power of the number of mutants in the method.
    pub size: f32,
}

impl Default for Returns {
    /// The marginal value alone.
    fn default() -> Self {
        Self { value: 1.0, place: 0.0, size: 0.0 }
    }
}

impl Returns {
    /// The nearest powers to these that keep the order within a method.
    pub(crate) fn new([value, place, size]: [f32; 3]) -> Self {
        Self { value: value.clamp(0.05, 2.0), place: place.clamp(-2.0, 0.0), size: size.clamp(-2.0, 2.0) }
    }

    /// The logarithms of the three numbers, for a mutant with so many `above` it in a method `of` so many.
    pub(crate) fn terms(value: f32, above: usize, of: usize) -> [f32; 3] {
        [value, ln((above + 1) as f32), ln(of as f32)]
    }

    pub(crate) fn log_chance(self, value: f32, above: usize, of: usize) -> f32 {
        let [value, place, size] = Self::terms(value, above, of);
        self.value * value + self.place * place + self.size * size
    }

    /// The part of the logarithm of the chance that is the same for all the mutants of a method `of` so many.
    pub(crate) fn dilution(self, of: usize) -> f32 {
        self.log_chance(0.0, 0, of)
    }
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
        let Returns { value, place, size } = self.returns;
        discounts.iter().flatten().chain(&[fault, dominator, killable]).all(|power| (0.0..=100.0).contains(power))
            && Returns::new([value, place, size]) == self.returns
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
