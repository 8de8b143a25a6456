//! Training data: the stored outcomes of each fault, joined with features computed afresh from its source.

mod matrix;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use matrix::KillMatrix;

use super::{Fault, Library, Materials, Release, TestColumn};
use crate::analyze::{Analyzer, FileAnalysis};
use crate::features::{self, Locus};
use crate::java::SourceFile;
use crate::mutate::{Config, MutantId};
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
    /// Whether any test reaches it.
    pub reached: bool,
    /// Whether a test of the existing suite reaches it.
    pub covered: bool,
    /// Whether no test of the existing suite kills it.
    pub survives: bool,
}

impl Case {
    /// The cases of one release.
    pub fn of_release(release: &Release, materials: &Materials) -> Result<Vec<Self>> {
        let (analyzer, config) = (Analyzer::new(materials.sources()), Config::default());
        let case = |fault| {
            let source = materials.faulty_source(fault)?;
            let analysis = analyzer.analyze(&source, "", &config).map_err(|error| {
                let (name, version) = (&release.library.artifact, &release.version);
                Error::internal(format_args!("cannot parse {} of {name} {version}: {error}", source.path()))
            })?;
            Self::join(&release.library, fault, &source, &analysis)
        };
        release.faults.par_iter().map(case).collect()
    }

    fn join(library: &Library, fault: &Fault, source: &SourceFile, analysis: &FileAnalysis) -> Result<Self> {
        let rows: FxHashMap<u64, usize> = analysis.mutants.iter().map(|mutant| mutant.id.0).zip(0..).collect();
        let existing: Vec<bool> = fault.tests.iter().map(|test| !is_withheld(test)).collect();
        let mut case = Self {
            library: library.clone(),
            class: hash(&format!("{} {}", library.artifact, fault.file)),
            mutants: Vec::new(),
            features: Vec::new(),
            matrix: KillMatrix { triggers: fault.tests.iter().map(|test| test.trigger).collect(), killers: Vec::new() },
            unmatched: 0,
        };
        // A mutant that was detected by no test in particular has no usable row either.
        let judged = (fault.mutants.iter()).filter(|stored| {
            stored.status.is_undetected() || (stored.status.is_detected() && !stored.killed_by.is_empty())
        });
        for stored in judged {
            if stored.covered_by.iter().chain(&stored.killed_by).any(|&test| test as usize >= existing.len()) {
                return Err(Error::input(
                    format_args!(
                        "the outcomes of {} in {} name a test that is not listed",
                        fault.method, library.artifact
                    ),
                    "Mine that release again with `mutility corpus`.",
                ));
            }
            let Some(&row) = rows.get(&stored.id) else {
                case.unmatched += 1;
                continue;
            };
            let any_existing = |tests: &[u32]| tests.iter().any(|&test| existing[test as usize]);
            case.mutants.push(Subject {
                id: MutantId(stored.id),
                locus: analysis.loci[row],
                line: source.line(analysis.mutants[row].span.start),
                reached: !stored.covered_by.is_empty() || stored.status.is_detected(),
                covered: any_existing(&stored.covered_by),
                survives: !any_existing(&stored.killed_by),
            });
            case.features.extend_from_slice(analysis.features.row(row));
            case.matrix.killers.push(stored.killed_by.clone());
        }
        Ok(case)
    }

    /// The features of each mutant.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.features.chunks_exact(features::names().len())
    }

    /// The matrix that a tester who already has the existing suite works on: the mutants which that suite kills ask
    /// for no test, and the others are killed by withheld tests only.
    pub fn beyond_existing_suite(&self) -> KillMatrix {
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

fn hash(text: &str) -> u64 {
    let [a, b, c, d, e, f, g, h, ..] = *blake3::hash(text.as_bytes()).as_bytes();
    u64::from_le_bytes([a, b, c, d, e, f, g, h])
}
