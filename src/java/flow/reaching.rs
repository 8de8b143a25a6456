//! Reaching definitions: which writes of a variable can be the last one before a read.

use std::collections::BTreeSet;
use std::iter::successors;

use super::Dependence;
use super::graph::{Block, BlockKind};

/// How many definitions are kept for one read. Only generated code has more, and there the number of pairs
/// would grow with the square of the method's length.
const MAX_DEFINITIONS_PER_READ: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Read,
    /// A read of an array for its length, or to store into it. Stores of elements do not matter to it.
    ReadReference,
    Write,
    /// A store of an array element, which hides no earlier write.
    WriteElement,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub variable: usize,
    pub effect: Effect,
    pub block: usize,
    pub statement: usize,
}

/// An access with the number of its definition, if it is one, and the numbers of all those of its variable.
struct Numbered {
    access: Access,
    definition: Option<usize>,
    siblings: std::ops::Range<usize>,
    kept: u32,
}

/// Adds a dependence for each write that reaches a read. Within a block, `accesses` are in the order they happen.
pub(super) fn find(blocks: &[Block], mut accesses: Vec<Access>, found: &mut Vec<Dependence>) {
    let writes = |access: &Access| matches!(access.effect, Effect::Write | Effect::WriteElement);
    accesses.sort_by_key(|access| access.variable);
    let (mut definitions, mut numbered) = (Vec::new(), Vec::new());
    for group in accesses.chunk_by(|a, b| a.variable == b.variable).filter(|group| group.iter().any(writes)) {
        let siblings = definitions.len()..definitions.len() + group.iter().filter(|access| writes(access)).count();
        for &access in group {
            let definition = writes(&access).then_some(definitions.len());
            definitions.extend(definition.map(|_| access));
            numbered.push(Numbered { access, definition, siblings: siblings.clone(), kept: 0 });
        }
    }
    // Taking the definitions a word at a time keeps memory linear.
    for (word, definitions) in definitions.chunks(64).enumerate() {
        let first = word * 64;
        let start = numbered.partition_point(|access| access.siblings.end <= first);
        let end = numbered.partition_point(|access| access.siblings.start < first + 64);
        Word { first, definitions }.solve(blocks, &mut numbered[start..end], found);
    }
}

/// Up to 64 definitions, each one bit of a set.
struct Word<'a> {
    first: usize,
    definitions: &'a [Access],
}

impl Word<'_> {
    fn bits(&self, numbers: &std::ops::Range<usize>) -> u64 {
        let below = |number: usize| !u64::MAX.unbounded_shl(number.saturating_sub(self.first) as u32);
        below(numbers.end) & !below(numbers.start)
    }

    /// The definitions that are live after `access`, given those before.
    fn after(&self, access: &Numbered, live: u64) -> u64 {
        let hidden = if access.access.effect == Effect::Write { self.bits(&access.siblings) } else { 0 };
        live & !hidden | access.definition.map_or(0, |number| self.bits(&(number..number + 1)))
    }

    fn solve(&self, blocks: &[Block], accesses: &mut [Numbered], found: &mut Vec<Dependence>) {
        // What leaves each block if nothing enters it, and if everything does.
        let mut transfer = vec![(0, u64::MAX); blocks.len()];
        for access in &*accesses {
            let (made, passed) = &mut transfer[access.access.block];
            (*made, *passed) = (self.after(access, *made), self.after(access, *passed));
        }
        let mut live = vec![0; blocks.len()];
        // The start of a loop waits for all that comes round to it. Else each definition would go round by itself.
        let turn = |block: usize| (matches!(blocks[block].kind, BlockKind::LoopCondition | BlockKind::LoopBody), block);
        let mut pending: BTreeSet<_> = (0..blocks.len()).filter(|&block| transfer[block].0 != 0).map(turn).collect();
        while let Some((_, block)) = pending.pop_first() {
            let leaving = transfer[block].0 | live[block] & transfer[block].1;
            for &next in &blocks[block].successors {
                if leaving & !live[next] != 0 {
                    live[next] |= leaving;
                    pending.insert(turn(next));
                }
            }
        }
        let whole =
            self.definitions.iter().rev().fold(0, |bits, write| bits << 1 | u64::from(write.effect == Effect::Write));
        for access in accesses {
            let Access { effect, block, statement, .. } = access.access;
            let wanted = match effect {
                Effect::Read => u64::MAX,
                Effect::ReadReference => whole,
                Effect::Write | Effect::WriteElement => 0,
            };
            let reaching = live[block] & wanted & self.bits(&access.siblings);
            for bit in ones(reaching).take((MAX_DEFINITIONS_PER_READ - access.kept) as usize) {
                found.push(Dependence { from: self.definitions[bit].statement, to: statement });
                access.kept += 1;
            }
            live[block] = self.after(access, live[block]);
        }
    }
}

fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let rests = successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
