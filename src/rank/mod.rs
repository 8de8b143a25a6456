//! The static pipeline: from sources to mutants in the order worth running them. It starts no JVM.

mod scope;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::analyze::{Analyzer, FileAnalysis};
use crate::features::{FeatureTable, Locus};
use crate::java::{SourceFile, SyntaxError};
use crate::model::{Expectations, Model, Policy, Predictor, Target};
use crate::mutate::{Config, Dropped, Mutant};
use crate::select::{self, Candidate, Selection, Standing, Survivor, Utility};
use crate::{Error, Result};

/// What to rank, and how.
#[derive(Clone, Copy)]
pub struct RankOptions<'a> {
    /// The operators and filters.
    pub config: &'a Config,
    /// What predicts each mutant's worth.
    pub model: &'a Model,
    /// The rest of the project, if only a part is ranked. Its types are known, but it is not mutated.
    pub context: &'a [SourceFile],
    /// Breaks ties.
    pub seed: u64,
    /// If there are any, only files that match one are mutated: globs of files or folders, classes, or packages.
    pub include: &'a [String],
    /// Files that match one of these are not mutated.
    pub exclude: &'a [String],
    /// The threshold and the budget.
    pub selection: Selection,
}

/// A project's mutants, best first.
pub struct Ranking {
    /// Every source file, mutated or not, sorted by path.
    pub sources: Vec<SourceFile>,
    /// The mutants, best first.
    pub mutants: Vec<Ranked>,
    /// How many mutants each filter dropped.
    pub dropped: Dropped,
    /// The files that could not be parsed, as positions in `sources`.
    pub skipped: Vec<(usize, SyntaxError)>,
    /// Gives the mutants' features, which are too large to keep.
    pub features: FeatureSource,
    /// The seed that broke ties.
    pub seed: u64,
    /// What the model expects of each threshold.
    pub expectations: Option<Expectations>,
}

/// A mutant in a [`Ranking`].
#[derive(Clone, Debug)]
pub struct Ranked {
    /// Its file's position in [`Ranking::sources`].
    pub file: usize,
    /// Its row in its file's [`FeatureSource::table`].
    pub row: usize,
    /// The mutant.
    pub mutant: Mutant,
    /// Its expression, statement and method.
    pub locus: Locus,
    /// Its marginal value as a percentile. It never rises down the ranking.
    pub utility: Utility,
    /// Whether it is within the threshold, the budget and the shard.
    pub selected: bool,
    /// Whether it is within the threshold and the budget, but left to another shard.
    pub other_shard: bool,
    /// Why it is never selected, if the user suppressed it.
    pub suppressed: Option<Arc<str>>,
}

/// Computes the features of a ranked file again.
pub struct FeatureSource {
    analyzer: Analyzer,
    config: Config,
    modules: Vec<String>,
}

impl FeatureSource {
    fn new(mut sources: Vec<(String, SourceFile)>, context: &[SourceFile], config: &Config) -> (Self, Vec<SourceFile>) {
        sources.sort_by(|a, b| (a.1.path(), &a.0).cmp(&(b.1.path(), &b.0)));
        let (modules, mut sources): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
        sources.extend_from_slice(context);
        let analyzer = Analyzer::new(&sources);
        sources.truncate(modules.len());
        (Self { analyzer, config: config.clone(), modules }, sources)
    }

    fn analyze(&self, file: usize, source: &SourceFile) -> Result<FileAnalysis, SyntaxError> {
        self.analyzer.analyze(source, &self.modules[file], &self.config)
    }

    /// The features of the mutants of `source`, which is at position `file` in [`Ranking::sources`].
    pub fn table(&self, file: usize, source: &SourceFile) -> Result<FeatureTable> {
        let unparsable = |error| Error::internal(format_args!("{} has no features: {error}", source.path()));
        Ok(self.analyze(file, source).map_err(unparsable)?.features)
    }
}

/// Ranks the mutants of `sources`, each given with the name of its module.
///
/// A mutant's utility depends on its own file and on the project's types only, so files outside
/// `include` are indexed but not analysed.
pub fn rank(sources: Vec<(String, SourceFile)>, options: &RankOptions) -> Result<Ranking> {
    let &RankOptions { config, model, context, seed, include, exclude, selection } = options;
    selection.check_against(model)?;
    let scope = scope::Scope::new(include, exclude)?;
    scope.check_against(sources.iter().map(|(_, source)| source.path()))?;
    let (features, sources) = FeatureSource::new(sources, context, config);
    let rank_file = |(file, source)| {
        let analysis = match features.analyze(file, source) {
            Ok(analysis) => analysis,
            Err(error) => return Ok(Err((file, error))),
        };
        let values = marginal_values(&analysis, model.predictor(), model.policy(), seed)?;
        let ranked = (analysis.mutants.into_iter().zip(analysis.loci).zip(values).enumerate())
            .map(|(row, ((mutant, locus), value))| {
                let (standing, utility) =
                    (Standing::new(value, mutant.id, seed), Utility::of(value, model.reference()));
                (
                    standing,
                    Ranked { file, row, mutant, locus, utility, selected: false, other_shard: false, suppressed: None },
                )
            })
            .collect::<Vec<_>>();
        Ok(Ok((ranked, analysis.dropped)))
    };
    let files = sources.par_iter().enumerate().filter(|(_, source)| scope.contains(source.path()));
    let files: Vec<_> = files.map(rank_file).collect::<Result<_>>()?;

    let mut standings = Vec::with_capacity(files.iter().flatten().map(|(ranked, _)| ranked.len()).sum());
    let (mut dropped, mut skipped) = (Dropped::default(), Vec::new());
    for file in files {
        match file {
            Ok((ranked, dropped_here)) => {
                standings.extend(ranked);
                dropped += dropped_here;
            }
            Err(unparsable) => skipped.push(unparsable),
        }
    }
    standings.par_sort_unstable_by_key(|(standing, ranked)| (*standing, ranked.file, ranked.row));
    let mutants = standings.into_iter().map(|(_, ranked)| ranked).collect();
    let mut ranking =
        Ranking { sources, mutants, dropped, skipped, features, seed, expectations: model.expectations().cloned() };
    ranking.select(selection);
    Ok(ranking)
}

fn marginal_values(analysis: &FileAnalysis, predictor: &Predictor, policy: Policy, seed: u64) -> Result<Vec<f32>> {
    let scores = predictor.scores(policy.blend, analysis.features.values())?;
    let candidates: Vec<Candidate> = (analysis.mutants.iter().zip(&analysis.loci).zip(scores))
        .map(|((mutant, &locus), score)| Candidate { id: mutant.id, locus, score })
        .collect();
    Ok(select::marginal_values(&candidates, policy.spreading, seed))
}

/// The marginal values of all the default mutants of a library, from which a model's reference is made.
pub(crate) fn reference_values(sources: &[SourceFile], predictor: &Predictor, policy: Policy) -> Result<Vec<f32>> {
    let (analyzer, config) = (Analyzer::new(sources), Config::default());
    let analyses = sources.par_iter().filter_map(|source| analyzer.analyze(source, "", &config).ok());
    let values = analyses.map(|analysis| marginal_values(&analysis, predictor, policy, 0));
    Ok(values.collect::<Result<Vec<_>>>()?.concat())
}

/// How many similar mutants rank above a mutant. Each lowers its utility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Crowding {
    /// Those of the same expression.
    pub expression: usize,
    /// Those of the same statement, the same expression included.
    pub statement: usize,
    /// Those of the same method, the same statement included.
    pub method: usize,
}

impl Ranking {
    /// Selects anew among the mutants that are not suppressed.
    pub fn select(&mut self, selection: Selection) {
        self.mutants.iter_mut().for_each(|ranked| (ranked.selected, ranked.other_shard) = (false, false));
        let mut open: Vec<&mut Ranked> = self.mutants.iter_mut().filter(|ranked| ranked.suppressed.is_none()).collect();
        let candidates: Vec<_> = open.iter().map(|ranked| (ranked.mutant.id, ranked.utility)).collect();
        let selection = selection.aimed(self.expectations.as_ref(), candidates.iter().map(|&(_, utility)| utility));
        for (above, at) in selection.choose(&candidates, self.seed).into_iter().enumerate() {
            let own = selection.shard.is_none_or(|shard| shard.holds(above));
            (open[at].selected, open[at].other_shard) = (own, !own);
        }
    }

    /// The features of the mutant at `position`. This analyses its file again.
    pub fn feature_row(&self, position: usize) -> Result<Vec<f32>> {
        let &Ranked { file, row, .. } = &self.mutants[position];
        Ok(self.features.table(file, &self.sources[file])?.row(row).to_vec())
    }

    /// How many similar mutants rank above the one at `position`.
    pub fn crowding(&self, position: usize) -> Crowding {
        let &Ranked { file, locus, .. } = &self.mutants[position];
        let mut crowding = Crowding::default();
        for above in self.mutants[..position].iter().filter(|m| m.file == file && m.locus.method == locus.method) {
            let same_statement = above.locus.statement == locus.statement;
            crowding.method += 1;
            crowding.statement += usize::from(same_statement);
            crowding.expression += usize::from(same_statement && above.locus.expression == locus.expression);
        }
        crowding
    }
}

/// A mutant that no test detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undetected {
    /// Its position in [`Ranking::mutants`].
    pub position: usize,
    /// Whether some test reaches it.
    pub covered: bool,
}

/// The positions of `undetected` in the order worth killing them: the first has priority 1.
///
/// Mutants that a test reaches come before those that none does.
pub fn priorities(
    ranking: &Ranking,
    model: &Model,
    undetected: impl IntoIterator<Item = Undetected>,
) -> Result<Vec<usize>> {
    let mut by_file: BTreeMap<usize, Vec<Undetected>> = BTreeMap::new();
    for one in undetected {
        by_file.entry(ranking.mutants[one.position].file).or_default().push(one);
    }
    let score_file = |(file, members): (usize, Vec<Undetected>)| {
        let table = ranking.features.table(file, &ranking.sources[file])?;
        let rows = members.iter().map(|one| table.row(ranking.mutants[one.position].row));
        let scores = model.predictor().predict(Target::Survivor, rows)?;
        let scored = members.iter().zip(scores).map(|(&Undetected { position, covered }, score)| {
            let Ranked { mutant, locus, .. } = &ranking.mutants[position];
            (position, Survivor { file, covered, candidate: Candidate { id: mutant.id, locus: *locus, score } })
        });
        Ok(scored.collect::<Vec<_>>())
    };
    let scored: Vec<_> = by_file.into_par_iter().map(score_file).collect::<Result<_>>()?;
    let (positions, survivors): (Vec<usize>, Vec<Survivor>) = scored.into_iter().flatten().unzip();
    let order = select::priority_order(&survivors, model.policy().survivor_spreading, ranking.seed);
    Ok(order.into_iter().map(|index| positions[index]).collect())
}
