//! Tells whether code looks like what people have had to fix.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::matcher::{each_match, run_from};
use super::{Pattern, Target, Term, term};
use crate::java::{Kind, Node};

/// The buggy sides of some patterns by the kind of their root, those with the most support first.
pub(crate) struct Suspects(FxHashMap<Kind, Vec<(Vec<Term>, u32)>>);

impl Suspects {
    /// Those of the shipped set. Features use no other, so that an operator file does not shift them.
    pub(crate) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Suspects> = LazyLock::new(|| Suspects::new(Pattern::shipped()));
        &SHIPPED
    }

    pub(crate) fn new(patterns: &[Pattern]) -> Self {
        let mut by_kind: FxHashMap<Kind, Vec<(Vec<Term>, u32)>> = FxHashMap::default();
        let mut patterns: Vec<&Pattern> = patterns.iter().collect();
        patterns.sort_by_key(|pattern| Reverse(pattern.support));
        for Pattern { edit, support, .. } in patterns {
            let terms = match edit.target {
                Target::Expression => std::slice::from_ref(&edit.buggy),
                Target::Statement => edit.buggy.parts(),
                Target::Type | Target::Modifiers => continue,
            };
            // A side that starts with a variable would match all code, and so say nothing about any.
            let kinds = match terms.first() {
                Some(Term::Magic) => vec![Kind::DecimalIntegerLiteral, Kind::DecimalFloatingPointLiteral],
                Some(first) if first.bare().kind().is_some() => first.kind().into_iter().collect(),
                _ => continue,
            };
            for kind in kinds {
                let known = by_kind.entry(kind).or_default();
                if known.iter().all(|(other, _)| other != terms) {
                    known.push((terms.to_vec(), *support));
                }
            }
        }
        Self(by_kind)
    }

    /// The highest support of a pattern whose buggy side matches at `node`, or 0.
    ///
    /// An expression that is all of its statement, such as a call or a returned value, is matched as both.
    pub(crate) fn support(&self, node: Node) -> u32 {
        let is_whole = |above: &Node| {
            node.is_expression()
                && matches!(above.kind(), Kind::ExpressionStatement | Kind::ReturnStatement | Kind::ThrowStatement)
        };
        let inside = node.children().next().filter(|_| node.kind() == Kind::ExpressionStatement);
        let views = [Some(node.unparenthesized()), node.parent().filter(is_whole), inside];
        views.into_iter().flatten().filter_map(|view| self.best(view)).max().unwrap_or(0)
    }

    fn best(&self, node: Node) -> Option<u32> {
        let matches = |(terms, _): &&(Vec<Term>, u32)| {
            let mut found = false;
            each_match(terms, &run_from(node, terms.len()), |_| found = true);
            found
        };
        self.0.get(&term::kind(node))?.iter().find(matches).map(|(_, support)| *support)
    }
}
