//! Hashes of token sequences that can be joined and cut in constant time.
//!
//! Mutant ids are made from these, and the corpus is keyed by ids: changing anything here invalidates it.

use std::ops::Range;

use crate::java::{Kind, Node};

/// The Mersenne prime 2^61 - 1.
const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x0b7e_1516_28ae_d2a7;

fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    reduced((product as u64 & MODULUS) + (product >> 61) as u64)
}

fn reduced(sum: u64) -> u64 {
    if sum >= MODULUS { sum - MODULUS } else { sum }
}

/// Stands for a sequence of tokens, whatever the space and comments between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    pub hash: u64,
    pub tokens: u32,
}

impl Fingerprint {
    fn with_token(self, bytes: impl Iterator<Item = u8>) -> Self {
        let fnv =
            bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
        Self { hash: reduced(times(self.hash, BASE) + fnv % MODULUS), tokens: self.tokens + 1 }
    }

    /// Appends the tokens of a snippet that an operator wrote.
    pub(super) fn with_text(mut self, text: &str) -> Self {
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
            let length = match first {
                '"' | '\'' => rest.len(),
                '0'..='9' => run(|c| c.is_alphanumeric() || c == '.'),
                '(' | ')' | '{' | '}' | '.' => 1,
                _ if first.is_alphabetic() => run(char::is_alphanumeric),
                _ => run(|c| "<>=!+-*/%&|^".contains(c)).max(first.len_utf8()),
            };
            self = self.with_token(rest[..length].bytes());
            rest = rest[length..].trim_start();
        }
        self
    }
}

/// The fingerprint of the tokens before each node of a file.
pub(super) struct Fingerprints {
    before: Vec<Fingerprint>,
    powers: Vec<u64>,
}

/// The nodes from `first` to the last descendant of `last`.
pub(super) fn indexes(first: Node, last: Node) -> Range<usize> {
    first.id().index()..last.id().index() + last.descendants().len()
}

impl Fingerprints {
    pub(super) fn new(root: Node) -> Self {
        let mut before = Vec::with_capacity(root.descendants().len() + 1);
        let mut current = Fingerprint::default();
        for node in root.descendants() {
            before.push(current);
            if node.kind() == Kind::StringLiteral {
                // Reformatting moves the lines of a text block, and may change how they end.
                let lines = node.text().split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
                current = current.with_token(
                    lines.enumerate().flat_map(|(i, line)| (i > 0).then_some(b'\n').into_iter().chain(line.bytes())),
                );
            } else if node.descendants().len() == 1 {
                current = current.with_token(node.text().bytes());
            }
        }
        before.push(current);
        let powers = std::iter::successors(Some(1), |power| Some(times(*power, BASE)));
        Self { before, powers: powers.take(current.tokens as usize + 1).collect() }
    }

    pub(super) fn of(&self, node: Node) -> Fingerprint {
        self.between(indexes(node, node))
    }

    pub(super) fn between(&self, nodes: Range<usize>) -> Fingerprint {
        let (start, end) = (self.before[nodes.start], self.before[nodes.end]);
        let tokens = end.tokens - start.tokens;
        Fingerprint { hash: reduced(end.hash + MODULUS - self.shifted(start.hash, tokens)), tokens }
    }

    pub(super) fn joined(&self, head: Fingerprint, tail: Fingerprint) -> Fingerprint {
        Fingerprint {
            hash: reduced(self.shifted(head.hash, tail.tokens) + tail.hash),
            tokens: head.tokens + tail.tokens,
        }
    }

    /// The whole file with `replacement` in place of `nodes`.
    pub(super) fn program(&self, nodes: Range<usize>, replacement: Fingerprint) -> Fingerprint {
        let after = self.between(nodes.end..self.before.len() - 1);
        self.joined(self.joined(self.before[nodes.start], replacement), after)
    }

    fn shifted(&self, hash: u64, tokens: u32) -> u64 {
        // A replacement can have a few more tokens than a tiny file.
        let known = (tokens as usize).min(self.powers.len() - 1);
        (known..tokens as usize).fold(times(hash, self.powers[known]), |hash, _| times(hash, BASE))
    }
}
