//! What generated tests are given and report. `Observer.java` has the other side.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// How one run of a generated test departs from its text.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Variation {
    /// By the number of an input, the text of its other value. `None` is Java's `null`.
    pub inputs: BTreeMap<String, Option<String>>,
    /// The steps that do not run.
    pub skipped: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Observed {
    pub place: Place,
    pub value: Value,
}

/// Something that a test could assert on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Place {
    /// The step after which it has the value.
    pub step: usize,
    /// A variable, or nothing for the step itself.
    pub subject: String,
    /// What follows the subject, such as `.getLines().size()`.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Value {
    pub kind: ValueKind,
    /// As Java prints it; for a constant or an exception, its qualified name.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ValueKind {
    Null,
    Boolean,
    Character,
    Byte,
    Short,
    Integer,
    Long,
    Float,
    Double,
    String,
    /// Of an enum.
    Constant,
    /// Anything else, and a text that is too long.
    Object,
    /// A step without a value has ended normally.
    Completes,
    Throws,
    /// It throws an error, such as that of a failed assertion, or an exception that looks like an accident.
    Breaks,
}
