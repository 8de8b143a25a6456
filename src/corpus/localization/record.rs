//! Adds a team's own failure to a corpus, once its fault is known.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Defect, Solved};
use crate::corpus::Split;
use crate::java::SourceFile;
use crate::localize::{Localization, Place};
use crate::{Error, Result};

/// A line at fault, written `FILE:LINE`. The end of the file's path will do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FaultyLine {
    file: PathBuf,
    line: u32,
}

impl FromStr for FaultyLine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().rsplit_once(':').filter(|(file, _)| !file.is_empty());
        let parsed = parts.and_then(|(file, line)| {
            Some(Self { file: file.trim_start_matches("./").into(), line: line.parse().ok()? })
        });
        parsed.ok_or_else(|| {
            Error::input(format_args!("`{text}` is not a place"), "Write FILE:LINE, as in Cart.java:31.")
        })
    }
}

impl Display for FaultyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl FaultyLine {
    /// The one of `sources` that it is in.
    pub(crate) fn source<'a>(&self, sources: &'a [SourceFile]) -> Result<&'a SourceFile> {
        match sources.iter().filter(|source| Path::new(source.path()).ends_with(&self.file)).collect::<Vec<_>>()[..] {
            [source] => Ok(source),
            ref others => Err(Error::input(
                format_args!("{} main sources are named {}", others.len(), self.file.display()),
                "Give --fault the path from the project's root.",
            )),
        }
    }

    /// The method that holds it, and its statement or else the two around it.
    fn locate(&self, localization: &Localization) -> Result<(usize, Defect)> {
        let (path, evidence) = (self.source(&localization.sources)?.path(), &localization.evidence);
        let holds = |place: &&Place| place.file == path && (place.line..=place.end_line).contains(&self.line);
        let method =
            localization.methods.iter().filter(holds).max_by_key(|place| place.line).filter(|it| it.failing > 0);
        let method = method
            .and_then(|place| evidence.methods.iter().position(|it| it.name == place.method))
            .ok_or_else(|| {
                let remedy = "Give the line as it is in the faulty version, and record before fixing it.";
                Error::input(format_args!("{self} is in no method that a failing test reaches"), remedy)
            })?;
        let own = || evidence.statements.iter().enumerate().filter(|(_, statement)| statement.method == method);
        let line = localization.statements.iter().filter(holds).map(|place| place.line).max();
        let statements = match line {
            Some(line) => own().filter(|(_, it)| it.line == line).map(|(at, _)| at).collect(),
            None => {
                let around = [own().rfind(|(_, it)| it.line < self.line), own().find(|(_, it)| it.line > self.line)];
                around.into_iter().flatten().map(|(at, _)| at).collect()
            }
        };
        Ok((method, Defect { statements, omission: line.is_none() }))
    }
}

/// Stores a failure of `project` and its `faults` in the corpus in `dir`, for training. Gives the file's path.
pub(crate) fn record(dir: &Path, project: &str, localization: &Localization, faults: &[FaultyLine]) -> Result<PathBuf> {
    let located = faults.iter().map(|fault| fault.locate(localization)).collect::<Result<Vec<_>>>()?;
    let (methods, defects): (Vec<usize>, _) = located.into_iter().unzip();
    let evidence = localization.evidence.clone();
    // Recording the same failure again replaces it.
    let names = evidence.failing.iter().chain(methods.iter().map(|&at| &evidence.methods[at].name));
    let hash = blake3::hash(names.map(String::as_str).collect::<Vec<_>>().join(" ").as_bytes()).to_hex();
    let solved = Solved {
        library: project.to_owned(),
        split: Split::Development,
        evidence,
        methods,
        defects,
        reached_mutants: localization.progress.reached,
        cost: None,
        replay: None,
    };
    solved.store(dir, &format!("{project}-{}", &hash[..12]))
}
