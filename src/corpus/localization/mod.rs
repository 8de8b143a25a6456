//! Failures whose fault is known, with all that localization sees of them.

mod defects;
mod measure;
mod record;
mod solved;
#[cfg(test)]
mod tests;

pub use measure::USUAL_EFFORT;
pub use record::{FaultyLine, record};
pub(crate) use solved::{Cost, Defect, Solved};
