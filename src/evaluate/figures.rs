//! The results of an evaluation, summed up over faults.

use rayon::prelude::*;
use serde::Serialize;

use super::statistics::{Estimate, auc, mean, rank_sum_p};
use super::strategies::{Measure, Results, Strategy};
use super::tester::{BUDGETS, Curve, DEPTHS, EFFORTS};
use super::trial::Trial;
use super::{lessons, summarize};
use crate::model::{Policy, Target, TrainedOn, median};

/// How the strategies did on one set of libraries. All figures are shares from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Figures {
    pub libraries: Vec<TrainedOn>,
    pub tables: Vec<Table>,
    pub medians: Medians,
    pub auc: Vec<Auc>,
    pub calibration: Vec<Calibration>,
}

/// The statistic of Chekam et al.: how far the median chance of revealing a fault lies above that of random selection,
/// on faults that under a quarter of their tests reveal.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Medians {
    pub faults: usize,
    /// The budgets.
    pub at: [String; 4],
    pub rows: Vec<MedianLead>,
}

/// One strategy's differences of medians, each with the p-value of a rank-sum test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct MedianLead {
    pub strategy: Strategy,
    pub values: Vec<f64>,
    pub p: Vec<f64>,
}

/// How near one ensemble's probabilities are to the labels that it learns, over the mutants of all faults together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Calibration {
    pub model: Target,
    pub predicted: Option<f64>,
    pub observed: Option<f64>,
    /// The mean distance between the two within each tenth of the mutants, sorted by prediction.
    pub error: Option<f64>,
    /// The two within each tenth.
    pub tenths: Vec<(f64, f64)>,
}

/// One measure for every strategy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Table {
    pub measure: Measure,
    /// How many faults the measure applies to.
    pub faults: usize,
    /// The budgets, the units of work, or the numbers of survivors.
    pub at: [String; 4],
    pub rows: Vec<StrategyFigures>,
    pub gains: Vec<Gain>,
}

/// One strategy's means over the faults.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StrategyFigures {
    pub strategy: Strategy,
    pub values: Vec<f64>,
}

/// How far mutility is ahead of another strategy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Gain {
    pub over: Strategy,
    pub values: Vec<Estimate>,
}

/// How well one ensemble tells mutants with a label above 0 from the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Auc {
    pub model: Target,
    /// The mean over the faults whose class has both kinds.
    pub within_class: Option<Estimate>,
    /// Over the mutants of all faults together.
    pub pooled: Option<f64>,
}

impl Figures {
    /// Plays every trial under the policy given for it.
    pub(super) fn of(trials: &[Trial], policy: impl Fn(&Trial) -> Policy + Sync) -> Self {
        let results: Vec<(u64, Results)> =
            trials.par_iter().map(|trial| (trial.case.class, trial.play(policy(trial)))).collect();
        Self {
            libraries: summarize(trials.iter().map(|trial| trial.case)),
            tables: Measure::ALL.into_iter().map(|measure| Table::of(measure, &results)).collect(),
            medians: Medians::of(trials, &results),
            auc: Target::ALL.into_par_iter().map(|target| Auc::of(target, trials)).collect(),
            calibration: Target::ALL.map(|target| Calibration::of(target, trials)).into(),
        }
    }

    /// Takes out the strategies that need scores of their own.
    pub(super) fn drop_rivals(&mut self) {
        self.tables.iter_mut().for_each(|table| table.rows.retain(|row| !row.strategy.is_rival()));
        self.medians.rows.retain(|row| !row.strategy.is_rival());
    }
}

impl Table {
    fn of(measure: Measure, results: &[(u64, Results)]) -> Self {
        let faults: Vec<(u64, [Curve; Strategy::ALL.len()])> =
            results.iter().filter_map(|(class, results)| Some((*class, results[measure as usize]?))).collect();
        let at = match measure {
            Measure::RevealingSurvivor => DEPTHS.map(|depth| depth.to_string()),
            Measure::FaultsRevealedByEffort | Measure::DominatorsKilledByEffort => {
                EFFORTS.map(|units| units.to_string())
            }
            _ => BUDGETS.map(|budget| budget.to_string()),
        };
        let steps = 0..at.len();
        let row = |strategy: Strategy| {
            let value = |step: usize| mean(faults.iter().map(|(_, curves)| curves[strategy as usize][step]));
            StrategyFigures { strategy, values: steps.clone().filter_map(value).collect() }
        };
        let gain = |over: Strategy| {
            let lead =
                |curves: &[Curve], step: usize| curves[Strategy::Mutility as usize][step] - curves[over as usize][step];
            let value = |step| Estimate::by_class(faults.iter().map(|(class, curves)| (*class, lead(curves, step))));
            Gain { over, values: steps.clone().filter_map(value).collect() }
        };
        Self {
            measure,
            faults: faults.len(),
            at,
            rows: Strategy::ALL.map(row).into(),
            gains: [Strategy::Random, Strategy::RandomSpread, Strategy::RandomPerLine].map(gain).into(),
        }
    }
}

impl Auc {
    fn of(model: Target, trials: &[Trial]) -> Self {
        let scored = |trial: &Trial| trial.scored(model);
        Self {
            model,
            within_class: Estimate::by_class(
                trials.iter().filter_map(|trial| Some((trial.case.class, auc(scored(trial))?))),
            ),
            pooled: auc(trials.iter().flat_map(scored).collect()),
        }
    }
}

impl Medians {
    fn of(trials: &[Trial], results: &[(u64, Results)]) -> Self {
        let is_hard = |triggers: &[bool]| 4 * triggers.iter().filter(|&&trigger| trigger).count() < triggers.len();
        let hard = trials.iter().zip(results).filter(|(trial, _)| is_hard(&trial.case.matrix.triggers));
        let faults: Vec<_> = hard.filter_map(|(_, (_, results))| results[Measure::FaultsRevealed as usize]).collect();
        let chances = |by: Strategy, step: usize| Vec::from_iter(faults.iter().map(|curves| curves[by as usize][step]));
        let row = |strategy: Strategy| {
            let compare = |step| {
                let (own, random) = (chances(strategy, step), chances(Strategy::Random, step));
                let p = rank_sum_p(&own, &random)?;
                Some((median(own)? - median(random)?, p))
            };
            let (values, p) = (0..BUDGETS.len()).filter_map(compare).unzip();
            MedianLead { strategy, values, p }
        };
        let rows = [Strategy::Farm, Strategy::Mutility].map(row).into();
        Self { faults: faults.len(), at: BUDGETS.map(|budget| budget.to_string()), rows }
    }
}

impl Calibration {
    fn of(model: Target, trials: &[Trial]) -> Self {
        let mut pairs: Vec<(f64, f64)> = Vec::new();
        for trial in trials {
            let labelled = trial.predictions(model).iter().zip(lessons::training_labels(trial.case, model));
            pairs.extend(labelled.filter_map(|(&it, label)| Some((f64::from(it).exp(), f64::from(label?)))));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let means = |part: &[(f64, f64)]| mean(part.iter().map(|it| it.0)).zip(mean(part.iter().map(|it| it.1)));
        let tenths: Vec<_> = pairs.chunks(pairs.len().div_ceil(10).max(1)).filter_map(means).collect();
        Self {
            model,
            predicted: mean(pairs.iter().map(|pair| pair.0)),
            observed: mean(pairs.iter().map(|pair| pair.1)),
            error: mean(tenths.iter().map(|(predicted, observed)| (predicted - observed).abs())),
            tenths,
        }
    }
}
