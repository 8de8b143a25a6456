//! Compiles the sources that a caller has instrumented, and gives up the edits that javac rejects.

use std::path::{Path, PathBuf};

use super::build::{Build, is_compiled_by};
use super::workspace::Workspace;
use crate::jvm::compiler::Compiler;
use crate::project::{Compilation, without_level};
use crate::weave::Draft;
use crate::{Result, Stop};

impl Build<'_> {
    /// Has the suites run these drafts of main sources.
    pub(super) fn instrument_main(
        &mut self,
        workspace: &Workspace<'_>,
        drafts: &mut [Draft<'_>],
        stop: &Stop,
    ) -> Result<()> {
        let project = workspace.project;
        for compilation in project.modules.iter().filter_map(|module| module.main.as_ref()) {
            let own = drafts.iter_mut().filter(|draft| is_compiled_by(project, compilation, draft.source));
            let classes = self.compile_drafts(workspace, compilation, own.collect(), stop)?;
            self.overlay(compilation, &classes)?;
        }
        Ok(())
    }

    /// Has one suite run these drafts of its test sources.
    pub(super) fn instrument_tests(
        &mut self,
        workspace: &Workspace<'_>,
        suite: usize,
        drafts: &mut [Draft<'_>],
        stop: &Stop,
    ) -> Result<()> {
        let compilation = workspace.project.test_compilation(self.suites[suite].settings);
        let untried = drafts.to_vec();
        let classes = self.compile_drafts(workspace, &compilation, drafts.iter_mut().collect(), stop)?;
        self.suites[suite].woven.push(classes);

        // The build does not say how tests are compiled. They may use a later Java than their class files show.
        let relaxed = Compilation { options: without_level(&compilation.options), ..compilation.clone() };
        let may_pass =
            |draft: &Draft<'_>| relaxed.options != compilation.options && draft.is_bare() && draft.objection.is_some();
        let mut again = Vec::new();
        for (draft, untried) in drafts.iter_mut().zip(untried).filter(|(draft, _)| may_pass(draft)) {
            *draft = untried;
            again.push(draft);
        }
        if !again.is_empty() {
            let classes = self.compile_drafts(workspace, &relaxed, again, stop)?;
            self.suites[suite].woven.push(classes);
        }
        Ok(())
    }

    /// Gives the folder of the classes.
    fn compile_drafts(
        &self,
        workspace: &Workspace<'_>,
        compilation: &Compilation,
        drafts: Vec<&mut Draft<'_>>,
        stop: &Stop,
    ) -> Result<PathBuf> {
        let (mut compiler, classes) = self.compiler(workspace, compilation)?;
        compile(&mut compiler, drafts, &classes, stop).map(|()| classes)
    }
}

/// Compiles the drafts into `output`, giving up the edits that do not compile. Files left without any are not compiled.
fn compile(compiler: &mut Compiler, drafts: Vec<&mut Draft<'_>>, output: &Path, stop: &Stop) -> Result<()> {
    // javac writes nothing while any file has an error, so the files without errors wait for one last round.
    let mut rounds = vec![drafts];
    while let Some(mut round) = rounds.pop() {
        round.retain(|draft| !draft.is_bare());
        if round.is_empty() {
            continue;
        }
        let texts: Vec<_> = round.iter().map(|draft| draft.render()).collect();
        let files: Vec<_> = round.iter().zip(&texts).map(|(draft, text)| (draft.source, &*text.text)).collect();
        let errors = compiler.compile(&files, output, stop)?;
        let Some(first) = errors.first() else { continue };
        let mut by_file = vec![Vec::new(); round.len()];
        for (error, (file, offset)) in errors.iter().filter_map(|error| Some((error, error.place?))) {
            by_file[file].push((texts[file].origin(offset), &*error.message));
        }
        if by_file.iter().all(Vec::is_empty) {
            by_file.fill(vec![(0, &first.message)]);
        }
        let (mut clean, mut faulty) = (Vec::new(), Vec::new());
        for (draft, errors) in round.into_iter().zip(by_file) {
            if errors.is_empty() {
                clean.push(draft);
            } else {
                draft.retreat(&errors);
                faulty.push(draft);
            }
        }
        rounds.extend([clean, faulty]);
    }
    Ok(())
}
