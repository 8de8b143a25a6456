//! Tells whether a stored result is still about the files on disk.

use std::path::Path;

use rustc_hash::FxHashSet;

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

    /// Those of the present `tests` that this run did not have. If there are none, those whose files differ in the present `inputs`.
    pub(crate) fn written_since<'t>(&self, tests: &[&'t str], inputs: &Inputs) -> Vec<&'t str> {
        let known = FxHashSet::from_iter(self.tests().iter().map(|test| &*test.name));
        let new = Vec::from_iter(tests.iter().copied().filter(|test| !known.is_empty() && !known.contains(test)));
        let edited = Vec::from_iter(self.inputs.iter().flat_map(|then| inputs.edited_since(then)));
        let is_edited = |test: &&str| {
            let file = format!("/{}.java", test.split(['#', '$']).next().unwrap_or_default().replace('.', "/"));
            edited.iter().any(|path| path.ends_with(&file))
        };
        if new.is_empty() { tests.iter().copied().filter(is_edited).collect() } else { new }
    }

    /// Whether only mutants named by their ids ran on the files as they were last seen.
    pub(crate) fn is_recheck(&self) -> bool {
        self.extent.recheck
    }
}
