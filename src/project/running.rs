//! A Maven or Gradle build that has started mutility through its plug-in, and so need not be started itself.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{BuildOptions, BuildTool, Dependencies, Layout, Project, maven, paths, recording};
use crate::{Result, Stop};

/// What a plug-in says about the build that it is part of.
pub struct RunningBuild {
    pub(crate) tool: BuildTool,
    /// The real path of the folder that it was started in.
    pub(crate) dir: PathBuf,
    /// Each module that it has compiled, in JSON, with the passwords that its tests get.
    pub(crate) modules: Vec<String>,
    /// Has Maven fetch jars by their coordinates. A Gradle task cannot, once the build is configured.
    pub(crate) fetch: fn(&[String]) -> Result<Vec<PathBuf>>,
}

impl RunningBuild {
    /// The real paths of the modules' folders.
    pub(super) fn module_dirs(&self) -> BTreeSet<PathBuf> {
        #[derive(Deserialize)]
        struct Module {
            dir: PathBuf,
        }

        let modules = self.modules.iter().filter_map(|module| serde_json::from_str(module).ok());
        modules.map(|Module { dir }| paths::real(&dir)).collect()
    }

    pub(super) fn project(&self, layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Project> {
        let fetch = |jars: &[String], _: Option<&Path>| match self.tool {
            BuildTool::Maven => (self.fetch)(jars),
            _ => maven::resolve_until(jars, Dependencies::None, stop),
        };
        Ok(recording::project(&self.modules, layout, options, &fetch, stop)?.project)
    }
}

impl fmt::Debug for RunningBuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunningBuild").field("tool", &self.tool).field("dir", &self.dir).finish_non_exhaustive()
    }
}
