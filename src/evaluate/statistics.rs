//! Means, bootstrap intervals and a rank test.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

pub(super) use crate::model::auc;

const RESAMPLES: usize = 2000;

/// The mean, or `None` of nothing.
pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// Wilcoxon's rank-sum test: the two-sided chance of samples at least this far apart, from random permutations.
pub(super) fn rank_sum_p(first: &[f64], second: &[f64]) -> Option<f64> {
    let mut pooled: Vec<(f32, bool)> = first.iter().map(|&value| (value as f32, true)).collect();
    pooled.extend(second.iter().map(|&value| (value as f32, false)));
    pooled.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (values, mut sides): (Vec<f32>, Vec<bool>) = pooled.into_iter().unzip();
    let distance =
        |sides: &[bool]| Some((auc(values.iter().copied().zip(sides.iter().copied()).collect())? - 0.5).abs());
    let (observed, mut random) = (distance(&sides)?, ChaCha8Rng::seed_from_u64(0));
    let as_far = (0..RESAMPLES).filter(|_| {
        sides.shuffle(&mut random);
        distance(&sides) >= Some(observed - 1e-12)
    });
    Some((as_far.count() + 1) as f64 / (RESAMPLES + 1) as f64)
}

/// A mean over faults, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// From one value for each fault, given with its class. Whole classes are resampled, because the faults of one
    /// class share their mutants and tests. `None` if there is no value.
    pub(super) fn by_class(values: impl IntoIterator<Item = (u64, f64)>) -> Option<Self> {
        Self::of_ratio(values.into_iter().map(|(class, value)| (class, value, 1.0)))
    }

    /// Likewise for the ratio of two sums over the faults. `None` if the second is 0 in any resample.
    pub(super) fn of_ratio(values: impl IntoIterator<Item = (u64, f64, f64)>) -> Option<Self> {
        let mut classes: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
        for (class, above, below) in values {
            let sums = classes.entry(class).or_default();
            *sums = (sums.0 + above, sums.1 + below);
        }
        let classes: Vec<(f64, f64)> = classes.into_values().collect();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut means: Vec<f64> = (0..RESAMPLES)
            .map(|_| pooled((0..classes.len()).filter_map(|_| classes.choose(&mut random))))
            .collect::<Option<_>>()?;
        means.sort_unstable_by(f64::total_cmp);
        let tail = RESAMPLES / 40;
        Some(Self { mean: pooled(classes.iter())?, low: means[tail], high: means[RESAMPLES - 1 - tail] })
    }
}

fn pooled<'a>(classes: impl Iterator<Item = &'a (f64, f64)>) -> Option<f64> {
    let (sum, count) = classes.fold((0.0, 0.0), |total, class| (total.0 + class.0, total.1 + class.1));
    (count > 0.0).then(|| sum / count)
}
