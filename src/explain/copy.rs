//! Reads an existing test as a scenario, with each assertion cut down to the values that it checks.

use std::collections::BTreeMap;

use super::helpers::Helpers;
use super::host::Host;
use super::rows::rows;
use super::scenario::{Role, Scenario, is_call, with_statements};
use crate::java::{Field, Kind, Node, Tree};

/// The rest of a longer test is left out.
const MOST_STEPS: usize = 40;
/// How many other rows a scenario gets.
const MOST_ROWS: usize = 40;

/// The tests of the `hosts`, in order, up to `most` scenarios. A test that differs from an earlier one only in its
/// inputs becomes a row of that. One that takes an argument whose value is not spelled out is left out.
pub(super) fn copies<'h, 's: 'h>(hosts: impl Iterator<Item = &'h Host<'s>>, most: usize) -> Vec<Scenario<'s>> {
    let (mut trees, mut all) = (BTreeMap::new(), Vec::<Scenario<'s>>::new());
    for host in hosts {
        let is_beside = |it: &Scenario<'_>| (&it.host.class, it.host.covers) == (&host.class, host.covers);
        if all.len() >= most && !all.iter().any(is_beside) {
            continue;
        }
        host.files.iter().for_each(|file| _ = trees.entry(file.path()).or_insert_with(|| Tree::parse(file).ok()));
        let roots = Vec::from_iter(host.files.iter().filter_map(|it| Some(trees.get(it.path())?.as_ref()?.root(it))));
        for (number, row) in copy(host, &roots).into_iter().enumerate() {
            let alike = all
                .iter()
                .enumerate()
                .filter(|(_, it)| is_beside(it))
                .find_map(|(at, it)| Some((at, it.variation_for(&row)?)));
            match alike {
                Some((at, variation)) if all[at].rows.len() < MOST_ROWS => all[at].rows.push((variation, row.host)),
                None if all.len() < most && number < 2 => all.push(row),
                _ => {}
            }
        }
    }
    all
}

/// One scenario for each row of the test. `roots` are those of its host's files.
fn copy<'s>(host: &Host<'s>, roots: &[Node<'_>]) -> Vec<Scenario<'s>> {
    let origin = roots.iter().find(|it| it.source().path() == host.origin.path());
    let Some(test) = origin.map(|it| it.covering(host.declaration)) else { return Vec::new() };
    let read = |row: &String| {
        let mut reader = Reader { scenario: Scenario::empty(host), helpers: Helpers::new(roots.to_vec(), test) };
        with_statements(row, |statement| reader.scenario.add_statement(statement, Some(host.line(None).line)));
        test.field(Field::Body).into_iter().for_each(|body| reader.read(body, None));
        reader.scenario.imports.append(&mut reader.helpers.imports);
        reader.scenario
    };
    let steps = read(&String::new()).steps;
    let rows = rows(test, |name| steps.iter().any(|step| step.names.contains(name)));
    rows.iter().take(MOST_ROWS).filter(|_| !steps.is_empty()).map(read).collect()
}

struct Reader<'s, 't> {
    scenario: Scenario<'s>,
    helpers: Helpers<'t>,
}

impl Reader<'_, '_> {
    /// Within a helper's body, `call` is the line of the test that calls it.
    fn read(&mut self, statement: Node<'_>, call: Option<u32>) {
        let line = call.or(Some(statement.source().line(statement.span().start)));
        let expression = statement.named_children().next().filter(|_| statement.kind() == Kind::ExpressionStatement);
        match (statement.kind(), expression) {
            _ if self.scenario.steps.len() >= MOST_STEPS => {}
            (Kind::Block, _) => statement.named_children().for_each(|inner| self.read(inner, call)),
            (Kind::TryStatement | Kind::TryWithResourcesStatement, _) => {
                let resources = statement.field(Field::Resources).into_iter().flat_map(Node::named_children);
                resources
                    .filter(|it| it.field(Field::Value).is_some())
                    .for_each(|it| self.scenario.add(it, Role::Resource, line));
                statement.field(Field::Body).into_iter().for_each(|body| self.read(body, call));
            }
            (Kind::AssertStatement, _) => {
                statement.named_children().take(1).for_each(|it| self.scenario.add(it, Role::Value, line))
            }
            _ if let Some(text) = self.helpers.expand(statement) => with_statements(&text, |it| self.read(it, line)),
            (_, Some(assertion)) if let Some(values) = checked_values(assertion) => {
                values.into_iter().for_each(|value| self.scenario.add(value, Role::Value, line));
            }
            _ => self.scenario.add_statement(statement, line),
        }
    }
}

/// The calls whose results or exceptions an assertion checks, if `expression` is one.
fn checked_values(expression: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut chain = std::iter::successors(Some(expression), |call| call.field(Field::Object));
    let name = |call: &Node<'_>| call.field(Field::Name).map_or(String::new(), |name| name.text().to_owned());
    // Of a request through Spring's `MockMvc`, that is the request itself.
    if let Some(first) = chain.clone().filter(|call| ["andExpect", "andExpectAll"].contains(&&*name(call))).last() {
        return Some(Vec::from_iter(first.field(Field::Object)));
    }
    let start = chain.find(|call| {
        ["assert", "verify"].iter().any(|it| name(call).starts_with(it))
            && call.field(Field::Object).is_none_or(is_class)
            || ["fail", "expectThrows"].contains(&&*name(call))
    })?;
    let arguments = Vec::from_iter(start.field(Field::Arguments)?.named_children());
    let checked = match (&*name(&start), &arguments[..]) {
        (verb, _) if verb.starts_with("verify") => &[][..],
        ("assertThat", [_, actual, _] | [actual, ..]) => std::slice::from_ref(actual),
        // AssertJ has the code at the end of the chain.
        ("assertThatExceptionOfType" | "assertThatIllegalArgumentException" | "assertThatNullPointerException", _) => {
            &[]
        }
        (_, all) => all,
    };
    let chained = std::iter::successors(Some(expression), |call| call.field(Field::Object))
        .filter(|call| name(call) == "isThrownBy");
    let chained = chained.filter_map(|call| call.field(Field::Arguments)?.named_children().next());
    let unwrapped = checked
        .iter()
        .copied()
        .chain(chained)
        .filter_map(|it| if it.kind() == Kind::LambdaExpression { only_call(it) } else { Some(it) });
    Some(unwrapped.flat_map(|it| checked_values(it).unwrap_or_else(|| calls_in(it))).collect())
}

fn is_class(name: Node<'_>) -> bool {
    !is_call(name) && name.text().rsplit('.').next().is_some_and(|it| it.starts_with(char::is_uppercase))
}

/// The body of a `lambda`, if that is one call.
fn only_call(lambda: Node<'_>) -> Option<Node<'_>> {
    let body = lambda.field(Field::Body)?;
    let mut statements = body.named_children().filter(|_| body.kind() == Kind::Block);
    let only = statements.next().filter(|_| statements.next().is_none()).and_then(|it| it.named_children().next());
    Some(only.unwrap_or(body)).filter(|it| is_call(*it))
}

/// The outermost calls in an expression, as `cost()` in `cost() > 0`.
fn calls_in(expression: Node<'_>) -> Vec<Node<'_>> {
    let outermost = expression.walk(|it| !is_call(it) && it.kind() != Kind::LambdaExpression).filter(|it| is_call(*it));
    // A getter shows only a part of what the call before it gives, and all getters are looked at anyway.
    let is_getter =
        |call: Node<'_>| call.field(Field::Arguments).is_some_and(|it| it.named_children().next().is_none());
    let receiver = |call: Node<'_>| is_getter(call) && call.field(Field::Object).is_some_and(is_call);
    outermost.flat_map(|call| call.field(Field::Object).filter(|_| receiver(call)).into_iter().chain([call])).collect()
}
