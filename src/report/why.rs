//! Why a mutant ranks where it does, in the few words that reports show and a stored run keeps.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Report;
use super::style::counted;
use crate::Result;
use crate::model::{Model, Reason};
use crate::mutate::Minor;
use crate::rank::{Crowding, Ranking};

/// How many reasons are given in each direction.
const REASONS: usize = 4;
/// A weaker reason is not worth a line.
const LEAST_EFFECT: f32 = 0.02;
/// How many mutants of a result are explained. Explaining one costs far more than ranking it.
const EXPLAINED: usize = 200;

/// The strongest reasons for a mutant's utility.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Why {
    /// What each reason multiplies the score or the method's risk by, and the reason. The strongest comes first.
    pub(super) raised: Vec<(f32, String)>,
    pub(super) lowered: Vec<(f32, String)>,
    /// Ends the sentence "Held back …", if similar mutants rank above it or few would write a test for it.
    pub(super) held_back: Option<String>,
}

impl Why {
    /// Reasons that have the same words count as one.
    fn new(reasons: &[Reason], crowding: Crowding, minor: Option<Minor>) -> Self {
        let mut factors: BTreeMap<&str, f32> = BTreeMap::new();
        reasons.iter().for_each(|reason| *factors.entry(&reason.description).or_insert(1.0) *= reason.factor);
        let mut telling =
            Vec::from_iter(factors.into_iter().filter(|(_, factor)| (factor - 1.0).abs() >= LEAST_EFFECT));
        telling.sort_by(|a, b| b.1.ln().abs().total_cmp(&a.1.ln().abs()));
        let [raised, lowered] = [true, false].map(|raises| {
            let side = telling.iter().filter(|(_, factor)| (*factor > 1.0) == raises);
            side.take(REASONS).map(|&(words, factor)| (factor, words.to_owned())).collect()
        });
        let places = [
            (crowding.expression, "expression"),
            (crowding.statement, "statement"),
            (crowding.branch, "branch"),
            (crowding.method, "method"),
        ];
        let crowded = places.into_iter().find(|(count, _)| *count > 0).map(|(count, place)| {
            format!("by {} of the same {place}, as one test often kills both", counted(count, "better mutant"))
        });
        let minor = minor.map(|minor| format!("to the end, as {}", minor.reason()));
        let held_back = crowded.into_iter().chain(minor).reduce(|crowded, minor| format!("{crowded}; and {minor}"));
        Self { raised, lowered, held_back }
    }

    /// Explains the first of the mutants at `positions`, analysing each of their files once more.
    pub(crate) fn of_first(
        positions: impl IntoIterator<Item = usize>,
        ranking: &Ranking,
        model: &Model,
    ) -> Result<Vec<(usize, Self)>> {
        let mut by_file: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for at in positions.into_iter().take(EXPLAINED) {
            by_file.entry(ranking.mutants[at].file).or_default().push(at);
        }
        let explain_file = |(file, positions): (usize, Vec<usize>)| -> Result<Vec<_>> {
            let analysis = ranking.features.analyze_again(file, &ranking.sources[file])?;
            let explain = |at: usize| {
                let minor = ranking.mutants[at].minor;
                Ok((at, Self::new(&ranking.reasons(at, &analysis, model)?, ranking.crowding(at), minor)))
            };
            positions.into_iter().map(explain).collect()
        };
        Ok(by_file.into_par_iter().map(explain_file).collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Report {
    /// Keeps the explanations of the mutants at these positions.
    pub(crate) fn explain(&mut self, explanations: Vec<(usize, Why)>) {
        for (at, why) in explanations {
            self.entries[at].why = Some(Box::new(why));
        }
    }
}
