//! `mutility corpus list` and `show`: what a corpus holds.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use crate::cli::console;
use crate::corpus::{Fault, Library, Materials, Release, Split};
use crate::execute::Status;
use crate::report::style::{counted, grouped, printable, printable_lines};
use crate::{Error, Result};

/// More triggers than this are only counted.
const TRIGGERS_SHOWN: usize = 10;

pub(super) fn list(out: &mut dyn Write, releases: &[Release], name_faults: bool) -> io::Result<()> {
    let mut libraries: BTreeMap<&Library, Vec<&Release>> = BTreeMap::new();
    releases.iter().for_each(|release| libraries.entry(&release.library).or_default().push(release));
    let line = |out: &mut dyn Write, name: &str, split: &str, releases: &[&Release]| {
        let faults = || releases.iter().flat_map(|release| &release.faults);
        let rows = || faults().flat_map(|fault| &fault.mutants);
        let count = |wanted: fn(Status) -> bool| grouped(rows().filter(|row| wanted(row.status)).count());
        let (all, detected) = (count(|_| true), count(Status::is_detected));
        let (invalid, unfinished) =
            (count(|status| status == Status::Invalid), count(|status| matches!(status, Status::NotRun(_))));
        let (name, mined, faults) = (printable(name), releases.len(), faults().count());
        writeln!(out, "{name:24}{split:12}{mined:>9}{faults:>8}{all:>9}{detected:>10}{invalid:>9}{unfinished:>12}")
    };
    writeln!(out, "{:36} Releases  Faults  Mutants  Detected  Invalid  Unfinished", "Library")?;
    for (library, own) in &libraries {
        let split = if library.split() == Split::HoldOut { "hold-out" } else { "development" };
        line(out, &library.artifact, split, own)?;
    }
    line(out, "All", "", &releases.iter().collect::<Vec<_>>())?;
    let controls = counted(releases.iter().map(|release| release.controls.len()).sum(), "control");
    let timed: Vec<u32> = releases.iter().filter_map(|release| release.cpu_seconds).collect();
    if !timed.is_empty() {
        let minutes = timed.iter().map(|&seconds| f64::from(seconds)).sum::<f64>() / 60.0;
        writeln!(out, "\n{controls}. Mining {} took {minutes:.1} CPU minutes.", counted(timed.len(), "release"))?;
    }

    let mut rejected = BTreeMap::new();
    releases
        .iter()
        .flat_map(|release| &release.rejected)
        .for_each(|(why, count)| *rejected.entry(why).or_insert(0) += count);
    writeln!(out, "\nChanged methods that are not kept as faults:")?;
    for (why, count) in rejected {
        writeln!(out, "{:>8}  {}", grouped(count), why.description())?;
    }
    for release in releases.iter().filter(|release| name_faults && !release.faults.is_empty()) {
        writeln!(out, "\n{} {}", printable(&release.library.artifact), printable(&release.version))?;
        for fault in &release.faults {
            let triggers = fault.tests.iter().filter(|test| test.trigger).count();
            writeln!(
                out,
                "  {} ({} of {})",
                printable(&fault.method),
                grouped(triggers),
                counted(fault.tests.len(), "test")
            )?;
        }
    }
    Ok(())
}

/// Prints the fixes and triggers of the `wanted` faults or libraries, or of all; or of a `sample` of those.
pub(super) fn show(releases: &[Release], wanted: &[String], sample: Option<NonZeroUsize>) -> Result<()> {
    let mut faults: Vec<(String, &Release, &Fault)> = Vec::new();
    for release in releases {
        let name = |number: usize| format!("{}-{}-{number}", release.library.artifact, release.version);
        faults.extend(release.faults.iter().zip(1..).map(|(fault, number)| (name(number), release, fault)));
    }
    let is_named =
        |name: &str, by: &str| name.strip_prefix(by).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    if let Some(unknown) = wanted.iter().find(|by| !faults.iter().any(|(name, ..)| is_named(name, by))) {
        let remedy = "Name a library, a release as in commons-cli-1.4, or its first fault as in commons-cli-1.4-1.";
        return Err(Error::input(format_args!("the corpus has no fault of `{unknown}`"), remedy));
    }
    faults.retain(|(name, ..)| wanted.is_empty() || wanted.iter().any(|by| is_named(name, by)));
    if let Some(size) = sample {
        faults.sort_by_cached_key(|(name, ..)| *blake3::hash(name.as_bytes()).as_bytes());
        faults.truncate(size.get());
        faults.sort_by(|a, b| a.0.cmp(&b.0));
    }
    for group in faults.chunk_by(|a, b| std::ptr::eq(a.1, b.1)) {
        let release = group[0].1;
        let materials = (!release.library.is_history()).then(|| Materials::fetch(release)).transpose()?;
        for (name, _, fault) in group {
            let in_git = || Ok(format!("  The fix: git show {} -- '*{}'\n", release.version, fault.file));
            let fix = materials.as_ref().map_or_else(in_git, |materials| materials.fix(fault))?;
            console::print(|out| write_fault(out, name, fault, &fix))?;
        }
    }
    Ok(())
}

fn write_fault(out: &mut dyn Write, name: &str, fault: &Fault, fix: &str) -> io::Result<()> {
    writeln!(out, "{}: {}", printable(name), printable(&fault.method))?;
    let triggers: Vec<_> = fault.tests.iter().filter(|test| test.trigger).collect();
    for test in triggers.iter().take(TRIGGERS_SHOWN) {
        writeln!(out, "  Revealed by {}{}", printable(&test.name), if test.new { " (new)" } else { "" })?;
    }
    if triggers.len() > TRIGGERS_SHOWN {
        writeln!(out, "  and by {} more", triggers.len() - TRIGGERS_SHOWN)?;
    }
    writeln!(out, "{}", printable_lines(fix))
}
