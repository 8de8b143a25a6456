//! The corpus on disk: one compressed JSON file for each mined release, never changed once written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Library, Release};
use crate::error::IoContext;
use crate::{Error, Result};

const FORMAT: u32 = 1;
pub(super) const EXTENSION: &str = ".json.zst";
const COMPRESSION: i32 = 17;

#[derive(Serialize, Deserialize)]
struct Stored<R> {
    format: u32,
    /// Which runner executed the tests.
    runner: String,
    release: R,
}

pub(super) fn path(dir: &Path, library: &Library, version: &str) -> PathBuf {
    dir.join(format!("{}-{version}{EXTENSION}", library.artifact))
}

/// The stored files in `dir`, in the order of their names.
pub(super) fn files(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = entries.filter(|path| path.to_string_lossy().ends_with(EXTENSION)).collect();
    paths.sort();
    paths
}

/// Reads every release of the corpus in `dir`, in the order of their file names.
pub fn load(dir: &Path) -> Result<Vec<Release>> {
    let paths = files(dir);
    if paths.is_empty() {
        return Err(Error::input(
            format_args!("there is no corpus in {}", dir.display()),
            "Name the corpus folder with --corpus, or fill this one with `mutility corpus mine`.",
        ));
    }
    paths.iter().map(|path| read(path)).collect()
}

pub(super) fn damaged(path: &Path, cause: &dyn std::fmt::Display, command: &str) -> Error {
    Error::input(
        format_args!("the corpus file {} is damaged: {cause}", path.display()),
        format_args!("Restore it, or delete it and run `mutility corpus {command}`."),
    )
}

/// Reads a file that `mutility corpus COMMAND` wrote.
pub(super) fn decode<R: DeserializeOwned>(path: &Path, command: &str) -> Result<R> {
    let damaged = |cause: &dyn std::fmt::Display| damaged(path, cause, command);
    let json = zstd::decode_all(&fs::read(path).at("read", path)?[..]).map_err(|error| damaged(&error))?;
    let head: Stored<serde::de::IgnoredAny> = serde_json::from_slice(&json).map_err(|error| damaged(&error))?;
    if head.format > FORMAT {
        return Err(Error::input(
            format_args!(
                "{} has corpus format {}, and this mutility reads up to {FORMAT}",
                path.display(),
                head.format
            ),
            "Upgrade mutility.",
        ));
    }
    Ok(serde_json::from_slice::<Stored<R>>(&json).map_err(|error| damaged(&error))?.release)
}

pub(super) fn read(path: &Path) -> Result<Release> {
    let damaged = |cause: &dyn std::fmt::Display| damaged(path, cause, "mine");
    let release: Release = decode(path, "mine")?;
    for fault in &release.faults {
        let mut columns = fault.mutants.iter().flat_map(|row| row.covered_by.iter().chain(&row.killed_by));
        if columns.any(|&test| test as usize >= fault.tests.len()) {
            return Err(damaged(&format_args!("the matrix of {} names a test that it does not have", fault.method)));
        }
    }
    Ok(release)
}

pub(super) fn write(dir: &Path, release: &Release) -> Result<()> {
    encode(&path(dir, &release.library, &release.version), release)
}

pub(super) fn encode(path: &Path, release: &impl Serialize) -> Result<()> {
    let dir = path.parent().unwrap_or(path);
    let stored = Stored { format: FORMAT, runner: crate::execute::runner_version(), release };
    let json = serde_json::to_vec(&stored).map_err(Error::internal)?;
    let mut file = tempfile::NamedTempFile::new_in(dir).at("write in", dir)?;
    zstd::encode_all(&json[..], COMPRESSION).and_then(|bytes| file.write_all(&bytes)).at("write", path)?;
    file.persist(path).map(drop).map_err(|error| error.error).at("write", path)
}
