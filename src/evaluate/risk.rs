//! Fits the risk model to mined fixes, and measures how early it puts the methods that they changed.
//!
//! Methods are taken whole, those with the most risk for each of their mutants first. A fix is found at a budget if one
//! of its methods lies wholly within that share of the project's mutants.

use ndarray::{Array2, Axis};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::refine::Verdict;
use super::statistics::{Estimate, auc, mean};
use crate::corpus::{Fix, Fixes, Split};
use crate::features::RISK_FEATURES;
use crate::model::{Ensemble, Examples, Growth, Linear, RiskExamples, RiskModel};
use crate::select::Share;
use crate::{Error, Result};

const BUDGETS: [Share; 4] = [Share::percent(1), Share::percent(5), Share::percent(10), Share::percent(20)];
/// How often ties are drawn anew.
const REPEATS: usize = 20;
/// The development projects are predicted in so many groups, each from the others.
const FOLDS: usize = 5;
const TREES: Growth = Growth { trees: 150, depth: 4, learning_rate: 0.07, classes_per_leaf: 3 };
/// The power of a method's syntax nodes that foretells the development projects' fixes best.
pub(super) const SIZE_POWER: f32 = 0.9;
/// A refitted model is checked on the newest third of the fixes, if they are at least so many.
pub(crate) const FEWEST_FIXES: usize = 10;

/// A way to judge each method's risk.
#[derive(Clone, Copy)]
enum Judge<'a> {
    /// Every mutant is as good as any other.
    Random,
    /// Every method is as good as any other.
    Spread,
    Size,
    Linear(&'a Linear),
    Trees(&'a Ensemble),
}

/// For one fix and one judge: whether it is found at each budget, and then the AUC of the risks.
type Outcome = [f64; BUDGETS.len() + 1];

impl Judge<'_> {
    /// The first three are the rivals that know no history.
    fn all(model: &RiskModel) -> Vec<(&'static str, Judge<'_>)> {
        vec![
            ("random", Judge::Random),
            ("random, spread", Judge::Spread),
            ("size alone", Judge::Size),
            ("mutility, no history", Judge::Linear(&model.without_history)),
            ("mutility", Judge::Linear(&model.with_history)),
        ]
    }

    fn log_risks(self, fix: &Fix) -> Result<Vec<f32>> {
        Ok(match self {
            Self::Random => fix.mutants.iter().map(|&count| log(count)).collect(),
            Self::Spread => vec![0.0; fix.mutants.len()],
            Self::Size => fix.features.column(0).iter().map(|nodes| SIZE_POWER * nodes).collect(),
            Self::Linear(linear) => fix.features.rows().into_iter().map(|row| linear.value(row)).collect(),
            Self::Trees(trees) => {
                trees.margins(fix.features.rows().into_iter().map(|row| row.to_slice().unwrap_or_default()))?
            }
        })
    }

    fn outcome(self, fix: &Fix) -> Result<Outcome> {
        let risks = self.log_risks(fix)?;
        let keys: Vec<f32> = risks.iter().zip(&fix.mutants).map(|(risk, &count)| risk - log(count)).collect();
        // Each method of a sample stands for several.
        let stands_for = fix.others as f64 / (keys.len() - fix.faulty) as f64;
        let cost = |at: usize| f64::from(fix.mutants[at]) * if at < fix.faulty { 1.0 } else { stands_for };
        let all: f64 = (0..keys.len()).map(cost).sum();
        let mut random = ChaCha8Rng::seed_from_u64(u64::from_str_radix(&fix.commit, 16).unwrap_or_default());
        let mut outcome = Outcome::default();
        for _ in 0..REPEATS {
            let places: Vec<(f32, u32)> = keys.iter().map(|&key| (key, random.r#gen())).collect();
            let first = places[..fix.faulty].iter().fold(places[0], |best, &it| if it > best { it } else { best });
            let spent: f64 = (0..keys.len()).filter(|&at| places[at] >= first).map(cost).sum();
            for (found, budget) in outcome.iter_mut().zip(BUDGETS) {
                *found += f64::from(spent <= all * budget.fraction()) / REPEATS as f64;
            }
        }
        outcome[BUDGETS.len()] = auc(risks.into_iter().zip((0..).map(|at| at < fix.faulty)).collect()).unwrap_or(0.5);
        Ok(outcome)
    }
}

fn log(count: u32) -> f32 {
    f64::from(count).ln() as f32
}

/// The outcomes of some judges on the fixes of some projects. It keeps no features.
#[derive(Default)]
pub(crate) struct RiskScores {
    judges: Vec<&'static str>,
    projects: Vec<ProjectFixes>,
    /// For each fix, the position of its project and each judge's outcome.
    outcomes: Vec<(u64, Vec<Outcome>)>,
}

/// How many fixes a project gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct ProjectFixes {
    pub project: String,
    pub fixes: usize,
}

impl ProjectFixes {
    pub(crate) fn of(found: &Fixes) -> Self {
        Self { project: found.project.clone(), fixes: found.fixes.len() }
    }
}

/// How early each judge puts the faulty methods.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RiskFigures {
    pub projects: Vec<ProjectFixes>,
    pub at: [String; 4],
    pub rows: Vec<RiskRow>,
    /// mutility's lead at each budget over the best there of random, random with spreading, and size alone.
    pub gain: Vec<Estimate>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RiskRow {
    pub order: &'static str,
    /// The share of the fixes that is found at each budget.
    pub found: Vec<f64>,
    /// The chance that a method which was fixed had a higher risk than one which was not.
    pub auc: f64,
}

impl RiskScores {
    /// Scores one more project under `model`.
    pub(crate) fn add(&mut self, found: &Fixes, model: &RiskModel) -> Result<()> {
        self.add_judged(found, &Judge::all(model))
    }

    fn add_judged(&mut self, found: &Fixes, judges: &[(&'static str, Judge)]) -> Result<()> {
        self.judges = judges.iter().map(|&(name, _)| name).collect();
        for fix in &found.fixes {
            let outcomes = judges.iter().map(|(_, judge)| judge.outcome(fix)).collect::<Result<_>>()?;
            self.outcomes.push((self.projects.len() as u64, outcomes));
        }
        self.projects.push(ProjectFixes::of(found));
        Ok(())
    }

    /// `None` if there is no fix.
    pub(crate) fn figures(&self) -> Option<RiskFigures> {
        const MUTILITY: usize = 4;
        let average = |judge: usize, at: usize| mean(self.outcomes.iter().map(|(_, outcomes)| outcomes[judge][at]));
        let row = |(judge, &order)| {
            let found = (0..BUDGETS.len()).map(|at| average(judge, at)).collect::<Option<_>>()?;
            Some(RiskRow { order, found, auc: average(judge, BUDGETS.len())? })
        };
        let rows: Vec<RiskRow> = self.judges.iter().enumerate().map(row).collect::<Option<_>>()?;
        let gain = |at: usize| {
            let values = self
                .outcomes
                .iter()
                .map(|(project, it)| (*project, [0, 1, 2].map(|rival| it[rival][at]), it[MUTILITY][at]));
            lead_over_rivals(&Vec::from_iter(values), self.projects.len())
        };
        let gain = (0..BUDGETS.len()).map(gain).collect::<Option<_>>()?;
        Some(RiskFigures { projects: self.projects.clone(), at: BUDGETS.map(|it| it.to_string()), rows, gain })
    }
}

/// mutility's lead over the rival with the best mean. Each of the `values` is of one fix: its project, what the three
/// rivals achieve, and what mutility does. The interval resamples the `projects`, or the fixes if those are few.
pub(super) fn lead_over_rivals(values: &[(u64, [f64; 3], f64)], projects: usize) -> Option<Estimate> {
    let sum = |rival: usize| values.iter().map(|(_, rivals, _)| rivals[rival]).sum::<f64>();
    let best = (0..3).max_by(|&a, &b| sum(a).total_cmp(&sum(b)))?;
    let unit = |project, fix| if projects < FOLDS { fix } else { project };
    Estimate::by_class(
        values.iter().zip(0..).map(|((project, rivals, own), fix)| (unit(*project, fix), own - rivals[best])),
    )
}

/// What `eval --risk` finds in a corpus.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct RiskEvaluation {
    pub development: Option<RiskFigures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_out: Option<RiskFigures>,
}

impl RiskEvaluation {
    /// Predicts each development project from others, and the hold-out from them all if it is wanted.
    pub(crate) fn of(projects: &[Fixes], with_hold_out: bool) -> Result<Self> {
        let development = on_side(projects, Split::Development);
        if development.len() < 2 {
            return Err(Error::input(
                format_args!("2 development projects with fixes are needed, and the corpus has {}", development.len()),
                "Each is predicted from the others. To score the built-in model on one project, name it with --git.",
            ));
        }
        let score = |scores: &mut RiskScores, seen: &[&Fixes], unseen: &[&Fixes]| {
            let examples = examples(seen.iter().flat_map(|it| &it.fixes))?;
            let (model, trees) = (RiskModel::fit(&examples, None)?, boost(&examples, seen)?);
            let mut judges = Judge::all(&model);
            judges.push(("boosted trees", Judge::Trees(&trees)));
            unseen.iter().try_for_each(|found| scores.add_judged(found, &judges))
        };
        let [mut inner, mut outer] = [(); 2].map(|()| RiskScores::default());
        for fold in 0..FOLDS.min(development.len()) {
            let part = |unseen: bool| {
                let all = development.iter().enumerate();
                Vec::from_iter(all.filter(|(at, _)| (at % FOLDS == fold) == unseen).map(|(_, &found)| found))
            };
            score(&mut inner, &part(false), &part(true))?;
        }
        if with_hold_out {
            score(&mut outer, &development, &on_side(projects, Split::HoldOut))?;
        }
        Ok(Self { development: inner.figures(), hold_out: outer.figures() })
    }
}

fn on_side(projects: &[Fixes], side: Split) -> Vec<&Fixes> {
    projects.iter().filter(|it| Fixes::split_of(&it.project) == side && !it.fixes.is_empty()).collect()
}

fn examples<'a>(fixes: impl Iterator<Item = &'a Fix>) -> Result<RiskExamples> {
    let mut examples = RiskExamples { rows: Array2::zeros((0, RISK_FEATURES.len())), faulty: Vec::new() };
    for fix in fixes {
        examples.rows.append(Axis(0), fix.features.view()).map_err(Error::internal)?;
        examples.faulty.extend((0..fix.mutants.len()).map(|at| at < fix.faulty));
    }
    Ok(examples)
}

/// The rival to the regression, on the `examples` of these `projects`.
fn boost(examples: &RiskExamples, projects: &[&Fixes]) -> Result<Ensemble> {
    let rows = |(found, project): (&&Fixes, u64)| vec![project; found.fixes.iter().map(|it| it.mutants.len()).sum()];
    let examples = Examples {
        values: examples.rows.iter().copied().collect(),
        labels: examples.faulty.iter().map(|&faulty| f32::from(faulty)).collect(),
        classes: projects.iter().zip(0..).flat_map(rows).collect(),
        levels: None,
    };
    Ensemble::fit(examples, RISK_FEATURES.len(), TREES)
}

/// The model of the development projects. `None` if there is none among `projects`.
pub(crate) fn fit_risk(projects: &[Fixes]) -> Result<Option<RiskModel>> {
    let examples = examples(on_side(projects, Split::Development).into_iter().flat_map(|it| &it.fixes))?;
    (!examples.faulty.is_empty()).then(|| RiskModel::fit(&examples, None)).transpose()
}

/// A risk model for a team's own history, and how it compares with the one that it started from.
#[derive(Debug, Serialize)]
pub(crate) struct Refit {
    #[serde(skip)]
    pub model: RiskModel,
    /// How many of the newest fixes were foretold from the older ones.
    pub checked_on: usize,
    /// The share of those that is found, as the mean over the budgets.
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub gain: Option<Estimate>,
    pub verdict: Verdict,
}

impl Refit {
    /// `projects` have at least one fix.
    pub(crate) fn of(base: &RiskModel, projects: &[Fixes]) -> Result<Self> {
        let parts = || projects.iter().map(|found| found.fixes.split_at(found.fixes.len() / 3));
        let earlier = RiskModel::fit(&examples(parts().flat_map(|(_, older)| older))?, Some(base))?;
        let found = |model: &RiskModel| {
            let outcomes =
                parts().flat_map(|(newer, _)| newer).map(|it| Judge::Linear(&model.with_history).outcome(it));
            let found = |outcome: Outcome| outcome[..BUDGETS.len()].iter().sum::<f64>() / BUDGETS.len() as f64;
            outcomes.map(|outcome| outcome.map(found)).collect::<Result<Vec<f64>>>()
        };
        let (before, after) = (found(base)?, found(&earlier)?);
        let gain = Estimate::by_class((0..).zip(after.iter().zip(&before).map(|(after, before)| after - before)));
        let verdict = match gain {
            _ if before.len() < FEWEST_FIXES => Verdict::TooFewFixes,
            Some(gain) if gain.low > 0.0 => Verdict::Better,
            Some(gain) if gain.high < 0.0 => Verdict::Worse,
            _ => Verdict::Unclear,
        };
        Ok(Self {
            model: RiskModel::fit(&examples(projects.iter().flat_map(|it| &it.fixes))?, Some(base))?,
            checked_on: before.len(),
            before: mean(before),
            after: mean(after),
            gain,
            verdict,
        })
    }
}
