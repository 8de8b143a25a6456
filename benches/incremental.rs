//! What stored verdicts save: a cold run of a library, a rerun, and runs after an edit to one method.
//!
//! `cargo bench --bench incremental [-- GROUP:ARTIFACT:VERSION]`. The methods are a seeded sample of all that have
//! a body, and each edit starts from the cold run's store. The last result is compared with that of a cold run.

#[allow(dead_code, reason = "each benchmark uses a part of this")]
mod common;
#[allow(dead_code, reason = "each benchmark uses a part of this")]
mod libraries;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use common::Usage;
use libraries::{BUILD_ARGS, Result};
use mutility::execute::{Event, Options};
use mutility::java::{Field, Kind, SourceFile, Span, Tree};
use mutility::project::{self, BuildOptions};
use mutility::report::Report;
use mutility::store::Store;
use mutility::{Plan, PlanOptions, Stop};
use rand::SeedableRng;
use rand::seq::SliceRandom;

const LIBRARY: &str = "commons-cli:commons-cli:1.9.0";
const EDITS: usize = 5;
/// Changes a method's code, gives it new mutants, and breaks no test.
const STATEMENT: &str = " if (Thread.currentThread() == null) { throw new IllegalStateException(); }";

/// Seconds of CPU, child processes included, and by the clock.
#[derive(Clone, Copy)]
struct Cost {
    cpu: f64,
    wall: f64,
}

struct Measured {
    build: Cost,
    /// Ranking and execution.
    run: Cost,
    reused: usize,
    report: Report,
}

fn main() -> Result<()> {
    let library = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_else(|| LIBRARY.to_owned());
    let dir = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (root, first_store) = (dir.path().join("project"), dir.path().join("store"));
    libraries::unpack(&library, &root)?;
    let cold = measure(&root, Some(&first_store))?;
    println!("{library}: CPU seconds of the build, then CPU and wall seconds of the rest, and their share of cold");
    show("cold", &cold, &cold);
    println!(
        "  the store has {} bytes",
        files(&first_store)?.iter().flat_map(fs::metadata).map(|it| it.len()).sum::<u64>()
    );
    show("unchanged", &measure(&root, Some(&first_store))?, &cold);

    let mut methods = methods(&root)?;
    methods.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    methods.truncate(EDITS);
    let mut shares = [Vec::new(), Vec::new()];
    for (number, (name, source, start)) in (1..).zip(&methods) {
        let (path, store) = (root.join(source.path()), dir.path().join(format!("store-{number}")));
        fs::create_dir(&store)?;
        for file in files(&first_store)? {
            fs::copy(&file, store.join(file.strip_prefix(&first_store)?))?;
        }
        fs::write(&path, source.encode(&source.spliced(Span { start: *start, end: *start }, STATEMENT)))?;
        let edited = measure(&root, Some(&store))?;
        show(name, &edited, &cold);
        shares[0].push(edited.run.cpu / cold.run.cpu);
        shares[1].push((edited.build.cpu + edited.run.cpu) / (cold.build.cpu + cold.run.cpu));
        if number == methods.len() {
            compare(&edited.report, &measure(&root, None)?.report)?;
        }
        fs::write(&path, source.encode(source.text()))?;
    }
    for (label, mut shares) in ["without", "with"].into_iter().zip(shares) {
        shares.sort_by(f64::total_cmp);
        let [median, worst] = [shares.len() / 2, shares.len() - 1].map(|at| 100.0 * shares[at]);
        println!("After an edit, {label} the build: {median:.1}% of a cold run's CPU (median), at most {worst:.1}%");
    }
    Ok(())
}

fn build_options() -> BuildOptions {
    BuildOptions { build_args: BUILD_ARGS.map(str::to_owned).to_vec(), ..BuildOptions::default() }
}

/// Builds first, so that the run finds the build done.
fn measure(root: &Path, store: Option<&Path>) -> Result<Measured> {
    let options = build_options();
    let (_, build) = timed(|| Ok(project::build(&project::locate(root, &options)?, &options, &Stop::default())?))?;
    let reused = AtomicUsize::new(0);
    let (report, run) = timed(|| {
        let mut plan = Plan::new(root, PlanOptions { build: build_options(), ..PlanOptions::default() })?;
        store.into_iter().for_each(|dir| plan.use_store(Store { dir: dir.to_owned(), limit: u64::MAX }));
        Ok(plan.run(&Options::default(), &|event| match event {
            Event::Reused { verdicts } => _ = reused.fetch_add(verdicts, Relaxed),
            Event::Warning(warning) => eprintln!("warning: {warning}"),
            _ => {}
        })?)
    })?;
    Ok(Measured { build, run, reused: reused.into_inner(), report })
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Cost)> {
    let cpu = || -> Result<f64> {
        Ok((Usage::of(libc::RUSAGE_SELF)?.cpu + Usage::of(libc::RUSAGE_CHILDREN)?.cpu).as_secs_f64())
    };
    let (before, started) = (cpu()?, Instant::now());
    let result = work()?;
    Ok((result, Cost { cpu: cpu()? - before, wall: started.elapsed().as_secs_f64() }))
}

fn show(label: &str, Measured { build, run, reused, report }: &Measured, cold: &Measured) {
    let [cpu_share, wall_share] = [run.cpu / cold.run.cpu, run.wall / cold.run.wall].map(|share| 100.0 * share);
    println!(
        "  {label:<48} {:5.1} | {:6.1} {:6.1} | {cpu_share:5.1}% {wall_share:5.1}% | {reused} of {} reused",
        build.cpu,
        run.cpu,
        run.wall,
        report.mutants().len()
    );
}

/// Each method's name and file, and the offset after its opening brace.
fn methods(root: &Path) -> Result<Vec<(String, SourceFile, u32)>> {
    let mut methods = Vec::new();
    for (_, source) in project::locate(root, &build_options())?.read_sources().0 {
        let (tree, file) = (Tree::parse(&source)?, source.path().rsplit('/').next().unwrap_or_default());
        for method in tree.root(&source).descendants().filter(|node| node.kind() == Kind::MethodDeclaration) {
            if let (Some(name), Some(body)) = (method.field(Field::Name), method.field(Field::Body)) {
                methods.push((format!("{file} {}", name.text()), source.clone(), body.span().start + 1));
            }
        }
    }
    Ok(methods)
}

fn compare(incremental: &Report, cold: &Report) -> Result<()> {
    let pairs = incremental.mutants().zip(cold.mutants());
    let differing: Vec<_> = pairs.filter(|(a, b)| a.outcome != b.outcome).collect();
    for (a, b) in &differing {
        println!("  {} at {}:{} is {:?}, but cold {:?}", a.id, a.file, a.line, a.outcome, b.outcome);
    }
    println!("  {} of {} results differ from a cold run's", differing.len(), cold.mutants().len());
    if differing.is_empty() && incremental.tests() == cold.tests() { Ok(()) } else { Err("the runs disagree".into()) }
}

fn files(dir: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect()
}
