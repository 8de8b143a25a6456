//! The order in which mutants run, and so which of them a budget buys.

use super::evidence::Evidence;
use super::{Formula, prior};
use crate::mutate::MutantId;
use crate::select::RankKey;

/// Without a budget, `learned` runs so many mutants. Later ones hardly ever change the first places.
pub(crate) const USUAL_MUTANTS: usize = 60;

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
