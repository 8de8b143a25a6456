//! Compiles the jobs: all that can be woven at once, and the others one at a time when asked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rayon::prelude::*;
use tempfile::TempDir;

use super::rewriting::is_rewritten;
use super::risky_methods::class_files;
use super::weaving::{Weaving, compile_woven};
use super::workspace::Workspace;
use super::woven_cache::WovenCache;
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::jvm::Switch;
use crate::jvm::compiler::Compiler;
use crate::jvm::runner::{self, Runner};
use crate::project::{Compilation, Project, TestSuite};
use crate::weave::{Job, Placement, Weaver};
use crate::{Error, Result, Stop};

/// A module's tests, ready to run.
pub(super) struct Suite<'a> {
    pub settings: &'a TestSuite,
    pub runner: Runner,
    /// The folders of woven classes that replace classes on its classpath.
    pub woven: Vec<PathBuf>,
}

impl<'a> Suite<'a> {
    /// Those of the modules that have test classes, with nothing woven yet.
    pub(super) fn all(project: &'a Project) -> Result<Vec<Self>> {
        let suite = |settings| {
            Ok(Self { settings, runner: Runner::for_suite(settings, &project.state_dir)?, woven: Vec::new() })
        };
        let suites = project.suites();
        suites.filter(|tests| !tests.classes.is_empty()).map(suite).collect()
    }

    /// The `overlays`, and after them the jars that can be loaded along with the project's classes.
    pub(super) fn with_libraries(&self, overlays: &[PathBuf]) -> Vec<PathBuf> {
        /// The runner and the JVM's agents are tied to one copy of these.
        const SHARED: [&str; 8] =
            ["junit", "opentest4j", "apiguardian", "testng", "hamcrest", "mockito", "byte-buddy", "objenesis"];
        let can_move = |jar: &&PathBuf| {
            let name = jar.file_name().unwrap_or_default().to_string_lossy();
            // `cucumber-junit-platform-engine` looks for steps with its own class loader.
            jar.is_file() && (name.starts_with("cucumber-") || !SHARED.iter().any(|shared| name.contains(shared)))
        };
        overlays.iter().chain(self.settings.classpath.iter().filter(can_move)).cloned().collect()
    }
}

/// A file that jobs change.
pub(super) struct ChangedFile {
    pub path: String,
    /// The binary names of its top-level classes.
    pub classes: Vec<String>,
    compiler: usize,
}

/// Where a job is, and how it was woven.
#[derive(Clone)]
pub(super) struct Placed {
    /// Its position in [`Build::files`].
    pub file: usize,
    pub method: Option<String>,
    /// By which woven code knows it.
    pub number: usize,
    pub placement: Placement,
}

impl Placed {
    pub(super) fn switch(&self) -> Option<Switch> {
        if let Placement::Switched(site) = self.placement { Some(Switch { job: self.number, site }) } else { None }
    }
}

/// Everything compiled for one execution.
pub(crate) struct Build<'a> {
    pub(super) suites: Vec<Suite<'a>>,
    pub(super) files: Vec<ChangedFile>,
    /// One for each job, unless the build does not compile its file, or rewrites it.
    pub(super) placed: Vec<Option<Placed>>,
    /// The paths of the files whose classes the build rewrites after javac. Tests get the build's classes of those.
    pub(super) rewritten: BTreeSet<String>,
    /// The suites for which [`Self::woven_everywhere`] has made its folder.
    equipment: Mutex<BTreeSet<usize>>,
    compilers: Vec<Mutex<Compiler>>,
    sites: usize,
    dir: PathBuf,
}

impl<'a> Build<'a> {
    pub(super) fn new(workspace: &Workspace<'a>, weaving: &Weaving<'_>, stop: &Stop) -> Result<Self> {
        let project = workspace.project;
        let (suites, placed, sites) = (Suite::all(project)?, vec![None; weaving.numbers.len()], weaving.end());
        let (files, rewritten, equipment, compilers) = Default::default();
        let mut build =
            Self { suites, files, placed, rewritten, equipment, compilers, sites, dir: workspace.new_folder()? };

        let mut weavers = weaving.weavers()?;
        for compilation in project.modules.iter().filter_map(|module| module.main.as_ref()) {
            let has_class =
                |class: &String| compilation.class_file((class.replace('.', "/") + ".class").as_ref()).is_some();
            let owns = |weaver: &mut Weaver<'_>| {
                is_compiled_by(project, compilation, weaver.source()) && weaver.class_names().iter().any(has_class)
            };
            let own: Vec<Weaver<'_>> = weavers.extract_if(.., owns).collect();
            if !own.is_empty() {
                build.add_module(workspace, compilation, own, weaving, stop)?;
            }
        }
        Ok(build)
    }

    /// A compiler, and the folder that it is to write to. It takes over the warm JVM of an idle one.
    pub(super) fn compiler(&self, workspace: &Workspace<'_>, compilation: &Compilation) -> Result<(Compiler, PathBuf)> {
        let (runner, dir) = (runner_for(workspace.project, &self.suites, compilation)?, workspace.new_folder()?);
        let compiler = Compiler::new(workspace.project, compilation, runner, dir.clone(), &workspace.idle_compilers);
        Ok((compiler, dir.join("woven")))
    }

    /// Has these `classes` replace those of a compilation, in the suites that use it. A class that a suite finds earlier on
    /// its classpath, as it may a later version of multi-release code, stays as it is there.
    pub(super) fn overlay(&mut self, compilation: &Compilation, classes: &Path) -> Result<()> {
        let files: Vec<PathBuf> =
            class_files(classes).filter_map(|it| Some(it.strip_prefix(classes).ok()?.into())).collect();
        for (number, suite) in self.suites.iter_mut().enumerate() {
            let classpath = &suite.settings.classpath;
            let Some(position) = classpath.iter().position(|entry| *entry == compilation.classes) else { continue };
            let earlier = Vec::from_iter(classpath[..position].iter().filter(|entry| entry.is_dir()));
            let is_hidden = |file: &&PathBuf| earlier.iter().any(|folder| folder.join(file).is_file());
            let mut own = classes.to_owned();
            if files.iter().any(|file| is_hidden(&file)) {
                own.set_extension(number.to_string());
                for file in files.iter().filter(|file| !is_hidden(file)) {
                    let copy = own.join(file);
                    fs::create_dir_all(copy.with_file_name(""))
                        .and_then(|()| fs::copy(classes.join(file), &copy))
                        .at("write", &copy)?;
                }
            }
            suite.woven.push(own);
        }
        Ok(())
    }

    fn add_module(
        &mut self,
        workspace: &Workspace<'_>,
        compilation: &Compilation,
        mut weavers: Vec<Weaver<'_>>,
        weaving: &Weaving<'_>,
        stop: &Stop,
    ) -> Result<()> {
        let (mut compiler, woven) = self.compiler(workspace, compilation)?;
        let cache =
            weaving.surroundings.as_ref().map(|it| WovenCache::new(&workspace.project.state_dir, compilation, it));
        compile_woven(&mut compiler, cache.as_ref(), &mut weavers, &woven, stop)?;
        self.drop_rewritten(compilation, &mut weavers, &woven)?;
        self.overlay(compilation, &woven)?;
        let positions: BTreeMap<usize, usize> = weaving.numbers.iter().copied().zip(0..).collect();
        for weaver in &weavers {
            for (number, placement) in weaver.placements().into_iter().filter(|it| positions.contains_key(&it.0)) {
                let method = weaver.method_name(weaving.job(number)).map(str::to_owned);
                self.placed[positions[&number]] = Some(Placed { file: self.files.len(), method, number, placement });
            }
            let path = weaver.source().path().to_owned();
            self.files.push(ChangedFile { path, classes: weaver.class_names(), compiler: self.compilers.len() });
        }
        self.compilers.push(Mutex::new(compiler));
        Ok(())
    }

    /// Takes the files that the build rewrites out of the `weavers`, and their classes out of the folder `woven`.
    fn drop_rewritten(&mut self, compilation: &Compilation, weavers: &mut Vec<Weaver<'_>>, woven: &Path) -> Result<()> {
        let files = Vec::from_iter(class_files(woven));
        let mut by_class: BTreeMap<String, Vec<&Path>> = BTreeMap::new();
        for file in files.iter().filter_map(|file| file.strip_prefix(woven).ok()) {
            let name = file.with_extension("").to_string_lossy().replace(std::path::is_separator, ".");
            by_class.entry(name.split('$').next().unwrap_or_default().to_owned()).or_default().push(file);
        }
        let check = |weaver: &Weaver<'_>| {
            let classes = BTreeSet::from_iter(weaver.class_names());
            let own = Vec::from_iter(classes.iter().filter_map(|class| by_class.get(class)).flatten().copied());
            is_rewritten(&own, woven, |file| compilation.class_file(file))
                .then(|| (weaver.source().path().to_owned(), own))
        };
        for (path, own) in weavers.par_iter().filter_map(check).collect::<Vec<_>>() {
            own.iter().try_for_each(|file| fs::remove_file(woven.join(file)).at("write in", woven))?;
            self.rewritten.insert(path);
        }
        weavers.retain(|weaver| !self.rewritten.contains(weaver.source().path()));
        Ok(())
    }

    /// How a job was woven, unless the build does not compile its file.
    pub(crate) fn placement(&self, job: usize) -> Option<Placement> {
        Some(self.placed[job].as_ref()?.placement)
    }

    /// What turns a job on, if it is woven.
    pub(crate) fn switch(&self, job: usize) -> Option<Switch> {
        self.placed[job].as_ref()?.switch()
    }

    /// More than the number of any site or job in woven code.
    pub(crate) fn sites(&self) -> usize {
        self.sites
    }

    /// The folders of classes that replace a suite's own.
    pub(crate) fn woven(&self, suite: usize) -> &[PathBuf] {
        &self.suites[suite].woven
    }

    /// A suite's woven classes, with all that they need in a process or a class loader that has only their folder.
    pub(super) fn woven_everywhere(&self, suite: usize) -> Result<Vec<PathBuf>> {
        let (mut made, folder) = (self.equipment.lock(), self.dir.join(format!("equipment-{suite}")));
        if !made.contains(&suite) {
            self.suites[suite].runner.equip_children(&folder)?;
            made.insert(suite);
        }
        Ok([&self.suites[suite].woven[..], &[folder]].concat())
    }

    /// Splices a job into the file of the job at `index`, and compiles that: a folder of classes, or javac's complaint.
    pub(crate) fn compile_alone(&self, index: usize, job: &Job<'_>, stop: &Stop) -> Result<Result<TempDir, String>> {
        self.compile_text(index, job, &job.source.spliced(job.span, job.replacement), stop)
    }

    /// The same with the file's loops counted, so that a [limit](crate::jvm::Limit) can stop them.
    pub(crate) fn compile_counted(&self, index: usize, job: &Job<'_>, stop: &Stop) -> Result<Result<TempDir, String>> {
        match Weaver::new(&job.source.with_text(job.source.spliced(job.span, job.replacement)), []) {
            Ok(weaver) => self.compile_text(index, job, &weaver.weave().text, stop),
            Err(error) => Ok(Err(error.cause().to_owned())),
        }
    }

    /// Lends `work` the compiler's JVM of the module that `compiler` is for, unless that stays busy.
    pub(super) fn with_warm_jvm<R>(&self, compiler: &mut Compiler, work: impl FnOnce(&mut Compiler) -> R) -> Option<R> {
        /// A new JVM would take longer to warm up.
        const PATIENCE: Duration = Duration::from_millis(700);
        let mut lender =
            self.compilers.iter().find_map(|it| it.try_lock_for(PATIENCE).filter(|it| it.is_alike(compiler)))?;
        compiler.swap_jvms(&mut lender);
        let result = work(compiler);
        compiler.swap_jvms(&mut lender);
        Some(result)
    }

    fn compile_text(&self, index: usize, job: &Job<'_>, text: &str, stop: &Stop) -> Result<Result<TempDir, String>> {
        let output = tempfile::tempdir_in(&self.dir).at("write in", &self.dir)?;
        let placed =
            self.placed[index].as_ref().ok_or_else(|| Error::internal("a job outside the build was compiled"))?;
        let compiler = &self.compilers[self.files[placed.file].compiler];
        let mut compiler = compiler.lock();
        let errors = compiler.compile(&[(job.source, text)], output.path(), stop)?;
        if let Some(error) = errors.into_iter().next() {
            return Ok(Err(error.message));
        }
        // The tests would run the original, and the mutant would seem to survive.
        if fs::read_dir(output.path()).at("read", output.path())?.next().is_none() {
            return Err(Error::project(
                format_args!("javac wrote no class for a mutant of {}", job.source.path()),
                "Look in `mutility doctor` for a compiler option that holds classes back or sends them elsewhere.",
            ));
        }
        Ok(Ok(output))
    }
}

/// The runner's classes for a compilation's JDK. They hold the compiler's own, and woven code refers to them.
pub(super) fn runner_for(project: &Project, suites: &[Suite<'_>], compilation: &Compilation) -> Result<PathBuf> {
    match suites.iter().find(|suite| suite.settings.jdk == compilation.jdk) {
        Some(suite) => Ok(suite.runner.classes.clone()),
        None => runner::core(&compilation.jdk, &project.state_dir),
    }
}

pub(crate) fn is_compiled_by(project: &Project, compilation: &Compilation, source: &SourceFile) -> bool {
    let path = project.root.join(source.path());
    compilation.source_roots.iter().any(|root| path.starts_with(root))
}
