//! Views of syntax that operators and filters share.

use std::iter::successors;

use crate::java::{Field, Kind, Node};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Unary,
    Primary,
}

impl Precedence {
    pub(crate) fn of_operator(operator: &str) -> Self {
        match operator {
            "||" => Self::Or,
            "&&" => Self::And,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "==" | "!=" => Self::Equality,
            "<" | "<=" | ">" | ">=" => Self::Relational,
            "<<" | ">>" | ">>>" => Self::Shift,
            "+" | "-" => Self::Additive,
            "*" | "/" | "%" => Self::Multiplicative,
            _ => Self::Assignment,
        }
    }

    pub(super) fn of(node: Node) -> Self {
        Self::of_kind(node.kind(), if node.kind() == Kind::BinaryExpression { operator(node) } else { "" })
    }

    /// `operator` is that of a binary expression.
    pub(crate) fn of_kind(kind: Kind, operator: &str) -> Self {
        match kind {
            Kind::BinaryExpression => Self::of_operator(operator),
            Kind::AssignmentExpression | Kind::LambdaExpression => Self::Assignment,
            Kind::TernaryExpression => Self::Conditional,
            Kind::InstanceofExpression => Self::Relational,
            // An array creation would take a following `[i]` for one more dimension.
            Kind::UnaryExpression
            | Kind::UpdateExpression
            | Kind::CastExpression
            | Kind::SwitchExpression
            | Kind::ArrayCreationExpression => Self::Unary,
            _ => Self::Primary,
        }
    }

    /// What an operator of this precedence asks of its right operand.
    pub(crate) fn of_right_operand(self) -> Self {
        use Precedence::*;
        const TIGHTER: [Precedence; 11] =
            [Or, And, BitOr, BitXor, BitAnd, Equality, Relational, Shift, Additive, Multiplicative, Unary];
        if self == Assignment { self } else { TIGHTER.into_iter().find(|next| *next > self).unwrap_or(Primary) }
    }

    /// What the place of `node` asks of any expression put there.
    pub(crate) fn required_of(node: Node) -> Self {
        let Some(parent) = node.parent() else { return Self::Assignment };
        match (parent.kind(), node.role()) {
            (Kind::BinaryExpression, Some(Field::Right)) => Self::of(parent).of_right_operand(),
            (Kind::BinaryExpression | Kind::InstanceofExpression, _) => Self::of(parent),
            (Kind::UnaryExpression | Kind::CastExpression, _) => Self::Unary,
            (Kind::TernaryExpression, Some(Field::Condition)) => Self::Or,
            (Kind::TernaryExpression, Some(Field::Alternative)) | (Kind::Guard, _) => Self::Conditional,
            (_, Some(Field::Object | Field::Array)) | (Kind::MethodReference | Kind::ObjectCreationExpression, _) => {
                Self::Primary
            }
            _ => Self::Assignment,
        }
    }
}

/// A binary expression or an assignment.
#[derive(Clone, Copy)]
pub(super) struct Binary<'t> {
    pub node: Node<'t>,
    pub left: Node<'t>,
    pub token: Node<'t>,
    pub right: Node<'t>,
}

impl<'t> Binary<'t> {
    pub(super) fn of(node: Node<'t>) -> Option<Self> {
        let mut parts =
            matches!(node.kind(), Kind::BinaryExpression | Kind::AssignmentExpression).then(|| node.children())?;
        Some(Self { node, left: parts.next()?, token: parts.next()?, right: parts.next()? })
    }

    pub(super) fn operator(self) -> &'t str {
        self.token.text()
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(Precedence::of(self.node), Precedence::Equality | Precedence::Relational)
    }

    pub(crate) fn is_logical(self) -> bool {
        matches!(self.operator(), "&&" | "||")
    }
}

/// The operator of a unary or binary expression or an assignment; empty for other nodes.
pub(super) fn operator(node: Node<'_>) -> &str {
    node.field(Field::Operator).map_or("", Node::text)
}

pub(super) fn name(node: Node<'_>) -> &str {
    node.field(Field::Name).map_or("", Node::text)
}

/// `c` for `c` and `a.b.c`; empty for other expressions.
pub(super) fn last_name(node: Node<'_>) -> &str {
    let last = node.field(Field::Field).unwrap_or(node);
    if last.kind() == Kind::Identifier { last.text() } else { "" }
}

pub(super) fn first_child(node: Node<'_>) -> Option<Node<'_>> {
    node.named_children().next()
}

pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    call.field(Field::Arguments).into_iter().flat_map(Node::named_children)
}

pub(super) fn has_parent(node: Node, kind: Kind) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == kind)
}

/// The outermost parentheses around `node`, or `node` itself.
pub(super) fn with_parentheses(node: Node<'_>) -> Node<'_> {
    let outer = |inner: &Node<'_>| has_parent(*inner, Kind::ParenthesizedExpression);
    successors(Some(node), |inner| inner.parent().filter(|_| outer(inner))).last().unwrap_or(node)
}

/// The statements of a block or a switch's group, or else the one statement itself.
pub(super) fn statements(body: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    let is_list = matches!(body.kind(), Kind::Block | Kind::SwitchBlockStatementGroup | Kind::SwitchRule);
    let listed = body.named_children().filter(move |child| is_list && child.kind() != Kind::SwitchLabel);
    listed.chain((!is_list).then_some(body))
}

pub(super) fn has_statements(arm: Node) -> bool {
    statements(arm).next().is_some()
}

/// The labels of a switch's group or rule.
pub(super) fn labels(arm: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    arm.named_children().take_while(|child| child.kind() == Kind::SwitchLabel)
}

pub(super) fn is_default(label: Node) -> bool {
    label.children().any(|token| token.text() == "default")
}

/// Whether `statement` is `value;` after the arrow of a switch that is used as an expression.
pub(super) fn is_switch_value(statement: Node) -> bool {
    has_parent(statement, Kind::SwitchRule) && statement.ancestors().nth(2).is_some_and(Node::is_expression)
}

/// Whether an expression stands where only a call, a creation, an assignment or an increment may be allowed.
pub(super) fn may_be_statement(node: Node) -> bool {
    use Kind::*;
    matches!(node.kind(), MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression)
        && node.parent().is_some_and(|parent| match parent.kind() {
            ExpressionStatement => !is_switch_value(parent),
            ForStatement => node.role() != Some(Field::Condition),
            LambdaExpression => true,
            _ => false,
        })
}

pub(super) fn is_loop(node: Node) -> bool {
    matches!(node.kind(), Kind::WhileStatement | Kind::DoStatement | Kind::ForStatement | Kind::EnhancedForStatement)
}

/// The digits of an integer literal as an unsigned number, and their radix.
pub(super) fn integer(node: Node) -> Option<(u64, u32)> {
    let (radix, prefix) = match node.kind() {
        Kind::DecimalIntegerLiteral => (10, 0),
        Kind::HexIntegerLiteral => (16, 2),
        Kind::BinaryIntegerLiteral => (2, 2),
        Kind::OctalIntegerLiteral => (8, 0),
        _ => return None,
    };
    let mut digits = node.text().get(prefix..)?.chars().filter_map(|c| c.to_digit(radix));
    Some((digits.try_fold(0_u64, |n, digit| n.checked_mul(radix.into())?.checked_add(digit.into()))?, radix))
}

/// The value of a literal number, which may have a minus sign or parentheses.
pub(super) fn number(node: Node) -> Option<f64> {
    let node = node.unparenthesized();
    let negated = node.field(Field::Operand).filter(|_| operator(node) == "-");
    let literal = negated.unwrap_or(node);
    let value = match literal.kind() {
        Kind::DecimalFloatingPointLiteral => literal.text().replace(['_', 'f', 'F', 'd', 'D'], "").parse().ok()?,
        _ => integer(literal)?.0 as f64,
    };
    Some(if negated.is_some() { -value } else { value })
}

pub(super) fn is_jump(statement: Node) -> bool {
    use Kind::*;
    matches!(statement.kind(), BreakStatement | ContinueStatement | ReturnStatement | ThrowStatement | YieldStatement)
}
