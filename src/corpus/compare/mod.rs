//! Compares operator sets on the methods that real fixes changed.

mod figures;
mod measure;
mod outcome;
#[cfg(test)]
mod tests;

pub(crate) use figures::{Figures, overlap};
pub(crate) use measure::Comparison;
pub(crate) use outcome::{MethodOutcome, SETS};
