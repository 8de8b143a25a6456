//! Syntax trees, as flat arrays in source order so that no depth of nesting needs recursion.

mod kind;
mod node;
mod parse;
mod prepare;
mod repair;
#[cfg(test)]
mod tests;

pub use kind::{Field, Kind};
pub use node::{Node, NodeId};

use super::{SourceFile, Span};

/// Why a file cannot be analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SyntaxError {
    /// The line of the first problem, from 1.
    pub line: u32,
    /// What is wrong there.
    pub cause: String,
}

/// The syntax of one file: every node and token in pre-order, without comments.
#[derive(Clone, Debug)]
pub struct Tree {
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    kind: Kind,
    role: Option<Field>,
    span: Span,
    /// The root is its own parent.
    parent: u32,
    /// The index after this node's last descendant.
    end: u32,
}

impl Tree {
    /// Parses a file, which must be free of syntax errors.
    pub fn parse(source: &SourceFile) -> Result<Self, SyntaxError> {
        let mut text = prepare::prepare(source)?;
        let mut disguised = Vec::new();
        loop {
            let mut tree = Self { slots: parse::parse(&text, source)? };
            if !repair::disguise_false_casts(tree.root(source), &mut text, &mut disguised)? {
                repair::relabel(&mut tree, source, &disguised);
                return Ok(tree);
            }
        }
    }

    /// The node for the whole file. `source` is the file that was parsed.
    pub fn root<'t>(&'t self, source: &'t SourceFile) -> Node<'t> {
        Node::root(self, source)
    }
}
