//! The two sides of a pattern, and what can be told from them alone.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use serde::Deserialize;

use super::Term;
use crate::java::Kind;

/// The kind of code that a pattern replaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// One expression.
    #[default]
    Expression,
    /// A statement, or several in a row.
    Statement,
    /// The name of a type.
    Type,
    /// Keywords before a method or a field.
    Modifiers,
}

impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["expression", "statement", "type", "modifiers"][*self as usize])
    }
}

/// Code as a fix left it, and as it was before. A variable means the same code on both sides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edit {
    pub target: Target,
    pub fixed: Term,
    pub buggy: Term,
}

impl Edit {
    /// The edit from one term to another that stands in the same place, if a pattern can replace such code.
    pub(crate) fn between(fixed: &Term, buggy: &Term) -> Option<Self> {
        let both = |test: fn(&Term) -> bool| test(fixed) && test(buggy);
        let edit = |target| Self { target, fixed: fixed.clone(), buggy: buggy.clone() };
        if both(Term::is_statement) {
            Self::of_statements(std::slice::from_ref(fixed), std::slice::from_ref(buggy))
        } else if both(|term| term.is_type() && term.parts().is_empty()) {
            Some(edit(Target::Type))
        } else {
            both(Term::is_expression).then(|| edit(Target::Expression))
        }
    }

    /// With no statement on the fixed side there would be no place to apply it.
    pub(crate) fn of_statements(fixed: &[Term], buggy: &[Term]) -> Option<Self> {
        let [fixed, buggy] = [fixed, buggy].map(|side| Term::Node(Kind::Program, side.into()));
        (!fixed.parts().is_empty()).then_some(Self { target: Target::Statement, fixed, buggy })
    }

    /// A copy in which `change` has replaced terms, on the fixed side first.
    pub(crate) fn replaced(&self, mut change: impl FnMut(&Term) -> Option<Term>) -> Self {
        Self { target: self.target, fixed: self.fixed.replaced(&mut change), buggy: self.buggy.replaced(&mut change) }
    }

    /// Numbers the variables in order of appearance, so that edits which differ only in their names are equal.
    pub(crate) fn renumbered(&self) -> Self {
        let mut seen: Vec<Term> = Vec::new();
        self.replaced(|term| match term {
            Term::Hole(_) => Some(Term::Hole(number(&mut seen, term.clone()))),
            Term::Rest(_) => Some(Term::Rest(number(&mut seen, term.clone()))),
            _ => None,
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.fixed.size() + self.buggy.size()
    }

    /// The share of its nodes that are not variables.
    pub(crate) fn specificity(&self) -> f64 {
        let count = variables(&self.fixed).union(&variables(&self.buggy)).count();
        1.0 - count as f64 / self.size().max(1) as f64
    }
}

/// The variables in a term.
pub(crate) fn variables(term: &Term) -> BTreeSet<&Term> {
    let mut found = BTreeSet::new();
    term.each(&mut |part| found.extend(matches!(part, Term::Hole(_) | Term::Rest(_)).then_some(part)));
    found
}

/// The position of `key` in `seen`, to which it is added if it is new.
pub(crate) fn number<K: PartialEq>(seen: &mut Vec<K>, key: K) -> u32 {
    seen.iter().position(|known| *known == key).unwrap_or_else(|| {
        seen.push(key);
        seen.len() - 1
    }) as u32
}

/// How many elements two lists share at their start, and then how many more at their end.
pub(crate) fn common_ends(a: &[Term], b: &[Term]) -> (usize, usize) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    (start, a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count())
}

/// The one position at which two terms with the same label differ.
pub(crate) fn sole_difference(a: &Term, b: &Term) -> Option<usize> {
    let mut differing = (0..a.parts().len()).filter(|&at| a.has_label_of(b) && a.parts()[at] != b.parts()[at]);
    differing.next().filter(|_| differing.next().is_none())
}
