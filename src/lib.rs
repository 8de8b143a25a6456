//! Mutation testing for Java that runs the mutants worth running.
//!
//! A [`Plan`] ranks a project's mutants from the source and its git history, and starts no JVM:
//!
//! ```
//! use mutility::{Plan, PlanOptions, select::Selection};
//!
//! let folder = tempfile::tempdir()?;
//! let source = "class Age { boolean isAdult(int age) { return age >= 18; } }";
//! std::fs::write(folder.path().join("Age.java"), source)?;
//!
//! let selection = Selection { budget: Some("3".parse()?), ..Default::default() };
//! let report = Plan::new(folder.path(), PlanOptions { selection, ..Default::default() })?.into_report();
//!
//! assert!(report.mutants().any(|mutant| mutant.replacement == "age > 18"));
//! assert_eq!(report.mutants().filter(|mutant| mutant.selected).count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Plan::run`] builds the project and runs the selected mutants against its tests. It gives a [`report::Report`]
//! with a verdict for each, and the survivors in the order worth killing them. `examples/survivors.rs` is a whole
//! program that does so.
//!
//! The library never prints. Progress and warnings come as [`execute::Event`]s, an [`Error`] has a cause and a remedy,
//! and a [`Stop`] ends a run early.
//!
//! The modules are the stages, in this order: [`java`], [`mutate`], [`features`], [`model`], [`select`], [`execute`],
//! and then [`report`] or [`localize`]. [`rank`] joins the static ones, and [`project`] asks Maven or Gradle about
//! the build.

#![warn(unnameable_types, unreachable_pub)]

#[doc(hidden)]
pub mod analyze;
#[doc(hidden)]
pub mod audit;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod corpus;
mod error;
mod evaluate;
pub mod execute;
mod explain;
pub mod features;
mod history;
pub mod java;
#[doc(hidden)]
pub mod jvm;
#[cfg(test)]
mod layers;
#[doc(hidden)]
pub mod learn;
pub mod localize;
pub mod model;
pub mod mutate;
mod numbers;
mod packed;
pub mod project;
pub mod rank;
pub mod report;
mod run;
#[cfg(test)]
mod samples;
pub mod select;
mod stop;
mod stopwatch;
pub mod store;
mod sys;
mod text;
mod weave;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use run::Judging;
pub use run::{Plan, PlanOptions};
pub use stop::{Stop, StopReason};
