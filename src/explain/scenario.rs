//! The steps of a generated test, and their text with calls to `Observer.java`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::host::Host;
use super::inputs::{Input, InputKind};
use super::target::Target;
use crate::java::written::{has_modifier, parameters};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::Variation;

const OBSERVER: &str = "mutility.runner.Observer";
/// The rest of a longer test is left out.
const MOST_STEPS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It declares variables, and so cannot be skipped.
    Declaration,
    /// An expression whose value is observed.
    Value,
    /// A call without a result, or any other statement.
    Statement,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub role: Role,
    /// Without a semicolon if `is_expression`.
    text: String,
    pub is_expression: bool,
    /// Whether it can stand alone as a statement.
    pub can_stand: bool,
    /// For the declaration of one variable, where its value starts.
    value_start: Option<usize>,
    /// Where the inputs with these numbers are. They do not overlap.
    inputs: Vec<(Range<usize>, usize)>,
    pub declares: Vec<String>,
    pub names: BTreeSet<String>,
    /// The method that it calls last.
    pub callee: Option<String>,
    /// Its line in the host's file, unless it was made up.
    pub line: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Scenario<'s> {
    pub host: Host<'s>,
    pub steps: Vec<Step>,
    pub inputs: Vec<Input>,
    /// Whether a step that was made up may throw a checked exception.
    pub may_throw: bool,
}

impl<'s> Scenario<'s> {
    /// The host's own steps, with each assertion cut down to the values that it checks. If the host has an object of the
    /// mutant's class, one more call of the mutated `method` follows.
    pub(super) fn copy(host: &Host<'s>, target: &Target<'_>, method: Node<'_>) -> Option<Self> {
        let (mut scenario, tree) = (Self::empty(host, method), Tree::parse(host.source).ok()?);
        let body = tree.root(host.source).covering(host.body);
        body.named_children().take(MOST_STEPS).for_each(|statement| scenario.add(statement, true));
        let class = class_name(target.class());
        let has_class =
            |list: &Node<'_>| list.field(Field::Type).is_some_and(|ty| ty.text().split('<').next() == Some(&class));
        let members = body.ancestors().nth(1).into_iter().flat_map(Node::children);
        let lists = body.children().chain(members.filter(|it| it.kind() == Kind::FieldDeclaration)).filter(has_class);
        if let Some(object) = lists.filter_map(|list| list.field(Field::Declarator)?.field(Field::Name)).next() {
            scenario.make_up(call(object.text(), method).filter(|_| !has_modifier(method, "static")));
        }
        Some(scenario)
    }

    /// A call of the mutated `method` with simple arguments, on a new object if it needs one.
    pub(super) fn direct(host: &Host<'s>, target: &Target<'_>, method: Node<'_>) -> Option<Self> {
        let (mut scenario, class) = (Self::empty(host, method), class_name(target.class()));
        let mut object = class.rsplit('.').next()?.to_owned();
        object[..1].make_ascii_lowercase();
        let make = |constructor| Some(format!("{class} {object} = new {class}({});", arguments(constructor)?));
        let code = match method.kind() {
            Kind::MethodDeclaration if has_modifier(method, "static") => call(&class, method)?,
            Kind::MethodDeclaration => {
                let constructors = method.parent()?.children().filter(|it| it.kind() == Kind::ConstructorDeclaration);
                let record = method.ancestors().nth(1).filter(|it| it.kind() == Kind::RecordDeclaration);
                let mut all = Vec::from_iter(constructors.chain(record));
                all.sort_by_key(|constructor| parameters(*constructor).count());
                let made = if all.is_empty() {
                    Some(format!("{class} {object} = new {class}();"))
                } else {
                    all.into_iter().find_map(make)
                };
                made? + &call(&object, method)?
            }
            Kind::CompactConstructorDeclaration => make(method.ancestors().nth(1)?)?,
            Kind::ConstructorDeclaration => make(method)?,
            _ => return None,
        };
        scenario.make_up(Some(code));
        Some(scenario)
    }

    fn empty(host: &Host<'s>, method: Node<'_>) -> Self {
        Self {
            host: host.clone(),
            steps: Vec::new(),
            inputs: Vec::new(),
            may_throw: method.child(Kind::Throws).is_some(),
        }
    }

    fn make_up(&mut self, code: Option<String>) {
        let source = SourceFile::from_text("T.java", format!("class T {{ {{ {} }} }}", code.unwrap_or_default()));
        let Ok(tree) = Tree::parse(&source) else { return };
        let block = tree.root(&source).descendants().find(|node| node.kind() == Kind::Block);
        block.into_iter().flat_map(Node::named_children).for_each(|statement| self.add(statement, false));
    }

    fn add(&mut self, statement: Node<'_>, is_copied: bool) {
        let expression = statement.named_children().next().filter(|_| statement.kind() == Kind::ExpressionStatement);
        let parts = match (statement.kind(), expression) {
            (Kind::LocalVariableDeclaration, _) => vec![(statement, Role::Declaration)],
            (Kind::AssertStatement, _) => {
                Vec::from_iter(statement.named_children().take(1).map(|it| (it, Role::Value)))
            }
            (_, Some(call)) if let Some(values) = checked_values(call) => {
                Vec::from_iter(values.into_iter().map(|it| (it, Role::Value)))
            }
            (_, Some(call)) if is_call(call) => vec![(call, Role::Value)],
            _ => vec![(statement, Role::Statement)],
        };
        for (node, role) in parts {
            let (start, mut inputs) = (node.span().start as usize, Vec::new());
            let is_given = |it: &Node<'_>| {
                it.parent().is_some_and(|above| matches!(above.kind(), Kind::ArgumentList | Kind::ArrayInitializer))
            };
            let is_input = |it: Node<'_>| {
                Input::of(it).filter(|input| match input.kind {
                    // The literals inside it are inputs too, and say more.
                    InputKind::Object => is_given(&it) && !it.descendants().any(|part| part.kind().is_literal()),
                    _ => is_given(&it) || it.role() == Some(Field::Value),
                })
            };
            for (input, found) in node
                .walk(|it| it == node || is_input(it).is_none())
                .filter(|it| *it != node)
                .filter_map(|it| Some((is_input(it)?, it)))
            {
                inputs
                    .push((found.span().start as usize - start..found.span().end as usize - start, self.inputs.len()));
                self.inputs.push(input);
            }
            let declarators = Vec::from_iter(node.fields(Field::Declarator));
            let value = declarators.first().filter(|_| declarators.len() == 1).and_then(|it| it.field(Field::Value));
            let with_values = declarators.iter().filter(|it| it.field(Field::Value).is_some());
            let called = value.unwrap_or(node);
            self.steps.push(Step {
                role,
                text: node.text().to_owned(),
                is_expression: role == Role::Value,
                can_stand: role != Role::Value || is_call(node),
                value_start: value.filter(|it| is_call(*it)).map(|it| it.span().start as usize - start),
                inputs,
                declares: with_values.filter_map(|it| Some(it.field(Field::Name)?.text().to_owned())).collect(),
                names: node
                    .descendants()
                    .filter(|it| it.kind() == Kind::Identifier)
                    .map(|it| it.text().to_owned())
                    .collect(),
                callee: called.field(Field::Name).filter(|_| is_call(called)).map(|it| it.text().to_owned()),
                line: is_copied.then(|| node.source().line(node.span().start)),
            });
        }
    }

    /// The body of the method that observes, with where each step is in it.
    pub(super) fn observing(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut spans, mut variables) = ("try { ".to_owned(), Vec::new(), self.host.fields.clone());
        let caught = format!("catch (Throwable mutility$) {{ {OBSERVER}.threw(mutility$); }}");
        let used: BTreeSet<&String> = self.steps.iter().flat_map(|step| &step.names).collect();
        for (number, step) in self.steps.iter().enumerate() {
            let code = step.with_inputs(|input, usual| match self.inputs[input].kind {
                InputKind::Object | InputKind::Constant => format!("{OBSERVER}.object({input}, {usual})"),
                _ => format!("{OBSERVER}.input({input}, {usual})"),
            });
            let (start, begin, end) =
                (text.len(), format!("{OBSERVER}.begin({number})"), if step.is_expression { ";" } else { "" });
            text += &match step.role {
                Role::Declaration => format!("{begin}; {code} {OBSERVER}.done();"),
                Role::Value => format!("if ({begin}) try {{ {OBSERVER}.see(\"\", {code}); }} {caught}"),
                Role::Statement => format!("if ({begin}) try {{ {code}{end} {OBSERVER}.done(); }} {caught}"),
            };
            variables.extend(step.declares.iter().cloned());
            let is_last = number + 1 == self.steps.len();
            for name in variables.iter().filter(|name| step.names.contains(*name) || is_last && used.contains(name)) {
                text += &format!(" {OBSERVER}.see(\"{name}\", {name});");
            }
            text += "\n";
            spans.push(start..text.len());
        }
        (format!("{text}}} {caught}"), spans)
    }

    /// Makes a step simpler, since javac rejects it. If it is as simple as can be, it goes.
    pub(super) fn retreat(&mut self, number: usize) {
        match &mut self.steps[number] {
            step if step.role == Role::Value && step.can_stand => step.role = Role::Statement,
            step if !step.inputs.is_empty() => step.inputs.clear(),
            _ => _ = self.steps.remove(number),
        }
    }

    /// A step as a test would have it.
    pub(super) fn written(&self, number: usize, variation: &Variation) -> String {
        self.steps[number].with_inputs(|input, usual| match variation.inputs.get(&input.to_string()) {
            Some(value) => self.inputs[input].written(value.as_deref()),
            None => usual.to_owned(),
        })
    }

    /// The expression in a step that may throw.
    pub(super) fn expression(&self, number: usize, variation: &Variation) -> Option<String> {
        let (step, text) = (&self.steps[number], self.written(number, variation));
        match step.is_expression {
            true => Some(text),
            false => Some(text[step.value_start?..].trim_end_matches(';').to_owned()),
        }
    }
}

impl Step {
    fn with_inputs(&self, write: impl Fn(usize, &str) -> String) -> String {
        let mut text = self.text.clone();
        for (range, input) in self.inputs.iter().rev() {
            text.replace_range(range.clone(), &write(*input, &self.text[range.clone()]));
        }
        text
    }

    pub(super) fn has_input(&self, number: &str) -> bool {
        self.inputs.iter().any(|(_, own)| own.to_string() == number)
    }
}

fn is_call(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::MethodInvocation | Kind::ObjectCreationExpression)
}

/// The calls whose results or exceptions an assertion checks, if `expression` is one.
fn checked_values(expression: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut chain = std::iter::successors(Some(expression), |call| call.field(Field::Object));
    let name = |call: &Node<'_>| call.field(Field::Name).map_or(String::new(), |name| name.text().to_owned());
    let start = chain
        .find(|call| name(call).starts_with("assert") || ["fail", "verify", "expectThrows"].contains(&&*name(call)))?;
    let arguments = start.field(Field::Arguments)?.named_children().filter(|_| name(&start) != "verify");
    let arguments = arguments.take(if name(&start) == "assertThat" { 1 } else { usize::MAX });
    let inner = |argument: Node<'_>| argument.kind() == Kind::LambdaExpression;
    let unwrapped = arguments
        .filter_map(|it| if inner(it) { it.field(Field::Body).filter(|body| is_call(*body)) } else { Some(it) });
    Some(unwrapped.flat_map(|it| checked_values(it).unwrap_or_else(|| calls_in(it))).collect())
}

/// The outermost calls in an expression, as `cost()` in `cost() > 0`. Each comes after the call that it is made on.
fn calls_in(expression: Node<'_>) -> Vec<Node<'_>> {
    let outermost = expression.walk(|it| !is_call(it) && it.kind() != Kind::LambdaExpression).filter(|it| is_call(*it));
    outermost.flat_map(|call| call.field(Field::Object).filter(|it| is_call(*it)).into_iter().chain([call])).collect()
}

/// As `Outer.Inner`.
fn class_name(binary: &str) -> String {
    binary.rsplit('.').next().unwrap_or_default().replace('$', ".")
}

fn call(receiver: &str, method: Node<'_>) -> Option<String> {
    let name = method.field(Field::Name).filter(|_| method.kind() == Kind::MethodDeclaration)?;
    Some(format!("{receiver}.{}({});", name.text(), arguments(method)?))
}

/// Simple values for all parameters, unless the method is private or takes other objects.
fn arguments(method: Node<'_>) -> Option<String> {
    const NUMBERS: [u32; 4] = [12, 5, 30, 4];
    let value = |(parameter, number): (Node<'_>, &u32)| {
        Some(match parameter.field(Field::Type)?.text() {
            "int" | "Integer" => number.to_string(),
            "long" | "Long" => format!("{number}L"),
            "double" | "Double" => format!("{number}.0"),
            "boolean" | "Boolean" => "true".to_owned(),
            "char" => "'a'".to_owned(),
            "String" | "CharSequence" | "Object" => "\"abc\"".to_owned(),
            "int[]" => "new int[] {1, 2}".to_owned(),
            "String[]" => "new String[] {\"a\", \"b\"}".to_owned(),
            _ => return None,
        })
    };
    let values: Option<Vec<String>> = parameters(method).zip(NUMBERS.iter().cycle()).map(value).collect();
    Some(values?.join(", ")).filter(|_| !has_modifier(method, "private"))
}
