//! Predicts which mutants of each class should be detected, from the verdicts in the other classes.

use rayon::prelude::*;

use crate::model::{Examples, Growth, Predictor, Target, class_folds};
use crate::{Result, features};

/// Few and shallow trees: in a small project the model's own have most of the say.
const GROWTH: Growth = Growth { trees: 20, depth: 3, learning_rate: 0.1, classes_per_leaf: 0 };
/// About how many mutants are learned from in a large project.
const LESSON: usize = 50_000;

/// The judged mutants of one class.
#[derive(Clone)]
pub(crate) struct Evidence<'a> {
    /// Row-major.
    pub features: &'a [f32],
    pub detected: Vec<bool>,
}

impl Evidence<'_> {
    fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.features.chunks_exact(features::names().len())
    }
}

/// For each class, each mutant's chance of being detected, from `base` refined without that class.
pub(crate) fn chances(base: &Predictor, classes: &[Evidence]) -> Result<Vec<Vec<f32>>> {
    // One huge class must not set the standard alone.
    let quota = (LESSON / classes.len().max(1)).clamp(10, 500);
    let predict = |(held_out, others): (Vec<usize>, Vec<usize>)| {
        let mut examples = Examples::default();
        for other in others {
            let class = &classes[other];
            for (row, &detected) in class.rows().zip(&class.detected).step_by(class.detected.len().div_ceil(quota)) {
                examples.push(row, f32::from(detected), other as u64);
            }
        }
        let predictor = base.clone().refined(Target::Killable, examples, GROWTH)?;
        let of_class = |class: usize| {
            let logarithms = predictor.predict(Target::Killable, classes[class].rows())?;
            Ok((class, logarithms.into_iter().map(|logarithm| f64::from(logarithm).exp() as f32).collect()))
        };
        held_out.into_iter().map(of_class).collect::<Result<Vec<(usize, Vec<f32>)>>>()
    };
    let mut chances = class_folds(classes.len()).into_par_iter().map(predict).collect::<Result<Vec<_>>>()?.concat();
    chances.sort_by_key(|&(class, _)| class);
    Ok(chances.into_iter().map(|(_, chances)| chances).collect())
}
