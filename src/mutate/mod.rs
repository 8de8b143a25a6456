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
#[cfg(test)]
pub(crate) mod tests;

pub use catalog::{Filter, Operator, TypeMutant};
pub use config::{Config, Dropped};
pub(crate) use generate::generate_if;
pub use generate::{Generated, generate};
pub(crate) use members::members;
pub use members::{Method, methods};
pub(crate) use minor::Minor;
pub use mutant::{Mutant, MutantId};
pub use patterns::{Pattern, Target};
