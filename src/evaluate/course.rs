//! How a simulated tester gets on down a whole ranking, and the table of expectations that follows from that.
//!
//! A course knows nothing of what its kill matrix spans: one class and a whole project give the same kind.

use std::collections::BTreeSet;

use rand::Rng;

use super::tester::{Progress, Tester};
use super::trial::{REPEATS, Trial};
use super::{Dataset, Fold};
use crate::Result;
use crate::corpus::Library;
use crate::model::{Basis, Expectation, Expectations, Policy, Reference};
use crate::mutate::MutantId;
use crate::select::{RankKey, Utility};

/// The rows of a table. They lie closer together where completeness rises fastest.
const THRESHOLDS: [f64; 15] = [0.98, 0.96, 0.93, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0];

/// The mutants of one kill matrix, best first, each with what its test adds on average.
#[derive(Clone, Debug)]
pub(super) struct Course {
    /// Courses of one class or project have the same number, and share one vote.
    pub origin: u64,
    pub steps: Vec<(Utility, Progress)>,
    /// Whether the matrix has a real fault.
    pub has_fault: bool,
}

impl Course {
    /// For the mutants of `tester`, given with their marginal values. `None` if none can be killed.
    pub(super) fn new(
        origin: u64,
        tester: &Tester,
        values: &[(MutantId, f32)],
        reference: &Reference,
        random: &mut impl Rng,
    ) -> Option<Self> {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_cached_key(|&mutant| RankKey::new(values[mutant].1, values[mutant].0, 0));
        let utilities = order.iter().map(|&mutant| Utility::of(values[mutant].1, reference));
        let steps = utilities.zip(tester.mean_progress(&order, REPEATS, random)).collect();
        tester.has_work().then(|| Self { origin, steps, has_fault: tester.has_fault() })
    }

    /// For the class of a trial, and a tester who starts without tests.
    pub(super) fn of_class(trial: &Trial, policy: Policy, reference: &Reference) -> Option<Self> {
        Self::new(trial.case.class, &trial.testers[0], &trial.values(policy), reference, &mut trial.random(2))
    }

    /// The classes of `courses` in one ranking. Their tests kill only within their own class.
    pub(super) fn joined<'a>(origin: u64, courses: impl Iterator<Item = &'a Self>) -> Self {
        let mut steps: Vec<_> = courses.flat_map(|course| course.steps.iter().copied()).collect();
        steps.sort_by_key(|&(utility, _)| std::cmp::Reverse(utility));
        Self { origin, steps, has_fault: false }
    }

    pub(super) fn utilities(&self) -> impl ExactSizeIterator<Item = Utility> + Clone {
        self.steps.iter().map(|&(utility, _)| utility)
    }

    /// The share of the dominators that the first `mutants` lead to killing.
    pub(super) fn completeness(&self, mutants: usize) -> f64 {
        let killed = |steps: &[(Utility, Progress)]| steps.iter().map(|(_, step)| step.dominators).sum::<f64>();
        killed(&self.steps[..mutants]) / killed(&self.steps)
    }

    /// The chance that the first `mutants` lead to revealing the fault, if there is one.
    pub(super) fn revelation(&self, mutants: usize) -> Option<f64> {
        self.has_fault.then(|| self.steps[..mutants].iter().map(|(_, step)| step.fault).sum())
    }
}

/// The courses of some libraries, each under trees that have not seen it.
pub(super) struct Courses {
    classes: Vec<(Library, Course)>,
    wholes: Vec<(Library, Course)>,
}

impl Courses {
    /// `trials` are those of `folds`.
    pub(super) fn new(
        dataset: &Dataset,
        folds: &[Fold],
        trials: &[Trial],
        policy: Policy,
        reference: &Reference,
    ) -> Result<Self> {
        let course = |trial: &Trial| Some((trial.case.library.clone(), Course::of_class(trial, policy, reference)?));
        let mut wholes = Vec::new();
        for (fold, whole) in folds.iter().filter_map(|fold| Some((fold, dataset.wholes.get(fold.library())?))) {
            wholes.extend(course(&Trial::new(whole, &fold.predictor)?));
        }
        Ok(Self { classes: trials.iter().filter_map(course).collect(), wholes })
    }

    /// Those of a library's faulty classes, and that of its whole matrix.
    pub(super) fn of(&self, library: &Library) -> (Vec<Course>, Option<Course>) {
        let own = |all| Vec::from_iter(among(all, |other| other == library).into_iter().cloned());
        (own(&self.classes), own(&self.wholes).pop())
    }

    /// The table of the libraries that `counts` accepts: from their whole matrices, if most of all libraries have one.
    pub(super) fn table(&self, counts: impl Fn(&Library) -> bool) -> Option<Expectations> {
        let of_classes = table(&among(&self.classes, &counts), Basis::Classes)?;
        let libraries: BTreeSet<&Library> = self.classes.iter().map(|it| &it.0).collect();
        let wholes = among(&self.wholes, &counts);
        if wholes.is_empty() || 2 * self.wholes.len() <= libraries.len() {
            return Some(of_classes);
        }
        // A whole matrix has no fault, so the faulty classes say what the same threshold reveals.
        let mut table = table(&wholes, Basis::Projects)?;
        for row in &mut table.rows {
            let alike = of_classes.rows.iter().rfind(|other| other.min_utility >= row.min_utility);
            row.faults_revealed = alike.map_or(Some(0.0), |other| other.faults_revealed);
        }
        Some(table)
    }
}

fn among(courses: &[(Library, Course)], counts: impl Fn(&Library) -> bool) -> Vec<&Course> {
    courses.iter().filter(|(library, _)| counts(library)).map(|(_, course)| course).collect()
}

/// The means of `courses` at each threshold; `span` says what one origin is. `None` if there is no course.
pub(super) fn table(courses: &[&Course], span: fn(usize) -> Basis) -> Option<Expectations> {
    let sharing = |course: &Course| courses.iter().filter(|other| other.origin == course.origin).count();
    let votes: Vec<f64> = courses.iter().map(|course| 1.0 / sharing(course) as f64).collect();
    let origins: f64 = votes.iter().sum();
    let mut rows: Vec<Expectation> = Vec::new();
    for min_utility in THRESHOLDS {
        let mean = |figure: fn(&Course, usize) -> Option<f64>| {
            let taken = |course: &Course| course.steps.partition_point(|(utility, _)| utility.get() >= min_utility);
            let parts = courses.iter().zip(&votes).map(|(course, vote)| Some(vote * figure(course, taken(course))?));
            parts.sum::<Option<f64>>().map(|sum| (sum / origins * 1e4).round() / 1e4 + 0.0)
        };
        let share = mean(|course, taken| Some(taken as f64 / course.steps.len() as f64))?;
        // A threshold that selects no more than the last one says nothing of its own.
        if share > rows.last().map_or(0.0, |above| above.share) {
            let completeness = mean(|course, taken| Some(course.completeness(taken)))?;
            rows.push(Expectation { min_utility, share, completeness, faults_revealed: mean(Course::revelation) });
        }
    }
    let last = rows.last_mut()?;
    (last.min_utility, last.completeness) = (0.0, 1.0);
    Some(Expectations { measured_on: span(origins.round() as usize), rows })
}
