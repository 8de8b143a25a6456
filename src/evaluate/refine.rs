//! Adds trees for one team's code to a model, and says from cross-validation whether that helps.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::lessons;
use super::statistics::{Estimate, auc, mean};
use super::tester::BUDGETS;
use super::trial::{REPEATS, Trial};
use crate::Result;
use crate::corpus::Case;
use crate::model::{Growth, Policy, Predictor, Target, class_folds};

/// A bootstrap over fewer classes calls too many chance gains real.
pub(crate) const FEWEST_CLASSES: usize = 5;

/// Which labels the trees learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    /// What any kill matrix tells.
    Kills,
    /// Also what real faults tell.
    KillsAndFaults,
}

/// `base` with more trees, fitted to what it gets wrong in `cases`.
pub(super) fn refined(base: &Predictor, cases: &[&Case], labels: Labels) -> Result<Predictor> {
    let targets: &[Target] =
        if labels == Labels::Kills { &[Target::Dominator, Target::Killable] } else { &Target::ALL };
    targets.iter().try_fold(base.clone(), |predictor, &target| {
        let growth = lessons::growth(target);
        predictor.refined(target, lessons::examples(cases, target), Growth { trees: growth.trees * 2 / 3, ..growth })
    })
}

/// Each case under `base`, and under `base` refined on at most `most` other classes.
pub(super) fn cross_validate<'a>(
    base: &Predictor,
    cases: &[&'a Case],
    labels: Labels,
    most: usize,
) -> Result<Vec<[Trial<'a>; 2]>> {
    let mut classes: BTreeMap<u64, Vec<&Case>> = BTreeMap::new();
    cases.iter().for_each(|&case| classes.entry(case.class).or_default().push(case));
    let classes: Vec<Vec<&Case>> = classes.into_values().collect();
    let fold = |(held_out, others): (Vec<usize>, Vec<usize>)| {
        let seen: Vec<&Case> = others.into_iter().take(most).flat_map(|class| classes[class].clone()).collect();
        let refined = refined(base, &seen, labels)?;
        let unseen = held_out.into_iter().flat_map(|class| &classes[class]);
        unseen.map(|&case| Ok([Trial::new(case, base)?, Trial::new(case, &refined)?])).collect::<Result<Vec<_>>>()
    };
    let folds: Vec<_> = class_folds(classes.len()).into_par_iter().map(fold).collect::<Result<_>>()?;
    Ok(folds.into_iter().flatten().collect())
}

/// A model beside its refinement, on classes that the refinement has not seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Benefit {
    /// How many classes were measured: those with a killed mutant.
    pub classes: usize,
    /// Dominators killed, as the mean over the budgets.
    pub completeness: Option<Change>,
    /// Faults revealed, as the mean over the budgets.
    pub faults_revealed: Option<Change>,
    pub dominator_auc: Option<Change>,
    pub killable_auc: Option<Change>,
    pub verdict: Verdict,
}

/// One measure's means over the classes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Change {
    pub before: f64,
    pub after: f64,
    pub gain: Estimate,
}

/// Whether the refinement selects better. The AUCs have no say: a model is used for its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// One measure's interval lies above zero, and none lies below.
    Better,
    /// One measure's interval lies below zero, and none lies above.
    Worse,
    Unclear,
    TooFewClasses,
    TooFewFixes,
}

impl Benefit {
    /// From trials under the model and under its refinement.
    pub(super) fn of(pairs: &[[Trial; 2]], policy: Policy, labels: Labels) -> Self {
        let pairs: Vec<&[Trial; 2]> = pairs.iter().filter(|[trial, _]| trial.testers[0].has_work()).collect();
        let measured: Vec<(u64, [[Option<f64>; 4]; 2])> =
            pairs.par_iter().map(|pair| (pair[0].case.class, pair.each_ref().map(|it| measure(it, policy)))).collect();
        let [completeness, faults_revealed, dominator_auc, killable_auc] = std::array::from_fn(|figure| {
            let both = measured.iter().filter_map(|(class, [old, new])| Some((*class, old[figure]?, new[figure]?)));
            Some(Change {
                before: mean(both.clone().map(|(_, old, _)| old))?,
                after: mean(both.clone().map(|(.., new)| new))?,
                gain: Estimate::by_class(both.map(|(class, old, new)| (class, new - old)))?,
            })
        });
        let faults_revealed = faults_revealed.filter(|_| labels == Labels::KillsAndFaults);
        let classes = measured.iter().copied().collect::<BTreeMap<_, _>>().len();
        let gains = [completeness, faults_revealed].into_iter().flatten().map(|change| change.gain);
        let verdict = match (gains.clone().any(|gain| gain.low > 0.0), gains.clone().any(|gain| gain.high < 0.0)) {
            _ if classes < FEWEST_CLASSES => Verdict::TooFewClasses,
            (true, false) => Verdict::Better,
            (false, true) => Verdict::Worse,
            _ => Verdict::Unclear,
        };
        Self { classes, completeness, faults_revealed, dominator_auc, killable_auc, verdict }
    }
}

/// The figures of [`Benefit`], in its order. Trials of one case have the same luck.
fn measure(trial: &Trial, policy: Policy) -> [Option<f64>; 4] {
    let order = trial.ranking(policy, 0);
    let budgets = BUDGETS.map(|budget| budget.of(order.len()));
    let progress = trial.testers[0].mean_progress(&order[..budgets[budgets.len() - 1]], REPEATS, &mut trial.random(3));
    let dominators = trial.testers[0].dominators() as f64;
    [
        mean(budgets.map(|taken| progress[..taken].iter().map(|step| step.dominators).sum::<f64>() / dominators)),
        mean(budgets.map(|taken| progress[..taken].iter().map(|step| step.fault).sum())),
        auc(trial.scored(Target::Dominator)),
        auc(trial.scored(Target::Killable)),
    ]
}
