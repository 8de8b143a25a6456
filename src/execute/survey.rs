//! Learns which tests reach each job, and runs no mutant.

use super::plan::Plan;
use super::prepare::prepare;
use super::{Job, Options, Recording, Test, TestIndex};
use crate::Result;
use crate::project::Project;

/// The project's tests, and for each job the ones that reach it. Failing tests count, and there may be no tests.
pub(crate) fn survey(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
) -> Result<(Vec<Test>, Vec<Vec<TestIndex>>)> {
    let nothing = || (Vec::new(), vec![Vec::new(); jobs.len()]);
    if project.modules.iter().filter_map(|module| module.tests.as_ref()).all(|suite| suite.classes.is_empty()) {
        return Ok(nothing());
    }
    let options = Options { recording: Recording::Matrix, allow_failing_tests: true, ..options.clone() };
    let found = prepare(project, jobs, &options, &|_| {}, |build, baseline, _| {
        let reaching = |placed: &Option<_>| placed.as_ref().map(|placed| Plan::new(placed, build, baseline).tests);
        let covered_by = build.placed.iter().map(|placed| reaching(placed).unwrap_or_default()).collect();
        Ok((baseline.tests.iter().map(|known| known.public.clone()).collect(), covered_by))
    })?;
    Ok(found.unwrap_or_else(nothing))
}
