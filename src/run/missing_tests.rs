//! Qualifies the verdicts of undetected mutants, where the build runs tests that mutility has not, and warns of the
//! reverse.

use crate::Result;
use crate::execute::{Execution, Job, NotRun, Status, Verdict};
use crate::numbers::{counted, first_and_more};
use crate::project::{BuildOptions, HeldTests, MissingTests, Project, relative};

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
    let ran = execution.tests.iter().filter(|test| !test.set_aside).map(|test| &*test.name).collect();
    for MissingTests { names, folder, source_roots } in project.missing_tests(&ran, options)? {
        let tests = first_and_more(&names);
        warn(format!(
            "the build ran {tests}, which mutility did not or has set aside. So mutants that no other test reaches get \
             no verdict, and survivors may be wrong. If the reports in {} are from a build with other arguments, give \
             those with --build-arg, or delete the reports. --exclude-test leaves a test out on purpose.",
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

/// Marks the undetected `jobs` that could have met integration tests which did not run, and says how many they are.
pub(super) fn mark_unmet(execution: &mut Execution, project: &Project, jobs: &[Job<'_>], warn: impl Fn(String)) {
    let held = project.held_tests.iter();
    let held =
        Vec::from_iter(held.map(|HeldTests { example, classpath }| (example, project.source_roots_on(classpath))));
    let mut count = 0;
    for (verdict, job) in execution.verdicts.iter_mut().zip(jobs).filter(|(it, _)| it.status.is_undetected()) {
        let file = project.root.join(job.source.path());
        if let Some((example, _)) = held.iter().find(|(_, roots)| roots.iter().any(|root| file.starts_with(root))) {
            let refused = verdict.detail.take().map_or_else(String::new, |line| line + "\n");
            verdict.detail = Some(format!("{refused}{}, such as {example}.", Verdict::NOT_MET));
            count += 1;
        }
    }
    if count > 0 {
        let mutants = counted(count, "undetected mutant");
        warn(format!(
            "{mutants} did not meet the integration tests. `mutility show`, the JSON and the HTML report say which."
        ));
    }
}

/// Warns of the test classes that have run although the build's reports lack them.
pub(super) fn warn_of_extra(execution: &Execution, project: &Project, options: &BuildOptions, warn: impl Fn(String)) {
    let ran = execution.tests.iter().map(|test| &*test.name).collect();
    for (names, folder) in project.extra_tests(&ran, options) {
        warn(format!(
            "mutility ran {}, which the build's reports in {} lack. If the build does not run it, kills may be wrong: \
             leave it out with --exclude-test. If the reports are of a part of the tests, delete them.",
            first_and_more(&names),
            relative(&project.root, folder)
        ));
    }
}
