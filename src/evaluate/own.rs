//! A team's own model: the built-in one, refined on the kill matrix of a run or on mined faults.

use std::hash::BuildHasher;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxBuildHasher;

use super::course::{self, Course};
use super::refine::{self, Benefit, Labels};
use super::tester::Tester;
use super::trial::Trial;
use super::{Dataset, summarize};
use crate::corpus::{Case, Expense, KillMatrix, Library, Subject};
use crate::execute::Status;
use crate::model::{Basis, Expectations, Model, Predictor, Reference, TrainedOn};
use crate::report::{JudgedFile, MutantRow, Report};
use crate::{Error, Result};

/// A refined model, and how it compares with the one that it started from.
#[derive(Debug)]
pub(crate) struct Refinement {
    pub model: Model,
    /// What it learned from, beyond what the first model had.
    pub refined_on: Vec<TrainedOn>,
    pub benefit: Benefit,
}

impl Refinement {
    /// Refines `base` on the kill matrix of a run of the project called `name`. No faults are needed.
    pub(crate) fn from_run(base: &Model, report: &Report, name: &str) -> Result<Self> {
        let cases = cases_of_run(report, name)?;
        let cases: Vec<&Case> = cases.iter().collect();
        let (trials, benefit, predictor) = fit(base, &cases, Labels::Kills)?;
        let mut values = Vec::new();
        for case in &cases {
            values.extend(Trial::new(case, &predictor)?.values(base.policy()).into_iter().map(|(_, value)| value));
        }
        let reference = Reference::of(vec![values]).ok_or_else(|| Error::internal("the classes have no mutants"))?;

        // A run's matrix spans the whole project, so a test written for one class also kills in the others.
        let killers = trials.iter().flat_map(|trial| trial.case.matrix.killers.iter().cloned()).collect();
        let tester = Tester::new(KillMatrix { triggers: vec![false; report.tests().len()], killers });
        let unseen: Vec<_> = trials.iter().flat_map(|trial| trial.values(base.policy())).collect();
        let course = Course::new(0, &tester, &unseen, &reference, &mut ChaCha8Rng::seed_from_u64(0));
        let table = course::table(&Vec::from_iter(&course), Basis::Projects);
        let refined_on = summarize(cases.into_iter()).into_iter().map(|part| TrainedOn { faults: 0, ..part }).collect();
        Ok(Self::new(base, predictor, reference, table, refined_on, benefit))
    }

    /// Refines `base` on all the faults of `dataset`, on whichever side of the evaluation their libraries are.
    pub(crate) fn from_faults(base: &Model, dataset: &Dataset) -> Result<Self> {
        let cases: Vec<&Case> = dataset.development.iter().chain(&dataset.hold_out).collect();
        let refined_on = summarize(cases.iter().copied());
        if refined_on.iter().map(|part| part.classes).sum::<usize>() < 2 {
            let remedy = "Each is predicted from the others. Mine more with `mutility corpus mine`.";
            return Err(Error::input("faults in 2 classes are needed, and the corpus has fewer", remedy));
        }
        let (trials, benefit, predictor) = fit(base, &cases, Labels::KillsAndFaults)?;
        let reference = dataset.reference(&cases, &predictor, base.policy())?;
        let courses: Vec<_> = trials.iter().filter_map(|it| Course::of_class(it, base.policy(), &reference)).collect();
        let table = course::table(&Vec::from_iter(&courses), Basis::Classes);
        Ok(Self::new(base, predictor, reference, table, refined_on, benefit))
    }

    fn new(
        base: &Model,
        predictor: Predictor,
        reference: Reference,
        table: Option<Expectations>,
        refined_on: Vec<TrainedOn>,
        benefit: Benefit,
    ) -> Self {
        let trained_on = [base.trained_on(), &refined_on].concat();
        Self {
            model: Model::new(predictor, base.policy(), reference, trained_on).expecting(table),
            refined_on,
            benefit,
        }
    }
}

/// Each case under a refinement made without its class, how those compare with `base`, and the refinement on all.
fn fit<'a>(base: &Model, cases: &[&'a Case], labels: Labels) -> Result<(Vec<Trial<'a>>, Benefit, Predictor)> {
    let pairs = refine::cross_validate(base.predictor(), cases, labels, usize::MAX)?;
    let benefit = Benefit::of(&pairs, base.policy(), labels);
    let trials = pairs.into_iter().map(|[_, refined]| refined).collect();
    Ok((trials, benefit, refine::refined(base.predictor(), cases, labels)?))
}

fn cases_of_run(report: &Report, name: &str) -> Result<Vec<Case>> {
    if report.summary().diff.is_some() {
        let remedy = "Whole classes are needed: run `mutility run --matrix` without a diff.";
        return Err(Error::input("the last run had only the mutants of a diff", remedy));
    }
    let killers = |row: &MutantRow| row.outcome.map_or(0, |outcome| outcome.killed_by.len());
    let killed: Vec<MutantRow> = report.mutants().filter(|row| row.status() == Some(Status::Killed)).collect();
    if killed.is_empty() {
        let remedy = "Run `mutility run --matrix` without a budget, with tests that kill some mutants.";
        return Err(Error::input("the last run killed no mutant, so there is nothing to learn from", remedy));
    }
    // A recheck without --matrix leaves a few rows bare.
    if 2 * killed.iter().filter(|row| killers(row) > 0).count() < killed.len() {
        return Err(Error::input("the last run has no kill matrix", "Record one with `mutility run --matrix`."));
    }
    let mut files = report.judged_files(|row| killers(row) > 0 || row.status().is_some_and(Status::is_undetected));
    // Which mutants are dominators depends on the others, so nearly all must have run.
    files.retain(|file| 9 * file.not_run <= file.rows.len());
    if files.len() < 2 {
        return Err(Error::input(
            format_args!("2 classes with all their mutants run are needed, and the last run has {}", files.len()),
            "Run `mutility run --matrix` without a budget. To save time, --include some classes; ten make a start.",
        ));
    }
    let library = Library { group: String::new(), artifact: name.to_owned() };
    let case = |(class, file): (u64, JudgedFile)| {
        let subject = |((row, &locus), &structure): ((&MutantRow, _), _)| {
            let covered = row.status() != Some(Status::NoCoverage);
            let (id, line, survives, expense) = (row.id, row.line, killers(row) == 0, Expense::default());
            Subject {
                id,
                locus,
                line,
                member: FxBuildHasher.hash_one(row.method),
                structure: Some(structure),
                reached: covered,
                covered,
                survives,
                put_back: false,
                recency: None,
                expense,
            }
        };
        let tests = |row: &MutantRow| {
            let mut tests: Vec<u32> = row.outcome.iter().flat_map(|it| &it.killed_by).map(|test| test.0).collect();
            tests.sort_unstable();
            tests
        };
        Case {
            library: library.clone(),
            class,
            mutants: file.rows.iter().zip(&file.loci).zip(&file.structures).map(subject).collect(),
            matrix: KillMatrix {
                triggers: vec![false; report.tests().len()],
                killers: file.rows.iter().map(tests).collect(),
            },
            features: file.features,
            unmatched: 0,
        }
    };
    Ok((0..).zip(files).map(case).collect())
}
