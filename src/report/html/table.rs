//! Lists of the values that many mutants share.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Each value is kept once, and named by its position.
pub(super) struct Table<T> {
    pub items: Vec<T>,
    positions: FxHashMap<T, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub(super) fn position(&mut self, item: T) -> usize {
        *self.positions.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
