//! Which of mutility's verdicts are checked. The rule looks at no outcome of the reference.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Mutant {
    pub id: String,
    pub file: String,
    pub line: u32,
    pub method: String,
    pub start: usize,
    pub end: usize,
    pub original: String,
    pub replacement: String,
    pub status: String,
}

impl Mutant {
    /// A kill has a failing test to show for it. These verdicts rest on mutility's shortcuts.
    fn is_hard(&self) -> bool {
        ["survived", "timeout"].contains(&&*self.status)
    }

    /// Whether it is in a static block, a field's value or an enum constant's arguments.
    pub(super) fn is_in_initializer(&self) -> bool {
        self.method.ends_with("#<clinit>()") || !self.method.contains('(')
    }
}

/// Up to `hard` survivors and timeouts, and nine other mutants for every ten of those, or enough to make `least`.
/// Initializers get up to a fifth of the others' places. Each stratum is drawn in the order of a hash, so a larger sample
/// holds a smaller one.
pub(super) fn draw(pool: &[Mutant], hard: usize, least: usize) -> Vec<&Mutant> {
    let mut pool: Vec<&Mutant> = pool.iter().collect();
    pool.sort_by_cached_key(|mutant| *blake3::hash(mutant.id.as_bytes()).as_bytes());
    let (mut sample, others): (Vec<_>, Vec<_>) = pool.into_iter().partition(|mutant| mutant.is_hard());
    let (initializers, rest): (Vec<_>, Vec<_>) = others.into_iter().partition(|mutant| mutant.is_in_initializer());
    sample.truncate(hard);
    let places = (sample.len() * 9 / 10).max(least.saturating_sub(sample.len()));
    sample.extend(initializers.into_iter().take(places / 5).chain(rest).take(places));
    sample
}

/// So many of a sample, drawn in the order of another hash.
pub(super) fn part<'a>(sample: &[&'a Mutant], count: usize) -> Vec<&'a Mutant> {
    let mut part = sample.to_vec();
    part.sort_by_cached_key(|mutant| blake3::derive_key("part", mutant.id.as_bytes()));
    part.truncate(count);
    part
}
