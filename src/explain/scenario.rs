//! The steps of a generated test, and their text with calls to `Observer.java`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::host::{Host, declared, indent_at};
use super::inputs::{Input, InputKind};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::Variation;

const OBSERVER: &str = "mutility.runner.Observer";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It declares variables, and so cannot be skipped.
    Declaration,
    /// It declares a variable that a `try` closes.
    Resource,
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
    /// That of its first line in its file.
    indent: String,
    pub is_expression: bool,
    /// Whether it can stand alone as a statement.
    pub can_stand: bool,
    /// Whether it declares one variable, whose value is that of a call.
    keeps_result: bool,
    /// Where the inputs with these numbers are. They do not overlap.
    inputs: Vec<(Range<usize>, usize)>,
    /// The variables that it gives a value, each with its type.
    pub declares: Vec<(String, String)>,
    pub names: BTreeSet<String>,
    /// The method that it calls last.
    pub callee: Option<String>,
    /// Its line in the host's test, unless it was made up.
    pub line: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Scenario<'s> {
    pub host: Host<'s>,
    pub steps: Vec<Step>,
    pub inputs: Vec<Input>,
    /// The other inputs with which tests take these steps, each with its test.
    pub rows: Vec<(Variation, Host<'s>)>,
    /// The imports of the files that its steps come from. It may need any of them.
    pub imports: Vec<String>,
    /// Whether a step that was made up may throw a checked exception.
    pub may_throw: bool,
}

/// Gives `read` the statements of `code`.
pub(super) fn with_statements(code: &str, read: impl FnMut(Node<'_>)) {
    let source = SourceFile::from_text("T.java", format!("class T {{ {{\n{code}\n}} }}"));
    let Ok(tree) = Tree::parse(&source) else { return };
    let block = tree.root(&source).descendants().find(|node| node.kind() == Kind::Block);
    block.into_iter().flat_map(Node::named_children).for_each(read);
}

impl<'s> Scenario<'s> {
    pub(super) fn empty(host: &Host<'s>) -> Self {
        let inherited = super::imports::of(host.origin).filter(|_| host.origin.path() != host.source.path());
        let imports = inherited.chain(
            ["org.junit.jupiter.api.Test".to_owned()].into_iter().filter(|_| host.origin.text().contains("jupiter")),
        );
        Self {
            host: host.clone(),
            steps: Vec::new(),
            inputs: Vec::new(),
            rows: Vec::new(),
            imports: imports.collect(),
            may_throw: false,
        }
    }

    /// Whether its steps are those of a test.
    pub(super) fn is_copy(&self) -> bool {
        self.steps.first().is_some_and(|step| step.line.is_some())
    }

    /// The variation that turns it into the `other`, if only their inputs differ.
    pub(super) fn variation_for(&self, other: &Self) -> Option<Variation> {
        let outline = |it: &Self| {
            let shape = |input: usize, usual: &str| match it.inputs[input].kind {
                InputKind::Object => usual.to_owned(),
                InputKind::Constant => usual.rsplit_once('.').unwrap_or_default().0.to_owned(),
                kind => format!("{kind:?}"),
            };
            Vec::from_iter(it.steps.iter().map(|step| String::from_iter(step.with_inputs(shape).split_whitespace())))
        };
        let changed = (0..).zip(self.inputs.iter().zip(&other.inputs)).filter(|(_, (own, new))| own.usual != new.usual);
        let inputs = changed.map(|(number, (_, new)): (usize, _)| (number.to_string(), Some(new.value().to_owned())));
        let is_alike = self.inputs.len() == other.inputs.len() && outline(self) == outline(other);
        is_alike.then(|| Variation { inputs: inputs.collect(), ..Variation::default() })
    }

    /// Whether a variation changes a text or a character, and is no part of a row.
    pub(super) fn makes_up_text(&self, variation: &Variation) -> bool {
        let is_text = |number: &str| {
            number.parse().is_ok_and(|at: usize| matches!(self.inputs[at].kind, InputKind::Text | InputKind::Char))
        };
        let texts = || variation.inputs.iter().filter(|(number, _)| is_text(number));
        let is_in = |row: &Variation| texts().all(|(number, text)| row.inputs.get(number) == Some(text));
        texts().next().is_some() && !self.rows.iter().any(|(row, _)| is_in(row))
    }

    /// The fields and the local variables, each with its type. The latest comes first.
    pub(super) fn variables(&self) -> Vec<(String, String)> {
        self.host.fields.iter().chain(self.steps.iter().flat_map(|step| &step.declares)).rev().cloned().collect()
    }

    /// Adds a `statement` as it is.
    pub(super) fn add_statement(&mut self, statement: Node<'_>, line: Option<u32>) {
        let expression = statement.named_children().next().filter(|_| statement.kind() == Kind::ExpressionStatement);
        match (statement.kind(), expression) {
            (Kind::LocalVariableDeclaration, _) => self.add(statement, Role::Declaration, line),
            (_, Some(value)) if is_call(value) || value.kind() == Kind::FieldAccess => {
                self.add(value, Role::Value, line)
            }
            _ => self.add(statement, Role::Statement, line),
        }
    }

    pub(super) fn add(&mut self, node: Node<'_>, role: Role, line: Option<u32>) {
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
        let parts = node.walk(|it| it == node || is_input(it).is_none()).filter(|it| *it != node);
        for (input, found) in parts.filter_map(|it| Some((is_input(it)?, it))) {
            inputs.push((found.span().start as usize - start..found.span().end as usize - start, self.inputs.len()));
            self.inputs.push(input);
        }
        let declarators = if role == Role::Resource { vec![node] } else { node.fields(Field::Declarator).collect() };
        let value = declarators.first().filter(|_| declarators.len() == 1).and_then(|it| it.field(Field::Value));
        let with_values = declarators.iter().filter(|it| it.field(Field::Value).is_some());
        let called = value.unwrap_or(node);
        let names = node.descendants().filter(|it| is_variable(*it));
        self.steps.push(Step {
            role,
            text: node.text().to_owned() + if role == Role::Resource { ";" } else { "" },
            indent: indent_at(node.source(), node.span().start).to_owned(),
            is_expression: role == Role::Value,
            can_stand: role != Role::Value || is_call(node),
            keeps_result: value.is_some_and(is_call),
            inputs,
            declares: with_values
                .filter_map(|it| Some((it.field(Field::Name)?.text().to_owned(), declared(node, *it)?)))
                .collect(),
            names: names.map(|it| it.text().to_owned()).collect(),
            callee: called.field(Field::Name).filter(|_| is_call(called)).map(|it| it.text().to_owned()),
            line,
        });
    }

    /// The body of the method that observes, with where each step is in it.
    pub(super) fn observing(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut spans) = ("try { ".to_owned(), Vec::new());
        let mut variables = Vec::from_iter(self.host.fields.iter().map(|(name, _)| name));
        let caught = format!("catch (Throwable mutility$) {{ {OBSERVER}.threw(mutility$); }}");
        for (number, step) in self.steps.iter().enumerate() {
            let code = step.with_inputs(|input, usual| match self.inputs[input].kind {
                InputKind::Object | InputKind::Constant => format!("{OBSERVER}.object({input}, {usual})"),
                _ => format!("{OBSERVER}.input({input}, {usual})"),
            });
            let (start, begin, end) =
                (text.len(), format!("{OBSERVER}.begin({number})"), if step.is_expression { ";" } else { "" });
            text += &match step.role {
                Role::Declaration | Role::Resource => format!("{begin}; {code} {OBSERVER}.done();"),
                Role::Value => format!("while ({begin}) try {{ {OBSERVER}.see(\"\", {code}); }} {caught}"),
                Role::Statement => format!("while ({begin}) try {{ {code}{end} {OBSERVER}.done(); }} {caught}"),
            };
            variables.extend(step.declares.iter().map(|(name, _)| name));
            // What a step does not name may still have changed, and shows at the end of the test's own steps and of all.
            let is_last = self.steps.get(number + 1).is_none_or(|next| next.line.is_none() && step.line.is_some());
            for name in variables.iter().filter(|name| is_last || step.names.contains(**name)) {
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

    /// For each step whose value is observed, the numbers of its inputs.
    pub(super) fn checked_inputs(&self) -> Vec<Vec<usize>> {
        let steps = self.steps.iter().filter(|step| step.role == Role::Value && !step.inputs.is_empty());
        steps.map(|step| step.inputs.iter().map(|&(_, input)| input).collect()).collect()
    }

    /// The variations that make one call fewer, or one more.
    pub(super) fn other_calls(&self) -> impl Iterator<Item = Variation> {
        let calls = || {
            (0..self.steps.len()).filter(|&at| {
                self.steps[at].role == Role::Statement || self.steps[at].is_expression && self.steps[at].can_stand
            })
        };
        let fewer = calls().map(|at| Variation { skipped: [at].into(), ..Variation::default() });
        fewer.chain(calls().map(|at| Variation { repeated: [at].into(), ..Variation::default() }))
    }

    /// A step as a test would have it. Later lines keep only their indentation beyond the first's.
    pub(super) fn written(&self, number: usize, variation: &Variation) -> String {
        let step = &self.steps[number];
        let text = step.with_inputs(|input, usual| match variation.inputs.get(&input.to_string()) {
            Some(value) => self.inputs[input].written(value.as_deref()),
            None => usual.to_owned(),
        });
        Vec::from_iter(text.lines().map(|line| line.strip_prefix(&*step.indent).unwrap_or(line))).join("\n")
    }

    /// The expression in a step that may throw.
    pub(super) fn expression(&self, number: usize, variation: &Variation) -> Option<String> {
        let (step, text) = (&self.steps[number], self.written(number, variation));
        match step.is_expression {
            true => Some(text),
            false => text
                .split_once('=')
                .filter(|_| step.keeps_result)
                .map(|(_, value)| value.trim().trim_end_matches(';').to_owned()),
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

    pub(super) fn is_declaration(&self) -> bool {
        matches!(self.role, Role::Declaration | Role::Resource)
    }
}

pub(super) fn is_call(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::MethodInvocation | Kind::ObjectCreationExpression)
}

/// Whether a node is a name, other than that of a method or of a field after a dot.
pub(super) fn is_variable(node: Node<'_>) -> bool {
    let is_method = node.role() == Some(Field::Name) && node.parent().is_some_and(is_call);
    node.kind() == Kind::Identifier && node.role() != Some(Field::Field) && !is_method
}
