//! Operators that take one name for another that fits the same place.

use super::Workshop;
use crate::java::written::{has_modifier, parameters};
use crate::java::{Callee, Field, Kind, Node, Type};
use crate::mutate::Operator::{OtherVariable, SiblingMethod};
use crate::mutate::TypeMutant::{ChangeCall, ChangeExpression};
use crate::mutate::code::Code;
use crate::mutate::shape::{arguments, has_parent, last_name, name};

/// Words in the names of methods. A capital letter stands for itself inside a name, and for a small one at its start.
const OPPOSITES: [(&str, &str); 19] = [
    ("Min", "Max"),
    ("First", "Last"),
    ("Starts", "Ends"),
    ("Start", "End"),
    ("Before", "After"),
    ("Left", "Right"),
    ("Lower", "Upper"),
    ("Floor", "Ceil"),
    ("Floor", "Ceiling"),
    ("Any", "All"),
    ("Plus", "Minus"),
    ("Add", "Subtract"),
    ("Add", "Remove"),
    ("Increment", "Decrement"),
    ("Next", "Previous"),
    ("Width", "Height"),
    ("Key", "Value"),
    ("Encode", "Decode"),
    ("IndexOf", "LastIndexOf"),
];
/// No more declarations are looked at for one use.
const NEAREST: usize = 32;

/// Replaces the reading of a variable with that of the nearest other one of its type and kind.
pub(super) fn other_variable<'t>(shop: &mut Workshop<'_, 't>, node: Node<'t>) -> Option<()> {
    let declaration = node.node(shop.types.declaration(node)?);
    let is_written = has_parent(node, Kind::UpdateExpression)
        || has_parent(node, Kind::AssignmentExpression) && node.role() == Some(Field::Left);
    if is_written || !shop.ty(node).is_known() || shop.types.is_constant(node) || has_parent(node, Kind::Resource) {
        return None;
    }
    // A lambda cannot read every local, nor a constructor every field.
    let method = node.node(shop.place(node).callable?);
    let fits =
        |other: &Node| *other != declaration && shop.ty(*other) == shop.ty(node) && !shop.types.is_constant(*other);
    let other = match method.kind() {
        Kind::LambdaExpression => None,
        _ if shop.types.is_local(node) => locals(node, method).filter(|_| method.contains(declaration)).find(fits),
        Kind::MethodDeclaration => {
            let is_hidden =
                |field: &Node| node.kind() == Kind::Identifier && mentions_local(shop, method, name(*field));
            fields_beside(declaration).filter(fits).find(|field| !is_hidden(field))
        }
        _ => None,
    }?;
    let new = Code::text(
        Some(name(other)).filter(|it| it.is_ascii() && !it.is_empty() && *it != last_name(node))?.to_owned(),
    );
    let code = node.field(Field::Field).map_or(new.clone(), |old| Code::rewritten(node, node, [(old, new)]));
    shop.replace((OtherVariable, ChangeExpression), node, code, shop.ty(node).is_primitive_or_string());
    Some(())
}

/// The locals that are sure to have a value at `node`, nearest first, and then the parameters.
fn locals<'t>(node: Node<'t>, method: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let scopes = node.ancestors().take_while(move |above| *above != method);
    let declared = scopes.filter(|it| matches!(it.kind(), Kind::Block | Kind::ConstructorBody | Kind::ForStatement));
    let earlier = declared.flat_map(move |scope| {
        let lists = scope.children().filter(|it| it.kind() == Kind::LocalVariableDeclaration);
        let declarators =
            lists.take_while(|it| it.span().end <= node.span().start).flat_map(|it| it.fields(Field::Declarator));
        Vec::from_iter(declarators.filter(|it| it.field(Field::Value).is_some())).into_iter().rev()
    });
    earlier.take(NEAREST).chain(parameters(method))
}

/// The fields of the same class that are as static as this one: those after it, then the rest.
fn fields_beside(declarator: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let own = declarator.parent().filter(|list| list.kind() == Kind::FieldDeclaration);
    let is_alike = move |list: &Node| {
        list.kind() == Kind::FieldDeclaration
            && own.is_some_and(|own| has_modifier(own, "static") == has_modifier(*list, "static"))
    };
    let all = own.and_then(Node::parent).into_iter().flat_map(Node::children).filter(is_alike);
    let all = all.flat_map(|list| list.fields(Field::Declarator));
    all.clone().skip_while(move |it| *it != declarator).take(NEAREST).chain(all.take(NEAREST))
}

fn mentions_local(shop: &Workshop, method: Node, wanted: &str) -> bool {
    let declares = |node: Node| node.role() == Some(Field::Name) && !has_parent(node, Kind::MethodInvocation);
    shop.is_huge(method)
        || method.descendants().any(|it| it.text() == wanted && (shop.types.is_local(it) || declares(it)))
}

/// Calls the method with the opposite name, and the overload without the last argument, if they fit as well.
pub(super) fn sibling_method<'t>(shop: &mut Workshop<'_, 't>, call: Node<'t>) -> Option<()> {
    let own = call.field(Field::Name).filter(|_| call.kind() == Kind::MethodInvocation && !shop.is_huge(call))?;
    let (types, thrown) = (shop.types, shop.types.throws(call)?);
    let given: Vec<Node> = arguments(call).collect();
    let receiver = call.field(Field::Object).map(|object| types.qualifier(object).unwrap_or(types.type_of(object)));
    let around = shop.place(call).callable.map_or("", |id| name(call.node(id)));
    let fits = |name: &str, given: &[Node]| {
        let callee = receiver.map_or(Callee::Own(call, name), |receiver| Callee::Method(receiver, name));
        let arguments: Vec<Type> = given.iter().map(|argument| types.type_of(*argument).clone()).collect();
        // A method that calls itself in place of its sibling only overflows the stack.
        (receiver.is_some() || name != around)
            && types.call(callee, &arguments).is_some_and(|found| found == (types.type_of(call).clone(), thrown))
    };
    // The table of JDK classes has methods that older releases lack.
    let is_new = |other: &str| other.starts_with("ceilDiv") || other == "ceilMod";
    let opposite = opposites(own.text()).find(|other| other.is_ascii() && !is_new(other) && fits(other, &given));
    let renamed = opposite.map(|other| Code::rewritten(call, call, [(own, Code::text(other))]));
    let list = call.field(Field::Arguments)?;
    let shorter = given.split_last().filter(|(last, rest)| shop.place(**last).can_drop() && fits(own.text(), rest));
    let shorter = shorter.map(|(_, rest)| {
        let kept = rest.first().zip(rest.last()).map(|(&first, &last)| Code::rewritten(first, last, []));
        let new = Code::joined([Code::text("(")].into_iter().chain(kept).chain([Code::text(")")]));
        Code::rewritten(call, call, [(list, new)])
    });
    for code in renamed.into_iter().chain(shorter) {
        shop.rewrite((SiblingMethod, ChangeCall), call, [call; 2], code);
    }
    Some(())
}

fn opposites(name: &str) -> impl Iterator<Item = String> {
    let capitalized = name.get(..1).map_or(String::new(), |first| first.to_uppercase() + &name[1..]);
    OPPOSITES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]).filter_map(move |(old, new)| {
        let (before, after) =
            capitalized.split_once(old).filter(|(_, after)| !after.starts_with(char::is_lowercase))?;
        let swapped = [before, new, after].concat();
        Some(swapped[..1].to_lowercase() + &swapped[1..])
    })
}
