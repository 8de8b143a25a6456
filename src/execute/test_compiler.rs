//! Compiles new texts of one test source.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::build::Build;
use super::workspace::Workspace;
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::jvm::compiler::{CompileError, Compiler};
use crate::project::{Compilation, without_level};
use crate::{Result, Stop};

pub(crate) struct TestClasses {
    dir: TempDir,
    /// javac's keys for the kinds of warning that the text has, with every lint on.
    pub warnings: BTreeSet<String>,
}

impl TestClasses {
    pub(crate) fn path(&self) -> &Path {
        self.dir.path()
    }
}

/// It borrows a warm JVM for each compilation.
pub(crate) struct TestCompiler<'a> {
    compilation: Compilation,
    /// Whether the options have been tried on the file as it is.
    is_proven: bool,
    build: Arc<Build<'a>>,
    workspace: Arc<Workspace<'a>>,
}

impl<'a> TestCompiler<'a> {
    pub(super) fn new(workspace: &Arc<Workspace<'a>>, build: &Arc<Build<'a>>, suite: usize) -> Self {
        let compilation = workspace.project.test_compilation(build.suites[suite].settings);
        Self { compilation, is_proven: false, build: Arc::clone(build), workspace: Arc::clone(workspace) }
    }

    /// The classes, or javac's errors.
    pub(crate) fn compile(
        &mut self,
        source: &SourceFile,
        text: &str,
        stop: &Stop,
    ) -> Result<Result<TestClasses, Vec<CompileError>>> {
        let (result, relaxed) = (self.attempt(source, text, stop)?, without_level(&self.compilation.options));
        let is_doubtful =
            result.is_err() && relaxed != self.compilation.options && !std::mem::replace(&mut self.is_proven, true);
        // Tests may use a later Java than their class files show.
        if is_doubtful && self.attempt(source, source.text(), stop)?.is_err() {
            self.compilation.options = relaxed;
            return self.attempt(source, text, stop);
        }
        Ok(result)
    }

    fn attempt(&self, source: &SourceFile, text: &str, stop: &Stop) -> Result<Result<TestClasses, Vec<CompileError>>> {
        let dir = self.workspace.dir();
        let (mut compiler, classes) = (
            self.build.compiler(&self.workspace, &self.compilation)?.0,
            tempfile::tempdir_in(dir).at("write in", dir)?,
        );
        let compile = |compiler: &mut Compiler| compiler.lint(&[(source, text)], classes.path(), stop);
        let borrowed = if compiler.is_warm() { None } else { self.build.with_warm_jvm(&mut compiler, compile) };
        let (errors, warnings) = borrowed.unwrap_or_else(|| compile(&mut compiler))?;
        Ok(if errors.is_empty() { Ok(TestClasses { dir: classes, warnings }) } else { Err(errors) })
    }
}
