//! Operators and filters: from a syntax tree to [`Mutant`] values.

mod catalog;
mod config;
mod mutant;

pub use catalog::{Filter, Operator, TypeMutant};
pub use config::{Config, Dropped};
pub use mutant::{Mutant, MutantId};
