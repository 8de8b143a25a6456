//! The outcomes of the last localization, which the next one reuses if nothing at all has changed.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use super::context::Context;
use super::files::draft;
use super::folders::{self, Folders};
use super::named::NamedFiles;
use super::print::Print;
use super::reads::Reads;
use crate::execute::Options;
use crate::jvm::Input;
use crate::project::Project;
use crate::{Result, packed};

const FILE: &str = "last.outcomes";
const MOST_MIB: u64 = 1024;

/// The place in a store for the answer to one question about a project as it is now.
pub(crate) struct Memo<'a> {
    dir: PathBuf,
    limit: u64,
    key: Print,
    reads: Reads<'a>,
}

impl Store {
    pub(crate) fn memo<'a>(&self, project: &'a Project, question: impl Debug) -> Result<Memo<'a>> {
        let folders = Folders::of(project);
        let entries = folders.entries()?;
        let mut named = NamedFiles::new(project, &folders, &self.dir);
        let context = Context::new(project, &Options::default(), (&folders, &entries), &mut named);
        let reads = Reads::new(&project.root, Print::of(&context));
        let key = Print::of((context, folders::print(&entries), question));
        Ok(Memo { dir: self.dir.clone(), limit: self.limit, key, reads })
    }
}

impl Memo<'_> {
    /// Nothing if the stored answer is to another question, rests on a file that has changed, or is damaged.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let json = packed::unpack(File::open(self.dir.join(FILE)).ok()?, MOST_MIB).ok()?;
        let (key, inputs, prints, answer): (Print, Vec<Input>, Vec<Print>, T) = serde_json::from_str(&json).ok()?;
        (key == self.key && self.prints(&inputs) == prints).then_some(answer)
    }

    /// Replaces the stored answer by one that rests on these `inputs` too.
    pub(crate) fn write(&self, answer: &impl Serialize, inputs: Vec<Input>) -> io::Result<()> {
        let bytes = packed::pack(&serde_json::to_string(&(self.key, &inputs, self.prints(&inputs), answer))?, 0)?;
        if bytes.len() as u64 <= self.limit {
            let mut draft = draft(&self.dir)?;
            draft.write_all(&bytes)?;
            draft.persist(self.dir.join(FILE))?;
        }
        Ok(())
    }

    fn prints(&self, inputs: &[Input]) -> Vec<Print> {
        self.reads.add(inputs.to_vec());
        inputs.iter().filter_map(|input| Some(self.reads.get(input.part())?.1)).collect()
    }
}
