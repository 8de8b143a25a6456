//! What generated tests are given and report. `Observer.java` has the other side.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize};

/// How one run of a generated test departs from its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Variation {
    /// By the number of an input, the text of its other value. `None` is Java's `null`.
    pub inputs: BTreeMap<String, Option<String>>,
    /// The steps that do not run.
    pub skipped: BTreeSet<usize>,
    /// The steps that run twice.
    pub repeated: BTreeSet<usize>,
    /// How far the clock is ahead, for classes that are loaded while it is.
    pub minutes_ahead: u32,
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
    /// If that throws, this may be the exception's class, and one of its getters, which gives the value.
    pub exception: String,
    pub getter: String,
}

impl Place {
    pub(crate) fn is_message(&self) -> bool {
        self.getter == "getMessage"
    }
}

/// What a mutant's expression has shown beside the original's. `Comparison.java` has the other side.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Compared {
    /// Whether it was evaluated, and whether the two ever had different values.
    pub was_reached: bool,
    pub differs: bool,
    /// Whether one of the two has thrown, so that they could not be compared.
    pub was_cut: bool,
    /// The values that its operands had, by their text.
    pub operands: BTreeMap<String, BTreeSet<String>>,
    /// Of the differences between the two sides of a comparison, the one that was nearest to zero.
    #[serde(deserialize_with = "signed")]
    pub distance: Option<i64>,
}

/// Messages hold a `long` as its bits.
fn signed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i64>, D::Error> {
    Ok(Option::<u64>::deserialize(deserializer)?.map(u64::cast_signed))
}

impl Compared {
    pub(crate) fn add(&mut self, other: Self) {
        (self.was_reached, self.differs) = (self.was_reached || other.was_reached, self.differs || other.differs);
        self.was_cut |= other.was_cut;
        other.operands.into_iter().for_each(|(name, values)| self.operands.entry(name).or_default().extend(values));
        self.distance = self.distance.into_iter().chain(other.distance).min_by_key(|it| it.unsigned_abs());
    }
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
    /// The very object that the variable of this name holds.
    Same,
    /// How often a mock got the call in the path.
    Calls,
    /// Anything else, and a text that is too long.
    Object,
    /// A step without a value has ended normally.
    Completes,
    Throws,
    /// It throws an error, such as that of a failed assertion, or an exception that looks like an accident.
    Breaks,
}
