//! Applies the patterns that change the name of a type, or the modifiers of a member.

use rustc_hash::FxHashMap;

use super::Term;
use super::edit::Edit;
use super::places::{Places, is_static_context};
use super::typing::require;
use crate::java::written::has_modifier;
use crate::java::{Callee, ClassId, Field, Kind, Node, NodeId, Type};
use crate::mutate::TypeMutant;
use crate::mutate::code::Code;
use crate::mutate::shape::{arguments, first_child, has_parent, last_name, name};

const VISIBILITIES: [&str; 3] = ["private", "protected", "public"];

/// A change to a declaration or to the type in an expression.
pub(super) struct Change<'t> {
    /// What is replaced.
    pub old: Node<'t>,
    pub code: Code<'t>,
    pub kind: TypeMutant,
}

/// Knows where each variable of a file is used.
pub(super) struct Declarations<'t> {
    uses: FxHashMap<NodeId, Vec<Node<'t>>>,
}

impl<'t> Declarations<'t> {
    pub(super) fn new(root: Node<'t>, places: &Places) -> Self {
        let mut uses: FxHashMap<NodeId, Vec<Node>> = FxHashMap::default();
        for (node, id) in root.descendants().filter_map(|node| Some((node, places.types.declaration(node)?))) {
            uses.entry(id).or_default().push(node);
        }
        Self { uses }
    }

    fn uses(&self, declaration: Node) -> impl Iterator<Item = Node<'t>> {
        self.uses.get(&declaration.id()).into_iter().flatten().copied()
    }

    /// Changes the type that `holder` names, if it is the one on the fixed side.
    pub(crate) fn retype(&self, holder: Node<'t>, edit: &Edit, places: &Places) -> Option<Change<'t>> {
        let old_name = type_name(holder).filter(|name| name.text() == edit.fixed.text())?;
        let spelling = places.types.unimported(holder, edit.buggy.text()).unwrap_or(edit.buggy.text());
        let new = places.types.named(holder, spelling)?;
        let (mut names, mut kind) = (vec![old_name], TypeMutant::ChangeType);
        match holder.kind() {
            Kind::CatchType => self.catches(holder, &new, places)?,
            Kind::LocalVariableDeclaration | Kind::FieldDeclaration => {
                // Other files may use a field that is not private.
                require(holder.kind() != Kind::FieldDeclaration || has_modifier(holder, "private"))?;
                for variable in holder.fields(Field::Declarator) {
                    names.extend(self.declares(variable, old_name, &new, places)?);
                }
                if names.len() == 1 && new.is_reference() && places.types.written(old_name)?.is_reference() {
                    kind = TypeMutant::Reword;
                }
            }
            _ => require(places.accepts(holder, &retyped(holder, &new, places)?))?,
        }
        let changes = names.iter().map(|name| (*name, Code::text(spelling.to_owned())));
        Some(match names[..] {
            [only] if !holder.is_expression() => Change { old: only, code: Code::text(spelling.to_owned()), kind },
            _ => Change { old: holder, code: Code::rewritten(holder, holder, changes), kind },
        })
    }

    /// Checks a variable with a new type. Gives the name in its value that must change with it, if there is one.
    fn declares(&self, variable: Node<'t>, old_name: Node, new: &Type, places: &Places) -> Option<Option<Node<'t>>> {
        let types = places.types;
        require(!types.is_constant(variable) && variable.field(Field::Dimensions).is_none())?;
        let ty = types.with_arguments_of(new, types.type_of(variable))?;
        require(self.uses(variable).all(|usage| places.accepts(usage, &ty)))?;
        let Some(value) = variable.field(Field::Value).map(Node::unparenthesized) else { return Some(None) };
        let name = type_name(value).filter(|name| name.text() == old_name.text());
        let given = if name.is_some() { retyped(value, new, places)? } else { places.known(value)? };
        types.is_assignable(&given, &ty).then_some(name)
    }

    fn catches(&self, caught: Node, new: &Type, places: &Places) -> Option<()> {
        let types = places.types;
        let (old, parameter) = (types.type_of(first_child(caught)?), caught.parent()?);
        let clause = parameter.parent()?;
        let statement = clause.parent()?;
        let is_general = |ty: &Type| {
            let general = const { [ClassId::of("java.lang.Exception"), ClassId::of("java.lang.Throwable")] };
            ty.erasure().is_some_and(|id| general.contains(&id))
        };
        let guarded = || statement.field(Field::Resources).into_iter().chain(statement.field(Field::Body));
        let catches_enough =
            is_general(new) || types.is_unchecked(old) || guarded().all(|code| places.throws_nothing_checked(code));
        require((is_general(new) || types.is_unchecked(new)) && catches_enough)?;
        // A clause must not catch only what an earlier one does.
        for other in statement.children().filter(|other| other.kind() == Kind::CatchClause && *other != clause) {
            for ty in first_child(other)?.child(Kind::CatchType)?.named_children().map(|ty| types.type_of(ty)) {
                let (earlier, later) = if other.id() < clause.id() { (ty, new) } else { (new, ty) };
                require(types.is_subclass(later.erasure()?, earlier.erasure()?) == Some(false))?;
            }
        }
        require(self.uses(parameter).all(|usage| places.accepts(usage, new)))
    }

    /// Changes the modifiers of a method or a field, if it has those on the fixed side and none of the others.
    pub(crate) fn modify(&self, member: Node<'t>, edit: &Edit, places: &Places) -> Option<Change<'t>> {
        let [removed, added] = [&edit.fixed, &edit.buggy].map(|side| side.parts().iter().map(Term::text));
        let removed: Vec<&str> = removed.collect();
        let had = |keyword: &str| has_modifier(member, keyword);
        let added: Vec<&str> = added.filter(|keyword| !removed.contains(keyword)).collect();
        require(removed.iter().all(|keyword| had(keyword)) && !added.iter().any(|keyword| had(keyword)))?;
        let removed: Vec<&str> =
            removed.into_iter().filter(|it| edit.buggy.parts().iter().all(|kept| kept.text() != *it)).collect();
        require(has_parent(member, Kind::ClassBody))?;
        let has = |keyword: &str| added.contains(&keyword) || had(keyword) && !removed.contains(&keyword);
        require(VISIBILITIES.iter().filter(|keyword| has(keyword)).count() <= 1 && !(has("final") && has("volatile")))?;
        let mut kind = TypeMutant::Reword;
        for keyword in removed.iter().chain(&added) {
            if self.matters(member, keyword, has(keyword), places)? {
                kind = TypeMutant::ChangeModifier;
            }
        }
        let list = member.child(Kind::Modifiers);
        let kept = list.into_iter().flat_map(Node::children).filter(|modifier| !removed.contains(&modifier.text()));
        let (head, tail) =
            added.iter().map(|it| (*it).to_owned()).partition::<Vec<_>, _>(|it| VISIBILITIES.contains(&&**it));
        let old = list.or_else(|| member.children().next())?;
        let words =
            (head.into_iter().map(Code::text).chain(kept.map(Code::node)).chain(tail.into_iter().map(Code::text)))
                .chain(list.is_none().then(|| Code::node(old)));
        let spaced = words.flat_map(|word| [Code::text(" "), word]).skip(1);
        Some(Change { old, code: Code::joined(spaced), kind })
    }

    /// Whether adding or removing a keyword can change what the program does; `None` if it might not compile.
    fn matters(&self, member: Node, keyword: &str, is_added: bool, places: &Places) -> Option<bool> {
        let is_field = member.kind() == Kind::FieldDeclaration;
        let mut variables = member.fields(Field::Declarator);
        require(!variables.clone().any(|variable| places.types.is_constant(variable)))?;
        let is_private = has_modifier(member, "private");
        match keyword {
            // Less access compiles only if nothing needs it, and more access changes nothing.
            "private" | "protected" | "public" => is_private.then_some(false),
            "final" => (!is_added).then_some(false),
            "synchronized" => (!is_field).then_some(!is_added),
            "volatile" => is_field.then_some(!is_added),
            "transient" => is_field.then_some(true),
            "static" if is_field && is_private && !has_modifier(member, "final") => {
                let class = member.parent()?.parent()?;
                let can_be_shared = |variable: Node| {
                    (has_parent(class, Kind::Program) || has_modifier(class, "static"))
                        && class.field(Field::TypeParameters).is_none()
                        && variable.field(Field::Value).is_none_or(|value| value.kind().is_literal())
                };
                let is_on_this = |usage: Node| {
                    let body = usage.ancestors().find(|above| above.kind() == Kind::ClassBody);
                    usage.kind() == Kind::Identifier && !is_static_context(usage) && body == member.parent()
                };
                let fits =
                    |variable| if is_added { can_be_shared(variable) } else { self.uses(variable).all(is_on_this) };
                variables.all(fits).then_some(true)
            }
            _ => None,
        }
    }
}

/// The name of the type that `holder` declares, creates, casts to, tests for, catches or takes a static member of.
pub(super) fn type_name(holder: Node<'_>) -> Option<Node<'_>> {
    use Kind::*;
    let ty = match holder.kind() {
        LocalVariableDeclaration | FieldDeclaration | CastExpression => holder.field(Field::Type)?,
        ObjectCreationExpression if holder.child(ClassBody).is_none() => holder.field(Field::Type)?,
        InstanceofExpression if holder.field(Field::Name).is_none() => holder.field(Field::Right)?,
        MethodInvocation | FieldAccess => holder.field(Field::Object)?,
        CatchType if holder.named_children().count() == 1 => first_child(holder)?,
        _ => return None,
    };
    if ty.kind() == GenericType { first_child(ty) } else { Some(ty) }
}

/// The type of `expression` once the type that it names is `new`.
fn retyped(expression: Node, new: &Type, places: &Places) -> Option<Type> {
    let types = places.types;
    let given = || arguments(expression).map(|argument| places.known(argument)).collect::<Option<Vec<_>>>();
    let generic = || types.with_arguments_of(new, types.type_of(expression));
    let place = places.hazards.at(expression);
    require(!place.is_narrowed && !place.feeds_catch)?;
    match expression.kind() {
        Kind::ObjectCreationExpression => places.call(Callee::Constructor(&generic()?), &given()?, &[expression]),
        Kind::CastExpression => {
            let value = places.known(expression.field(Field::Value)?)?;
            generic().filter(|ty| types.is_castable(&value, ty))
        }
        Kind::InstanceofExpression => {
            let value = places.known(expression.field(Field::Left)?)?;
            (new.is_reference() && types.is_castable(&value, new)).then_some(Type::BOOLEAN)
        }
        Kind::MethodInvocation => places.call(Callee::Method(new, name(expression)), &given()?, &[expression]),
        _ => Some(types.field(new, last_name(expression))?.0),
    }
}
