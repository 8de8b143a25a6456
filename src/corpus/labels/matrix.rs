//! Which tests kill which mutants of a faulty class, and the labels that follow from that.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

/// The tests that kill each mutant, and the tests that reveal the fault.
#[derive(Clone, Debug)]
pub(crate) struct KillMatrix {
    /// For each test, whether it reveals the fault.
    pub triggers: Vec<bool>,
    /// For each mutant, the positions of the tests that kill it, sorted.
    pub killers: Vec<Vec<u32>>,
}

impl KillMatrix {
    /// The share of a mutant's killing tests that reveal the fault, or 0 if none kills it.
    pub(crate) fn fault_share(&self, mutant: usize) -> f32 {
        let killers = &self.killers[mutant];
        let revealing = killers.iter().filter(|&&test| self.triggers[test as usize]).count();
        revealing as f32 / killers.len().max(1) as f32
    }

    /// The killable mutants that no other is strictly harder to kill than, in groups that the same tests kill.
    /// Tests that kill one mutant of each group kill every killable mutant.
    pub(crate) fn dominators(&self) -> Vec<Vec<usize>> {
        let mut alike: BTreeMap<(usize, &[u32]), Vec<usize>> = BTreeMap::new();
        for (mutant, killers) in self.killers.iter().enumerate().filter(|(_, killers)| !killers.is_empty()) {
            alike.entry((killers.len(), killers)).or_default().push(mutant);
        }
        // Smaller sets come first, and whatever is subsumed is subsumed by a dominator.
        let mut minimal: Vec<(&[u32], Vec<usize>)> = Vec::new();
        let mut members = FixedBitSet::with_capacity(self.triggers.len());
        for ((_, killers), mutants) in alike {
            members.clear();
            members.extend(killers.iter().map(|&test| test as usize));
            if !minimal.iter().any(|(smaller, _)| smaller.iter().all(|&test| members.contains(test as usize))) {
                minimal.push((killers, mutants));
            }
        }
        minimal.into_iter().map(|(_, mutants)| mutants).collect()
    }
}
