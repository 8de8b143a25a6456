//! Writes differences as a test.

use std::collections::BTreeSet;

use super::addition::Addition;
use super::experiment::Difference;
use super::imports;
use super::name::name;
use super::scenario::{Role, Scenario};
use super::style::Style;
use super::target::package;
use crate::jvm::{Place, ValueKind};
use crate::project::words;

/// What a test has besides the least that it could do with.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// It declares any exception, if it makes calls that its host does not.
    may_throw: bool,
    /// It keeps the calls whose results it does not need.
    keeps_calls: bool,
    /// It has the assertions that need more text, and compile where the usual ones do not.
    is_explicit: bool,
    /// It suppresses the warnings that its host does.
    suppresses: bool,
}

impl Manner {
    /// The plainest comes first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [0, 1, 9, 3, 5, 7, 15].into_iter().map(|bits| Self {
            may_throw: bits & 1 > 0,
            keeps_calls: bits & 2 > 0,
            is_explicit: bits & 4 > 0,
            suppresses: bits & 8 > 0,
        })
    }
}

/// The test for `differences` that mutants of `method` make. They are all after one step, and the first gives the variation.
pub(super) fn write(
    scenario: &Scenario<'_>,
    differences: &[Difference],
    method: &str,
    Manner { may_throw, keeps_calls, is_explicit, suppresses }: Manner,
) -> Option<Addition> {
    let Difference { variation, place: Place { step: last, subject, .. }, .. } = differences.first()?;
    let (host, steps) = (&scenario.host, &scenario.steps);
    let (actual, set_up, mut needed) = match subject.is_empty() {
        true => (scenario.expression(*last, variation)?, 0..*last, steps[*last].names.clone()),
        false => (subject.clone(), 0..last + 1, BTreeSet::from([subject.clone()])),
    };
    let (mut style, mut lines) = (Style::new(host.source, host.origin, &host.class, is_explicit), Vec::new());
    let mut expected = None;
    for Difference { place, original, .. } in differences {
        let path = &place.path;
        needed.extend((original.kind == ValueKind::Same).then(|| original.text.clone()));
        lines.extend(match original.kind {
            ValueKind::Calls => vec![style.verification(subject, path, &original.text)],
            _ if !place.getter.is_empty() => {
                style.throws(&format!("{actual}{path}"), &place.exception, Some((&place.getter, original)))
            }
            ValueKind::Throws if host.annotation.is_some() && style.expects_by_annotation() => {
                expected = Some(style.class(&original.text));
                vec![format!("{actual}{path};")]
            }
            _ => style.assertion(&format!("{actual}{path}"), original)?,
        });
    }
    let statement =
        |number: usize| scenario.written(number, variation) + if steps[number].is_expression { ";" } else { "" };
    if subject.is_empty() && variation.repeated.contains(last) {
        lines.insert(0, statement(*last));
    }
    let (mut is_made_up, mut lines) = (steps[*last].line.is_none(), split(&lines));
    let mut kept = Vec::from_iter(subject.is_empty().then(|| &steps[*last]));
    for (number, step) in set_up.map(|number| (number, &steps[number])).rev() {
        let is_unused = !step.declares.is_empty() && !step.declares.iter().any(|(name, _)| needed.contains(name));
        let times = match step.is_declaration() {
            true => usize::from(!is_unused || keeps_calls && step.callee.is_some()),
            false => {
                usize::from(step.can_stand && !variation.skipped.contains(&number))
                    * (1 + usize::from(variation.repeated.contains(&number)))
            }
        };
        if times > 0 {
            needed.extend(step.names.iter().cloned());
            is_made_up |= step.line.is_none();
            kept.insert(0, step);
            lines = match step.role {
                Role::Resource => {
                    let head = split(&[format!("try ({}) {{", statement(number).trim_end_matches(';'))]);
                    [head, lines.iter().map(|line| format!("\t{line}")).collect(), vec!["}".to_owned()]].concat()
                }
                Role::Declaration if is_unused && let Some(call) = scenario.expression(number, variation) => {
                    [split(&[call + ";"]), lines].concat()
                }
                _ => [split(&vec![statement(number); times]), lines].concat(),
            };
        }
    }
    let verifies = differences.iter().any(|it| it.original.kind == ValueKind::Calls);
    let may_throw = may_throw && (is_made_up && scenario.may_throw || verifies);
    let name = host.free_name(&name(scenario, differences, &kept, method), |_| false);
    let lines = if keeps_calls { lines } else { without_dead_values(lines) };
    let throws = if may_throw { " throws Exception" } else { &host.throws };
    let method = host.neighbour(&name, throws, expected.as_deref(), suppresses, &lines);
    let offered = [style.imports.clone(), scenario.imports.clone()].concat();
    let mut imports = imports::needed(&offered, &method, host.source, package(&host.class));
    imports.retain(|import| is_explicit || !import.ends_with('*'));
    Some(Addition { name: format!("{}#{name}", host.class), at: host.span.end, method, imports })
}

/// Moves the declaration of a variable down to its next assignment, if nothing reads it before.
fn without_dead_values(mut lines: Vec<String>) -> Vec<String> {
    let mut at = 0;
    while at < lines.len() {
        let moved = lines[at].split_once(" = ").filter(|_| lines[at].ends_with(';')).and_then(|(head, _)| {
            let (ty, name) = head.rsplit_once(' ').filter(|_| head.starts_with(char::is_alphabetic))?;
            let next = (at + 1..lines.len()).find(|&later| words(&lines[later]).any(|it| it == name))?;
            let value = lines[next].strip_prefix(name)?.strip_prefix(" = ").filter(|it| it.ends_with(';'))?;
            words(value).all(|it| it != name).then(|| (next, format!("{ty} {name} = {value}")))
        });
        match moved {
            Some((next, declaration)) => {
                lines[next] = declaration;
                lines.remove(at);
            }
            None => at += 1,
        }
    }
    lines
}

fn split(texts: &[String]) -> Vec<String> {
    texts.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
}

#[test]
fn a_value_that_is_never_read_is_left_out() {
    let tidy = |text: &str| without_dead_values(split(&[text.to_owned()])).join("\n");
    assert_eq!(tidy("Box box = a();\nf();\nbox = b();\nbox = c();\ng(box);"), "f();\nBox box = c();\ng(box);");
    for kept in ["Box box = a();\nbox = box.next();", "Box box = a();\nf(box);\nbox = b();", "int n = 1;\n\tn = 2;"] {
        assert_eq!(tidy(kept), kept);
    }
}
