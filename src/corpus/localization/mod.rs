//! Failures whose fault is known, with all that localization sees of them.

mod defects;
mod measure;
mod record;
mod replay;
mod solved;
#[cfg(test)]
mod tests;

pub(crate) use measure::USUAL_EFFORT;
pub(crate) use record::{FaultyLine, record};
pub(crate) use replay::Replayed;
pub(crate) use solved::{Cost, Defect, Replay, Solved};
