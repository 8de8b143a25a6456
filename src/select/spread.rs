//! Greedy ordering on marginal value: a mutant is worth less for each similar one ranked above it.
//!
//! Expressions, statements, branches and methods each lie within the next, and a discount is the same for
//! all that is left of a place. So the order within a place does not depend on what is picked outside
//! it, and one sort per level gives exactly the greedy order. A lazy heap would be quadratic on a long
//! method, where every pick makes all other entries stale.

use std::cmp::Ordering;

use crate::features::Locus;
use crate::model::Spreading;
use crate::mutate::MutantId;

/// A mutant of one file, before spreading.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub id: MutantId,
    pub locus: Locus,
    /// The logarithm of its worth if no other mutant were chosen.
    pub score: f32,
}

/// Decides a mutant's place in a ranking: the lesser comes first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankKey {
    value: f32,
    lot: u64,
}

impl RankKey {
    /// Equal values are ordered by a lot drawn from the seed and the id.
    pub(crate) fn new(value: f32, id: MutantId, seed: u64) -> Self {
        Self { value, lot: mix(id.0 ^ mix(seed)) }
    }
}

impl Ord for RankKey {
    fn cmp(&self, other: &Self) -> Ordering {
        other.value.total_cmp(&self.value).then(self.lot.cmp(&other.lot))
    }
}

impl PartialOrd for RankKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RankKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RankKey {}

/// SplitMix64's output step. It is one-to-one, so different ids never draw the same lot.
pub(super) fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// What each of one file's candidates is worth at the moment the greedy order picks it.
pub(crate) fn marginal_values(candidates: &[Candidate], spreading: Spreading, seed: u64) -> Vec<f32> {
    let mut entries: Vec<([u32; 4], RankKey, usize)> = (candidates.iter().enumerate())
        .map(|(index, &Candidate { id, locus, score })| {
            ([locus.method, locus.branch, locus.statement, locus.expression], RankKey::new(score, id, seed), index)
        })
        .collect();
    entries.sort_unstable_by_key(|&(place, ..)| place);
    let levels = [(4, spreading.expression), (3, spreading.statement), (2, spreading.branch), (1, spreading.method)];
    for (depth, strength) in levels.into_iter().filter(|&(_, strength)| strength > 0.0) {
        for alike in entries.chunk_by_mut(|a, b| a.0[..depth] == b.0[..depth]) {
            alike.sort_unstable_by_key(|&(_, key, index)| (key, index));
            for (above, (_, key, _)) in alike.iter_mut().enumerate().skip(1) {
                key.value -= Spreading::discount(strength, above);
            }
        }
    }
    let mut values = vec![0.0; candidates.len()];
    for (_, key, index) in entries {
        values[index] = key.value;
    }
    values
}

/// The positions of one file's candidates, best first.
pub(crate) fn greedy_order(candidates: &[Candidate], spreading: Spreading, seed: u64) -> Vec<usize> {
    let values = marginal_values(candidates, spreading, seed);
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_cached_key(|&index| RankKey::new(values[index], candidates[index].id, seed));
    order
}

/// An undetected mutant, scored by the survivor model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survivor {
    pub file: usize,
    pub covered: bool,
    pub candidate: Candidate,
}

/// The positions of `survivors` in the order worth killing them.
///
/// Those that a test reaches come first: a coverage tool already shows the others.
pub(crate) fn priority_order(survivors: &[Survivor], spreading: Spreading, seed: u64) -> Vec<usize> {
    let group = |&index: &usize| (!survivors[index].covered, survivors[index].file);
    let mut order: Vec<usize> = (0..survivors.len()).collect();
    order.sort_by_key(group);
    let mut keyed = Vec::with_capacity(order.len());
    for members in order.chunk_by(|a, b| group(a) == group(b)) {
        let candidates: Vec<Candidate> = members.iter().map(|&index| survivors[index].candidate).collect();
        for (&index, value) in members.iter().zip(marginal_values(&candidates, spreading, seed)) {
            let Survivor { file, covered, candidate } = survivors[index];
            keyed.push((!covered, RankKey::new(value, candidate.id, seed), file, index));
        }
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(.., index)| index).collect()
}
