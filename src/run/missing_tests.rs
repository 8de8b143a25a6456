//! Takes back the claim that no test reaches a mutant, where the build has run tests that mutility has not.

use crate::Result;
use crate::execute::{Execution, Job, NotRun, Status, Verdict};
use crate::project::{BuildOptions, MissingTests, Project, relative};

/// Has the uncovered `jobs` that such tests could reach count as not run, and warns of the tests.
pub(super) fn withhold_uncovered(
    execution: &mut Execution,
    project: &Project,
    jobs: &[Job<'_>],
    options: &BuildOptions,
    warn: impl Fn(String),
) -> Result<()> {
    // Only an undetected mutant shows that all test classes have been looked at.
    if !execution.verdicts.iter().any(|verdict| verdict.status.is_undetected()) {
        return Ok(());
    }
    let ran = execution.tests.iter().map(|test| &*test.name).collect();
    for MissingTests { mut names, folder, source_roots } in project.missing_tests(&ran, options)? {
        let first = names.pop_first().unwrap_or_default();
        let tests = if names.is_empty() { first } else { format!("{first} and {} more", names.len()) };
        warn(format!(
            "the build ran {tests}, which mutility did not. So mutants that no other test reaches get no verdict, and \
             survivors may be wrong. If the reports in {} are from a build with other arguments, give those with \
             --build-arg, or delete the reports. --exclude-test leaves a test out on purpose.",
            relative(&project.root, folder)
        ));
        for (verdict, job) in execution.verdicts.iter_mut().zip(jobs) {
            let file = project.root.join(job.source.path());
            if verdict.status == Status::NoCoverage && source_roots.iter().any(|root| file.starts_with(root)) {
                *verdict = Verdict::bare(Status::NotRun(NotRun::MissingTests));
            }
        }
    }
    Ok(())
}
