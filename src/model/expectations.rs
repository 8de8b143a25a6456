//! The table from a utility threshold to what a simulated tester achieved with the mutants at or above it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// What thresholds bought on code that the trees had not seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectations {
    /// The kill matrices that it was measured on.
    pub measured_on: Basis,
    /// The highest threshold first. The last is 0, and takes every mutant.
    pub rows: Vec<Expectation>,
}

/// How many kill matrices there were, and what each one spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// One class each. A test's kills in other classes are not seen.
    Classes(usize),
    /// All the classes of a project together.
    Projects(usize),
}

impl Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Classes(1) => write!(f, "1 single class"),
            Self::Classes(count) => write!(f, "{count} single classes"),
            Self::Projects(1) => write!(f, "1 project"),
            Self::Projects(count) => write!(f, "{count} projects"),
        }
    }
}

/// One threshold's means over the matrices, as shares from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// The threshold.
    pub min_utility: f64,
    /// The mutants that it selects.
    pub share: f64,
    /// The dominator mutants that die when each selected mutant gets a killing test.
    pub completeness: f64,
    /// The real faults that those tests reveal, if the matrices had any.
    pub faults_revealed: Option<f64>,
}

impl Expectations {
    /// The row at `position`, and the one above it. Above the first, nothing is selected.
    fn step(&self, position: usize) -> (Expectation, Expectation) {
        let position = position.min(self.rows.len() - 1);
        (position.checked_sub(1).map_or_else(Expectation::default, |above| self.rows[above]), self.rows[position])
    }

    /// How much completeness a mutant of this utility adds, where an average mutant adds 1.
    pub(crate) fn gain(&self, utility: f64) -> f64 {
        // That no measured mutant of some utility was needed does not prove that none ever is.
        const LEAST: f64 = 0.001;
        let (above, row) = self.step(self.rows.partition_point(|row| row.min_utility > utility));
        ((row.completeness - above.completeness) / (row.share - above.share)).max(LEAST)
    }

    /// The share of faults that was revealed where this completeness was reached.
    pub(crate) fn faults_revealed(&self, completeness: f64) -> Option<f64> {
        let (above, row) = self.step(self.rows.partition_point(|row| row.completeness <= completeness));
        let (low, high) = (above.faults_revealed.unwrap_or(0.0), row.faults_revealed?);
        let width = row.completeness - above.completeness;
        Some(if width > 0.0 { low + (high - low) * (completeness - above.completeness) / width } else { high })
    }

    /// Whether each lower threshold selects more and buys no less, down to one that selects all.
    pub(crate) fn is_sound(&self) -> bool {
        let follows = |position| {
            let (above, row) = self.step(position);
            let shares = [row.min_utility, row.share, row.completeness, row.faults_revealed.unwrap_or(0.0)];
            shares.iter().all(|share| (0.0..=1.0).contains(share))
                && (position == 0 || row.min_utility < above.min_utility)
                && row.share - above.share > f64::EPSILON
                && row.completeness >= above.completeness
        };
        self.rows.last().is_some_and(|last| (last.min_utility, last.share, last.completeness) == (0.0, 1.0, 1.0))
            && (0..self.rows.len()).all(follows)
    }
}
