//! What later operators and features add to a stored release, in files of their own beside it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{MutantRow, Release, Sheet, file};
use crate::Result;
use crate::error::IoContext;

const FOLDER: &str = "added";

/// In the order of the release's faults and controls. A sheet replaces the one before it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Addition {
    pub faults: Vec<(Vec<MutantRow>, Option<Sheet>)>,
    pub controls: Vec<Option<Sheet>>,
}

/// Where the additions to the release in `release_file` go, in order. Their names hold a hash of that file, so that
/// those of an earlier mining of the release are never read.
pub(super) fn paths(release_file: &Path, release: &Release) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    let hash = blake3::hash(&fs::read(release_file).at("read", release_file)?).to_hex();
    let (dir, library) = (release_file.with_file_name(FOLDER), release.library.clone());
    let name = format!("{}-{}", release.version, &hash[..8]);
    Ok((1..).map(move |number| file::path(&dir, &library, &format!("{name}-{number}"))))
}

/// Adds to `release`, which was read from `release_file`, all that was stored for it later.
pub(super) fn apply_all(release_file: &Path, release: &mut Release) -> Result<()> {
    for path in paths(release_file, release)?.take_while(|path| path.exists()) {
        let Addition { faults, controls } = file::decode(&path, "extend")?;
        for (fault, (rows, sheet)) in release.faults.iter_mut().zip(faults) {
            fault.mutants.extend(rows);
            fault.sheet = sheet.or(fault.sheet.take());
        }
        for (control, sheet) in release.controls.iter_mut().zip(controls) {
            control.sheet = sheet.or(control.sheet.take());
        }
        file::check_release(release, &path, "extend")?;
    }
    Ok(())
}
