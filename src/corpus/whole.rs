//! One kill matrix of all the classes of a library together, in which a test also kills outside its own class.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::labels::hash;
use super::{Lineage, Miner, Mining, Release, Sheet, Whole, WholeFile, file};
use crate::Result;
use crate::analyze::{Analyzer, FileAnalysis};
use crate::execute::Test;
use crate::java::SourceFile;
use crate::mutate::Config;

const FOLDER: &str = "whole";
/// Few libraries run more, and every mutant that is drawn must be woven.
const MOST_MUTANTS_PER_SECOND: f64 = 50.0;
/// One huge file, which may cost no time as no test reaches it, must not end the draw.
const FEWEST_FILES: usize = 10;

impl Whole {
    /// The stored matrix of a release, if it has one.
    pub fn stored(dir: &Path, release: &Release) -> Result<Option<Self>> {
        let path = path(dir, release);
        let stored: Option<Self> = path.exists().then(|| file::decode(&path, "matrix")).transpose()?;
        let fits = |whole: &Self| {
            whole.library == release.library
                && whole.files.iter().all(|it| file::fits(&whole.library, &whole.tests, &it.mutants, it.sheet.as_ref()))
        };
        if stored.iter().all(fits) { Ok(stored) } else { Err(file::damaged(&path, &file::MISFIT, "matrix")) }
    }
}

fn path(dir: &Path, release: &Release) -> PathBuf {
    file::path(&dir.join(FOLDER), &release.library, &release.version)
}

impl Miner<'_> {
    /// Records the matrix of a library that has faults among `releases` and no matrix yet. It is made of the release
    /// with the most faults, which is known to build.
    ///
    /// Files are taken whole, in the order of a hash of their paths, for as long as `allowance` lasts.
    pub(crate) fn record_whole(
        &self,
        lineage: Lineage,
        releases: &[Release],
        allowance: Duration,
    ) -> Result<Option<Whole>> {
        let library = lineage.library();
        let own = || releases.iter().filter(|release| release.library == library && !release.faults.is_empty());
        let release = own().max_by_key(|release| release.faults.len());
        let Some(release) = release.filter(|_| own().all(|release| !path(self.dir, release).exists())) else {
            return Ok(None);
        };
        (self.tell)(Mining::Release(&release.name()));
        let edition = lineage.open(release)?;
        let bench = edition.build(&self.stop)?;
        let (all_mutants, files) = draw(edition.materials().sources(), allowance);
        let jobs = files.iter().flat_map(|(source, analysis)| analysis.mutants.iter().map(|mutant| (*source, mutant)));
        let slow = releases.iter().filter(|it| it.library == library).flat_map(|it| it.slow_tests.iter().cloned());
        let column = |test: &Test| test.failure.is_none().then(|| test.into());
        let (jobs, stop) = (Vec::from_iter(jobs), self.stop.clone());
        let matrix = self.matrix(&bench.project, &jobs, slow.collect(), allowance, stop, column)?;

        let mut rows = matrix.rows.into_iter();
        let part = |(source, analysis): &(&SourceFile, FileAnalysis)| {
            let mutants: Vec<_> = rows.by_ref().take(analysis.mutants.len()).collect();
            let sheet = library.is_history().then(|| Sheet::of(source, analysis, u64::MAX));
            (mutants.len() == analysis.mutants.len()).then(|| WholeFile { file: source.path().into(), mutants, sheet })
        };
        let files: Vec<WholeFile> = files.iter().map_while(part).collect();
        if files.is_empty() {
            let cause = format!("the time was spent before any file of {} was done", release.name());
            return Err(crate::Error::project(cause, "Allow more with --seconds."));
        }
        let whole = Whole { library, version: release.version.clone(), all_mutants, tests: matrix.tests, files };
        file::encode(&path(self.dir, release), &whole).map(|()| Some(whole))
    }
}

/// How many mutants `sources` have, and the files that `allowance` may last for.
fn draw(sources: &[SourceFile], allowance: Duration) -> (usize, Vec<(&SourceFile, FileAnalysis)>) {
    let most = (allowance.as_secs_f64() * MOST_MUTANTS_PER_SECOND) as usize;
    let (analyzer, config) = (Analyzer::new(sources), Config::default());
    let mut order: Vec<&SourceFile> = sources.iter().collect();
    order.sort_by_cached_key(|source| hash(source.path()));
    let (mut all, mut taken, mut files) = (0, 0, Vec::new());
    for source in order {
        let Ok(analysis) = analyzer.analyze(source, "", &config) else { continue };
        all += analysis.mutants.len();
        if taken < most && !analysis.mutants.is_empty() {
            taken += analysis.mutants.len().min(most / FEWEST_FILES);
            files.push((source, analysis));
        }
    }
    (all, files)
}
