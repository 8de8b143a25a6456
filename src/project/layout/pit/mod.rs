//! What a build's files say to PIT, read without the build tool.

mod gradle;
mod maven;

use super::{BuildTool, Layout};

/// One parameter of PIT's plug-in, as one place sets it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PitSetting {
    pub name: String,
    /// `None` if only the build can work them out.
    pub values: Option<Vec<String>>,
    /// Relative to the project's root.
    pub file: String,
}

impl Layout {
    /// `None` if the build does not use PIT.
    pub(crate) fn pit_settings(&self) -> Option<Vec<PitSetting>> {
        match self.tool {
            BuildTool::Maven => maven::settings(&self.root).or_else(|| gradle::settings(&self.root)),
            BuildTool::Gradle => gradle::settings(&self.root),
            BuildTool::Javac => None,
        }
    }

    pub(crate) fn has_usual_source_folders(&self) -> bool {
        self.source_folders.iter().all(|folder| folder.ends_with("src/main/java") || !self.has_file_in(folder))
    }
}
