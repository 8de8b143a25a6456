//! Which operators and filters are on, and how many mutants each filter dropped.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::num::NonZeroUsize;
use std::ops::{AddAssign, Range};

use super::{Filter, Operator, Pattern};
use crate::{Error, Result};

/// The operators that make mutants and the filters that drop them. The default is `classic` with all filters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The built-in operators that are on.
    pub operators: BTreeSet<Operator>,
    /// The patterns that are on. When two give the same program, the earlier one keeps it.
    pub patterns: Vec<Pattern>,
    /// The filters that are on.
    pub filters: BTreeSet<Filter>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            operators: Operator::BUILT_IN.iter().copied().filter(|it| it.sets().contains(&"classic")).collect(),
            patterns: Vec::new(),
            filters: Filter::ALL.iter().copied().collect(),
        }
    }
}

impl Config {
    /// Reads names as the user gives them.
    ///
    /// `operators` holds operators and the sets `pit`, `classic`, `mix-ups`, `learned`, `learned:N` (its best N) and `all`;
    /// empty means `classic`.
    /// `disabled_filters` holds filters and the groups `arid` and `all`.
    pub fn parse(operators: &[impl AsRef<str>], disabled_filters: &[impl AsRef<str>]) -> Result<Self> {
        Self::with_patterns(&[], operators, disabled_filters)
    }

    /// Like [`Self::parse`], with the patterns of an operator file added. They are the set `file`: all of them are
    /// on, unless `operators` chooses among them.
    pub(crate) fn with_patterns(
        own: &[Pattern],
        operators: &[impl AsRef<str>],
        disabled_filters: &[impl AsRef<str>],
    ) -> Result<Self> {
        let mut config = Self::default();
        if !operators.is_empty() {
            let mut built_in = Vec::new();
            let (mut of_file, mut shipped) = (BTreeSet::new(), BTreeSet::new());
            for name in operators.iter().map(|name| name.as_ref().trim()) {
                if let Some(positions) = patterns_named(name, "file", own)? {
                    of_file.extend(positions);
                } else if let Some(positions) = patterns_named(name, "learned", Pattern::shipped())? {
                    shipped.extend(positions);
                } else {
                    built_in.push(name);
                }
                if name.eq_ignore_ascii_case("all") {
                    of_file.extend(0..own.len());
                    shipped.extend(0..Pattern::shipped().len());
                }
            }
            let own = own.iter().enumerate().filter(|(at, _)| of_file.is_empty() || of_file.contains(at));
            let shipped = shipped.into_iter().map(|at| &Pattern::shipped()[at]);
            config.patterns = own.map(|(_, pattern)| pattern).chain(shipped).cloned().collect();
            let sets = "pit, classic, mix-ups, learned, learned:N";
            config.operators = chosen(&built_in, "operator", Operator::BUILT_IN, sets, |operator, name| {
                operator.name() == name || operator.sets().contains(&name)
            })?;
        } else {
            config.patterns = own.to_vec();
        }
        let disabled = chosen(disabled_filters, "filter", Filter::ALL, "arid", |filter, name| {
            filter.name() == name || (name == "arid" && filter.is_arid())
        })?;
        config.filters.retain(|filter| !disabled.contains(filter));
        Ok(config)
    }
}

/// The positions of the `patterns` that `name` means, if it is one of them, their `set`, or `set:N`.
fn patterns_named(name: &str, set: &str, patterns: &[Pattern]) -> Result<Option<Range<usize>>> {
    let (head, count) = name.split_once(':').map_or((name, None), |(head, count)| (head, Some(count)));
    if !head.eq_ignore_ascii_case(set) {
        return Ok(patterns.iter().position(|pattern| pattern.name() == name).map(|at| at..at + 1));
    } else if patterns.is_empty() {
        return Err(Error::input(format_args!("the set `{set}` has no patterns"), "Give some with --operator-file."));
    }
    match count.map_or(Ok(NonZeroUsize::MAX), str::parse) {
        Ok(count) => Ok(Some(0..patterns.len().min(count.get()))),
        Err(_) => Err(Error::input(
            format_args!("`{name}` does not end in a number of patterns"),
            format_args!("For the 100 best, write {set}:100."),
        )),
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
