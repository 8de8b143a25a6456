//! A mutant as plain data.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Operator, TypeMutant};
use crate::Error;
use crate::java::{NodeId, Span};

/// Names a mutant. It survives edits elsewhere, reformatting, and a change of operator.
///
/// It is written as 16 hex digits: with fewer, two of a million mutants would now and then share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MutantId(pub u64);

impl Display for MutantId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for MutantId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let well_formed = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        u64::from_str_radix(text, 16).ok().filter(|_| well_formed).map(Self).ok_or_else(|| {
            Error::input(
                format_args!("`{text}` is not a mutant id"),
                "An id has 16 hex digits. Copy one from the output of `mutility rank` or `mutility run`.",
            )
        })
    }
}

impl Serialize for MutantId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for MutantId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|error: Error| serde::de::Error::custom(error.cause()))
    }
}

/// One small change to one source file.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// Its stable name.
    pub id: MutantId,
    /// The text it replaces.
    pub span: Span,
    /// The text that goes there.
    pub replacement: Box<str>,
    /// Whether `span` is exactly one expression, and `replacement` is certain to have the same
    /// static type, which is a primitive or `String`.
    pub keeps_type: bool,
    /// The operator that made it.
    pub operator: Operator,
    /// For [`Operator::Learned`], the name of the pattern that made it.
    pub pattern: Option<Arc<str>>,
    /// The node that it changes, which covers `span`; of statements in a row, the first.
    pub node: NodeId,
    /// The pattern that it matched, and its replacement.
    pub kind: TypeMutant,
    /// The member that holds it, such as `a.B#max(int,int)`.
    pub method: Arc<str>,
}

impl Mutant {
    /// The name of the built-in operator or the pattern that made it.
    pub fn operator_name(&self) -> &str {
        self.pattern.as_deref().unwrap_or(self.operator.name())
    }
}
