//! The figures by which operator sets are compared.

use super::outcome::{MethodOutcome, Outcome};
use crate::execute::Status;

/// How one operator set does on some faulty methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Figures {
    /// The mean number of mutants that it makes in a method.
    pub made: f64,
    /// The share of its executed mutants that compile.
    pub valid: f64,
    /// The mean of the methods' mutation scores, from 0 to 1. As in the paper, a method without mutants scores 1.
    pub score: f64,
    /// The share of faults for which it makes a fault-revealing mutant.
    pub faults_revealed: f64,
    /// Its fault-revealing mutants for each 100 that were executed.
    pub revealing_per_100: f64,
}

impl Outcome {
    fn is_in(&self, set: usize) -> bool {
        self.sets & (1 << set) != 0
    }

    fn is_judged(&self) -> bool {
        self.status.is_detected() || self.status.is_undetected()
    }

    fn was_tried(&self) -> bool {
        !matches!(self.status, Status::NotRun(_))
    }
}

impl MethodOutcome {
    fn count(&self, set: usize, test: impl Fn(&Outcome) -> bool) -> f64 {
        self.mutants.iter().filter(|mutant| mutant.is_in(set) && test(mutant)).count() as f64
    }
}

impl Figures {
    /// `set` is a position in [`SETS`](super::SETS).
    pub(crate) fn of(methods: &[&MethodOutcome], set: usize) -> Self {
        let sum = |value: &dyn Fn(&MethodOutcome) -> f64| methods.iter().map(|method| value(method)).sum::<f64>();
        let mean = |value: &dyn Fn(&MethodOutcome) -> f64| sum(value) / methods.len().max(1) as f64;
        let score = |method: &MethodOutcome| match method.count(set, Outcome::is_judged) {
            0.0 => 1.0,
            judged => method.count(set, |mutant| mutant.status.is_detected()) / judged,
        };
        let tried = sum(&|method| method.count(set, Outcome::was_tried)).max(1.0);
        Self {
            made: mean(&|method| method.count(set, |_| true)),
            valid: sum(&|method| method.count(set, Outcome::is_judged)) / tried,
            score: mean(&score),
            faults_revealed: mean(&|method| method.count(set, |mutant| mutant.reveals).min(1.0)),
            revealing_per_100: 100.0 * sum(&|method| method.count(set, |mutant| mutant.reveals)) / tried,
        }
    }
}

/// The share of the mutants of `set` that `other` makes too.
pub(crate) fn overlap(methods: &[&MethodOutcome], set: usize, other: usize) -> f64 {
    let count = |also| methods.iter().map(|method| method.count(set, |mutant| mutant.is_in(also))).sum::<f64>();
    count(other) / count(set).max(1.0)
}
