//! What the build, or the user's flags, say about sources, classpaths and test JVMs.
//!
//! [`locate`] finds the sources from files alone; [`build`] then runs Maven, Gradle or javac, unless
//! nothing has changed since it last did.

mod arguments;
mod change;
mod exchange;
mod gradle;
mod jdk;
mod junit;
mod kept;
mod layout;
mod level;
mod locale;
mod lock;
mod manual;
mod maven;
mod model;
mod notes;
mod options;
mod outside;
mod paths;
mod process;
mod processors;
mod recording;
mod running;
mod secrets;
mod services;
mod test_reports;
mod test_scope;
mod testng;
#[cfg(test)]
mod tests;

pub use change::Diff;
pub(crate) use change::{Base, Change, ChangedTests, Edit, Inputs, Restored, words};
pub(crate) use junit::Frameworks;
pub(crate) use layout::PitSetting;
#[doc(hidden)]
pub use layout::{BuildTool, Layout, Unreadable, locate};
pub(crate) use paths::{relative, shared_folder, user_cache};

pub use manual::ManualBuild;
#[doc(hidden)]
pub use maven::{Dependencies, resolve};
#[doc(hidden)]
pub use model::{Compilation, HeldTests, JUnit, Jdk, Module, Project, TestSuite};
pub use options::{BuildOptions, Confinement};
pub(crate) use outside::are_within_size;
#[doc(hidden)]
pub use running::RunningBuild;
#[doc(hidden)]
pub use secrets::Secrets;
pub(crate) use secrets::{may_hold_password, slow_hash};
pub(crate) use test_reports::MissingTests;
#[doc(hidden)]
pub use test_reports::TestReports;

use kept::Kept;
pub(crate) use kept::Stamps;
pub(crate) use level::without_level;
pub(crate) use lock::Lock;
use recording::Built;
use test_scope::TestScope;

use crate::{Result, Stop};

/// Compiles the project's code and tests, and learns how they are compiled and run.
///
/// If `stop` fires first, for either reason, the error is [`crate::ErrorKind::Interrupted`].
pub fn build(layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Project> {
    build_telling(layout, options, stop, &|_| {})
}

/// Like [`build`], but says so when it has to wait for another run that is using the project's classes.
pub(crate) fn build_telling(
    layout: &Layout,
    options: &BuildOptions,
    stop: &Stop,
    tell: &dyn Fn(String),
) -> Result<Project> {
    let tests = TestScope::new(options)?;
    let running = options.running.as_ref().filter(|_| layout.is_running);
    let mut project = match (layout.tool, running) {
        (BuildTool::Javac, _) => manual::build(layout, options, stop),
        (_, Some(build)) => build.project(layout, options, stop),
        (BuildTool::Maven, None) => kept_or_built(layout, options, stop, tell, maven::build),
        (BuildTool::Gradle, None) => kept_or_built(layout, options, stop, tell, gradle::build),
    }
    .map_err(|error| Secrets::find(layout, options, &[]).redact_error(locale::explain(error, layout)))?;
    project.secrets = Secrets::find(layout, options, &project.modules);
    if layout.tool != BuildTool::Javac {
        let compiled = project.modules.iter().filter_map(|module| module.main.as_ref());
        let differences = layout.differences_from(&compiled.flat_map(|main| &main.source_roots).collect::<Vec<_>>());
        project.warnings.extend(differences);
    }
    tests.apply(&mut project)?;
    outside::survey(&mut project);
    project.confinement = options.confinement.clone();
    Ok(project)
}

fn kept_or_built(
    layout: &Layout,
    options: &BuildOptions,
    stop: &Stop,
    tell: &dyn Fn(String),
    tool: fn(&Layout, &BuildOptions, &Stop) -> Result<Built>,
) -> Result<Project> {
    let kept = Kept::new(layout, options);
    let (mut checked, mut unusable, mut waited) = (None, None, false);
    // The run that we wait for may be doing the very build that we need.
    let _building = loop {
        if let Some(_using) = Lock::shared(&layout.root)
            && let Some(bytes) = kept.read().filter(|bytes| Some(bytes) != checked.as_ref())
        {
            match kept.check(checked.insert(bytes)) {
                Ok(Some(project)) => return Ok(project),
                outdated => unusable = outdated.err(),
            }
        }
        if let Some(lock) = Lock::exclusive(&layout.root) {
            break lock;
        }
        if !std::mem::replace(&mut waited, true) {
            tell(format!("another run is using this project's classes, so {} waits for it", layout.tool));
        }
        lock::pause(stop)?;
    };
    kept.discard();
    let before = kept.before_build();
    let sources = notes::Sources::of(layout);
    let mut built = tool(layout, options, stop)?;
    kept.store(&built, &before);
    built.project.warnings.extend(unusable.into_iter().chain(sources.rewritten()));
    Ok(built.project)
}
