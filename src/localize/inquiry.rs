//! Turns what the tests did into [`Evidence`]: first their coverage, then what mutants change.

use std::collections::{BTreeSet, HashMap};

use super::budget::Offer;
use super::clues::Scene;
use super::evidence::{Changes, Evidence, MethodFacts, MutantFacts, StatementFacts};
use super::{Kill, Tally};
use crate::execute::{Job, TestIndex};
use crate::java::Span;
use crate::localize::trace::{self, Impacts, RowStatus, SetAside, Spectrum};
use crate::rank::Ranking;

/// A mutant in a statement that a failing test reaches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial<'a> {
    pub offer: Offer,
    pub job: Job<'a>,
}

/// The evidence so far, with the way back to the sources.
#[derive(Clone)]
pub(crate) struct Inquiry<'a> {
    pub scene: Scene<'a>,
    pub spectrum: Spectrum,
    pub evidence: Evidence,
    /// For each statement of the spectrum, its position in the evidence; and the reverse.
    pub positions: Vec<usize>,
    origins: Vec<usize>,
    /// For each test of the spectrum, its number in the evidence, unless it is set aside.
    numbers: Vec<Option<usize>>,
    /// The change that each mutant of the evidence makes.
    pub jobs: Vec<Job<'a>>,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(scene: Scene<'a>, spectrum: Spectrum) -> Self {
        let (mut methods, mut known) = (Vec::new(), HashMap::new());
        let owners: Vec<usize> = (spectrum.statements.iter())
            .map(|statement| {
                *known.entry((statement.file, &statement.method)).or_insert_with(|| {
                    methods.push(MethodFacts { name: statement.method.to_string(), ..MethodFacts::default() });
                    methods.len() - 1
                })
            })
            .collect();
        let mut origins: Vec<usize> = (0..owners.len()).collect();
        origins.sort_by_key(|&origin| owners[origin]);
        let mut positions = vec![0; origins.len()];
        origins.iter().enumerate().for_each(|(position, &origin)| positions[origin] = position);
        let statement = |&origin: &usize| StatementFacts {
            method: owners[origin],
            line: spectrum.statements[origin].lines.first().copied().unwrap_or(1),
            ..StatementFacts::default()
        };
        let mut statements: Vec<StatementFacts> = origins.iter().map(statement).collect();

        let sides: Vec<Option<bool>> =
            spectrum.tests.iter().map(|test| test.set_aside.is_none().then_some(test.failure.is_some())).collect();
        for (test, fails) in spectrum.tests.iter().zip(&sides).filter_map(|(test, side)| Some((test, (*side)?))) {
            let one = Tally { failing: fails.into(), passing: (!fails).into() };
            test.covered.iter().for_each(|&origin| statements[positions[origin as usize]].reach += one);
            let entered: BTreeSet<usize> = test.covered.iter().map(|&origin| owners[origin as usize]).collect();
            entered.into_iter().for_each(|method| methods[method].reach += one);
        }
        let (numbers, tests) = numbered(&sides);
        let evidence = Evidence {
            failing: spectrum.failing().map(|(_, test)| test.name.clone()).collect(),
            tests,
            program: [methods.len(), statements.len()],
            visits: statements.iter().map(|statement| statement.reach).sum(),
            methods,
            statements,
            ..Evidence::default()
        };
        let mut inquiry = Self { scene, spectrum, evidence, positions, origins, numbers, jobs: Vec::new() };
        inquiry.gather_clues();
        inquiry
    }

    /// The same about only these of the failing tests, before any mutant.
    pub(super) fn about(&self, tests: &BTreeSet<TestIndex>) -> Self {
        let mut spectrum = self.spectrum.clone();
        for (index, _) in self.spectrum.failing().filter(|(index, _)| !tests.contains(index)) {
            spectrum.tests[index.0 as usize].set_aside = Some(SetAside::NotChosen);
        }
        Self::new(self.scene, spectrum)
    }

    /// The position in the spectrum of the statement at this one in the evidence.
    pub(super) fn origin(&self, position: usize) -> u32 {
        self.origins[position] as u32
    }

    /// The method of the statement at this position in the spectrum.
    pub(super) fn method_of(&self, origin: u32) -> usize {
        self.evidence.statements[self.positions[origin as usize]].method
    }

    /// The statement at this position in the evidence.
    pub(crate) fn statement(&self, position: usize) -> &trace::Statement {
        &self.spectrum.statements[self.origins[position]]
    }

    /// The positions among the sources of the files that a failing test reaches.
    pub(crate) fn reached_files(&self) -> BTreeSet<usize> {
        let covered = self.spectrum.failing().flat_map(|(_, test)| &test.covered);
        covered.map(|&origin| self.spectrum.statements[origin as usize].file).collect()
    }

    /// The mutants of `ranking` that stand in a statement which a failing test reaches.
    pub(crate) fn trials(&self, ranking: &'a Ranking) -> Vec<Trial<'a>> {
        let files: HashMap<&str, usize> = self.scene.sources.iter().map(|source| source.path()).zip(0..).collect();
        let trials = ranking.mutants.iter().filter(|ranked| ranked.suppressed.is_none()).filter_map(|ranked| {
            let source = &ranking.sources[ranked.file];
            let statement = self.reached_at(*files.get(source.path())?, ranked.mutant.span)?;
            let offer = Offer { id: ranked.mutant.id, statement, utility: ranked.utility.get() as f32 };
            Some(Trial { offer, job: Job::new(source, &ranked.mutant) })
        });
        trials.collect()
    }

    /// The statement that a change of `span` belongs to, if a failing test reaches it.
    pub(crate) fn reached_at(&self, file: usize, span: Span) -> Option<usize> {
        // A change of several statements in a row belongs to the first.
        let start = Span { end: span.end.min(span.start + 1), ..span };
        let position = self.positions[self.spectrum.statement_at(file, start)? as usize];
        (self.evidence.statements[position].reach.failing > 0).then_some(position)
    }

    /// Takes in what became of `trials`, in place of any before.
    pub(crate) fn record(&mut self, trials: &[Trial<'a>], impacts: &Impacts) {
        (self.evidence.mutants, self.jobs) = Default::default();
        let number = |test: TestIndex| self.numbers[test.0 as usize];
        let sides: Vec<_> = impacts.assertions.iter().map(|it| number(it.test).map(|_| it.failed)).collect();
        let assertions;
        (assertions, self.evidence.assertions) = numbered(&sides);
        for (trial, row) in trials.iter().zip(&impacts.rows).filter(|(_, row)| row.status == RowStatus::Ran) {
            let reaching: Vec<usize> = row.covered_by.iter().filter_map(|&test| number(test)).collect();
            let failing = reaching.iter().filter(|&&test| test < self.evidence.tests.failing).count();
            if failing == 0 {
                continue;
            }
            let Offer { id, statement, utility } = trial.offer;
            self.evidence.mutants.push(MutantFacts {
                id,
                statement,
                utility,
                reach: Tally { failing, passing: reaching.len() - failing },
                unknown: row.unknown.len(),
                tests: Changes::new(row.tests.iter().filter_map(|&(test, it)| Some((number(test)?, kill(it.level))))),
                assertions: Changes::new(
                    row.assertions.iter().filter_map(|&(at, it)| Some((assertions[at as usize]?, kill(it.level)))),
                ),
            });
            self.jobs.push(trial.job);
        }
    }
}

/// Numbers those that count, the failing ones first. A side is whether one fails.
fn numbered(sides: &[Option<bool>]) -> (Vec<Option<usize>>, Tally) {
    let count = |side| sides.iter().filter(|&&other| other == Some(side)).count();
    let total = Tally { failing: count(true), passing: count(false) };
    let (mut failing, mut passing) = (0.., total.failing..);
    (sides.iter().map(|&side| if side? { failing.next() } else { passing.next() }).collect(), total)
}

fn kill(level: trace::Level) -> Kill {
    match level {
        trace::Level::Verdict => Kill::PassFail,
        // An assertion that checks another value has changed under every definition but pass or fail.
        trace::Level::Kind | trace::Level::Value => Kill::Ending,
        trace::Level::Type => Kill::Type,
        trace::Level::Message => Kill::Message,
        trace::Level::Location => Kill::Location,
        trace::Level::Trace => Kill::Exact,
    }
}
