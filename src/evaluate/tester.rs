//! A simulated tester, who goes down a list of mutants and writes one killing test for each that is still alive.

use fixedbitset::FixedBitSet;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::corpus::KillMatrix;
use crate::select::Share;

/// The shares of a class's mutants after which the tester's work is measured.
pub(super) const BUDGETS: [Share; 4] = [Share::percent(2), Share::percent(5), Share::percent(10), Share::percent(20)];

/// The units of work after which it is measured too. A unit is a mutant that is still alive when its turn comes.
pub(super) const EFFORTS: [usize; 4] = [2, 5, 10, 20];

/// One value for each budget or depth.
pub(super) type Curve = [f64; 4];

/// For each mutant, the test that the tester would write for it, if any kills it.
///
/// Drawing these beforehand lets several orders be compared under the same luck.
pub(super) type Luck = Vec<Option<u32>>;

/// What the tester's tests achieve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Harvest {
    /// 1 where they reveal the fault, else 0.
    pub fault: Curve,
    /// The share of the dominators that they kill.
    pub dominators: Curve,
}

/// What the test for one mutant adds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// The chance that it is the first to reveal the fault.
    pub fault: f64,
    /// How many dominators it is the first to kill.
    pub dominators: f64,
}

/// Where the tester stops to be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// At each of [`BUDGETS`].
    Budget,
    /// At each of [`EFFORTS`].
    Effort,
}

/// A kill matrix, prepared for many simulations.
pub(super) struct Tester {
    matrix: KillMatrix,
    /// For each test, the mutants that it kills.
    victims: Vec<FixedBitSet>,
    /// One mutant from each group of dominators.
    dominators: FixedBitSet,
}

impl Tester {
    pub(super) fn new(matrix: KillMatrix) -> Self {
        let mut dominators = FixedBitSet::with_capacity(matrix.killers.len());
        let mut victims = vec![dominators.clone(); matrix.triggers.len()];
        for (mutant, killers) in matrix.killers.iter().enumerate() {
            killers.iter().for_each(|&test| victims[test as usize].insert(mutant));
        }
        dominators.extend(matrix.dominators().iter().map(|group| group[0]));
        Self { matrix, victims, dominators }
    }

    /// Whether any mutant can be killed.
    pub(super) fn has_work(&self) -> bool {
        !self.dominators.is_clear()
    }

    /// How many groups of dominators there are.
    pub(super) fn dominators(&self) -> usize {
        self.dominators.count_ones(..)
    }

    /// Whether any test reveals a fault.
    pub(super) fn has_fault(&self) -> bool {
        self.matrix.triggers.contains(&true)
    }

    /// Draws one of each mutant's killing tests at random.
    pub(super) fn luck(&self, random: &mut impl Rng) -> Luck {
        self.matrix.killers.iter().map(|killers| killers.choose(random).copied()).collect()
    }

    /// Works through `order`, which lists every mutant.
    pub(super) fn work(&self, order: &[usize], luck: &Luck, pace: Pace) -> Harvest {
        let mut dead = FixedBitSet::with_capacity(order.len());
        let (mut harvest, mut revealed, mut done, mut effort) = (Harvest::default(), false, 0, 0);
        let dominators = self.dominators().max(1) as f64;
        for (step, budget) in BUDGETS.into_iter().enumerate() {
            let (most, hardest) = match pace {
                Pace::Budget => (budget.of(order.len()), usize::MAX),
                Pace::Effort => (order.len(), EFFORTS[step]),
            };
            while done < most && effort < hardest {
                let mutant = order[done];
                done += 1;
                if dead.contains(mutant) {
                    continue;
                }
                effort += 1;
                if let Some(test) = luck[mutant] {
                    revealed |= self.matrix.triggers[test as usize];
                    dead.union_with(&self.victims[test as usize]);
                }
            }
            harvest.fault[step] = f64::from(revealed);
            harvest.dominators[step] = dead.intersection_count(&self.dominators) as f64 / dominators;
        }
        harvest
    }

    /// The tests that it takes to kill what can be killed of `mutants`, in that order.
    fn tests_for(&self, mutants: impl Iterator<Item = usize>, luck: &Luck) -> impl Iterator<Item = usize> {
        let mut dead = FixedBitSet::with_capacity(luck.len());
        mutants.filter_map(move |mutant| {
            let test = luck[mutant].filter(|_| !dead.contains(mutant))? as usize;
            dead.union_with(&self.victims[test]);
            Some(test)
        })
    }

    /// How many those are.
    pub(super) fn tests_written(&self, mutants: impl Iterator<Item = usize>, luck: &Luck) -> usize {
        self.tests_for(mutants, luck).count()
    }

    /// Whether one of them reveals the fault.
    pub(super) fn reveals(&self, mutants: impl Iterator<Item = usize>, luck: &Luck) -> bool {
        self.tests_for(mutants, luck).any(|test| self.matrix.triggers[test])
    }

    /// What each mutant of `order` adds, as the mean over `repeats` draws of luck.
    pub(super) fn mean_progress(&self, order: &[usize], repeats: usize, random: &mut impl Rng) -> Vec<Progress> {
        let mut progress = vec![Progress::default(); order.len()];
        for _ in 0..repeats {
            let luck = self.luck(random);
            let (mut dead, mut killed, mut revealed) = (FixedBitSet::with_capacity(luck.len()), 0, false);
            for (step, &mutant) in progress.iter_mut().zip(order) {
                let Some(test) = luck[mutant].filter(|_| !dead.contains(mutant)) else { continue };
                dead.union_with(&self.victims[test as usize]);
                let (now, reveals) = (dead.intersection_count(&self.dominators), self.matrix.triggers[test as usize]);
                step.dominators += (now - killed) as f64 / repeats as f64;
                step.fault += f64::from(reveals && !revealed) / repeats as f64;
                (killed, revealed) = (now, revealed || reveals);
            }
        }
        progress
    }

    /// What a tester who knew the labels would achieve: the likeliest to reveal the fault first for the one measure,
    /// and one mutant of each group of dominators first for the other. There is a harvest for each of `paces`.
    pub(super) fn work_knowing_all<const N: usize>(&self, luck: &Luck, paces: [Pace; N]) -> [Harvest; N] {
        let mut order: Vec<usize> = (0..self.matrix.killers.len()).collect();
        // Shares are not negative, so their bits sort as they do.
        order.sort_by_cached_key(|&mutant| std::cmp::Reverse(self.matrix.fault_share(mutant).to_bits()));
        let for_the_fault = order.clone();

        // A dominator that has fallen to an earlier test would waste a place.
        let mut dead = FixedBitSet::with_capacity(order.len());
        let mut needed = dead.clone();
        let mut left: Vec<(usize, &FixedBitSet)> = (self.dominators.ones())
            .filter_map(|mutant| Some((mutant, &self.victims[luck[mutant]? as usize])))
            .collect();
        left.sort_by_cached_key(|(_, victims)| std::cmp::Reverse(victims.intersection_count(&self.dominators)));
        order.clear();
        for (mutant, victims) in left {
            if !dead.contains(mutant) {
                dead.union_with(victims);
                needed.insert(mutant);
                order.push(mutant);
            }
        }
        order.extend(needed.zeroes());
        paces.map(|pace| Harvest {
            fault: self.work(&for_the_fault, luck, pace).fault,
            dominators: self.work(&order, luck, pace).dominators,
        })
    }
}

/// How far down the list of survivors a reader is taken to look.
pub(super) const DEPTHS: [usize; 4] = [1, 3, 5, 10];

/// 1 at each depth within which the list holds a fault-revealing mutant, else 0.
pub(super) fn found_within(mut revealing: impl Iterator<Item = bool>) -> Curve {
    let first = revealing.position(|reveals| reveals);
    DEPTHS.map(|depth| f64::from(first.is_some_and(|first| first < depth)))
}
