//! Keeps a project built from one run to the next, by compiling edited files without Maven or Gradle.
//!
//! That is done only where it must give the build's own classes: the file's earlier text compiles to the very bytes that
//! are there, and the edit changes nothing that other files are compiled against. Anything else starts the build.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use super::Plan;
use crate::error::IoContext;
use crate::execute::{PlainCompiler, is_compiled_by, is_numbered};
use crate::java::SourceFile;
use crate::jvm::compiler::{ClassFiles, IdleCompilers};
use crate::project::{
    self, BuildOptions, BuildTool, Compilation, Inputs, Layout, Lock, Project, Stamps, without_level,
};
use crate::report::replace_file;
use crate::store::have_same_interface;
use crate::{Error, Result, Stop};

/// The classes are dated back so far that the next build takes them for outdated, and makes its own.
const AGE: Duration = Duration::from_secs(20 * 365 * 24 * 60 * 60);
/// How many of javac's errors are shown.
const ERRORS: usize = 5;

/// The new bytes of class files, or `None` for those that go.
type Replacements = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// Clones share the build.
#[derive(Clone, Default)]
pub(crate) struct WarmBuild(Arc<Mutex<Option<Built>>>);

struct Built {
    project: Project,
    /// The project's files when the build tool ran.
    inputs: Inputs,
    /// The texts that the classes are now compiled from, by path.
    sources: BTreeMap<String, SourceFile>,
    /// Its classes and jars, by which another's build shows.
    classes: Option<Stamps>,
    compilers: IdleCompilers,
}

impl Plan {
    /// Has the run go on from the `build` of an earlier one.
    pub(crate) fn go_on_from(&mut self, build: &WarmBuild) {
        self.warm = Some(build.clone());
    }

    /// The built project, and the compilers that are warm for it. A plan builds only once.
    pub(super) fn build_project(&self, stop: &Stop, warn: &dyn Fn(String)) -> Result<(Project, IdleCompilers)> {
        if let Some(built) = self.built.get() {
            return Ok(built.clone());
        }
        let built = match self.warm.as_ref().filter(|_| self.layout.tool != BuildTool::Javac) {
            Some(warm) => warm.update(&self.layout, &self.build, stop, warn)?,
            None => (project::build_telling(&self.layout, &self.build, stop, warn)?, IdleCompilers::default()),
        };
        Ok(self.built.get_or_init(|| built).clone())
    }

    /// What [`Self::build_project`] is about to do, for a line of progress.
    pub(super) fn build_phase(&self) -> String {
        match self.warm.as_ref().is_some_and(|warm| warm.0.lock().is_some()) {
            true => "Compiling the change".to_owned(),
            false => self.layout.build_phase(),
        }
    }
}

impl WarmBuild {
    fn update(
        &self,
        layout: &Layout,
        options: &BuildOptions,
        stop: &Stop,
        warn: &dyn Fn(String),
    ) -> Result<(Project, IdleCompilers)> {
        let (last, inputs) = (&mut *self.0.lock(), Inputs::of(layout));
        let main = layout.read_sources().0.into_iter().map(|(_, source)| source).chain(layout.read_context());
        let sources = main.chain(layout.read_tests()).map(|source| (source.path().to_owned(), source)).collect();
        if let Some(built) = last
            && built.recompile(&inputs, &sources, stop)?
        {
            return Ok((built.project.clone(), built.compilers.clone()));
        }
        *last = None;
        let (project, compilers) = (project::build_telling(layout, options, stop, warn)?, IdleCompilers::default());
        // The classes of a file that was saved meanwhile may be those of either text.
        *last = (Inputs::of(layout) == inputs).then(|| Built {
            project: Project { warnings: Vec::new(), ..project.clone() },
            inputs,
            sources,
            classes: project.class_stamps(),
            compilers: compilers.clone(),
        });
        Ok((project, compilers))
    }
}

impl Built {
    /// Brings the classes up to date with the `sources`, or gives `false` if only the build can.
    fn recompile(&mut self, inputs: &Inputs, sources: &BTreeMap<String, SourceFile>, stop: &Stop) -> Result<bool> {
        let mut changed = inputs.edited_since(&self.inputs).chain(self.inputs.edited_since(inputs));
        let only_edits = sources.keys().eq(self.sources.keys()) && changed.all(|file| sources.contains_key(file));
        let Some(_building) = Lock::exclusive(&self.project.root).filter(|_| only_edits) else { return Ok(false) };
        if self.classes.is_none() || self.classes != self.project.class_stamps() {
            return Ok(false);
        }

        let edited = sources.values().filter(|it| it.text() != self.sources[it.path()].text());
        let (edited, mut done) = (Vec::from_iter(edited), BTreeSet::new());
        let mains = Vec::from_iter(self.project.modules.iter().filter_map(|module| module.main.as_ref()));
        let mut folders = BTreeMap::new();
        for main in &mains {
            let own = edited.iter().copied().filter(|source| is_compiled_by(&self.project, main, source));
            folders.insert(&*main.classes, ((*main).clone(), Vec::from_iter(own)));
        }
        for suite in self.project.suites() {
            for folder in suite.classpath.iter().filter(|entry| entry.is_dir()) {
                let own = edited.iter().copied().filter(|source| has_class_of(folder, source));
                folders.entry(folder).or_insert_with(|| (self.project.test_compilation(suite), own.collect()));
            }
        }
        // No file is compiled against what another's edit changes, so the order is free, and the writing can wait.
        let mut classes = Vec::new();
        for (folder, (compilation, own)) in folders.iter().filter(|(_, (_, own))| !own.is_empty()) {
            let Some(new) = self.compile(compilation, folder, own, own.len() == edited.len(), stop)? else {
                return Ok(false);
            };
            classes.extend(new);
            done.extend(own.iter().map(|source| source.path()));
        }
        if done.len() < edited.len() {
            return Ok(false);
        }
        for (file, bytes) in classes {
            let Some(bytes) = bytes else {
                fs::remove_file(&file).at("remove", &file)?;
                continue;
            };
            replace_file(&file, |out| out.write_all(&bytes))?;
            File::open(&file).and_then(|it| it.set_modified(SystemTime::now() - AGE)).at("write", &file)?;
        }
        (self.sources, self.classes) = (sources.clone(), self.project.class_stamps());
        Ok(true)
    }

    /// The files to replace in the `folder`, if the build would do no more than that. `is_all` says that no other file
    /// has been edited.
    fn compile(
        &self,
        compilation: &Compilation,
        folder: &Path,
        edited: &[&SourceFile],
        is_all: bool,
        stop: &Stop,
    ) -> Result<Option<Replacements>> {
        let Some((mut compiler, old)) = self.reproduce(compilation, folder, edited, stop)? else { return Ok(None) };
        let new = match compiler.compile(edited, stop)? {
            Ok(new) => new,
            // They may need what another module or the main code has gained.
            Err(_) if !is_all => return Ok(None),
            Err(errors) => {
                let errors = String::from_iter(errors.iter().take(ERRORS).map(|error| format!("\n{error}")));
                return Err(Error::project(format_args!("the change does not compile:{errors}"), "Fix it, and save."));
            }
        };
        // No other file can name an anonymous or local class, so those may come and go.
        let fits = old.keys().chain(new.keys()).all(|name| match (old.get(name), new.get(name)) {
            _ if is_numbered(&name.to_string_lossy()) && !self.may_hold_tests(name) => true,
            (Some(old), Some(new)) => have_same_interface(old, new),
            _ => false,
        });
        let files = old.keys().chain(new.keys()).map(|name| (folder.join(name), new.get(name).cloned()));
        Ok(fits.then(|| files.collect()))
    }

    /// A compiler that turns the earlier texts of the `edited` files into the classes in the `folder`, and those.
    fn reproduce(
        &self,
        compilation: &Compilation,
        folder: &Path,
        edited: &[&SourceFile],
        stop: &Stop,
    ) -> Result<Option<(PlainCompiler, ClassFiles)>> {
        let earlier = Vec::from_iter(edited.iter().map(|it| &self.sources[it.path()]));
        let is_there = |(name, bytes): (&PathBuf, &Vec<u8>)| fs::read(folder.join(name)).is_ok_and(|it| it == *bytes);
        // Tests may use a later Java than their class files show.
        for options in [compilation.options.clone(), without_level(&compilation.options)] {
            let compilation = Compilation { options, ..compilation.clone() };
            let mut compiler = PlainCompiler::new(&self.project, &compilation, &self.compilers)?;
            if let Some(old) = compiler.compile(&earlier, stop)?.ok().filter(|old| old.iter().all(is_there)) {
                return Ok(Some((compiler, old)));
            }
        }
        Ok(None)
    }

    fn may_hold_tests(&self, file: &Path) -> bool {
        let class = file.with_extension("").to_string_lossy().replace('/', ".");
        self.project.suites().any(|suite| suite.classes.contains(&class))
    }
}

/// Whether a `folder` of classes has the class that a source is named for.
fn has_class_of(folder: &Path, source: &SourceFile) -> bool {
    let class = Path::new(source.path()).with_extension("class");
    let tails = (0..class.iter().count()).map(|skipped| PathBuf::from_iter(class.iter().skip(skipped)));
    tails.map(|tail| folder.join(tail)).any(|file| file.is_file())
}
