//! Writes a difference as a test, and puts tests into their file.

use std::collections::BTreeSet;

use super::host::line_end;
use super::scenario::{Role, Scenario};
use super::search::Difference;
use super::style::Style;
use super::target::simple_name;
use crate::java::SourceFile;
use crate::jvm::{Place, ValueKind};

/// A new test method, and what its file needs for it.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    /// As `a.BTest#method`.
    pub name: String,
    /// The offset at which `method` goes.
    at: u32,
    method: String,
    imports: Vec<String>,
}

impl Addition {
    /// Its imports and its method, without the indentation of its class, and with spaces for tabs.
    pub(crate) fn lines(&self) -> Vec<String> {
        let method = Vec::from_iter(self.method.lines().filter(|line| !line.is_empty()));
        let indent = method.first().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let method = method.iter().map(|line| line.strip_prefix(indent).unwrap_or(line).replace('\t', "    "));
        self.imports.iter().map(|import| format!("import {import};")).chain(method).collect()
    }
}

/// The test for a difference. `unique` turns a name into one that its file does not have yet.
pub(super) fn write(
    scenario: &Scenario<'_>,
    difference: &Difference,
    is_explicit: bool,
    unique: impl Fn(String) -> String,
) -> Option<Addition> {
    let Difference { variation, place: Place { step: last, subject, path }, original, .. } = difference;
    let (host, steps) = (&scenario.host, &scenario.steps);
    let (actual, set_up, mut needed) = match subject.is_empty() {
        true => (scenario.expression(*last, variation)? + path, 0..*last, steps[*last].names.clone()),
        false => (format!("{subject}{path}"), 0..last + 1, BTreeSet::from([subject.clone()])),
    };
    let (mut lines, mut is_made_up) = (Vec::new(), steps[*last].line.is_none());
    for (number, step) in set_up.map(|number| (number, &steps[number])).rev() {
        let is_unused = !step.declares.is_empty() && !step.declares.iter().any(|name| needed.contains(name));
        let is_kept = match step.role {
            // An explicit test keeps a call whose result it does not need.
            Role::Declaration => !is_unused || is_explicit && step.callee.is_some(),
            _ => step.can_stand && !variation.skipped.contains(&number),
        };
        if is_kept {
            needed.extend(step.names.iter().cloned());
            is_made_up |= step.line.is_none();
            lines.insert(0, scenario.written(number, variation) + if step.is_expression { ";" } else { "" });
        }
    }
    let mut style = Style::new(host.source, &host.class, is_explicit);
    lines.extend(style.assertion(&actual, original)?);
    let throws = if is_made_up && scenario.may_throw { " throws Exception" } else { &host.throws };
    let name = unique(name(scenario, difference));
    let method = host.neighbour(&name, throws, &lines);
    Some(Addition { name: format!("{}#{name}", host.class), at: host.span.end, method, imports: style.imports })
}

/// Such as `totalIs310AfterAdd` or `parseThrowsNumberFormatExceptionForEmpty`.
fn name(scenario: &Scenario<'_>, Difference { variation, place, original, .. }: &Difference) -> String {
    let step = &scenario.steps[place.step];
    let getters = place.path.split(['.', '(', '[']).filter(|it| it.starts_with(char::is_alphabetic));
    let getters = Vec::from_iter(
        getters
            .filter(|it| !["get", "orElse", "toString", "null)"].contains(it))
            .map(|it| it.strip_prefix("get").unwrap_or(it)),
    );
    let callee =
        step.callee.as_deref().unwrap_or(if place.subject.is_empty() { "constructor" } else { &place.subject });
    let outcome = match original.kind {
        ValueKind::Throws => format!("Throws{}", simple_name(&original.text)),
        ValueKind::Object => "IsNotNull".to_owned(),
        ValueKind::Constant => format!("Is{}", word(&simple_name(&original.text).to_lowercase())),
        _ => format!("Is{}", word(&original.text)),
    };
    let inputs = variation
        .inputs
        .iter()
        .filter(|(number, _)| scenario.steps[..=place.step].iter().any(|it| it.has_input(number)));
    let inputs = Vec::from_iter(inputs.map(|(_, value)| word(value.as_deref().unwrap_or("null"))));
    let condition = if inputs.is_empty() { String::new() } else { format!("For{}", inputs.join("And")) };
    let name = match (&getters[..], &step.callee) {
        ([], _) => format!("{}{outcome}{condition}", word(callee)),
        (_, Some(callee)) if !place.subject.is_empty() => {
            format!("{}{outcome}After{}{condition}", word(&getters.join(" ")), word(callee))
        }
        _ => format!("{}{}{outcome}{condition}", word(callee), word(&getters.join(" "))),
    };
    if scenario.host.name.starts_with("test") { format!("test{name}") } else { name[..1].to_lowercase() + &name[1..] }
}

/// A text as a part of a name, starting with a capital.
fn word(text: &str) -> String {
    const LONGEST: usize = 28;
    let sign = if text.parse::<f64>().is_ok_and(|number| number < 0.0) { "Minus" } else { "" };
    let parts = text.trim_end_matches(".0").split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    match String::from_iter(parts.map(|part| part[..1].to_uppercase() + &part[1..])) {
        _ if text.is_empty() => "Empty".to_owned(),
        word if word.is_empty() => if text.trim().is_empty() { "Blank" } else { "Symbols" }.to_owned(),
        word if word.len() > LONGEST => "LongText".to_owned(),
        word => format!("{sign}{word}"),
    }
}

/// The text of `source` with these tests and their imports.
pub(crate) fn with_additions(source: &SourceFile, additions: &[&Addition]) -> String {
    let (text, end) = (source.text(), line_end(source));
    let mut insertions = Vec::from_iter(additions.iter().map(|it| (it.at as usize, it.method.clone())));
    let starts = text.match_indices("import ").map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with('\n'));
    let present = Vec::from_iter(starts.filter_map(|at| Some((at, text[at + "import ".len()..].split_once(';')?.0))));
    for import in BTreeSet::from_iter(additions.iter().flat_map(|it| &it.imports)) {
        let alike = Vec::from_iter(
            present.iter().filter(|(_, other)| other.starts_with("static ") == import.starts_with("static ")),
        );
        let after =
            |&(at, other): &(usize, &str)| (at + "import ;".len() + other.len(), format!("{end}import {import};"));
        let package = text.find("package ").and_then(|at| Some(at + text[at..].find(';')? + 1));
        insertions.push(
            match (alike.iter().rfind(|(_, other)| **other < **import), alike.first(), present.last(), package) {
                (Some(&before), ..) => after(before),
                (_, Some((at, _)), ..) => (*at, format!("import {import};{end}")),
                (_, _, Some(last), _) => after(last),
                (.., Some(at)) => (at, format!("{end}import {import};")),
                _ => (0, format!("import {import};{end}")),
            },
        );
    }
    insertions.sort_by_key(|&(at, _)| at);
    insertions.into_iter().rev().fold(text.to_owned(), |mut text, (at, new)| {
        text.insert_str(at, &new);
        text
    })
}
