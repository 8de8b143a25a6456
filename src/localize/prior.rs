//! What `learned` assumes before it has seen any fault. A few hundred faults cannot settle 300 weights on their own.

use super::score::Scorer;
use super::{Evidence, FeatureSet, Level, Unit, features};
use crate::model::Prior;

/// The weights that learning starts from. All others start at 0.
const WEIGHTS: [(&str, f32); 21] = [
    // Mostly failing tests reach it, and all of them do.
    ("spectrum.ochiai", 2.0),
    ("spectrum.wong1", 1.0),
    ("unlike_nearest_tests", 0.5),
    // A mutant changes the failure, or repairs some of it.
    ("metallaxis.test.exact.ochiai", 1.0),
    ("metallaxis.assertion.exact.ochiai", 1.0),
    ("metallaxis.test.passfail.ochiai", 1.0),
    ("metallaxis.assertion.passfail.ochiai", 1.0),
    // One mends all of it, which outweighs the other clues together.
    ("mends", 20.0),
    // The failure or the test points at it.
    ("stack", 2.0),
    ("on_stack", 1.0),
    ("named_at_failure", 1.0),
    ("named_in_test", 0.5),
    ("name_likeness", 0.5),
    ("class_likeness", 0.5),
    ("shared_words", 0.5),
    // There is much to get wrong in it, or someone has just had the chance.
    ("size", 1.0),
    ("suspicious_size", 1.5),
    ("complexity", 0.5),
    ("is_method", 0.5),
    ("recently_changed", 0.5),
    ("uncommitted", 2.0),
];
/// The lead, in those weights, that RankSVM wants a faulty place to have.
const MARGIN: f32 = 4.0;
/// A method that trails the first by this much, in those weights, is 1/e as suspicious.
const FALL: f32 = 2.0;

fn weights() -> Vec<f32> {
    let weight = |name: &String| WEIGHTS.iter().find(|(own, _)| own == name).map_or(0.0, |&(_, weight)| weight);
    features::names().iter().map(weight).collect()
}

impl FeatureSet {
    /// What its rankers know before they learn: for the sets from the papers, which rank methods, nothing.
    pub(crate) fn prior(self, level: Level) -> Prior {
        if self != Self::All {
            // Left free among statements, they learn to count a repair against a place.
            return Prior { monotone: level == Level::Statement, ..Prior::none(self.width()) };
        }
        // TraPT's columns are variants of three measures, and by their number alone would drown the further ones.
        let (formulae, trapt) = (Self::Multric.width(), Self::Trapt.width());
        let alike = |column: usize| match column {
            _ if column < formulae => formulae,
            _ if column < trapt => (trapt - formulae) / Unit::ALL.len(),
            _ => 1,
        };
        Prior {
            weights: weights().into_iter().map(|weight| weight / MARGIN).collect(),
            freedoms: (0..self.width()).map(|column| (alike(column) as f32).sqrt().recip()).collect(),
            monotone: true,
        }
    }
}

/// How suspicious each method is before any mutant has run: 1 for the first, and 0 if no failing test reaches it.
pub(super) fn suspicions(evidence: &Evidence) -> Vec<f32> {
    let (weights, rows) = (weights(), features::table(&Scorer::new(evidence, Vec::new()), Level::Method));
    let scores: Vec<f32> =
        rows.iter().map(|row| row.iter().zip(&weights).map(|(it, weight)| it * weight).sum()).collect();
    let first = scores.iter().copied().fold(0.0, f32::max);
    let mut suspicions = vec![0.0; evidence.methods.len()];
    for (method, score) in evidence.candidates(Level::Method).into_iter().zip(scores) {
        suspicions[method.index] = ((score - first) / FALL).exp();
    }
    suspicions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_belongs_to_a_feature() {
        assert_eq!(weights().iter().filter(|&&weight| weight > 0.0).count(), WEIGHTS.len());
    }
}
