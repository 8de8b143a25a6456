//! Operators and filters: from a syntax tree to [`Mutant`] values.

mod catalog;
mod code;
mod config;
mod filters;
mod fingerprint;
mod generate;
mod hazards;
mod identity;
mod members;
mod minor;
mod mutant;
mod operators;
pub(crate) mod patterns;
mod shape;
mod surroundings;
#[cfg(test)]
pub(crate) mod tests;

pub use catalog::{Filter, Operator, TypeMutant};
pub use config::{Config, Dropped};
pub(crate) use generate::generate_if;
#[doc(hidden)]
pub use generate::{Generated, generate};
pub(crate) use members::{Method, members, methods};
pub(crate) use minor::Minor;
#[doc(hidden)]
pub use mutant::Mutant;
pub use mutant::MutantId;
#[doc(hidden)]
pub use patterns::{Pattern, Target};
pub(crate) use surroundings::{Surroundings, gaps};
