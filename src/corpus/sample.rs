//! The mutants of a faulty file that are run. Ids are hashes, so the lowest are a sample that knows nothing of the fault.

use crate::mutate::Mutant;

pub(super) const MOST_MUTANTS_PER_FAULT: usize = 500;

/// The id up to which there are `most` mutants.
pub(super) fn highest_of(mutants: &[Mutant], most: usize) -> u64 {
    let all = up_to(mutants, u64::MAX);
    if all.len() > most { all[most - 1].id.0 } else { u64::MAX }
}

/// The mutants with ids up to `highest`, in the order of their ids, so that any first part is a sample too.
pub(super) fn up_to(mutants: &[Mutant], highest: u64) -> Vec<&Mutant> {
    let mut sample: Vec<&Mutant> = mutants.iter().filter(|mutant| mutant.id.0 <= highest).collect();
    sample.sort_by_key(|mutant| mutant.id);
    sample
}
