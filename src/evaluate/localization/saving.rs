//! What is lost by running only a part of the mutants.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::Case;
use super::standing::Standings;
use crate::Result;
use crate::localize::{self, Level, Offer, Profile, Scorer, USUAL_MUTANTS, features};
use crate::model::Ranker;
use crate::select::Share;

pub(super) const BUDGET: Share = Share::percent(20);
const DRAWS: u64 = 10;

/// Whether the faulty method comes first, alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Saving {
    pub with_all: bool,
    /// With the mutants that run when there is no budget.
    pub by_default: bool,
    pub within_budget: bool,
    /// The share of random draws, of as many mutants, in which it does.
    pub at_random: f64,
    pub without_mutants: bool,
}

impl Saving {
    pub(super) fn new(case: &Case, ranker: &Ranker) -> Result<Self> {
        let evidence = &case.solved.evidence;
        let is_first = |profiles: Vec<Profile>| -> Result<bool> {
            let scores = ranker.scores(&features::table(&Scorer::new(evidence, profiles), Level::Method))?;
            Ok(Standings::new(&case.solved, Level::Method, scores).first() == 1.0)
        };
        let count = BUDGET.of(case.profiles.len());
        let offers =
            evidence.mutants.iter().map(|it| Offer { id: it.id, statement: it.statement, utility: it.utility });
        let order = localize::order(evidence, &offers.collect::<Vec<_>>(), 0);
        let best = |count| order.iter().take(count).map(|&at| case.profiles[at]);
        let mut firsts = 0.0;
        for seed in 0..DRAWS {
            let drawn = case.profiles.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), count);
            firsts += f64::from(u8::from(is_first(drawn.copied().collect())?));
        }
        Ok(Self {
            with_all: case.by_ranker(ranker, Level::Method)?.first() == 1.0,
            by_default: is_first(best(USUAL_MUTANTS).map(Profile::with_failing_first).collect())?,
            within_budget: is_first(best(count).collect())?,
            at_random: firsts / DRAWS as f64,
            without_mutants: is_first(Vec::new())?,
        })
    }
}
