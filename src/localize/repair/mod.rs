//! Changes that might fix the fault: their `candidates`, and how one that makes the tests pass is confirmed.

mod candidates;
mod conditions;
mod site;
mod substitutions;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub(super) use candidates::{Candidate, candidates};

use super::inquiry::Inquiry;
use super::outcomes::{Outcomes, Tests};
use super::trace::{self, Change, ImpactRow, Tracer};
use super::{CandidateFix, Level, Localizer, explain};
use crate::Result;

/// How many changes are run in a new JVM for one cause, until one holds.
const MOST_ATTEMPTS: usize = 3;

/// The best of the changes that make all these `tests` pass, if it also does so in a new JVM. What fails there is added
/// to the `outcomes`. `begin` is called before each attempt.
pub(super) fn confirm<'a>(
    (tracer, options): (&Tracer<'_>, &trace::Options),
    (whole, tests): (&Inquiry<'a>, &Tests),
    outcomes: &mut Outcomes<'a>,
    localizer: &Localizer,
    begin: &dyn Fn(),
) -> Result<Option<CandidateFix>> {
    for _ in 0..MOST_ATTEMPTS {
        let Some(index) = best(whole, tests, outcomes, localizer)? else { break };
        let (job, statement) = (outcomes.trials[index].job, outcomes.trials[index].offer.statement);
        begin();
        let failures = tracer.failures_with((index, &job), whole.origin(statement), tests, options)?;
        let row = &mut outcomes.impacts.rows[index];
        if failures.is_empty() {
            row.unknown.clear();
            return Ok(Some(CandidateFix {
                file: job.source.path().to_owned(),
                line: explain::first_line(&job),
                method: whole.statement(statement).method.to_string(),
                original: job.source.text()[job.span.range()].to_owned(),
                replacement: job.replacement.to_owned(),
                failing_tests: tests.iter().map(|test| whole.spectrum.tests[test.0 as usize].name.clone()).collect(),
                span: job.span,
            }));
        }
        if failures.iter().any(|(test, _)| tests.contains(test)) {
            *row = ImpactRow::default();
        } else {
            row.unknown.retain(|unknown| failures.iter().all(|(test, _)| test != unknown));
            row.tests
                .extend(failures.iter().map(|&(test, ending)| (test, Change { level: trace::Level::Verdict, ending })));
            row.tests.sort_by_key(|&(test, _)| test);
        }
    }
    Ok(None)
}

/// The trial that repairs all `tests` in the most suspicious method, with the smallest edit.
fn best<'a>(whole: &Inquiry<'a>, tests: &Tests, outcomes: &Outcomes<'a>, model: &Localizer) -> Result<Option<usize>> {
    let repairs = outcomes.repairs(&whole.spectrum).filter(|(_, repaired)| repaired.is_superset(tests));
    let trials: Vec<usize> = repairs.map(|(trial, _)| trial).collect();
    if trials.len() < 2 {
        return Ok(trials.first().copied());
    }
    let suspects = outcomes.about(whole, tests).suspects(model, Level::Method)?;
    let ranks: HashMap<usize, usize> = suspects.iter().map(|method| method.index).zip(0..).collect();
    let key = |&at: &usize| (ranks.get(&outcomes.method(whole, at)), explain::edit_size(&outcomes.trials[at].job));
    Ok(trials.into_iter().min_by_key(key))
}
