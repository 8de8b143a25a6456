//! Watches the mutated expression in the tests that reach it: does the mutant ever give another value?

use std::collections::{BTreeMap, BTreeSet};

use super::rig::{Code, Rig};
use super::target::Target;
use crate::Result;
use crate::execute::{Isolation, Job};
use crate::java::{Declarations, Field, FileTypes, Kind, Node, Tree, TypeIndex};
use crate::jvm::{Outcome, Switch, Variation};
use crate::weave::Placement;

/// How many variables, and how many values of each, the evidence names.
const VARIABLES: usize = 3;
const VALUES: usize = 5;

pub(super) struct Infection {
    pub differs: bool,
    /// Such as "`quantity` was 1, 2 and 5", or nothing.
    pub values: String,
}

/// Code for the place of the mutant that compares it with the original, if both can be evaluated without an effect.
pub(super) fn comparison(job: &Job<'_>) -> Option<String> {
    let tree = Tree::parse(job.source).ok()?;
    let root = tree.root(job.source);
    let node = Some(root.covering(job.span)).filter(|node| node.span() == job.span && node.is_expression())?;
    let mutated = job.source.with_text(job.source.spliced(job.span, job.replacement));
    let other = Tree::parse(&mutated).ok()?;
    let span = crate::java::Span { end: job.span.start + job.replacement.len() as u32, ..job.span };
    let is_read = node.role() != Some(Field::Left) || node.parent()?.kind() != Kind::AssignmentExpression;
    (is_read && has_no_effect(node) && has_no_effect(other.root(&mutated).covering(span))).then_some(())?;

    let index = TypeIndex::new(vec![Declarations::of(root)]);
    let types = FileTypes::new(&index, root);
    let is_variable =
        |it: &Node<'_>| it.kind() == Kind::Identifier && types.declaration(*it).is_some() && !types.is_constant(*it);
    let names = BTreeSet::from_iter(
        node.descendants().filter(is_variable).filter(|it| it.role() != Some(Field::Field)).map(Node::text),
    );
    let operands = String::from_iter(names.into_iter().take(VARIABLES).map(|name| format!(", \"{name}\", {name}")));
    Some(format!("mutility.runner.Observer.compare({}, {}{operands})", node.text(), job.replacement))
}

fn has_no_effect(expression: Node<'_>) -> bool {
    const READING: [&str; 13] = [
        "size",
        "length",
        "isEmpty",
        "equals",
        "contains",
        "containsKey",
        "charAt",
        "startsWith",
        "endsWith",
        "indexOf",
        "abs",
        "min",
        "max",
    ];
    expression.descendants().all(|node| match node.kind() {
        Kind::MethodInvocation => node.field(Field::Name).is_some_and(|name| READING.contains(&name.text())),
        Kind::InstanceofExpression => node.field(Field::Name).or(node.field(Field::Pattern)).is_none(),
        kind => !matches!(
            kind,
            Kind::ObjectCreationExpression
                | Kind::AssignmentExpression
                | Kind::UpdateExpression
                | Kind::SwitchExpression
                | Kind::LambdaExpression
        ),
    })
}

/// `job` is the position in the session of the target's [`comparison`]. Gives nothing unless all its tests could be watched.
pub(super) fn watch(rig: &mut Rig<'_, '_>, target: &Target<'_>, job: usize) -> Result<Option<Infection>> {
    let (session, mut values) = (rig.session, BTreeMap::<String, Vec<String>>::new());
    let Some(Placement::Switched(site)) = session.build().placement(job) else { return Ok(None) };
    let mut by_class = BTreeMap::<_, Vec<&str>>::new();
    for name in &target.covered_by {
        let found =
            session.placed_tests().find(|(test, _, isolation)| test.name == *name && *isolation <= Isolation::Fresh);
        let Some((test, suite, _)) = found else { return Ok(None) };
        by_class.entry((suite, &*test.class)).or_default().extend(name.contains('#').then_some(name));
    }
    for (class, tests) in by_class {
        let code = Code { overlays: session.build().woven(class.0).to_vec(), switch: Some(Switch { job, site }) };
        rig.unload();
        let report = rig.run(class, &tests, Isolation::Fresh, &code, Some(&Variation::default()))?;
        if report.worst() != Outcome::Passed {
            return Ok(None);
        }
        for (name, value) in report.as_one().operands {
            values.entry(name).or_default().push(session.redact(&value));
        }
    }
    let Some(outcomes) = values.remove("") else { return Ok(None) };
    let values =
        Vec::from_iter(values.into_iter().map(|(name, all)| format!("`{name}` was {}", listed(all)))).join("; ");
    Ok(Some(Infection { differs: outcomes.iter().any(|it| it == "differs"), values }))
}

fn listed(mut values: Vec<String>) -> String {
    let number = |text: &String| text.parse().unwrap_or(f64::MAX);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
    values.dedup();
    match &values[..] {
        [] | [_] => values.concat(),
        [first @ .., last] if values.len() <= VALUES => format!("{} and {last}", first.join(", ")),
        [.., last] => format!("{}, … {last}", values[..VALUES - 1].join(", ")),
    }
}
