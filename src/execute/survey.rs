//! Learns which tests reach each job, and runs no mutant.

use super::baseline::Baseline;
use super::build::Build;
use super::lane::Lane;
use super::plan::Plan;
use super::scratch::WorkDir;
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
    let _classes = project.hold(&options.stop)?;
    let work_dir = WorkDir::new(&project.state_dir)?;
    let build = Build::new(project, jobs, work_dir.path(), &options.stop)?;
    let count = options.workers.get();
    let mut lanes: Vec<Lane<'_>> = (0..count).map(|_| Lane::new(project, &build, work_dir.path(), count)).collect();
    let baseline = match Baseline::measure(&build, &mut lanes, &options, &|_| {}) {
        Err(error) if error.cause() == "no tests were found" => return Ok(nothing()),
        baseline => baseline?,
    };
    let reaching = |placed: &Option<_>| placed.as_ref().map(|placed| Plan::new(placed, &build, &baseline).tests);
    let covered_by = build.placed.iter().map(|placed| reaching(placed).unwrap_or_default()).collect();
    Ok((baseline.tests.iter().map(|known| known.public.clone()).collect(), covered_by))
}
