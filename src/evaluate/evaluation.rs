//! All that `eval` measures, on the development libraries and on the hold-out.

use std::collections::BTreeMap;

use serde::Serialize;

use super::agreement::Agreement;
use super::course::Courses;
use super::information::{self, Information};
use super::refine::{self, Benefit, Labels};
use super::rivals::Rivals;
use super::trial::Trial;
use super::tuning::Tuning;
use super::weakening::{self, Weakening};
use super::{Adaptation, AgeControl, Dataset, Figures, Fold, by_library, returns};
use crate::corpus::{Case, Library};
use crate::model::{Expectations, Model, Policy};
use crate::{Error, Result};

/// How many classes of a library a refinement may learn from.
const OWN_CLASSES: usize = 10;

/// What `eval` found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Evaluation {
    pub schema: u32,
    /// How many stored mutants this build no longer makes.
    pub unmatched_mutants: usize,
    /// What `train` chooses from this corpus, and the hold-out is scored under.
    pub policy: Policy,
    pub development: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_out: Option<Side>,
    /// On the development libraries.
    pub information_gain: Vec<Information>,
}

/// The figures of the development libraries, or of the hold-out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Side {
    #[serde(flatten)]
    pub figures: Figures,
    pub adaptive: Adaptation,
    pub age_control: Option<AgeControl>,
    pub completeness: Agreement,
    pub audit: Vec<Weakening>,
    pub own_model: Vec<OwnModel>,
}

/// What refining on the kill matrices of some classes of a library does for its other classes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct OwnModel {
    pub library: String,
    /// How many classes each refinement learned from, at most.
    pub learned_from: usize,
    #[serde(flatten)]
    pub benefit: Benefit,
}

impl Dataset {
    /// Compares the strategies on the development libraries, and on the hold-out if any of it was added.
    pub(crate) fn evaluate(&self, step: &dyn Fn()) -> Result<Evaluation> {
        let folds = self.folds(step)?;
        let mut trials = Fold::trials(&folds)?;
        for library in trials.chunk_by_mut(|a, b| a.case.library == b.case.library) {
            score_rivals(library, &Rivals::fit(&self.without(&[library[0].case]))?)?;
        }
        let tuning = Tuning::new(&trials);
        let policy = returns::fit(tuning.best(|_| true), trials.iter())?;
        let (model, courses) = self.model(&folds, &trials, policy)?;

        // A library has no say in the policy that it is measured under, nor in the table.
        let mut choices = BTreeMap::new();
        for library in folds.iter().map(Fold::library) {
            let chosen = tuning.best(|other| trials[other].case.library != *library);
            choices
                .insert(library, returns::fit(chosen, trials.iter().filter(|other| other.case.library != *library))?);
        }
        let others_choice = |trial: &Trial| choices[&trial.case.library];
        let others_table = |own: &Library| courses.table(|library| library != own);
        let development = self.side(&folds, &trials, &courses, others_choice, others_table)?;

        let mut hold_out = None;
        if !self.hold_out.is_empty() {
            let rivals = Rivals::fit(&Vec::from_iter(&self.development))?;
            hold_out = Some(self.side_under(&model, Vec::from_iter(&self.hold_out), Some(&rivals))?);
        }
        let information_gain = information::of_features(&self.development);
        step();
        Ok(Evaluation { schema: 1, unmatched_mutants: self.unmatched, policy, development, hold_out, information_gain })
    }

    /// Measures a finished model on all the faults. There is nothing to train rivals on, so they have no rows.
    pub(crate) fn score(&self, model: &Model) -> Result<Side> {
        let cases = Vec::from_iter(self.development.iter().chain(&self.hold_out));
        if cases.is_empty() {
            return Err(Error::input("the corpus has no fault", "Mine more with `mutility corpus mine`."));
        }
        let mut side = self.side_under(model, cases, None)?;
        side.figures.drop_rivals();
        Ok(side)
    }

    fn side_under(&self, model: &Model, cases: Vec<&Case>, rivals: Option<&Rivals>) -> Result<Side> {
        let fold = |cases| Fold { cases, predictor: model.predictor().clone() };
        let folds: Vec<_> = by_library(cases).into_iter().map(fold).collect();
        let mut trials = Fold::trials(&folds)?;
        rivals.map_or(Ok(()), |rivals| score_rivals(&mut trials, rivals))?;
        let courses = Courses::new(self, &folds, &trials, model.policy(), model.reference())?;
        self.side(&folds, &trials, &courses, |_| model.policy(), |_| model.expectations().cloned())
    }

    /// `trials` and `courses` are those of `folds`. `policy` and `table` must not depend on the library in question.
    fn side(
        &self,
        folds: &[Fold],
        trials: &[Trial],
        courses: &Courses,
        policy: impl Fn(&Trial) -> Policy + Sync,
        table: impl Fn(&Library) -> Option<Expectations>,
    ) -> Result<Side> {
        let (mut tables, mut own_model, mut controls, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for fold in folds {
            let (library, first) = (fold.library(), &trials[start]);
            start += fold.cases.len();
            let (of_classes, of_whole) = courses.of(library);
            tables.extend(table(library).map(|table| (table, of_classes, of_whole)));
            for control in self.controls.iter().filter(|case| case.library == *library && !case.mutants.is_empty()) {
                controls.push(Trial::new(control, &fold.predictor)?);
            }

            let classes = fold.classes();
            if classes.len() > 1 {
                let pairs = refine::cross_validate(&fold.predictor, &classes, Labels::Kills, OWN_CLASSES)?;
                own_model.push(OwnModel {
                    library: library.artifact.clone(),
                    learned_from: OWN_CLASSES.min(classes.len() - 1),
                    benefit: Benefit::of(&pairs, policy(first), Labels::Kills),
                });
            }
        }
        Ok(Side {
            figures: Figures::of(trials, &policy),
            adaptive: Adaptation::of(trials, &policy),
            age_control: AgeControl::of(trials, &controls),
            completeness: Agreement::of(&tables),
            audit: weakening::weaken(folds)?,
            own_model,
        })
    }
}

fn score_rivals(trials: &mut [Trial], rivals: &Rivals) -> Result<()> {
    for trial in trials {
        trial.rivals = rivals.scores(trial.case)?;
    }
    Ok(())
}
