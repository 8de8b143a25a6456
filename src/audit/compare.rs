//! Decides which classes stand out, given what was predicted for each and what its tests detect.

use super::Flag;
use crate::model::{auc, median};

/// A class with fewer judged mutants is neither flagged nor a standard for others.
pub(crate) const FEWEST_MUTANTS: usize = 10;
/// With fewer such classes, none can be called unusual.
pub(crate) const FEWEST_CLASSES: usize = 3;
/// An AUC says too little unless this many mutants are detected, and this many are not.
const FEWEST_OF_A_KIND: usize = 3;
/// The least distances from the other classes that count, chosen on the development libraries.
const AUC_MARGIN: f64 = 0.15;
const SHORTFALL_MARGIN: f64 = 0.2;

/// One class beside the others.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// Each mutant's chance of being detected, at the level of the median other class.
    pub chances: Vec<f64>,
    pub detected: usize,
    pub auc: Option<f64>,
    pub compared: bool,
    pub flags: Vec<Flag>,
}

impl Comparison {
    pub(crate) fn expected(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// The share of its mutants that should be detected and are not.
    pub(crate) fn shortfall(&self) -> f64 {
        (self.expected() - self.detected as f64) / self.chances.len() as f64
    }

    /// The standard error of the shortfall, if each verdict were drawn by its chance.
    fn shortfall_error(&self) -> f64 {
        self.chances.iter().map(|chance| chance * (1.0 - chance)).sum::<f64>().sqrt() / self.chances.len() as f64
    }

    /// The standard error of the AUC of predictions that say nothing.
    fn auc_error(&self) -> f64 {
        let (all, detected) = (self.chances.len() as f64, self.detected as f64);
        ((all + 1.0) / (12.0 * detected * (all - detected))).sqrt()
    }
}

/// Compares classes, each given as the predicted chances and the verdicts of at least one mutant.
pub(crate) fn compare(classes: &[(&[f32], &[bool])]) -> Vec<Comparison> {
    let standards: Vec<usize> = (0..classes.len()).filter(|&at| classes[at].1.len() >= FEWEST_MUTANTS).collect();
    let others = |class: usize| standards.iter().copied().filter(move |&other| other != class);
    let detected = |class: usize| classes[class].1.iter().filter(|&&detected| detected).count();
    // How far above its predictions each class is tested, in log-odds. The median is not moved by one weak class.
    let levels: Vec<f64> = (classes.iter().enumerate())
        .map(|(class, (chances, _))| {
            let (count, sum) = (chances.len() as f64, chances.iter().copied().map(f64::from).sum::<f64>());
            log_odds((detected(class) as f64 + 0.5) / (count + 1.0)) - log_odds(sum / count)
        })
        .collect();
    let mut comparisons: Vec<Comparison> = (classes.iter().enumerate())
        .map(|(class, &(chances, verdicts))| {
            let level = median(others(class).map(|other| levels[other])).unwrap_or(0.0);
            Comparison {
                chances: chances.iter().map(|&it| 1.0 / (1.0 + (-log_odds(it.into()) - level).exp())).collect(),
                detected: detected(class),
                auc: auc(chances.iter().copied().zip(verdicts.iter().copied()).collect()),
                compared: standards.len() >= FEWEST_CLASSES && verdicts.len() >= FEWEST_MUTANTS,
                flags: Vec::new(),
            }
        })
        .collect();

    let figures: Vec<(Option<f64>, f64)> = comparisons.iter().map(|class| (class.auc, class.shortfall())).collect();
    for (at, class) in comparisons.iter_mut().enumerate().filter(|(_, class)| class.compared) {
        let aucs: Vec<f64> = others(at).filter_map(|other| figures[other].0).collect();
        let deficit = median(aucs.iter().copied()).zip(class.auc).map(|(typical, own)| typical - own);
        let rarer_kind = class.detected.min(class.chances.len() - class.detected);
        let enough = aucs.len() >= FEWEST_CLASSES - 1 && rarer_kind >= FEWEST_OF_A_KIND;
        if enough && deficit.is_some_and(|deficit| stands_out(deficit, AUC_MARGIN, &aucs, class.auc_error())) {
            class.flags.push(Flag::LowAuc);
        }
        let shortfalls: Vec<f64> = others(at).map(|other| figures[other].1).collect();
        if stands_out(class.shortfall(), SHORTFALL_MARGIN, &shortfalls, class.shortfall_error()) {
            class.flags.push(Flag::Shortfall);
        }
    }
    comparisons
}

/// Whether `distance` is more than the margin, than the spread of the other classes, and than two standard errors.
fn stands_out(distance: f64, margin: f64, others: &[f64], error: f64) -> bool {
    /// Turns a median absolute deviation into the standard deviation of a normal distribution.
    const NORMAL: f64 = 1.4826;
    let centre = median(others.iter().copied()).unwrap_or(0.0);
    let spread = NORMAL * median(others.iter().map(|other| (other - centre).abs())).unwrap_or(0.0);
    distance > margin.max(spread).max(2.0 * error)
}

fn log_odds(chance: f64) -> f64 {
    let chance = chance.clamp(1e-6, 1.0 - 1e-6);
    (chance / (1.0 - chance)).ln()
}
