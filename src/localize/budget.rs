//! The order in which mutants run, and so which of them a budget buys.

use std::collections::HashMap;

use super::evidence::Evidence;
use super::{Formula, prior};
use crate::mutate::MutantId;
use crate::select::RankKey;

/// Without a budget, `learned` runs so many mutants. Later ones hardly ever change the first places.
pub(crate) const USUAL_MUTANTS: usize = 100;

/// In a search for repairs, each of the first methods gets a few tries before any gets more.
const FIRST_METHODS: usize = 35;
const FIRST_TRIES: usize = 8;

/// A mutant that could run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    pub id: MutantId,
    /// Its position in [`Evidence::statements`].
    pub statement: usize,
    pub utility: f32,
}

/// The positions of `offers`, best first, by all that is known before any mutant runs.
pub(crate) fn order(evidence: &Evidence, offers: &[Offer], seed: u64) -> Vec<usize> {
    let suspicions = prior::suspicions(evidence);
    share_out(evidence, offers, seed, |at| {
        suspicions[evidence.statements[offers[at].statement].method] * (1.0 + offers[at].utility)
    })
}

/// The positions of `offers`, best first, where each is worth its statement's Ochiai score times its `factor`.
///
/// The nth best of a statement keeps 1/n of that, and then the nth best of a method likewise. So, as with seats under
/// D'Hondt's rule, every prefix is shared among the methods in proportion to their worth.
pub(crate) fn share_out(evidence: &Evidence, offers: &[Offer], seed: u64, factor: impl Fn(usize) -> f32) -> Vec<usize> {
    let statement = |at: usize| &evidence.statements[offers[at].statement];
    let worth = |at| Formula::Ochiai.score(statement(at).reach, evidence.tests) as f32 * factor(at);
    let mut worths: Vec<f32> = (0..offers.len()).map(worth).collect();
    let mut order: Vec<usize> = (0..offers.len()).collect();
    let key = |worths: &[f32], at: usize| RankKey::new(worths[at], offers[at].id, seed);
    let groups: [&dyn Fn(usize) -> usize; 2] = [&|at| offers[at].statement, &|at| statement(at).method];
    for group in groups {
        order.sort_by_key(|&at| (group(at), key(&worths, at)));
        for alike in order.chunk_by(|&a, &b| group(a) == group(b)) {
            alike.iter().enumerate().for_each(|(above, &at)| worths[at] /= (above + 1) as f32);
        }
    }
    order.sort_by_key(|&at| key(&worths, at));
    order
}

/// Brings the best few `changes` of each of the first methods to the front. A repair outweighs every other clue, so it
/// is worth seeking in methods to which suspicion alone would give no turn.
pub(super) fn widened<T>(changes: Vec<T>, method: impl Fn(&T) -> usize) -> impl Iterator<Item = T> {
    let mut tries: HashMap<usize, usize> = HashMap::new();
    let (front, rest): (Vec<T>, Vec<T>) = changes.into_iter().partition(|change| {
        if tries.len() == FIRST_METHODS && !tries.contains_key(&method(change)) {
            return false;
        }
        let count = tries.entry(method(change)).or_default();
        *count += 1;
        *count <= FIRST_TRIES
    });
    front.into_iter().chain(rest)
}

#[test]
fn each_of_the_first_methods_gets_a_few_tries_before_any_gets_more() {
    let methods = Vec::from_iter(widened([vec![0; 10], Vec::from_iter(1..37)].concat(), |&method| method));
    assert_eq!(methods, [vec![0; 8], Vec::from_iter(1..35), vec![0, 0, 35, 36]].concat());
}
