//! The labelled contents of a corpus.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::trial::Trial;
use crate::corpus::{Case, Labeller, Library, Release, Split, Whole};
use crate::java::SourceFile;
use crate::model::{Policy, Predictor, Reference, RiskModel};
use crate::{Error, Result, rank};

/// The labelled faults of a corpus.
#[derive(Default)]
pub(crate) struct Dataset {
    pub(super) development: Vec<Case>,
    pub(super) hold_out: Vec<Case>,
    /// Of both sides.
    pub(super) controls: Vec<Case>,
    /// The kill matrix of one release of each library that has one.
    pub(super) wholes: BTreeMap<Library, Case>,
    /// All the sources of one release of each published library: that of its matrix, if it has one.
    pub(super) sources: BTreeMap<Library, Vec<SourceFile>>,
    /// The model of each method's risk, which is fitted to other data.
    pub risk: Option<RiskModel>,
    /// How many stored mutants this build no longer makes.
    pub unmatched: usize,
    /// The git histories that were mined by a build with fewer features.
    pub outdated: BTreeSet<String>,
}

impl Dataset {
    /// Adds a release of the corpus in `dir`. Its sources are fetched, unless its features are stored.
    pub(crate) fn add(&mut self, dir: &Path, release: &Release) -> Result<()> {
        let (labeller, library) = (Labeller::new(release)?, &release.library);
        self.extend(labeller.faults()?);
        self.controls.extend(labeller.controls()?);
        self.outdated.extend(labeller.lacks_features().then(|| library.artifact.clone()));
        if let Some(sources) = labeller.sources().filter(|_| !self.wholes.contains_key(library)) {
            self.sources.insert(library.clone(), sources.to_vec());
        }
        if let Some(whole) = Whole::stored(dir, release)? {
            let case = labeller.whole(&whole)?;
            self.unmatched += case.unmatched;
            self.wholes.insert(library.clone(), case);
        }
        Ok(())
    }

    pub(super) fn extend(&mut self, cases: Vec<Case>) {
        self.unmatched += cases.iter().map(|case| case.unmatched).sum::<usize>();
        for case in cases.into_iter().filter(|case| !case.mutants.is_empty()) {
            match case.library.split() {
                Split::Development => self.development.push(case),
                Split::HoldOut => self.hold_out.push(case),
            }
        }
    }

    /// The distribution of the marginal values of all the mutants of the libraries that `cases` are from. Of a git
    /// history, only those of its whole matrix are known, or else those of its faulty classes.
    pub(super) fn reference(&self, cases: &[&Case], predictor: &Predictor, policy: Policy) -> Result<Reference> {
        let values = |library: &Library| {
            if let Some(sources) = self.sources.get(library) {
                return rank::reference_values(sources, predictor, policy);
            }
            let own = cases.iter().filter(|case| case.library == *library).map(|&case| (case.class, case));
            let classes = Vec::from_iter(BTreeMap::from_iter(own).into_values());
            let mut values = Vec::new();
            for case in self.wholes.get(library).map_or(classes, |whole| vec![whole]) {
                values.extend(Trial::new(case, predictor)?.values(policy).into_iter().map(|(_, value)| value));
            }
            Ok(values)
        };
        let libraries: BTreeSet<&Library> = cases.iter().map(|case| &case.library).collect();
        Reference::of(libraries.into_iter().map(values).collect::<Result<_>>()?)
            .ok_or_else(|| Error::internal("the libraries have faults but no mutants"))
    }
}
