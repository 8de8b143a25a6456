//! RankSVM: a linear support vector machine on the differences between a faulty place and a correct one.
//!
//! It is solved by dual coordinate descent (Hsieh et al., 2008), whose memory is linear in the number of pairs.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Prior, Query};

/// A failure with more pairs gives a sample of them.
const MOST_PAIRS: usize = 200;
const MOST_PASSES: usize = 60;
/// It is done when no pair's margin is further than this from where it should be.
const TOLERANCE: f32 = 0.02;

struct Pair {
    difference: Vec<f32>,
    square: f32,
    /// Its dual variable, and the most that this may be.
    pull: f32,
    most: f32,
}

/// The weight of each column of `prior`. Every query counts the same, however many pairs it has.
pub(super) fn fit(queries: &[&Query], prior: &Prior, cost: f32) -> Vec<f32> {
    let (scales, least) = (&prior.freedoms, if prior.monotone { 0.0 } else { f32::MIN });
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut pairs = Vec::new();
    for query in queries {
        let rows = |faulty| query.rows.iter().zip(&query.faulty).filter(move |it| *it.1 == faulty).map(|it| it.0);
        let all: Vec<_> = rows(true).flat_map(|good| rows(false).map(move |bad| (good, bad))).collect();
        let most = cost / all.len().min(MOST_PAIRS) as f32;
        pairs.extend(all.choose_multiple(&mut random, MOST_PAIRS).map(|(good, bad)| {
            let difference: Vec<f32> = (0..scales.len()).map(|at| (good[at] - bad[at]) * scales[at]).collect();
            Pair { square: dot(&difference, &difference), difference, pull: 0.0, most }
        }));
    }
    pairs.retain(|pair| pair.square > 0.0);
    // The sum of the prior and all pulls, and the nearest weights to it that are allowed.
    let mut sums: Vec<f32> = prior.weights.iter().zip(scales).map(|(weight, scale)| weight / scale).collect();
    let mut weights = sums.clone();
    for _ in 0..MOST_PASSES {
        pairs.shuffle(&mut random);
        let mut worst: f32 = 0.0;
        for pair in &mut pairs {
            let shortfall = 1.0 - dot(&weights, &pair.difference);
            let pull = (pair.pull + shortfall / pair.square).clamp(0.0, pair.most);
            let step = pull - std::mem::replace(&mut pair.pull, pull);
            if step != 0.0 {
                worst = worst.max(shortfall.abs());
                for ((weight, sum), part) in weights.iter_mut().zip(&mut sums).zip(&pair.difference) {
                    *sum += step * part;
                    *weight = sum.max(least);
                }
            }
        }
        if worst < TOLERANCE {
            break;
        }
    }
    weights.iter().zip(scales).map(|(weight, scale)| weight * scale).collect()
}

/// Written with an index, as iterators are ten times slower in an unoptimized build, where tests train too.
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let (mut sum, mut at, length) = (0.0, 0, one.len());
    while at < length {
        sum += one[at] * other[at];
        at += 1;
    }
    sum
}
