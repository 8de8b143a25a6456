//! Counts the mutants on each statement, and on the statements that dependence links it to.

use rustc_hash::FxHashMap;

use super::category::Family;
use super::shape;
use crate::java::flow::Flow;
use crate::java::{Node, NodeId};
use crate::mutate::Mutant;

/// A number of mutants for each [`Family`].
#[derive(Clone, Copy, Default)]
pub(super) struct Tally(pub [u32; Family::COUNT]);

impl Tally {
    pub(super) fn total(&self) -> u32 {
        self.0.iter().sum()
    }

    fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

/// The mutants on and around one statement.
#[derive(Clone, Default)]
pub(super) struct Around {
    pub own: Tally,
    /// Those on it and on the statements nested in it.
    pub within: u32,
    pub out_data: Tally,
    pub in_data: Tally,
    pub out_control: Tally,
    pub in_control: Tally,
}

pub(super) struct Neighbours {
    pub statements: Vec<Around>,
    pub callables: Vec<u32>,
    pub expressions: FxHashMap<NodeId, u32>,
}

impl Neighbours {
    pub(super) fn count(root: Node, flow: &Flow, mutants: &[Mutant]) -> Self {
        let outline = &flow.outline;
        let mut statements = vec![Around::default(); outline.statements.len()];
        let mut callables = vec![0; outline.callables.len()];
        let mut expressions = FxHashMap::default();
        for mutant in mutants {
            let node = shape::subject(root.node(mutant.node));
            *expressions.entry(node.id()).or_default() += 1;
            if let Some(index) = outline.statement_of(node) {
                statements[index].own.0[Family::of(mutant.kind) as usize] += 1;
                statements[index].within += 1;
                callables[outline.statements[index].callable] += 1;
            }
        }
        for (index, statement) in outline.statements.iter().enumerate().rev() {
            if let Some(parent) = statement.parent {
                statements[parent].within += statements[index].within;
            }
        }
        let own: Vec<Tally> = statements.iter().map(|around| around.own).collect();
        for dependence in &flow.data {
            statements[dependence.from].out_data.add(own[dependence.to]);
            statements[dependence.to].in_data.add(own[dependence.from]);
        }
        for dependence in &flow.control {
            statements[dependence.from].out_control.add(own[dependence.to]);
            statements[dependence.to].in_control.add(own[dependence.from]);
        }
        Self { statements, callables, expressions }
    }
}
