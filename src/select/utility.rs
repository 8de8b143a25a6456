//! A mutant's marginal value as a percentile of the model's reference mutants.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::model::Reference;
use crate::{Error, Result};

/// A number from 0 to 1: a mutant of utility 0.9 is worth more than nine tenths of the reference mutants.
///
/// It has four decimals, so that a threshold compares with exactly the number that results show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Utility(u16);

impl Utility {
    const STEPS: u16 = 10_000;

    /// The least utility that is at least `threshold`.
    pub fn new(threshold: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(not_a_utility(threshold));
        }
        let nearest = Self((threshold * f64::from(Self::STEPS)).round() as u16);
        Ok(if nearest.get() < threshold { Self(nearest.0 + 1) } else { nearest })
    }

    /// The utility of a marginal value. It never falls as the value rises.
    pub(crate) fn of(value: f32, reference: &Reference) -> Self {
        Self((reference.percentile(value) * f64::from(Self::STEPS)).round() as u16)
    }

    /// The number.
    pub fn get(self) -> f64 {
        f64::from(self.0) / f64::from(Self::STEPS)
    }
}

impl FromStr for Utility {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.trim().parse().map_err(|_| not_a_utility(text))?)
    }
}

impl Display for Utility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Serialize for Utility {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.get())
    }
}

fn not_a_utility(given: impl Display) -> Error {
    Error::input(
        format_args!("the utility `{given}` is not a number from 0 to 1"),
        "Give a threshold such as 0.9, which keeps about the best tenth of the mutants.",
    )
}
