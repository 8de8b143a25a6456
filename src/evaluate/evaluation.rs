//! All that `eval` measures, on the development libraries and on the hold-out.

use serde::Serialize;

use super::agreement::Agreement;
use super::course::{self, Course};
use super::information::{self, Information};
use super::refine::{self, Benefit, Labels};
use super::rivals::Rivals;
use super::trial::Trial;
use super::tuning::Tuning;
use super::weakening::{self, Weakening};
use super::{Dataset, Figures, Fold, by_library};
use crate::Result;
use crate::model::{Basis, Expectations, Policy};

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
    pub fn evaluate(&self, step: &dyn Fn()) -> Result<Evaluation> {
        let folds = self.folds(step)?;
        let mut trials = Fold::trials(&folds)?;
        for library in trials.chunk_by_mut(|a, b| a.case.library == b.case.library) {
            score_rivals(library, &Rivals::fit(&self.without(&[library[0].case]))?)?;
        }
        let tuning = Tuning::new(&trials);
        let policy = tuning.best(|_| true);
        let (model, courses) = self.model(&trials, policy)?;

        // A library has no say in the policy that it is measured under, nor in the table.
        let others_choice = |trial: &Trial| tuning.best(|other| trials[other].case.library != trial.case.library);
        let others_table = |trial: &Trial| {
            let others = trials.iter().zip(&courses).filter(|(other, _)| other.case.library != trial.case.library);
            course::table(&Vec::from_iter(others.filter_map(|(_, course)| course.as_ref())), Basis::Classes)
        };
        let development = Side::of(&folds, &trials, &courses, others_choice, others_table)?;

        let mut hold_out = None;
        if !self.hold_out.is_empty() {
            let libraries = by_library(&self.hold_out).into_iter();
            let folds: Vec<_> = libraries.map(|cases| Fold { cases, predictor: model.predictor().clone() }).collect();
            let mut trials = Fold::trials(&folds)?;
            score_rivals(&mut trials, &Rivals::fit(&Vec::from_iter(&self.development))?)?;
            let courses: Vec<_> = trials.iter().map(|it| Course::of_class(it, policy, model.reference())).collect();
            hold_out = Some(Side::of(&folds, &trials, &courses, |_| policy, |_| model.expectations().cloned())?);
        }
        let information_gain = information::of_features(&self.development);
        step();
        Ok(Evaluation { schema: 1, unmatched_mutants: self.unmatched, policy, development, hold_out, information_gain })
    }
}

fn score_rivals(trials: &mut [Trial], rivals: &Rivals) -> Result<()> {
    for trial in trials {
        trial.rivals = rivals.scores(trial.case)?;
    }
    Ok(())
}

impl Side {
    /// `trials` and `courses` are those of `folds`, in order. `policy` and `table` must not depend on a trial's library.
    fn of(
        folds: &[Fold],
        trials: &[Trial],
        courses: &[Option<Course>],
        policy: impl Fn(&Trial) -> Policy + Sync,
        table: impl Fn(&Trial) -> Option<Expectations>,
    ) -> Result<Self> {
        let (mut tables, mut own_model, mut start) = (Vec::new(), Vec::new(), 0);
        for fold in folds {
            let first = &trials[start];
            let own_courses = courses[start..][..fold.cases.len()].iter().flatten().cloned().collect();
            tables.extend(table(first).map(|table| (table, own_courses)));
            start += fold.cases.len();

            let classes = fold.classes();
            if classes.len() > 1 {
                let pairs = refine::cross_validate(&fold.predictor, &classes, Labels::Kills, OWN_CLASSES)?;
                own_model.push(OwnModel {
                    library: first.case.library.artifact.clone(),
                    learned_from: OWN_CLASSES.min(classes.len() - 1),
                    benefit: Benefit::of(&pairs, policy(first), Labels::Kills),
                });
            }
        }
        let (completeness, audit) = (Agreement::of(&tables), weakening::weaken(folds)?);
        Ok(Self { figures: Figures::of(trials, policy), completeness, audit, own_model })
    }
}
