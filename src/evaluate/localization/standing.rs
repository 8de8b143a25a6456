//! Where a technique puts the defects of one fault.

use std::collections::HashMap;

use crate::corpus::Solved;
use crate::localize::{Level, settled};

/// The ranks of a fault's defects under both rules for ties, each sorted. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Standings {
    /// A tie takes its worst rank, as in TraPT.
    pub worst: Vec<f64>,
    /// A tie takes its average rank, as in Pearson et al.
    pub average: Vec<f64>,
    /// How many places the program has.
    pub places: f64,
}

impl Standings {
    /// `scores` are those of the candidates. All other places of the program tie behind them.
    pub(super) fn new(solved: &Solved, level: Level, scores: impl IntoIterator<Item = f64>) -> Self {
        let candidates = solved.evidence.candidates(level).into_iter().map(|element| element.index);
        let scores: HashMap<usize, f64> = candidates.zip(scores.into_iter().map(settled)).collect();
        let places = solved.evidence.program[level as usize];
        // The first and the last rank of the tie that holds the best of these places.
        let tie = |alternatives: &[usize]| match alternatives
            .iter()
            .filter_map(|at| scores.get(at).copied())
            .reduce(f64::max)
        {
            Some(own) => {
                let count = |wanted: fn(&f64, &f64) -> bool| scores.values().filter(|it| wanted(it, &own)).count();
                (count(f64::gt) + 1, count(f64::ge))
            }
            None => (scores.len() + 1, places.max(scores.len() + 1)),
        };
        let mut ties: Vec<(usize, usize)> = match level {
            Level::Method => solved.methods.chunks(1).map(tie).collect(),
            Level::Statement => solved.defects.iter().map(|defect| tie(&defect.statements)).collect(),
        };
        if ties.is_empty() {
            ties.push(tie(&[]));
        }
        ties.sort_unstable();
        Self {
            worst: ties.iter().map(|&(_, last)| last as f64).collect(),
            average: ties.iter().map(|&(first, last)| (first + last) as f64 / 2.0).collect(),
            places: places.max(1) as f64,
        }
    }

    /// The rank of the first defect, with a tie at its worst.
    pub(super) fn first(&self) -> f64 {
        self.worst[0]
    }

    /// The average rank by which any defect is found, half of them are, and all are.
    pub(super) fn scenarios(&self) -> [f64; 3] {
        let count = self.average.len();
        [1, count.div_ceil(2), count].map(|found| self.average[found - 1])
    }
}
