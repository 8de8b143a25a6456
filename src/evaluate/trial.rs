//! One fault under predictions made without its library.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lessons;
use super::rivals::RivalScores;
use super::tester::{Curve, Luck, Tester, found_within};
use crate::Result;
use crate::corpus::Case;
use crate::features::Profile;
use crate::model::{Blend, Policy, Predictor, Spreading, Target};
use crate::mutate::MutantId;
use crate::select::{self, Candidate, Holder, RankKey, Survivor};

/// How often each simulation is repeated.
pub(super) const REPEATS: usize = 100;

/// A fault with the predictions for its mutants.
pub(super) struct Trial<'a> {
    pub case: &'a Case,
    /// Log-probabilities, in the order of [`Target::ALL`].
    predictions: Vec<Vec<f32>>,
    /// Each mutant's method. A release has no history, so its risk is that of its structure.
    pub holders: Vec<Holder>,
    /// Without and with the existing suite.
    pub testers: [Tester; 2],
    /// The mutants that survive the existing suite, and whether a trigger kills each.
    pub survivors: Vec<(usize, bool)>,
    /// A rival without scores orders at random.
    pub rivals: RivalScores,
}

impl<'a> Trial<'a> {
    pub(super) fn new(case: &'a Case, predictor: &Predictor) -> Result<Self> {
        let predictions = Target::ALL.into_iter().map(|target| predictor.predict(target, case.rows()));
        let mut trial = Self::with_predictions(case, predictions.collect::<Result<_>>()?);
        let log_risk = |structure| predictor.log_risk(&Profile { structure, events: None });
        for (holder, mutant) in trial.holders.iter_mut().zip(&case.mutants) {
            holder.log_risk = mutant.structure.map_or(0.0, log_risk);
        }
        Ok(trial)
    }

    pub(super) fn with_predictions(case: &'a Case, predictions: Vec<Vec<f32>>) -> Self {
        let survivors = (0..case.mutants.len()).filter(|&mutant| case.mutants[mutant].survives);
        Self {
            case,
            predictions,
            holders: case.mutants.iter().map(|mutant| Holder { method: mutant.member, log_risk: 0.0 }).collect(),
            testers: [case.matrix.clone(), case.beyond_existing_suite()].map(Tester::new),
            survivors: survivors.map(|mutant| (mutant, case.matrix.fault_share(mutant) > 0.0)).collect(),
            rivals: RivalScores::default(),
        }
    }

    pub(super) fn predictions(&self, target: Target) -> &[f32] {
        &self.predictions[target as usize]
    }

    /// The prediction for each mutant that has the label, and whether that label is above 0.
    pub(super) fn scored(&self, target: Target) -> Vec<(f32, bool)> {
        let pairs = self.predictions(target).iter().zip(lessons::labels(self.case, target));
        pairs.filter_map(|(&prediction, label)| Some((prediction, label? > 0.0))).collect()
    }

    /// The same random numbers for this fault, whatever else is evaluated.
    pub(super) fn random(&self, seed: u64) -> ChaCha8Rng {
        let identity = self.case.mutants.iter().fold(self.case.class, |sum, mutant| sum.wrapping_add(mutant.id.0));
        let mut random = ChaCha8Rng::seed_from_u64(identity);
        random.set_stream(seed);
        random
    }

    pub(super) fn luck(&self, random: &mut impl Rng) -> [Luck; 2] {
        self.testers.each_ref().map(|tester| tester.luck(random))
    }

    pub(super) fn scores(&self, blend: Blend) -> Vec<f32> {
        let score = |mutant: usize| blend.terms().map(|(target, power)| power * self.predictions(target)[mutant]).sum();
        (0..self.case.mutants.len()).map(score).collect()
    }

    pub(super) fn survivor_scores(&self) -> Vec<f32> {
        self.survivors.iter().map(|&(mutant, _)| self.predictions(Target::Survivor)[mutant]).collect()
    }

    pub(super) fn candidate(&self, mutant: usize, score: f32) -> Candidate {
        Candidate { id: self.case.mutants[mutant].id, locus: self.case.mutants[mutant].locus, score }
    }

    pub(super) fn candidates(&self, scores: &[f32]) -> Vec<Candidate> {
        scores.iter().enumerate().map(|(mutant, &score)| self.candidate(mutant, score)).collect()
    }

    /// Each mutant with the marginal value that `rank` would give it.
    pub(super) fn values(&self, policy: Policy) -> Vec<(MutantId, f32)> {
        let values = select::shared_values(&self.candidates(&self.scores(policy.blend)), &self.holders, policy, 0);
        self.case.mutants.iter().map(|mutant| mutant.id).zip(values).collect()
    }

    /// The order in which `rank` would list the mutants.
    pub(super) fn ranking(&self, policy: Policy, seed: u64) -> Vec<usize> {
        let candidates = self.candidates(&self.scores(policy.blend));
        let values = select::shared_values(&candidates, &self.holders, policy, seed);
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_cached_key(|&mutant| RankKey::new(values[mutant], candidates[mutant].id, seed));
        order
    }

    /// For each mutant, the score by which `run` would list it if it survived.
    pub(super) fn priority_scores(&self, policy: Policy) -> Vec<f32> {
        let turns = select::turns(&self.candidates(self.predictions(Target::Survivor)), &self.holders, policy, 0);
        let parts = self.predictions(Target::Survivor).iter().zip(&self.holders).zip(turns);
        parts.map(|((score, holder), turn)| score + holder.log_risk + policy.returns.dilution(turn.of)).collect()
    }

    /// The order of mutants with these scores, spread but without regard to risk.
    pub(super) fn order(&self, scores: &[f32], spreading: Spreading, seed: u64) -> Vec<usize> {
        select::greedy_order(&self.candidates(scores), spreading, seed)
    }

    /// How soon a fault-revealing mutant comes when `run` lists survivors with these scores.
    pub(super) fn read_survivors(&self, scores: &[f32], spreading: Spreading, seed: u64) -> Curve {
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
}
