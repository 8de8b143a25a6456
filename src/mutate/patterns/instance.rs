//! One match of a pattern: the code that it replaces, and the new code with its variables filled in.

use smallvec::SmallVec;

use super::edit::{common_ends, sole_difference};
use super::matcher::Bindings;
use super::print::{self, Word};
use super::term::{self, Term, lacks_braces, parts};
use crate::java::{FileTypes, Kind, Node};
use crate::mutate::code::Code;
use crate::mutate::shape::has_parent;

/// The number that a mutant writes for the sentinel.
const MAGIC_VALUE: &str = "2";

/// A match, narrowed to the smallest expression or statements that change.
pub(super) struct Instance<'t> {
    /// One expression, or statements in a row.
    pub old: SmallVec<[Node<'t>; 3]>,
    /// An expression, or a `Program` of statements. It has no `$$` variables.
    pub new: Term,
    /// The code that each hole stands for.
    pub nodes: SmallVec<[Node<'t>; 8]>,
}

impl<'t> Instance<'t> {
    pub(super) fn new(
        fixed: &[Term],
        buggy: &[Term],
        old: &[Node<'t>],
        bindings: &Bindings<'t>,
        types: &FileTypes,
    ) -> Self {
        let is_expression = old[0].is_expression();
        let (fixed, buggy) = (filled(fixed, !is_expression, bindings), filled(buggy, !is_expression, bindings));
        let (start, end) = Some(common_ends(&fixed, &buggy)).filter(|(a, b)| a + b < fixed.len()).unwrap_or_default();
        let (mut old, mut new) =
            (SmallVec::<[Node; 3]>::from(&old[start..old.len() - end]), &buggy[start..buggy.len() - end]);
        if let ([node], [term]) = (&old[..], new) {
            let (node, term) = narrowed(&fixed[start], term, *node);
            (old[0], new) = (node, std::slice::from_ref(term));
        }
        let new = match new {
            [expression] if old[0].is_expression() => expression.clone(),
            _ => Term::Node(Kind::Program, new.into()),
        };
        let new = new.replaced(&mut |term| match term {
            Term::Magic => Some(Term::leaf(Kind::DecimalIntegerLiteral, MAGIC_VALUE)),
            Term::Leaf(kind @ (Kind::Identifier | Kind::TypeIdentifier), name) => {
                types.unimported(old[0], name).map(|qualified| Term::leaf(*kind, qualified))
            }
            _ => None,
        });
        Self { old, new, nodes: bindings.bound.iter().map(|entry| entry.1).collect() }
    }

    /// The original code that a term stands for, if it is a hole.
    pub(super) fn node(&self, term: &Term) -> Option<Node<'t>> {
        if let Term::Hole(position) = term { self.nodes.get(*position as usize).copied() } else { None }
    }

    /// The original statement that a term stands for, if it is one.
    pub(super) fn statement(&self, term: &Term) -> Option<Node<'t>> {
        self.node(term.bare()).filter(|_| term.is_statement()).and_then(whole_statement)
    }

    /// The parts of the original that the new code holds.
    pub(super) fn kept(&self) -> SmallVec<[Node<'t>; 8]> {
        let mut kept = SmallVec::new();
        self.new.each(&mut |term| kept.extend(self.node(term)));
        kept
    }

    /// The new code, ready for the place of the old.
    pub(super) fn code(&self) -> Code<'t> {
        let site = self.old[0];
        if site.is_expression() {
            let whole = self.node(&self.new).map(|node| Code::node(node.unparenthesized()));
            return whole.unwrap_or_else(|| self.written(&self.new)).fitted_to(site);
        }
        let lists = [Kind::Block, Kind::ConstructorBody, Kind::SwitchBlockStatementGroup];
        // Alone in a branch, an `if` could take the `else` that follows.
        let stands_alone = |only: &Term| {
            let kind = self.statement(only).map(term::kind).or(only.kind());
            kind == Some(Kind::Block) || lacks_braces(site) && kind != Some(Kind::IfStatement)
        };
        match self.new.parts() {
            _ if lists.into_iter().any(|list| has_parent(site, list)) => self.written(&self.new),
            [only] if stands_alone(only) => self.written(only),
            statements => self.written(&Term::Node(Kind::Block, statements.into())),
        }
    }

    fn written(&self, term: &Term) -> Code<'t> {
        let node = |position: u32| self.nodes[position as usize];
        let piece = |word| match word {
            Word::Text(text) => Code::text(text.to_owned()),
            Word::Hole(position, at_least) => Code::node(node(position)).binding(at_least),
            Word::Statement(position) => match whole_statement(node(position)) {
                Some(statement) => Code::node(statement),
                None => Code::joined([Code::node(node(position).unparenthesized()), Code::text(";")]),
            },
            Word::Rest(_) | Word::Magic => Code::text(""),
        };
        Code::joined(print::words(term).into_iter().map(piece)).with_precedence(print::precedence(term))
    }
}

fn whole_statement(node: Node<'_>) -> Option<Node<'_>> {
    if node.is_statement() { Some(node) } else { node.parent().filter(|it| it.kind() == Kind::ExpressionStatement) }
}

/// The terms with a hole for each node that a variable stands for, numbered by its position among the bindings.
fn filled(terms: &[Term], are_statements: bool, bindings: &Bindings) -> Vec<Term> {
    let holes = |variable: u32| {
        let entries = (0..).zip(&bindings.bound).filter(move |(_, entry)| entry.0 == variable);
        entries.map(|(position, _)| Term::Hole(position))
    };
    let mut all = Vec::with_capacity(terms.len());
    for term in terms {
        match term {
            Term::Rest(variable) if are_statements => all.extend(holes(*variable).map(Term::statement)),
            Term::Hole(variable) | Term::Rest(variable) => all.extend(holes(*variable)),
            Term::Node(kind, parts) => all.push(Term::node(*kind, filled(parts, *kind == Kind::Block, bindings))),
            _ => all.push(term.clone()),
        }
    }
    all
}

/// The innermost expression or statement of `node` that holds the whole change, with what takes its place.
fn narrowed<'a, 't>(mut fixed: &Term, mut buggy: &'a Term, mut node: Node<'t>) -> (Node<'t>, &'a Term) {
    let mut innermost = (node, buggy);
    while let Some(at) = sole_difference(fixed, buggy) {
        let part = match fixed.kind() {
            Some(kind) if kind == term::kind(node) => parts(node).nth(at),
            Some(Kind::Block) => Some(node),
            _ => None,
        };
        let Some(part) = part else { break };
        (fixed, buggy, node) = (&fixed.parts()[at], &buggy.parts()[at], part.unparenthesized());
        // A class before a dot is no value, so only the whole call or access has a type.
        let is_class = |term: &Term| term.is(Kind::Identifier) && node.role() == Some(crate::java::Field::Object);
        if node.is_expression() && buggy.is_expression() && !is_class(fixed) && !is_class(buggy)
            || node.is_statement() && buggy.is_statement()
        {
            innermost = (node, buggy);
        }
    }
    innermost
}
