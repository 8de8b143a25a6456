//! The ways to order mutants that are compared, and how each fares on one fault.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::tester::{Curve, Harvest, Luck, Pace, Tester, found_within};
use super::trial::{REPEATS, Trial};
use crate::model::{Policy, Spreading};

/// A way to order mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Strategy {
    Random,
    /// At random, but a second mutant of a line only once every line has had one.
    RandomPerLine,
    /// The model's scores dealt out at random, then spread as mutility does. Only a gain over this is learned.
    RandomSpread,
    /// By how often each kind of change revealed faults.
    Operator,
    /// By the feature `Complexity`, the highest first.
    Complexity,
    /// By one decision tree, with the features and the label of FaRM.
    Tree,
    /// As Chekam et al. publish it: boosted trees on their 28 features predict fault revelation.
    Farm,
    /// The same, with the mutants that are predicted killable before all others.
    FarmKillableFirst,
    /// The model's scores without spreading.
    TopK,
    Mutility,
    /// By the true labels.
    Perfect,
}

impl Strategy {
    pub(crate) const ALL: [Self; 11] = [
        Self::Random,
        Self::RandomPerLine,
        Self::RandomSpread,
        Self::Operator,
        Self::Complexity,
        Self::Tree,
        Self::Farm,
        Self::FarmKillableFirst,
        Self::TopK,
        Self::Mutility,
        Self::Perfect,
    ];

    /// Whether it orders by scores that are not the model's.
    pub(super) fn is_rival(self) -> bool {
        matches!(self, Self::Operator | Self::Complexity | Self::Tree | Self::Farm | Self::FarmKillableFirst)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::RandomSpread => "random, spread",
            Self::RandomPerLine => "random, per line",
            Self::Operator => "operator alone",
            Self::Complexity => "complexity alone",
            Self::Tree => "one tree",
            Self::Farm => "FaRM",
            Self::FarmKillableFirst => "FaRM, killable first",
            Self::TopK => "top k",
            Self::Mutility => "mutility",
            Self::Perfect => "perfect knowledge",
        }
    }
}

/// What is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measure {
    /// By a tester who starts without tests, and may write any.
    FaultsRevealed,
    DominatorsKilled,
    /// By a tester who has the existing suite, and may write the withheld tests.
    FaultsRevealedBeyondSuite,
    DominatorsKilledBeyondSuite,
    /// Whether the first survivors of the existing suite include one that a trigger test kills.
    RevealingSurvivor,
    /// Starting without tests, after some units of work.
    FaultsRevealedByEffort,
    DominatorsKilledByEffort,
}

impl Measure {
    pub(crate) const ALL: [Self; 7] = [
        Self::FaultsRevealed,
        Self::DominatorsKilled,
        Self::FaultsRevealedBeyondSuite,
        Self::DominatorsKilledBeyondSuite,
        Self::RevealingSurvivor,
        Self::FaultsRevealedByEffort,
        Self::DominatorsKilledByEffort,
    ];

    /// What it is called, and what its steps are.
    pub(crate) fn captions(self) -> (&'static str, &'static str) {
        match self {
            Self::FaultsRevealed => ("Faults revealed, starting without tests", "Budget"),
            Self::DominatorsKilled => ("Dominators killed, starting without tests", "Budget"),
            Self::FaultsRevealedBeyondSuite => ("Faults revealed, adding to the existing suite", "Budget"),
            Self::DominatorsKilledBeyondSuite => {
                ("Dominators killed, of those that the existing suite leaves", "Budget")
            }
            Self::RevealingSurvivor => ("A fault-revealing mutant among the first survivors", "Survivors"),
            Self::FaultsRevealedByEffort => ("Faults revealed for a tester's work", "Live mutants handled"),
            Self::DominatorsKilledByEffort => ("Dominators killed for a tester's work", "Live mutants handled"),
        }
    }
}

/// For each measure that applies to a fault, the mean curve of each strategy.
pub(super) type Results = [Option<[Curve; Strategy::ALL.len()]>; Measure::ALL.len()];

impl Trial<'_> {
    /// Simulates every strategy.
    pub(super) fn play(&self, policy: Policy) -> Results {
        // The plain orders draw from a stream of their own, so that adding one moves no other figure.
        let (mut random, mut plain) = (self.random(0), self.random(4));
        let (scores, survivor_scores) = (self.scores(policy.blend), self.survivor_scores());
        let priorities = self.priority_scores(policy);
        let priority_scores = Vec::from_iter(self.survivors.iter().map(|&(mutant, _)| priorities[mutant]));
        let mut sums = [[Curve::default(); Strategy::ALL.len()]; Measure::ALL.len()];
        for _ in 0..REPEATS {
            let luck = self.luck(&mut random);
            let lots = shuffled((0..scores.len()).collect(), &mut plain);
            for strategy in Strategy::ALL {
                let ([fresh, by_effort, beyond], survivors) = match self.plain_order(strategy, &lots) {
                    Some(order) => (self.harvests(&order, &luck), self.read_plainly(strategy, &lots)),
                    None => (self.select_by(strategy, &scores, policy, &luck, &mut random), {
                        let scores = if strategy == Strategy::Mutility { &priority_scores } else { &survivor_scores };
                        self.prioritize_by(strategy, scores, policy.survivor_spreading, &mut random)
                    }),
                };
                let curves = [
                    fresh.fault,
                    fresh.dominators,
                    beyond.fault,
                    beyond.dominators,
                    survivors,
                    by_effort.fault,
                    by_effort.dominators,
                ];
                for (sum, curve) in sums.iter_mut().zip(curves) {
                    sum[strategy as usize].iter_mut().zip(curve).for_each(|(sum, value)| *sum += value);
                }
            }
        }
        // A fault that nothing reveals counts as missed, but there is no share of no dominators.
        let [fresh, beyond] = self.testers.each_ref().map(Tester::has_work);
        let applies = [true, fresh, true, beyond, true, true, fresh];
        std::array::from_fn(|measure| {
            applies[measure].then(|| sums[measure].map(|curve| curve.map(|sum| sum / REPEATS as f64)))
        })
    }

    /// `mutants` sorted by a strategy that uses neither the model nor the labels. Ties keep their order.
    fn plain_order(&self, strategy: Strategy, mutants: &[usize]) -> Option<Vec<usize>> {
        let scores = match strategy {
            Strategy::Operator => &self.rivals.operator,
            Strategy::Complexity => &self.rivals.complexity,
            Strategy::Tree => &self.rivals.tree,
            Strategy::Farm => &self.rivals.farm,
            Strategy::FarmKillableFirst => &self.rivals.farm_killable_first,
            Strategy::RandomPerLine => {
                let (mut turns, mut seen) = (vec![0.0; self.case.mutants.len()], FxHashMap::<u32, f32>::default());
                for &mutant in mutants {
                    let turn = seen.entry(self.case.mutants[mutant].line).or_default();
                    *turn -= 1.0;
                    turns[mutant] = *turn;
                }
                &{ turns }
            }
            _ => return None,
        };
        let mut order = mutants.to_vec();
        if !scores.is_empty() {
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        Some(order)
    }

    /// How soon a fault-revealing survivor comes under a plain strategy, with ties in the order of `lots`.
    fn read_plainly(&self, strategy: Strategy, lots: &[usize]) -> Curve {
        let survivors: Vec<usize> = lots.iter().copied().filter(|&it| self.case.mutants[it].survives).collect();
        let order = self.plain_order(strategy, &survivors).unwrap_or(survivors);
        found_within(order.into_iter().map(|mutant| self.case.matrix.fault_share(mutant) > 0.0))
    }

    /// Without the existing suite, by budget and by effort; and with it, by budget.
    fn harvests(&self, order: &[usize], luck: &[Luck; 2]) -> [Harvest; 3] {
        [(0, Pace::Budget), (0, Pace::Effort), (1, Pace::Budget)]
            .map(|(setting, pace)| self.testers[setting].work(order, &luck[setting], pace))
    }

    fn select_by(
        &self,
        strategy: Strategy,
        scores: &[f32],
        policy: Policy,
        luck: &[Luck; 2],
        random: &mut ChaCha8Rng,
    ) -> [Harvest; 3] {
        let seed = random.r#gen();
        let order = match strategy {
            Strategy::RandomSpread => self.order(&shuffled(scores.to_vec(), random), policy.spreading, seed),
            Strategy::TopK => self.order(scores, Spreading::default(), seed),
            Strategy::Mutility => self.ranking(policy, seed),
            Strategy::Perfect => {
                let [fresh, by_effort] = self.testers[0].work_knowing_all(&luck[0], [Pace::Budget, Pace::Effort]);
                let [beyond] = self.testers[1].work_knowing_all(&luck[1], [Pace::Budget]);
                return [fresh, by_effort, beyond];
            }
            _ => shuffled((0..scores.len()).collect(), random),
        };
        self.harvests(&order, luck)
    }

    fn prioritize_by(
        &self,
        strategy: Strategy,
        scores: &[f32],
        spreading: Spreading,
        random: &mut ChaCha8Rng,
    ) -> Curve {
        let seed = random.r#gen();
        let revealing = self.survivors.iter().map(|&(_, reveals)| reveals);
        match strategy {
            Strategy::RandomSpread => self.read_survivors(&shuffled(scores.to_vec(), random), spreading, seed),
            Strategy::TopK => self.read_survivors(scores, Spreading::default(), seed),
            Strategy::Mutility => self.read_survivors(scores, spreading, seed),
            Strategy::Perfect => found_within(revealing.filter(|&reveals| reveals)),
            _ => found_within(shuffled(revealing.collect(), random).into_iter()),
        }
    }
}

fn shuffled<T>(mut items: Vec<T>, random: &mut impl Rng) -> Vec<T> {
    items.shuffle(random);
    items
}
