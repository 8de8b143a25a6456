//! Compares operator sets on the methods that real fixes changed.

mod figures;
mod measure;
mod outcome;
#[cfg(test)]
mod tests;

pub use figures::{Figures, overlap};
pub use measure::Comparison;
pub use outcome::{MethodOutcome, SETS};
