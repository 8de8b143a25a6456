//! A run's verdicts beside the mutants' features, to learn from.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{MutantRow, Report};
use crate::analyze::Analyzer;
use crate::execute::{NotRun, Status};
use crate::features::{Locus, Structure};
use crate::mutate::{Config, Operator, Pattern};

/// Some detected and undetected mutants of one file, best first. There is at least one.
pub(crate) struct JudgedFile<'a> {
    pub rows: Vec<MutantRow<'a>>,
    pub loci: Vec<Locus>,
    /// Those of their methods.
    pub structures: Vec<Structure>,
    /// Row-major.
    pub features: Vec<f32>,
    /// How many of the file's mutants did not run, though they are not suppressed.
    pub not_run: usize,
}

impl<'a> JudgedFile<'a> {
    pub(crate) fn path(&self) -> &'a str {
        self.rows[0].file
    }

    /// The qualified name of the class that the file is named for, or else of another in it.
    pub(crate) fn class(&self) -> &'a str {
        let stem = self.path().rsplit('/').next().unwrap_or_default().trim_end_matches(".java");
        let mut outermost = self.rows.iter().filter_map(|row| row.method.split(['#', '$']).next());
        let named = outermost.clone().find(|class| class.rsplit('.').next() == Some(stem));
        named.or_else(|| outermost.next()).unwrap_or(stem)
    }
}

impl Report {
    /// The `wanted` mutants that are detected or undetected, file by file.
    ///
    /// Features come from the result's own sources, so later edits do not matter. The mutants of an operator file,
    /// and those that need types from jars, cannot be made again from those, and are left out.
    pub(crate) fn judged_files(&self, wanted: impl Fn(&MutantRow) -> bool) -> Vec<JudgedFile<'_>> {
        let mut files: Vec<(Vec<MutantRow>, usize)> = vec![(Vec::new(), 0); self.sources.len()];
        for (entry, row) in self.entries.iter().zip(self.mutants()) {
            let (judged, not_run) = &mut files[entry.file as usize];
            match row.status() {
                None | Some(Status::Invalid | Status::NotRun(NotRun::Suppressed)) => {}
                Some(Status::NotRun(_)) => *not_run += 1,
                Some(_) => judged.extend(wanted(&row).then_some(row)),
            }
        }
        files.retain(|(judged, _)| !judged.is_empty());

        // Without filters, the operators make every mutant that they made under any.
        let names: BTreeSet<&str> = files.iter().flat_map(|(judged, _)| judged).map(|row| row.operator).collect();
        let operators: BTreeSet<Operator> =
            Operator::BUILT_IN.iter().copied().filter(|operator| names.contains(operator.name())).collect();
        let patterns = Pattern::shipped().iter().filter(|pattern| names.contains(pattern.name())).cloned().collect();
        let (analyzer, config) = (Analyzer::new(&self.sources), Config { operators, patterns, filters: [].into() });
        files.into_par_iter().filter_map(|(judged, not_run)| describe(judged, not_run, &analyzer, &config)).collect()
    }
}

fn describe<'a>(
    judged: Vec<MutantRow<'a>>,
    not_run: usize,
    analyzer: &Analyzer,
    config: &Config,
) -> Option<JudgedFile<'a>> {
    let analysis = analyzer.analyze(judged[0].source, "", config).ok()?;
    // Ids depend on the module, which a result does not name.
    let changes = analysis.mutants.iter().map(|it| (it.span.range(), &*it.replacement, it.operator_name()));
    let positions: FxHashMap<_, usize> = changes.zip(0..).collect();
    let mut file =
        JudgedFile { rows: Vec::new(), loci: Vec::new(), structures: Vec::new(), features: Vec::new(), not_run };
    for row in judged {
        if let Some(&position) = positions.get(&(row.span.range(), row.replacement, row.operator)) {
            file.rows.push(row);
            file.loci.push(analysis.loci[position]);
            file.structures.push(analysis.member(position).structure);
            file.features.extend_from_slice(analysis.features.row(position));
        }
    }
    (!file.rows.is_empty()).then_some(file)
}
