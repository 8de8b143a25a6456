//! Runs the mutants that later operators add to a stored release.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::addition::{Addition, paths};
use super::matrix::class_of;
use super::mine::LONGEST_FAULT;
use super::workbench::Workbench;
use super::{Fault, Lineage, Miner, Mining, MutantRow, Release, Sheet, TestColumn, file, sample, sheet};
use crate::analyze::Analyzer;
use crate::execute::Test;
use crate::java::SourceFile;
use crate::mutate::Mutant;
use crate::{Error, Result};

impl Miner<'_> {
    /// Runs the mutants that this build makes and the faults of a stored release lack, and renews stored features.
    /// Returns how many mutants that added, unless the release is up to date.
    pub(crate) fn extend(&self, lineage: Lineage, release: &Release) -> Result<Option<usize>> {
        let edition = lineage.open(release)?;
        let materials = edition.materials();
        let analyzer = Analyzer::new(materials.sources());
        let (bench, mut addition) = (OnceCell::new(), Addition::default());
        for fault in &release.faults {
            let source = materials.faulty_source(fault)?;
            let analysis = sheet::analyze(&analyzer, &source)?;
            let stored: BTreeSet<u64> = fault.mutants.iter().map(|row| row.id).collect();
            let mut missing = sample::up_to(&analysis.mutants, fault.sampled_to);
            missing.retain(|mutant| !stored.contains(&mutant.id.0));
            let mut rows = Vec::new();
            if !missing.is_empty() {
                let bench = bench.get_or_init(|| {
                    (self.tell)(Mining::Release(&release.name()));
                    edition.build(&self.stop)
                });
                rows = self.more_rows(release, fault, bench.as_ref().map_err(Clone::clone)?, &source, &missing)?;
            }
            let sheet = fault.sheet.as_ref().map(|_| Sheet::of(&source, &analysis, fault.sampled_to));
            addition.faults.push((rows, sheet.filter(|new| Some(new) != fault.sheet.as_ref())));
        }
        for control in &release.controls {
            let describe = |_| Sheet::of_control(&analyzer, &materials.reverted(&control.file, &control.method)?);
            let sheet = control.sheet.as_ref().map(describe).transpose()?;
            addition.controls.push(sheet.filter(|new| Some(new) != control.sheet.as_ref()));
        }
        let added = addition.faults.iter().map(|(rows, _)| rows.len()).sum();
        if added == 0 && addition.faults.iter().map(|(_, sheet)| sheet).chain(&addition.controls).all(Option::is_none) {
            return Ok(None);
        }
        let release_file = file::path(self.dir, &release.library, &release.version);
        let free = paths(&release_file, release)?.find(|path| !path.exists()).unwrap_or_default();
        file::encode(&free, &addition).map(|()| Some(added))
    }

    /// Rows under the fault's own columns. Other tests have not seen its other mutants, and so do not count.
    fn more_rows(
        &self,
        release: &Release,
        fault: &Fault,
        bench: &Workbench,
        source: &SourceFile,
        mutants: &[&Mutant],
    ) -> Result<Vec<MutantRow>> {
        (self.tell)(Mining::Fault(&fault.method));
        let positions: BTreeMap<&str, u32> = fault.tests.iter().map(|test| &*test.name).zip(0..).collect();
        let classes: BTreeSet<&str> = positions.keys().map(|name| class_of(name)).collect();
        let project = bench.with_fault(source, |class| classes.contains(class), &self.stop)?;
        let column = |test: &Test| {
            let stored: &TestColumn = &fault.tests[*positions.get(&*test.name)? as usize];
            (stored.trigger == test.failure.is_some()).then(|| stored.clone())
        };
        let jobs: Vec<_> = mutants.iter().map(|&mutant| (source, mutant)).collect();
        let (skipped, stop) = (release.slow_tests.iter().cloned().collect(), self.stop.allowing(LONGEST_FAULT, 1));
        let mut matrix = self.matrix(&project, &jobs, skipped, Duration::MAX, stop, column)?;
        if !matrix.tests.iter().any(|test| test.trigger) {
            let cause = format!("no test reveals the fault in {} any more", fault.method);
            return Err(Error::project(cause, "Use the JDK and the flags that it was mined with."));
        }
        let rows = matrix.rows.iter_mut();
        for tests in rows.flat_map(|it| [&mut it.covered_by, &mut it.killed_by].into_iter().chain(&mut it.unchanged_in))
        {
            tests.iter_mut().for_each(|test| *test = positions[&*matrix.tests[*test as usize].name]);
            tests.sort_unstable();
            tests.dedup();
        }
        Ok(matrix.rows)
    }
}
