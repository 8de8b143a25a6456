//! The measures of TraPT and of Pearson et al., over a set of faults.

use std::collections::BTreeMap;

use serde::Serialize;

use super::saving::{BUDGET, Saving};
use super::standing::Standings;
use super::wilcoxon;
use crate::corpus::Solved;
use crate::evaluate::statistics::mean;
use crate::localize::Level;

/// The ranks up to which faults are counted.
pub(crate) const TOPS: [usize; 4] = [1, 3, 5, 10];

/// How one fault fares.
pub(super) struct Outcome<'a> {
    pub solved: &'a Solved,
    /// For each technique, ours last, at each level.
    pub standings: Vec<[Standings; 2]>,
    pub saving: Saving,
}

#[derive(Debug, Serialize)]
pub(crate) struct Figures {
    /// How many faults each library has.
    pub libraries: BTreeMap<String, usize>,
    pub faults: usize,
    /// Those whose fix adds statements somewhere.
    pub omissions: usize,
    /// Those whose fix changes several methods.
    pub of_several_methods: usize,
    /// Only if there are faults from git histories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replays: Option<Replays>,
    pub medians: Medians,
    pub method: Vec<TechniqueFigures>,
    pub statement: Vec<TechniqueFigures>,
    pub scenarios: Vec<Scenarios>,
    pub budget: Budgeted,
}

/// The faults from git histories apart, on which `localize` ran with its defaults.
#[derive(Debug, Serialize)]
pub(crate) struct Replays {
    pub faults: usize,
    pub method: Vec<TechniqueFigures>,
    /// How many got a candidate fix, and how many of those are in a faulty method.
    pub fixes: usize,
    pub fixes_in_faulty_method: usize,
}

/// What a fault is like, and what recording it took.
#[derive(Debug, Serialize)]
pub(crate) struct Medians {
    pub candidate_methods: f64,
    pub candidate_statements: f64,
    pub reached_mutants: f64,
    pub executed_mutants: f64,
    pub cpu_seconds: Option<f64>,
}

/// One technique. Ties take their worst rank, except in `exam`.
#[derive(Debug, Serialize)]
pub(crate) struct TechniqueFigures {
    pub technique: String,
    /// How many faults have a defect within each of [`TOPS`].
    pub top: [usize; 4],
    /// The means of the first defect's rank, and of the average rank of all.
    pub mfr: f64,
    pub mar: f64,
    /// The mean share of the program that is read up to the first defect.
    pub exam: f64,
    /// In how many faults ours ranks the first defect higher, and lower.
    pub ours_better: usize,
    pub ours_worse: usize,
    /// Wilcoxon's signed-rank test of those ranks, two-sided.
    pub p_value: f64,
}

/// One technique on statements. Ties take their average rank.
#[derive(Debug, Serialize)]
pub(crate) struct Scenarios {
    pub technique: String,
    pub best_case: Scenario,
    pub average_case: Scenario,
    pub worst_case: Scenario,
    /// The best case, of the faults of omission alone.
    pub omission: Scenario,
}

#[derive(Debug, Serialize)]
pub(crate) struct Scenario {
    pub top_5: usize,
    pub top_10: usize,
    pub exam: f64,
}

/// Our first places at method level, with a part of the stored mutants. Replays have only a part, and do not count.
#[derive(Debug, Serialize)]
pub(crate) struct Budgeted {
    pub share: String,
    pub with_all: usize,
    pub by_default: Firsts,
    pub by_utility: Firsts,
    pub at_random: Firsts,
    pub without_mutants: Firsts,
}

#[derive(Debug, Serialize)]
pub(crate) struct Firsts {
    pub first: f64,
    /// Those that are first with all mutants too.
    pub kept: f64,
}

impl Figures {
    pub(super) fn new(techniques: &[String], outcomes: &[&Outcome<'_>]) -> Self {
        let mut libraries = BTreeMap::new();
        outcomes.iter().for_each(|it| *libraries.entry(it.solved.library.clone()).or_default() += 1);
        let omits = |outcome: &&&Outcome<'_>| outcome.solved.defects.iter().any(|defect| defect.omission);
        let omissions: Vec<&Outcome<'_>> = outcomes.iter().filter(omits).copied().collect();
        let (replays, complete): (Vec<&Outcome<'_>>, Vec<_>) =
            outcomes.iter().partition(|it| it.solved.replay.is_some());
        let fixes = Vec::from_iter(replays.iter().filter_map(|it| it.solved.replay.as_ref()?.fix_in_faulty_method));
        let rows = |level, outcomes| {
            techniques.iter().enumerate().map(|(at, name)| TechniqueFigures::new(name, at, level, outcomes)).collect()
        };
        let scenarios = techniques.iter().enumerate().map(|(at, technique)| Scenarios {
            technique: technique.clone(),
            best_case: Scenario::new(at, 0, outcomes),
            average_case: Scenario::new(at, 1, outcomes),
            worst_case: Scenario::new(at, 2, outcomes),
            omission: Scenario::new(at, 0, &omissions),
        });
        let median = |value: fn(&Solved) -> f64| median(outcomes.iter().map(|it| value(it.solved)).collect());
        let costs: Vec<f64> = outcomes.iter().filter_map(|it| Some(it.solved.cost?.cpu_seconds.into())).collect();
        let firsts = |chance: fn(&Saving) -> f64| {
            let sum = |all| {
                complete.iter().filter(|it| all || it.saving.with_all).fold(0.0, |sum, it| sum + chance(&it.saving))
            };
            Firsts { first: sum(true), kept: sum(false) }
        };
        Self {
            libraries,
            faults: outcomes.len(),
            omissions: omissions.len(),
            of_several_methods: outcomes.iter().filter(|it| it.solved.methods.len() > 1).count(),
            replays: (!replays.is_empty()).then(|| Replays {
                faults: replays.len(),
                method: rows(Level::Method, &replays),
                fixes: fixes.len(),
                fixes_in_faulty_method: fixes.iter().filter(|&&is_there| is_there).count(),
            }),
            medians: Medians {
                candidate_methods: median(|it| it.evidence.candidates(Level::Method).len() as f64),
                candidate_statements: median(|it| it.evidence.candidates(Level::Statement).len() as f64),
                reached_mutants: median(|it| it.reached_mutants as f64),
                executed_mutants: median(|it| it.evidence.mutants.len() as f64),
                cpu_seconds: (!costs.is_empty()).then(|| self::median(costs)),
            },
            method: rows(Level::Method, outcomes),
            statement: rows(Level::Statement, outcomes),
            scenarios: scenarios.collect(),
            budget: Budgeted {
                share: BUDGET.to_string(),
                with_all: complete.iter().filter(|it| it.saving.with_all).count(),
                by_default: firsts(|it| u8::from(it.by_default).into()),
                by_utility: firsts(|it| u8::from(it.within_budget).into()),
                at_random: firsts(|it| it.at_random),
                without_mutants: firsts(|it| u8::from(it.without_mutants).into()),
            },
        }
    }
}

impl TechniqueFigures {
    fn new(technique: &str, at: usize, level: Level, outcomes: &[&Outcome<'_>]) -> Self {
        let own = || outcomes.iter().map(|outcome| &outcome.standings[at][level as usize]);
        let average = |value: fn(&Standings) -> f64| mean(own().map(value)).unwrap_or_default();
        let ours = outcomes.iter().filter_map(|outcome| Some(outcome.standings.last()?[level as usize].first()));
        let behind: Vec<f64> = own().zip(ours).map(|(own, ours)| own.first() - ours).collect();
        Self {
            technique: technique.to_owned(),
            top: TOPS.map(|top| own().filter(|it| it.first() <= top as f64).count()),
            mfr: average(Standings::first),
            mar: average(|it| mean(it.worst.iter().copied()).unwrap_or_default()),
            exam: average(|it| it.average[0] / it.places),
            ours_better: behind.iter().filter(|&&it| it > 0.0).count(),
            ours_worse: behind.iter().filter(|&&it| it < 0.0).count(),
            p_value: wilcoxon::p_value(behind),
        }
    }
}

impl Scenario {
    fn new(technique: usize, scenario: usize, outcomes: &[&Outcome<'_>]) -> Self {
        let own = || outcomes.iter().map(|outcome| &outcome.standings[technique][Level::Statement as usize]);
        let within = |top| own().filter(|it| it.scenarios()[scenario] <= top).count();
        let exam = mean(own().map(|it| it.scenarios()[scenario] / it.places)).unwrap_or_default();
        Self { top_5: within(5.0), top_10: within(10.0), exam }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let middle = [values.len().saturating_sub(1) / 2, values.len() / 2];
    mean(middle.into_iter().filter_map(|at| values.get(at).copied())).unwrap_or_default()
}
