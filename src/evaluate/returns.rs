//! Fits the diminishing returns of a method's mutants to executed faults.

use ndarray::Array2;

use super::trial::Trial;
use crate::model::{Linear, Policy, Returns};
use crate::select::{self, Turn};
use crate::{Error, Result};

/// How often a tester goes through each faulty method.
const REPEATS: usize = 20;
const STREAM: u64 = 6;
const RIDGE: f64 = 1.0;

/// `policy` with returns that say how likely each mutant of a faulty method is to be the first to reveal the fault.
pub(super) fn fit<'a>(policy: Policy, trials: impl Iterator<Item = &'a Trial<'a>>) -> Result<Policy> {
    let (mut values, mut reveals) = (Vec::new(), Vec::new());
    for trial in trials {
        let turns = select::turns(&trial.candidates(&trial.scores(policy.blend)), &trial.holders, policy, 0);
        let mut order: Vec<usize> = (0..turns.len()).filter(|&mutant| trial.case.mutants[mutant].put_back).collect();
        order.sort_by_key(|&mutant| turns[mutant].above);
        let mut random = trial.random(STREAM);
        for _ in 0..REPEATS {
            for (&mutant, step) in order.iter().zip(trial.testers[0].mean_progress(&order, 1, &mut random)) {
                let Turn { value, above, of } = turns[mutant];
                values.extend(Returns::terms(value, above, of));
                reveals.push(step.fault > 0.0);
            }
        }
    }
    if !reveals.contains(&true) || !reveals.contains(&false) {
        return Ok(policy);
    }
    let rows = Array2::from_shape_vec((reveals.len(), 3), values).map_err(Error::internal)?;
    let weights = Linear::fit(rows.view(), &reveals, RIDGE, None)?.weights;
    Ok(Policy { returns: Returns::new([weights[0], weights[1], weights[2]]), ..policy })
}
