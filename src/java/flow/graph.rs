//! The control-flow graph of one callable, and its reduction to maximal basic blocks.

use std::collections::VecDeque;
use std::mem::take;

use smallvec::SmallVec;

use crate::java::Node;

/// The block where a callable starts. It has no predecessors.
pub(super) const ENTRY: usize = 0;
/// The empty block where every way out of a callable ends.
pub(super) const EXIT: usize = 1;

/// How control comes to a basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Entry,
    Then,
    Else,
    /// The code after an `if`, a `switch`, a `try` or an expression with branches.
    Join,
    LoopCondition,
    LoopBody,
    LoopUpdate,
    AfterLoop,
    Case,
    /// The code after something that may throw to a `catch` or `finally`.
    Try,
    Catch,
    Finally,
    /// The right operand of `&&` or `||`.
    ShortCircuit,
}

/// One thing that happens in a block.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step<'t> {
    /// A statement begins, or an expression whose operands are ready takes effect.
    Run(Node<'t>),
    /// The variable that this name declares gets its value.
    Bind(Node<'t>),
}

impl<'t> Step<'t> {
    pub(super) fn node(self) -> Node<'t> {
        let (Self::Run(node) | Self::Bind(node)) = self;
        node
    }
}

pub(super) type Blocks = SmallVec<[usize; 2]>;

#[derive(Debug)]
pub(super) struct Block<'t> {
    pub kind: BlockKind,
    /// With several successors, the last step is what chooses among them.
    pub steps: Vec<Step<'t>>,
    pub successors: Blocks,
    pub predecessors: Blocks,
    /// The fewest edges from the entry.
    pub depth: u32,
    /// Whether this is the head of a loop without a test.
    pub endless: bool,
}

impl Block<'_> {
    pub(super) fn new(kind: BlockKind) -> Self {
        Self {
            kind,
            steps: Vec::new(),
            successors: Blocks::new(),
            predecessors: Blocks::new(),
            depth: 0,
            endless: false,
        }
    }
}

/// Turns the blocks that lowering left into maximal basic blocks, all reachable (save perhaps [`EXIT`]).
pub(super) fn simplify(mut blocks: Vec<Block>) -> Vec<Block> {
    bypass_empty(&mut blocks);
    let mut blocks = reachable(blocks);
    join_chains(&mut blocks);
    reachable(blocks)
}

fn bypass_empty(blocks: &mut [Block]) {
    // Every loop has a step in its head, so empty blocks form no cycle.
    let is_empty = |block: &Block| block.steps.is_empty() && block.successors.len() == 1;
    for from in 0..blocks.len() {
        let mut successors = take(&mut blocks[from].successors);
        for successor in &mut successors {
            let mut passed = Blocks::new();
            while is_empty(&blocks[*successor]) {
                passed.push(*successor);
                *successor = blocks[*successor].successors[0];
            }
            for empty in passed {
                blocks[empty].successors[0] = *successor;
            }
        }
        successors.sort_unstable();
        successors.dedup();
        blocks[from].successors = successors;
    }
}

fn join_chains(blocks: &mut [Block]) {
    for first in 0..blocks.len() {
        while let [next] = blocks[first].successors[..]
            && next != EXIT
            && blocks[next].predecessors.len() == 1
            && !blocks[first].endless
            && !blocks[next].endless
        {
            let steps = take(&mut blocks[next].steps);
            blocks[first].steps.extend(steps);
            blocks[first].successors = take(&mut blocks[next].successors);
        }
    }
}

/// Drops the blocks that the entry does not lead to, and sets the depth and predecessors of the rest.
fn reachable(mut blocks: Vec<Block>) -> Vec<Block> {
    let mut kept = vec![false; blocks.len()];
    (kept[ENTRY], kept[EXIT]) = (true, true);
    let mut queue = VecDeque::from([ENTRY]);
    while let Some(from) = queue.pop_front() {
        for to in blocks[from].successors.clone() {
            if !std::mem::replace(&mut kept[to], true) {
                blocks[to].depth = blocks[from].depth + 1;
                queue.push_back(to);
            }
        }
    }
    let mut renumbered = vec![0; blocks.len()];
    let mut result = Vec::new();
    for (old, mut block) in blocks.into_iter().enumerate().filter(|&(old, _)| kept[old]) {
        renumbered[old] = result.len();
        block.predecessors.clear();
        result.push(block);
    }
    for from in 0..result.len() {
        result[from].successors.iter_mut().for_each(|to| *to = renumbered[*to]);
        for to in result[from].successors.clone() {
            result[to].predecessors.push(from);
        }
    }
    result
}
