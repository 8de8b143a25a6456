//! When to stop: what the first mutants of a ranking are expected to buy.
//!
//! Test completeness is the share of the dominator mutants that die when each selected mutant gets a killing test.
//! The model's table says how much a mutant of each utility adds. Summing that over a project's own mutants fits the
//! table to the project: all of them always make 100%, however high or low their utilities are.

use std::str::FromStr;

use serde::Serialize;

use super::{Budget, Selection, Share, Utility};
use crate::model::{Basis, Expectations, Model};
use crate::{Error, Result};

/// A test completeness to aim for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Completeness(pub(crate) Share);

impl Completeness {
    /// The highest threshold that is expected to reach this, in a ranking with these utilities.
    fn threshold(self, table: &Expectations, mut utilities: impl Iterator<Item = Utility> + Clone) -> Option<Utility> {
        let forecast = Forecast::new(table, utilities.clone().map(Utility::get));
        utilities.nth(forecast.needed_for(self.0.fraction()).checked_sub(1)?)
    }
}

impl Selection {
    /// Refuses a completeness that the model cannot turn into a threshold.
    pub(crate) fn check_against(&self, model: &Model) -> Result<()> {
        if self.completeness.is_some() && model.expectations().is_none() {
            let remedy = "Make the model again with `mutility train`, or use --budget or --min-utility.";
            return Err(Error::input("the model does not say what completeness to expect of a threshold", remedy));
        }
        Ok(())
    }

    /// This selection with the threshold that its completeness asks for among these utilities, best first.
    pub(crate) fn aimed(self, table: Option<&Expectations>, utilities: impl Iterator<Item = Utility> + Clone) -> Self {
        let threshold = self.completeness.zip(table).and_then(|(aim, table)| aim.threshold(table, utilities));
        Self { min_utility: self.min_utility.max(threshold), ..self }
    }
}

impl FromStr for Completeness {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(Budget::Share(share)) => Ok(Self(share)),
            _ => Err(Error::input(
                format_args!("the completeness `{text}` is not a percentage above 0% and up to 100%"),
                "Give one with its sign, such as 80%.",
            )),
        }
    }
}

/// What a ranking is expected to buy at each budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlook {
    /// What the mutants that were chosen buy. `None` if they were not chosen from the top of the ranking.
    #[serde(flatten)]
    pub cut: Option<Prospect>,
    /// Where the expectation comes from.
    pub measured_on: Basis,
    /// At budgets of 0%, 1% … 100%.
    #[serde(skip)]
    pub curve: Vec<Prospect>,
}

/// What the first mutants of a ranking are expected to buy. Shares are from 0 to 1, with four decimals.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prospect {
    /// How many they are.
    pub mutants: usize,
    /// Their share of all mutants.
    pub share: f64,
    /// The utility of the last one; 1 if there is none.
    pub min_utility: f64,
    /// The share of the dominator mutants that die when each of them gets a killing test.
    pub completeness: f64,
    /// The share of real faults that such tests revealed, if the model was measured on any.
    pub faults_revealed: Option<f64>,
}

/// A model's table, applied to one ranking.
pub(crate) struct Forecast<'a> {
    table: &'a Expectations,
    /// For each mutant, its utility and the gain of the ranking up to and including it.
    steps: Vec<(f64, f64)>,
}

impl<'a> Forecast<'a> {
    /// For mutants with these utilities, best first.
    pub(crate) fn new(table: &'a Expectations, utilities: impl Iterator<Item = f64>) -> Self {
        let steps = utilities.scan(0.0, |sum, utility| {
            *sum += table.gain(utility);
            Some((utility, *sum))
        });
        Self { table, steps: steps.collect() }
    }

    fn completeness(&self, gain: f64) -> f64 {
        self.steps.last().map_or(0.0, |&(_, total)| gain / total)
    }

    /// The fewest mutants that are expected to reach `completeness`.
    pub(crate) fn needed_for(&self, completeness: f64) -> usize {
        let short = self.steps.partition_point(|&(_, gain)| self.completeness(gain) < completeness);
        (short + 1).min(self.steps.len())
    }

    /// What the first `mutants` buy.
    pub(crate) fn of_first(&self, mutants: usize) -> Prospect {
        let (min_utility, gain) = self.steps[..mutants].last().copied().unwrap_or((1.0, 0.0));
        let completeness = self.completeness(gain);
        // Rounded down, so that only all mutants make 100%.
        let short = |share: f64| (share * 1e4 + 1e-9).floor() / 1e4;
        Prospect {
            mutants,
            share: short(mutants as f64 / self.steps.len().max(1) as f64),
            min_utility,
            completeness: short(completeness),
            faults_revealed: self.table.faults_revealed(completeness).map(short),
        }
    }

    /// The whole curve, with a cut after `chosen` mutants.
    pub(crate) fn outlook(&self, chosen: Option<usize>) -> Outlook {
        Outlook {
            cut: chosen.map(|mutants| self.of_first(mutants)),
            measured_on: self.table.measured_on,
            curve: (0..=100).map(|percent| self.of_first(Share::percent(percent).of(self.steps.len()))).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::tests::toy_table;

    fn utilities(values: &[f64]) -> Vec<Utility> {
        values.iter().map(|&value| Utility::new(value).unwrap()).collect()
    }

    #[test]
    fn a_ranking_like_the_measured_ones_gets_the_figures_of_the_table() {
        let table = toy_table();
        let forecast = Forecast::new(&table, (0..100).rev().map(|step| f64::from(step) / 100.0));
        let outlook = forecast.outlook(Some(20));
        let cut = Prospect { mutants: 20, share: 0.2, min_utility: 0.8, completeness: 0.6, faults_revealed: Some(0.3) };
        assert_eq!((outlook.cut, outlook.curve[20]), (Some(cut), cut));
        let figures = [0, 10, 60, 100].map(|at| (outlook.curve[at].completeness, outlook.curve[at].faults_revealed));
        assert_eq!(figures, [(0.0, Some(0.0)), (0.3, Some(0.15)), (0.8, Some(0.5)), (1.0, Some(0.7))]);
    }

    #[test]
    fn all_mutants_make_it_complete_even_if_all_have_a_high_utility() {
        let table = toy_table();
        let forecast = Forecast::new(&table, [0.99, 0.95, 0.9, 0.85].into_iter());
        assert_eq!([1, 4].map(|mutants| forecast.of_first(mutants).completeness), [0.25, 1.0]);
    }

    #[test]
    fn an_aim_picks_the_highest_threshold_that_reaches_it() {
        // The gains are 3, 3, ½, ½, ½ and ½.
        let ranking = utilities(&[0.9, 0.8, 0.7, 0.6, 0.5, 0.4]);
        let threshold = |aim: &str, ranking: &[Utility]| {
            let selection = Selection { completeness: Some(aim.parse().unwrap()), ..Selection::default() };
            selection.aimed(Some(&toy_table()), ranking.iter().copied()).min_utility.map(Utility::get)
        };
        assert_eq!(["1%", "74%", "76%", "100%"].map(|aim| threshold(aim, &ranking)), [0.9, 0.8, 0.7, 0.4].map(Some));
        assert_eq!(threshold("80%", &[]), None);
    }

    #[test]
    fn an_aim_that_is_no_percentage_is_refused() {
        for text in ["80", "0.8", "0%", "101%", "-5%", "5m", ""] {
            assert!(text.parse::<Completeness>().unwrap_err().remedy().contains("80%"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn the_curve_never_falls_and_an_aim_is_just_reached(
            mut values in prop::collection::vec(0.0..=1.0f64, 1..200),
            percent in 1..=100u8,
        ) {
            values.sort_by(|a, b| b.total_cmp(a));
            let (table, aim) = (toy_table(), f64::from(percent) / 100.0);
            let forecast = Forecast::new(&table, values.into_iter());
            prop_assert!(forecast.outlook(None).curve.is_sorted_by_key(|point| point.completeness));
            let needed = forecast.needed_for(aim);
            prop_assert!(forecast.of_first(needed).completeness >= aim);
            prop_assert!(forecast.of_first(needed - 1).completeness <= aim);
        }
    }
}
