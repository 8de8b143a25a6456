//! Writes a difference as a test.

use std::collections::BTreeSet;

use super::addition::Addition;
use super::experiment::Difference;
use super::imports;
use super::name::name;
use super::scenario::{Role, Scenario};
use super::style::Style;
use super::target::package;
use crate::jvm::{Place, ValueKind};

/// What a test has besides the least that it could do with.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// It declares any exception, if it makes calls that its host does not.
    may_throw: bool,
    /// It keeps the calls whose results it does not need.
    keeps_calls: bool,
    /// It has the assertions that need more text, and compile where the usual ones do not.
    is_explicit: bool,
}

impl Manner {
    /// The plainest comes first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [0, 1, 3, 5, 7].into_iter().map(|bits| Self {
            may_throw: bits & 1 > 0,
            keeps_calls: bits & 2 > 0,
            is_explicit: bits & 4 > 0,
        })
    }
}

/// The test for a difference that a mutant of `method` makes. `unique` turns a name into one that its file does not have yet.
pub(super) fn write(
    scenario: &Scenario<'_>,
    difference: &Difference,
    method: &str,
    Manner { may_throw, keeps_calls, is_explicit }: Manner,
    unique: impl Fn(String) -> String,
) -> Option<Addition> {
    let Difference { variation, place: Place { step: last, subject, path }, original, .. } = difference;
    let (host, steps, path) = (&scenario.host, &scenario.steps, path.trim_end_matches(Place::MESSAGE));
    let (actual, set_up, mut needed) = match subject.is_empty() {
        true => (scenario.expression(*last, variation)? + path, 0..*last, steps[*last].names.clone()),
        false => (format!("{subject}{path}"), 0..last + 1, BTreeSet::from([subject.clone()])),
    };
    needed.extend((original.kind == ValueKind::Same).then(|| original.text.clone()));
    let mut style = Style::new(host.source, host.origin, &host.class, is_explicit);
    let mut lines = match original.kind {
        ValueKind::Calls => vec![style.verification(subject, path, &original.text)],
        _ => style.assertion(&actual, original)?,
    };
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
    let may_throw = may_throw && (is_made_up && scenario.may_throw || original.kind == ValueKind::Calls);
    let name = unique(name(scenario, difference, &kept, method));
    let method = host.neighbour(&name, if may_throw { " throws Exception" } else { &host.throws }, &lines);
    let offered = [style.imports.clone(), scenario.imports.clone()].concat();
    let mut imports = imports::needed(&offered, &method, host.source, package(&host.class));
    imports.retain(|import| is_explicit || !import.ends_with('*'));
    Some(Addition { name: format!("{}#{name}", host.class), at: host.span.end, method, imports })
}

fn split(texts: &[String]) -> Vec<String> {
    texts.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
}
