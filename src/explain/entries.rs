//! The members of a class that a test calls to run a mutant, to prepare for that, and to see its effect.

use crate::java::written::{has_modifier, is_class, parameters};
use crate::java::{Field, Kind, Node};

/// How many methods are called to reach a private member, and through how many others.
const MOST_ENTRIES: usize = 3;
const MOST_CALLERS: usize = 4;

fn declared(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let body = class.field(Field::Body).into_iter().flat_map(Node::children);
    body.flat_map(|it| it.children().filter(move |_| it.kind() == Kind::EnumBodyDeclarations).chain([it]))
}

pub(super) fn callables(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declared(class).filter(|it| matches!(it.kind(), Kind::MethodDeclaration | Kind::ConstructorDeclaration))
}

pub(super) fn is_open(member: &Node<'_>) -> bool {
    !has_modifier(*member, "private")
        && !member.child(Kind::Modifiers).is_some_and(|it| it.text().contains("@Deprecated"))
}

pub(super) fn name_of(declaration: Node<'_>) -> &str {
    declaration.field(Field::Name).map_or("", Node::text)
}

/// The class in which a test starts, and the methods and constructors through which it can run a `member`.
pub(super) fn entries(member: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    let own = member.ancestors().find(|it| is_class(*it))?;
    let class = member.ancestors().find(|it| is_class(*it) && is_open(it))?;
    let mut found = match member.kind() {
        Kind::CompactConstructorDeclaration if own == class => return Some((class, vec![class])),
        Kind::StaticInitializer | Kind::Block => fields(own).filter(|it| names(member, *it)).collect(),
        _ if own != class => vec![member, own],
        _ => vec![member],
    };
    let is_entry = |it: &Node<'_>| is_open(it) && callables(class).any(|own| own == *it);
    for _ in 0..MOST_CALLERS {
        if found.iter().any(is_entry) {
            break;
        }
        found = callables(class).filter(|caller| found.iter().any(|it| names(*caller, *it))).collect();
    }
    found.retain(is_entry);
    found.sort_by_key(|it| parameters(*it).count());
    found.truncate(MOST_ENTRIES);
    Some((class, found))
}

/// Whether the code of a `member` has the name of the `other`.
fn names(member: Node<'_>, other: Node<'_>) -> bool {
    member.field(Field::Body).unwrap_or(member).tokens().any(|token| token.text() == name_of(other))
}

fn fields(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declared(class).filter(|it| it.kind() == Kind::FieldDeclaration).flat_map(|it| it.fields(Field::Declarator))
}

/// The instance fields that a `member` names.
fn state<'t>(member: Node<'t>, class: Node<'t>) -> Vec<Node<'t>> {
    let is_static = |field: &Node<'_>| field.parent().is_some_and(|list| has_modifier(list, "static"));
    fields(class).filter(|it| !is_static(it) && (*it == member || names(member, *it))).collect()
}

fn is_command(member: Node<'_>) -> bool {
    member.field(Field::Type).is_none_or(|ty| ty.kind() == Kind::VoidType || member.text().contains("return this"))
}

/// The methods without a result that may set a field which a `member` names.
pub(super) fn writers<'t>(member: Node<'t>, class: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let state = state(member, class);
    let methods = callables(class).filter(|it| it.kind() == Kind::MethodDeclaration && is_open(it) && is_command(*it));
    let mut all = Vec::from_iter(methods.filter(|it| *it != member && state.iter().any(|field| names(*it, *field))));
    // One that takes nothing tends to clear the state.
    all.sort_by_key(|it| parameters(*it).next().is_none());
    all.into_iter()
}

/// The methods with a result that read a field which a `member` names. Getters are left out, since all are called anyway.
pub(super) fn readers<'t>(member: Node<'t>, class: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let state = if is_command(member) { state(member, class) } else { Vec::new() };
    callables(class).filter(is_open).filter(move |it| {
        let is_getter = parameters(*it).next().is_none()
            && ["get", "is", "has", "toString"].iter().any(|start| name_of(*it).starts_with(start));
        !is_command(*it) && !is_getter && name_of(*it) != "equals" && state.iter().any(|field| names(*it, *field))
    })
}
