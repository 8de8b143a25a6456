//! Reaching definitions on random graphs, against a search that follows the definition to the letter.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::java::flow::graph::Block;
use crate::java::flow::reaching::{self, Access, Effect};
use crate::java::flow::{BlockKind, Dependence};

/// The reads that some path from `write` comes to before the variable is written whole again.
fn reached_by(write: &Access, blocks: &[Block], accesses: &[Access]) -> Vec<Dependence> {
    let (mut reached, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending = vec![(write.block, write.statement + 1)];
    'paths: while let Some((block, first)) = pending.pop() {
        for access in
            accesses[first..].iter().filter(|access| access.block == block && access.variable == write.variable)
        {
            match (access.effect, write.effect) {
                (Effect::Write, _) => continue 'paths,
                (Effect::WriteElement, _) | (Effect::ReadReference, Effect::WriteElement) => {}
                _ => reached.push(Dependence { from: write.statement, to: access.statement }),
            }
        }
        pending.extend(blocks[block].successors.iter().filter(|&&next| seen.insert(next)).map(|&next| (next, 0)));
    }
    reached
}

#[test]
fn a_write_reaches_exactly_the_reads_that_a_clear_path_leads_to() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..20 {
        let kinds = [BlockKind::Join, BlockKind::Join, BlockKind::LoopCondition];
        let mut blocks: Vec<_> = (0..40).map(|index| Block::new(kinds[index % 3])).collect();
        for block in &mut blocks {
            block.successors = (0..random.gen_range(0..4)).map(|_| random.gen_range(0..40)).collect();
        }
        // About 150 writes, so that some variable's writes straddle two words.
        let effects = [Effect::Read, Effect::ReadReference, Effect::Write, Effect::WriteElement];
        let access = |statement| Access {
            variable: random.gen_range(0..5),
            effect: effects[random.gen_range(0..4)],
            block: random.gen_range(0..40),
            statement,
        };
        let accesses: Vec<_> = (0..300).map(access).collect();
        let writes = accesses.iter().filter(|access| matches!(access.effect, Effect::Write | Effect::WriteElement));
        let expected: BTreeSet<_> = writes.flat_map(|write| reached_by(write, &blocks, &accesses)).collect();
        let mut found = Vec::new();
        reaching::find(&blocks, accesses, &mut found);
        assert!(!found.is_empty());
        assert_eq!(BTreeSet::from_iter(found), expected);
    }
}
