//! What the build, or the user's flags, say about sources, classpaths and test JVMs.
//!
//! [`locate`] finds the sources from files alone; [`build`] then runs Maven, Gradle or javac.

mod arguments;
mod gradle;
mod jdk;
mod junit;
mod layout;
mod manual;
mod maven;
mod model;
mod options;
mod paths;
mod process;
mod recording;
#[cfg(test)]
mod tests;

pub(crate) use junit::Frameworks;
pub use layout::{BuildTool, Layout, Unreadable, locate};
pub use manual::ManualBuild;
pub use maven::{Dependencies, resolve};
pub use model::{Compilation, Jdk, Module, Project, TestSuite};
pub use options::BuildOptions;

use crate::{Result, Stop};

/// Compiles the project's code and tests, and learns how they are compiled and run.
///
/// If `stop` fires first, for either reason, the error is [`crate::ErrorKind::Interrupted`].
pub fn build(layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Project> {
    match layout.tool {
        BuildTool::Maven => maven::build(layout, options, stop),
        BuildTool::Gradle => gradle::build(layout, options, stop),
        BuildTool::Javac => manual::build(layout, options, stop),
    }
}
