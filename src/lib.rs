//! Mutation testing for Java that runs the mutants worth running.

pub mod analyze;
pub mod audit;
pub mod cli;
pub mod corpus;
mod error;
mod evaluate;
pub mod execute;
pub mod features;
pub mod java;
#[cfg(test)]
mod layers;
pub mod learn;
pub mod localize;
pub mod model;
pub mod mutate;
mod numbers;
pub mod project;
pub mod rank;
pub mod report;
mod run;
pub mod select;
mod stop;
mod stopwatch;

pub use error::{Error, ErrorKind, Result};
pub use run::{Plan, PlanOptions};
pub use stop::{Stop, StopReason};
