//! The results of an evaluation, summed up over faults.

use rayon::prelude::*;
use serde::Serialize;

use super::statistics::{Estimate, auc, mean};
use super::tester::{BUDGETS, Curve, DEPTHS};
use super::trial::{Measure, Results, Strategy, Trial};
use super::{lessons, summarize};
use crate::model::{Policy, Target, TrainedOn};

/// How the strategies did on one set of libraries. All figures are shares from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Figures {
    pub libraries: Vec<TrainedOn>,
    pub tables: Vec<Table>,
    pub auc: Vec<Auc>,
}

/// One measure for every strategy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Table {
    pub measure: Measure,
    /// How many faults the measure applies to.
    pub faults: usize,
    /// The budgets, or the numbers of survivors.
    pub at: [String; 4],
    pub rows: Vec<Row>,
    pub gains: Vec<Gain>,
}

/// One strategy's means over the faults.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Row {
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
            auc: Target::ALL.into_par_iter().map(|target| Auc::of(target, trials)).collect(),
        }
    }
}

impl Table {
    fn of(measure: Measure, results: &[(u64, Results)]) -> Self {
        let faults: Vec<(u64, [Curve; Strategy::ALL.len()])> =
            results.iter().filter_map(|(class, results)| Some((*class, results[measure as usize]?))).collect();
        let at = match measure {
            Measure::RevealingSurvivor => DEPTHS.map(|depth| depth.to_string()),
            _ => BUDGETS.map(|budget| budget.to_string()),
        };
        let steps = 0..at.len();
        let row = |strategy: Strategy| {
            let value = |step: usize| mean(faults.iter().map(|(_, curves)| curves[strategy as usize][step]));
            Row { strategy, values: steps.clone().filter_map(value).collect() }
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
            gains: [Strategy::Random, Strategy::RandomSpread].map(gain).into(),
        }
    }
}

impl Auc {
    fn of(model: Target, trials: &[Trial]) -> Self {
        let scored = |trial: &Trial| -> Vec<(f32, bool)> {
            let pairs = trial.predictions(model).iter().zip(lessons::labels(trial.case, model));
            pairs.filter_map(|(&prediction, label)| Some((prediction, label? > 0.0))).collect()
        };
        Self {
            model,
            within_class: Estimate::by_class(
                trials.iter().filter_map(|trial| Some((trial.case.class, auc(scored(trial))?))),
            ),
            pooled: auc(trials.iter().flat_map(scored).collect()),
        }
    }
}
