//! Replacement code, built from parts of the original so that parentheses and spaces come out right.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::fingerprint::{Fingerprint, Fingerprints, indexes};
use super::shape::{Binary, Precedence};
use crate::java::{Kind, Node, Span};

#[derive(Clone)]
enum Piece<'t> {
    Node(Node<'t>),
    /// Text of the original, with the indexes of the nodes in it. It may be only space and comments.
    Copied(Span, Range<usize>),
    /// New code, all ASCII so that any encoding can hold it.
    Text(Cow<'static, str>),
}

/// An expression or other fragment that is not written out yet.
#[derive(Clone)]
pub(super) struct Code<'t> {
    pieces: SmallVec<[Piece<'t>; 5]>,
    precedence: Precedence,
}

impl<'t> Code<'t> {
    /// A literal, a call, or anything else that binds at least as tightly as a prefix operator.
    pub(super) fn text(text: impl Into<Cow<'static, str>>) -> Self {
        let text = text.into();
        let precedence = if text.starts_with(['-', '(']) { Precedence::Unary } else { Precedence::Primary };
        Self { pieces: smallvec![Piece::Text(text)], precedence }
    }

    pub(super) fn node(node: Node<'t>) -> Self {
        Self { pieces: smallvec![Piece::Node(node)], precedence: Precedence::of(node) }
    }

    /// `operator` before the expression.
    pub(crate) fn prefixed(self, operator: &'static str) -> Self {
        self.binding(Precedence::Unary).around(operator, "", Precedence::Unary)
    }

    /// The expression as the left operand of `rest`, such as ` + 1`.
    pub(crate) fn followed_by(self, rest: &'static str, precedence: Precedence) -> Self {
        self.binding(precedence).around("", rest, precedence)
    }

    /// The expression between two texts, which together have the given precedence.
    pub(crate) fn around(mut self, before: &'static str, after: &'static str, precedence: Precedence) -> Self {
        if !before.is_empty() {
            self.pieces.insert(0, Piece::Text(before.into()));
        }
        if !after.is_empty() {
            self.pieces.push(Piece::Text(after.into()));
        }
        Self { precedence, ..self }
    }

    /// A binary expression or an assignment, spaced like `original`.
    pub(crate) fn binary(original: Binary<'t>, left: Node<'t>, operator: &'static str, right: Node<'t>) -> Self {
        let precedence = Precedence::of_operator(operator);
        let mut pieces = Self::node(left).binding(precedence).pieces;
        pieces.extend([
            gap(original.left, original.token),
            Piece::Text(operator.into()),
            gap(original.token, original.right),
        ]);
        pieces.extend(Self::node(right).binding(precedence.of_right_operand()).pieces);
        Self { pieces, precedence }
    }

    /// The original from `first` to `last`, with some of the nodes in between replaced. Those are in source order.
    pub(crate) fn rewritten(
        first: Node<'t>,
        last: Node<'t>,
        changes: impl IntoIterator<Item = (Node<'t>, Code<'t>)>,
    ) -> Self {
        let mut pieces = SmallVec::new();
        let (mut index, mut offset) = (first.id().index(), first.span().start);
        for (old, new) in changes {
            pieces.push(Piece::Copied(Span { start: offset, end: old.span().start }, index..old.id().index()));
            pieces.extend(new.pieces);
            (index, offset) = (indexes(old, old).end, old.span().end);
        }
        pieces.push(Piece::Copied(Span { start: offset, end: last.span().end }, index..indexes(last, last).end));
        Self { pieces, precedence: Precedence::of(first) }
    }

    /// The parts one after another.
    pub(super) fn joined(parts: impl IntoIterator<Item = Self>) -> Self {
        Self { pieces: parts.into_iter().flat_map(|part| part.pieces).collect(), precedence: Precedence::Primary }
    }

    pub(crate) fn with_precedence(self, precedence: Precedence) -> Self {
        Self { precedence, ..self }
    }

    /// Adds parentheses unless it binds at least so tightly.
    pub(crate) fn binding(self, at_least: Precedence) -> Self {
        if self.precedence < at_least { self.around("(", ")", Precedence::Primary) } else { self }
    }

    /// Adds parentheses if the place of `node` needs them.
    pub(crate) fn fitted_to(self, node: Node) -> Self {
        // After a cast to a class, a sign would be read as a binary operator.
        let is_cast = node.parent().is_some_and(|parent| parent.kind() == Kind::CastExpression);
        let is_signed = match self.pieces.first() {
            Some(Piece::Text(text)) => text.starts_with('-'),
            Some(Piece::Node(first)) => first.text().starts_with(['-', '+']),
            _ => false,
        };
        self.binding(if is_cast && is_signed { Precedence::Primary } else { Precedence::required_of(node) })
    }

    /// If this is `original` with nothing but its operator changed, the new operator.
    pub(crate) fn only_operator(&self, original: Binary) -> Option<Self> {
        match &self.pieces[..] {
            [Piece::Node(left), _, Piece::Text(operator), _, Piece::Node(_)] if *left == original.left => {
                Some(Self::text(operator.clone()))
            }
            _ => None,
        }
    }

    pub(crate) fn fingerprint(&self, prints: &Fingerprints) -> Fingerprint {
        self.pieces.iter().fold(Fingerprint::default(), |head, piece| match piece {
            Piece::Node(node) => prints.joined(head, prints.of(*node)),
            Piece::Copied(_, nodes) => prints.joined(head, prints.between(nodes.clone())),
            Piece::Text(text) => head.with_text(text),
        })
    }

    /// The text to put at `span` of `file`, with a space wherever two tokens would run together.
    pub(super) fn written(&self, file: &str, span: Span) -> Box<str> {
        let mut out = String::new();
        let mut last = file[..span.start as usize].chars().next_back();
        for piece in &self.pieces {
            let text = match piece {
                Piece::Node(node) => node.text(),
                Piece::Copied(span, _) => &file[span.range()],
                Piece::Text(text) => text,
            };
            if run_together(last, text) {
                out.push(' ');
            }
            out.push_str(text);
            last = text.chars().next_back().or(last);
        }
        if run_together(last, &file[span.end as usize..]) {
            out.push(' ');
        }
        out.into()
    }
}

fn run_together(last: Option<char>, next: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '\\');
    last.zip(next.chars().next())
        .is_some_and(|(a, b)| is_word(a) && is_word(b) || matches!((a, b), ('+', '+') | ('-', '-') | ('/', '/' | '*')))
}

fn gap<'t>(before: Node, after: Node) -> Piece<'t> {
    Piece::Copied(Span { start: before.span().end, end: after.span().start }, 0..0)
}
