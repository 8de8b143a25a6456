//! Training data: the stored outcomes of each fault, joined with the features of its mutants.

mod expense;
mod matrix;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use expense::Expense;
pub(crate) use matrix::KillMatrix;

use super::{Control, Fault, Library, Materials, MutantRow, Recency, Release, Sheet, TestColumn, Whole, sheet};
use crate::analyze::Analyzer;
use crate::execute::Status;
use crate::features::{self, Locus, Structure};
use crate::java::SourceFile;
use crate::mutate::MutantId;
use crate::{Error, Result};

/// One fault, with what is known about each executed mutant of its class.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub library: Library,
    /// The same number for all the faults of one file of one library, in any release.
    pub class: u64,
    pub mutants: Vec<Subject>,
    /// The mutants' features, row-major.
    pub features: Vec<f32>,
    /// The outcomes of all tests.
    pub matrix: KillMatrix,
    /// How many stored mutants this build no longer makes.
    pub unmatched: usize,
}

/// A mutant of a [`Case`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject {
    pub id: MutantId,
    pub locus: Locus,
    pub line: u32,
    /// The same number for all the mutants of one method.
    pub member: u64,
    /// That of its method, if it is known.
    pub structure: Option<Structure>,
    /// Whether any test reaches it.
    pub reached: bool,
    /// Whether a test of the existing suite reaches it.
    pub covered: bool,
    /// Whether no test of the existing suite kills it.
    pub survives: bool,
    /// Whether it is in the method whose old body was put back.
    pub put_back: bool,
    /// 1 if its member changed in the version before the fix, ½ if in the one before that, and so on down to 0.
    pub recency: Option<f32>,
    pub expense: Expense,
}

/// Makes the cases of one release.
pub(crate) struct Labeller<'a> {
    release: &'a Release,
    /// A git history has none, and its features are stored.
    sources: Option<(Materials, Analyzer)>,
}

impl<'a> Labeller<'a> {
    /// Fetches the release's sources, if it is a published one.
    pub(crate) fn new(release: &'a Release) -> Result<Self> {
        let materials = (!release.library.is_history()).then(|| Materials::fetch(release)).transpose()?;
        let analyzer = materials.as_ref().map(|materials| Analyzer::new(materials.sources()));
        Ok(Self { release, sources: materials.zip(analyzer) })
    }

    /// All its main sources, if they can be had.
    pub(crate) fn sources(&self) -> Option<&[SourceFile]> {
        self.sources.as_ref().map(|(materials, _)| materials.sources())
    }

    /// Whether its features were stored by a build that had fewer.
    pub(crate) fn lacks_features(&self) -> bool {
        self.release.faults.iter().flat_map(|fault| &fault.sheet).any(|sheet| sheet.columns().contains(&None))
    }

    pub(crate) fn faults(&self) -> Result<Vec<Case>> {
        let case = |fault: &Fault| {
            let sheet = self.sheet(&fault.sheet, |it, analyzer| describe(analyzer, &it.faulty_source(fault)?))?;
            let mut case = Case::new(&self.release.library, &fault.file, &fault.tests);
            case.join(&sheet, &fault.tests, &fault.mutants, &fault.method, fault.recency.as_ref());
            Ok(case)
        };
        self.release.faults.par_iter().map(case).collect()
    }

    /// Their mutants were not executed, and so have no killers.
    pub(crate) fn controls(&self) -> Result<Vec<Case>> {
        let case = |Control { file, method, recency, sheet }: &Control| {
            let sheet = self.sheet(sheet, |it, analyzer| Sheet::of_control(analyzer, &it.reverted(file, method)?))?;
            let rows: Vec<_> = sheet.mutants.iter().map(|it| MutantRow::bare(it.id, Status::NoCoverage)).collect();
            let mut case = Case::new(&self.release.library, file, &[]);
            case.join(&sheet, &[], &rows, method, recency.as_ref());
            Ok(case)
        };
        self.release.controls.par_iter().map(case).collect()
    }

    /// The matrix of the whole release as one case, in which no two files share a place.
    ///
    /// A file that no test reaches is left out: it says nothing of what its mutants are worth.
    pub(crate) fn whole(&self, whole: &Whole) -> Result<Case> {
        let mut case = Case::new(&whole.library, "", &whole.tests);
        let mut places: FxHashMap<(&str, u32), u32> = FxHashMap::default();
        for part in whole.files.iter().filter(|part| part.mutants.iter().any(|row| !row.covered_by.is_empty())) {
            let sheet = self.sheet(&part.sheet, |materials, analyzer| {
                let source = materials.sources().iter().find(|source| source.path() == part.file).ok_or_else(|| {
                    let cause = format_args!("{} has no file {}", self.release.name(), part.file);
                    Error::input(cause, "Delete its matrix, and run `mutility corpus matrix`.")
                })?;
                describe(analyzer, source)
            })?;
            let first = case.mutants.len();
            case.join(&sheet, &whole.tests, &part.mutants, "", None);
            for Subject { locus, .. } in &mut case.mutants[first..] {
                for place in [&mut locus.expression, &mut locus.statement, &mut locus.branch, &mut locus.method] {
                    let next = places.len() as u32;
                    *place = *places.entry((&part.file, *place)).or_insert(next);
                }
            }
        }
        Ok(case)
    }

    fn sheet<'s>(
        &self,
        stored: &'s Option<Sheet>,
        compute: impl FnOnce(&Materials, &Analyzer) -> Result<Sheet>,
    ) -> Result<Cow<'s, Sheet>> {
        match (&self.sources, stored) {
            (Some((materials, analyzer)), _) => compute(materials, analyzer).map(Cow::Owned),
            (None, stored) => stored.as_ref().map(Cow::Borrowed).ok_or_else(|| Error::internal("no stored features")),
        }
    }
}

fn describe(analyzer: &Analyzer, source: &SourceFile) -> Result<Sheet> {
    Ok(Sheet::of(source, &sheet::analyze(analyzer, source)?, u64::MAX))
}

impl Case {
    fn new(library: &Library, file: &str, tests: &[TestColumn]) -> Self {
        Self {
            library: library.clone(),
            class: hash(&format!("{} {file}", library.artifact)),
            mutants: Vec::new(),
            features: Vec::new(),
            matrix: KillMatrix { triggers: tests.iter().map(|test| test.trigger).collect(), killers: Vec::new() },
            unmatched: 0,
        }
    }

    /// Adds the mutants of one file, in which `method` is put back.
    fn join(
        &mut self,
        sheet: &Sheet,
        tests: &[TestColumn],
        rows: &[MutantRow],
        method: &str,
        recency: Option<&Recency>,
    ) {
        let entries: FxHashMap<u64, _> = sheet.mutants.iter().map(|entry| (entry.id, entry)).collect();
        let existing: Vec<bool> = tests.iter().map(|test| !is_withheld(test)).collect();
        let columns = sheet.columns();
        // A mutant that was detected by no test in particular has no usable row either.
        let is_judged =
            |row: &&MutantRow| row.status.is_undetected() || (row.status.is_detected() && !row.killed_by.is_empty());
        for stored in rows.iter().filter(is_judged) {
            let Some(entry) = entries.get(&stored.id) else {
                self.unmatched += 1;
                continue;
            };
            let any_existing = |tests: &[u32]| tests.iter().any(|&test| existing[test as usize]);
            let lately = |known: &Recency| known.get(&entry.member).map_or(0.0, |&ago| 1.0 / (1.0 + f32::from(ago)));
            self.mutants.push(Subject {
                id: MutantId(stored.id),
                locus: entry.locus(),
                line: entry.line,
                member: hash(&entry.member),
                structure: sheet.members.get(&entry.member).copied(),
                reached: !stored.covered_by.is_empty() || stored.status.is_detected(),
                covered: any_existing(&stored.covered_by),
                survives: !any_existing(&stored.killed_by),
                put_back: entry.member == method,
                recency: recency.map(lately),
                expense: Expense::of(stored, &entry.member, tests, &existing),
            });
            self.features.extend(entry.row(&columns));
            self.matrix.killers.push(stored.killed_by.clone());
        }
    }

    /// The features of each mutant.
    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.features.chunks_exact(features::names().len())
    }

    /// The matrix that a tester who already has the existing suite works on: the mutants which that suite kills ask
    /// for no test, and the others are killed by withheld tests only.
    pub(crate) fn beyond_existing_suite(&self) -> KillMatrix {
        let left =
            |(mutant, killers): (&Subject, &Vec<u32>)| if mutant.survives { killers.clone() } else { Vec::new() };
        KillMatrix {
            triggers: self.matrix.triggers.clone(),
            killers: self.mutants.iter().zip(&self.matrix.killers).map(left).collect(),
        }
    }
}

/// Whether a test counts as not yet written: it reveals the fault, it is new, or it is among a fixed quarter of the
/// rest. Without that quarter, killing a survivor would nearly always reveal the fault.
fn is_withheld(test: &TestColumn) -> bool {
    test.trigger || test.new || hash(&test.name).is_multiple_of(4)
}

pub(super) fn hash(text: &str) -> u64 {
    let [a, b, c, d, e, f, g, h, ..] = *blake3::hash(text.as_bytes()).as_bytes();
    u64::from_le_bytes([a, b, c, d, e, f, g, h])
}
