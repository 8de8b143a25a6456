//! The fixes of one project, and their file.

use std::path::{Path, PathBuf};

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::corpus::file::{self, EXTENSION, MISFIT, NOT_INSTALLED};
use crate::corpus::{Library, Split};
use crate::features::RISK_FEATURES;
use crate::{Error, Result};

/// The folder of a corpus that holds them.
const FOLDER: &str = "fixes";
const COMMAND: &str = "fixes";

/// One commit, and some of the methods that the project had before it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fix {
    pub commit: String,
    /// How many methods it changed. They come first.
    pub faulty: usize,
    /// How many other methods the project had. Those here are all of them, or a random sample.
    pub others: usize,
    /// How many mutants each method has.
    pub mutants: Vec<u32>,
    /// A row for each method, with the columns of [`RISK_FEATURES`].
    pub features: Array2<f32>,
}

/// The fixes of one project, the newest first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fixes {
    pub project: String,
    pub fixes: Vec<Fix>,
}

/// The methods of all the fixes are stored end to end and column by column, which compresses best.
#[derive(Serialize, Deserialize)]
struct Stored {
    project: String,
    fixes: Vec<StoredFix>,
    mutants: Vec<u32>,
    /// Each feature by its name, in tenths.
    features: Vec<(String, Vec<i16>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredFix {
    commit: String,
    faulty: usize,
    others: usize,
    rows: usize,
}

impl Fixes {
    /// The side of the evaluation that a project of this name is on.
    pub(crate) fn split_of(project: &str) -> Split {
        Library { group: String::new(), artifact: project.to_owned() }.split()
    }

    /// Refuses a history in which none was found.
    pub(crate) fn unless_empty(self) -> Result<Self> {
        if self.fixes.is_empty() {
            return Err(Error::input(
                format_args!("no fix was found in the history of {}", self.project),
                "A fix is a small commit that changes a test and has a word such as \"fix\" or \"bug\" in its subject, \
                 in a project of 50 methods or more. Without any, keep to the built-in model.",
            ));
        }
        Ok(self)
    }

    /// Whether the corpus in `dir` has any.
    pub(crate) fn are_in(dir: &Path) -> bool {
        !file::files(&dir.join(FOLDER)).is_empty()
    }

    /// Those of every project of the corpus in `dir`, in the order of their names.
    pub(crate) fn load(dir: &Path) -> Result<Vec<Self>> {
        if !Self::are_in(dir) {
            return Err(Error::input(
                format_args!("there are no mined fixes in {}", dir.join(FOLDER).display()),
                format_args!("{NOT_INSTALLED}, or name a repository with --git."),
            ));
        }
        file::files(&dir.join(FOLDER)).iter().map(|path| Self::read(path)).collect()
    }

    /// A feature that was not stored is 0.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let Stored { project, fixes, mutants, features } = file::decode(path, COMMAND)?;
        let rows = fixes.iter().try_fold(0_usize, |sum, fix| sum.checked_add(fix.rows));
        let fits = rows == Some(mutants.len())
            && !fixes.is_empty()
            && !mutants.contains(&0)
            && features.iter().all(|(_, column)| column.len() == mutants.len())
            && fixes.iter().all(|fix| (1..fix.rows).contains(&fix.faulty) && fix.rows - fix.faulty <= fix.others);
        if !fits {
            return Err(file::damaged(path, &MISFIT, COMMAND));
        }
        let columns = RISK_FEATURES.iter().map(|(name, ..)| features.iter().find(|(stored, _)| stored == name));
        let (columns, mut end): (Vec<_>, _) = (columns.collect(), 0);
        let fix = |StoredFix { commit, faulty, others, rows }| {
            let start = end;
            end += rows;
            let value = |(row, at): (usize, usize)| columns[at].map_or(0.0, |it| f32::from(it.1[start + row]) / 10.0);
            let features = Array2::from_shape_fn((rows, columns.len()), value);
            Fix { commit, faulty, others, mutants: mutants[start..end].to_vec(), features }
        };
        Ok(Self { project, fixes: fixes.into_iter().map(fix).collect() })
    }

    /// Stores them in the corpus in `dir`, in place of any that the project had there.
    pub(crate) fn write(&self, dir: &Path) -> Result<PathBuf> {
        let head = |fix: &Fix| {
            let &Fix { faulty, others, .. } = fix;
            StoredFix { commit: fix.commit.clone(), faulty, others, rows: fix.mutants.len() }
        };
        let tenths = |at| {
            let values = self.fixes.iter().flat_map(|fix| fix.features.column(at));
            values.map(|value| (value * 10.0).round() as i16).collect()
        };
        let stored = Stored {
            project: self.project.clone(),
            fixes: self.fixes.iter().map(head).collect(),
            mutants: self.fixes.iter().flat_map(|fix| &fix.mutants).copied().collect(),
            features: RISK_FEATURES.iter().enumerate().map(|(at, it)| (it.0.to_owned(), tenths(at))).collect(),
        };
        let path = dir.join(FOLDER).join(format!("{}{EXTENSION}", self.project));
        file::encode(&path, &stored).map(|()| path)
    }
}
