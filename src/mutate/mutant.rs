//! A mutant as plain data.

use crate::java::Span;

/// Names a mutant. It survives edits elsewhere, reformatting, and a change of operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MutantId(pub u64);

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
}
