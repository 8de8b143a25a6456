//! Which operators and filters are on, and how many mutants each filter dropped.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::AddAssign;

use super::{Filter, Operator};
use crate::{Error, Result};

/// The operators that make mutants and the filters that drop them. The default is `classic` with all filters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The operators that are on.
    pub operators: BTreeSet<Operator>,
    /// The filters that are on.
    pub filters: BTreeSet<Filter>,
}

impl Default for Config {
    fn default() -> Self {
        Self { operators: Operator::ALL.iter().copied().collect(), filters: Filter::ALL.iter().copied().collect() }
    }
}

impl Config {
    /// Reads names as the user gives them.
    ///
    /// `operators` holds operators and the sets `pit`, `classic` and `all`; empty means `classic`.
    /// `disabled_filters` holds filters and the groups `arid` and `all`.
    pub fn parse(operators: &[impl AsRef<str>], disabled_filters: &[impl AsRef<str>]) -> Result<Self> {
        let mut config = Self::default();
        if !operators.is_empty() {
            config.operators = chosen(operators, "operator", Operator::ALL, "pit, classic", |operator, name| {
                operator.name() == name || operator.sets().contains(&name)
            })?;
        }
        let disabled = chosen(disabled_filters, "filter", Filter::ALL, "arid", |filter, name| {
            filter.name() == name || (name == "arid" && filter.is_arid())
        })?;
        config.filters.retain(|filter| !disabled.contains(filter));
        Ok(config)
    }
}

fn chosen<T: Copy + Ord + ToString>(
    names: &[impl AsRef<str>],
    noun: &str,
    all: &[T],
    groups: &str,
    answers_to: impl Fn(T, &str) -> bool,
) -> Result<BTreeSet<T>> {
    let mut chosen = BTreeSet::new();
    for given in names {
        // PIT spells its names NEGATE_CONDITIONALS.
        let name = given.as_ref().trim().to_ascii_lowercase().replace('_', "-");
        let matches: Vec<T> = all.iter().copied().filter(|value| name == "all" || answers_to(*value, &name)).collect();
        if matches.is_empty() {
            let known: Vec<String> = all.iter().map(T::to_string).collect();
            return Err(Error::input(
                format_args!("unknown {noun} `{}`", given.as_ref()),
                format_args!("Use {groups}, all, or any of: {}.", known.join(", ")),
            ));
        }
        chosen.extend(matches);
    }
    Ok(chosen)
}

/// How many mutants each filter dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped([usize; Filter::ALL.len()]);

impl Dropped {
    /// The count of one filter.
    pub fn count(&self, filter: Filter) -> usize {
        self.0[filter as usize]
    }

    /// The count of all filters together.
    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    /// Every filter with its count, zeros included.
    pub fn iter(&self) -> impl Iterator<Item = (Filter, usize)> + use<> {
        Filter::ALL.iter().copied().zip(self.0)
    }

    pub(super) fn record(&mut self, filter: Filter) {
        self.0[filter as usize] += 1;
    }
}

impl AddAssign for Dropped {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

impl Sum for Dropped {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
