//! Compares a test's record under a mutant with the one without.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::places::Places;
use super::{Change, Ending, Level, TestIndex};
use crate::jvm::{Call, Segment, Thrown};

/// What has an outcome of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Test,
    /// The default assertion, a0.
    Rest,
    /// The assertion with this number.
    Assertion(u32),
}

/// An outcome, with a hash for each level below [`Level::Kind`].
#[derive(Clone, Copy, Default)]
struct End {
    ending: Ending,
    hashes: [u64; 4],
}

impl End {
    fn new((ending, thrown): (Ending, Option<&Thrown>), places: &Places<'_>) -> Self {
        let Some((chain, top)) = thrown.and_then(|thrown| Some((&thrown.chain, thrown.chain.first()?))) else {
            return Self { ending, hashes: [0; 4] };
        };
        let call = |call: &Call| {
            // Lambdas are numbered through their class, and woven mutants add some.
            let method = if call.method.starts_with("lambda$") { "lambda" } else { &call.method };
            hash((&call.class, method, places.steady_line(call)))
        };
        let whole: Vec<_> = chain
            .iter()
            .map(|link| (&link.class, &link.message, link.calls.iter().map(call).collect::<Vec<_>>()))
            .collect();
        Self { ending, hashes: [hash(&top.class), hash(&top.message), hash(whole[0].2.first()), hash(&whole)] }
    }

    fn change_to(self, other: Self) -> Option<Change> {
        let levels = [Level::Type, Level::Message, Level::Location, Level::Trace];
        let level = if (self.ending == Ending::Passed) != (other.ending == Ending::Passed) {
            Level::Verdict
        } else if self.ending != other.ending {
            Level::Kind
        } else {
            levels[(0..levels.len()).find(|&at| self.hashes[at] != other.hashes[at])?]
        };
        Some(Change { level, ending: other.ending })
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// How a test and its assertions end without any mutant.
#[derive(Default)]
pub(super) struct Expected {
    test: End,
    rest: End,
    /// Whether each assertion fails, and its checksum.
    assertions: BTreeMap<u32, (bool, u64)>,
}

impl Expected {
    pub(super) fn new(record: &Segment, places: &Places<'_>) -> Self {
        let assertions = record.checked.iter().map(|(&number, &sum)| (number, (has_failed(record, number), sum)));
        Self {
            test: End::new(record.ending(), places),
            rest: End::new(record.ending_past(|_| true), places),
            assertions: assertions.collect(),
        }
    }

    /// a0 and the other assertions, each with whether it fails.
    pub(super) fn assertions(&self) -> impl Iterator<Item = (Part, bool)> {
        let numbered = self.assertions.iter().map(|(&number, &(failed, _))| (Part::Assertion(number), failed));
        [(Part::Rest, self.rest.ending != Ending::Passed)].into_iter().chain(numbered)
    }

    /// An assertion that does not run without the mutant, such as a `fail()`, counts towards a0.
    pub(super) fn changes(&self, record: &Segment, places: &Places<'_>) -> Vec<(Part, Change)> {
        let rest = End::new(record.ending_past(|number| self.assertions.contains_key(&number)), places);
        let broke_off = record.ending_past(|_| true).0 != Ending::Passed;
        let assertions = self.assertions.iter().map(|(&number, &(failed, sum))| {
            let (fails, seen) = (has_failed(record, number), record.checked.get(&number));
            let ending = if fails { Ending::Assertion } else { Ending::Passed };
            let change = match seen {
                None if broke_off => Some(Change { level: Level::Value, ending: Ending::NotReached }),
                _ if fails != failed => Some(Change { level: Level::Verdict, ending }),
                _ => (seen != Some(&sum)).then_some(Change { level: Level::Value, ending }),
            };
            (Part::Assertion(number), change)
        });
        [(Part::Test, self.test.change_to(End::new(record.ending(), places))), (Part::Rest, self.rest.change_to(rest))]
            .into_iter()
            .chain(assertions)
            .filter_map(|(part, change)| Some((part, change?)))
            .collect()
    }
}

fn has_failed(record: &Segment, assertion: u32) -> bool {
    record.thrown.iter().any(|thrown| thrown.caught_at == Some(assertion))
}

/// A change in one part of one test.
pub(super) type Difference = (TestIndex, Part, Change);

/// The levels from which outcomes have been seen to differ without any mutant.
#[derive(Default)]
pub(super) struct Noise(BTreeMap<(TestIndex, Part), Level>);

impl Noise {
    pub(super) fn add(&mut self, test: TestIndex, part: Part, level: Level) {
        self.0.entry((test, part)).and_modify(|known| *known = level.min(*known)).or_insert(level);
    }

    /// Whether not even the test's verdict means anything.
    pub(super) fn drowns(&self, test: TestIndex) -> bool {
        self.0.get(&(test, Part::Test)) == Some(&Level::Verdict)
    }

    pub(super) fn hides(&self, &(test, part, change): &Difference) -> bool {
        self.drowns(test) || self.0.get(&(test, part)).is_some_and(|&level| level <= change.level)
    }
}
