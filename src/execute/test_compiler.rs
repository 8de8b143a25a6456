//! Compiles new texts of one test source.

use std::sync::Arc;

use tempfile::TempDir;

use super::build::Build;
use super::instrument::without_level;
use super::workspace::Workspace;
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::jvm::compiler::{CompileError, Compiler};
use crate::project::Compilation;
use crate::{Result, Stop};

/// It borrows a warm JVM for each compilation.
pub(crate) struct TestCompiler<'a> {
    compilation: Compilation,
    build: Arc<Build<'a>>,
    workspace: Arc<Workspace<'a>>,
}

impl<'a> TestCompiler<'a> {
    pub(super) fn new(
        workspace: &Arc<Workspace<'a>>,
        build: &Arc<Build<'a>>,
        suite: usize,
        source: &SourceFile,
        stop: &Stop,
    ) -> Result<Self> {
        let compilation = build.test_compilation(workspace, suite);
        let mut compiler = Self { compilation, build: Arc::clone(build), workspace: Arc::clone(workspace) };
        // Tests may be in a later Java than the main code.
        if compiler.compile(source, source.text(), stop)?.is_err() {
            compiler.compilation.options = without_level(&compiler.compilation.options);
        }
        Ok(compiler)
    }

    /// A folder of classes, or javac's errors.
    pub(crate) fn compile(
        &self,
        source: &SourceFile,
        text: &str,
        stop: &Stop,
    ) -> Result<Result<TempDir, Vec<CompileError>>> {
        let dir = self.workspace.dir();
        let (mut compiler, classes): (Compiler, _) = (
            self.build.compiler(&self.workspace, &self.compilation)?.0,
            tempfile::tempdir_in(dir).at("write in", dir)?,
        );
        let errors = compiler.compile(&[(source, text)], classes.path(), stop)?;
        self.workspace.idle_compilers.lock().push(compiler);
        Ok(if errors.is_empty() { Ok(classes) } else { Err(errors) })
    }
}
