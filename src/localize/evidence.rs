//! All that is known about one failure, as numbers and names. It holds no source text, so a corpus can store it.

use std::iter::Sum;
use std::ops::{AddAssign, Range};

use serde::{Deserialize, Serialize};

use super::Level;
use crate::mutate::MutantId;

/// A count for each side: tests or assertions that fail without any mutant, and those that pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the type's comment says it")]
pub struct Tally {
    pub failing: usize,
    pub passing: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.failing = self.failing.saturating_add(other.failing);
        self.passing = self.passing.saturating_add(other.passing);
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}

/// Which changes of an outcome count as a kill. Each definition includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kill {
    /// From passing to failing, or back. TraPT's type 1.
    PassFail,
    /// Also between an exception, a timeout and a crash.
    Ending,
    /// Also to another class of exception. TraPT's type 2.
    Type,
    /// Also to another message. TraPT's type 3.
    Message,
    /// Also to another place of throwing.
    Location,
    /// Also to another stack trace. TraPT's type 4.
    Exact,
}

impl Kill {
    /// The six definitions of Pearson et al., from the one that counts least.
    pub const ALL: [Self; 6] = [Self::PassFail, Self::Ending, Self::Type, Self::Message, Self::Location, Self::Exact];
    /// TraPT's four types of failure message.
    pub const TRAPT: [Self; 4] = [Self::PassFail, Self::Type, Self::Message, Self::Exact];
}

/// What has an outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A whole test.
    Test,
    /// One assertion of a test that goes on past failed ones, or the rest of that test.
    Assertion,
}

impl Unit {
    /// Both units.
    pub const ALL: [Self; 2] = [Self::Test, Self::Assertion];
}

/// The tests or assertions whose outcome a mutant changes, each with the first definition that counts it.
///
/// Each number holds the distance from the one before, and in its last three bits the definition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Changes(Vec<u64>);

impl Changes {
    pub(crate) fn new(changes: impl IntoIterator<Item = (usize, Kill)>) -> Self {
        let mut changes: Vec<_> = changes.into_iter().collect();
        changes.sort_unstable();
        let mut last = 0;
        let pack = |(unit, kill)| ((unit - std::mem::replace(&mut last, unit)) as u64) << 3 | kill as u64;
        Self(changes.into_iter().map(pack).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, Kill)> {
        self.0.iter().scan(0usize, |unit, packed| {
            *unit = unit.saturating_add((packed >> 3) as usize);
            Some((*unit, *Kill::ALL.get(*packed as usize & 7)?))
        })
    }
}

/// One failure. Tests and assertions are numbered with the failing ones first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// The names of the failing tests.
    pub failing: Vec<String>,
    pub tests: Tally,
    pub assertions: Tally,
    /// How many methods and statements the program has, listed here or not.
    pub program: [usize; 2],
    /// The sum of [`StatementFacts::reach`] over the whole program.
    pub visits: Tally,
    pub methods: Vec<MethodFacts>,
    /// Method by method.
    pub statements: Vec<StatementFacts>,
    /// Those that ran.
    pub mutants: Vec<MutantFacts>,
}

/// A method. A share is of the failing tests, and all but the name is 0 if none of them reaches it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MethodFacts {
    pub name: String,
    pub reach: Tally,
    /// The share whose source names it.
    pub named: f32,
    /// The share that name it in the statement where they fail.
    pub named_at_failure: f32,
    /// The cosine between its words and theirs.
    pub shared_words: f32,
    pub recently_changed: bool,
    #[serde(default)]
    pub uncommitted: bool,
    /// The logarithm of its risk.
    #[serde(default)]
    pub risk: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StatementFacts {
    pub method: usize,
    pub line: u32,
    pub reach: Tally,
    /// The mean over the failing tests of 1/n, where it is the project's nth frame in the stack trace.
    pub stack: f32,
    /// Its tokens and its decisions, without those of the statements inside it.
    pub tokens: u32,
    pub decisions: u32,
    /// The nth bit is set if it is reached by the nth of the passing tests that are most like the failing ones.
    #[serde(default)]
    pub nearest_tests: u16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MutantFacts {
    pub id: MutantId,
    pub statement: usize,
    pub utility: f32,
    pub reach: Tally,
    /// How many of the tests that reach it have no outcome. They count as unchanged.
    pub unknown: usize,
    pub tests: Changes,
    pub assertions: Changes,
}

/// A method or a statement, as the statements that make it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    /// Its position in [`Evidence::methods`] or [`Evidence::statements`].
    pub index: usize,
    pub method: usize,
    pub statements: Range<usize>,
    pub reach: Tally,
}

impl Evidence {
    /// The methods or the statements, in their order here.
    pub(crate) fn elements(&self, level: Level) -> Vec<Element> {
        let start = |method| self.statements.partition_point(|statement| statement.method < method);
        let method = |(index, facts): (usize, &MethodFacts)| Element {
            index,
            method: index,
            statements: start(index)..start(index + 1),
            reach: facts.reach,
        };
        let statement = |(index, facts): (usize, &StatementFacts)| Element {
            index,
            method: facts.method,
            statements: index..index + 1,
            reach: facts.reach,
        };
        match level {
            Level::Method => self.methods.iter().enumerate().map(method).collect(),
            Level::Statement => self.statements.iter().enumerate().map(statement).collect(),
        }
    }

    /// The elements that a failing test reaches.
    pub(crate) fn candidates(&self, level: Level) -> Vec<Element> {
        self.elements(level).into_iter().filter(|element| element.reach.failing > 0).collect()
    }

    pub(crate) fn total(&self, unit: Unit) -> Tally {
        match unit {
            Unit::Test => self.tests,
            Unit::Assertion => self.assertions,
        }
    }

    /// Drops the methods that `keep` refuses, which have no mutants. Gives the new position of each statement.
    pub(crate) fn retain_methods(&mut self, keep: impl Fn(usize, &MethodFacts) -> bool) -> Vec<Option<usize>> {
        let methods = retain(&mut self.methods, keep);
        let statements = retain(&mut self.statements, |_, statement| methods[statement.method].is_some());
        self.statements.iter_mut().for_each(|it| it.method = methods[it.method].unwrap_or_default());
        self.mutants.retain_mut(|mutant| statements[mutant.statement].map(|at| mutant.statement = at).is_some());
        statements
    }

    /// Whether its parts fit each other, as those of a damaged file may not.
    pub(crate) fn is_sound(&self) -> bool {
        let is_share = |share: f32| (0.0..=1.0).contains(&share);
        self.failing.len() == self.tests.failing
            && self.tests.failing > 0
            && self.program[0] >= self.methods.len()
            && self.program[1] >= self.statements.len()
            && self.methods.iter().all(|it| [it.named, it.named_at_failure, it.shared_words].into_iter().all(is_share))
            && self.methods.iter().all(|it| it.risk.is_finite())
            && self.statements.is_sorted_by_key(|statement| statement.method)
            && self.statements.iter().all(|it| it.method < self.methods.len() && is_share(it.stack))
            && self.mutants.iter().all(|it| it.statement < self.statements.len() && is_share(it.utility))
    }
}

/// Keeps some items, and gives the new position of each.
fn retain<T>(items: &mut Vec<T>, keep: impl Fn(usize, &T) -> bool) -> Vec<Option<usize>> {
    let (mut positions, mut kept) = (Vec::new(), 0..);
    items.retain(|item| {
        let position = keep(positions.len(), item).then(|| kept.next()).flatten();
        positions.push(position);
        position.is_some()
    });
    positions
}
