//! Chooses each next mutant by what the run has learned, for the most useful survivors in a CPU second.
//!
//! A mutant's value is the chance that it survives and can be killed, over its expected cost, weighted by how high it
//! would be listed, and less for each survivor near it. Verdicts change only the values in their own method, so each method's best mutant waits in one
//! ordered set.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::{Candidate, RankKey};

/// What any mutant that a test reaches costs, besides its tests.
pub(crate) const OVERHEAD: Duration = Duration::from_millis(2);

// These were chosen on the development libraries, each predicted from the others.
/// The power by which more tests lower the chance of survival that the model gives.
const FALL_WITH_TESTS: f64 = 0.25;
/// How many verdicts of a method, or of a statement, weigh as much as what was believed before them.
const TRUST: f64 = 3.0;
/// The powers by which survivors in the same statement and method lower the worth of one more.
const REPETITION: [f64; 2] = [2.0, 1.0];
/// The power of a mutant's priority. In timed runs of three libraries, 2 and 4 found about as many of the first survivors.
const PRIORITY: f64 = 1.0;
/// The share of its tests that a mutant meets before it is killed.
const SHARE_UNTIL_KILLED: f64 = 0.2;

/// What the tests' run without mutants says of one mutant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    /// How many tests reach it.
    pub tests: usize,
    /// In how many of those it may change a value. The others are not run against it.
    pub infected: usize,
    /// What the infected tests take together in a warm JVM.
    pub duration: Duration,
}

/// A mutant that may be chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    pub file: usize,
    /// Its score is that of the killable model.
    pub candidate: Candidate,
    /// The score by which it would be listed if it survived, which holds its method's risk.
    pub priority: f32,
    pub reach: Reach,
}

/// The verdicts in one place.
#[derive(Clone, Copy, Default)]
struct Seen {
    judged: f64,
    survived: f64,
}

impl Seen {
    fn survival(self, before: f64) -> f64 {
        (self.survived + TRUST * before) / (self.judged + TRUST)
    }
}

#[derive(Default)]
struct Method {
    /// The offers that are not taken yet.
    open: Vec<usize>,
    seen: Seen,
    statements: BTreeMap<u32, Seen>,
    /// Its entry in the queue.
    best: Option<(RankKey, usize)>,
}

/// The state of an adaptive selection.
pub(crate) struct Adaptive {
    offers: Vec<Offer>,
    methods: BTreeMap<(usize, u32), Method>,
    queue: BTreeSet<(RankKey, usize)>,
    /// Those that no test reaches, the first one last.
    unreached: Vec<usize>,
    /// How many more may be taken.
    room: usize,
    seed: u64,
}

impl Adaptive {
    /// For taking at most `most` of `offers`, which are in the order of their utility.
    pub(crate) fn new(offers: Vec<Offer>, most: usize, seed: u64) -> Self {
        let (mut methods, mut unreached) = (BTreeMap::<_, Method>::new(), Vec::new());
        for (position, offer) in offers.iter().enumerate() {
            match offer.reach.tests {
                0 => unreached.push(position),
                _ => methods.entry(offer.method()).or_default().open.push(position),
            }
        }
        // They take no time, so they go first; but a coverage tool shows them too, so they take no other's place.
        unreached.truncate(most.saturating_sub(offers.len() - unreached.len()));
        unreached.reverse();
        let keys: Vec<_> = methods.keys().copied().collect();
        let mut adaptive = Self { offers, methods, queue: BTreeSet::new(), unreached, room: most, seed };
        keys.into_iter().for_each(|key| adaptive.revise(key, |_| {}));
        adaptive
    }

    /// The position of the offer to run now.
    pub(crate) fn take(&mut self) -> Option<usize> {
        self.room = self.room.checked_sub(1)?;
        self.unreached.pop().or_else(|| {
            let &(_, best) = self.queue.first()?;
            self.revise(self.offers[best].method(), |method| method.open.retain(|&other| other != best));
            Some(best)
        })
    }

    /// Takes out all other offers, at no cost to the budget.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.unreached.retain(|&position| is_kept(position));
        for key in Vec::from_iter(self.methods.keys().copied()) {
            self.revise(key, |method| method.open.retain(|&position| is_kept(position)));
        }
    }

    /// Learns that the tests killed an offer, or that it survived them.
    pub(crate) fn learn(&mut self, position: usize, survived: bool) {
        let offer = self.offers[position];
        self.revise(offer.method(), |method| {
            for seen in [&mut method.seen, method.statements.entry(offer.candidate.locus.statement).or_default()] {
                seen.judged += 1.0;
                seen.survived += f64::from(survived);
            }
        });
    }

    fn revise(&mut self, key: (usize, u32), change: impl FnOnce(&mut Method)) {
        let Some(method) = self.methods.get_mut(&key) else { return };
        change(method);
        let entry = |&position: &usize| {
            let offer = &self.offers[position];
            (RankKey::new(method.value(offer) as f32, offer.candidate.id, self.seed), position)
        };
        let best = method.open.iter().map(entry).min();
        if let Some(outdated) = std::mem::replace(&mut method.best, best) {
            self.queue.remove(&outdated);
        }
        self.queue.extend(best);
    }
}

impl Offer {
    fn method(&self) -> (usize, u32) {
        (self.file, self.candidate.locus.method)
    }
}

impl Method {
    /// As a logarithm.
    fn value(&self, Offer { candidate, priority, reach, .. }: &Offer) -> f64 {
        let statement = self.statements.get(&candidate.locus.statement).copied().unwrap_or_default();
        let killable = f64::from(candidate.score);
        let survival = match reach.infected {
            0 => 1.0,
            tests => {
                let foreseen = (-killable.exp_m1()).clamp(0.01, 0.95) / (tests as f64).powf(FALL_WITH_TESTS);
                statement.survival(self.seen.survival(foreseen))
            }
        };
        let repetition = REPETITION[0] * statement.survived.ln_1p() + REPETITION[1] * self.seen.survived.ln_1p();
        let share = survival + (1.0 - survival) * SHARE_UNTIL_KILLED;
        let cost = OVERHEAD.as_secs_f64() + share * reach.duration.as_secs_f64();
        (survival / cost).ln() + killable + PRIORITY * f64::from(*priority) - repetition
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::features::Locus;
    use crate::mutate::MutantId;

    /// Each is alone in its statement, and given by its method, its tests and their milliseconds.
    fn offers(all: &[(u32, usize, u64)]) -> Vec<Offer> {
        let offer = |(place, &(method, tests, millis)): (u32, &(u32, usize, u64))| {
            let locus = Locus { expression: place, statement: place, branch: method, method };
            let candidate = Candidate { id: MutantId(place.into()), locus, score: -0.1 + 0.001 * place as f32 };
            Offer {
                file: 0,
                candidate,
                priority: 0.0,
                reach: Reach { tests, infected: tests, duration: Duration::from_millis(millis) },
            }
        };
        (0..).zip(all).map(offer).collect()
    }

    fn taken(offers: Vec<Offer>, most: usize, survives: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut adaptive = Adaptive::new(offers, most, 0);
        std::iter::from_fn(|| adaptive.take().inspect(|&at| adaptive.learn(at, survives(at)))).collect()
    }

    #[test]
    fn mutants_with_few_and_quick_tests_go_first() {
        assert_eq!(taken(offers(&[(0, 50, 900), (1, 50, 5), (2, 1, 5)]), 3, |_| false), [2, 1, 0]);
    }

    #[test]
    fn of_mutants_that_change_no_value_and_so_must_survive_the_likeliest_to_be_killable_goes_first() {
        let mut all = offers(&[(0, 1, 0), (1, 50, 0), (2, 50, 0)]);
        all[1..].iter_mut().for_each(|offer| offer.reach.infected = 0);
        assert_eq!(taken(all, 3, |at| at > 0), [2, 1, 0]);
    }

    #[test]
    fn a_method_whose_mutants_die_is_left_for_one_that_is_untried() {
        assert_eq!(taken(offers(&[(0, 5, 5), (0, 5, 5), (1, 5, 5)]), 3, |_| false), [0, 2, 1]);
    }

    #[test]
    fn a_method_with_a_survivor_is_preferred_to_one_without() {
        let order = taken(offers(&[(0, 5, 5), (1, 5, 5), (0, 5, 5), (1, 5, 5)]), 4, |at| at == 1);
        assert_eq!(order, [0, 1, 3, 2]);
    }

    #[test]
    fn a_second_survivor_of_one_statement_is_worth_less_than_a_first_elsewhere() {
        let mut all = offers(&[(0, 5, 5); 3]);
        all[1].candidate.locus.statement = 0;
        all.iter_mut().for_each(|offer| offer.candidate.score -= 0.3);
        assert_eq!(taken(all, 3, |_| true), [0, 2, 1]);
    }

    #[test]
    fn a_mutant_that_would_be_listed_high_goes_before_a_cheaper_one() {
        let mut all = offers(&[(0, 5, 5), (1, 5, 10), (2, 0, 0), (3, 5, 1)]);
        all[1].priority = 2.0;
        let mut adaptive = Adaptive::new(all, 9, 0);
        adaptive.retain(|position| position < 2);
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| adaptive.take())), [1, 0]);
    }

    #[test]
    fn unreached_mutants_go_first_but_only_into_places_that_are_left_over() {
        let all = offers(&[(0, 0, 0), (1, 5, 5), (2, 0, 0), (3, 5, 5)]);
        assert_eq!([2, 3, 9].map(|most| taken(all.clone(), most, |_| false)), [&[1, 3][..], &[0, 1, 3], &[0, 2, 1, 3]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn the_budget_is_filled_and_no_mutant_is_taken_twice(
            all in prop::collection::vec((0..4u32, 0..4usize, 0..50u64), 0..40),
            most in 0..50usize,
        ) {
            let order = taken(offers(&all), most, |at| at % 3 == 0);
            prop_assert_eq!(order.len(), most.min(all.len()));
            prop_assert_eq!(BTreeSet::from_iter(&order).len(), order.len());
        }
    }
}
