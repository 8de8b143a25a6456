//! How often `audit` flags a real class once some of its tests are taken away, and how often with all of them.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::Fold;
use super::statistics::mean;
use crate::Result;
use crate::audit::{Comparison, Evidence, Flag, chances, compare};
use crate::corpus::Case;

/// The percentages of a class's tests that are taken away. With none, every flag counts as a false alarm.
const REMOVED: [usize; 4] = [0, 50, 75, 90];
/// How often the tests are drawn.
const DRAWS: u64 = 5;

/// The audits of libraries in which one class at a time is weakened. Figures are means over classes and draws.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Weakening {
    /// The share of the tests that reach the class which were taken away.
    pub tests_removed: f64,
    /// How many classes were weakened in turn.
    pub classes: usize,
    /// The share of its detected mutants that then go undetected.
    pub detections_lost: Option<f64>,
    /// How often it is flagged for its AUC.
    pub low_auc: Option<f64>,
    /// How often it is flagged for its shortfall.
    pub shortfall: Option<f64>,
    /// How often it is flagged for either.
    pub flagged: Option<f64>,
    /// The share of the library's other classes that is flagged meanwhile.
    pub others_flagged: Option<f64>,
}

/// One audit: the weakened class, the share of its detections that was lost, and the share of flagged other classes.
type Found = (Comparison, f64, Option<f64>);

/// A class's predictions never depend on its own verdicts. Those of the other classes are not fitted again.
pub(super) fn weaken(folds: &[Fold]) -> Result<Vec<Weakening>> {
    let mut found: [Vec<Found>; REMOVED.len()] = Default::default();
    for fold in folds {
        let cases = fold.classes();
        let evidence = cases.iter().map(|case| Evidence { features: &case.features, detected: verdicts(case, 0, 0) });
        let evidence: Vec<Evidence> = evidence.collect();
        let chances = chances(&fold.predictor, &evidence)?;
        let intact: Vec<_> = chances.iter().zip(&evidence).map(|(it, class)| (&it[..], &class.detected[..])).collect();
        for (at, case) in cases.iter().enumerate() {
            let before = evidence[at].detected.iter().filter(|&&detected| detected).count();
            for (found, percent) in found.iter_mut().zip(REMOVED) {
                for draw in 0..DRAWS {
                    let (weakened, mut classes) = (verdicts(case, percent, draw), intact.clone());
                    classes[at].1 = &weakened;
                    let mut others = compare(&classes);
                    let class = others.swap_remove(at);
                    let flagged = others.iter().filter(|it| it.compared).map(|it| f64::from(!it.flags.is_empty()));
                    let lost = (before - class.detected) as f64 / before.max(1) as f64;
                    found.extend(class.compared.then(|| (class, lost, mean(flagged))));
                }
            }
        }
    }
    let sum_up = |(found, percent): (&Vec<Found>, usize)| {
        let rate = |has: fn(&[Flag]) -> bool| mean(found.iter().map(|(class, ..)| f64::from(has(&class.flags))));
        Weakening {
            tests_removed: percent as f64 / 100.0,
            classes: found.len() / DRAWS as usize,
            detections_lost: mean(found.iter().map(|&(_, lost, _)| lost)),
            low_auc: rate(|flags| flags.contains(&Flag::LowAuc)),
            shortfall: rate(|flags| flags.contains(&Flag::Shortfall)),
            flagged: rate(|flags| !flags.is_empty()),
            others_flagged: mean(found.iter().filter_map(|&(.., others)| others)),
        }
    };
    Ok(found.iter().zip(REMOVED).map(sum_up).collect())
}

/// Whether each mutant is still detected without a random `percent` of the tests, rounded down.
fn verdicts(case: &Case, percent: usize, draw: u64) -> Vec<bool> {
    let tests = case.matrix.triggers.len();
    let mut kept: Vec<bool> = (0..tests).map(|test| test >= tests * percent / 100).collect();
    kept.shuffle(&mut ChaCha8Rng::seed_from_u64(case.class.wrapping_add(draw)));
    case.matrix.killers.iter().map(|killers| killers.iter().any(|&test| kept[test as usize])).collect()
}
