//! Guesses from syntax at how often conditions hold and code runs, in the manner of static branch prediction.
//!
//! Code that few inputs reach, and a change that few inputs notice, take a test of their own to kill.

use crate::java::flow::Outline;
use crate::java::{Field, Kind, Node};
use crate::mutate::TypeMutant;

/// Two values are seldom equal.
const EQUAL: f32 = 0.25;
/// That a loop's body runs at all.
const LOOP: f32 = 0.8;
/// That one case of a switch is taken.
const CASE: f32 = 0.2;
const CATCH: f32 = 0.05;
/// That the two sides of a comparison meet, or that another value crosses a limit.
const AT_BOUNDARY: f32 = 0.1;

/// For each node of a file.
pub(super) struct Odds {
    holds: Vec<f32>,
    runs: Vec<f32>,
}

impl Odds {
    pub(super) fn of(root: Node, outline: &Outline) -> Self {
        let count = root.descendants().len();
        let mut odds = Self { holds: vec![0.5; count], runs: vec![1.0; count] };
        for node in root.descendants().rev() {
            if let Some(chance) = odds.of_condition(node) {
                odds.holds[node.id().index()] = chance;
            }
        }
        // What is left of each node's chance after the returns and throws that it has shown so far.
        let mut left = vec![1.0; count];
        for node in root.descendants().filter(|node| node.kind() != Kind::Token) {
            let callable = outline.callable_of(node);
            let Some(parent) = node.parent().filter(|&it| callable.is_some() && outline.callable_of(it) == callable)
            else {
                continue;
            };
            let is_sequence =
                matches!(parent.kind(), Kind::Block | Kind::ConstructorBody | Kind::SwitchBlockStatementGroup);
            let chance =
                if is_sequence { left[parent.id().index()] } else { odds.runs(parent) * odds.share(node, parent) };
            (odds.runs[node.id().index()], left[node.id().index()]) = (chance, chance);
            if matches!(node.kind(), Kind::ReturnStatement | Kind::ThrowStatement) {
                for above in node.ancestors().take_while(|&it| outline.callable_of(it) == callable) {
                    // Many guards do not make the code after them rare: they are there for the rare inputs.
                    let rest = &mut left[above.id().index()];
                    *rest -= (chance * 0.5).min(*rest * 0.5);
                }
            }
        }
        odds
    }

    /// The chance that a condition is true. It is a half for any other node.
    pub(super) fn holds(&self, node: Node) -> f32 {
        self.holds[node.id().index()]
    }

    /// The chance that one run of its callable comes to `node`.
    pub(super) fn runs(&self, node: Node) -> f32 {
        self.runs[node.id().index()]
    }

    /// The chance that a change of `node` gives another value, once it is reached.
    pub(super) fn differs(&self, node: Node, kind: TypeMutant) -> f32 {
        use TypeMutant::*;
        let [left, right] = [Field::Left, Field::Right].map(|it| node.field(it).map_or(0.5, |side| self.holds(side)));
        match kind {
            ConditionTrue => 1.0 - self.holds(node),
            ConditionFalse => self.holds(node),
            KeepLeftCondition => (left - self.holds(node)).abs(),
            KeepRightCondition => (right - self.holds(node)).abs(),
            AndToOr | OrToAnd => left + right - 2.0 * left * right,
            LtToLe | LeToLt | GtToGe | GeToGt => AT_BOUNDARY,
            ReturnTrue | ReturnFalse | InsertAbs => 0.5,
            _ => 1.0,
        }
    }

    fn of_condition(&self, node: Node) -> Option<f32> {
        let part = |field| node.field(field).map(|part| self.holds(part));
        match node.kind() {
            Kind::True => Some(1.0),
            Kind::False => Some(0.0),
            Kind::ParenthesizedExpression => node.named_children().next().map(|inner| self.holds(inner)),
            Kind::MethodInvocation => matches!(node.field(Field::Name)?.text(), "equals" | "isEmpty").then_some(EQUAL),
            Kind::UnaryExpression | Kind::BinaryExpression => match node.field(Field::Operator)?.text() {
                "!" => Some(1.0 - part(Field::Operand)?),
                "==" => Some(EQUAL),
                "!=" => Some(1.0 - EQUAL),
                "&&" => Some(part(Field::Left)? * part(Field::Right)?),
                "||" => Some(1.0 - (1.0 - part(Field::Left)?) * (1.0 - part(Field::Right)?)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The chance that `node` runs if its parent does.
    fn share(&self, node: Node, parent: Node) -> f32 {
        let holds = |field| parent.field(field).map_or(0.5, |condition| self.holds(condition));
        match (parent.kind(), node.role()) {
            (_, Some(Field::Consequence)) => holds(Field::Condition),
            (_, Some(Field::Alternative)) => 1.0 - holds(Field::Condition),
            (Kind::WhileStatement | Kind::ForStatement | Kind::EnhancedForStatement, Some(Field::Body)) => LOOP,
            (Kind::SwitchBlock, _) => CASE,
            (Kind::CatchClause, _) => CATCH,
            (Kind::BinaryExpression, Some(Field::Right)) => match parent.field(Field::Operator).map(Node::text) {
                Some("&&") => holds(Field::Left),
                Some("||") => 1.0 - holds(Field::Left),
                _ => 1.0,
            },
            _ => 1.0,
        }
    }
}
