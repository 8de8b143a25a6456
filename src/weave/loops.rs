//! The loops of a file, whose passes woven code counts so that an endless one can be stopped.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::java::{Field, Kind, Node, Span};

#[derive(Clone, Copy)]
pub(super) struct Loop {
    /// Differs from that of any other loop in the file, and from nearly all in other files.
    pub number: u32,
    pub body: Span,
    /// The loop with its labels, if a block with a counter may be put around it.
    pub statement: Option<Span>,
}

impl Loop {
    pub(super) fn at(node: Node<'_>, path: &str) -> Option<Self> {
        use Kind::*;
        let is_loop = matches!(node.kind(), WhileStatement | DoStatement | ForStatement | EnhancedForStatement);
        let body = is_loop.then(|| node.field(Field::Body)).flatten()?.span();
        // A pattern in the condition may bind a variable for the code after the loop.
        let condition = node.field(Field::Condition);
        let may_bind = condition.is_some_and(|it| it.tokens().any(|token| token.text() == "instanceof"));
        let labelled = node.ancestors().take_while(|above| above.kind() == LabeledStatement).last();
        let number = (FxBuildHasher.hash_one(path) as u32).wrapping_add(body.start) & i32::MAX as u32;
        Some(Self { number, body, statement: (!may_bind).then(|| labelled.unwrap_or(node).span()) })
    }

    /// Where the loop is in a copy of `anchor`, in which `length` bytes replace `changed`. `None` if it is not there.
    pub(super) fn in_copy(self, anchor: Span, changed: Span, length: u32) -> Option<Self> {
        let shifted = |offset: u32| offset - changed.end + changed.start + length;
        let moved = |span: Span| match () {
            () if !anchor.contains(span) => None,
            () if span.end <= changed.start => Some(span),
            () if span.start >= changed.end => Some(Span { start: shifted(span.start), end: shifted(span.end) }),
            () => span.contains(changed).then(|| Span { end: shifted(span.end), ..span }),
        };
        let body = moved(self.body).filter(|body| self.body != anchor && body.start < body.end)?;
        Some(Self { body, statement: self.statement.and_then(moved), ..self })
    }
}
