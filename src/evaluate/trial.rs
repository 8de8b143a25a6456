//! One fault under predictions made without its library, and how each strategy fares on it.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::tester::{Curve, Harvest, Luck, Tester, found_within};
use crate::Result;
use crate::corpus::Case;
use crate::model::{Blend, Policy, Predictor, Spreading, Target};
use crate::select::{self, Candidate, Survivor};

/// How often each simulation is repeated.
const REPEATS: usize = 100;

/// A way to order mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Strategy {
    Random,
    /// The model's scores dealt out at random, then ordered as mutility does. Only a gain over this is learned.
    RandomSpread,
    /// The model's scores without spreading.
    TopK,
    Mutility,
    /// By the true labels.
    Perfect,
}

impl Strategy {
    pub const ALL: [Self; 5] = [Self::Random, Self::RandomSpread, Self::TopK, Self::Mutility, Self::Perfect];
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
}

impl Measure {
    pub const ALL: [Self; 5] = [
        Self::FaultsRevealed,
        Self::DominatorsKilled,
        Self::FaultsRevealedBeyondSuite,
        Self::DominatorsKilledBeyondSuite,
        Self::RevealingSurvivor,
    ];
}

/// For each measure that applies to a fault, the mean curve of each strategy.
pub(super) type Results = [Option<[Curve; Strategy::ALL.len()]>; Measure::ALL.len()];

/// A fault with the predictions for its mutants.
pub(super) struct Trial<'a> {
    pub case: &'a Case,
    /// Log-probabilities, in the order of [`Target::ALL`].
    predictions: Vec<Vec<f32>>,
    /// Without and with the existing suite.
    pub testers: [Tester; 2],
    /// The mutants that survive the existing suite, and whether a trigger kills each.
    survivors: Vec<(usize, bool)>,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, predictor: &Predictor) -> Result<Self> {
        let predictions = Target::ALL.into_iter().map(|target| predictor.predict(target, case.rows()));
        Ok(Self::with_predictions(case, predictions.collect::<Result<_>>()?))
    }

    pub fn with_predictions(case: &'a Case, predictions: Vec<Vec<f32>>) -> Self {
        let survivors = (0..case.mutants.len()).filter(|&mutant| case.mutants[mutant].survives);
        Self {
            case,
            predictions,
            testers: [case.matrix.clone(), case.beyond_existing_suite()].map(Tester::new),
            survivors: survivors.map(|mutant| (mutant, case.matrix.fault_share(mutant) > 0.0)).collect(),
        }
    }

    pub fn predictions(&self, target: Target) -> &[f32] {
        &self.predictions[target as usize]
    }

    /// The same random numbers for this fault, whatever else is evaluated.
    pub fn random(&self, seed: u64) -> ChaCha8Rng {
        let identity = self.case.mutants.iter().fold(self.case.class, |sum, mutant| sum.wrapping_add(mutant.id.0));
        let mut random = ChaCha8Rng::seed_from_u64(identity);
        random.set_stream(seed);
        random
    }

    pub fn luck(&self, random: &mut impl Rng) -> [Luck; 2] {
        self.testers.each_ref().map(|tester| tester.luck(random))
    }

    pub fn scores(&self, blend: Blend) -> Vec<f32> {
        let score = |mutant: usize| blend.terms().map(|(target, power)| power * self.predictions(target)[mutant]).sum();
        (0..self.case.mutants.len()).map(score).collect()
    }

    pub fn survivor_scores(&self) -> Vec<f32> {
        self.survivors.iter().map(|&(mutant, _)| self.predictions(Target::Survivor)[mutant]).collect()
    }

    fn candidate(&self, mutant: usize, score: f32) -> Candidate {
        Candidate { id: self.case.mutants[mutant].id, locus: self.case.mutants[mutant].locus, score }
    }

    /// The order in which `rank` would list mutants with these scores.
    pub fn order(&self, scores: &[f32], spreading: Spreading, seed: u64) -> Vec<usize> {
        let candidates: Vec<_> =
            scores.iter().enumerate().map(|(mutant, &score)| self.candidate(mutant, score)).collect();
        select::greedy_order(&candidates, spreading, seed)
    }

    /// How soon a fault-revealing mutant comes when `run` lists survivors with these scores.
    pub fn read_survivors(&self, scores: &[f32], spreading: Spreading, seed: u64) -> Curve {
        let survivor = |(&(mutant, _), &score): (&(usize, bool), &f32)| Survivor {
            file: 0,
            covered: self.case.mutants[mutant].covered,
            candidate: self.candidate(mutant, score),
        };
        let survivors: Vec<Survivor> = self.survivors.iter().zip(scores).map(survivor).collect();
        found_within(
            select::priority_order(&survivors, spreading, seed).into_iter().map(|index| self.survivors[index].1),
        )
    }

    /// Simulates every strategy.
    pub fn play(&self, policy: Policy) -> Results {
        let mut random = self.random(0);
        let (scores, survivor_scores) = (self.scores(policy.blend), self.survivor_scores());
        let mut sums = [[Curve::default(); Strategy::ALL.len()]; Measure::ALL.len()];
        for _ in 0..REPEATS {
            let luck = self.luck(&mut random);
            for strategy in Strategy::ALL {
                let [fresh, beyond] = self.select_by(strategy, &scores, policy.spreading, &luck, &mut random);
                let survivors = self.prioritize_by(strategy, &survivor_scores, policy.survivor_spreading, &mut random);
                let curves = [fresh.fault, fresh.dominators, beyond.fault, beyond.dominators, survivors];
                for (sum, curve) in sums.iter_mut().zip(curves) {
                    sum[strategy as usize].iter_mut().zip(curve).for_each(|(sum, value)| *sum += value);
                }
            }
        }
        // A fault that nothing reveals counts as missed, but there is no share of no dominators.
        let applies = [true, self.testers[0].has_work(), true, self.testers[1].has_work(), true];
        std::array::from_fn(|measure| {
            applies[measure].then(|| sums[measure].map(|curve| curve.map(|sum| sum / REPEATS as f64)))
        })
    }

    fn select_by(
        &self,
        strategy: Strategy,
        scores: &[f32],
        spreading: Spreading,
        luck: &[Luck; 2],
        random: &mut ChaCha8Rng,
    ) -> [Harvest; 2] {
        let seed = random.r#gen();
        let order = match strategy {
            Strategy::Random => shuffled((0..scores.len()).collect(), random),
            Strategy::RandomSpread => self.order(&shuffled(scores.to_vec(), random), spreading, seed),
            Strategy::TopK => self.order(scores, Spreading::default(), seed),
            Strategy::Mutility => self.order(scores, spreading, seed),
            Strategy::Perfect => return [0, 1].map(|setting| self.testers[setting].work_knowing_all(&luck[setting])),
        };
        [0, 1].map(|setting| self.testers[setting].work(&order, &luck[setting]))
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
            Strategy::Random => found_within(shuffled(revealing.collect(), random).into_iter()),
            Strategy::RandomSpread => self.read_survivors(&shuffled(scores.to_vec(), random), spreading, seed),
            Strategy::TopK => self.read_survivors(scores, Spreading::default(), seed),
            Strategy::Mutility => self.read_survivors(scores, spreading, seed),
            Strategy::Perfect => found_within(revealing.filter(|&reveals| reveals)),
        }
    }
}

fn shuffled<T>(mut items: Vec<T>, random: &mut impl Rng) -> Vec<T> {
    items.shuffle(random);
    items
}
