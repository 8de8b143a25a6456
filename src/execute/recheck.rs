//! Judges a few mutants again without waiting for the whole suite, when a test written for them is enough.

use std::fs;
use std::path::Path;

use super::{Event, Execution, Job, Options, Recording, execute};
use crate::project::{Project, TestSuite};
use crate::{ErrorKind, Result};

/// Like [`execute`], but tries the test classes that name the changed classes first.
///
/// If those detect every job, the other tests never run, and the verdicts' covering tests are only
/// among the ones that did. Otherwise the whole suite decides.
pub fn recheck(
    project: &Project,
    jobs: &[Job<'_>],
    options: &Options,
    tell: &(dyn Fn(Event) + Sync),
) -> Result<Execution> {
    let names: Vec<&str> = jobs.iter().filter_map(|job| Path::new(job.source.path()).file_stem()?.to_str()).collect();
    let mut nearby = project.clone();
    let (mut all, mut kept) = (0, 0);
    for suite in nearby.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
        let own = suite.classes.iter().filter(|class| mentions(suite, class, &names)).cloned().collect::<Vec<_>>();
        (all, kept) = (all + suite.classes.len(), kept + own.len());
        suite.classes = own;
    }
    if options.recording == Recording::FirstKill && 0 < kept && kept < all {
        match execute(&nearby, jobs, options, tell) {
            Ok(execution) if !execution.verdicts.iter().any(|verdict| verdict.status.is_undetected()) => {
                return Ok(execution);
            }
            // These classes may hold no test, or need the others; the whole suite tells.
            Err(error) if error.kind() != ErrorKind::Project => return Err(error),
            _ => {}
        }
    }
    execute(project, jobs, options, tell)
}

/// Whether a test class has one of these simple names in its own name or among the classes it refers to.
fn mentions(suite: &TestSuite, class: &str, names: &[&str]) -> bool {
    let file = format!("{}.class", class.replace('.', "/"));
    let bytes = suite.classpath.iter().find_map(|entry| fs::read(entry.join(&file)).ok()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let is_referred_to =
        |name: &str| text.split(&format!("/{name}")).skip(1).any(|after| !after.starts_with(char::is_alphanumeric));
    names.iter().any(|name| class.contains(name) || is_referred_to(name))
}
