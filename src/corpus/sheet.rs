//! All that training needs to know of a file's mutants without running them, and none of its text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sample::{MOST_MUTANTS_PER_FAULT, highest_of};
use crate::analyze::{Analyzer, FileAnalysis};
use crate::features::{self, Locus, Structure};
use crate::java::SourceFile;
use crate::mutate::Config;
use crate::{Error, Result};

/// The places and features of some of a file's mutants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// The names of the columns, as the build that wrote it had them.
    features: Vec<String>,
    pub(super) mutants: Vec<Entry>,
    /// By name. Older sheets have none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) members: BTreeMap<String, Structure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub id: u64,
    pub line: u32,
    pub member: String,
    /// Its expression, statement and member.
    place: [u32; 3],
    /// Without one, the member is one branch.
    #[serde(default)]
    branch: Option<u32>,
    values: Vec<f32>,
}

/// The default mutants of a file that is known to parse.
pub(super) fn analyze(analyzer: &Analyzer, source: &SourceFile) -> Result<FileAnalysis> {
    let analysis = analyzer.analyze(source, "", &Config::default());
    analysis.map_err(|error| Error::internal(format_args!("cannot parse {}: {error}", source.path())))
}

impl Sheet {
    /// For the mutants whose ids are at most `highest`.
    pub(super) fn of(source: &SourceFile, analysis: &FileAnalysis, highest: u64) -> Self {
        let all = analysis.mutants.iter().zip(&analysis.loci).zip(analysis.features.rows());
        let entries = all.filter(|((mutant, _), _)| mutant.id.0 <= highest).map(|((mutant, locus), values)| Entry {
            id: mutant.id.0,
            line: source.line(mutant.span.start),
            member: mutant.method.to_string(),
            place: [locus.expression, locus.statement, locus.method],
            branch: Some(locus.branch),
            values: values.to_vec(),
        });
        let members = analysis.members.iter().map(|member| (member.name.to_string(), member.structure)).collect();
        Self { features: features::names().to_vec(), mutants: entries.collect(), members }
    }

    /// For the mutants that a fault in `source` would have as its sample.
    pub(super) fn of_control(analyzer: &Analyzer, source: &SourceFile) -> Result<Self> {
        let analysis = analyze(analyzer, source)?;
        Ok(Self::of(source, &analysis, highest_of(&analysis.mutants, MOST_MUTANTS_PER_FAULT)))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.mutants.iter().all(|entry| entry.values.len() == self.features.len())
    }

    /// For each feature of this build, its column here.
    pub(super) fn columns(&self) -> Vec<Option<usize>> {
        features::names().iter().map(|name| self.features.iter().position(|own| own == name)).collect()
    }
}

impl Entry {
    pub(crate) fn locus(&self) -> Locus {
        let [expression, statement, method] = self.place;
        Locus { expression, statement, branch: self.branch.unwrap_or(method), method }
    }

    /// Its row under the [`Sheet::columns`]. A feature that was not stored is 0.
    pub(super) fn row(&self, columns: &[Option<usize>]) -> impl Iterator<Item = f32> {
        columns.iter().map(|column| column.map_or(0.0, |column| self.values[column]))
    }
}
