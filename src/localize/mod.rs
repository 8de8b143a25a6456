//! Ranks methods and statements as the cause of failing tests.
//!
//! The steps: trace the tests and gather the `evidence` (`inquiry`, `clues`), run the mutants that a `budget` buys,
//! `score` each place by a `technique` or by `learned` rankers over its `features`, and `explain` the `ranking`.
//! The default technique also ranks the `causes` of the failures apart, and tries to `repair` each.

mod budget;
mod causes;
mod clues;
mod evidence;
mod explain;
pub(crate) mod features;
mod formula;
mod history;
mod inquiry;
mod learned;
mod outcomes;
mod prior;
mod ranking;
mod refinement;
mod repair;
mod result;
mod score;
mod search;
mod technique;
#[cfg(test)]
pub(crate) mod tests;
#[doc(hidden)]
pub mod trace;
mod witness;
mod words;

pub(crate) use budget::{Offer, USUAL_MUTANTS, order, share_out};
pub(crate) use clues::Scene;
pub(crate) use evidence::Evidence;
pub use evidence::{Kill, Tally, Unit};
pub use formula::Formula;
pub(crate) use history::{Since, changed_members};
pub(crate) use inquiry::{Inquiry, Trial};
pub use learned::Localizer;
pub use result::{CandidateFix, FailingTest, Level, Localization, Place, Progress, TestRun};
pub(crate) use score::{Profile, Scorer, settled};
pub(crate) use search::Search;
pub use search::{Options, Step};
pub use technique::{Aggregate, Design, Family, FeatureSet, Technique, Totals};
