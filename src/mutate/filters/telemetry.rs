//! Calls that only write to a log or record a metric, and the code that only feeds them.

use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::java::{Field, FileTypes, Kind, Node, NodeId, Type};
use crate::mutate::shape::{Binary, arguments, first_child, has_parent, last_name, name, statements};

const LOG_LEVELS: &[&str] = &[
    "trace", "debug", "info", "warn", "warning", "error", "fatal", "severe", "config", "fine", "finer", "finest",
    "log", "logp", "entering", "exiting", "throwing", "tracef", "debugf", "infof", "warnf", "errorf",
];

const METRIC_LIBRARIES: [&str; 5] =
    ["io.micrometer.", "com.codahale.metrics.", "io.prometheus.", "io.opentelemetry.", "microprofile.metrics."];
const RECORDING: [&str; 9] = ["increment", "inc", "dec", "mark", "record", "update", "observe", "add", "set"];
const METERS: [&str; 6] = ["counter", "timer", "meter", "histogram", "summary", "gauge"];
/// Methods that change nothing, besides those that start with `get`, `is` or `to`.
const READING: [&str; 14] = [
    "nanoTime",
    "currentTimeMillis",
    "now",
    "between",
    "elapsed",
    "size",
    "length",
    "name",
    "format",
    "formatted",
    "join",
    "valueOf",
    "min",
    "max",
];
/// A fluent logger puts at most so many calls between itself and `log`.
const MOST_STEPS: usize = 16;

/// A call that writes to a log, or asks whether a log is on.
pub(super) fn is_logging(call: Node, types: &FileTypes) -> bool {
    if call.kind() != Kind::MethodInvocation {
        return false;
    }
    let method = name(call);
    let is_query = method == "isLoggable" || method.starts_with("is") && method.ends_with("Enabled");
    if !is_query && !LOG_LEVELS.contains(&method) {
        return method == "printStackTrace" && arguments(call).next().is_none();
    }
    let is_logger = |word: &str| {
        let word = word.trim_start_matches('_');
        word.eq_ignore_ascii_case("log")
            || word.eq_ignore_ascii_case("logger")
            || ["Log", "Logger", "_LOG", "_LOGGER"].iter().any(|end| word.ends_with(end))
    };
    // A logarithm has a result.
    (is_query || matches!(types.type_of(call), Type::Void | Type::Unknown)) && receivers(call).any(is_logger)
}

/// The names of what a call is made on, from the nearest.
fn receivers(call: Node<'_>) -> impl Iterator<Item = &str> {
    let all = successors(call.field(Field::Object), |receiver| receiver.field(Field::Object)).take(MOST_STEPS);
    all.map(|receiver| if receiver.kind() == Kind::MethodInvocation { name(receiver) } else { last_name(receiver) })
}

pub(super) fn imports_metrics(root: Node) -> bool {
    let mut imports = root.children().filter(|node| node.kind() == Kind::ImportDeclaration);
    imports.any(|import| METRIC_LIBRARIES.iter().any(|library| import.text().contains(library)))
}

/// A statement such as `requestCounter.increment();`. One that is given a function runs it, and does not count.
pub(super) fn is_metric(call: Node) -> bool {
    let is_meter = |word: &str| METERS.iter().any(|meter| word.to_ascii_lowercase().ends_with(meter));
    let is_amount = |argument: Node| argument.descendants().all(is_inert);
    call.kind() == Kind::MethodInvocation
        && has_parent(call, Kind::ExpressionStatement)
        && RECORDING.contains(&name(call))
        && receivers(call).any(is_meter)
        && arguments(call).all(is_amount)
}

/// Whether a part of an expression can do nothing but give a value.
fn is_inert(node: Node) -> bool {
    use Kind::*;
    let reads = |start: &&str| name(node).strip_prefix(start).is_some_and(|it| it.starts_with(char::is_uppercase));
    match node.kind() {
        MethodInvocation if name(node).starts_with("getAnd") => false,
        MethodInvocation => READING.contains(&name(node)) || ["get", "is", "to"].iter().any(reads),
        kind => !matches!(
            kind,
            AssignmentExpression
                | UpdateExpression
                | ObjectCreationExpression
                | LambdaExpression
                | MethodReference
                | SwitchExpression
        ),
    }
}

/// `bits` has the filters of each node. Those in `mask` are passed on to the locals that are read only where they hold, and
/// to the branches and for-each loops that hold nothing else.
pub(super) fn mark_feeders(root: Node, types: &FileTypes, bits: &mut [u16], mask: u16) {
    let mut uses: FxHashMap<NodeId, Vec<Node>> = FxHashMap::default();
    // A declaration is met after its uses, and a statement after its parts.
    for node in root.descendants().rev() {
        let all_marked = |mut nodes: &mut dyn Iterator<Item = Node>| {
            Iterator::try_fold(&mut nodes, 0, |all, node| {
                Some(bits[node.id().index()] & mask).filter(|&own| own != 0).map(|own| all | own)
            })
        };
        let (found, marked) = match node.kind() {
            Kind::Identifier if types.is_local(node) => {
                types.declaration(node).into_iter().for_each(|id| uses.entry(id).or_default().push(node));
                continue;
            }
            Kind::VariableDeclarator if has_parent(node, Kind::LocalVariableDeclaration) => {
                let own = uses.remove(&node.id()).unwrap_or_default();
                let mut reads = own.iter().copied().filter(|it| update_of(*it).is_none());
                let is_alone = node.parent().filter(|list| list.fields(Field::Declarator).count() == 1);
                let updates = own.iter().filter_map(|it| update_of(*it)).chain([is_alone.unwrap_or(node)]);
                (all_marked(&mut reads).filter(|_| node.descendants().all(is_inert)), Vec::from_iter(updates))
            }
            Kind::IfStatement | Kind::EnhancedForStatement => {
                let bodies = [Field::Consequence, Field::Alternative, Field::Body].map(|field| node.field(field));
                let assigns = |it: Node| matches!(it.kind(), Kind::AssignmentExpression | Kind::UpdateExpression);
                let has_other_job = node.field(Field::Condition).is_some_and(|it| it.descendants().any(assigns))
                    || node.field(Field::Value).is_some_and(|it| !it.descendants().all(is_inert));
                (
                    all_marked(&mut bodies.into_iter().flatten().flat_map(statements)).filter(|_| !has_other_job),
                    vec![node],
                )
            }
            _ => continue,
        };
        for part in marked.into_iter().filter(|_| found.is_some_and(|found| found != 0)).flat_map(Node::descendants) {
            bits[part.id().index()] |= found.unwrap_or_default();
        }
    }
}

/// The statement that does nothing but give this variable a new value.
fn update_of(variable: Node<'_>) -> Option<Node<'_>> {
    let update = variable.parent().filter(|it| first_child(*it) == Some(variable))?;
    let is_plain = match update.kind() {
        Kind::AssignmentExpression => Binary::of(update)?.right.descendants().all(is_inert),
        kind => kind == Kind::UpdateExpression,
    };
    update.parent().filter(|statement| is_plain && statement.kind() == Kind::ExpressionStatement)
}
