//! What the user says about the build, over and above what can be discovered.

use std::path::PathBuf;
use std::sync::Arc;

use super::RunningBuild;

/// The user's own word on the build. The default leaves everything to discovery.
///
/// A relative path is looked for in the working directory, then in the project.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// Folders of main sources. Naming these or `tests` bypasses Maven and Gradle.
    pub sources: Vec<PathBuf>,
    /// Folders of test sources.
    pub tests: Vec<PathBuf>,
    /// Libraries: jars, folders of classes, `dir/*` for all jars in a folder, or several of these
    /// joined as for `java -cp`. With a build tool they are added to the tests' classpath.
    pub classpath: Vec<PathBuf>,
    /// The encoding of all sources, whatever the build says.
    pub encoding: Option<String>,
    /// Where mutility keeps what it writes.
    pub state_dir: Option<PathBuf>,
    /// More arguments for Maven or Gradle, such as `-Pfast`.
    pub build_args: Vec<String>,
    /// More options for javac, after the build's own.
    pub javac_args: Vec<String>,
    /// More arguments for the tests' JVMs, after the build's own.
    pub jvm_args: Vec<String>,
    /// Classes or packages, in which `*` stands for any text. If there are any, only those of the build's tests run.
    pub include_tests: Vec<String>,
    /// Classes or packages whose tests do not run.
    pub exclude_tests: Vec<String>,
    /// Runs the integration tests even if the build prepares something for them, which the user has then started.
    pub integration_tests: bool,
    /// Runs Maven or Gradle even if nothing has changed since it last ran.
    pub rebuild: bool,
    /// Files and folders that results are written to, so that a change in them calls for no build.
    pub reports: Vec<PathBuf>,
    /// What tests may change outside their copy of the project.
    pub confinement: Confinement,
    /// The build that has started mutility through its plug-in.
    #[doc(hidden)]
    pub running: Option<Arc<RunningBuild>>,
}

/// Exceptions to the rule that a mutant may change outside its copy only what the unmutated tests changed there.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// Lets tests and mutants do all that the user may.
    pub off: bool,
    /// Files and folders that tests and mutants may change in any way. They need not exist.
    pub writable: Vec<PathBuf>,
}

impl BuildOptions {
    /// All that is passed on to the build tool, javac and the tests' JVMs.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &String> {
        self.build_args.iter().chain(&self.javac_args).chain(&self.jvm_args)
    }
}
