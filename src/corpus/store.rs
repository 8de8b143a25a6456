//! Reads the releases of a corpus.

use std::path::Path;

use super::file::{NOT_INSTALLED, check_release, decode, files};
use super::sample::MOST_MUTANTS_PER_FAULT;
use super::{Fault, Release, addition};
use crate::{Error, Result};

/// Reads every release of the corpus in `dir`, in the order of their file names.
pub fn load(dir: &Path) -> Result<Vec<Release>> {
    let paths = files(dir);
    if paths.is_empty() {
        return Err(Error::input(
            format_args!("there is no corpus in {}", dir.display()),
            format_args!("{NOT_INSTALLED}, or mine your own with `mutility corpus mine --git .`"),
        ));
    }
    paths.iter().map(|path| read(path)).collect()
}

/// Reads a release with all that was added to it.
pub(super) fn read(path: &Path) -> Result<Release> {
    let mut release: Release = decode(path, "mine")?;
    check_release(&release, path, "mine")?;
    release.faults.iter_mut().filter(|fault| fault.sampled_to == 0).for_each(migrate_from_format_1);
    addition::apply_all(path, &mut release)?;
    Ok(release)
}

/// Format 1 does not say how far a sample goes, so that is told by its size.
fn migrate_from_format_1(fault: &mut Fault) {
    let highest = fault.mutants.iter().map(|row| row.id).max();
    fault.sampled_to = highest.filter(|_| fault.mutants.len() >= MOST_MUTANTS_PER_FAULT).unwrap_or(u64::MAX);
}
