//! What a learned ranker knows about each place: TraPT's 314 scores, and then what later work added.

use std::sync::LazyLock;

use super::evidence::{Element, StatementFacts};
use super::score::{Profile, Scorer, settled};
use super::technique::{KILLS, UNITS, name_of};
use super::words::{Words, class_and_member, likeness, words};
use super::{Aggregate, Design, Family, FeatureSet, Formula, Kill, Level, Unit};

const FORMULAE: usize = Formula::TRAPT.len();
/// Metallaxis with each formula, and MUSE, for each type of failure message.
const PER_UNIT: usize = Kill::TRAPT.len() * (FORMULAE + 1);

/// TraPT's techniques, with their names.
static TRAPT: LazyLock<Vec<(String, Design)>> = LazyLock::new(|| {
    let spectrum = Formula::TRAPT.iter().map(|&it| (format!("spectrum.{}", it.name()), Design::spectrum(it)));
    let mut designs: Vec<_> = spectrum.collect();
    for (unit, kill) in Unit::ALL.into_iter().flat_map(|unit| Kill::TRAPT.map(|kill| (unit, kill))) {
        let setting = format!("{}.{}", name_of(UNITS, unit), name_of(KILLS, kill));
        designs.extend(Formula::TRAPT.iter().map(|&formula| {
            (format!("metallaxis.{setting}.{}", formula.name()), Design { formula, unit, kill, ..Design::METALLAXIS })
        }));
        designs.push((format!("muse.{setting}"), Design { unit, kill, ..Design::MUSE }));
    }
    designs
});

/// One place, as the further features see it.
struct View<'a> {
    scorer: &'a Scorer<'a>,
    element: &'a Element,
    /// The method that it is, or is in.
    method: &'a Element,
    /// The words in the class and in the method of each failing test.
    tests: &'a [(Words, Words)],
}

type Feature = (&'static str, fn(&View) -> f64);

/// Names are only ever appended, so that older models load.
const FURTHER: &[Feature] = &[
    ("stack", |it| it.stack(it.element)),
    ("name_likeness", |it| it.over_tests(|(_, test), (_, own)| likeness(test, own))),
    ("class_likeness", |it| it.over_tests(|(test, _), (own, _)| likeness(test, own))),
    ("named_in_test", |it| it.scorer.evidence.methods[it.method.index].named.into()),
    ("named_at_failure", |it| it.scorer.evidence.methods[it.method.index].named_at_failure.into()),
    ("shared_words", |it| it.scorer.evidence.methods[it.method.index].shared_words.into()),
    ("recently_changed", |it| u8::from(it.scorer.evidence.methods[it.method.index].recently_changed).into()),
    ("size", |it| it.statements(it.element).iter().map(|it| f64::from(it.tokens)).sum::<f64>().ln_1p()),
    ("complexity", |it| it.statements(it.element).iter().map(|it| f64::from(it.decisions)).sum::<f64>().ln_1p()),
    ("repairs", |it| it.repairs(it.element)),
    ("hybrid", |it| it.scorer.score(Design::HYBRID_AVERAGE, it.element)),
    ("mean_metallaxis", |it| {
        it.scorer.score(Design { aggregate: Aggregate::Average, ..Design::METALLAXIS }, it.element)
    }),
    ("method.spectrum", |it| Formula::Ochiai.score(it.method.reach, it.scorer.evidence.tests)),
    ("method.hybrid", |it| it.scorer.score(Design::HYBRID_AVERAGE, it.method)),
    ("method.repairs", |it| it.repairs(it.method)),
    ("method.stack", |it| it.stack(it.method)),
    ("mends", |it| it.repairs(it.element).floor()),
    ("uncommitted", |it| u8::from(it.scorer.evidence.methods[it.method.index].uncommitted).into()),
    ("on_stack", |it| it.stack(it.element).ceil()),
    ("risk", |it| it.scorer.evidence.methods[it.method.index].risk.into()),
    ("suspicious_size", |it| {
        let ochiai = |statement: &StatementFacts| Formula::Ochiai.score(statement.reach, it.scorer.evidence.tests);
        it.statements(it.element).iter().map(|it| f64::from(it.tokens) * ochiai(it).powi(2)).sum::<f64>().ln_1p()
    }),
    ("unlike_nearest_tests", |it| {
        let reached = it.statements(it.element).iter().filter(|statement| statement.reach.failing > 0);
        Aggregate::Max.of(reached.map(|statement| missed_by(statement.nearest_tests)))
    }),
    ("is_method", |it| {
        let name = &it.scorer.evidence.methods[it.method.index].name;
        u8::from(name.ends_with(')') && !name.contains("#<")).into()
    }),
];

impl View<'_> {
    fn statements(&self, element: &Element) -> &[StatementFacts] {
        &self.scorer.evidence.statements[element.statements.clone()]
    }

    fn stack(&self, element: &Element) -> f64 {
        Aggregate::Max.of(self.statements(element).iter().map(|statement| statement.stack.into()))
    }

    /// How near its best mutant comes to a fix: one that makes every failing test pass, and no other fail, has 1.
    fn repairs(&self, element: &Element) -> f64 {
        let nearness = |mutant: &Profile| {
            let flipped = mutant.kills(Unit::Test, Kill::PassFail);
            flipped.failing as f64 / (self.scorer.evidence.tests.failing + flipped.passing).max(1) as f64
        };
        Aggregate::Max.of(self.scorer.mutants(element).iter().map(nearness))
    }

    fn over_tests(&self, compare: fn(&(Words, Words), &(Words, Words)) -> f64) -> f64 {
        let own = name_words(&self.scorer.evidence.methods[self.method.index].name);
        Aggregate::Average.of(self.tests.iter().map(|test| compare(test, &own)))
    }
}

/// How many of the nearest passing tests do not reach a statement, where the nth of them counts 1/n.
fn missed_by(nearest_tests: u16) -> f64 {
    (0..u16::BITS).filter(|place| nearest_tests >> place & 1 == 0).map(|place| f64::from(place + 1).recip()).sum()
}

fn name_words(name: &str) -> (Words, Words) {
    let (class, member) = class_and_member(name);
    (words(class), words(member))
}

/// The names of all features, in the order of their columns.
pub(crate) fn names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        TRAPT.iter().map(|(name, _)| name.clone()).chain(FURTHER.iter().map(|(name, _)| (*name).to_owned())).collect()
    });
    &NAMES
}

impl FeatureSet {
    /// How many of the first columns it has.
    pub fn width(self) -> usize {
        match self {
            Self::Multric => FORMULAE,
            Self::TraptTests => FORMULAE + PER_UNIT,
            Self::Trapt => FORMULAE + 2 * PER_UNIT,
            Self::All => FORMULAE + 2 * PER_UNIT + FURTHER.len(),
        }
    }
}

/// A row of all features for each candidate at `level`. Each column is scaled to run from 0 to 1 among them, so
/// that a ranker compares places with their rivals and does not learn the size of test suites.
pub(crate) fn table(scorer: &Scorer, level: Level) -> Vec<Vec<f32>> {
    let methods = scorer.evidence.elements(Level::Method);
    let tests: Vec<_> = scorer.evidence.failing.iter().map(|name| name_words(name)).collect();
    let row = |element: &Element| -> Vec<f64> {
        let view = View { scorer, element, method: &methods[element.method], tests: &tests };
        let mutants = scorer.mutants(element);
        let trapt = TRAPT.iter().map(|&(_, design)| match design.family {
            Family::Mutation => design.aggregate.of(mutants.iter().map(|mutant| scorer.by_kills(design, mutant))),
            _ => scorer.score(design, element),
        });
        trapt.chain(FURTHER.iter().map(|(_, feature)| feature(&view))).map(settled).collect()
    };
    let rows: Vec<Vec<f64>> = scorer.evidence.candidates(level).iter().map(row).collect();
    let range = |column: usize| {
        rows.iter().fold((f64::MAX, f64::MIN), |(least, most), row| (least.min(row[column]), most.max(row[column])))
    };
    let ranges: Vec<(f64, f64)> = (0..names().len()).map(range).collect();
    let scaled = |(value, &(least, most)): (&f64, &(f64, f64))| {
        if most > least { ((value - least) / (most - least)) as f32 } else { 0.0 }
    };
    rows.iter().map(|row| row.iter().zip(&ranges).map(scaled).collect()).collect()
}
