//! Mutant ids. The corpus is keyed by them: changing how they are made invalidates it.

use rustc_hash::FxHashMap;

use super::MutantId;
use super::fingerprint::{Fingerprint, Fingerprints};
use crate::java::{Field, FileTypes, Kind, Node};

/// Makes ids. An occurrence counts the equal nodes before this one in its method, mutated or not, so it does not
/// depend on the operators.
pub(super) struct Namer {
    file: blake3::Hasher,
    method: [u8; 32],
    /// Members with the same name go on counting where the last one stopped.
    counts: FxHashMap<(u64, Fingerprint), u32>,
    occurrences: Vec<u32>,
}

impl Namer {
    pub(super) fn new(root: Node, types: &FileTypes, module: &str) -> Self {
        let mut file = blake3::Hasher::new();
        file.update(module.as_bytes()).update(&[0]);
        if types.is_second_copy() {
            file.update(root.source().path().as_bytes()).update(&[0]);
        }
        Self { file, method: [0; 32], counts: FxHashMap::default(), occurrences: vec![0; root.descendants().len()] }
    }

    pub(super) fn enter<'t>(&mut self, name: &str, nodes: impl Iterator<Item = Node<'t>>, prints: &Fingerprints) {
        self.method = *self.file.clone().update(name.as_bytes()).finalize().as_bytes();
        let method = first_word(&self.method);
        for node in nodes.filter(|node| node.kind() != Kind::Token || node.role() == Some(Field::Operator)) {
            let count = self.counts.entry((method, prints.of(node))).or_default();
            self.occurrences[node.id().index()] = *count;
            *count += 1;
        }
    }

    /// `first` is the first of the replaced nodes.
    pub(super) fn id(&self, first: Node, original: Fingerprint, replacement: Fingerprint) -> MutantId {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.method).update(&self.occurrences[first.id().index()].to_le_bytes());
        for print in [original, replacement] {
            hasher.update(&print.hash.to_le_bytes()).update(&print.tokens.to_le_bytes());
        }
        MutantId(first_word(hasher.finalize().as_bytes()))
    }
}

fn first_word(hash: &[u8; 32]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|i| hash[i]))
}
