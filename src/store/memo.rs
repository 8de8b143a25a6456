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
use crate::execute::Options;
use crate::project::Project;
use crate::{Result, packed};

const FILE: &str = "last.outcomes";
const MOST_MIB: u64 = 1024;

/// The place in a store for the answer to one question about a project as it is now.
pub(crate) struct Memo {
    dir: PathBuf,
    limit: u64,
    key: Print,
}

impl Store {
    pub(crate) fn memo(&self, project: &Project, question: impl Debug) -> Result<Memo> {
        let folders = Folders::of(project);
        let entries = folders.entries()?;
        let mut named = NamedFiles::new(project, &folders, &self.dir);
        let context = Context::new(project, &Options::default(), (&folders, &entries), &mut named);
        let key = Print::of((context, folders::print(&entries), question));
        Ok(Memo { dir: self.dir.clone(), limit: self.limit, key })
    }
}

impl Memo {
    /// Nothing if the stored answer is to another question, or is damaged.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let json = packed::unpack(File::open(self.dir.join(FILE)).ok()?, MOST_MIB).ok()?;
        let (key, answer): (Print, T) = serde_json::from_str(&json).ok()?;
        (key == self.key).then_some(answer)
    }

    /// Replaces the stored answer.
    pub(crate) fn write(&self, answer: &impl Serialize) -> io::Result<()> {
        let bytes = packed::pack(&serde_json::to_string(&(self.key, answer))?, 0)?;
        if bytes.len() as u64 <= self.limit {
            let mut draft = draft(&self.dir)?;
            draft.write_all(&bytes)?;
            draft.persist(self.dir.join(FILE))?;
        }
        Ok(())
    }
}
