//! The test classes that are likeliest to have been written for some mutants.

use std::fs;
use std::path::Path;

use crate::execute::{ClassName, Job, Scope};
use crate::project::Project;

/// All the jobs, and the test classes that have a changed class's simple name in their own name or among the classes
/// that they refer to.
pub(super) fn nearby(project: &Project, jobs: &[Job<'_>]) -> Scope {
    let names: Vec<&str> = jobs.iter().filter_map(|job| Path::new(job.source.path()).file_stem()?.to_str()).collect();
    let mentions = |(module, class): &ClassName| {
        let file = format!("{}.class", class.replace('.', "/"));
        let mut classpath = project.modules[*module].tests.iter().flat_map(|suite| &suite.classpath);
        let bytes = classpath.find_map(|entry| fs::read(entry.join(&file)).ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let is_referred_to =
            |name: &str| text.split(&format!("/{name}")).skip(1).any(|after| !after.starts_with(char::is_alphanumeric));
        names.iter().any(|name| class.contains(name) || is_referred_to(name))
    };
    let classes = Scope::all_classes(project).into_iter().enumerate().filter(|(_, class)| mentions(class));
    Scope { jobs: (0..jobs.len()).collect(), classes: classes.map(|(position, _)| position).collect() }
}
