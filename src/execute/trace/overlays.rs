//! Compiles the main code with statement probes, and the tests with woven assertions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::places::Files;
use super::rewrite::{self, Draft};
use super::{Statement, assertions, probes};
use crate::execute::Event;
use crate::execute::build::{Build, is_compiled_by};
use crate::java::{SourceFile, Tree};
use crate::jvm::compiler::Compiler;
use crate::project::{Compilation, Project};
use crate::{Result, Stop};

/// Options that fix the language level, each followed by its value.
const LEVELS: [&str; 5] = ["--release", "-source", "--source", "-target", "--target"];

pub(super) struct Overlays<'a> {
    pub project: &'a Project,
    /// Has the suites, and their runners.
    pub build: &'a Build<'a>,
    pub dir: &'a Path,
    /// The compilers used so far, whose JVMs are warm.
    pub compilers: &'a mut Vec<Compiler>,
    pub stop: &'a Stop,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

impl Overlays<'_> {
    /// The statements of `sources`, and for each suite the folders of classes with probes.
    pub(super) fn probe(&mut self, sources: &[&SourceFile]) -> Result<(Vec<Statement>, Vec<Vec<PathBuf>>)> {
        let (mut statements, mut drafts) = (Vec::new(), Vec::new());
        for (file, source, tree) in self.parse(sources, "its statements are not ranked") {
            let (found, edits) = probes::statements(tree.root(source), file, statements.len());
            statements.extend(found);
            drafts.push(Draft::new(source, edits));
        }
        let mut overlays = vec![Vec::new(); self.build.suites.len()];
        for compilation in self.project.modules.iter().filter_map(|module| module.main.as_ref()) {
            let owns = |draft: &mut Draft<'_>| is_compiled_by(self.project, compilation, draft.source);
            let mut own: Vec<Draft<'_>> = drafts.extract_if(.., owns).collect();
            let classes = self.compile(compilation, &mut own)?;
            self.warn(&own, "statement probes", "some of its statements count as never executed");
            for (suite, overlays) in self.build.suites.iter().zip(&mut overlays) {
                overlays.extend(suite.settings.classpath.contains(&compilation.classes).then(|| classes.clone()));
            }
        }
        Ok((statements, overlays))
    }

    /// The folders of woven classes for the test sources that hold the `loaded` classes. The line of each assertion
    /// is added to `lines`.
    pub(super) fn weave_tests<'c, 'f>(
        &mut self,
        suite: usize,
        loaded: impl Iterator<Item = &'c String>,
        files: &Files<'f>,
        lines: &mut Vec<u32>,
    ) -> Result<Vec<PathBuf>> {
        let settings = self.build.suites[suite].settings;
        let source_of = |class: &String| {
            let simple = class.rsplit('.').next()?.split('$').next()?;
            let mut found: Vec<_> = files.find(class, &format!("{simple}.java")).collect();
            // Several modules may have a test of this name.
            if found.len() > 1 {
                found.retain(|(_, source)| self.project.root.join(source.path()).starts_with(&settings.working_dir));
            }
            found.pop().filter(|_| found.is_empty())
        };
        let sources: Vec<&SourceFile> =
            loaded.filter_map(source_of).collect::<BTreeMap<_, _>>().into_values().collect();
        let mut pending = self.parse(&sources, "its assertions count only through their tests");

        let is_own =
            |module: &&crate::project::Module| module.tests.as_ref().is_some_and(|tests| std::ptr::eq(tests, settings));
        let main = self.project.modules.iter().find(is_own).and_then(|module| module.main.as_ref());
        let mut compilation = Compilation {
            jdk: settings.jdk.clone(),
            source_roots: Vec::new(),
            classes: main.map(|main| &main.classes).or(settings.classpath.first()).cloned().unwrap_or_default(),
            classpath: settings.classpath.clone(),
            encoding: main.and_then(|main| main.encoding.clone()),
            options: main.map(|main| main.options.clone()).unwrap_or_default(),
        };
        let mut folders = Vec::new();
        while !pending.is_empty() {
            let draft = |(_, source, tree): &(_, &'f SourceFile, Tree)| {
                Draft::new(source, assertions::edits(tree.root(source), lines))
            };
            let mut drafts: Vec<Draft<'_>> = pending.iter().map(draft).collect();
            folders.push(self.compile(&compilation, &mut drafts)?);
            // The build does not say how tests are compiled. They may be in a later Java than the main code.
            let relaxed = without_level(&compilation.options);
            let retry = std::mem::replace(&mut compilation.options, relaxed) != compilation.options;
            let again: Vec<_> =
                drafts.extract_if(.., |draft| retry && draft.is_bare() && draft.objection.is_some()).collect();
            self.warn(&drafts, "woven assertions", "some of its assertions count only through their tests");
            pending.retain(|(_, source, _)| again.iter().any(|draft| draft.source.path() == source.path()));
        }
        Ok(folders)
    }

    fn parse<'s>(&self, sources: &[&'s SourceFile], consequence: &str) -> Vec<(usize, &'s SourceFile, Tree)> {
        let tell = self.tell;
        let parse = |(file, &source): (usize, &&'s SourceFile)| {
            let warn = |error: &_| {
                tell(Event::Warning(format!("{} cannot be read ({error}), so {consequence}.", source.path())))
            };
            Some((file, source, Tree::parse(source).inspect_err(warn).ok()?))
        };
        sources.par_iter().enumerate().filter_map(parse).collect()
    }

    fn compile(&mut self, compilation: &Compilation, drafts: &mut [Draft<'_>]) -> Result<PathBuf> {
        let dir = self.dir.join(format!("overlay-{}", self.compilers.len()));
        let runner = self.build.runner(self.project, &compilation.jdk)?;
        let mut compiler = Compiler::new(self.project, compilation, runner, dir.clone());
        compiler.take_over(self.compilers);
        rewrite::compile(&mut compiler, drafts, &dir.join("classes"), self.stop)?;
        self.compilers.push(compiler);
        Ok(dir.join("classes"))
    }

    fn warn(&self, drafts: &[Draft<'_>], edits: &str, consequence: &str) {
        for (draft, (line, why)) in drafts.iter().filter_map(|draft| Some((draft, draft.objection.as_ref()?))) {
            let path = draft.source.path();
            (self.tell)(Event::Warning(format!(
                "{path}:{line} does not compile with {edits} ({why}), so {consequence}."
            )));
        }
    }
}

fn without_level(options: &[String]) -> Vec<String> {
    let is_level = |at: usize| LEVELS.contains(&options[at].split('=').next().unwrap_or_default());
    let is_value = |at: usize| at > 0 && LEVELS.contains(&&*options[at - 1]);
    (0..options.len()).filter(|&at| !is_level(at) && !is_value(at)).map(|at| options[at].clone()).collect()
}
