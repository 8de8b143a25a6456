//! A failure whose fault is known, and its file in a corpus.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::corpus::{Split, file};
use crate::error::IoContext;
use crate::localize::{Evidence, Level};
use crate::{Error, Result};

pub(super) const FOLDER: &str = "localization";

/// A failure, and where its fault turned out to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Solved {
    /// The library or project. Faults of one are never predicted from each other.
    pub library: String,
    pub split: Split,
    pub evidence: Evidence,
    /// The positions in the evidence of the faulty methods.
    pub methods: Vec<usize>,
    pub defects: Vec<Defect>,
    /// How many mutants stand in statements that failing tests reach. The evidence has those that ran.
    pub reached_mutants: usize,
    pub cost: Option<Cost>,
    /// Only if it is the whole fix of a commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

/// A run of `localize` with its defaults, on the code before a fix.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Replay {
    pub commit: String,
    /// `None` if no candidate fix was found.
    pub fix_in_faulty_method: Option<bool>,
}

/// One statement that the fix changed or removed, or one place where it added some.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Defect {
    /// Positions in the evidence. Finding any of them finds the defect.
    pub statements: Vec<usize>,
    /// Whether code is missing, so that `statements` are the neighbours of the gap.
    pub omission: bool,
}

/// What measuring a fault took, without building its project.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub cpu_seconds: f32,
    pub wall_seconds: f32,
}

impl Solved {
    /// Reads those of the corpus in `dir`, in the order of their file names.
    pub(crate) fn load(dir: &Path) -> Result<Vec<Self>> {
        let paths = file::files(&dir.join(FOLDER));
        if paths.is_empty() {
            return Err(Error::input(
                format_args!("there are no localized faults in {}", dir.join(FOLDER).display()),
                format_args!(
                    "{}, or fill this one with `mutility corpus localize` or `mutility localize --record`.",
                    file::NOT_INSTALLED
                ),
            ));
        }
        paths.iter().map(|path| Self::read(path)).collect()
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let solved: Self = file::decode(path, "localize")?;
        let Evidence { methods, statements, .. } = &solved.evidence;
        let fits = solved.methods.iter().all(|&method| method < methods.len())
            && solved.defects.iter().flat_map(|defect| &defect.statements).all(|&at| at < statements.len());
        match fits && solved.evidence.is_sound() {
            true => Ok(solved),
            false => Err(file::damaged(path, &file::MISFIT, "localize")),
        }
    }

    pub(super) fn path(dir: &Path, name: &str) -> PathBuf {
        dir.join(FOLDER).join(format!("{name}{}", file::EXTENSION))
    }

    /// Stores it in the corpus in `dir`, without the correct methods that no failing test reaches.
    pub(crate) fn store(mut self, dir: &Path, name: &str) -> Result<PathBuf> {
        let names: Vec<String> = self.methods.iter().map(|&at| self.evidence.methods[at].name.clone()).collect();
        let moved = self.evidence.retain_methods(|at, method| method.reach.failing > 0 || self.methods.contains(&at));
        let kept = self.evidence.methods.iter().enumerate();
        self.methods = kept.filter(|(_, method)| names.contains(&method.name)).map(|(at, _)| at).collect();
        for defect in &mut self.defects {
            defect.statements = defect.statements.iter().filter_map(|&at| moved[at]).collect();
        }
        fs::create_dir_all(dir.join(FOLDER)).at("create", &dir.join(FOLDER))?;
        let path = Self::path(dir, name);
        file::encode(&path, &self).map(|()| path)
    }

    /// The positions in the evidence of all that is at fault at `level`.
    pub(crate) fn faulty(&self, level: Level) -> BTreeSet<usize> {
        match level {
            Level::Method => self.methods.iter().copied().collect(),
            Level::Statement => self.defects.iter().flat_map(|defect| defect.statements.iter().copied()).collect(),
        }
    }
}
