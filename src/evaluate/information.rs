//! How much each feature alone says about the labels.

use std::collections::BTreeMap;

use serde::Serialize;

use super::lessons;
use crate::corpus::Case;
use crate::features;
use crate::model::Target;

/// The information gain of the best single split on any of a feature's columns, in bits, over all mutants together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Information {
    pub feature: &'static str,
    /// About whether a trigger kills the mutant.
    pub fault: f64,
    pub dominator: f64,
    pub killable: f64,
}

/// How many mutants there are, and how many of them have each of the three labels.
type Tally = [f64; 4];

/// Every feature, the one that says most about revealing faults first.
pub(super) fn of_features(cases: &[Case]) -> Vec<Information> {
    // Features are never negative, so their bits sort as they do. Most are 0, and those need not be counted.
    let mut columns: Vec<BTreeMap<u32, Tally>> = vec![BTreeMap::new(); features::names().len()];
    let mut total = Tally::default();
    for case in cases {
        let labels = [Target::Fault, Target::Dominator, Target::Killable].map(|target| lessons::labels(case, target));
        for (mutant, row) in case.rows().enumerate() {
            let [fault, dominator, killable] = labels.each_ref().map(|labels| f64::from(labels[mutant] > Some(0.0)));
            let one = [1.0, fault, dominator, killable];
            add(&mut total, one);
            for (column, value) in columns.iter_mut().zip(row).filter(|(_, value)| **value > 0.0) {
                add(column.entry(value.to_bits()).or_default(), one);
            }
        }
    }
    let mut best: BTreeMap<&str, [f64; 3]> = BTreeMap::new();
    for (column, values) in columns.iter().enumerate() {
        let (best, mut above) = (best.entry(features::group(column)).or_default(), Tally::default());
        for &tally in values.values().rev() {
            add(&mut above, tally);
            for (best, label) in best.iter_mut().zip(1..) {
                let left = bits(above[label], above[0]) + bits(total[label] - above[label], total[0] - above[0]);
                *best = best.max((bits(total[label], total[0]) - left) / total[0]);
            }
        }
    }
    let information =
        |(feature, [fault, dominator, killable]): (_, [f64; 3])| Information { feature, fault, dominator, killable };
    let mut all: Vec<Information> = best.into_iter().map(information).collect();
    all.sort_by(|a, b| b.fault.total_cmp(&a.fault));
    all
}

fn add(sum: &mut Tally, more: Tally) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// The bits that it takes to say which of `all` mutants are the `positive` ones.
fn bits(positive: f64, all: f64) -> f64 {
    [positive, all - positive].into_iter().filter(|&count| count > 0.0).map(|count| count * (all / count).log2()).sum()
}
