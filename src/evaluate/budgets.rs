//! How many executed faults a budget reveals when it is spent on the whole project, as that was before each fix.
//!
//! Only the faulty file's mutants were executed, so those of other files use up the budget and reveal nothing. If they
//! are a sample, the tester gets as many of the sample's first as the budget has in that file.

use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::risk::{ProjectFixes, SIZE_POWER, lead_over_rivals};
use super::statistics::{Estimate, mean};
use super::tester::{BUDGETS, Curve, Tester};
use crate::corpus::{Case, Labeller, Release, Repository};
use crate::features::Member;
use crate::history::History;
use crate::java::Libraries;
use crate::model::Model;
use crate::mutate::MutantId;
use crate::project::{self, BuildOptions};
use crate::rank::{self, Narrowing, RankOptions, Ranking, Suppressions};
use crate::select::{self, Candidate, Holder, RankKey, Selection};
use crate::{Error, Result};

/// The first three know no history.
const ORDERS: [&str; 4] = ["random", "random, spread", "size alone", "mutility"];
/// How often an order's ties are drawn, and for each of those draws the tester's tests.
const DRAWS: u64 = 20;
const LUCKS: usize = 10;

/// A mutant's file, as its position in the ranking's sources, and its id.
type Entry = (usize, MutantId);

/// For each executed fault, its project and the chance that each order reveals it.
#[derive(Default)]
pub(crate) struct BudgetScores {
    projects: Vec<ProjectFixes>,
    outcomes: Vec<(u64, [Curve; ORDERS.len()])>,
    /// The releases that have a fault in no file that was ranked, as when `rank` does not find their sources.
    pub unranked: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct BudgetFigures {
    pub projects: Vec<ProjectFixes>,
    pub at: [String; 4],
    pub rows: Vec<BudgetRow>,
    /// mutility's lead at each budget over the best there of the other orders.
    pub gain: Vec<Estimate>,
}

#[derive(Debug, Serialize)]
pub(crate) struct BudgetRow {
    pub order: &'static str,
    /// The share of the faults that is revealed at each budget.
    pub revealed: Vec<f64>,
}

impl BudgetScores {
    /// Scores the faults that those of the `releases` hold which are from `repository`.
    pub(crate) fn add(&mut self, repository: &Repository, releases: &[Release], model: &Model) -> Result<()> {
        let (library, before) = (repository.library(), self.outcomes.len());
        let own = Vec::from_iter(releases.iter().filter(|it| it.library == *library && !it.faults.is_empty()));
        if own.is_empty() {
            let remedy = "Mine it first with `mutility corpus mine --git`, and keep the name of its folder.";
            return Err(Error::input(format_args!("the corpus has no fault of {}", library.artifact), remedy));
        }
        for release in own {
            let Ok(ranking) = rank_checkout(&repository.check_out_parent(release)?, &repository.work_dir(), model)
            else {
                self.unranked.push(release.name());
                continue;
            };
            let (mut cases, rivals) = (Labeller::new(release)?.faults()?, Rivals::of(&ranking)?);
            let ids = FxHashSet::from_iter(ranking.mutants.iter().map(|ranked| ranked.mutant.id));
            cases.retain(|case| case.mutants.iter().any(|mutant| ids.contains(&mutant.id)));
            self.unranked.extend((cases.len() < release.faults.len()).then(|| release.name()));
            let testers = Vec::from_iter(cases.iter().map(|case| Tester::new(case.matrix.clone())));
            let outcomes: Vec<Vec<[Curve; ORDERS.len()]>> = (0..DRAWS)
                .into_par_iter()
                .map(|draw| {
                    let [random, spread, size] = rivals.orders(model, draw);
                    let own = ranking.mutants.iter().map(|ranked| (ranked.file, ranked.mutant.id)).collect();
                    let orders = [random, spread, size, own];
                    let of_fault = |(case, tester)| orders.each_ref().map(|order| revealed(case, tester, order, draw));
                    cases.iter().zip(&testers).map(of_fault).collect()
                })
                .collect();
            for fault in 0..cases.len() {
                let average = |order: usize, at: usize| mean(outcomes.iter().map(|it| it[fault][order][at]));
                let curve = |order| std::array::from_fn(|at| average(order, at).unwrap_or_default());
                self.outcomes.push((self.projects.len() as u64, std::array::from_fn(curve)));
            }
        }
        let fixes = self.outcomes.len() - before;
        self.projects.extend((fixes > 0).then(|| ProjectFixes { project: library.artifact.clone(), fixes }));
        Ok(())
    }

    /// `None` if there is no fault.
    pub(crate) fn figures(&self) -> Option<BudgetFigures> {
        let row = |(position, order): (usize, &'static str)| {
            let revealed = (0..BUDGETS.len()).map(|at| mean(self.outcomes.iter().map(|(_, it)| it[position][at])));
            Some(BudgetRow { order, revealed: revealed.collect::<Option<_>>()? })
        };
        let gain = |at: usize| {
            let values =
                self.outcomes.iter().map(|(project, it)| (*project, [0, 1, 2].map(|rival| it[rival][at]), it[3][at]));
            lead_over_rivals(&Vec::from_iter(values), self.projects.len())
        };
        Some(BudgetFigures {
            projects: self.projects.clone(),
            at: BUDGETS.map(|it| it.to_string()),
            rows: ORDERS.into_iter().enumerate().map(row).collect::<Option<_>>()?,
            gain: (0..BUDGETS.len()).map(gain).collect::<Option<_>>()?,
        })
    }
}

/// As `rank` would, but with the ids that the corpus has, which know no modules.
fn rank_checkout(dir: &Path, cache: &Path, model: &Model) -> Result<Ranking> {
    let layout = project::locate(dir, &BuildOptions::default())?;
    let sources = Vec::from_iter(layout.read_sources().0.into_iter().map(|(_, source)| (String::new(), source)));
    let paths = Vec::from_iter(sources.iter().map(|(_, source)| source.path()));
    let history = History::of_checkout(&layout.root, &paths, Some(cache)).ok().map(Arc::new);
    let (config, selection, suppressions) = (&Default::default(), Selection::default(), &Suppressions::default());
    let options = RankOptions { config, model, context: &[], seed: 0, include: &[], exclude: &[], selection };
    rank::rank_within(sources, &options, Narrowing { suppressions, changed: None }, history, &Libraries::default())
}

/// The chance at each budget that the `tester` of `case` reveals its fault, going down `order`.
fn revealed(case: &Case, tester: &Tester, order: &[Entry], draw: u64) -> Curve {
    let executed = FxHashMap::from_iter(case.mutants.iter().map(|mutant| mutant.id).zip(0..));
    let known = Vec::from_iter(order.iter().filter_map(|&(file, id)| Some((file, *executed.get(&id)?))));
    let Some(&(file, _)) = known.first() else { return Curve::default() };
    let mut random = ChaCha8Rng::seed_from_u64(draw);
    let lucks = Vec::from_iter((0..LUCKS).map(|_| tester.luck(&mut random)));
    BUDGETS.map(|budget| {
        let chosen = order[..budget.of(order.len())].iter().filter(|entry| entry.0 == file).count();
        let reveals = |luck| tester.reveals(known.iter().take(chosen).map(|&(_, mutant)| mutant), luck);
        mean(lucks.iter().map(|luck| f64::from(reveals(luck)))).unwrap_or_default()
    })
}

/// What the orders that learn nothing know of each file: its mutants, and the logarithm of the size of their methods.
struct Rivals(Vec<(usize, Vec<Candidate>, Vec<Holder>)>);

impl Rivals {
    fn of(ranking: &Ranking) -> Result<Self> {
        let parsed =
            ranking.sources.par_iter().enumerate().filter(|(at, _)| ranking.skipped.iter().all(|it| it.0 != *at));
        let of_file = |(file, source)| {
            let analysis = ranking.features.analyze_again(file, source)?;
            let mutants = analysis.mutants.iter().zip(&analysis.loci);
            let candidates = mutants.map(|(mutant, &locus)| Candidate { id: mutant.id, locus, score: 0.0 });
            let size = |member: &Member| SIZE_POWER * (member.structure.nodes as f32).ln_1p();
            Ok((file, candidates.collect(), rank::holders(&analysis, size)))
        };
        parsed.map(of_file).collect::<Result<_>>().map(Self)
    }

    /// The first three [`ORDERS`]. The second and third share a budget out as mutility does.
    fn orders(&self, model: &Model, seed: u64) -> [Vec<Entry>; 3] {
        [None, Some(0.0), Some(1.0)].map(|weight_of_size| {
            let mut keyed = Vec::new();
            for (file, candidates, holders) in &self.0 {
                let values = weight_of_size.map_or(vec![0.0; candidates.len()], |weight: f32| {
                    let holders =
                        Vec::from_iter(holders.iter().map(|it| Holder { log_risk: weight * it.log_risk, ..*it }));
                    select::shared_values(candidates, &holders, model.policy(), seed)
                });
                keyed.extend(
                    candidates.iter().zip(values).map(|(it, value)| (RankKey::new(value, it.id, seed), (*file, it.id))),
                );
            }
            keyed.sort_unstable_by_key(|&(key, _)| key);
            keyed.into_iter().map(|(_, entry)| entry).collect()
        })
    }
}
