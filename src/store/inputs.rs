//! All that is read of a project to tell which stored records hold.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::code::Code;
use super::context::Context;
use super::folders::{self, Folders};
use super::named::NamedFiles;
use super::print::Print;
use super::reads::Reads;
use super::subject::{Subject, subjects};
use crate::Result;
use crate::execute::{ClassName, Job, Options, Scope};
use crate::java::SourceFile;
use crate::jvm::Part;
use crate::project::Project;

pub(super) struct Inputs<'a> {
    pub context: Context,
    pub code: Code,
    pub reads: Reads<'a>,
    /// One for each job.
    pub subjects: Vec<Subject>,
    /// The test classes, in the order in which their tests are listed.
    pub classes: Vec<ClassName>,
    root: &'a Path,
    sources: BTreeMap<&'a str, &'a SourceFile>,
    folders: Folders,
    files: Print,
}

impl<'a> Inputs<'a> {
    pub(super) fn read(project: &'a Project, jobs: &[Job<'a>], options: &Options, store: &Path) -> Result<Self> {
        let folders = Folders::of(project);
        let entries = folders.entries()?;
        let mut named = NamedFiles::new(project, &folders, store);
        let context = Context::new(project, options, (&folders, &entries), &mut named);
        let code = Code::read(&folders, &entries)?;
        Ok(Self {
            reads: Reads::new(&project.root, Print::of(&context)),
            context,
            subjects: subjects(jobs, &code)?,
            code,
            classes: Scope::all_classes(project),
            root: &project.root,
            sources: jobs.iter().map(|job| (job.source.path(), job.source)).collect(),
            folders,
            files: folders::print(&entries),
        })
    }

    /// The print that a part has now.
    pub(super) fn print(&self, part: Part) -> Print {
        self.reads.get(part).map_or_else(|| self.code.print(part), |(_, print)| print)
    }

    /// False after an edit or an IDE's build during the run, whose results may then be those of other code.
    pub(super) fn are_unchanged(&self) -> bool {
        let is_unchanged = |(path, source): (&&str, &&SourceFile)| {
            let now = fs::read(self.root.join(path)).ok();
            let now = now.and_then(|bytes| SourceFile::decode(*path, bytes, Some(source.encoding())).ok());
            now.is_some_and(|now| now.text() == source.text())
        };
        self.sources.iter().all(is_unchanged)
            && self.reads.are_unchanged()
            && self.folders.entries().is_ok_and(|entries| folders::print(&entries) == self.files)
    }
}
