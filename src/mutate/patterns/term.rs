//! Java syntax with variables in it: the stuff of patterns.

use std::sync::Arc;

use crate::java::written::is_annotation;
use crate::java::{Field, Kind, Node};

/// Deeper code is not turned into terms, which bounds all recursion over them.
const MAX_DEPTH: u32 = 100;

/// A syntax tree without what does not change its meaning: parentheses, the punctuation of lists, and whether a
/// branch has braces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Term {
    /// `$a`: any one expression, name or type. As `$a;` it is any one statement.
    Hole(u32),
    /// `$$a`: any number of arguments or statements.
    Rest(u32),
    /// Any number other than 0 and 1.
    Magic,
    Leaf(Kind, Arc<str>),
    /// Statements without braces around them have the kind `Program`.
    Node(Kind, Arc<[Term]>),
}

impl Term {
    /// The term of some code, unless it is nested too deeply.
    pub(crate) fn of(node: Node) -> Option<Self> {
        Self::nested(node, 0)
    }

    fn nested(node: Node, depth: u32) -> Option<Self> {
        let node = node.unparenthesized();
        if is_leaf(node) {
            return Some(Self::leaf(kind(node), &node.compact_text()));
        } else if depth > MAX_DEPTH {
            return None;
        }
        let part = |part: Node| {
            let term = Self::nested(part, depth + 1)?;
            Some(if lacks_braces(part) { Self::node(Kind::Block, [term]) } else { term })
        };
        Some(Self::Node(kind(node), parts(node).map(part).collect::<Option<_>>()?))
    }

    pub(crate) fn leaf(kind: Kind, text: &str) -> Self {
        Self::Leaf(kind, text.into())
    }

    pub(crate) fn node(kind: Kind, parts: impl IntoIterator<Item = Self>) -> Self {
        Self::Node(kind, parts.into_iter().collect())
    }

    /// `expression;`, or any statement if `expression` is a hole.
    pub(crate) fn statement(expression: Self) -> Self {
        Self::node(Kind::ExpressionStatement, [expression, Self::leaf(Kind::Token, ";")])
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Leaf(kind, _) | Self::Node(kind, _) => Some(*kind),
            _ => None,
        }
    }

    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.kind() == Some(kind)
    }

    /// The text of a leaf; empty for anything else.
    pub(crate) fn text(&self) -> &str {
        if let Self::Leaf(_, text) = self { text } else { "" }
    }

    pub(crate) fn parts(&self) -> &[Self] {
        if let Self::Node(_, parts) = self { parts } else { &[] }
    }

    /// The expression of an expression statement; any other term is its own.
    pub(crate) fn bare(&self) -> &Self {
        if self.is(Kind::ExpressionStatement) { &self.parts()[0] } else { self }
    }

    pub(crate) fn is_statement(&self) -> bool {
        self.kind().is_some_and(Kind::is_always_statement)
    }

    /// A name counts as one, wherever it stands.
    pub(crate) fn is_expression(&self) -> bool {
        match self.kind() {
            Some(kind) => kind.is_always_expression() || matches!(kind, Kind::Identifier | Kind::This),
            None => !matches!(self, Self::Rest(_)),
        }
    }

    pub(crate) fn is_type(&self) -> bool {
        self.kind().is_some_and(is_type)
    }

    /// Whether its parts are elements, of which a `$$` variable can stand for many.
    pub(crate) fn is_list(&self) -> bool {
        matches!(self.kind(), Some(Kind::ArgumentList | Kind::Block | Kind::Program))
    }

    /// Whether `test` holds for this term or one inside it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.any(&mut |part| part == other)
    }

    /// Visits this term and all inside it, in source order.
    pub(crate) fn each<'s>(&'s self, visit: &mut impl FnMut(&'s Self)) {
        visit(self);
        self.parts().iter().for_each(|part| part.each(visit));
    }

    /// How many nodes it has. Keywords and operators are part of their node's label, and do not count.
    pub(crate) fn size(&self) -> usize {
        let own = !matches!(self.kind(), Some(Kind::Token | Kind::Program | Kind::Modifiers));
        usize::from(own) + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// A copy in which `change` has replaced the outermost terms that it gives something for.
    pub(crate) fn replaced(&self, change: &mut impl FnMut(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| match self {
            Self::Node(kind, parts) => Self::node(*kind, parts.iter().map(|part| part.replaced(change))),
            _ => self.clone(),
        })
    }

    /// Whether both are nodes of one kind, with as many parts and the same keywords and operators.
    pub(crate) fn has_label_of(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Self, &Self)| a == b || !a.is(Kind::Token) && !b.is(Kind::Token);
        matches!((self, other), (Self::Node(a, own), Self::Node(b, theirs))
            if a == b && own.len() == theirs.len() && own.iter().zip(theirs.iter()).all(agree))
    }
}

/// The kind that the term of `node` has.
pub(super) fn kind(node: Node) -> Kind {
    match node.kind() {
        Kind::ConstructorBody => Kind::Block,
        Kind::ScopedTypeIdentifier => Kind::TypeIdentifier,
        Kind::Visibility => Kind::Modifier,
        kind => kind,
    }
}

pub(super) fn is_type(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, TypeIdentifier | IntegralType | FloatingPointType | BooleanType | GenericType | ArrayType)
}

pub(super) fn is_leaf(node: Node) -> bool {
    use Kind::*;
    matches!(kind(node), TypeIdentifier | IntegralType | FloatingPointType | Modifier) || node.descendants().len() == 1
}

/// The nodes that become the parts of the term of `node`.
pub(super) fn parts(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    let own = kind(node);
    let is_member = matches!(own, Kind::MethodDeclaration | Kind::ConstructorDeclaration | Kind::FieldDeclaration);
    node.children().filter(move |child| match child.kind() {
        Kind::Token => !matches!(own, Kind::ArgumentList | Kind::Block),
        Kind::Modifiers => is_member,
        _ => !is_annotation(*child),
    })
}

/// Whether `node` is the body of a branch or a loop, and not a block.
pub(super) fn lacks_braces(node: Node) -> bool {
    matches!(node.role(), Some(Field::Consequence | Field::Alternative | Field::Body))
        && node.kind() != Kind::Block
        && node.is_statement()
}

/// Whether a literal is a number other than 0 and 1.
pub(crate) fn is_magic(kind: Kind, text: &str) -> bool {
    use Kind::*;
    let digits = match kind {
        DecimalIntegerLiteral | OctalIntegerLiteral => text.trim_end_matches(['l', 'L']),
        HexIntegerLiteral | BinaryIntegerLiteral => text[2..].trim_end_matches(['l', 'L']),
        DecimalFloatingPointLiteral => text.trim_end_matches(['f', 'F', 'd', 'D']),
        _ => return kind == HexFloatingPointLiteral,
    };
    !digits.parse().is_ok_and(|value: f64| value == 0.0 || value == 1.0)
}
