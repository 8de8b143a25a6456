//! Operators and filters: from a syntax tree to [`Mutant`] values.

mod mutant;

pub use mutant::{Mutant, MutantId};
