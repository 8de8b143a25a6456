//! Trains a model on real faults, and measures it on libraries that it has not seen.
//!
//! Every choice is made on the development libraries, each predicted from the others. The hold-out is only ever scored.

mod agreement;
mod course;
mod evaluation;
mod figures;
mod information;
mod lessons;
pub(crate) mod localization;
mod own;
mod refine;
mod rivals;
mod statistics;
mod strategies;
mod tester;
#[cfg(test)]
mod tests;
mod trial;
mod tuning;
mod weakening;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use agreement::Cuts;
use course::Course;
pub(crate) use evaluation::{Evaluation, Side};
pub(crate) use figures::{Figures, Table};
pub(crate) use own::Refinement;
pub(crate) use refine::{Benefit, Change, FEWEST_CLASSES, Verdict};
pub(crate) use statistics::Estimate;
pub(crate) use strategies::{Measure, Strategy};
use trial::Trial;
use tuning::Tuning;

use crate::corpus::{Case, Library, Materials, Release, Split};
use crate::java::SourceFile;
use crate::model::{Basis, Model, Policy, Predictor, Reference, TrainedOn};
use crate::{Error, Result, rank};

/// The labelled faults of a corpus.
#[derive(Default)]
pub(crate) struct Dataset {
    development: Vec<Case>,
    hold_out: Vec<Case>,
    /// All the sources of one release of each library.
    whole_libraries: BTreeMap<Library, Vec<SourceFile>>,
    /// How many stored mutants this build no longer makes.
    pub unmatched: usize,
}

impl Dataset {
    /// Fetches a release's sources and computes the features of its faults.
    pub fn add(&mut self, release: &Release) -> Result<()> {
        let materials = Materials::fetch(release)?;
        self.extend(Case::of_release(release, &materials)?);
        self.whole_libraries.insert(release.library.clone(), materials.sources().to_vec());
        Ok(())
    }

    fn extend(&mut self, cases: Vec<Case>) {
        self.unmatched += cases.iter().map(|case| case.unmatched).sum::<usize>();
        for case in cases.into_iter().filter(|case| !case.mutants.is_empty()) {
            match case.library.split() {
                Split::Development => self.development.push(case),
                Split::HoldOut => self.hold_out.push(case),
            }
        }
    }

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
            let predictor = lessons::fit(&self.without(&cases))?;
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
    pub fn steps(&self) -> usize {
        by_library(&self.development).len() + 1
    }

    /// The model of all the development libraries.
    pub fn train(&self, step: &dyn Fn()) -> Result<Model> {
        let trials = Fold::trials(&self.folds(step)?)?;
        let (model, _) = self.model(&trials, Tuning::new(&trials).best(|_| true))?;
        step();
        Ok(model)
    }

    /// The model of all the development libraries, and the course of each of their `trials`, which make its table.
    fn model(&self, trials: &[Trial], policy: Policy) -> Result<(Model, Vec<Option<Course>>)> {
        let predictor = lessons::fit(&self.development.iter().collect::<Vec<_>>())?;
        let libraries = self.whole_libraries.iter().filter(|(library, _)| library.split() == Split::Development);
        let reference = reference(libraries.map(|(_, sources)| sources), &predictor, policy)?;
        let courses: Vec<_> = trials.iter().map(|trial| Course::of_class(trial, policy, &reference)).collect();
        let table = course::table(&Vec::from_iter(courses.iter().flatten()), Basis::Classes);
        Ok((Model::new(predictor, policy, reference, summarize(self.development.iter())).expecting(table), courses))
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

    /// One kill matrix of each class.
    fn classes(&self) -> Vec<&'a Case> {
        self.cases.iter().map(|&case| (case.class, case)).collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

fn by_library(cases: &[Case]) -> Vec<Vec<&Case>> {
    let mut libraries: BTreeMap<&Library, Vec<&Case>> = BTreeMap::new();
    cases.iter().for_each(|case| libraries.entry(&case.library).or_default().push(case));
    libraries.into_values().collect()
}

/// The distribution of the marginal values of all the mutants of some libraries.
fn reference<'a>(
    libraries: impl Iterator<Item = &'a Vec<SourceFile>>,
    predictor: &Predictor,
    policy: Policy,
) -> Result<Reference> {
    let values = libraries.map(|sources| rank::reference_values(sources, predictor, policy));
    Reference::of(values.collect::<Result<_>>()?)
        .ok_or_else(|| Error::internal("the libraries have faults but no mutants"))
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
