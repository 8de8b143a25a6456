//! The static features of mutants: one row of numbers for each, under names that models refer to.

mod callers;
mod category;
mod extract;
mod neighbours;
mod odds;
mod schema;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use extract::extract;
#[doc(hidden)]
pub use schema::names;
pub(crate) use schema::{describe, group};

/// The features of some mutants: one row each, with the columns of [`names`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureTable {
    values: Vec<f32>,
}

impl FeatureTable {
    /// The row of one mutant.
    pub fn row(&self, index: usize) -> &[f32] {
        let width = names().len();
        &self.values[index * width..][..width]
    }

    /// Every row, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.values.chunks_exact(names().len())
    }

    /// Every row, end to end.
    pub fn values(&self) -> &[f32] {
        &self.values
    }
}

/// Where a mutant is. Within one file, equal numbers mean the same place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Locus {
    /// The expression that it changes, or the statement if it changes no one expression.
    pub expression: u32,
    /// The innermost statement around it.
    pub statement: u32,
    /// The block or case that holds the statement. Its statements depend on the same conditions.
    pub branch: u32,
    /// The method, constructor, initializer or field around it. A lambda is part of what holds it.
    pub method: u32,
}
