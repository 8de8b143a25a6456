//! Trains a model on real faults, and measures it on libraries that it has not seen.
//!
//! Every choice is made on the development libraries, each predicted from the others. The hold-out is only ever scored.

mod adaptation;
mod age;
mod agreement;
mod budgets;
mod course;
mod dataset;
mod evaluation;
mod figures;
mod information;
mod lessons;
pub(crate) mod localization;
mod own;
mod plot;
mod refine;
mod returns;
mod risk;
mod rivals;
mod statistics;
mod strategies;
mod tester;
#[cfg(test)]
mod tests;
mod tree;
mod trial;
mod tuning;
mod weakening;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use adaptation::Adaptation;
pub(crate) use age::AgeControl;
pub(crate) use agreement::Cuts;
pub(crate) use budgets::{BudgetFigures, BudgetScores};
use course::Courses;
pub(crate) use dataset::Dataset;
pub(crate) use evaluation::{Evaluation, Side};
pub(crate) use figures::{Figures, Table};
pub(crate) use own::Refinement;
pub(crate) use refine::{Benefit, Change, FEWEST_CLASSES, Verdict};
pub(crate) use risk::{FEWEST_FIXES, ProjectFixes, Refit, RiskEvaluation, RiskFigures, RiskScores, fit_risk};
pub(crate) use statistics::Estimate;
pub(crate) use strategies::Strategy;
use trial::Trial;
use tuning::Tuning;

use crate::corpus::{Case, Library};
use crate::model::{Model, Policy, Predictor, TrainedOn};
use crate::{Error, Result};

impl Dataset {
    /// Each development library with a model of the other development libraries.
    fn folds(&self, step: &dyn Fn()) -> Result<Vec<Fold<'_>>> {
        let libraries = by_library(&self.development);
        if libraries.len() < 2 {
            return Err(Error::input(
                format_args!("2 development libraries with faults are needed, and the corpus has {}", libraries.len()),
                "Each is predicted from the others. Mine more libraries with `mutility corpus`, name another --corpus, \
                 or start from the built-in model with `mutility train --refine`.",
            ));
        }
        let fold = |cases: Vec<_>| {
            let predictor = lessons::fit(&self.without(&cases))?.with_risk(self.risk.clone());
            step();
            Ok(Fold { cases, predictor })
        };
        libraries.into_iter().map(fold).collect()
    }

    /// The development faults that are not of the library of `cases`.
    fn without(&self, cases: &[&Case]) -> Vec<&Case> {
        self.development.iter().filter(|case| case.library != cases[0].library).collect()
    }

    /// How often [`Self::train`] and [`Self::evaluate`] call their `step`.
    pub(crate) fn steps(&self) -> usize {
        by_library(&self.development).len() + 1
    }

    /// The model of all the development libraries.
    pub(crate) fn train(&self, step: &dyn Fn()) -> Result<Model> {
        let folds = self.folds(step)?;
        let trials = Fold::trials(&folds)?;
        let policy = returns::fit(Tuning::new(&trials).best(|_| true), trials.iter())?;
        let (model, _) = self.model(&folds, &trials, policy)?;
        step();
        Ok(model)
    }

    /// The model of all the development libraries, and the courses of their `folds`, which make its table.
    fn model(&self, folds: &[Fold], trials: &[Trial], policy: Policy) -> Result<(Model, Courses)> {
        let cases = Vec::from_iter(&self.development);
        let predictor = lessons::fit(&cases)?.with_risk(self.risk.clone());
        let reference = self.reference(&cases, &predictor, policy)?;
        let courses = Courses::new(self, folds, trials, policy, &reference)?;
        let model = Model::new(predictor, policy, reference, summarize(cases.into_iter()));
        Ok((model.expecting(courses.table(|_| true)), courses))
    }
}

/// The faults of one library, and trees that have not seen it.
struct Fold<'a> {
    cases: Vec<&'a Case>,
    predictor: Predictor,
}

impl<'a> Fold<'a> {
    /// The trials of all `folds`, fold by fold.
    fn trials(folds: &[Self]) -> Result<Vec<Trial<'a>>> {
        folds.iter().flat_map(|fold| fold.cases.iter().map(|case| Trial::new(case, &fold.predictor))).collect()
    }

    fn library(&self) -> &'a Library {
        &self.cases[0].library
    }

    /// One kill matrix of each class.
    fn classes(&self) -> Vec<&'a Case> {
        self.cases.iter().map(|&case| (case.class, case)).collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

fn by_library<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Vec<&'a Case>> {
    let mut libraries: BTreeMap<&Library, Vec<&Case>> = BTreeMap::new();
    cases.into_iter().for_each(|case| libraries.entry(&case.library).or_default().push(case));
    libraries.into_values().collect()
}

fn summarize<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<TrainedOn> {
    let mut libraries: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
    for case in cases {
        libraries.entry(&case.library.artifact).or_default().push(case);
    }
    let summary = |(library, cases): (&str, Vec<&Case>)| TrainedOn {
        library: library.to_owned(),
        faults: cases.len(),
        classes: cases.iter().map(|case| case.class).collect::<BTreeSet<_>>().len(),
        mutants: cases.iter().map(|case| case.mutants.len()).sum(),
    };
    libraries.into_iter().map(summary).collect()
}
