//! Stretches of code that are not worth mutating: generated code, constant fields, arid code and idle labels.

use super::telemetry::{imports_metrics, is_logging, is_metric, mark_feeders};
use crate::java::written::{is_annotation, name_parts};
use crate::java::{ClassId, Field, FileTypes, Kind, Node, Type};
use crate::mutate::Filter;
use crate::mutate::shape::{arguments, first_child, has_statements, is_default, labels, last_name, name};

/// Classes whose constructor takes a capacity as its only `int`.
const SIZED: &[&str] = &[
    "ArrayList",
    "ArrayDeque",
    "Vector",
    "HashMap",
    "LinkedHashMap",
    "IdentityHashMap",
    "WeakHashMap",
    "Hashtable",
    "ConcurrentHashMap",
    "HashSet",
    "LinkedHashSet",
    "PriorityQueue",
    "StringBuilder",
    "StringBuffer",
    "StringWriter",
    "CharArrayWriter",
    "ByteArrayOutputStream",
];

const CAPACITY_CALLS: &[&str] = &["ensureCapacity", "trimToSize"];

/// Checks whose arguments after the first make up a message.
const CHECKS: &[&str] = &["requireNonNull", "checkArgument", "checkState", "checkNotNull"];

/// For each node, the filters that cover it, one bit each.
pub(in crate::mutate) struct Regions(Vec<u16>);

impl Regions {
    pub(crate) fn new(root: Node, types: &FileTypes) -> Self {
        let (mut bits, has_metrics) = (vec![0; root.descendants().len()], imports_metrics(root));
        bits[0] = u16::from(has_generated_header(root)) << Filter::Generated as u16;
        for node in root.descendants().filter(|node| node.kind() != Kind::Token) {
            let Some(parent) = node.parent() else { continue };
            let own = starts_at(node, parent, types, has_metrics).map_or(0, |filter| 1 << filter as u16);
            bits[node.id().index()] |= bits[parent.id().index()] | own;
            if node.kind() == Kind::SwitchBlock {
                idle_labels(node).for_each(|label| bits[label.id().index()] = 1 << Filter::Equivalent as u16);
            }
        }
        let feeds = [Filter::Logging, Filter::Metrics].iter().fold(0, |mask, filter| mask | 1 << *filter as u16);
        if bits.iter().any(|bits| bits & feeds != 0) {
            mark_feeders(root, types, &mut bits, feeds);
        }
        Self(bits)
    }

    pub(crate) fn holds(&self, node: Node, filter: Filter) -> bool {
        self.0[node.id().index()] & (1 << filter as u16) != 0
    }
}

fn starts_at(node: Node, parent: Node, types: &FileTypes, has_metrics: bool) -> Option<Filter> {
    use Kind::*;
    let call = if node.kind() == ExpressionStatement { first_child(node)? } else { node };
    match node.kind() {
        _ if first_child(node).is_some_and(|first| first.kind() == Modifiers && is_marked_generated(first)) => {
            Some(Filter::Generated)
        }
        VariableDeclarator if parent.kind() != LocalVariableDeclaration && types.is_constant(node) => {
            Some(Filter::ConstantField)
        }
        AssertStatement => Some(Filter::Assertion),
        _ if is_logging(call, types) => Some(Filter::Logging),
        _ if has_metrics && is_metric(call) => Some(Filter::Metrics),
        _ if is_capacity_call(call, types) => Some(Filter::Capacity),
        _ if parent.kind() == ArgumentList => argument(node, parent.parent()?, types),
        _ => None,
    }
}

/// The labels of a switch that only lead on to `default`.
fn idle_labels(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut arms: Vec<Node> = block.named_children().collect();
    arms.truncate(arms.iter().position(|arm| labels(*arm).any(is_default)).map_or(0, |default| default + 1));
    let default = arms.pop();
    arms.into_iter().rev().take_while(|arm| !has_statements(*arm)).chain(default).flat_map(labels)
}

fn has_generated_header(root: Node) -> bool {
    let first_type =
        root.named_children().find(|node| !matches!(node.kind(), Kind::PackageDeclaration | Kind::ImportDeclaration));
    let text = root.source().text();
    let header = text[..first_type.map_or(0, |node| node.span().start as usize)].to_ascii_lowercase();
    let forbids_edits =
        ["do not edit", "do not modify", "don't edit", "will be lost"].iter().any(|words| header.contains(words));
    let is_tagged = header.split_whitespace().any(|word| word == "@generated");
    is_tagged
        || header.contains("generated") && forbids_edits
        || header.contains("generated from") && header.contains("by antlr")
}

fn is_marked_generated(modifiers: Node) -> bool {
    let annotations = modifiers.children().filter(|modifier| is_annotation(*modifier));
    annotations
        .filter_map(|annotation| name_parts(annotation.field(Field::Name)?).last())
        .any(|name| name == "Generated")
}

/// Only the JDK's: a project's own `ensureCapacity` is what makes room in its array.
fn is_capacity_call(call: Node, types: &FileTypes) -> bool {
    const GROWING: [ClassId; 3] = [
        ClassId::of("java.util.ArrayList"),
        ClassId::of("java.lang.StringBuilder"),
        ClassId::of("java.lang.StringBuffer"),
    ];
    call.kind() == Kind::MethodInvocation
        && CAPACITY_CALLS.contains(&name(call))
        && call
            .field(Field::Object)
            .and_then(|receiver| types.type_of(receiver).erasure())
            .is_some_and(|id| GROWING.contains(&id))
}

fn argument(node: Node, call: Node, types: &FileTypes) -> Option<Filter> {
    let ty = types.type_of(node);
    let is_first = arguments(call).next() == Some(node);
    if call.kind() == Kind::MethodInvocation {
        let is_check = CHECKS.contains(&name(call))
            || call.field(Field::Object).is_some_and(|class| last_name(class) == "Validate");
        // All that follows the message's format only fills it in.
        let mut up_to_here = arguments(call).take_while(|other| other.id() <= node.id()).skip(1).take(4);
        return (is_check
            && up_to_here.any(|other| types.type_of(other).is_string() || other.kind() == Kind::LambdaExpression))
        .then_some(Filter::ExceptionMessage);
    }
    let class = call.field(Field::Type).and_then(|written| name_parts(written).last()).unwrap_or_default();
    if is_first && *ty == Type::INT && SIZED.contains(&class) {
        return Some(Filter::Capacity);
    }
    let is_throwable = |id| types.is_subclass(id, const { ClassId::of("java.lang.Throwable") }) == Some(true);
    let is_exception = || {
        class.ends_with("Exception")
            || class.ends_with("Error")
            || types.type_of(call).erasure().is_some_and(is_throwable)
    };
    (ty.is_string() && is_exception()).then_some(Filter::ExceptionMessage)
}
