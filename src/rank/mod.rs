//! The static pipeline: from sources to mutants in the order worth running them. It starts no JVM.

mod directive;
mod priority;
mod scope;
mod suppress;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

use crate::analyze::{Analyzer, FileAnalysis};
use crate::features::{FeatureTable, Locus, Member};
use crate::history::{FilePast, History};
use crate::java::{Libraries, SourceFile, SyntaxError, TypeIndex};
use crate::model::{Expectations, Model, Policy, Predictor, Reason};
use crate::mutate::{Config, Dropped, Minor, Mutant};
use crate::select::{self, Candidate, Holder, RankKey, Selection, Utility};
use crate::{Error, Result};
pub(crate) use priority::{Undetected, by_priority, minor_among, scored};
pub(crate) use scope::Scope;
pub use suppress::Suppressions;

/// What a [`Minor`] mutant loses from the logarithm of its value. No other falls as low. A lower
/// value, unlike a flag, is all that thresholds, the confirming of survivors and the merging of shards need to know.
const MINOR_DISCOUNT: f32 = 100.0;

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

/// What narrows a ranking without changing any utility.
#[derive(Clone, Copy)]
pub(crate) struct Narrowing<'a> {
    pub suppressions: &'a Suppressions,
    /// If there is a change, only the files that it touched are mutated.
    pub changed: Option<&'a (dyn Fn(&SourceFile) -> bool + Sync)>,
}

/// A project's mutants, best first.
pub struct Ranking {
    /// Every source file, mutated or not, sorted by path.
    pub sources: Vec<SourceFile>,
    /// The mutants, best first.
    pub mutants: Vec<Ranked>,
    /// How many mutants each filter dropped.
    pub dropped: Dropped,
    /// The files that could not be parsed or are past a limit, as positions in `sources`.
    pub skipped: Vec<(usize, SyntaxError)>,
    /// What is amiss in the user's directives or diff, as sentences.
    pub warnings: Vec<String>,
    /// Gives the mutants' features, which are too large to keep.
    pub features: FeatureSource,
    /// The seed that broke ties.
    pub seed: u64,
    /// What the model expects of each threshold.
    pub expectations: Option<Expectations>,
    /// What the risks were judged by, besides the sources.
    pub(crate) history: Option<Arc<History>>,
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
    /// The line, from 1, where it starts.
    pub line: u32,
    /// Its expression, statement, branch and method.
    pub locus: Locus,
    /// How likely its method is to hold the next fault, where an average method has about 1.
    pub risk: f32,
    /// Why few would write a test for it, if that is so.
    pub(crate) minor: Option<Minor>,
    /// Whether a diff took it only because the change might lose its kill.
    pub(crate) indirect: bool,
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
    fn new(
        mut sources: Vec<(String, SourceFile)>,
        context: &[SourceFile],
        config: &Config,
        libraries: &Libraries,
    ) -> (Self, Vec<SourceFile>) {
        sources.sort_by(|a, b| (a.1.path(), &a.0).cmp(&(b.1.path(), &b.0)));
        let (modules, mut sources): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
        sources.extend_from_slice(context);
        let analyzer = Analyzer::with_libraries(&sources, libraries);
        sources.truncate(modules.len());
        (Self { analyzer, config: config.clone(), modules }, sources)
    }

    /// The name of each source's module.
    pub(crate) fn modules(&self) -> &[String] {
        &self.modules
    }

    /// The types that the project declares.
    pub(crate) fn types(&self) -> &TypeIndex {
        self.analyzer.types()
    }

    /// Analyses `source` as the file at position `file`, of which it may be another version.
    pub(crate) fn analyze(&self, file: usize, source: &SourceFile) -> Result<FileAnalysis, SyntaxError> {
        self.analyzer.analyze(source, &self.modules[file], &self.config)
    }

    /// Like [`Self::analyze`], for a file that was ranked.
    pub(crate) fn analyze_again(&self, file: usize, source: &SourceFile) -> Result<FileAnalysis> {
        let unparsable = |error| Error::internal(format_args!("{} has no features: {error}", source.path()));
        self.analyze(file, source).map_err(unparsable)
    }

    /// The features of the mutants of `source`, which is at position `file` in [`Ranking::sources`].
    pub fn table(&self, file: usize, source: &SourceFile) -> Result<FeatureTable> {
        Ok(self.analyze_again(file, source)?.features)
    }
}

/// Ranks the mutants of `sources`, each given with the name of its module.
///
/// A mutant's utility depends on its own file and on the project's types only, so files outside
/// `include` are indexed but not analysed. Risks are judged without a history; a [`crate::Plan`] reads that too.
pub fn rank(sources: Vec<(String, SourceFile)>, options: &RankOptions) -> Result<Ranking> {
    rank_within(
        sources,
        options,
        Narrowing { suppressions: &Suppressions::default(), changed: None },
        None,
        &Libraries::default(),
    )
}

/// Like [`rank`], with a history, with libraries, with more suppressions than the sources' own, or for a change.
pub(crate) fn rank_within(
    sources: Vec<(String, SourceFile)>,
    options: &RankOptions,
    narrowing: Narrowing,
    history: Option<Arc<History>>,
    libraries: &Libraries,
) -> Result<Ranking> {
    let &RankOptions { config, model, context, seed, include, exclude, selection } = options;
    selection.check_against(model)?;
    let scope = Scope::new(include, exclude)?;
    scope.check_against(sources.iter().map(|(_, source)| source.path()))?;
    let suppressor = suppress::Suppressor::new(narrowing.suppressions, config)?;
    let (features, sources) = FeatureSource::new(sources, context, config, libraries);
    let past = history.as_ref().map(|history| (history, history.as_of(0)));
    let rank_file = |(file, source): (usize, &SourceFile)| {
        let analysis = match features.analyze(file, source) {
            Ok(analysis) => analysis,
            Err(error) => return Ok(Err((file, error))),
        };
        let past = past.as_ref().map(|(history, past)| past.file(&history.path_of(source.path())));
        let holders = holders(&analysis, |member| model.predictor().log_risk(&member.profile(past.as_ref())));
        let values = marginal_values(&analysis, &holders, model.predictor(), model.policy(), seed)?;
        let mut ranked = (analysis.mutants.into_iter().zip(analysis.loci).zip(values).enumerate())
            .map(|(row, ((mutant, locus), value))| {
                let (key, utility) = (RankKey::new(value, mutant.id, seed), Utility::of(value, model.reference()));
                let (line, selected, other_shard) = (source.line(mutant.span.start), false, false);
                let (risk, minor) = (f64::from(holders[row].log_risk).exp() as f32, analysis.minor[row]);
                (
                    key,
                    Ranked {
                        file,
                        row,
                        mutant,
                        line,
                        locus,
                        risk,
                        minor,
                        indirect: false,
                        utility,
                        selected,
                        other_shard,
                        suppressed: None,
                    },
                )
            })
            .collect::<Vec<_>>();
        let warnings = suppressor.mark(source, ranked.iter_mut().map(|(_, ranked)| ranked));
        Ok(Ok((ranked, analysis.dropped, warnings)))
    };
    let files = sources.par_iter().enumerate().filter(|(_, source)| scope.contains(source.path()));
    let files = files.filter(|(_, source)| narrowing.changed.is_none_or(|changed| changed(source)));
    let files: Vec<_> = files.map(rank_file).collect::<Result<_>>()?;

    let mut keyed = Vec::with_capacity(files.iter().flatten().map(|(ranked, ..)| ranked.len()).sum());
    let (mut dropped, mut skipped, mut warnings) = (Dropped::default(), Vec::new(), Vec::new());
    for file in files {
        match file {
            Ok((ranked, dropped_here, warnings_here)) => {
                warnings.extend(warnings_here);
                keyed.extend(ranked);
                dropped += dropped_here;
            }
            Err(unparsable) => skipped.push(unparsable),
        }
    }
    keyed.par_sort_unstable_by_key(|(key, ranked)| (*key, ranked.file, ranked.row));
    let mutants = keyed.into_iter().map(|(_, ranked)| ranked).collect();
    let mut ranking = Ranking {
        sources,
        mutants,
        dropped,
        skipped,
        warnings,
        features,
        seed,
        expectations: model.expectations().cloned(),
        history,
    };
    ranking.select(selection);
    Ok(ranking)
}

/// For each mutant, its method with what `log_risk` gives for that.
pub(crate) fn holders(analysis: &FileAnalysis, log_risk: impl Fn(&Member) -> f32) -> Vec<Holder> {
    let risks: Vec<f32> = analysis.members.iter().map(log_risk).collect();
    analysis.member_of.iter().map(|&at| Holder { method: at.into(), log_risk: risks[at as usize] }).collect()
}

/// Minor mutants are ordered among themselves, so that they take nothing from the others.
fn marginal_values(
    analysis: &FileAnalysis,
    holders: &[Holder],
    predictor: &Predictor,
    policy: Policy,
    seed: u64,
) -> Result<Vec<f32>> {
    let mut values = predictor.scores(policy.blend, analysis.features.values())?;
    for (is_minor, discount) in [(false, 0.0), (true, MINOR_DISCOUNT)] {
        let rows: Vec<usize> = (0..values.len()).filter(|&row| analysis.minor[row].is_some() == is_minor).collect();
        let candidate =
            |row: usize| Candidate { id: analysis.mutants[row].id, locus: analysis.loci[row], score: values[row] };
        let (candidates, holders): (Vec<_>, Vec<_>) = rows.iter().map(|&row| (candidate(row), holders[row])).unzip();
        for (row, value) in rows.into_iter().zip(select::shared_values(&candidates, &holders, policy, seed)) {
            values[row] = value - discount;
        }
    }
    Ok(values)
}

/// The marginal values of all the default mutants of a library, from which a model's reference is made.
pub(crate) fn reference_values(sources: &[SourceFile], predictor: &Predictor, policy: Policy) -> Result<Vec<f32>> {
    let (analyzer, config) = (Analyzer::new(sources), Config::default());
    let analyses = sources.par_iter().filter_map(|source| analyzer.analyze(source, "", &config).ok());
    let values = analyses.map(|analysis| {
        let holders = holders(&analysis, |member| predictor.log_risk(&member.profile(None)));
        marginal_values(&analysis, &holders, predictor, policy, 0)
    });
    Ok(values.collect::<Result<Vec<_>>>()?.concat())
}

/// How many similar mutants rank above a mutant. Each lowers its utility.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Crowding {
    /// Those of the same expression.
    pub expression: usize,
    /// Those of the same statement, the same expression included.
    pub statement: usize,
    /// In the same branch.
    pub branch: usize,
    /// Those of the same method, the same statement included.
    pub method: usize,
}

impl Ranking {
    /// Selects anew among the mutants that are not suppressed. A diff's own mutants get their part of a budget first.
    pub fn select(&mut self, selection: Selection) {
        self.mutants.iter_mut().for_each(|ranked| (ranked.selected, ranked.other_shard) = (false, false));
        let mut open: Vec<&mut Ranked> = self.mutants.iter_mut().filter(|ranked| ranked.suppressed.is_none()).collect();
        let (indirect, direct): (Vec<usize>, Vec<usize>) = (0..open.len()).partition(|&at| open[at].indirect);
        let candidates: Vec<_> = direct.iter().map(|&at| (open[at].mutant.id, open[at].utility)).collect();
        let selection = selection.aimed(self.expectations.as_ref(), candidates.iter().map(|&(_, utility)| utility));
        let mut chosen = Vec::from_iter(selection.choose(&candidates, self.seed).into_iter().map(|at| direct[at]));
        let room = selection.budget.and_then(|budget| budget.limit(open.len())).unwrap_or(usize::MAX);
        let is_wanted = |&at: &usize| selection.min_utility.is_none_or(|least| open[at].utility >= least);
        chosen.extend(Vec::from_iter(indirect.into_iter().filter(is_wanted).take(room.saturating_sub(chosen.len()))));
        chosen.sort_unstable();
        for (above, at) in chosen.into_iter().enumerate() {
            let own = selection.shard.is_none_or(|shard| shard.holds(above));
            (open[at].selected, open[at].other_shard) = (own, !own);
        }
    }

    /// The features of the mutant at `position`. This analyses its file again.
    pub fn feature_row(&self, position: usize) -> Result<Vec<f32>> {
        let &Ranked { file, row, .. } = &self.mutants[position];
        Ok(self.features.table(file, &self.sources[file])?.row(row).to_vec())
    }

    /// Every feature's part in the score of the mutant at `position`, or in the risk of its method, strongest first.
    /// `analysis` is that of its file.
    pub(crate) fn reasons(&self, position: usize, analysis: &FileAnalysis, model: &Model) -> Result<Vec<Reason>> {
        let &Ranked { file, row, .. } = &self.mutants[position];
        let mut reasons = model.reasons(analysis.features.row(row))?;
        let profile = self.with_past(&self.sources[file], |past| analysis.member(row).profile(past));
        reasons.extend(model.predictor().risk().into_iter().flat_map(|risk| risk.reasons(&profile)));
        reasons.sort_by(|a, b| b.factor.ln().abs().total_cmp(&a.factor.ln().abs()));
        Ok(reasons)
    }

    /// The logarithm of the risk of each of these `members` of `source`.
    pub(crate) fn log_risks(&self, model: &Model, source: &SourceFile, members: &[Member]) -> Vec<f32> {
        self.with_past(source, |past| members.iter().map(|it| model.predictor().log_risk(&it.profile(past))).collect())
    }

    /// Lends `work` the past of `source`, if there is a history.
    fn with_past<T>(&self, source: &SourceFile, work: impl FnOnce(Option<&FilePast>) -> T) -> T {
        let past = self.history.as_ref().map(|history| (history.path_of(source.path()), history.as_of(0)));
        work(past.as_ref().map(|(path, past)| past.file(path)).as_ref())
    }

    /// How many similar mutants rank above the one at `position`.
    pub(crate) fn crowding(&self, position: usize) -> Crowding {
        let &Ranked { file, locus, .. } = &self.mutants[position];
        let mut crowding = Crowding::default();
        for above in self.mutants[..position].iter().filter(|m| m.file == file && m.locus.method == locus.method) {
            let same_statement = above.locus.statement == locus.statement;
            crowding.method += 1;
            crowding.branch += usize::from(above.locus.branch == locus.branch);
            crowding.statement += usize::from(same_statement);
            crowding.expression += usize::from(same_statement && above.locus.expression == locus.expression);
        }
        crowding
    }
}
