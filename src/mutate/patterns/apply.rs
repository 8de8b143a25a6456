//! Proposes the mutants that patterns make of each member of a file.

use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::{Change, Declarations, type_name};
use super::instance::Instance;
use super::matcher::{each_match, run_from};
use super::places::{Places, is_written_to};
use super::typing::Typer;
use super::{Pattern, Target, Term, term};
use crate::java::{Kind, Node};
use crate::mutate::fingerprint::{Fingerprint, indexes};
use crate::mutate::operators::{MAX_TOKENS, Proposal, Workshop};
use crate::mutate::shape::may_be_statement;
use crate::mutate::{Config, Method, Operator, TypeMutant, filters};

/// Applies the patterns of a configuration to one file.
pub(in crate::mutate) struct Applier<'p, 't> {
    patterns: &'p [Pattern],
    declarations: Declarations<'t>,
    regions: &'p filters::Regions,
}

impl<'p, 't> Applier<'p, 't> {
    pub(crate) fn new(patterns: &'p [Pattern], root: Node<'t>, shop: &Workshop, regions: &'p filters::Regions) -> Self {
        Self { patterns, declarations: Declarations::new(root, &places(shop)), regions }
    }

    /// The proposals for `member`, each with the name of its pattern. `shop` holds the built-in ones.
    pub(crate) fn propose(&self, member: &Method<'t>, shop: &Workshop<'_, 't>) -> Vec<(Proposal<'t>, &'p Arc<str>)> {
        let (places, twins) = (places(shop), self.built_in(shop));
        let own = member.declaration;
        let declaration = own.parent().filter(|_| own.kind() == Kind::VariableDeclarator).unwrap_or(own);
        let is_member = matches!(declaration.kind(), Kind::MethodDeclaration | Kind::FieldDeclaration);
        let nodes = member.nodes().filter(|node| node.kind() != Kind::Token && !shop.hazards.at(*node).is_frozen);
        let mut proposals = Vec::new();
        for node in is_member.then_some(declaration).into_iter().chain(nodes) {
            let (is_value, is_statement, names_type) = (is_value(node), node.is_statement(), type_name(node).is_some());
            for (position, Pattern { edit, .. }) in self.patterns.iter().enumerate() {
                let mut propose = |proposal| proposals.push((proposal, position));
                let change = match edit.target {
                    Target::Type if names_type && !shop.is_huge(node) => self.declarations.retype(node, edit, &places),
                    Target::Modifiers if node == declaration => self.declarations.modify(node, edit, &places),
                    Target::Expression if is_value && can_start(&edit.fixed, node, shop) => {
                        let sides = [&edit.fixed, &edit.buggy].map(slice::from_ref);
                        rewrite(sides, &[node], shop, &twins, &mut propose);
                        None
                    }
                    Target::Statement if is_statement => {
                        let sides = [&edit.fixed, &edit.buggy].map(Term::parts);
                        rewrite(sides, &run_from(node, sides[0].len()), shop, &twins, &mut propose);
                        None
                    }
                    _ => None,
                };
                if let Some(Change { old, code, kind }) = change {
                    let operator = Operator::Learned;
                    propose(Proposal { operator, kind, node, first: old, last: old, code, keeps_type: false });
                }
            }
        }
        // Of two patterns that make one program the better keeps it, so that a top-N cut changes no id.
        proposals.sort_by_key(|(_, position)| *position);
        proposals.into_iter().map(|(proposal, position)| (proposal, &self.patterns[position].name)).collect()
    }

    /// For each program that built-in operators make, the proposal that stands for it by default.
    fn built_in<'s>(&self, shop: &'s Workshop<'_, 't>) -> FxHashMap<Fingerprint, &'s Proposal<'t>> {
        let default = Config::default();
        let mut proposals: Vec<&Proposal> = shop.proposals.iter().collect();
        proposals.sort_by_cached_key(|it| (filters::reason(it, shop, self.regions, &default).is_some(), it.operator));
        proposals.into_iter().rev().map(|proposal| (program(proposal, shop), proposal)).collect()
    }
}

fn places<'a>(shop: &'a Workshop) -> Places<'a> {
    Places { types: shop.types, hazards: &shop.hazards }
}

fn program(proposal: &Proposal, shop: &Workshop) -> Fingerprint {
    shop.prints.program(indexes(proposal.first, proposal.last), proposal.code.fingerprint(shop.prints))
}

fn is_value(node: Node) -> bool {
    node.is_expression() && node.kind() != Kind::ParenthesizedExpression
}

/// A bare variable matches values that are read. It leaves constants alone: `0 + 1` is only a longer way to write `1`.
fn can_start(fixed: &Term, node: Node, shop: &Workshop) -> bool {
    match fixed {
        Term::Hole(_) => {
            let is_fixed =
                node.kind().is_literal() || shop.types.is_constant(node) || shop.types.qualifier(node).is_some();
            !is_fixed && !is_written_to(node) && !may_be_statement(node)
        }
        _ => fixed.kind().is_none_or(|kind| kind == term::kind(node)),
    }
}

fn rewrite<'t>(
    [fixed, buggy]: [&[Term]; 2],
    nodes: &[Node<'t>],
    shop: &Workshop<'_, 't>,
    twins: &FxHashMap<Fingerprint, &Proposal<'t>>,
    propose: &mut impl FnMut(Proposal<'t>),
) {
    each_match(fixed, nodes, |bindings| {
        let instance = Instance::new(fixed, buggy, nodes, bindings, shop.types);
        let (first, last) = (instance.old[0], instance.old[instance.old.len() - 1]);
        if shop.prints.between(indexes(first, last)).tokens > MAX_TOKENS || shop.hazards.at(first).is_frozen {
            return;
        }
        let (operator, kind, code) = (Operator::Learned, TypeMutant::Reword, instance.code());
        let proposal = Proposal { operator, kind, node: first, first, last, code, keeps_type: false };
        // Taking over a built-in proposal gives the mutant the same id, whichever operators are on.
        if let Some(twin) = twins.get(&program(&proposal, shop)) {
            return propose(Proposal { operator, ..Proposal::clone(twin) });
        }
        let typer = Typer { places: &places(shop), instance: &instance };
        if if first.is_expression() { typer.expression_fits() } else { typer.statements_fit() }.is_some() {
            propose(Proposal { kind: typer.classify(), ..proposal });
        }
    });
}
