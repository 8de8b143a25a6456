//! One node of a syntax tree, and the ways from it to others.

use std::fmt;
use std::iter::successors;

use super::{Field, Kind, Slot, Tree};
use crate::java::{SourceFile, Span};

/// A node's place in its tree. Ids are dense, and a node's id is below those of its descendants and of later nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The id as an index into a table with one entry per node.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    source: &'t SourceFile,
    index: u32,
}

impl<'t> Node<'t> {
    pub(super) fn root(tree: &'t Tree, source: &'t SourceFile) -> Self {
        Self { tree, source, index: 0 }
    }

    fn slot(self) -> &'t Slot {
        &self.tree.slots[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// The node of the same tree that has this id.
    pub fn node(self, id: NodeId) -> Self {
        self.at(id.0)
    }

    /// The node's place in its tree.
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    /// What the node is.
    pub fn kind(self) -> Kind {
        self.slot().kind
    }

    /// The node's role in its parent, where the grammar names one.
    pub(crate) fn role(self) -> Option<Field> {
        self.slot().role
    }

    /// Where the node is in the file's text.
    pub fn span(self) -> Span {
        self.slot().span
    }

    /// The node's text, with any comments inside it.
    pub fn text(self) -> &'t str {
        &self.source.text()[self.span().range()]
    }

    /// The file that the node is in.
    pub fn source(self) -> &'t SourceFile {
        self.source
    }

    /// The node directly above.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.slot().parent))
    }

    /// The nodes above, nearest first.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(self.parent(), |node| node.parent())
    }

    /// The next child of this node's parent.
    pub(crate) fn next_sibling(self) -> Option<Self> {
        let next = self.slot().end;
        self.parent().filter(|parent| next < parent.slot().end).map(|_| self.at(next))
    }

    /// The nodes directly below, tokens included.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.slot().end;
        let inside = move |index: u32| (index < end).then(|| self.at(index));
        successors(inside(self.index + 1), move |child| inside(child.slot().end))
    }

    /// The nodes directly below, except operators, keywords and punctuation.
    pub(crate) fn named_children(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.kind() != Kind::Token)
    }

    /// The first child of this kind.
    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The first child with this role.
    pub fn field(self, field: Field) -> Option<Self> {
        self.fields(field).next()
    }

    /// The children with this role.
    pub fn fields(self, field: Field) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == Some(field))
    }

    /// This node and all below it, in pre-order. Reversed, children come before their parents.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (self.index..self.slot().end).map(move |index| self.at(index))
    }

    /// Like [`Self::descendants`], but does not go below the nodes that `enter` refuses. Those are still yielded.
    pub fn walk(self, mut enter: impl FnMut(Self) -> bool) -> impl Iterator<Item = Self> {
        let end = self.slot().end;
        successors(Some(self), move |&node| {
            let next = if enter(node) { node.index + 1 } else { node.slot().end };
            (next < end).then(|| self.at(next))
        })
    }

    /// The leaves: names, literals, operators, keywords and punctuation. A string or text block is one token.
    pub(crate) fn tokens(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.descendants().filter(|node| node.slot().end == node.index + 1 && node.index > 0)
    }

    /// The node's text without comments and without space between its tokens.
    pub(crate) fn compact_text(self) -> String {
        self.tokens().map(Self::text).collect()
    }

    /// Whether `other` is this node or lies below it.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.slot().end).contains(&other.index)
    }

    /// The smallest node of this tree that covers `span`.
    pub(crate) fn covering(self, span: Span) -> Self {
        let before = self.tree.slots.partition_point(|slot| slot.span.start <= span.start);
        let last = self.at(before.saturating_sub(1) as u32);
        successors(Some(last), |node| node.parent()).find(|node| node.span().contains(span)).unwrap_or(self.at(0))
    }

    /// The expression inside any parentheses.
    pub(crate) fn unparenthesized(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            Kind::ParenthesizedExpression => node.named_children().next(),
            _ => None,
        };
        successors(Some(self), inner).last().unwrap_or(self)
    }

    /// Whether this is an expression. A name that declares something, or names a member or label, is not.
    pub(crate) fn is_expression(self) -> bool {
        match self.kind() {
            Kind::Identifier => self.is_name_of_value(),
            Kind::This => !matches!(self.role(), Some(Field::Constructor | Field::Field)),
            Kind::SwitchExpression => !self.stands_as_statement(),
            kind => kind.is_always_expression(),
        }
    }

    /// Whether this is a statement. The grammar has one kind for both uses of `switch`; its place decides.
    pub(crate) fn is_statement(self) -> bool {
        match self.kind() {
            Kind::SwitchExpression => self.stands_as_statement(),
            kind => kind.is_always_statement(),
        }
    }

    fn is_name_of_value(self) -> bool {
        use Kind::*;
        !matches!(self.role(), Some(Field::Name | Field::Field | Field::Key | Field::Parameters))
            && self.parent().is_some_and(|parent| match parent.kind() {
                MethodReference => parent.index + 1 == self.index,
                BreakStatement
                | ContinueStatement
                | LabeledStatement
                | InferredParameters
                | TypePattern
                | RecordPattern
                | RecordPatternComponent
                | ReceiverParameter
                | ScopedIdentifier
                | ImportDeclaration
                | PackageDeclaration
                | ExportsModuleDirective
                | OpensModuleDirective
                | ProvidesModuleDirective
                | RequiresModuleDirective
                | UsesModuleDirective => false,
                _ => true,
            })
    }

    fn stands_as_statement(self) -> bool {
        use Kind::*;
        self.parent().is_some_and(|parent| match parent.kind() {
            Block | ConstructorBody | SwitchBlockStatementGroup | LabeledStatement | Program => true,
            IfStatement => true,
            WhileStatement | DoStatement | ForStatement | EnhancedForStatement => self.role() == Some(Field::Body),
            // `switch (x) {…};` is a statement and an empty one, except as the value of a rule.
            ExpressionStatement => parent.parent().is_some_and(|above| above.kind() != SwitchRule),
            _ => false,
        })
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} `{}`", self.kind(), self.text())
    }
}
