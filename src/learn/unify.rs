//! Anti-unification: the most specific pattern of which two edits are both instances.

use crate::java::Kind;
use crate::mutate::patterns::Term;
use crate::mutate::patterns::edit::{Edit, number, variables};

/// `None` if the two differ in a place where no variable can stand.
pub(super) fn anti_unify(a: &Edit, b: &Edit) -> Option<Edit> {
    // One allocator serves both sides, so that code which the edits carry over gets one variable on both.
    let mut unifier = Unifier { keys: Vec::new(), opposite: [&a.buggy, &b.buggy] };
    let fixed = unifier.terms(&a.fixed, &b.fixed)?;
    unifier.opposite = [&a.fixed, &b.fixed];
    let buggy = unifier.terms(&a.buggy, &b.buggy)?;
    (a.target == b.target).then(|| Edit { target: a.target, fixed, buggy }.renumbered())
}

/// Whether an edit leaves `term` as it is: it is also on the `opposite` side.
pub(super) fn is_unmodified(term: &Term, opposite: &Term) -> bool {
    can_be_variable(term) && opposite.contains(term.bare())
}

fn can_be_variable(term: &Term) -> bool {
    term.is_expression() || term.is_type() || term.is_statement() && !term.is(Kind::Block) || term.is(Kind::Super)
}

struct Unifier<'e> {
    /// The code in each edit that a variable stands for, and whether it is a list.
    keys: Vec<(&'e [Term], &'e [Term], bool)>,
    opposite: [&'e Term; 2],
}

impl<'e> Unifier<'e> {
    fn terms(&mut self, a: &'e Term, b: &'e Term) -> Option<Term> {
        // Case A. Variables are not compared by number, since each edit numbers its own.
        if a == b && variables(a).is_empty() {
            return Some(a.clone());
        }
        // Case B.
        if a != b && is_unmodified(a, self.opposite[0]) && is_unmodified(b, self.opposite[1]) {
            return self.hole(a, b);
        }
        // Case C.
        if let Some(kind) = a.kind().filter(|_| a.has_label_of(b)) {
            let parts = a.parts().iter().zip(b.parts()).map(|(a, b)| self.terms(a, b));
            if let Some(parts) = parts.collect() {
                return Some(Term::Node(kind, parts));
            }
        }
        // Case D.
        match (a, b) {
            (Term::Rest(_), Term::Rest(_)) => Some(self.rest(std::slice::from_ref(a), std::slice::from_ref(b))),
            (Term::Node(kind, own), Term::Node(other, theirs)) if kind == other && a.is_list() => {
                Some(Term::node(*kind, [self.rest(own, theirs)]))
            }
            _ => self.hole(a, b),
        }
    }

    fn hole(&mut self, a: &'e Term, b: &'e Term) -> Option<Term> {
        if !can_be_variable(a) || !can_be_variable(b) || a.is_statement() != b.is_statement() {
            return None;
        }
        let key = (std::slice::from_ref(a.bare()), std::slice::from_ref(b.bare()), false);
        let hole = Term::Hole(number(&mut self.keys, key));
        Some(if a.is_statement() { Term::statement(hole) } else { hole })
    }

    fn rest(&mut self, a: &'e [Term], b: &'e [Term]) -> Term {
        Term::Rest(number(&mut self.keys, (a, b, true)))
    }
}
