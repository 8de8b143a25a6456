//! The suspiciousness of places under the techniques that need no training.

use super::evidence::{Changes, Element, Evidence};
use super::{Aggregate, Design, Family, Formula, Kill, Tally, Totals, Unit};

/// How many tests or assertions kill a mutant, for each [`Unit`] and each [`Kill`].
type Kills = [[Tally; Kill::ALL.len()]; Unit::ALL.len()];

/// A mutant's outcomes, counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// Its position in [`Evidence::mutants`].
    pub mutant: usize,
    pub statement: usize,
    reach: Tally,
    kills: Kills,
}

impl Profile {
    pub(crate) fn kills(&self, unit: Unit, kill: Kill) -> Tally {
        self.kills[unit as usize][kill as usize]
    }

    /// What would be known of it, had it met passing tests only after changing a failure.
    pub(crate) fn with_failing_first(self) -> Self {
        let changes_failure = Unit::ALL.into_iter().any(|unit| self.kills(unit, Kill::Exact).failing > 0);
        if changes_failure { self } else { Self { kills: Kills::default(), ..self } }
    }
}

impl Evidence {
    /// One for each mutant.
    pub(crate) fn profiles(&self) -> Vec<Profile> {
        let count = |changes: &Changes, all: Tally| {
            let mut kills = [Tally::default(); Kill::ALL.len()];
            for (unit, kill) in changes.iter() {
                let tally = &mut kills[kill as usize];
                *(if unit < all.failing { &mut tally.failing } else { &mut tally.passing }) += 1;
            }
            std::array::from_fn(|kill| kills[..=kill].iter().copied().sum())
        };
        (self.mutants.iter().enumerate())
            .map(|(mutant, facts)| Profile {
                mutant,
                statement: facts.statement,
                reach: facts.reach,
                kills: [count(&facts.tests, self.tests), count(&facts.assertions, self.assertions)],
            })
            .collect()
    }
}

/// Scores the places of one failure, from all its mutants or some of them.
pub(crate) struct Scorer<'a> {
    pub evidence: &'a Evidence,
    /// In the order of their statements.
    profiles: Vec<Profile>,
    reached: Tally,
    killed: Kills,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(evidence: &'a Evidence, mut profiles: Vec<Profile>) -> Self {
        profiles.sort_by_key(|profile| (profile.statement, profile.mutant));
        let killed = Unit::ALL.map(|unit| Kill::ALL.map(|kill| profiles.iter().map(|it| it.kills(unit, kill)).sum()));
        Self { evidence, reached: profiles.iter().map(|profile| profile.reach).sum(), killed, profiles }
    }

    pub(crate) fn mutants(&self, element: &Element) -> &[Profile] {
        let start = |statement| self.profiles.partition_point(|profile| profile.statement < statement);
        &self.profiles[start(element.statements.start)..start(element.statements.end)]
    }

    pub(crate) fn score(&self, design: Design, element: &Element) -> f64 {
        let by_kills = |mutant: &Profile| self.by_kills(design, mutant);
        let by_reach = |mutant: &Profile| apply(design, mutant.reach, self.evidence.tests, self.reached);
        let over_mutants =
            |score: &dyn Fn(&Profile) -> f64| design.aggregate.of(self.mutants(element).iter().map(score));
        let mcbfl = || over_mutants(&|mutant| (by_kills(mutant) + by_reach(mutant)) / 2.0);
        // A method is as suspicious as its most suspicious statement.
        let spectrum = || {
            let Evidence { tests, visits, statements, .. } = self.evidence;
            let reached = statements[element.statements.clone()].iter().filter(|it| it.reach.failing > 0);
            Aggregate::Max.of(reached.map(|statement| apply(design, statement.reach, *tests, *visits)))
        };
        match design.family {
            Family::Spectrum => spectrum(),
            Family::Mutation => over_mutants(&by_kills),
            Family::Mrsbfl => over_mutants(&by_reach),
            Family::HybridFailover if self.mutants(element).is_empty() => spectrum(),
            Family::Mcbfl | Family::HybridFailover => mcbfl(),
            Family::HybridAverage => (mcbfl() + spectrum()) / 2.0,
            Family::HybridMax => mcbfl().max(spectrum()),
        }
    }

    pub(crate) fn by_kills(&self, design: Design, mutant: &Profile) -> f64 {
        let Design { unit, kill, .. } = design;
        apply(design, mutant.kills(unit, kill), self.evidence.total(unit), self.killed[unit as usize][kill as usize])
    }
}

fn apply(design: Design, interacting: Tally, tests: Tally, interactions: Tally) -> f64 {
    let totals = if design.totals == Totals::Tests { tests } else { interactions };
    let score = design.formula.score(interacting, totals);
    // MUSE speaks in shares of the failing tests, where Pearson et al. count them. The order is the same.
    if design.formula == Formula::Muse { score / tests.failing.max(1) as f64 } else { score }
}

impl Aggregate {
    pub(super) fn of(self, scores: impl Iterator<Item = f64>) -> f64 {
        match self {
            Self::Max => scores.reduce(f64::max).unwrap_or(0.0),
            Self::Average => {
                let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
                sum / f64::max(count, 1.0)
            }
        }
    }
}

/// A score without the last digits, in which equal sums of other terms differ.
pub(crate) fn settled(score: f64) -> f64 {
    // Adding zero turns −0 into 0.
    (score * 1e9).round() / 1e9 + 0.0
}
