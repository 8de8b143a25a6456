//! Keeps the patch of each commit between runs. A commit never changes, so nothing here goes stale.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::patch::Patch;
use crate::packed;

/// Part of the file's name. It goes up whenever a patch would be read differently.
const VERSION: u32 = 1;
const COMPRESSION: i32 = 1;
const MOST_MIB: u64 = 512;

/// The file for one checkout. If it cannot be read or written, git is only asked again.
pub(super) struct Cache(PathBuf);

impl Cache {
    pub(super) fn new(folder: &Path, checkout: &Path) -> Self {
        let name = blake3::hash(checkout.as_os_str().as_encoded_bytes()).to_hex();
        Self(folder.join(format!("{}-{VERSION}.json.zst", &name[..16])))
    }

    /// The patches by commit.
    pub(super) fn read(&self) -> HashMap<String, Patch> {
        let text = fs::read(&self.0).and_then(|bytes| packed::unpack(&bytes[..], MOST_MIB));
        let patches: Option<Vec<_>> = text.ok().and_then(|text| serde_json::from_str(&text).ok());
        patches.into_iter().flatten().collect()
    }

    pub(super) fn write(&self, patches: &[(&str, &Patch)]) -> std::io::Result<()> {
        let folder = self.0.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&packed::pack(&serde_json::to_string(patches)?, COMPRESSION)?)?;
        file.persist(&self.0).map(drop).map_err(|error| error.error)
    }
}
