//! The corpus on disk: one compressed JSON file for each mined release, never changed once written.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Library, MutantRow, Release, Sheet, TestColumn};
use crate::error::IoContext;
use crate::{Error, Result, packed};

const FORMAT: u32 = 2;
pub(super) const EXTENSION: &str = ".json.zst";
const COMPRESSION: i32 = 17;
/// Far above the matrix of a whole library.
const MOST_MIB: u64 = 1024;
/// Starts the remedy for a missing corpus.
pub(super) const NOT_INSTALLED: &str =
    "The corpus comes with mutility's repository, not with the program. Name its folder with --corpus";
pub(super) const MISFIT: &str = "its parts do not fit each other";

/// All that a later format is sure to have.
#[derive(Deserialize)]
struct Head {
    format: u32,
}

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

pub(super) fn damaged(path: &Path, cause: &dyn std::fmt::Display, command: &str) -> Error {
    Error::input(
        format_args!("the corpus file {} is damaged: {cause}", path.display()),
        format_args!("Restore it, or delete it and run `mutility corpus {command}`."),
    )
}

/// Reads a file that `mutility corpus COMMAND` wrote.
pub(super) fn decode<R: DeserializeOwned>(path: &Path, command: &str) -> Result<R> {
    let damaged = |cause: &dyn std::fmt::Display| damaged(path, cause, command);
    let json = packed::unpack(&fs::read(path).at("read", path)?[..], MOST_MIB).map_err(|error| damaged(&error))?;
    let Head { format } = serde_json::from_str(&json).map_err(|error| damaged(&error))?;
    if format > FORMAT {
        let cause = format!("{} has corpus format {format}, and this mutility reads up to {FORMAT}", path.display());
        return Err(Error::input(cause, "Upgrade mutility."));
    }
    Ok(serde_json::from_str::<Stored<R>>(&json).map_err(|error| damaged(&error))?.release)
}

pub(super) fn check_release(release: &Release, path: &Path, command: &str) -> Result<()> {
    let (library, faults) = (&release.library, &release.faults);
    let fits = faults.iter().all(|it| fits(library, &it.tests, &it.mutants, it.sheet.as_ref()))
        && release.controls.iter().all(|it| fits(library, &[], &[], it.sheet.as_ref()));
    if fits { Ok(()) } else { Err(damaged(path, &MISFIT, command)) }
}

/// Whether `rows` name only tests that are listed, and have their features if there is no source for them.
pub(super) fn fits(library: &Library, tests: &[TestColumn], rows: &[MutantRow], sheet: Option<&Sheet>) -> bool {
    let lists = rows.iter().flat_map(|row| [&row.covered_by, &row.killed_by].into_iter().chain(&row.unchanged_in));
    lists.flatten().all(|&test| (test as usize) < tests.len()) && sheet.map_or(!library.is_history(), Sheet::is_sound)
}

pub(super) fn write(dir: &Path, release: &Release) -> Result<()> {
    encode(&path(dir, &release.library, &release.version), release)
}

pub(super) fn encode(path: &Path, release: &impl Serialize) -> Result<()> {
    let dir = path.parent().unwrap_or(path);
    let stored = Stored { format: FORMAT, runner: crate::jvm::runner::version(), release };
    let json = serde_json::to_string(&stored).map_err(Error::internal)?;
    fs::create_dir_all(dir).at("create", dir)?;
    let mut file = tempfile::NamedTempFile::new_in(dir).at("write in", dir)?;
    packed::pack(&json, COMPRESSION).and_then(|bytes| file.write_all(&bytes)).at("write", path)?;
    file.persist(path).map(drop).map_err(|error| error.error).at("write", path)
}
