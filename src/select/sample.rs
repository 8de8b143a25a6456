//! A simple random sample of mutants, and what its score says about all of them.

use serde::Serialize;

use super::spread::mix;
use crate::mutate::MutantId;

/// The normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// The positions, in order, of `size` of the `ids`.
///
/// Each mutant draws its own lot, so an edit elsewhere leaves most of a sample, and its stored verdicts, in place.
pub(super) fn draw(ids: impl Iterator<Item = MutantId>, size: usize, seed: u64) -> Vec<usize> {
    let mut lots: Vec<(u64, usize)> = ids.map(|id| mix(mix(id.0) ^ mix(seed))).zip(0..).collect();
    lots.sort_unstable();
    let mut positions: Vec<usize> = lots.into_iter().take(size).map(|(_, position)| position).collect();
    positions.sort_unstable();
    positions
}

/// The score of all mutants as a sample tells it, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The sample's score.
    pub score: f64,
    /// The lower end of the 95% interval.
    pub low: f64,
    /// The upper end of the 95% interval.
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, corrected for drawing without replacement.
    ///
    /// Of `population` mutants `drawn` ran; `scored` of those were valid, and `detected` of these were detected.
    pub(crate) fn new(detected: usize, scored: usize, drawn: usize, population: usize) -> Option<Self> {
        if scored == 0 {
            return None;
        }
        let (n, score) = (scored as f64, 100.0 * detected as f64 / scored as f64);
        let unseen = population.saturating_sub(drawn) as f64 / population.saturating_sub(1).max(1) as f64;
        let (p, weight) = (score / 100.0, Z * Z * unseen / n);
        let centre = (p + weight / 2.0) / (1.0 + weight);
        let reach = (weight * p * (1.0 - p) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        let (low, high) = (100.0 * (centre - reach), 100.0 * (centre + reach));
        Some(Self { score, low: low.clamp(0.0, score), high: high.clamp(score, 100.0) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons_and_closes_when_all_are_drawn() {
        let ends = |population| Estimate::new(81, 263, 263, population).map(|it| [it.low, it.high]).unwrap();
        assert_eq!(ends(usize::MAX).map(|end| format!("{end:.2}")), ["25.53", "36.62"]);
        assert!(ends(263).iter().all(|end| (end - 100.0 * 81.0 / 263.0).abs() < 1e-9));
        assert_eq!(Estimate::new(0, 0, 5, 100), None);
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_true_score() {
        // The detected mutants are the first 70% of the ranking, so a draw that leaned on rank would miss.
        let holds = |&seed: &u64| {
            let detected = draw((0..400).map(MutantId), 150, seed).iter().filter(|&&at| at < 280).count();
            Estimate::new(detected, 150, 150, 400).is_some_and(|it| (it.low..=it.high).contains(&70.0))
        };
        let held = (0..1000).filter(holds).count();
        assert!((925..=975).contains(&held), "{held}");
    }
}
