//! Tree differencing: pairs the nodes of two versions, and cuts an edit at every level above a change.
//!
//! Equal subtrees pair first. Among the statements that are left, those that share most of their leaves pair next.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::java::Kind;
use crate::mutate::patterns::edit::{Edit, Target, common_ends, number};
use crate::mutate::patterns::{Term, modifier_list};

/// Unchanged code of more nodes is a variable from the start, which keeps the upper levels small.
const MOST_CONTEXT: usize = 8;
/// An edit of more nodes is a rewrite, not a mistake that could be made again.
const MOST_NODES: usize = 60;
const MOST_STATEMENTS: usize = 3;
/// Longer lists are not aligned, which could take quadratic time.
const LONGEST_LIST: usize = 500;

/// The edits that take `fixed` back to `buggy`, innermost first.
pub(super) fn edits(fixed: &Term, buggy: &Term) -> Vec<Edit> {
    let mut differ = Differ::default();
    differ.pair(fixed, buggy);
    differ.edits
}

#[derive(Default)]
struct Differ {
    edits: Vec<Edit>,
    /// The unchanged code that each variable stands for.
    hidden: Vec<(Vec<Term>, bool)>,
}

impl Differ {
    /// Cuts the edits at and below two nodes that stand in the same place, and returns the two abridged.
    fn pair(&mut self, fixed: &Term, buggy: &Term) -> [Term; 2] {
        if fixed == buggy {
            let context = self.context(fixed);
            return [context.clone(), context];
        }
        let sides = self.inside(fixed, buggy).unwrap_or_else(|| self.replacement(fixed, buggy));
        self.cut(Edit::between(&sides[0], &sides[1]));
        sides
    }

    fn cut(&mut self, edit: Option<Edit>) {
        self.edits.extend(edit.filter(|edit| edit.size() <= MOST_NODES));
    }

    fn inside(&mut self, fixed: &Term, buggy: &Term) -> Option<[Term; 2]> {
        let (Term::Node(kind, own), Term::Node(other, theirs)) = (fixed, buggy) else { return None };
        let lists = match kind {
            _ if kind != other => return None,
            Kind::ArgumentList => self.arguments(own, theirs),
            Kind::Block | Kind::SwitchBlockStatementGroup | Kind::ClassBody | Kind::SwitchBlock => {
                self.list(own, theirs)
            }
            Kind::MethodDeclaration | Kind::ConstructorDeclaration | Kind::FieldDeclaration => self.member(own, theirs),
            // One side wraps the other, as `a.b().c()` does `a.b()`: their roots are not partners.
            _ if fixed.contains(buggy) || buggy.contains(fixed) => return None,
            _ if fixed.has_label_of(buggy) => self.zip(own, theirs),
            Kind::MethodInvocation | Kind::IfStatement | Kind::TryStatement | Kind::ClassDeclaration => {
                self.list(own, theirs)
            }
            _ => return None,
        };
        Some(lists.map(|parts| Term::node(*kind, parts)))
    }

    /// Code that moved from one side to the other, as when it is wrapped, is unchanged too.
    fn replacement(&mut self, fixed: &Term, buggy: &Term) -> [Term; 2] {
        let mut large = FxHashSet::default();
        buggy.each(&mut |part| large.extend((!part.parts().is_empty()).then_some(part)));
        let mut moved = FxHashSet::default();
        fixed.each(&mut |part| moved.extend(large.get(part).copied()));
        [fixed, buggy].map(|side| side.replaced(&mut |part| moved.contains(part).then(|| self.context(part))))
    }

    fn context(&mut self, unchanged: &Term) -> Term {
        match unchanged {
            _ if unchanged.size() <= MOST_CONTEXT => unchanged.clone(),
            Term::Node(kind, parts) if unchanged.is_list() => Term::node(*kind, [self.rest(parts, false)]),
            _ if unchanged.is_statement() => Term::statement(self.hole(unchanged.bare())),
            _ if unchanged.is_expression() || unchanged.is_type() => self.hole(unchanged),
            Term::Node(kind, parts) => {
                Term::node(*kind, parts.iter().map(|part| self.context(part)).collect::<Vec<_>>())
            }
            _ => unchanged.clone(),
        }
    }

    fn hole(&mut self, code: &Term) -> Term {
        Term::Hole(number(&mut self.hidden, (vec![code.clone()], false)))
    }

    fn rest(&mut self, code: &[Term], is_tail: bool) -> Term {
        Term::Rest(number(&mut self.hidden, (code.to_vec(), is_tail)))
    }

    fn zip(&mut self, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        let (fixed, buggy) = fixed.iter().zip(buggy).map(|(a, b)| self.pair(a, b).into()).unzip();
        [fixed, buggy]
    }

    /// The arguments before and after a change become `$$` variables, so that their number does not matter.
    fn arguments(&mut self, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        let (start, end) = common_ends(fixed, buggy);
        let [own, theirs] = [fixed, buggy].map(|side| &side[start..side.len() - end]);
        let is_shuffled = own.iter().all(|argument| theirs.contains(argument));
        let changed = match own.len() == theirs.len() && own.len() <= LONGEST_LIST && !is_shuffled {
            true => self.zip(own, theirs),
            false => self.unpaired(Kind::ArgumentList, own, theirs),
        };
        let head = self.rest(&fixed[..start], false);
        let tail = (end > 0).then(|| self.rest(&fixed[fixed.len() - end..], true));
        changed.map(|middle| [head.clone()].into_iter().chain(middle).chain(tail.clone()).collect())
    }

    fn unpaired(&mut self, kind: Kind, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        let [fixed, buggy] = [fixed, buggy].map(|side| Term::Node(kind, side.into()));
        self.replacement(&fixed, &buggy).map(|side| side.parts().to_vec())
    }

    fn member(&mut self, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        fn split(parts: &[Term]) -> (&[Term], &[Term]) {
            match parts {
                [first, rest @ ..] if first.is(Kind::Modifiers) => (first.parts(), rest),
                _ => (&[], parts),
            }
        }
        let ((own, fixed), (theirs, buggy)) = (split(fixed), split(buggy));
        let has = |list: &[Term], keyword: &str| list.iter().any(|modifier| modifier.text() == keyword);
        let only = |list, other| modifier_list(|keyword| has(list, keyword) && !has(other, keyword));
        if own != theirs {
            self.cut(Some(Edit { target: Target::Modifiers, fixed: only(own, theirs), buggy: only(theirs, own) }));
        }
        self.list(fixed, buggy)
    }

    fn list(&mut self, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        let (start, end) = common_ends(fixed, buggy);
        let [own, theirs] = [fixed, buggy].map(|side| start..side.len() - end);
        let mut sides = [fixed.to_vec(), buggy.to_vec()];
        if own.len().max(theirs.len()) > LONGEST_LIST {
            return sides;
        }
        let hunks = hunks(fixed, buggy, own.clone(), theirs.clone());
        for (own, theirs) in hunks.iter().cloned() {
            let (a, b) = (&fixed[own.clone()], &buggy[theirs.clone()]);
            // A statement that moved is neither added nor removed.
            let has_moved = |from: &[Term], to: &[Term]| hunks.len() > 1 && from.iter().all(|part| to.contains(part));
            let [new_fixed, new_buggy] = match (a, b) {
                ([a], [b]) => self.pair(a, b).map(|side| vec![side]),
                _ if has_moved(a, buggy) && has_moved(b, fixed) => continue,
                _ => self.statements(a, b),
            };
            sides[0][own].clone_from_slice(&new_fixed);
            sides[1][theirs].clone_from_slice(&new_buggy);
        }
        if hunks.len() > 1 {
            self.statements(&sides[0][own.clone()], &sides[1][theirs.clone()]);
        }
        for (side, changed) in sides.iter_mut().zip([own, theirs]) {
            let is_near = side.len() <= MOST_NODES;
            for (_, part) in side.iter_mut().enumerate().filter(|(at, _)| is_near && !changed.contains(at)) {
                *part = self.context(part);
            }
        }
        sides
    }

    fn statements(&mut self, fixed: &[Term], buggy: &[Term]) -> [Vec<Term>; 2] {
        if fixed.len().max(buggy.len()) > MOST_STATEMENTS || !fixed.iter().chain(buggy).all(Term::is_statement) {
            return [fixed.to_vec(), buggy.to_vec()];
        }
        let sides = self.unpaired(Kind::Program, fixed, buggy);
        self.cut(Edit::of_statements(&sides[0], &sides[1]));
        sides
    }
}

/// The stretches of two lists that differ. An element that resembles one on the other side has a stretch to itself.
fn hunks(fixed: &[Term], buggy: &[Term], own: Range<usize>, theirs: Range<usize>) -> Vec<(Range<usize>, Range<usize>)> {
    let mut hunks = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &fixed[own.clone()], &buggy[theirs.clone()]) {
        let (tag, a, b) = change.as_tag_tuple();
        let shifted = |range: Range<usize>, by| range.start + by..range.end + by;
        let (mut a, mut b) = (shifted(a, own.start), shifted(b, theirs.start));
        if tag == DiffTag::Equal {
            continue;
        }
        for at in a.clone() {
            if let Some(partner) = b.clone().take(2 * MOST_STATEMENTS).find(|&it| resembles(&fixed[at], &buggy[it])) {
                hunks.extend([(a.start..at, b.start..partner), (at..at + 1, partner..partner + 1)]);
                (a.start, b.start) = (at + 1, partner + 1);
            }
        }
        hunks.push((a, b));
    }
    hunks.retain(|(a, b)| !a.is_empty() || !b.is_empty());
    hunks
}

/// Whether two nodes have one kind and, by Dice's coefficient, at least half of their names and literals in common.
fn resembles(a: &Term, b: &Term) -> bool {
    fn leaves(term: &Term) -> FxHashSet<&str> {
        let mut leaves = FxHashSet::default();
        term.each(&mut |part| leaves.extend(Some(part.text()).filter(|it| !it.is_empty() && !part.is(Kind::Token))));
        leaves
    }
    a.kind() == b.kind()
        && (a.is(Kind::Block) || {
            let (a, b) = (leaves(a), leaves(b));
            4 * a.intersection(&b).count() >= a.len() + b.len()
        })
}
