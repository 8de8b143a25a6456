//! Means, areas under the ROC curve, and bootstrap intervals.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

const RESAMPLES: usize = 2000;

/// The mean, or `None` of nothing.
pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The chance that a positive scores above a negative, with a tie as one half. `None` unless there are both.
pub(super) fn auc(mut scored: Vec<(f32, bool)>) -> Option<f64> {
    scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
    for tied in scored.chunk_by(|a, b| a.0 == b.0) {
        let good = tied.iter().filter(|&&(_, positive)| positive).count() as f64;
        let bad = tied.len() as f64 - good;
        wins += good * (negatives + bad / 2.0);
        positives += good;
        negatives += bad;
    }
    (positives > 0.0 && negatives > 0.0).then(|| wins / (positives * negatives))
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
        let mut classes: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
        for (class, value) in values {
            let (sum, count) = classes.entry(class).or_default();
            *sum += value;
            *count += 1.0;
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
