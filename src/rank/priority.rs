//! The order in which survivors are worth killing.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Ranked, Ranking};
use crate::java::Tree;
use crate::model::{Model, Target};
use crate::mutate::Minor;
use crate::select::{self, Candidate, Survivor};
use crate::{Error, Result};

/// What a [`Minor`] survivor loses from the logarithm of its score. No other survivor falls as low. A lower score, unlike
/// a flag, is all that the confirming of survivors and the merging of shards need to know.
const MINOR_DISCOUNT: f32 = 100.0;

/// A mutant that no test detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undetected {
    /// Its position in [`Ranking::mutants`].
    pub position: usize,
    /// Whether some test reaches it.
    pub covered: bool,
}

/// The positions of `undetected` in the order worth killing them, with what the survivor model makes of each.
///
/// Mutants that a test reaches come before those that none does. Within each kind, those that few would write a
/// test for, as in `hashCode` and `toString`, come last.
pub(crate) fn by_priority(
    ranking: &Ranking,
    model: &Model,
    undetected: impl IntoIterator<Item = Undetected>,
) -> Result<Vec<(usize, Candidate)>> {
    let (positions, survivors): (Vec<usize>, Vec<Survivor>) =
        scored(ranking, model, Target::Survivor, undetected)?.into_iter().unzip();
    let order = select::priority_order(&survivors, model.policy().survivor_spreading, ranking.seed);
    Ok(order.into_iter().map(|index| (positions[index], survivors[index].candidate)).collect())
}

/// The positions of `undetected` with what one ensemble makes of each, in no particular order.
pub(crate) fn scored(
    ranking: &Ranking,
    model: &Model,
    target: Target,
    undetected: impl IntoIterator<Item = Undetected>,
) -> Result<Vec<(usize, Survivor)>> {
    let mut by_file: BTreeMap<usize, Vec<Undetected>> = BTreeMap::new();
    for one in undetected {
        by_file.entry(ranking.mutants[one.position].file).or_default().push(one);
    }
    let score_file = |(file, members): (usize, Vec<Undetected>)| {
        let table = ranking.features.table(file, &ranking.sources[file])?;
        let rows = members.iter().map(|one| table.row(ranking.mutants[one.position].row));
        let mut scores = model.predictor().predict(target, rows)?;
        if target == Target::Survivor {
            let reasons = minor_reasons(ranking, file, members.iter().map(|one| one.position))?;
            scores.iter_mut().zip(reasons).filter(|(_, it)| it.is_some()).for_each(|(it, _)| *it -= MINOR_DISCOUNT);
        }
        let scored = members.iter().zip(scores).map(|(&Undetected { position, covered }, score)| {
            let Ranked { mutant, locus, .. } = &ranking.mutants[position];
            (position, Survivor { file, covered, candidate: Candidate { id: mutant.id, locus: *locus, score } })
        });
        Ok(scored.collect::<Vec<_>>())
    };
    let scored: Vec<_> = by_file.into_par_iter().map(score_file).collect::<Result<_>>()?;
    Ok(scored.into_iter().flatten().collect())
}

/// For each of the mutants at `positions`, which are all in `file`, why it is held back if it survives.
pub(crate) fn minor_reasons(
    ranking: &Ranking,
    file: usize,
    positions: impl IntoIterator<Item = usize>,
) -> Result<Vec<Option<Minor>>> {
    let source = &ranking.sources[file];
    let tree = Tree::parse(source).map_err(Error::internal)?;
    Ok(Minor::of_each(tree.root(source), positions.into_iter().map(|at| &ranking.mutants[at].mutant)))
}

/// Those of the mutants at `positions` that few would write a test for, each with the reason.
pub(crate) fn minor_among(ranking: &Ranking, positions: &[usize]) -> Result<Vec<(usize, Minor)>> {
    let mut by_file: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    positions.iter().for_each(|&at| by_file.entry(ranking.mutants[at].file).or_default().push(at));
    let of_file = |(file, positions): (usize, Vec<usize>)| {
        let source = &ranking.sources[file];
        let tree = crate::java::Tree::parse(source).map_err(crate::Error::internal)?;
        let reasons = Minor::of_each(tree.root(source), positions.iter().map(|&at| &ranking.mutants[at].mutant));
        Ok(Vec::from_iter(positions.into_iter().zip(reasons).filter_map(|(at, reason)| Some((at, reason?)))))
    };
    Ok(by_file.into_par_iter().map(of_file).collect::<Result<Vec<_>>>()?.concat())
}
