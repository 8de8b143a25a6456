//! Ends a scenario with calls that lead to a mutant, on the objects that its test already has or on new ones.

use std::collections::BTreeSet;

use super::entries::{callables, entries, is_open, name_of, readers, writers};
use super::maker::{Arguments, DEEPEST, Maker};
use super::scenario::{Scenario, with_statements};
use super::target::Target;
use crate::java::written::{has_modifier, parameters, type_parameters};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::mutate::members;
use crate::project::words;

/// How many methods are called to show a field that the mutant may spoil, and how many to set those that it reads.
const MOST_READERS: usize = 2;
const MOST_WRITERS: usize = 4;

/// Adds calls that lead to the `target` to a `scenario`. `sources` are the project's main sources.
pub(super) fn add_calls(
    scenario: &mut Scenario<'_>,
    target: &Target<'_>,
    sources: &[SourceFile],
    tests: &[SourceFile],
) -> Option<()> {
    let (source, tree) = (target.job.source, Tree::parse(target.job.source).ok()?);
    let mutated = tree.root(source).covering(target.job.span);
    let member = members(tree.root(source)).into_iter().map(|it| it.declaration).rfind(|it| it.contains(mutated))?;
    let (class, mut entries) = entries(member)?;
    let mut maker = Maker::new(scenario, sources, tests);
    let (mut code, name) = (Vec::new(), maker.name(class));

    let constant = mutated.ancestors().find(|it| it.kind() == Kind::EnumConstant);
    let mut object = constant.map(|it| format!("{name}.{}", name_of(it)));
    if constant.is_some() {
        let is_wanted = |it: &Node<'_>| constant == Some(member) || name_of(*it) == name_of(member);
        let methods = callables(class).filter(|it| is_method(it) && is_open(it) && !has_modifier(*it, "static"));
        entries = methods.filter(is_wanted).take(MOST_WRITERS).collect();
    }
    let is_shared =
        |list: Node<'_>| member.kind() == Kind::VariableDeclarator && has_modifier(list, "static") && is_open(&list);
    code.extend(member.parent().filter(|it| is_shared(*it)).map(|_| format!("{name}.{}", name_of(member))));

    let readers = Vec::from_iter(readers(member, class).filter(|it| !entries.contains(it)).take(MOST_READERS));
    let made_by = entries.iter().find(|it| !is_method(it));
    let is_equals = name_of(member) == "equals" && parameters(member).count() == 1;
    object = object.or(maker.variable_of(&name).filter(|_| !is_equals && (made_by.is_none() || scenario.is_copy())));
    let is_needed = entries.iter().chain(&readers).any(|it| !has_modifier(*it, "static"));
    if object.is_none() && (is_needed || entries.is_empty()) {
        let made = made_by.and_then(|it| maker.construct(class, *it, Arguments::Usual, DEEPEST));
        if let Some(made) = made.or_else(|| maker.object(class, DEEPEST)) {
            // A type parameter without a bound is given texts.
            let arguments = Vec::from_iter(type_parameters(class).map(|(_, bound)| bound.map_or("String", |_| "?")));
            let ty = if arguments.is_empty() { name.clone() } else { format!("{name}<{}>", arguments.join(", ")) };
            code.push(format!("{ty} {} = {made}", object.insert(maker.new_variable(&name))));
            // A second object that starts alike lets each of its inputs be varied alone.
            let takes_own =
                |it: Node<'_>| it.field(Field::Type).and_then(|ty| words(ty.text()).next()) == Some(name_of(class));
            if is_equals || entries.iter().filter(|it| is_method(it)).any(|it| parameters(*it).any(takes_own)) {
                code.push(format!("{ty} {} = {made}", maker.new_variable(&name)));
            }
        }
    }

    let statement = std::iter::once(mutated).chain(mutated.ancestors()).find(|it| it.is_statement()).unwrap_or(mutated);
    let checked =
        BTreeSet::from_iter(words(statement.text()).filter(|_| statement.text().to_lowercase().contains("null")));
    let mut call = |method: Node<'_>, arguments, turn| {
        maker.turn = turn;
        match (is_method(&method), has_modifier(method, "static"), &object) {
            (false, ..) => maker.construct(class, method, arguments, DEEPEST),
            (true, true, _) => maker.call(&name, method, arguments),
            (true, false, Some(own)) if is_equals && arguments == Arguments::Usual && method == member => {
                Some(format!("{own}.equals({})", maker.variable_of(&name)?))
            }
            (true, false, own) => maker.call(own.as_ref()?, method, arguments),
        }
    };
    for &method in entries.iter().chain(&readers) {
        let nulls = parameters(method).map(name_of).filter(|it| checked.contains(it) || is_equals).map(Arguments::Null);
        let unusual = [Arguments::Empty].into_iter().chain(nulls).filter(|_| entries.contains(&method));
        for made in [Arguments::Usual].into_iter().chain(unusual).filter_map(|it| call(method, it, 0)) {
            code.extend(code.iter().all(|it| !it.ends_with(&made)).then_some(made));
        }
    }
    code.extend(object.iter().filter(|_| is_equals).map(|own| format!("{own}.equals({own})")));
    let writers = writers(member, class).filter(|it| !entries.contains(it)).take(MOST_WRITERS).enumerate();
    let set_up = Vec::from_iter(writers.filter_map(|(turn, it)| call(it, Arguments::Usual, turn)));
    let again = entries.iter().chain(&readers).filter(|it| is_method(it) && !set_up.is_empty());
    let again = Vec::from_iter(again.filter_map(|it| call(*it, Arguments::Usual, 0)));

    let text = maker.declarations + &String::from_iter([code, set_up, again].concat().into_iter().map(|it| it + ";\n"));
    let (imports, may_throw) = (maker.imports, maker.may_throw);
    scenario.imports.extend(imports);
    scenario.may_throw = may_throw;
    with_statements(&text, |statement| scenario.add_statement(statement, None));
    Some(())
}

fn is_method(member: &Node<'_>) -> bool {
    member.kind() == Kind::MethodDeclaration
}
