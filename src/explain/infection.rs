//! Watches the mutated expression in the tests that reach it: does the mutant ever give another value?

use std::collections::BTreeMap;

use tempfile::TempDir;

use super::cause::quoted;
use super::rig::{Code, Rig};
use super::target::Target;
use crate::Result;
use crate::execute::{Isolation, Job};
use crate::java::{Field, Kind, Node, Span, Tree};
use crate::jvm::{Compared, Outcome, Variation};

const COMPARISON: &str = "mutility.runner.Comparison";
/// How many values of an operand the evidence names.
const VALUES: usize = 5;
/// Watching ends once the value has differed in so many tests.
const ENOUGH: usize = 6;
/// Methods that only read, and the starts of the names of those that usually do.
const READING: [&str; 16] = [
    "size",
    "length",
    "equals",
    "equalsIgnoreCase",
    "contains",
    "containsKey",
    "charAt",
    "startsWith",
    "endsWith",
    "indexOf",
    "lastIndexOf",
    "abs",
    "min",
    "max",
    "compareTo",
    "signum",
];
const ASKING: [&str; 3] = ["get", "is", "has"];
/// Also these can be called twice, though they may cost more than a read.
const COMPUTING: [&str; 14] = [
    "to",
    "as",
    "valueOf",
    "parse",
    "trim",
    "substring",
    "matches",
    "compare",
    "format",
    "replace",
    "split",
    "strip",
    "of",
    "find",
];

/// The mutant, compiled so that it also evaluates the original and reports how the two compare.
pub(super) struct Watched {
    pub classes: TempDir,
    /// Whether evaluating the original has no effect, so that these classes behave as the mutant does.
    pub is_faithful: bool,
    /// The literal that the mutated comparison compares with.
    bound: Option<String>,
}

/// How the mutant compared in the tests that were watched.
#[derive(Default)]
pub(super) struct Infection {
    pub tests: BTreeMap<String, Compared>,
    /// Whether those are all the tests that reach it.
    pub is_complete: bool,
    /// Such as "`quantity` was 1, 2 and 5, never 0", or nothing.
    pub values: String,
}

impl Infection {
    pub(super) fn infected(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().filter(|(_, it)| it.differs).map(|(name, _)| &**name)
    }

    /// The tests to start from: those in which the value differs, or else the few that came nearest to a boundary.
    pub(super) fn promising(&self) -> Vec<&str> {
        let nearest = self.tests.values().filter_map(|it| Some(it.distance?.unsigned_abs())).min();
        let near =
            self.tests.iter().filter(|(_, it)| nearest.is_some() && it.distance.map(i64::unsigned_abs) == nearest);
        let infected = Vec::from_iter(self.infected());
        if infected.is_empty() { near.map(|(name, _)| &**name).collect() } else { infected }
    }
}

impl Watched {
    /// Gives nothing unless the original and the mutant can both be evaluated. `job` is the target's number in the session.
    pub(super) fn compile(rig: &Rig<'_, '_>, target: &Target<'_>, job: usize) -> Result<Option<Self>> {
        let Some((span, text, is_faithful, bound)) = comparison(&target.job) else { return Ok(None) };
        let classes =
            rig.session.build().compile_counted(job, &Job { span, replacement: &text, ..target.job }, rig.stop)?;
        Ok(classes.ok().map(|classes| Self { classes, is_faithful, bound }))
    }

    /// Runs the target's tests, the nearest first.
    pub(super) fn watch(&self, rig: &mut Rig<'_, '_>, target: &Target<'_>) -> Result<Infection> {
        let (session, mut infection) = (rig.session, Infection { is_complete: true, ..Infection::default() });
        let mut classes = Vec::<(_, Vec<&str>)>::new();
        let mut tests =
            Vec::from_iter(session.placed_tests().filter(|(test, ..)| target.covered_by.contains(&&*test.name)));
        tests.sort_by_cached_key(|(test, ..)| {
            (target.distance(&test.name).0, session.cold_time(&test.class), &test.class)
        });
        for (test, suite, isolation) in tests {
            infection.is_complete &= isolation <= Isolation::Fresh;
            let name = test.name.contains('#').then_some(&*test.name);
            match classes.last_mut() {
                _ if isolation > Isolation::Fresh => {}
                Some((class, names)) if *class == (suite, &*test.class) => names.extend(name),
                _ => classes.push(((suite, &*test.class), Vec::from_iter(name))),
            }
        }
        rig.unload();
        for (class, tests) in classes {
            if infection.infected().count() >= ENOUGH {
                infection.is_complete = false;
                break;
            }
            let overlays = [&[self.classes.path().to_owned()], session.build().woven(class.0)].concat();
            let mut report = rig.run(
                class,
                &tests,
                Isolation::Fresh,
                &Code { overlays, switch: None },
                Some(&Variation::default()),
            )?;
            infection.is_complete &= report.worst() == Outcome::Passed;
            for (name, mut segment) in
                std::mem::take(&mut report.tests).into_iter().filter(|it| it.1.outcome == Outcome::Passed)
            {
                segment.compared.add(report.outside.compared.clone());
                infection.tests.insert(name, segment.compared);
            }
        }
        let mut all = Compared::default();
        infection.tests.values().for_each(|own| all.add(own.clone()));
        infection.is_complete &= all.was_reached && !all.was_cut;
        let operands = all
            .operands
            .iter()
            .filter(|(text, values)| !values.iter().all(|value| text.ends_with(&format!(".{value}")) || *text == value))
            .map(|(text, values)| {
                format!("{} was {}", quoted(text), listed(values.iter().map(|value| session.redact(value)).collect()))
            });
        infection.values = Vec::from_iter(operands).join("; ");
        if let Some(bound) =
            self.bound.as_ref().filter(|_| all.operands.len() == 1 && all.distance.is_some_and(|it| it != 0))
        {
            infection.values += &format!(", never {}", written(bound));
        }
        Ok(infection)
    }
}

/// A change that has the mutant compared with the original: its span and text, whether it is faithful, and the bound.
///
/// What is compared is the largest expression around the mutant that only reads, since a difference that ends inside it is none.
fn comparison(job: &Job<'_>) -> Option<(Span, String, bool, Option<String>)> {
    let tree = Tree::parse(job.source).ok()?;
    let mutated = tree.root(job.source).covering(job.span);
    if matches!(job.replacement.trim(), "" | ";" | "{}") && mutated.kind() == Kind::ExpressionStatement {
        let assignment = mutated
            .named_children()
            .next()
            .filter(|it| it.field(Field::Operator).is_some_and(|it| it.text() == "="))?;
        let (left, right) = (assignment.field(Field::Left)?, assignment.field(Field::Right)?);
        let text = format!(
            "{0} = {COMPARISON}.compare({COMPARISON}.enter(), {0}, (Object) ({1}));",
            left.text(),
            operand(right, 0)
        );
        return (effect(left).max(effect(right)) < Effect::Any)
            .then(|| (job.span, text, effect(right) == Effect::None, None));
    }
    let is_value = |it: &Node<'_>| {
        let is_written = it.role() == Some(Field::Left)
            && it.parent().is_some_and(|above| above.kind() == Kind::AssignmentExpression);
        it.is_expression() && !is_written && it.parent().is_some_and(|above| above.kind() != Kind::ExpressionStatement)
    };
    let around = mutated.ancestors().filter(|it| it.kind() != Kind::ArgumentList);
    let around = around.take_while(|it| is_value(it) && effect(*it) == Effect::None);
    let whole =
        around.filter(|it| it.kind() != Kind::ParenthesizedExpression).last().or(Some(mutated).filter(is_value))?;
    let changed = job.source.with_text(job.source.spliced(job.span, job.replacement));
    let span =
        Span { end: whole.span().end + job.replacement.len() as u32 - job.span.range().len() as u32, ..whole.span() };
    let other = Tree::parse(&changed).ok()?;
    let effects = effect(whole).max(effect(other.root(&changed).covering(span)));
    // The original's effects would come on top of the mutant's, unless that has none.
    (effects < Effect::Any || effect(other.root(&changed).covering(span)) == Effect::None).then_some(())?;

    let is_arithmetic = |it: &Node<'_>| {
        it.field(Field::Operator).is_some_and(|it| !["&&", "||"].contains(&it.text()))
            && it.kind() == Kind::BinaryExpression
    };
    let is_comparison = |it: &Node<'_>| {
        is_arithmetic(it)
            && it.field(Field::Operator).is_some_and(|it| ["<", "<=", ">", ">=", "==", "!="].contains(&it.text()))
    };
    let upwards = || std::iter::once(mutated).chain(mutated.ancestors()).take_while(|it| whole.contains(*it));
    let binary = upwards()
        .find(is_comparison)
        .or_else(|| upwards().take(2).find(is_arithmetic))
        .or(Some(mutated).filter(|it| it.kind() == Kind::BinaryExpression));
    let sides = binary.and_then(|it| Some([it.field(Field::Left)?, it.field(Field::Right)?]));
    let wrapped = match sides {
        Some(sides) => Vec::from_iter(sides.into_iter().zip(if binary.as_ref().is_some_and(is_comparison) {
            [1, 2]
        } else {
            [0, 0]
        })),
        None => Vec::from_iter([(mutated, 0)].into_iter().filter(|_| mutated.is_expression())),
    };
    let mut original = whole.text().to_owned();
    for (node, side) in wrapped.into_iter().rev() {
        let start = (node.span().start - whole.span().start) as usize;
        original.replace_range(start..start + node.text().len(), &operand(node, side));
    }
    let bound = sides
        .filter(|_| binary.as_ref().is_some_and(is_comparison))
        .and_then(|it| it.into_iter().find(|side| side.kind().is_literal()));
    let text =
        format!("{COMPARISON}.compare({COMPARISON}.enter(), {}, (Object) ({original}))", &changed.text()[span.range()]);
    Some((whole.span(), text, effect(whole) == Effect::None, bound.map(|it| it.text().to_owned())))
}

/// An operand that reports its value. `side` is as in `Comparison.java`.
fn operand(node: Node<'_>, side: u8) -> String {
    let name = super::literal::quoted(&Vec::from_iter(node.text().split_whitespace()).join(" "), '"');
    match node.kind() {
        Kind::NullLiteral => node.text().to_owned(),
        kind => {
            format!("{COMPARISON}.operand({side}, {}, {})", if kind.is_literal() { "null" } else { &name }, node.text())
        }
    }
}

/// What evaluating an expression may do, as far as its text tells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    None,
    /// Nothing that a second evaluation would show.
    Repeatable,
    Any,
}

pub(super) fn effect(expression: Node<'_>) -> Effect {
    let own = |node: Node<'_>| {
        let name = node.field(Field::Name).map_or("", Node::text);
        let starts = |start: &&str| {
            name.strip_prefix(start)
                .is_some_and(|rest| !rest.starts_with(char::is_lowercase) && !rest.starts_with("And"))
        };
        match node.kind() {
            Kind::MethodInvocation if READING.contains(&name) || ASKING.iter().any(starts) && name != "get" => {
                Effect::None
            }
            Kind::MethodInvocation if name == "get" || COMPUTING.iter().any(starts) => Effect::Repeatable,
            Kind::InstanceofExpression if node.field(Field::Name).or(node.field(Field::Pattern)).is_none() => {
                Effect::None
            }
            Kind::MethodInvocation
            | Kind::InstanceofExpression
            | Kind::ObjectCreationExpression
            | Kind::ArrayCreationExpression => Effect::Any,
            Kind::AssignmentExpression
            | Kind::UpdateExpression
            | Kind::SwitchExpression
            | Kind::LambdaExpression
            | Kind::MethodReference => Effect::Any,
            _ if node.is_statement() => Effect::Any,
            _ => Effect::None,
        }
    };
    expression.descendants().map(own).max().unwrap_or(Effect::None)
}

/// A value in a sentence. Anything but a number or a truth value is the user's text.
fn written(value: &str) -> String {
    if value.parse::<i64>().is_ok() || ["true", "false", "null"].contains(&value) {
        value.to_owned()
    } else {
        quoted(value)
    }
}

fn listed(mut values: Vec<String>) -> String {
    let number = |text: &String| text.parse().unwrap_or(f64::MAX);
    values.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
    values.dedup();
    match &Vec::from_iter(values.iter().map(|value| written(value)))[..] {
        all @ ([] | [_]) => all.concat(),
        [first @ .., last] if values.len() <= VALUES => format!("{} and {last}", first.join(", ")),
        all @ [.., last] => format!("{}, … {last}", all[..VALUES - 1].join(", ")),
    }
}
