//! Numbers the jobs for woven code, and compiles that code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::woven_cache::WovenCache;
use crate::jvm::compiler::{CompileError, Compiler};
use crate::weave::{Job, Weaver, Woven};
use crate::{Error, Result, Stop};

/// The fewest numbers that are set aside for a file.
const FEWEST_NUMBERS: usize = 64;

/// What a session weaves.
pub(crate) struct Weaving<'j> {
    /// For each of the session's jobs, the number by which woven code knows it.
    pub(super) numbers: Vec<usize>,
    /// Those jobs and any others, by their numbers.
    jobs: BTreeMap<usize, Job<'j>>,
    /// Stands for all that the files are compiled against. With it, their classes are kept for later runs.
    pub(super) surroundings: Option<String>,
}

impl<'j> Weaving<'j> {
    /// Only these jobs, numbered by their positions.
    pub(crate) fn of(jobs: &[Job<'j>]) -> Self {
        let numbers = (0..jobs.len()).collect();
        Self { numbers, jobs: jobs.iter().copied().enumerate().collect(), surroundings: None }
    }

    /// For the jobs at the positions `own` among `all` of a run. A file is woven the same whichever those are, and
    /// mostly the same after an edit to another file: it gets all its jobs, and has numbers to spare.
    pub(crate) fn reusable(all: &[Job<'j>], own: &[usize], surroundings: String) -> Self {
        let (path, mut order) = (|&job: &usize| all[job].source.path(), Vec::from_iter(0..all.len()));
        order.sort_by_key(|job| (path(job), all[*job].span, all[*job].replacement));
        let (mut numbers, mut first) = (vec![0; all.len()], 0);
        for file in order.chunk_by(|one, other| path(one) == path(other)) {
            file.iter().zip(first..).for_each(|(&job, number)| numbers[job] = number);
            first += file.len().max(FEWEST_NUMBERS).next_power_of_two();
        }
        let files = BTreeSet::from_iter(own.iter().map(path));
        Self {
            numbers: own.iter().map(|&job| numbers[job]).collect(),
            jobs: order.iter().filter(|job| files.contains(path(job))).map(|&job| (numbers[job], all[job])).collect(),
            surroundings: Some(surroundings),
        }
    }

    /// More than any number.
    pub(super) fn end(&self) -> usize {
        self.jobs.last_key_value().map_or(0, |(last, _)| last + 1)
    }

    pub(super) fn job(&self, number: usize) -> &Job<'j> {
        &self.jobs[&number]
    }

    /// One for each file, in the order of their paths.
    pub(super) fn weavers(&self) -> Result<Vec<Weaver<'j>>> {
        let mut by_file: BTreeMap<&str, Vec<(usize, Job<'j>)>> = BTreeMap::new();
        self.jobs.iter().for_each(|(&number, job)| by_file.entry(job.source.path()).or_default().push((number, *job)));
        by_file.into_par_iter().map(|(_, jobs)| Weaver::new(jobs[0].1.source, jobs)).collect()
    }
}

/// Fills `output` with the woven classes, of which it compiles those that the `cache` lacks.
pub(super) fn compile_woven(
    compiler: &mut Compiler,
    cache: Option<&WovenCache<'_>>,
    weavers: &mut [Weaver<'_>],
    output: &Path,
    stop: &Stop,
) -> Result<()> {
    let Some(cache) = cache else { return compile(compiler, weavers.iter_mut().collect(), output, stop) };
    let missed: Vec<_> = weavers.par_iter_mut().map(|weaver| cache.restore(weaver, output).err()).collect();
    let new = Vec::from_iter(weavers.iter_mut().zip(&missed).filter_map(|(weaver, missed)| missed.and(Some(weaver))));
    if !new.is_empty() {
        compile(compiler, new, output, stop)?;
        cache.keep(weavers, &missed, output);
    }
    Ok(())
}

/// Compiles the woven files, taking mutants out until they do compile.
fn compile(compiler: &mut Compiler, weavers: Vec<&mut Weaver<'_>>, output: &Path, stop: &Stop) -> Result<()> {
    // javac writes nothing while any file has an error. Files with errors go round on their own,
    // so that the rest are compiled twice at most.
    let mut batches = vec![weavers];
    while let Some(mut batch) = batches.pop() {
        let woven: Vec<Woven> = batch.iter().map(|weaver| weaver.weave()).collect();
        let files: Vec<_> = batch.iter().zip(&woven).map(|(weaver, woven)| (weaver.source(), &*woven.text)).collect();
        let errors = compiler.compile(&files, output, stop)?;
        if errors.is_empty() {
            continue;
        }
        if errors.iter().all(|error| error.place.is_none()) && batch.len() > 1 {
            let half = batch.split_off(batch.len() / 2);
            batches.extend([half, batch]);
            continue;
        }
        let alone = batch.len() == 1;
        let (mut clean, mut faulty) = (Vec::new(), Vec::new());
        for (position, (weaver, woven)) in batch.into_iter().zip(&woven).enumerate() {
            let is_own = |error: &&CompileError| alone || error.place.is_some_and(|(file, _)| file == position);
            let own: Vec<&CompileError> = errors.iter().filter(is_own).collect();
            match own.first() {
                None => clean.push(weaver),
                Some(error) if weaver.is_bare() => return Err(unmutated_failure(weaver, error)),
                Some(_) => {
                    let offsets: Vec<usize> = own.iter().filter_map(|error| Some(error.place?.1)).collect();
                    weaver.retreat(woven, &offsets);
                    faulty.push(weaver);
                }
            }
        }
        batches.extend([clean, faulty].into_iter().filter(|batch| !batch.is_empty()));
    }
    Ok(())
}

fn unmutated_failure(weaver: &Weaver<'_>, error: &CompileError) -> Error {
    let source = weaver.source();
    let line = error.place.map_or(String::new(), |(_, offset)| format!(":{}", source.line(offset as u32)));
    Error::project(
        format_args!("{}{line} does not compile even without mutants: {}", source.path(), error.message),
        "Compare the compiler options in `mutility doctor` with the build's, or leave the file out with --exclude.",
    )
}
