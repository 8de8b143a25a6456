//! Trains a model on real faults, and measures it on libraries that it has not seen.
//!
//! Every choice is made on the development libraries, each predicted from the others. The hold-out is only ever scored.

mod figures;
mod lessons;
mod statistics;
mod tester;
#[cfg(test)]
mod tests;
mod trial;
mod tuning;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub(crate) use figures::{Figures, Table};
pub(crate) use statistics::Estimate;
use trial::Trial;
pub(crate) use trial::{Measure, Strategy};
use tuning::Tuning;

use crate::corpus::{Case, Library, Materials, Release, Split};
use crate::java::SourceFile;
use crate::model::{Model, Policy, Reference, TrainedOn};
use crate::{Error, Result, rank};

/// The labelled faults of a corpus.
#[derive(Default)]
pub(crate) struct Dataset {
    development: Vec<Case>,
    hold_out: Vec<Case>,
    /// All the sources of one release of each development library.
    whole_libraries: BTreeMap<Library, Vec<SourceFile>>,
    /// How many stored mutants this build no longer makes.
    pub unmatched: usize,
}

impl Dataset {
    /// Fetches a release's sources and computes the features of its faults.
    pub fn add(&mut self, release: &Release) -> Result<()> {
        let materials = Materials::fetch(release)?;
        self.extend(Case::of_release(release, &materials)?);
        if release.library.split() == Split::Development {
            self.whole_libraries.insert(release.library.clone(), materials.sources().to_vec());
        }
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

    /// The faults of each development library under a model of the other development libraries, in the cases' order.
    fn cross_validate(&self, step: &dyn Fn()) -> Result<Vec<Trial<'_>>> {
        let libraries: BTreeSet<&Library> = self.development.iter().map(|case| &case.library).collect();
        if libraries.len() < 2 {
            return Err(Error::input(
                format_args!("2 development libraries with faults are needed, and the corpus has {}", libraries.len()),
                "Each is predicted from the others. Mine more libraries with `mutility corpus`, or name another --corpus.",
            ));
        }
        let mut trials = Vec::new();
        for library in libraries {
            let (unseen, seen): (Vec<_>, Vec<_>) = self.development.iter().partition(|case| &case.library == library);
            let predictor = lessons::fit(&seen)?;
            trials.extend(unseen.into_iter().map(|case| Trial::new(case, &predictor)).collect::<Result<Vec<_>>>()?);
            step();
        }
        Ok(trials)
    }

    /// How often [`Self::train`] and [`Self::evaluate`] call their `step`.
    pub fn steps(&self) -> usize {
        self.whole_libraries.len() + 1
    }

    /// The model of all the development libraries.
    pub fn train(&self, step: &dyn Fn()) -> Result<Model> {
        let policy = Tuning::new(&self.cross_validate(step)?).best(|_| true);
        let predictor = lessons::fit(&self.development.iter().collect::<Vec<_>>())?;
        let values = self.whole_libraries.values().map(|sources| rank::reference_values(sources, &predictor, policy));
        let reference = Reference::of(values.collect::<Result<_>>()?);
        let reference = reference.ok_or_else(|| Error::internal("the libraries have faults but no mutants"))?;
        step();
        Ok(Model::new(predictor, policy, reference, summarize(self.development.iter())))
    }

    /// Compares the strategies on the development libraries, and on the hold-out if any of it was added.
    pub fn evaluate(&self, step: &dyn Fn()) -> Result<Evaluation> {
        let trials = self.cross_validate(step)?;
        let tuning = Tuning::new(&trials);
        // A library has no say in the policy that it is measured under.
        let others_choice = |trial: &Trial| tuning.best(|other| trials[other].case.library != trial.case.library);
        let development = Figures::of(&trials, others_choice);
        let policy = tuning.best(|_| true);
        let hold_out = if self.hold_out.is_empty() {
            None
        } else {
            let predictor = lessons::fit(&self.development.iter().collect::<Vec<_>>())?;
            let trials: Vec<_> =
                self.hold_out.iter().map(|case| Trial::new(case, &predictor)).collect::<Result<_>>()?;
            Some(Figures::of(&trials, |_| policy))
        };
        step();
        Ok(Evaluation { schema: 1, unmatched_mutants: self.unmatched, policy, development, hold_out })
    }
}

/// What `eval` found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Evaluation {
    pub schema: u32,
    /// How many stored mutants this build no longer makes.
    pub unmatched_mutants: usize,
    /// What `train` chooses from this corpus, and the hold-out is scored under.
    pub policy: Policy,
    pub development: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_out: Option<Figures>,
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
