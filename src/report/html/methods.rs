//! The figures of each method, from which the page adds up its tree and its map.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::state::{GROUPS, State};
use super::table::Table;
use crate::report::MutantRow;
use crate::report::result::Entry;

/// Its file, its name, the line of its best mutant, how many lines have a mutant, its risk, and its mutants by group.
#[derive(Serialize)]
pub(super) struct Method(usize, u32, u32, usize, Option<f32>, Vec<usize>);

/// The methods of the mutants that have been counted, whether the page lists those or not.
#[derive(Default)]
pub(super) struct Methods {
    /// Positions in the report's sources.
    pub files: Table<u32>,
    keys: Table<(u32, u32)>,
    lines: FxHashSet<(usize, u32)>,
    methods: Vec<Method>,
}

impl Methods {
    /// Counts a mutant, and gives the position of its method.
    pub(super) fn count(&mut self, entry: &Entry, row: &MutantRow, state: State) -> usize {
        let position = self.keys.position((entry.file, entry.method));
        if position == self.methods.len() {
            let file = self.files.position(entry.file);
            self.methods.push(Method(file, entry.method, row.line, 0, entry.risk, vec![0; GROUPS.len()]));
        }
        let Method(.., lines, _, counts) = &mut self.methods[position];
        *lines += usize::from(self.lines.insert((position, row.line)));
        counts[state.group()] += 1;
        position
    }

    /// Keeps only the counts of the `groups`, which are positions in [`GROUPS`].
    pub(super) fn with_groups(mut self, groups: &[usize]) -> Vec<Method> {
        for Method(.., counts) in &mut self.methods {
            *counts = groups.iter().map(|&group| counts[group]).collect();
        }
        self.methods
    }
}
