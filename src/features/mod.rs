//! The static features of mutants: one row of numbers for each, under names that models refer to.

mod callers;
mod category;
mod extract;
mod member;
mod neighbours;
mod odds;
mod risk;
mod schema;
mod shape;
#[cfg(test)]
mod tests;
mod words;

use ndarray::Array2;

pub(crate) use extract::extract;
pub(crate) use member::{Member, Structure};
pub(crate) use risk::{Events, Profile, RISK_FEATURES, Topic};
pub(crate) use schema::group;
#[doc(hidden)]
pub use schema::names;
pub(crate) use words::describe;

/// The features of some mutants: one row each, with the columns of [`names`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureTable {
    /// In standard layout, so that the whole and each row are slices.
    values: Array2<f32>,
}

impl FeatureTable {
    /// The row of one mutant.
    pub fn row(&self, index: usize) -> &[f32] {
        self.values.row(index).to_slice().unwrap_or_default()
    }

    /// Every row, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.values().chunks_exact(names().len())
    }

    /// Every row, end to end.
    pub fn values(&self) -> &[f32] {
        self.values.as_slice().unwrap_or_default()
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
