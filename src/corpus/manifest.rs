//! The list of libraries and releases that a corpus is mined from.

use std::path::Path;

use serde::Deserialize;

use super::Library;
use super::file::NOT_INSTALLED;
use crate::{Error, Result, text};

/// The manifest's name inside a corpus folder.
pub(crate) const MANIFEST: &str = "libraries.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    library: Vec<Series>,
}

/// A library's consecutive releases.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Series {
    group: String,
    artifact: String,
    /// Oldest first. Each but the first is mined against the one before it.
    pub versions: Vec<String>,
    /// Globs for test sources that are not built, such as benchmarks and tests that use the network.
    #[serde(default)]
    pub leave_out: Vec<String>,
    /// Arguments for the tests' JVMs.
    #[serde(default)]
    pub jvm_args: Vec<String>,
    /// Options for javac, in place of `--release 8`.
    #[serde(default)]
    pub javac_args: Option<Vec<String>>,
}

impl Series {
    /// Reads the manifest of the corpus in `dir`.
    pub fn read_all(dir: &Path) -> Result<Vec<Self>> {
        let path = dir.join(MANIFEST);
        if !path.exists() {
            return Err(Error::input(
                format_args!("there is no {MANIFEST} in {} to list the releases", dir.display()),
                format_args!("{NOT_INSTALLED}, or mine your own history with --git DIR."),
            ));
        }
        let manifest: Manifest = toml::from_str(&text::read(&path)?).map_err(|error| {
            Error::input(
                format_args!("{} is not a corpus manifest: {error}", path.display()),
                "Give each [[library]] a `group`, an `artifact` and a list of `versions`.",
            )
        })?;
        Ok(manifest.library)
    }

    /// The library that the releases belong to.
    pub fn library(&self) -> Library {
        Library { group: self.group.clone(), artifact: self.artifact.clone() }
    }
}
