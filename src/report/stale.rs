//! Tells whether a stored result is still about the files on disk.

use std::path::Path;

use super::Report;
use crate::java::SourceFile;
use crate::project::Inputs;

impl Report {
    pub(crate) fn set_inputs(&mut self, inputs: Option<Inputs>) {
        self.inputs = inputs;
    }

    /// A file that the project at `root` has changed, lost or gained since the run, if there is one.
    ///
    /// A result that has no hashes is compared by the sources that it carries.
    pub(crate) fn changed_file(&self, root: &Path, state_dir: &Path) -> Option<String> {
        let is_same =
            |old: &SourceFile| SourceFile::read(&root.join(old.path())).is_ok_and(|it| it.text() == old.text());
        match &self.inputs {
            Some(inputs) => inputs.difference(root, state_dir),
            None => self.sources.iter().find(|source| !is_same(source)).map(|source| source.path().to_owned()),
        }
    }

    /// Whether only mutants named by their ids ran on the files as they were last seen.
    pub(crate) fn is_recheck(&self) -> bool {
        self.extent.recheck
    }
}
