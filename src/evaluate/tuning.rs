//! Chooses the blend and the discounts from a grid, by simulation on faults predicted without their own library.

use rayon::prelude::*;

use super::statistics::mean;
use super::tester::Pace;
use super::trial::Trial;
use crate::model::{Blend, Policy, Returns, Spreading};

/// Fewer than in the evaluation: every grid point has the same luck, and there are hundreds.
const REPEATS: usize = 24;
/// The evaluation draws from stream 0, so a lucky choice here gains nothing there.
const STREAM: u64 = 1;

/// How well each point of the grid does on each fault.
pub(super) struct Tuning {
    selecting: Grid<(Blend, Spreading)>,
    prioritizing: Grid<Spreading>,
}

impl Tuning {
    pub(super) fn new(trials: &[Trial]) -> Self {
        let points = blends().flat_map(|blend| spreadings().map(move |spreading| (blend, spreading)));
        Self {
            selecting: Grid::new(points.collect(), trials, selection_merits),
            prioritizing: Grid::new(spreadings().collect(), trials, priority_merits),
        }
    }

    /// The policy that does best on the trials at the positions that `counts` accepts.
    pub(super) fn best(&self, counts: impl Fn(usize) -> bool) -> Policy {
        let selecting = self.selecting.totals(&counts);
        Policy {
            blend: best_setting(&selecting, |&(blend, _)| blend),
            spreading: best_spreading(&selecting, |&(_, spreading)| spreading),
            survivor_spreading: best_spreading(&self.prioritizing.totals(&counts), |&spreading| spreading),
            returns: Returns::default(),
        }
    }
}

struct Grid<P> {
    points: Vec<P>,
    /// For each trial, the merit of each point.
    merits: Vec<Vec<f64>>,
}

impl<P: Copy + Sync> Grid<P> {
    fn new(points: Vec<P>, trials: &[Trial], merits: fn(&Trial, &[P]) -> Vec<f64>) -> Self {
        Self { merits: trials.par_iter().map(|trial| merits(trial, &points)).collect(), points }
    }

    /// Each point with its total merit on the trials that count.
    fn totals(&self, counts: impl Fn(usize) -> bool) -> Vec<(P, f64)> {
        let mut totals: Vec<(P, f64)> = self.points.iter().map(|&point| (point, 0.0)).collect();
        for (_, merits) in self.merits.iter().enumerate().filter(|&(trial, _)| counts(trial)) {
            totals.iter_mut().zip(merits).for_each(|((_, total), merit)| *total += merit);
        }
        totals
    }
}

/// The value of one setting that does best over all values of the others. With a few hundred faults, the single best
/// point of the grid is mostly the luckiest.
fn best_setting<P, S: Copy + PartialEq>(totals: &[(P, f64)], setting: impl Fn(&P) -> S) -> S {
    let mut sums: Vec<(S, f64)> = Vec::new();
    for (point, total) in totals {
        match sums.iter_mut().find(|(value, _)| *value == setting(point)) {
            Some((_, sum)) => *sum += total,
            None => sums.push((setting(point), *total)),
        }
    }
    sums.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("the grid has points").0
}

fn best_spreading<P>(totals: &[(P, f64)], spreading: impl Fn(&P) -> Spreading) -> Spreading {
    Spreading {
        expression: best_setting(totals, |point| spreading(point).expression),
        statement: best_setting(totals, |point| spreading(point).statement),
        branch: best_setting(totals, |point| spreading(point).branch),
        method: best_setting(totals, |point| spreading(point).method),
    }
}

/// Only the ratios between all the powers of a policy decide the order, so the largest here is always 1.
fn blends() -> impl Iterator<Item = Blend> {
    const POWERS: [f32; 3] = [0.0, 0.5, 1.0];
    product([&POWERS; 3]).filter(|powers| powers.contains(&1.0)).map(|[fault, dominator, killable]| Blend {
        fault,
        dominator,
        killable,
    })
}

fn spreadings() -> impl Iterator<Item = Spreading> {
    product([&[0.0, 1.0], &[0.0, 0.5, 1.5], &[0.0, 0.5, 1.0], &[0.0, 0.25, 0.5, 1.0]])
        .map(|[expression, statement, branch, method]| Spreading { expression, statement, branch, method })
}

/// Every way to take one value from each of `axes`.
fn product<const N: usize>(axes: [&[f32]; N]) -> impl Iterator<Item = [f32; N]> {
    let stride = move |axis: usize| axes[axis..].iter().map(|values| values.len()).product::<usize>();
    (0..stride(0)).map(move |point| std::array::from_fn(|axis| axes[axis][point % stride(axis) / stride(axis + 1)]))
}

/// The mean of the faults revealed and the dominators killed, at every budget, without and with the existing suite.
fn selection_merits(trial: &Trial, points: &[(Blend, Spreading)]) -> Vec<f64> {
    let mut random = trial.random(STREAM);
    let lucks: Vec<_> = (0..REPEATS).map(|_| trial.luck(&mut random)).collect();
    let merit = |&(blend, spreading): &(Blend, Spreading)| {
        let order = trial.order(&trial.scores(blend), spreading, STREAM);
        let settings = lucks.iter().flat_map(|luck| trial.testers.iter().zip(luck));
        let harvests = settings.map(|(tester, luck)| tester.work(&order, luck, Pace::Budget));
        mean(harvests.flat_map(|harvest| [harvest.fault, harvest.dominators]).flatten()).unwrap_or(0.0)
    };
    points.iter().map(merit).collect()
}

/// The mean, over the depths, of finding a fault-revealing survivor.
fn priority_merits(trial: &Trial, points: &[Spreading]) -> Vec<f64> {
    let scores = trial.survivor_scores();
    let merit = |&spreading: &Spreading| {
        mean((0..REPEATS as u64).flat_map(|seed| trial.read_survivors(&scores, spreading, seed))).unwrap_or(0.0)
    };
    points.iter().map(merit).collect()
}
