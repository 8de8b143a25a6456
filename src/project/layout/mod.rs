//! Where a project's main sources are, learned from files alone: no JVM starts.

mod folder;
mod formatter;
mod gradle;
mod pit;
mod pom;
mod test_sources;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(super) use folder::is_test_beside_sources;
pub(crate) use pit::PitSetting;

use super::{BuildOptions, paths};
use crate::error::IoContext;
use crate::java::{Encoding, SourceFile};
use crate::{Error, Result};

/// What builds a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildTool {
    /// Maven, or the project's `mvnw`.
    Maven,
    /// Gradle, or the project's `gradlew`.
    Gradle,
    /// Nothing but javac, on the folders that the user names.
    Javac,
}

impl Display for BuildTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
            Self::Javac => "javac",
        })
    }
}

/// A project's main sources, and the part of them that the user asked about.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The folder that source paths in results are relative to; the top of a multi-module build.
    pub root: PathBuf,
    /// Where mutility keeps what it writes. It may not exist yet.
    pub state_dir: PathBuf,
    /// What builds the project.
    pub tool: BuildTool,
    /// Whether that build is the one that has started mutility, and has compiled the project already.
    pub(super) is_running: bool,
    /// The file or folder that the user asked about.
    part: PathBuf,
    files: BTreeMap<PathBuf, Origin>,
    /// The files of the modules that a running build leaves out, as with Maven's `-pl`.
    unbuilt: BTreeSet<PathBuf>,
    unlisted: Vec<(PathBuf, String)>,
    source_folders: Vec<PathBuf>,
    test_folders: Vec<PathBuf>,
}

/// A file or folder that was skipped because it could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Its path relative to the project root.
    pub path: String,
    /// Why it could not be read.
    pub reason: String,
}

#[derive(Clone, Debug)]
struct Origin {
    module: String,
    encoding: Option<Encoding>,
}

/// What a build's files say.
struct Outline {
    root: PathBuf,
    tool: BuildTool,
    state_dir: PathBuf,
    sources: Vec<SourceFolder>,
    /// Folders known to hold tests.
    tests: Vec<PathBuf>,
}

struct SourceFolder {
    /// The folder of the module it belongs to.
    module: PathBuf,
    dir: PathBuf,
    encoding: Option<String>,
    /// Whether tests and build output may lie in it too.
    mixed: bool,
}

/// Finds the project that `path` is, or is a part of. Fails if `path` holds no main sources.
pub fn locate(path: &Path, options: &BuildOptions) -> Result<Layout> {
    let part = path.canonicalize().at("find", path)?;
    let dir = if part.is_dir() { &part } else { part.parent().unwrap_or(&part) }.to_owned();
    let part = match part.file_name().and_then(|name| name.to_str()) {
        Some(name) if name == pom::FILE || gradle::is_script(name) => dir.clone(),
        _ if part.is_dir() || paths::has_extension(&part, "java") => part,
        _ => {
            let cause = format!("{} is not a Java source file", path.display());
            return Err(Error::input(cause, "Name a project, a folder of sources or a .java file."));
        }
    };
    let tests = options.tests.iter().map(|tests| paths::named(tests, &dir)).collect::<Result<Vec<_>>>()?;
    if !options.sources.is_empty() {
        let sources = options.sources.iter().map(|sources| paths::named(sources, &dir)).collect::<Result<_>>()?;
        let outline = folder::named(&dir, sources, tests);
        let part = if outline.root == dir || outline.sources.iter().any(|folder| part.starts_with(&folder.dir)) {
            part
        } else {
            outline.root.clone()
        };
        return Layout::list(&outline, part, options)?.with_sources();
    }
    if let Some(mut outline) = enclosing_build(&dir, options) {
        if !tests.is_empty() {
            outline.tool = BuildTool::Javac;
            outline.tests.clone_from(&tests);
        }
        let layout = Layout::list(&outline, part.clone(), options)?;
        if layout.has_sources() {
            return Ok(layout);
        }
        if outline.tests.iter().any(|tests| part.starts_with(tests)) {
            let cause = format!("{} holds tests, and only main sources are mutated", path.display());
            return Err(Error::input(cause, "Name the project, or the code that these tests are for."));
        }
        // Anything else that the build does not compile, such as a folder of samples, stands on its own.
        if part == dir && build_file_in(&dir).is_some() {
            return layout.with_sources();
        }
    }
    Layout::list(&folder::plain(&dir, &part, tests), part, options)?.with_sources()
}

fn build_file_in(dir: &Path) -> Option<BuildTool> {
    let maven = dir.join(pom::FILE).is_file().then_some(BuildTool::Maven);
    maven.or_else(|| gradle::has_script(dir).then_some(BuildTool::Gradle))
}

fn enclosing_build(dir: &Path, options: &BuildOptions) -> Option<Outline> {
    let is_gradles = |dir: &Path| {
        let running = options.running.as_ref();
        running.is_some_and(|build| build.tool == BuildTool::Gradle && gradle::has_script(dir))
    };
    dir.ancestors().find_map(|dir| match build_file_in(dir)? {
        BuildTool::Maven if !is_gradles(dir) => Some(pom::outline(dir, &options.build_args)),
        _ => Some(gradle::outline(dir)),
    })
}

impl Layout {
    fn list(outline: &Outline, part: PathBuf, options: &BuildOptions) -> Result<Self> {
        let state_dir = match &options.state_dir {
            Some(dir) => paths::real(&std::path::absolute(dir).at("find", dir)?),
            None => outline.state_dir.clone(),
        };
        // A copy of the project, such as that of another revision, is not what the running build has compiled.
        let running =
            options.running.as_ref().filter(|it| it.dir.starts_with(&outline.root) && it.tool == outline.tool);
        let mut layout = Self {
            root: outline.root.clone(),
            state_dir,
            tool: outline.tool,
            is_running: running.is_some(),
            part,
            files: BTreeMap::new(),
            unbuilt: BTreeSet::new(),
            unlisted: Vec::new(),
            source_folders: Vec::new(),
            test_folders: outline.tests.clone(),
        };
        let forced = options.encoding.as_deref().map(Encoding::named).transpose()?;
        let built = running.map(|build| build.module_dirs()).filter(|dirs| !dirs.is_empty());
        for source in outline.sources.iter().filter(|source| source.dir.exists()) {
            // If the build names an encoding that we do not know, each file's own bytes decide.
            let encoding = forced.or_else(|| Encoding::named(source.encoding.as_deref()?).ok());
            let origin = Origin { module: paths::relative(&layout.root, &source.module), encoding };
            let found = folder::main_sources(source, outline, &layout.state_dir);
            if built.as_ref().is_some_and(|dirs| !dirs.contains(&source.module)) {
                layout.unbuilt.extend(found.files.iter().filter(|file| !layout.files.contains_key(*file)).cloned());
            } else {
                found.files.iter().for_each(|file| _ = layout.unbuilt.remove(file));
            }
            for file in found.files {
                layout.files.entry(file).or_insert_with(|| origin.clone());
            }
            layout.unlisted.extend(found.failures);
            layout.source_folders.push(source.dir.clone());
        }
        Ok(layout)
    }

    /// What [`build`](super::build) is about to do, for a line of progress.
    pub(crate) fn build_phase(&self) -> String {
        format!("{} {}", if self.is_running { "Taking the classes from" } else { "Building with" }, self.tool)
    }

    fn has_sources(&self) -> bool {
        self.files.keys().any(|file| self.is_asked_for(file))
    }

    fn with_sources(self) -> Result<Self> {
        if self.has_sources() {
            return Ok(self);
        }
        Err(Error::input(
            format_args!("no Java sources found in {}", self.part.display()),
            "Name a Maven or Gradle project, a folder of sources or a .java file, or give the folders with \
             --sources. Tests, build output and hidden folders do not count.",
        ))
    }

    /// Reads the sources that the user asked about, each with its module's name, in order of path.
    pub fn read_sources(&self) -> (Vec<(String, SourceFile)>, Vec<Unreadable>) {
        let (sources, mut skipped) = self.read(|file| self.is_asked_for(file));
        let unlisted = self.unlisted.iter().filter(|(path, _)| self.is_asked_for(path));
        skipped.extend(unlisted.map(|(path, reason)| self.unreadable(path, reason)));
        (sources, skipped)
    }

    /// Reads the project's other main sources, which are not ranked but declare types that the ranked ones use.
    pub(crate) fn read_context(&self) -> Vec<SourceFile> {
        self.read(|file| !self.is_asked_for(file)).0.into_iter().map(|(_, source)| source).collect()
    }

    /// The absolute path of every main source.
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    fn has_file_in(&self, dir: &Path) -> bool {
        self.files.range(dir.to_owned()..).next().is_some_and(|(file, _)| file.starts_with(dir))
    }

    /// The name for a build's source folder that `root` joined with the path of any source in it starts with.
    /// Links, and modules outside the root, give a folder several names.
    pub(super) fn spelling(&self, dir: &Path) -> PathBuf {
        let dir = if self.has_file_in(dir) { dir.to_owned() } else { paths::real(dir) };
        self.root.join(paths::relative(&self.root, &dir))
    }

    /// Warnings for where the sources asked about are not those that the build turned out to compile.
    pub(super) fn differences_from(&self, compiled: &[&PathBuf]) -> Vec<String> {
        let compiled: Vec<_> = compiled.iter().map(|dir| paths::relative(&self.root, dir)).collect();
        let is_in = |file: &Path, dir: &str| Path::new(&paths::relative(&self.root, file)).starts_with(dir);
        let asked = self.files.iter().filter(|(file, _)| self.is_asked_for(file));
        let strays = asked.filter(|(file, _)| !compiled.iter().any(|dir| is_in(file, dir)));
        let modules: BTreeSet<_> = strays.map(|(_, origin)| origin.module.as_str()).collect();
        let unbuilt = modules.into_iter().map(|module| {
            let module = if module.is_empty() { "the root folder" } else { module };
            format!("the build does not compile all sources in {module}, so no test can reach their mutants")
        });
        let is_unranked = |dir: &&String| {
            let is_code = |file: &PathBuf| paths::has_extension(file, "java") && !file.ends_with("module-info.java");
            let path = self.root.join(dir);
            self.is_asked_for(&path)
                && !self.has_file_in(&path)
                && !self.has_file_in(&paths::real(&path))
                && paths::walk(&path, |_| false).files.iter().any(is_code)
        };
        let unranked = compiled.iter().filter(is_unranked);
        unbuilt
            .chain(unranked.map(|dir| format!("{dir} is not mutated, as only running the build reveals it")))
            .collect()
    }

    /// The whole project includes its modules outside the root folder.
    pub(super) fn is_asked_for(&self, path: &Path) -> bool {
        (self.part == self.root || path.starts_with(&self.part)) && !self.unbuilt.contains(path)
    }

    pub(super) fn source_folders(&self) -> &[PathBuf] {
        &self.source_folders
    }

    pub(super) fn test_folders(&self) -> &[PathBuf] {
        &self.test_folders
    }

    fn read(&self, wanted: impl Fn(&Path) -> bool + Sync) -> (Vec<(String, SourceFile)>, Vec<Unreadable>) {
        self.files.par_iter().filter(|(file, _)| wanted(file)).partition_map(|(file, origin)| {
            let decoded = fs::read(file).map_err(|error| error.to_string()).and_then(|bytes| {
                SourceFile::decode(paths::relative(&self.root, file), &bytes, origin.encoding)
                    .map_err(|error| error.cause().to_owned())
            });
            match decoded {
                Ok(source) => rayon::iter::Either::Left((origin.module.clone(), source)),
                Err(reason) => rayon::iter::Either::Right(self.unreadable(file, &reason)),
            }
        })
    }

    fn unreadable(&self, path: &Path, reason: &str) -> Unreadable {
        Unreadable { path: paths::relative(&self.root, path), reason: reason.to_owned() }
    }
}
