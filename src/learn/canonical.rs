//! Makes edits comparable: names, types and literals become variables, and magic numbers a sentinel.
//!
//! What a fix changed must stay, or `length` → `size` could not be learned. So the name of a method, a class or a
//! constant is kept if only one side has it.

use crate::java::{Kind, is_jdk_name};
use crate::mutate::patterns::edit::{Edit, Target, number};
use crate::mutate::patterns::{Term, is_magic};

pub(super) fn of(edit: &Edit, portable: bool) -> Edit {
    if edit.target == Target::Modifiers {
        return edit.clone();
    }
    let edit = match [&edit.fixed, &edit.buggy].map(class_name) {
        [Some(fixed), Some(buggy)] => Edit { target: Target::Type, fixed, buggy },
        _ => edit.replaced(erased),
    };
    let mut members: Vec<&Term> = Vec::new();
    for side in [&edit.fixed, &edit.buggy] {
        side.each(&mut |term| match (term.kind(), term.parts()) {
            (Some(Kind::MethodInvocation), [.., name, _])
            | (Some(Kind::FieldAccess | Kind::MethodReference), [.., name]) => {
                members.push(name);
            }
            _ => {}
        });
    }
    let mut seen = Vec::new();
    let canonical = edit.replaced(|term| {
        let is_shared = || edit.fixed.contains(term) && edit.buggy.contains(term);
        let mut variable = || Some(number(&mut seen, term.clone()));
        match term {
            Term::Hole(_) => variable().map(Term::Hole),
            Term::Rest(_) => variable().map(Term::Rest),
            Term::Leaf(kind, text) if is_magic(*kind, text) && !is_shared() => Some(Term::Magic),
            Term::Leaf(kind, text) => {
                let is_variable = match kind {
                    Kind::Identifier | Kind::TypeIdentifier => {
                        let is_local = !text.starts_with(char::is_uppercase) && !members.contains(&term);
                        is_local || text.starts_with('$') || portable && !is_jdk_name(text) || is_shared()
                    }
                    Kind::StringLiteral => &**text != "\"\"",
                    Kind::CharacterLiteral => true,
                    _ => is_magic(*kind, text),
                };
                is_variable.then(variable).flatten().map(Term::Hole)
            }
            _ => None,
        }
    });
    canonical.renumbered()
}

/// The grammar takes the `Long` of `Long.valueOf(a)` for a variable. By convention it is a class.
fn class_name(term: &Term) -> Option<Term> {
    let name = term.text();
    let is_class =
        term.is(Kind::Identifier) && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_class.then(|| Term::leaf(Kind::TypeIdentifier, name))
}

/// Type arguments are gone at run time, so no test could notice a change to them.
fn erased(term: &Term) -> Option<Term> {
    term.parts().first().filter(|_| term.is(Kind::GenericType)).cloned()
}
