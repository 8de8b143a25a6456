//! The age control. A faulty method is older than its neighbours by construction, and so is one that was put back
//! without breaking a test. A signal that picks out both alike has learned age or style, not faults.

use rayon::prelude::*;
use serde::Serialize;

use super::statistics::{Estimate, auc, mean};
use super::trial::Trial;
use crate::features;
use crate::model::Target;

/// How many features are listed: those that pick out the faulty methods best.
const LISTED: usize = 10;

/// How well signals tell the mutants of the method that was put back from the others in its file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct AgeControl {
    pub faults: usize,
    pub controls: usize,
    pub signals: Vec<Signal>,
}

/// The mean areas under the ROC curve of one signal. Chance is 0.5.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Signal {
    pub name: String,
    pub faults: Option<Estimate>,
    pub controls: Option<Estimate>,
}

#[derive(Clone, Copy)]
enum Source {
    Model(Target),
    Recency,
    Feature(usize),
}

impl AgeControl {
    /// `None` without controls.
    pub(super) fn of(faults: &[Trial], controls: &[Trial]) -> Option<Self> {
        controls.first()?;
        let strength = |column| mean(areas(faults, Source::Feature(column)).map(|it| it.1)).map(|it| (it - 0.5).abs());
        let mut columns: Vec<(usize, f64)> =
            (0..features::names().len()).into_par_iter().filter_map(|it| Some((it, strength(it)?))).collect();
        columns.sort_by(|a, b| b.1.total_cmp(&a.1));
        let strongest = columns.into_iter().take(LISTED).map(|(column, _)| Source::Feature(column));
        let sources = [Source::Model(Target::Fault), Source::Model(Target::Survivor), Source::Recency];
        let signal = |source| Signal {
            name: match source {
                Source::Model(target) => format!("{} model", target.name()),
                Source::Recency => "recency of change".to_owned(),
                Source::Feature(column) => features::names()[column].clone(),
            },
            faults: Estimate::by_class(areas(faults, source)),
            controls: Estimate::by_class(areas(controls, source)),
        };
        let signals = sources.into_iter().chain(strongest).map(signal).collect();
        Some(Self { faults: faults.len(), controls: controls.len(), signals })
    }
}

/// Each trial's class and area, where there is one.
fn areas(trials: &[Trial], source: Source) -> impl Iterator<Item = (u64, f64)> {
    trials.iter().filter_map(move |trial| {
        let scored = trial.case.mutants.iter().zip(trial.case.rows()).enumerate().map(|(at, (mutant, row))| {
            let score = match source {
                Source::Model(target) => trial.predictions(target)[at],
                Source::Recency => mutant.recency?,
                Source::Feature(column) => row[column],
            };
            Some((score, mutant.put_back))
        });
        Some((trial.case.class, auc(scored.collect::<Option<_>>()?)?))
    })
}
