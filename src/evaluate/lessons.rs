//! What each of the four ensembles learns from.

use std::collections::BTreeMap;

use crate::corpus::Case;
use crate::model::{Examples, Growth, Predictor, Target};
use crate::{Error, Result};

/// Fits the four ensembles.
pub(super) fn fit(cases: &[&Case]) -> Result<Predictor> {
    Predictor::fit(|target| {
        let examples = examples(cases, target);
        if examples.labels.is_empty() {
            return Err(Error::input(
                format_args!("the corpus has no mutant to train the {} model on", target.name()),
                "Mine more faults with `mutility corpus`.",
            ));
        }
        Ok((examples.within_classes(), growth(target)))
    })
}

/// Chosen on development libraries, each predicted from the others.
pub(super) fn growth(target: Target) -> Growth {
    match target {
        Target::Dominator | Target::Killable => {
            Growth { trees: 60, depth: 4, learning_rate: 0.12, classes_per_leaf: 0 }
        }
        Target::Fault | Target::Survivor => Growth { trees: 40, depth: 3, learning_rate: 0.1, classes_per_leaf: 5 },
    }
}

/// What is true of each mutant, or `None` if the target does not apply to it.
pub(super) fn labels(case: &Case, target: Target) -> Vec<Option<f32>> {
    let matrix = &case.matrix;
    let mutants = 0..case.mutants.len();
    match target {
        Target::Fault => mutants.map(|mutant| Some(matrix.fault_share(mutant))).collect(),
        Target::Killable => matrix.killers.iter().map(|killers| Some(f32::from(!killers.is_empty()))).collect(),
        Target::Survivor => {
            mutants.map(|mutant| case.mutants[mutant].survives.then(|| matrix.fault_share(mutant))).collect()
        }
        Target::Dominator => {
            let mut labels = vec![Some(0.0); mutants.len()];
            matrix.dominators().into_iter().flatten().for_each(|mutant| labels[mutant] = Some(1.0));
            labels
        }
    }
}

/// The labels as the trees learn them.
pub(super) fn training_labels(case: &Case, target: Target) -> Vec<Option<f32>> {
    let taught = |(mutant, label): (usize, Option<f32>)| match target {
        Target::Fault => label,
        // Where no test goes, nothing is known about how hard a mutant is to kill.
        Target::Dominator | Target::Killable => label.filter(|_| case.mutants[mutant].reached),
        // Few survivors reveal a fault, too few to learn from alone. Being worth a new test at all is the other half.
        Target::Survivor => {
            label.map(|share| f32::midpoint(f32::from(share > 0.0), f32::from(!case.matrix.killers[mutant].is_empty())))
        }
    };
    labels(case, target).into_iter().enumerate().map(taught).collect()
}

/// The faults of one class repeat nearly the same mutants. Each mutant is one example, with the mean of its labels.
pub(super) fn examples(cases: &[&Case], target: Target) -> Examples {
    let mut merged: BTreeMap<_, (&[f32], f32, f32)> = BTreeMap::new();
    for case in cases {
        for ((mutant, row), label) in case.mutants.iter().zip(case.rows()).zip(training_labels(case, target)) {
            if let Some(label) = label {
                let (_, sum, count) = merged.entry((case.class, mutant.id)).or_insert((row, 0.0, 0.0));
                *sum += label;
                *count += 1.0;
            }
        }
    }
    let mut examples = Examples::default();
    for ((class, _), (row, sum, count)) in merged {
        examples.push(row, sum / count, class);
    }
    examples
}
