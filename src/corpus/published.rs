//! Mines the releases of a library from their published jars.

use std::cell::OnceCell;
use std::time::Duration;

use tempfile::TempDir;

use super::edition::Edition;
use super::history::{LOOK_BACK, TestHistory};
use super::materials::Archive;
use super::mine::Earlier;
use super::workbench::Workbench;
use super::{Materials, Miner, Release, Series, file, store};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::project::{self, Dependencies};
use crate::{Result, Stop};

pub(super) struct Published<'a> {
    series: &'a Series,
    version: String,
    previous: String,
    materials: Materials,
    /// The main sources of the releases before the previous one, the latest first.
    older: OnceCell<Result<Vec<Vec<SourceFile>>>>,
    dir: TempDir,
}

impl<'a> Published<'a> {
    pub(super) fn fetch(series: &'a Series, release: &Release) -> Result<Self> {
        Ok(Self {
            series,
            version: release.version.clone(),
            previous: release.previous.clone(),
            materials: Materials::fetch(release)?,
            older: OnceCell::new(),
            dir: tempfile::tempdir().at("write in", &std::env::temp_dir())?,
        })
    }

    fn archive(&self, version: &str, classifier: &str) -> Result<Archive> {
        Archive::fetch(&self.series.library(), version, classifier)
    }
}

impl Edition for Published<'_> {
    fn materials(&self) -> &Materials {
        &self.materials
    }

    fn tests(&self) -> Result<TestHistory> {
        let tests = |version| self.archive(version, "test-sources")?.sources();
        Ok(TestHistory::new(&tests(&self.version)?, &tests(&self.previous)?))
    }

    fn build(&self, stop: &Stop) -> Result<Workbench> {
        let tests = self.archive(&self.version, "test-sources")?;
        Workbench::new(self.series, &self.version, &tests, self.dir.path(), stop)
    }

    fn past(&self, file: &str) -> Result<Vec<Option<SourceFile>>> {
        let older = self.older.get_or_init(|| {
            let versions = self.series.versions.iter().rev().skip_while(|version| **version != self.previous);
            versions.skip(1).take(LOOK_BACK).map(|version| self.archive(version, "sources")?.sources()).collect()
        });
        let releases = [&self.materials.previous].into_iter().chain(older.as_ref().map_err(Clone::clone)?);
        Ok(releases.map(|sources| sources.iter().find(|source| source.path() == file).cloned()).collect())
    }
}

impl Miner<'_> {
    /// Mines the releases of one library that are not stored yet, with `allowance` for the mutants of each fault.
    ///
    /// A release that cannot be fetched or built gives a warning. Returns how many those are.
    pub(crate) fn mine(&self, series: &Series, allowance: Duration) -> Result<usize> {
        let library = series.library();
        let path = |version: &str| file::path(self.dir, &library, version);
        if series.versions.iter().skip(1).any(|version| !path(version).exists()) {
            let jars = |version| ["sources", "test-sources"].map(|it| format!("{}:{it}", library.coordinates(version)));
            // This only saves starts of Maven. A jar that is missing is reported by the release that needs it.
            let all: Vec<String> = series.versions.iter().flat_map(|version| jars(version)).collect();
            let _ = project::resolve(&all, Dependencies::None);
        }
        let (mut earlier, mut failures) = (Earlier::default(), 0);
        let paths = series.versions.iter().map(|version| path(version)).filter(|path| path.exists());
        let stored = paths.map(|path| store::read(&path)).collect::<Result<Vec<_>>>()?;
        // A release that is mined late must leave room for the faults that the later ones have stored.
        stored.iter().for_each(|release| earlier.count_faults(release));
        for [previous, version] in series.versions.array_windows() {
            if let Some(release) = stored.iter().find(|release| release.version == *version) {
                earlier.note_slow_tests(release);
                continue;
            }
            let mut release = Release::new(&library, version, previous);
            let edition = Published::fetch(series, &release);
            let mined = edition.and_then(|it| self.mine_edition(&mut release, &it, &earlier, allowance, false));
            match self.tolerate(&release.name(), mined)? {
                Some(()) => earlier.add(&release),
                None => failures += 1,
            }
        }
        Ok(failures)
    }
}
