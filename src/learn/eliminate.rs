//! The paper's five reasons not to make an operator of a pattern.

use crate::java::Kind;
use crate::mutate::patterns::Term;
use crate::mutate::patterns::edit::{Edit, variables};

/// An edit without variables that has more nodes than this is unlikely to fit any other place.
const MOST_GROUND_NODES: usize = 8;

/// A reason to drop a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// Both sides are the same.
    NoOp,
    /// The buggy side has a variable that the fixed side lacks, so a mutant would have to invent code.
    UnboundVariable,
    /// One fix shows it, it has no variables, and it is large.
    OversizedSingleton,
    /// One fix shows it, and it swaps one bare name for another.
    IdentifierOnly,
    /// One side is a bare variable that the other lacks, so it would replace any code at all.
    DestructiveRoot,
}

impl Rule {
    /// Its name in the paper.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoOp => "no-op",
            Self::UnboundVariable => "unbound variable",
            Self::OversizedSingleton => "oversized ground singleton",
            Self::IdentifierOnly => "identifier-only root",
            Self::DestructiveRoot => "destructive root variable",
        }
    }
}

/// The first rule that drops an edit which `support` fixes show.
pub(super) fn reason(edit: &Edit, support: u32) -> Option<Rule> {
    let Edit { fixed, buggy, .. } = edit;
    let bound = variables(fixed);
    let is_name = |term: &Term| matches!(term.kind(), Some(Kind::Identifier | Kind::TypeIdentifier));
    let root = match fixed.parts() {
        [only] if fixed.is(Kind::Program) => only.bare(),
        _ => fixed,
    };
    if fixed == buggy {
        Some(Rule::NoOp)
    } else if !variables(buggy).is_subset(&bound) {
        Some(Rule::UnboundVariable)
    } else if support == 1 && bound.is_empty() && edit.size() > MOST_GROUND_NODES {
        Some(Rule::OversizedSingleton)
    } else if support == 1 && is_name(fixed) && is_name(buggy) {
        Some(Rule::IdentifierOnly)
    } else {
        (bound.contains(root) && !buggy.contains(root)).then_some(Rule::DestructiveRoot)
    }
}
