//! Reads an existing test as a scenario, with each assertion cut down to the values that it checks.

use std::collections::BTreeMap;

use super::host::Host;
use super::scenario::{Role, Scenario, is_call, is_variable, with_statements};
use crate::java::written::parameters;
use crate::java::{Field, Kind, Node, Tree};

/// The rest of a longer test is left out.
const MOST_STEPS: usize = 40;

/// Gives nothing if the test takes an argument whose value its annotations do not spell out.
pub(super) fn copy<'s>(host: &Host<'s>) -> Option<Scenario<'s>> {
    let tree = Tree::parse(host.origin).ok()?;
    let test = tree.root(host.origin).covering(host.declaration);
    let mut reader = Reader { scenario: Scenario::empty(host), class: test.parent()?, inlined: 0 };
    with_statements(&first_row(test)?, |statement| {
        reader.scenario.add_statement(statement, Some(host.line(None).line))
    });
    reader.read(test.field(Field::Body)?, None);
    Some(reader.scenario).filter(|scenario| !scenario.steps.is_empty())
}

/// The parameters of a `test` as local variables, with the first values that JUnit gives them.
fn first_row(test: Node<'_>) -> Option<String> {
    let source = |name: &str| {
        let mut annotations = test.child(Kind::Modifiers)?.children();
        let own = annotations.find(|it| it.field(Field::Name).is_some_and(|it| it.text() == name))?;
        own.descendants()
            .find(|it| it.kind().is_literal())
            .map(|it| it.parent().filter(|above| above.kind() == Kind::UnaryExpression).unwrap_or(it).text())
    };
    let cells = source("CsvSource").map(|row| {
        Vec::from_iter(row.trim_matches('"').lines().find(|it| !it.trim().is_empty()).unwrap_or("").split(','))
    });
    let variable = |(at, parameter): (usize, Node<'_>)| {
        let (ty, cell) =
            (parameter.field(Field::Type)?.text(), cells.as_ref().and_then(|it| it.get(at)).map(|it| it.trim()));
        let value = match (ty, cell) {
            (_, None) => source("ValueSource").filter(|_| at == 0)?.to_owned(),
            (_, Some("")) => "null".to_owned(),
            ("String", Some(text)) => format!("\"{}\"", text.trim_matches('\'')),
            ("long", Some(number)) => format!("{number}L"),
            (_, Some(name)) if name.starts_with(char::is_uppercase) => format!("{ty}.{name}"),
            (_, Some(text)) => text.to_owned(),
        };
        Some(format!("{ty} {} = {value};\n", parameter.field(Field::Name)?.text()))
    };
    parameters(test).enumerate().map(variable).collect()
}

struct Reader<'s, 't> {
    scenario: Scenario<'s>,
    /// The body of the test's class.
    class: Node<'t>,
    /// How many calls of helpers have been replaced by their bodies.
    inlined: usize,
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
            (_, Some(helper))
                if call.is_none()
                    && let Some(body) = self.inline(helper) =>
            {
                with_statements(&body, |inner| self.read(inner, line));
            }
            (_, Some(assertion)) if let Some(values) = checked_values(assertion) => {
                values.into_iter().for_each(|value| self.scenario.add(value, Role::Value, line));
            }
            _ => self.scenario.add_statement(statement, line),
        }
    }

    /// If this `call` is of a method of the test's class that asserts: its body, with the arguments put in.
    fn inline(&mut self, call: Node<'_>) -> Option<String> {
        let name = call.field(Field::Name).filter(|_| call.field(Field::Object).is_none())?.text();
        let arguments = Vec::from_iter(call.field(Field::Arguments)?.named_children());
        let is_helper = |it: &Node<'_>| {
            it.field(Field::Name).is_some_and(|it| it.text() == name) && parameters(*it).count() == arguments.len()
        };
        let helper = self.class.children().filter(|it| it.kind() == Kind::MethodDeclaration).find(is_helper)?;
        let body = helper
            .field(Field::Body)
            .filter(|body| body.text().contains("assert") && !body.text().contains("return"))?;
        self.inlined += 1;
        let renamed = |name: &str| if self.inlined == 1 { name.to_owned() } else { format!("{name}{}", self.inlined) };
        let locals = body.descendants().filter(|it| matches!(it.kind(), Kind::VariableDeclarator | Kind::Resource));
        let mut names = BTreeMap::from_iter(
            locals.filter_map(|it| it.field(Field::Name)).map(|it| (it.text(), renamed(it.text()))),
        );
        let mut text = String::new();
        for (parameter, argument) in parameters(helper).zip(arguments) {
            let (ty, name) = (parameter.field(Field::Type)?.text(), parameter.field(Field::Name)?.text());
            let uses = body.tokens().filter(|token| is_variable(*token) && token.text() == name).count();
            if argument.kind() == Kind::Identifier || uses <= 1 && (argument.kind().is_literal() || is_call(argument)) {
                names.insert(name, argument.text().to_owned());
            } else {
                text += &format!("{ty} {} = {};\n", renamed(name), argument.text());
                names.insert(name, renamed(name));
            }
        }
        let (source, mut copied) = (body.source().text(), body.span().start as usize);
        for token in body.tokens().filter(|it| is_variable(*it)) {
            let Some(new) = names.get(token.text()) else { continue };
            text.extend([&source[copied..token.span().start as usize], new]);
            copied = token.span().end as usize;
        }
        Some(text + &source[copied..body.span().end as usize])
    }
}

/// The calls whose results or exceptions an assertion checks, if `expression` is one.
fn checked_values(expression: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut chain = std::iter::successors(Some(expression), |call| call.field(Field::Object));
    let name = |call: &Node<'_>| call.field(Field::Name).map_or(String::new(), |name| name.text().to_owned());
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
