//! Simpler ways to score mutants, and the published one, for comparison. Each takes its top k, without spreading.

use super::lessons;
use super::tree::Tree;
use crate::corpus::Case;
use crate::model::{Ensemble, Growth, Target};
use crate::{Error, Result, features};

/// The paper names no sizes.
const FOREST: Growth = Growth { trees: 100, depth: 5, learning_rate: 0.1, classes_per_leaf: 0 };

/// The rivals that learn.
pub(super) struct Rivals {
    operator: Ensemble,
    tree: Tree,
    farm: Ensemble,
    killable: Ensemble,
}

/// Each rival's score for each mutant of a case.
#[derive(Clone, Debug, Default)]
pub(super) struct RivalScores {
    pub operator: Vec<f32>,
    pub complexity: Vec<f32>,
    pub tree: Vec<f32>,
    pub farm: Vec<f32>,
    pub farm_killable_first: Vec<f32>,
}

impl Rivals {
    pub(super) fn fit(cases: &[&Case]) -> Result<Self> {
        // The 28 features of Chekam et al. come first.
        let last = (0..features::names().len()).rfind(|&column| features::group(column) == "DataTypeOfValue");
        let published = |column| Some(column) <= last;
        let fit = |target, wanted: &dyn Fn(usize) -> bool, growth| {
            Ensemble::fit(lessons::examples(cases, target).keeping(wanted), features::names().len(), growth)
        };
        Ok(Self {
            operator: fit(Target::Fault, &|column| features::group(column) == "TypeMutant", FOREST)?,
            tree: Tree::fit(&lessons::examples(cases, Target::Fault), (0..=last.unwrap_or(0)).collect(), FOREST.depth)?,
            farm: fit(Target::Fault, &published, FOREST)?,
            killable: fit(Target::Killable, &published, FOREST)?,
        })
    }

    pub(super) fn scores(&self, case: &Case) -> Result<RivalScores> {
        /// More than any two log-odds differ by.
        const AHEAD: f32 = 100.0;
        let column = features::names().iter().position(|name| name == "Complexity");
        let column = column.ok_or_else(|| Error::internal("there is no feature `Complexity`"))?;
        let (farm, killable) = (self.farm.margins(case.rows())?, self.killable.margins(case.rows())?);
        Ok(RivalScores {
            operator: self.operator.margins(case.rows())?,
            complexity: case.rows().map(|row| row[column]).collect(),
            tree: case.rows().map(|row| self.tree.score(row)).collect(),
            farm_killable_first: farm
                .iter()
                .zip(killable)
                .map(|(it, odds)| it + AHEAD * f32::from(odds > 0.0))
                .collect(),
            farm,
        })
    }
}
