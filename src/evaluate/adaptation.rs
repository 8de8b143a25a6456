//! How many useful survivors a run finds in the same CPU time, with and without `--adaptive`.
//!
//! A survivor is useful if the existing suite reaches it, a withheld test kills it, and no test that was written for
//! an earlier survivor does.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::statistics::{Estimate, mean};
use super::tester::{BUDGETS, Curve, Luck};
use super::trial::{REPEATS, Trial};
use crate::model::{Policy, Target};
use crate::select::adaptive::{Adaptive, Offer};

/// Each budget is a share of the time that all the mutants of a class take. Building and the tests' first run are
/// not counted.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Adaptation {
    pub faults: usize,
    /// How many of them have measured times. For the others, every test costs the same.
    pub timed: usize,
    pub at: [String; 4],
    /// The mean number for a fault, by the rows of [`Adaptation::ORDERS`].
    pub useful_survivors: [Vec<f64>; 3],
    /// The same over the mean time.
    pub per_cpu_second: [Vec<f64>; 3],
    /// How many times as many `--adaptive` finds as random order, and as mutility without it.
    pub factors: [Vec<Option<Estimate>>; 2],
}

/// One fault's class, the time that all its mutants take, and the useful survivors by order.
type Found = (u64, f64, [Curve; 3]);

impl Adaptation {
    pub(crate) const ORDERS: [&str; 3] = ["random", "mutility", "mutility --adaptive"];

    pub(super) fn of(trials: &[Trial], policy: impl Fn(&Trial) -> Policy + Sync) -> Self {
        let found: Vec<Found> = trials.par_iter().map(|trial| trial.adapt(policy(trial))).collect();
        let steps = || 0..BUDGETS.len();
        let means =
            |order: usize| Vec::from_iter(steps().filter_map(|step| mean(found.iter().map(|it| it.2[order][step]))));
        let time = mean(found.iter().map(|it| it.1)).unwrap_or_default().max(f64::MIN_POSITIVE);
        let rates =
            |order| means(order).iter().zip(BUDGETS).map(|(count, it)| count / (time * it.fraction())).collect();
        let factor = |over: usize, step: usize| {
            Estimate::of_ratio(found.iter().map(|(class, _, curves)| (*class, curves[2][step], curves[over][step])))
        };
        Self {
            faults: trials.len(),
            timed: trials.iter().filter(|trial| trial.case.mutants.iter().any(|it| it.expense.timed)).count(),
            at: BUDGETS.map(|budget| budget.to_string()),
            useful_survivors: [0, 1, 2].map(means),
            per_cpu_second: [0, 1, 2].map(rates),
            factors: [0, 1].map(|over| steps().map(|step| factor(over, step)).collect()),
        }
    }
}

impl Trial<'_> {
    fn adapt(&self, policy: Policy) -> Found {
        let time: f64 = self.case.mutants.iter().map(|mutant| mutant.expense.seconds).sum();
        let ranked = self.ranking(policy, 0);
        let (adapted, mut drawn) = (self.adaptive_order(&ranked, &self.priority_scores(policy)), ranked.clone());
        let (mut random, mut sums) = (self.random(5), [Curve::default(); 3]);
        for _ in 0..REPEATS {
            let luck = self.testers[1].luck(&mut random);
            drawn.shuffle(&mut random);
            for (sum, order) in sums.iter_mut().zip([&drawn, &ranked, &adapted]) {
                for (sum, budget) in sum.iter_mut().zip(BUDGETS) {
                    *sum += self.useful_within(order, time * budget.fraction(), &luck) as f64 / REPEATS as f64;
                }
            }
        }
        (self.case.class, time, sums)
    }

    /// The policy hears of the existing suite alone, and of a verdict only once it has paid for it.
    fn adaptive_order(&self, ranked: &[usize], priorities: &[f32]) -> Vec<usize> {
        let offer = |&mutant: &usize| Offer {
            file: 0,
            candidate: self.candidate(mutant, self.predictions(Target::Killable)[mutant]),
            priority: priorities[mutant],
            reach: self.case.mutants[mutant].expense.reach,
        };
        let reached: Vec<usize> = ranked.iter().copied().filter(|&mutant| self.case.mutants[mutant].covered).collect();
        let mut adaptive = Adaptive::new(reached.iter().map(offer).collect(), usize::MAX, 0);
        let run = || adaptive.take().inspect(|&at| adaptive.learn(at, self.case.mutants[reached[at]].survives));
        std::iter::from_fn(run).map(|at| reached[at]).collect()
    }

    fn useful_within(&self, order: &[usize], mut seconds: f64, luck: &Luck) -> usize {
        let judged = order.iter().copied().filter(|&mutant| self.case.mutants[mutant].covered).take_while(|&mutant| {
            seconds -= self.case.mutants[mutant].expense.seconds;
            seconds >= 0.0
        });
        self.testers[1].tests_written(judged, luck)
    }
}
