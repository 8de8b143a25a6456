//! What a result is about: the whole project, a change, a sample or a shard.

use serde::{Deserialize, Serialize};

use crate::select::Shard;

/// How the mutants of a result were chosen, as far as that decides what its figures mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extent {
    /// Whether every file and every default operator took part, so that a mutant which is missing does not exist.
    pub whole: bool,
    pub diff: Option<Changed>,
    /// Whether the selected mutants were drawn at random.
    pub sampled: bool,
    /// Whether they were chosen during the run, and so are not the top of the ranking.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adaptive: bool,
    pub shard: Option<Shard>,
    /// Whether only mutants named by their ids ran on the files as they were last seen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recheck: bool,
    /// Whether the run was interrupted after its own mutants, while it judged those of the base.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// Whether the diff changes tests, and the time ran out before the base had shown what they covered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_base: bool,
    /// Whether `--exclude` left no file to mutate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_excluded: bool,
}

/// Which mutants a diff left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Changed {
    /// Those on changed lines, and in their reach.
    Lines,
    /// Those that changed tests cover, or covered before the change.
    Tests,
    /// Both of these.
    LinesAndTests,
}
