//! Control-flow graphs, and the control and data dependence between the statements of a file.

mod builder;
mod control;
mod data;
mod graph;
mod lower;
mod outline;
mod reaching;
#[cfg(test)]
mod tests;

pub(crate) use graph::BlockKind;
pub(crate) use outline::{Callable, CallableKind, Outline};

use super::{FileTypes, Node};
use graph::{Block, EXIT};

/// The statement with index `to` depends on the one with index `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Dependence {
    pub to: usize,
    pub from: usize,
}

/// Where a basic block stands in its graph. Leaving the callable counts as no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BasicBlock {
    pub kind: BlockKind,
    /// The fewest edges from the entry.
    pub depth: u32,
    pub predecessors: u32,
    pub successors: u32,
}

/// The flow of control and data in one file.
#[derive(Debug)]
pub(crate) struct Flow<'t> {
    pub outline: Outline<'t>,
    /// Sorted and distinct. No statement is listed as depending on itself.
    pub control: Vec<Dependence>,
    /// Like `control`.
    pub data: Vec<Dependence>,
    /// The cyclomatic complexity of each callable.
    pub complexity: Vec<u32>,
    blocks: Vec<BasicBlock>,
    block_of: Vec<Option<u32>>,
}

impl<'t> Flow<'t> {
    /// Analyses every callable in the file whose root is `root`.
    pub(crate) fn of(root: Node<'t>, types: &FileTypes) -> Self {
        let outline = Outline::of(root);
        let block_of = vec![None; root.descendants().len()];
        let mut flow = Self { outline, control: vec![], data: vec![], complexity: vec![], blocks: vec![], block_of };
        for index in 0..flow.outline.callables.len() {
            let body = flow.outline.callables[index].body;
            let blocks = builder::build(body);
            control::find(&blocks, &flow.outline, &mut flow.control);
            data::find(&blocks, index, &flow.outline, types, &mut flow.data);
            flow.record(body, &blocks);
        }
        for node in root.descendants() {
            let inherited = node.parent().and_then(|parent| flow.block_of[parent.id().index()]);
            let block = &mut flow.block_of[node.id().index()];
            *block = block.or(inherited);
        }
        tidy(&mut flow.control);
        flow.control = control::unite_finally_copies(&flow.control, &flow.outline);
        tidy(&mut flow.control);
        tidy(&mut flow.data);
        flow
    }

    /// The basic block where a statement begins or an expression takes effect. Code that cannot be reached
    /// has the block of the code around it.
    pub(crate) fn block_of(&self, node: Node) -> Option<BasicBlock> {
        self.block_of[node.id().index()].map(|index| self.blocks[index as usize])
    }

    fn record(&mut self, body: Node, blocks: &[Block]) {
        let entry = self.blocks.len() as u32;
        let mut order: Vec<usize> = (0..blocks.len()).collect();
        order.sort_by_key(|&index| blocks[index].depth);
        for index in order {
            let Block { kind, depth, ref steps, ref predecessors, ref successors, .. } = blocks[index];
            for step in steps {
                self.block_of[step.node().id().index()].get_or_insert(self.blocks.len() as u32);
            }
            let successors = successors.iter().filter(|&&next| next != EXIT).count() as u32;
            self.blocks.push(BasicBlock { kind, depth, predecessors: predecessors.len() as u32, successors });
        }
        self.block_of[body.id().index()].get_or_insert(entry);
        self.complexity
            .push(1 + blocks.iter().map(|block| block.successors.len().saturating_sub(1) as u32).sum::<u32>());
    }
}

fn tidy(dependences: &mut Vec<Dependence>) {
    dependences.retain(|dependence| dependence.from != dependence.to);
    dependences.sort_unstable();
    dependences.dedup();
}
