//! Replaces calls of the tests' own helper methods by their bodies, so that what a helper checks can be seen.

use std::collections::{BTreeMap, BTreeSet};

use super::imports;
use super::scenario::{is_call, is_variable};
use crate::java::written::{has_modifier, is_class, name_parts, parameters};
use crate::java::{Field, Kind, Node};
use crate::project::words;

/// How many calls are replaced in one test, and through how many helpers an assertion is sought.
const MOST_CALLS: usize = 12;
const DEEPEST: usize = 3;

pub(super) struct Helpers<'t> {
    /// The roots of the file that a new test goes into, and of those whose methods its tests may call.
    roots: Vec<Node<'t>>,
    /// The names that the test has.
    taken: BTreeSet<String>,
    replaced: usize,
    /// Those that the bodies may need.
    pub imports: Vec<String>,
}

impl<'t> Helpers<'t> {
    pub(super) fn new(roots: Vec<Node<'t>>, test: Node<'_>) -> Self {
        let taken = test.descendants().filter(|it| is_variable(*it)).map(|it| it.text().to_owned()).collect();
        Self { roots, taken, replaced: 0, imports: Vec::new() }
    }

    /// Statements that do what this `statement` does, if it is a call of a helper that asserts, or if it has a call
    /// that a new test could not make.
    pub(super) fn expand(&mut self, statement: Node<'_>) -> Option<String> {
        let is_simple = matches!(statement.kind(), Kind::ExpressionStatement | Kind::LocalVariableDeclaration);
        (is_simple && self.replaced < MOST_CALLS).then_some(())?;
        let whole = statement.named_children().next().and_then(|call| Some((call, self.find(call)?)));
        if let Some((call, helper)) = whole.filter(|(_, it)| returns(*it) == 0 && self.asserts(*it, DEEPEST)) {
            return self.body(call, helper);
        }
        let is_hidden = |it: &Node<'_>| {
            has_modifier(*it, "private") && it.source().path() != self.roots[0].source().path() && returns(*it) == 1
        };
        let mut parts = statement.walk(|it| it.kind() != Kind::LambdaExpression);
        let (call, helper) = parts.find_map(|call| Some((call, self.find(call).filter(is_hidden)?)))?;
        let body = self.body(call, helper)?;
        let (first, result) = body.rsplit_once("return ")?;
        let (text, start) = (statement.text(), statement.span().start as usize);
        let (before, after) = (&text[..call.span().start as usize - start], &text[call.span().end as usize - start..]);
        Some(format!("{first}{before}{}{after}", result.trim_end().strip_suffix(';')?))
    }

    fn find(&self, call: Node<'_>) -> Option<Node<'t>> {
        let name = call.field(Field::Name).filter(|_| call.kind() == Kind::MethodInvocation)?.text();
        let count = call.field(Field::Arguments)?.named_children().count();
        let is_named = |it: &Node<'_>, name: &str| it.field(Field::Name).is_some_and(|it| it.text() == name);
        let classes = self.roots.iter().flat_map(|root| root.walk(|it| it.kind() != Kind::MethodDeclaration));
        let classes = classes.filter(|it| is_class(*it));
        let classes = classes.filter(|it| call.field(Field::Object).is_none_or(|owner| is_named(it, owner.text())));
        let mut members = classes.filter_map(|it| it.field(Field::Body)).flat_map(Node::children);
        members
            .find(|it| it.kind() == Kind::MethodDeclaration && is_named(it, name) && parameters(*it).count() == count)
    }

    fn asserts(&self, helper: Node<'_>, depth: usize) -> bool {
        helper.field(Field::Body).is_some_and(|body| {
            let mut called = body.descendants().filter_map(|call| self.find(call));
            body.text().contains("assert") || depth > 1 && called.any(|it| self.asserts(it, depth - 1))
        })
    }

    /// The statements of a `helper`, with the arguments of a `call` put in.
    fn body(&mut self, call: Node<'_>, helper: Node<'_>) -> Option<String> {
        let body = helper.field(Field::Body)?;
        self.replaced += 1;
        self.offer_imports(helper);
        let locals = body.descendants().filter(|it| matches!(it.kind(), Kind::VariableDeclarator | Kind::Resource));
        let locals = BTreeSet::from_iter(locals.filter_map(|it| Some(it.field(Field::Name)?.text())));
        let mut names = BTreeMap::from_iter(locals.into_iter().map(|it| (it, self.take(it))));
        let mut text = String::new();
        for (parameter, argument) in parameters(helper).zip(call.field(Field::Arguments)?.named_children()) {
            let (ty, name) = (parameter.field(Field::Type)?.text(), parameter.field(Field::Name)?.text());
            let uses = body.tokens().filter(|token| is_variable(*token) && token.text() == name).count();
            let is_name = matches!(argument.kind(), Kind::Identifier | Kind::FieldAccess);
            if is_name || uses <= 1 && (argument.kind().is_literal() || is_call(argument)) {
                names.insert(name, argument.text().to_owned());
            } else {
                let own = self.take(name);
                text += &format!("{ty} {own} = {};\n", argument.text());
                names.insert(name, own);
            }
        }
        let (source, mut copied) = (body.source().text(), body.span().start as usize + 1);
        for token in body.tokens().filter(|it| is_variable(*it)) {
            let Some(new) = names.get(token.text()) else { continue };
            text.extend([&source[copied..token.span().start as usize], new]);
            copied = token.span().end as usize;
        }
        Some(text + &source[copied..body.span().end as usize - 1])
    }

    /// A free name for a variable.
    fn take(&mut self, name: &str) -> String {
        let mut all = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        all.find(|it| self.taken.insert(it.clone())).unwrap_or_default()
    }

    fn offer_imports(&mut self, helper: Node<'_>) {
        let (Some(root), Some(class)) = (helper.ancestors().last(), helper.ancestors().nth(1)) else { return };
        if root.source().path() == self.roots[0].source().path() {
            return;
        }
        self.imports.extend(imports::of(root.source()));
        let path = root.child(Kind::PackageDeclaration).into_iter().chain(class.field(Field::Name));
        let owner = Vec::from_iter(path.flat_map(name_parts)).join(".");
        let statics = helper.parent().into_iter().flat_map(Node::children).filter(|it| has_modifier(*it, "static"));
        let names = statics.filter_map(|it| it.field(Field::Declarator).unwrap_or(it).field(Field::Name));
        // What a class inherits needs no import.
        if has_modifier(helper, "static") {
            self.imports.extend(names.map(|name| format!("static {owner}.{}", name.text())));
        }
    }
}

fn returns(helper: Node<'_>) -> usize {
    helper.field(Field::Body).map_or(0, |body| words(body.text()).filter(|it| *it == "return").count())
}
