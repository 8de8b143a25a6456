//! The ways of ranking, and their names in `--technique`.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Formula, Kill, Unit};
use crate::{Error, Result};

/// A way of ranking places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    /// A trained ranker over these features.
    Learned(FeatureSet),
    /// A point in the design space of Pearson et al.
    Designed(Design),
}

/// The features that a ranker learns from. Each set includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureSet {
    /// The 34 spectrum formulae.
    Multric,
    /// Also Metallaxis and MUSE for each type of failure message: 174.
    TraptTests,
    /// Also the same for assertions: 314.
    Trapt,
    /// Also the stack trace, names, size and history.
    All,
}

/// A technique that needs no training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Design {
    /// What the formula is applied to.
    pub family: Family,
    /// What turns counts into a score.
    pub formula: Formula,
    /// What the formula takes as its totals.
    pub totals: Totals,
    /// Which changes of outcome count.
    pub kill: Kill,
    /// How the scores of a place's mutants become one.
    pub aggregate: Aggregate,
    /// Whose outcomes count.
    pub unit: Unit,
}

/// What a formula is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The tests that reach a statement.
    Spectrum,
    /// The tests that kill a mutant.
    Mutation,
    /// The tests that reach a mutant.
    Mrsbfl,
    /// The mean of the last two, for each mutant.
    Mcbfl,
    /// [`Self::Mcbfl`] where a place has mutants, and else the spectrum.
    HybridFailover,
    /// The mean of [`Self::Mcbfl`] and the spectrum.
    HybridAverage,
    /// The greater of the two.
    HybridMax,
}

/// What a formula takes as the failing and the passing total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Totals {
    /// The number of tests.
    Tests,
    /// The number of times that one of them reaches a statement, or kills a mutant.
    Elements,
}

/// How the scores of a place's mutants become one. A place without mutants scores 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    /// The greatest.
    Max,
    /// The mean.
    Average,
}

impl Design {
    /// Ochiai on the mutants' effect on whole failures.
    pub(crate) const METALLAXIS: Self = Self {
        family: Family::Mutation,
        formula: Formula::Ochiai,
        totals: Totals::Tests,
        kill: Kill::Exact,
        aggregate: Aggregate::Max,
        unit: Unit::Test,
    };
    /// The failing tests that mutants repair, against the passing ones that they break.
    pub(crate) const MUSE: Self = Self {
        formula: Formula::Muse,
        totals: Totals::Elements,
        kill: Kill::PassFail,
        aggregate: Aggregate::Average,
        ..Self::METALLAXIS
    };
    /// The best technique of Pearson et al.
    pub(crate) const HYBRID_AVERAGE: Self = Self::of(Family::HybridAverage);

    /// A formula on coverage alone.
    pub const fn spectrum(formula: Formula) -> Self {
        Self { formula, ..Self::of(Family::Spectrum) }
    }

    const fn of(family: Family) -> Self {
        Self { family, ..Self::METALLAXIS }
    }
}

impl Technique {
    /// The ranking that needs nothing but coverage.
    pub(crate) const OCHIAI: Self = Self::Designed(Design::spectrum(Formula::Ochiai));

    /// The default, which alone stops early, tells causes apart and looks for fixes.
    pub(crate) const LEARNED: Self = Self::Learned(FeatureSet::All);

    /// Whether it takes mutants into account.
    pub(crate) fn uses_mutants(self) -> bool {
        !matches!(self, Self::Learned(FeatureSet::Multric) | Self::Designed(Design { family: Family::Spectrum, .. }))
    }
}

type Names<T> = &'static [(&'static str, T)];

const LEARNED: Names<FeatureSet> = &[
    ("learned", FeatureSet::All),
    ("trapt", FeatureSet::Trapt),
    ("trapt-tests", FeatureSet::TraptTests),
    ("multric", FeatureSet::Multric),
];
const DESIGNS: Names<Design> = &[
    ("metallaxis", Design::METALLAXIS),
    ("muse", Design::MUSE),
    ("mcbfl", Design::of(Family::Mcbfl)),
    ("mcbfl-hybrid-failover", Design::of(Family::HybridFailover)),
    ("mcbfl-hybrid-avg", Design::HYBRID_AVERAGE),
    ("mcbfl-hybrid-max", Design::of(Family::HybridMax)),
    ("mrsbfl", Design::of(Family::Mrsbfl)),
    ("sbfl", Design::of(Family::Spectrum)),
];
const TOTALS: Names<Totals> = &[("tests", Totals::Tests), ("elements", Totals::Elements)];
const AGGREGATES: Names<Aggregate> = &[("max", Aggregate::Max), ("avg", Aggregate::Average)];
pub(super) const UNITS: Names<Unit> = &[("test", Unit::Test), ("assertion", Unit::Assertion)];
/// The names of Pearson et al.
pub(super) const KILLS: Names<Kill> = &[
    ("passfail", Kill::PassFail),
    ("all", Kill::Ending),
    ("type", Kill::Type),
    ("type+fields", Kill::Message),
    ("type+fields+location", Kill::Location),
    ("exact", Kill::Exact),
];

pub(super) fn name_of<T: PartialEq>(names: Names<T>, value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("", |(name, _)| name)
}

fn find<T: Copy>(names: Names<T>, wanted: &str) -> Option<T> {
    names.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value)
}

fn listed<T>(names: Names<T>) -> String {
    names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

fn formula_names() -> String {
    Formula::TRAPT.iter().map(|formula| formula.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Technique {
    type Err = Error;

    /// Reads `NAME` or `NAME:key=value,key=value`.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let (name, options) = text.split_once(':').unwrap_or((&text, ""));
        if let Some(set) = find(LEARNED, name) {
            let refusal = || Error::input(format_args!("`{name}` takes no options"), format_args!("Write `{name}`."));
            return if options.is_empty() { Ok(Self::Learned(set)) } else { Err(refusal()) };
        }
        let mut design = find(DESIGNS, name).or(Formula::named(name).map(Design::spectrum)).ok_or_else(|| {
            let remedy = format!("Use {}, {}, or a formula: {}.", listed(LEARNED), listed(DESIGNS), formula_names());
            Error::input(format_args!("unknown technique `{name}`"), remedy)
        })?;
        for option in options.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            design.set(key.trim(), value.trim())?;
        }
        Ok(Self::Designed(design))
    }
}

impl Design {
    /// The options that make a difference to its family.
    fn keys(self) -> &'static [&'static str] {
        let all = &["formula", "totals", "aggregate", "kill", "unit"];
        match self.family {
            Family::Spectrum => &all[..2],
            Family::Mrsbfl => &all[..3],
            _ => all,
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        fn choose<T: Copy>(names: Names<T>, value: &str) -> Result<T, String> {
            find(names, value).ok_or_else(|| listed(names))
        }
        if !self.keys().contains(&key) {
            let remedy = format!("Write key=value, with one of these keys: {}.", self.keys().join(", "));
            return Err(Error::input(format_args!("this technique has no option `{key}`"), remedy));
        }
        match key {
            "formula" => Formula::named(value).map(|it| self.formula = it).ok_or_else(|| formula_names() + ", muse"),
            "totals" => choose(TOTALS, value).map(|it| self.totals = it),
            "aggregate" => choose(AGGREGATES, value).map(|it| self.aggregate = it),
            "kill" => choose(KILLS, value).map(|it| self.kill = it),
            _ => choose(UNITS, value).map(|it| self.unit = it),
        }
        .map_err(|known| {
            Error::input(format_args!("`{value}` is not a value for `{key}`"), format!("Use one of: {known}."))
        })
    }

    fn settings(self) -> [(&'static str, &'static str); 5] {
        [
            ("formula", self.formula.name()),
            ("totals", name_of(TOTALS, self.totals)),
            ("aggregate", name_of(AGGREGATES, self.aggregate)),
            ("kill", name_of(KILLS, self.kill)),
            ("unit", name_of(UNITS, self.unit)),
        ]
    }
}

impl Display for Technique {
    /// The nearest named technique, and the options that differ from it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let design = match *self {
            Self::Learned(set) => return f.write_str(name_of(LEARNED, set)),
            Self::Designed(design) => design,
        };
        // `muse` alone names the whole technique, not its formula on coverage.
        let own = (design.formula != Formula::Muse).then(|| (design.formula.name(), Design::spectrum(design.formula)));
        let bases = own.into_iter().chain(DESIGNS.iter().copied()).filter(|(_, base)| base.family == design.family);
        let spellings = bases.map(|(name, base)| {
            let differing = design.settings().into_iter().filter(|setting| !base.settings().contains(setting));
            (name, differing.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>())
        });
        let (name, options) = spellings.min_by_key(|(_, options)| options.len()).unwrap_or_default();
        write!(f, "{name}{}{}", if options.is_empty() { "" } else { ":" }, options.join(","))
    }
}
