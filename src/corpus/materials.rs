//! The sources that a corpus refers to but does not hold, read from the releases' jars.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::PathBuf;

use super::reversion::{self, Reversion};
use super::{Fault, Library, Release};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::project::{self, Dependencies};
use crate::{Error, Result};

/// The files in one of a release's jars.
pub(super) struct Archive(pub Vec<(String, Vec<u8>)>);

impl Archive {
    pub(super) fn fetch(library: &Library, version: &str, classifier: &str) -> Result<Self> {
        let jars = project::resolve(&[format!("{}:{classifier}", library.coordinates(version))], Dependencies::None)?;
        let path: &PathBuf = jars.first().ok_or_else(|| Error::internal("Maven resolved nothing"))?;
        let damaged = |error: &dyn std::fmt::Display| {
            Error::input(
                format_args!("{} is damaged: {error}", path.display()),
                "Delete it, so that it is fetched again.",
            )
        };
        let file = BufReader::new(File::open(path).at("read", path)?);
        let mut jar = zip::ZipArchive::new(file).map_err(|error| damaged(&error))?;
        let mut files = Vec::new();
        for index in 0..jar.len() {
            let mut entry = jar.by_index(index).map_err(|error| damaged(&error))?;
            // A name that leaves the archive has no enclosed form.
            if let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) {
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
                files.push((name.to_string_lossy().into_owned(), bytes));
            }
        }
        files.sort();
        Ok(Self(files))
    }

    /// The Java files, in the order of their paths.
    pub(super) fn sources(&self) -> Result<Vec<SourceFile>> {
        let java = self.0.iter().filter(|(name, _)| name.ends_with(".java"));
        java.map(|(name, bytes)| SourceFile::decode(name, bytes, None)).collect()
    }
}

/// The main sources of a release and of the one before it.
pub struct Materials {
    pub(super) current: Vec<SourceFile>,
    /// Sorted by path. Files that did not change may be missing.
    pub(super) previous: Vec<SourceFile>,
}

impl Materials {
    /// Saves [`Self::fetch`] a start of Maven for each jar of `releases`. One that is missing is reported there.
    pub(crate) fn fetch_ahead(releases: &[&Release]) {
        let published = releases.iter().filter(|release| !release.library.is_history());
        let versions =
            published.flat_map(|it| [&it.version, &it.previous].map(|version| it.library.coordinates(version)));
        let jars: BTreeSet<String> = versions.map(|version| format!("{version}:sources")).collect();
        let _ = project::resolve(&Vec::from_iter(jars), Dependencies::None);
    }

    /// Gets the two sources jars through Maven, which keeps them in its local repository.
    pub fn fetch(release: &Release) -> Result<Self> {
        let sources = |version| Archive::fetch(&release.library, version, "sources")?.sources();
        Ok(Self { current: sources(&release.version)?, previous: sources(&release.previous)? })
    }

    /// The sources of the release, which has the fixes.
    pub fn sources(&self) -> &[SourceFile] {
        &self.current
    }

    /// The file that holds the fault, with the fault in it.
    pub fn faulty_source(&self, fault: &Fault) -> Result<SourceFile> {
        self.reverted(&fault.file, &fault.method)
    }

    /// The fix of a fault, as the hunks of a unified diff.
    pub fn fix(&self, fault: &Fault) -> Result<String> {
        let change = self.reversion(&fault.file, &fault.method)?;
        let lines = |source: &SourceFile| source.text().replace("\r\n", "\n");
        let (faulty, fixed) = (lines(&change.faulty_source()), lines(change.source));
        Ok(similar::TextDiff::from_lines(&faulty, &fixed).unified_diff().context_radius(5).to_string())
    }

    /// A file with the old body of one method put back.
    pub(super) fn reverted(&self, file: &str, method: &str) -> Result<SourceFile> {
        self.reversion(file, method).map(|change| change.faulty_source())
    }

    fn reversion(&self, file: &str, method: &str) -> Result<Reversion<'_>> {
        let mut changed = self.pairs().filter(|(current, _)| current.path() == file).flat_map(reversion::between);
        changed.find(|change| change.method == method).ok_or_else(|| {
            Error::input(
                format_args!("the sources show no change to {method} in {file}"),
                "Delete the jars from the local Maven repository, or mine this release again.",
            )
        })
    }

    /// Each file of the release with its previous version.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&SourceFile, &SourceFile)> {
        self.current.iter().filter_map(|current| {
            let position = self.previous.binary_search_by(|previous| previous.path().cmp(current.path())).ok()?;
            Some((current, &self.previous[position]))
        })
    }
}
