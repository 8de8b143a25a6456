//! A limit on the mutants that run: a share, a count or a time.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use crate::{Error, Result};

const FORMS: &str = "Give a share such as 10%, a number of mutants such as 500, or a time such as 90s or 5m.";

/// A limit on the mutants that run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// A share of all candidates, rounded up.
    Share(Share),
    /// A number of mutants.
    Count(NonZeroUsize),
    /// Wall time for the whole process.
    Time(Duration),
}

impl Budget {
    /// How many of `candidates` mutants fit, or `None` for a time.
    pub fn limit(self, candidates: usize) -> Option<usize> {
        match self {
            Self::Share(share) => Some(share.of(candidates)),
            Self::Count(count) => Some(count.get().min(candidates)),
            Self::Time(_) => None,
        }
    }

    /// The time allowed, if this is a time.
    pub fn time(self) -> Option<Duration> {
        match self {
            Self::Time(time) => Some(time),
            Self::Share(_) | Self::Count(_) => None,
        }
    }
}

impl FromStr for Budget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let parsed = if text.starts_with('-') {
            Err("is negative")
        } else if let Some(number) = text.strip_suffix('%') {
            Share::parse(number.trim_end()).map(Self::Share)
        } else if is_digits(text) {
            // Only an overflow fails here, and such a count allows every mutant.
            NonZeroUsize::new(text.parse().unwrap_or(usize::MAX)).map(Self::Count).ok_or("allows no mutant")
        } else if text.parse::<f64>().is_ok_and(f64::is_finite) {
            Err("is not a whole number of mutants")
        } else {
            match humantime::parse_duration(text) {
                Ok(Duration::ZERO) => Err("allows no time"),
                // humantime reads `5M` as five months.
                Ok(_) if text.contains('M') => Err("has the unit M, but minutes are written m"),
                Ok(time) => Ok(Self::Time(time)),
                Err(_) => Err("is not a share, a count or a time"),
            }
        };
        parsed.map_err(|problem| Error::input(format_args!("the budget `{text}` {problem}"), FORMS))
    }
}

impl Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Share(share) => share.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Time(time) => humantime::format_duration(*time).fmt(f),
        }
    }
}

/// A percentage above 0 and at most 100. It is kept as a decimal, so that 7% of 100 is 7 and not 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Share(u64);

impl Share {
    const DECIMALS: usize = 9;
    const PERCENT: u64 = 10u64.pow(Self::DECIMALS as u32);
    const WHOLE: u64 = 100 * Self::PERCENT;

    /// A whole percentage.
    pub(crate) const fn percent(percent: u8) -> Self {
        Self(percent as u64 * Self::PERCENT)
    }

    /// This share of `total`, rounded up.
    pub fn of(self, total: usize) -> usize {
        (total as u128 * u128::from(self.0)).div_ceil(u128::from(Self::WHOLE)) as usize
    }

    /// As a number from 0 to 1.
    pub(crate) fn fraction(self) -> f64 {
        self.0 as f64 / Self::WHOLE as f64
    }

    fn parse(number: &str) -> Result<Self, &'static str> {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !is_digits(&format!("{whole}{fraction}")) {
            return Err("is not a percentage");
        }
        let fraction = fraction.trim_end_matches('0');
        if fraction.len() > Self::DECIMALS {
            return Err("has too many decimals");
        }
        match format!("{whole}{fraction:0<width$}", width = Self::DECIMALS).parse() {
            Ok(0) => Err("allows no mutant"),
            Ok(units @ ..=Self::WHOLE) => Ok(Self(units)),
            _ => Err("is more than 100%"),
        }
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0 as f64 / Self::PERCENT as f64)
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
