//! Finds the mutants whose ids a change has handed to other code.
//!
//! Equal mutants in one method get their ids by their order. So a copy of a line, put above it, takes the ids of that
//! line, and with them its entries in the accepted list.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::java::SourceFile;
use crate::mutate::{Mutant, MutantId};
use crate::project::Base;

/// For an id, the present id of the unchanged mutant that had it before the change, if the two differ.
#[derive(Default)]
pub(super) struct Displaced(FxHashMap<MutantId, MutantId>);

impl Displaced {
    /// Adds one file, given its `base` with the `old` mutants, and its `source` with the `new` ones.
    pub(super) fn add(&mut self, base: &Base, old: &[Mutant], source: &SourceFile, new: &[&Mutant]) {
        let (before, after) = (line_starts(&base.text), line_starts(source.text()));
        let present: FxHashMap<_, _> = new.iter().map(|mutant| (place(mutant, &after), mutant.id)).collect();
        for mutant in old {
            let (line, rest) = place(mutant, &before);
            let now = base.kept.get(line).copied().flatten().and_then(|line| present.get(&(line, rest)));
            self.0.extend(now.filter(|&&id| id != mutant.id).map(|&id| (mutant.id, id)));
        }
    }

    /// The mutant that had `id` before the change, then the one that had that one's present id, and so on.
    pub(super) fn by(&self, id: MutantId) -> Vec<MutantId> {
        let mut seen = FxHashSet::from_iter([id]);
        let next = |id: &MutantId| self.0.get(id).copied();
        std::iter::successors(next(&id), next).take_while(|&id| seen.insert(id)).collect()
    }
}

/// Lines are counted as diffs count them, by line feeds.
fn line_starts(text: &str) -> Vec<u32> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
}

/// The line where `mutant` starts, and what tells it from the others there: its columns and its replacement.
fn place(mutant: &Mutant, line_starts: &[u32]) -> (usize, ([u32; 2], String)) {
    let line = |offset: u32| line_starts.partition_point(|&start| start <= offset) - 1;
    let columns = [mutant.span.start, mutant.span.end].map(|offset| offset - line_starts[line(offset)]);
    (line(mutant.span.start), (columns, mutant.replacement.replace('\r', "")))
}
