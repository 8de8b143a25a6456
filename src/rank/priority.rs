//! The order in which survivors are worth killing.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{MINOR_DISCOUNT, Ranked, Ranking};
use crate::Result;
use crate::model::{Model, Target};
use crate::mutate::Minor;
use crate::select::{self, Candidate, Survivor};

/// A mutant that no test detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undetected {
    /// Its position in [`Ranking::mutants`].
    pub position: usize,
    /// Whether some test reaches it.
    pub covered: bool,
}

/// The positions of `undetected` in the order worth killing them, with what the survivor model and the risk of
/// its method make of each.
///
/// Mutants that a test reaches come before those that none does. Within each kind, those that few would write a
/// test for, as in `hashCode` and `toString`, come last.
pub(crate) fn by_priority(
    ranking: &Ranking,
    model: &Model,
    undetected: impl IntoIterator<Item = Undetected>,
) -> Result<Vec<(usize, Candidate)>> {
    let scored = scored(ranking, model, [Target::Survivor], undetected)?.into_iter();
    let (positions, survivors): (Vec<usize>, Vec<Survivor>) = scored.map(|(position, [it])| (position, it)).unzip();
    let order = select::priority_order(&survivors, model.policy().survivor_spreading, ranking.seed);
    Ok(order.into_iter().map(|index| (positions[index], survivors[index].candidate)).collect())
}

/// The positions of `undetected` with what each of the `targets`' ensembles makes of them, in no particular order.
pub(crate) fn scored<const N: usize>(
    ranking: &Ranking,
    model: &Model,
    targets: [Target; N],
    undetected: impl IntoIterator<Item = Undetected>,
) -> Result<Vec<(usize, [Survivor; N])>> {
    let mut by_file: BTreeMap<usize, Vec<Undetected>> = BTreeMap::new();
    for one in undetected {
        by_file.entry(ranking.mutants[one.position].file).or_default().push(one);
    }
    let score_file = |(file, members): (usize, Vec<Undetected>)| {
        let analysis = ranking.features.analyze_again(file, &ranking.sources[file])?;
        let predict = |target| {
            let rows = members.iter().map(|one| analysis.features.row(ranking.mutants[one.position].row));
            let mut scores = model.predictor().predict(target, rows)?;
            if target == Target::Survivor {
                for (score, one) in scores.iter_mut().zip(&members) {
                    let &Ranked { row, risk, minor, .. } = &ranking.mutants[one.position];
                    let dilution = model.policy().returns.dilution(analysis.member(row).mutants as usize);
                    *score += f64::from(risk).ln() as f32 + dilution - minor.map_or(0.0, |_| MINOR_DISCOUNT);
                }
            }
            Ok(scores)
        };
        let scores = targets.into_iter().map(predict).collect::<Result<Vec<_>>>()?;
        let scored = members.iter().enumerate().map(|(member, &Undetected { position, covered })| {
            let Ranked { mutant, locus, .. } = &ranking.mutants[position];
            let candidate = |target: usize| Candidate { id: mutant.id, locus: *locus, score: scores[target][member] };
            (position, std::array::from_fn(|target| Survivor { file, covered, candidate: candidate(target) }))
        });
        Ok(scored.collect::<Vec<_>>())
    };
    let scored: Vec<_> = by_file.into_par_iter().map(score_file).collect::<Result<_>>()?;
    Ok(scored.into_iter().flatten().collect())
}

/// Those of the mutants at `positions` that few would write a test for, each with the reason.
pub(crate) fn minor_among(ranking: &Ranking, positions: &[usize]) -> Vec<(usize, Minor)> {
    positions.iter().filter_map(|&at| Some((at, ranking.mutants[at].minor?))).collect()
}
