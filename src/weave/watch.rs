//! Changes whose effect the baseline can see without making them. A test in which one never changes a value
//! runs just as it does without the mutant, and need not be run with it.

use super::Job;
use crate::java::{Field, Kind, Node, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Watch {
    /// A condition without effects becomes this constant, which is no change where it has that value.
    Constant(bool),
    /// A comparison moves its boundary, which is no change unless the operands are equal.
    Boundary {
        operator: Span,
        /// What turns the operands' order back into the comparison's value.
        closing: &'static str,
    },
}

/// For a job whose switch is a conditional around `node`.
pub(super) fn watch(node: Node<'_>, job: &Job<'_>) -> Option<Watch> {
    if node.span() != job.span {
        return None;
    }
    match job.replacement.parse() {
        Ok(constant) => has_no_effect(node).then_some(Watch::Constant(constant)),
        Err(_) => boundary(node, job.replacement),
    }
}

fn boundary(node: Node<'_>, replacement: &str) -> Option<Watch> {
    let operator = node.field(Field::Operator).filter(|_| node.kind() == Kind::BinaryExpression)?;
    let (twin, closing) = match operator.text() {
        "<" => ("<=", ") < 0"),
        "<=" => ("<", ") <= 0"),
        ">" => (">=", ") > 0"),
        ">=" => (">", ") >= 0"),
        _ => return None,
    };
    let (left, right) = (node.field(Field::Left)?.text(), node.field(Field::Right)?.text());
    let between = replacement.strip_prefix(left)?.strip_suffix(right)?;
    (between.trim() == twin).then_some(Watch::Boundary { operator: operator.span(), closing })
}

/// It may still throw. Such a visit is not counted as uninfected.
fn has_no_effect(node: Node<'_>) -> bool {
    use Kind::*;
    node.descendants().all(|below| match below.kind() {
        MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression | SwitchExpression => {
            false
        }
        // A concatenation calls `toString`.
        BinaryExpression => below.field(Field::Operator).is_none_or(|operator| operator.text() != "+"),
        _ => true,
    })
}
