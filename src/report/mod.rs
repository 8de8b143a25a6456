//! The result of ranking or running, and one file for each format that it is written in.

mod accepted;
mod advice;
mod audit;
mod ci;
mod comparison;
mod csv;
mod diff;
mod extent;
mod gaps;
mod gaps_json;
mod gate;
mod html;
mod json;
mod judged;
pub(crate) mod localization;
mod merge;
mod origin;
mod outlook;
mod patch;
mod pit;
mod position;
mod result;
mod stale;
mod store;
mod stryker;
pub(crate) mod style;
mod suggestions;
mod summary;
pub(crate) mod text;
mod unjudged;
mod update;
mod why;
mod words;

pub use accepted::Accepted;
pub(crate) use advice::SuggestedTest;
pub(crate) use comparison::{Comparison, Since, Waiver, WaiverKind};
pub(crate) use csv::FeatureCells;
pub(crate) use diff::in_brief;
pub use extent::Changed;
pub(crate) use extent::Extent;
pub(crate) use gaps::Gap;
pub(crate) use gate::Gates;
pub(crate) use judged::JudgedFile;
pub(crate) use merge::{Joint, Scored};
pub(crate) use origin::Origin;
pub use result::{MutantRow, Outcome, Report, SkippedFile, TestName};
pub(crate) use store::replace_file;
pub use summary::{Counts, Summary};
pub(crate) use why::Why;

#[cfg(test)]
mod tests;
