//! Keeps the last run in the state folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Report;
use super::result::{Entry, SCHEMA, Version};
use crate::error::IoContext;
use crate::{Error, Result};

const FILE: &str = "last-run.json";

/// Writes the file at `path` anew. A reader sees the old content or the new, never a part.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let replace = || -> io::Result<()> {
        // Made by `File`, it gets the user's usual permissions, not a temporary file's private ones.
        let draft = tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    replace().at("write", path)
}

impl Report {
    /// Makes this the last run of `state_dir`.
    pub fn store(&self, state_dir: &Path) -> Result<()> {
        let path = state_dir.join(FILE);
        fs::create_dir_all(state_dir).at("write", &path)?;
        replace_file(&path, |out| Ok(serde_json::to_writer(out, self)?))
    }

    pub(crate) fn is_stored(state_dir: &Path) -> bool {
        state_dir.join(FILE).exists()
    }

    /// The last run of `state_dir`, if there was one.
    pub fn load(state_dir: &Path) -> Result<Option<Self>> {
        let path = state_dir.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result.at("read", &path)?,
        };
        let refusal = |problem: String| {
            let cause = format!("the stored run {} {problem}", path.display());
            Error::input(cause, "Replace it by running `mutility run` again.")
        };
        let damaged = |error: serde_json::Error| refusal(format!("is damaged: {error}"));
        let Version { schema } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if schema != SCHEMA {
            return Err(refusal(format!("has schema {schema}, and this version of mutility reads {SCHEMA}")));
        }
        let mut report: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        match report.entries.iter().find(|entry| !report.holds_all_of(entry)) {
            Some(entry) => Err(refusal(format!("is damaged: mutant {} points outside it", entry.id))),
            None if !report.has_possible_counts() => Err(refusal("is damaged: a count is too large".to_owned())),
            None => {
                report.find_gaps();
                Ok(Some(report))
            }
        }
    }

    pub(super) fn has_possible_counts(&self) -> bool {
        self.filtered.values().try_fold(0, |sum: usize, &count| sum.checked_add(count)).is_some()
    }

    pub(super) fn holds_all_of(&self, entry: &Entry) -> bool {
        let span = entry.span[0] as usize..entry.span[1] as usize;
        let tests = entry.outcome.iter().flat_map(|outcome| outcome.covered_by.iter().chain(&outcome.killed_by));
        self.sources.get(entry.file as usize).is_some_and(|source| source.text().get(span).is_some())
            && (entry.method.max(entry.operator) as usize) < self.names.len()
            && tests.chain(&entry.killer).all(|test| (test.0 as usize) < self.tests().len())
    }
}

/// Sources are stored as path and text. Entries hold the stored offsets, so the encoding is not needed.
pub(super) mod sources {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::java::SourceFile;

    pub(crate) fn serialize<S: Serializer>(sources: &[SourceFile], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(sources.iter().map(|source| (source.path(), source.text())))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<SourceFile>, D::Error> {
        let pairs = Vec::<(String, String)>::deserialize(deserializer)?;
        Ok(pairs.into_iter().map(|(path, text)| SourceFile::from_text(path, text)).collect())
    }
}
