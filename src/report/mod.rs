//! The result of ranking or running, and one file for each format that it is written in.

mod csv;
mod diff;
mod extent;
mod gate;
mod json;
mod outlook;
mod patch;
mod result;
mod store;
pub(crate) mod style;
mod summary;
pub(crate) mod text;
mod update;

pub use csv::FeatureCells;
pub use extent::Changed;
pub(crate) use extent::Extent;
pub use gate::Gates;
pub use result::{Outcome, Report, Row, SkippedFile, TestName};
pub use summary::{Counts, Summary};

#[cfg(test)]
mod tests;
