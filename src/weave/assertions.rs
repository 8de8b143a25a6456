//! Weaves a test source so that its tests go on past failed assertions, and record what each one checked.

use std::collections::BTreeSet;
use std::iter::successors;

use super::draft::{Draft, Edit, Wrap};
use super::probes::is_rule_value;
use crate::java::{Field, Kind, Node, SourceFile, Tree};

const ASSERTIONS: &str = "mutility.runner.Assertions";

/// Each assertion's line is added to `lines`, where its position is its number.
pub(crate) fn with_soft_assertions<'a>(source: &'a SourceFile, tree: &Tree, lines: &mut Vec<u32>) -> Draft<'a> {
    let (mut edits, mut held) = (Vec::new(), BTreeSet::new());
    for node in tree.root(source).descendants() {
        if is_assertion(node) {
            edits.push(assertion(node, lines.len()));
            lines.push(node.source().line(node.span().start));
        } else if let Some(body) = node.field(Field::Body).filter(|_| node.kind() == Kind::LambdaExpression) {
            // As in `assertAll(() -> assertEquals(…))`, whose values go into the checksum of the assertion around it.
            let values = values(body);
            edits.push(Edit::new(body, (!values.is_empty()).then_some(values)));
        }
        if let Some(block) = expecting_block(node).filter(|block| held.insert(block.id())) {
            let (opening, closing) =
                (format!("{{ {ASSERTIONS}.hold(); try "), format!(" finally {{ {ASSERTIONS}.release(); }} }}"));
            edits.push(Edit::new(block, [vec![Wrap::new(block, opening, closing)]]));
        }
    }
    Draft::new(source, edits)
}

fn is_assertion(node: Node<'_>) -> bool {
    let asserts = match node.kind() {
        Kind::AssertStatement => true,
        Kind::ExpressionStatement => node.named_children().any(|call| !calls(call).is_empty()) && !is_rule_value(node),
        _ => false,
    };
    // A variable that is assigned in a `try` is not definitely assigned after it.
    asserts
        && !node
            .walk(|part| part.kind() != Kind::LambdaExpression)
            .any(|part| part.kind() == Kind::AssignmentExpression)
}

fn name(call: Node<'_>) -> &str {
    call.field(Field::Name).map_or("", Node::text)
}

/// The call that makes an expression an assertion, and those chained to it.
fn calls(expression: Node<'_>) -> Vec<Node<'_>> {
    let chain = successors(Some(expression), |call| call.field(Field::Object));
    let mut chain: Vec<_> = chain.take_while(|call| call.kind() == Kind::MethodInvocation).collect();
    let starts = |call: &Node<'_>| {
        let owner = call.field(Field::Object).map(Node::text);
        match name(*call) {
            "fail" | "failBecauseExceptionWasNotThrown" | "expectThrows" | "thenThrownBy" => true,
            "then" => owner.is_none_or(|owner| owner.ends_with("Assertions")),
            other => other.starts_with("assert"),
        }
    };
    chain.truncate(chain.iter().rposition(starts).map_or(0, |start| start + 1));
    chain
}

fn value(argument: Node<'_>) -> Option<Wrap> {
    let is_fixed = argument.kind().is_literal() || argument.kind() == Kind::ClassLiteral;
    Wrap::argument(argument, &format!("{ASSERTIONS}.see(")).filter(|_| !is_fixed)
}

fn values(expression: Node<'_>) -> Vec<Wrap> {
    let lists = calls(expression).into_iter().filter_map(|call| call.field(Field::Arguments));
    lists.flat_map(Node::named_children).filter_map(value).collect()
}

fn assertion(statement: Node<'_>, number: usize) -> Edit {
    let guard = || {
        let problem = format!("mutility${number}");
        let closing = format!(
            " {ASSERTIONS}.passed(); }} catch (java.lang.Error {problem}) {{ {ASSERTIONS}.failed({problem}); }} \
             finally {{ {ASSERTIONS}.end(); }} }}"
        );
        vec![Wrap::new(statement, format!("{{ {ASSERTIONS}.begin({number}); try {{ "), closing)]
    };
    // An `assert` checks nothing but its outcome.
    let mut with_values = guard();
    with_values
        .extend(statement.named_children().filter(|_| statement.kind() != Kind::AssertStatement).flat_map(values));
    Edit::new(statement, [with_values, guard()])
}

/// The block in which assertions must fail as usual, if `node` catches or expects their failures.
fn expecting_block(node: Node<'_>) -> Option<Node<'_>> {
    let names_failure = || {
        node.tokens().map(Node::text).any(|ty| {
            matches!(ty, "Throwable" | "Error")
                || ty.ends_with("Error") && (ty.contains("Assertion") || ty.contains("Failures"))
                || ty.ends_with("ComparisonFailure")
        })
    };
    let expects = match node.kind() {
        Kind::CatchType if names_failure() => return node.ancestors().nth(2)?.field(Field::Body),
        Kind::ClassLiteral => names_failure(),
        Kind::MethodInvocation => name(node).starts_with("catchThrowable") || name(node) == "untilAsserted",
        _ => false,
    };
    // Inside an assertion, others fail as usual anyway.
    let outside_assertions = node.ancestors().take_while(|above| expects && !is_assertion(*above));
    outside_assertions
        .filter(|above| above.kind() == Kind::MethodDeclaration)
        .find_map(|method| method.field(Field::Body))
}
