//! What an audit found, as plain data. It serializes as the JSON format of `audit`.

use serde::Serialize;

use crate::execute::Status;
use crate::mutate::MutantId;

/// How each class's tests compare with the tests of similar code in the project's other classes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    /// The version of the JSON format.
    pub schema: u32,
    /// The median AUC of the compared classes that have one.
    pub typical_auc: Option<f64>,
    /// Every class with a judged mutant. Flagged ones come first and those not compared last; within each part, the
    /// largest shortfall comes first.
    pub classes: Vec<ClassAudit>,
}

impl Audit {
    /// The classes that are flagged.
    pub fn flagged(&self) -> impl Iterator<Item = &ClassAudit> {
        self.classes.iter().filter(|class| !class.flags.is_empty())
    }
}

/// One source file, with the classes nested in it, under predictions made without it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassAudit {
    /// Its qualified name.
    pub class: String,
    /// Its path relative to the project root.
    pub file: String,
    /// How many of its mutants are detected or undetected.
    pub mutants: usize,
    /// How many more it has that the run left out, though they are not suppressed.
    pub not_run: usize,
    /// How many of `mutants` are detected.
    pub detected: usize,
    /// How many would be, if it were tested like the other classes.
    pub expected: f64,
    /// The chance that a detected mutant was predicted above an undetected one. `None` unless it has both kinds.
    pub auc: Option<f64>,
    /// Whether it has enough mutants, and enough classes beside it, to be flagged.
    pub compared: bool,
    /// Why it stands out; empty if it does not.
    pub flags: Vec<Flag>,
    /// For a flagged class, the undetected mutants that were likely to be detected, the likeliest first.
    pub suspects: Vec<Suspect>,
}

/// A way in which a class stands out from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// Its AUC is unusually low.
    LowAuc,
    /// Unusually many fewer of its mutants are detected than expected. This needs no AUC.
    Shortfall,
}

impl Flag {
    /// What it means, in a few words.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::LowAuc => "its tests miss kinds of mutant that the other classes' tests detect",
            Self::Shortfall => "its tests detect far fewer mutants than those of similar code",
        }
    }
}

/// An undetected mutant that was predicted to be detected.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Suspect {
    /// Its stable name.
    pub id: MutantId,
    /// The line, from 1, where `original` starts.
    pub line: u32,
    /// The method it is in, as `a.B#max(int,int)`.
    pub method: String,
    /// The text it replaces.
    pub original: String,
    /// The text that goes there.
    pub replacement: String,
    /// Survived, or not covered.
    #[serde(flatten)]
    pub status: Status,
    /// The predicted chance that a mutant like it is detected, from 0 to 1.
    pub chance: f64,
}
