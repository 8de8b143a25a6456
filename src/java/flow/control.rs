//! Control dependence, from post-dominators.

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use super::graph::{Block, EXIT};
use super::{Dependence, Outline};
use crate::java::Kind;

/// Adds the control dependences among the statements in `blocks`.
pub(super) fn find(blocks: &[Block], outline: &Outline, found: &mut Vec<Dependence>) {
    if blocks.iter().all(|block| block.successors.len() < 2 && !block.endless) {
        return;
    }
    let post_dominator = post_dominators(blocks);
    let statements: Vec<Vec<usize>> = blocks.iter().map(|block| statements_in(block, outline)).collect();
    let mut last_branch = vec![None; blocks.len()];
    for (branch, block) in blocks.iter().enumerate() {
        let Some(from) = block.steps.last().and_then(|step| outline.statement_of(step.node())) else { continue };
        // A branch decides every block between a successor and the point where its ways meet again.
        for mut at in block.successors.iter().copied() {
            while at != post_dominator[branch] && last_branch[at].replace(branch) != Some(branch) {
                found.extend(statements[at].iter().map(|&to| Dependence { from, to }));
                at = post_dominator[at];
            }
        }
    }
}

fn statements_in(block: &Block, outline: &Outline) -> Vec<usize> {
    // Closing resources belongs to a `try`, but what leads there does not decide whether the `try` runs.
    let nodes = block.steps.iter().map(|step| step.node()).filter(|node| node.kind() != Kind::ResourceSpecification);
    let mut statements: Vec<_> = nodes.filter_map(|node| outline.statement_of(node)).collect();
    statements.dedup();
    statements
}

/// The immediate post-dominator of each block. A loop that never ends is given a way out at its head.
fn post_dominators(blocks: &[Block]) -> Vec<usize> {
    let mut reversed = DiGraph::<(), (), usize>::with_capacity(blocks.len(), 2 * blocks.len());
    let nodes: Vec<NodeIndex<usize>> = blocks.iter().map(|_| reversed.add_node(())).collect();
    for (from, block) in blocks.iter().enumerate() {
        reversed.extend_with_edges(block.successors.iter().map(|&to| (nodes[to], nodes[from])));
    }
    let mut search = Dfs::new(&reversed, nodes[EXIT]);
    while search.next(&reversed).is_some() {}
    let trapped = (0..blocks.len()).filter(|&index| blocks[index].endless && !search.discovered.contains(index));
    reversed.extend_with_edges(trapped.map(|head| (nodes[EXIT], nodes[head])));
    let tree = dominators::simple_fast(&reversed, nodes[EXIT]);
    nodes.iter().map(|&node| tree.immediate_dominator(node).map_or(EXIT, NodeIndex::index)).collect()
}

/// Makes a `finally` depend on what its `try` depends on. Each copy of it hangs on a branch inside the `try`, but
/// such a branch only picks a copy. `found` is sorted by dependent statement, and so is the result.
pub(super) fn unite_finally_copies(found: &[Dependence], outline: &Outline) -> Vec<Dependence> {
    let statements = &outline.statements;
    let mut clause_of: Vec<Option<usize>> = Vec::with_capacity(statements.len());
    for (index, statement) in statements.iter().enumerate() {
        let parent = statement.parent.filter(|&parent| statements[parent].callable == statement.callable);
        let is_clause = statement.node.kind() == Kind::FinallyClause;
        clause_of.push(if is_clause { Some(index) } else { parent.and_then(|parent| clause_of[parent]) });
    }
    let mut united: Vec<Dependence> = Vec::with_capacity(found.len());
    for &Dependence { from, to } in found {
        let clause = clause_of[to].map(|clause| statements[clause]);
        match clause.filter(|clause| !clause.node.contains(statements[from].node)).and_then(|clause| clause.parent) {
            None => united.push(Dependence { from, to }),
            Some(attempt) => {
                let start = united.partition_point(|known| known.to < attempt);
                for known in start..united.partition_point(|known| known.to <= attempt) {
                    united.push(Dependence { from: united[known].from, to });
                }
            }
        }
    }
    united
}
