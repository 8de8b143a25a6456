//! The size and structure of each method.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Events, Profile};
use crate::history::FilePast;
use crate::java::{Kind, Node};
use crate::mutate::{self, Mutant};

/// A method, constructor, initializer or field that has mutants.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Arc<str>,
    /// From 1, without the comment above it.
    pub lines: Range<u32>,
    pub structure: Structure,
    /// How many mutants it has.
    pub mutants: u32,
}

/// What a member's text says about it. No option changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Structure {
    pub nodes: u32,
    pub lines: u32,
    pub branches: u32,
    pub calls: u32,
    pub strings: u32,
    pub locals: u32,
    pub is_field: bool,
    pub is_private: bool,
    pub overrides: bool,
    pub is_deprecated: bool,
    pub is_boilerplate: bool,
    pub is_nested: bool,
    pub file_nodes: u32,
}

impl Member {
    /// The members of the file at `root` that hold any of `mutants`, and for each mutant the position of its member.
    pub(crate) fn of_each(root: Node, mutants: &[Mutant]) -> (Vec<Self>, Vec<u32>) {
        let all = mutate::members(root);
        let (mut members, mut places) = (Vec::<Self>::new(), vec![None; all.len()]);
        let mut place = |mutant: &Mutant| {
            // A field's value can hold the members of an anonymous class, so the nearest may have ended.
            let above = &all[..all.partition_point(|member| member.body.id() <= mutant.node)];
            let at = above.iter().rposition(|member| member.name == mutant.method).unwrap_or_default();
            let place = *places[at].get_or_insert_with(|| {
                members.push(Self::new(&all[at], root));
                members.len() - 1
            });
            members[place].mutants += 1;
            place as u32
        };
        let places = mutants.iter().map(&mut place).collect();
        (members, places)
    }

    /// It has no mutants yet.
    pub(crate) fn new(member: &mutate::Method, root: Node) -> Self {
        let (declaration, span) = (member.declaration, member.declaration.span());
        let lines = root.source().line(span.start)..root.source().line(span.end) + 1;
        let modifiers = declaration.child(Kind::Modifiers);
        let has = |word: &str| modifiers.is_some_and(|all| all.tokens().any(|token| token.text() == word));
        let (class, own) = member.name.split_once('#').unwrap_or_default();
        let mut structure = Structure {
            nodes: member.body.descendants().len() as u32,
            lines: lines.len() as u32,
            is_field: !own.contains(['(', '<']),
            is_private: has("private"),
            overrides: has("Override"),
            is_deprecated: has("Deprecated"),
            is_boilerplate: matches!(own, "toString()" | "hashCode()" | "equals(Object)"),
            is_nested: class.contains('$'),
            file_nodes: root.descendants().len() as u32,
            ..Structure::default()
        };
        for node in member.body.descendants() {
            *match node.kind() {
                Kind::IfStatement | Kind::TernaryExpression | Kind::SwitchLabel => &mut structure.branches,
                Kind::MethodInvocation | Kind::ObjectCreationExpression => &mut structure.calls,
                Kind::StringLiteral | Kind::CharacterLiteral => &mut structure.strings,
                Kind::LocalVariableDeclaration => &mut structure.locals,
                _ => continue,
            } += 1;
        }
        Self { name: Arc::clone(&member.name), lines, structure, mutants: 0 }
    }

    /// All that is known of it, given the past of its file.
    pub(crate) fn profile(&self, file: Option<&FilePast>) -> Profile {
        let events =
            |it: &FilePast| Events { own: it.lines(self.lines.clone()), file: it.activity, commits: it.commits };
        Profile { structure: self.structure, events: file.map(events) }
    }
}
