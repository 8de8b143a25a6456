//! How well the test completeness that a table leads one to expect agrees with what a tester then achieves.

use std::collections::BTreeMap;

use serde::Serialize;

use super::course::Course;
use super::statistics::{Estimate, mean};
use super::tester::BUDGETS;
use crate::model::Expectations;
use crate::select::{Budget, Completeness, Forecast, Selection, Share};

const AIMS: [Share; 4] = [Share::percent(60), Share::percent(70), Share::percent(80), Share::percent(90)];

/// Expected against observed, on libraries that neither the trees nor the table have seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Agreement {
    /// Each faulty class is ranked by itself.
    pub classes: Cuts,
    /// Each library is ranked as a whole; if it has no matrix for that, its faulty classes are ranked together.
    pub libraries: Cuts,
}

/// The same selections, made in several rankings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cuts {
    pub rankings: usize,
    pub cuts: Vec<Cut>,
    /// The mean distance between expected and observed completeness, over all rankings and cuts.
    pub error: Option<Estimate>,
}

/// One selection's means over the rankings.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Cut {
    /// As on the command line.
    pub selection: String,
    /// The share of the mutants that it takes.
    pub share: Option<f64>,
    pub expected: Option<f64>,
    pub observed: Option<f64>,
    /// The mean distance between the two.
    pub error: Option<f64>,
    pub faults_expected: Option<f64>,
    pub faults_observed: Option<f64>,
}

impl Agreement {
    /// For libraries, each given as a table made without it, the courses of its classes, and that of its whole matrix.
    pub(super) fn of(libraries: &[(Expectations, Vec<Course>, Option<Course>)]) -> Self {
        let mut together = Vec::new();
        for (origin, (table, courses, whole)) in (0..).zip(libraries).filter(|(_, it)| !it.1.is_empty()) {
            let distinct: BTreeMap<u64, &Course> = courses.iter().map(|course| (course.origin, course)).collect();
            together.push((table, whole.clone().unwrap_or_else(|| Course::joined(origin, distinct.into_values()))));
        }
        let alone = libraries.iter().flat_map(|(table, courses, _)| courses.iter().map(move |course| (table, course)));
        let together = together.iter().map(|(table, course)| (*table, course));
        Self { classes: Cuts::of(&alone.collect::<Vec<_>>()), libraries: Cuts::of(&together.collect::<Vec<_>>()) }
    }
}

impl Cuts {
    fn of(rankings: &[(&Expectations, &Course)]) -> Self {
        let all = Selection::default();
        let budgets =
            BUDGETS.map(|it| (format!("--budget {it}"), Selection { budget: Some(Budget::Share(it)), ..all }));
        let aims =
            AIMS.map(|it| (format!("--completeness {it}"), Selection { completeness: Some(Completeness(it)), ..all }));
        let (mut cuts, mut errors) = (Vec::new(), Vec::new());
        for (name, selection) in budgets.into_iter().chain(aims) {
            let outcomes: Vec<_> = (rankings.iter())
                .map(|&(table, course)| {
                    let taken = selection.aimed(Some(table), course.utilities()).count(course.utilities());
                    let expected = Forecast::new(table, course.utilities().map(|it| it.get())).of_first(taken);
                    let faults = expected.faults_revealed.zip(course.revelation(taken));
                    (expected, course.completeness(taken), faults)
                })
                .collect();
            let distances = outcomes.iter().map(|(expected, observed, _)| (expected.completeness - observed).abs());
            errors.extend(rankings.iter().map(|(_, course)| course.origin).zip(distances.clone()));
            let faults = outcomes.iter().filter_map(|&(.., faults)| faults);
            cuts.push(Cut {
                selection: name,
                share: mean(outcomes.iter().map(|(expected, ..)| expected.share)),
                expected: mean(outcomes.iter().map(|(expected, ..)| expected.completeness)),
                observed: mean(outcomes.iter().map(|&(_, observed, _)| observed)),
                error: mean(distances),
                faults_expected: mean(faults.clone().map(|(expected, _)| expected)),
                faults_observed: mean(faults.map(|(_, observed)| observed)),
            });
        }
        Self { rankings: rankings.len(), cuts, error: Estimate::by_class(errors) }
    }
}
