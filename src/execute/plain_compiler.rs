//! Compiles sources as they are, outside any session.

use std::fs;
use std::path::PathBuf;

use super::build::{Suite, runner_for};
use super::work_dir::WorkDir;
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::jvm::compiler::{ClassFiles, Compiler, IdleCompilers};
use crate::project::{Compilation, Project};
use crate::{Result, Stop};

pub(crate) struct PlainCompiler {
    compiler: Compiler,
    dir: WorkDir,
}

impl PlainCompiler {
    pub(crate) fn new(project: &Project, compilation: &Compilation, idle: &IdleCompilers) -> Result<Self> {
        let (runner, dir) =
            (runner_for(project, &Suite::all(project)?, compilation)?, WorkDir::new(&project.state_dir)?);
        Ok(Self { compiler: Compiler::new(project, compilation, runner, dir.path().to_owned(), idle), dir })
    }

    /// The classes by their paths in a folder of classes, or javac's errors with their places.
    pub(crate) fn compile(&mut self, sources: &[&SourceFile], stop: &Stop) -> Result<Result<ClassFiles, Vec<String>>> {
        let classes = tempfile::tempdir_in(self.dir.path()).at("write in", self.dir.path())?;
        let errors =
            self.compiler.compile(&Vec::from_iter(sources.iter().map(|it| (*it, it.text()))), classes.path(), stop)?;
        if !errors.is_empty() {
            let place =
                |(file, at): (usize, usize)| format!("{}:{}: ", sources[file].path(), sources[file].line(at as u32));
            return Ok(Err(errors
                .into_iter()
                .map(|it| it.place.map(place).unwrap_or_default() + &it.message)
                .collect()));
        }
        let entries = ignore::WalkBuilder::new(classes.path()).standard_filters(false).build().flatten();
        let read = |file: PathBuf| {
            Ok((file.strip_prefix(classes.path()).unwrap_or(&file).to_owned(), fs::read(&file).at("read", &file)?))
        };
        entries.map(ignore::DirEntry::into_path).filter(|file| file.is_file()).map(read).collect::<Result<_>>().map(Ok)
    }
}
