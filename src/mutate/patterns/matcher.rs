//! Finds out whether code has the shape of a term, and what its variables stand for.

use smallvec::SmallVec;

use super::term::{self, Term, is_magic, lacks_braces, parts};
use crate::java::{Kind, Node};

/// Only so many ways to share a list between two `$$` variables are tried, which keeps long lists linear.
const MOST_SPLITS: usize = 16;

type Nodes<'t> = SmallVec<[Node<'t>; 8]>;

/// The code that the variables of a term stand for.
#[derive(Default)]
pub(super) struct Bindings<'t> {
    /// A `$$` variable has an entry for each of its elements.
    pub bound: SmallVec<[(u32, Node<'t>); 8]>,
    rests: SmallVec<[u32; 4]>,
    /// How many elements the first of two `$$` variables in one list takes, and how many it could.
    split: usize,
    splits: usize,
}

/// Calls `found` for each way in which `terms` match `nodes`, one for one.
pub(super) fn each_match<'t>(terms: &[Term], nodes: &[Node<'t>], mut found: impl FnMut(&Bindings<'t>)) {
    for split in 0..MOST_SPLITS {
        let mut bindings = Bindings { split, ..Bindings::default() };
        if terms.len() == nodes.len() && terms.iter().zip(nodes).all(|(term, node)| bindings.matches(term, *node)) {
            found(&bindings);
        }
        if split >= bindings.splits {
            break;
        }
    }
}

/// `first` and the statements after it in its list, `count` in all at most.
pub(super) fn run_from(first: Node<'_>, count: usize) -> Nodes<'_> {
    let is_listed = first.parent().is_some_and(|list| {
        matches!(list.kind(), Kind::Block | Kind::ConstructorBody | Kind::SwitchBlockStatementGroup)
    });
    let next =
        |statement: &Node<'_>| statement.next_sibling().filter(|next| is_listed && next.is_statement()).map(Node::id);
    std::iter::successors(Some(first), |statement| next(statement).map(|id| first.node(id))).take(count).collect()
}

impl<'t> Bindings<'t> {
    pub(super) fn of(&self, variable: u32) -> impl Iterator<Item = Node<'t>> {
        self.bound.iter().filter(move |entry| entry.0 == variable).map(|entry| entry.1)
    }

    fn matches(&mut self, term: &Term, written: Node<'t>) -> bool {
        let node = written.unparenthesized();
        match term {
            // The parentheses of `if (a)` belong to the statement.
            Term::Hole(variable) if written.parent().is_some_and(Node::is_statement) => self.bind(*variable, node),
            Term::Hole(variable) => self.bind(*variable, written),
            Term::Rest(_) => false,
            Term::Magic => is_magic(node.kind(), node.text()),
            // Type arguments are gone at run time, so a type's name matches whatever they are.
            Term::Leaf(Kind::TypeIdentifier, _) if node.kind() == Kind::GenericType => {
                node.children().next().is_some_and(|name| self.matches(term, name))
            }
            Term::Leaf(_, text) => node.text() == &**text,
            Term::Node(Kind::ExpressionStatement, _) if let Term::Hole(variable) = term.bare() => {
                let expression = node.children().next().filter(|_| node.kind() == Kind::ExpressionStatement);
                self.bind(*variable, expression.unwrap_or(node))
            }
            Term::Node(Kind::Block, terms) if lacks_braces(node) => self.list(terms, std::iter::once(node)),
            Term::Node(kind, terms) => *kind == term::kind(node) && self.list(terms, parts(node)),
        }
    }

    fn list(&mut self, terms: &[Term], mut nodes: impl Iterator<Item = Node<'t>> + Clone) -> bool {
        let rests = terms.iter().filter(|term| matches!(term, Term::Rest(_))).count();
        let most = if rests == 0 { terms.len() + 1 } else { usize::MAX };
        let Some(mut spare) = (nodes.clone().take(most).count() + rests).checked_sub(terms.len()) else { return false };
        if rests == 0 && spare > 0 {
            return false;
        } else if rests > 1 {
            self.splits = spare;
        }
        let mut rests_left = rests;
        terms.iter().all(|term| match term {
            Term::Rest(variable) => {
                rests_left -= 1;
                let count = if rests_left > 0 { self.split.min(spare) } else { spare };
                spare -= count;
                self.bind_all(*variable, nodes.by_ref().take(count).collect())
            }
            _ => nodes.next().is_some_and(|node| self.matches(term, node)),
        })
    }

    fn bind(&mut self, variable: u32, node: Node<'t>) -> bool {
        let earlier = self.of(variable).next();
        self.bound.extend(earlier.is_none().then_some((variable, node)));
        node.kind() != Kind::Token && earlier.is_none_or(|earlier| is_same_code(earlier, node))
    }

    fn bind_all(&mut self, variable: u32, nodes: Nodes<'t>) -> bool {
        if self.rests.contains(&variable) {
            return self.of(variable).count() == nodes.len()
                && self.of(variable).zip(nodes).all(|(earlier, node)| is_same_code(earlier, node));
        }
        self.rests.push(variable);
        self.bound.extend(nodes.into_iter().map(|node| (variable, node)));
        true
    }
}

fn is_same_code(a: Node, b: Node) -> bool {
    let (a, b) = (a.unparenthesized(), b.unparenthesized());
    a.descendants().len() == b.descendants().len() && a.tokens().map(Node::text).eq(b.tokens().map(Node::text))
}
