//! An existing test, beside which a new one can stand.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::cause::TestLine;
use super::target::{Target, simple_name};
use super::wrap::{usual_width, wrap};
use crate::Result;
use crate::execute::{Isolation, Session};
use crate::java::written::{has_modifier, parameters};
use crate::java::{Field, Kind, Node, SourceFile, Span, Tree};
use crate::mutate::methods;
use crate::project::words;

/// How many tests are read in search of the nearest.
const MOST_READ: usize = 60;
/// How far up a test is sought among the superclasses.
const MOST_ANCESTORS: usize = 4;
/// In how many other files of the tests a helper method is sought.
const MOST_NAMED: usize = 6;
/// A class that takes this long to set up, as with a Spring context, is used only if there is no other.
const HEAVY: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub(super) struct Host<'s> {
    /// The file that a new test goes into, and the method in it that the test follows, with its body.
    pub source: &'s SourceFile,
    pub span: Span,
    body: Span,
    /// The file that declares the test, which may be that of a superclass, and the test in it.
    pub origin: &'s SourceFile,
    pub declaration: Span,
    /// The first of those files, and all whose helper methods the test may call.
    pub files: Arc<[&'s SourceFile]>,
    pub suite: usize,
    /// The class to run, and the one that has the test, which may be nested in it.
    pub run_class: Arc<str>,
    pub class: String,
    /// The test's bare name.
    pub name: String,
    /// A plain test's annotation and modifiers up to `void`, and the `throws` clause with a space before it.
    pub annotation: Option<String>,
    pub modifiers: &'static str,
    pub throws: String,
    /// The test's `@SuppressWarnings`.
    suppression: Option<String>,
    /// The instance fields of its class, each with its type.
    pub fields: Vec<(String, String)>,
    /// Whether it reaches the mutant.
    pub covers: bool,
    pub is_heavy: bool,
}

impl<'s> Host<'s> {
    /// The tests that reach `target`, or are in the class that is named for it. Those that are `preferred` come first, and then the nearest.
    /// `members` names the tests of a class that counts as one test, and says which of them reach the target.
    pub(super) fn near(
        target: &Target<'_>,
        session: &Session<'_>,
        mut members: impl FnMut((usize, &str)) -> Result<Vec<(String, bool)>>,
        sources: &'s [SourceFile],
        preferred: &[&str],
    ) -> Result<Vec<Self>> {
        let mut tests = Vec::new();
        let usable =
            session.placed_tests().filter(|(test, _, isolation)| !test.set_aside && *isolation <= Isolation::Fresh);
        for (test, suite, _) in usable {
            let covers = target.covered_by.contains(&&*test.name);
            match test.name.contains('#') {
                _ if !covers && !target.is_home(&test.class) => {}
                true => tests.push((test.name.clone(), covers, test, suite)),
                false => {
                    let members = members((suite, &test.class))?.into_iter();
                    tests.extend(members.map(|(name, reaches)| (name, covers && reaches, test, suite)));
                }
            }
        }
        let place = |name: &str| preferred.iter().position(|it| *it == name).unwrap_or(usize::MAX);
        tests.sort_by_cached_key(|(name, covers, ..)| (place(name), !covers, target.distance(name)));
        let home = tests.iter().skip(MOST_READ).find(|(_, _, test, _)| target.is_home(&test.class));

        let (mut trees, mut extended, mut hosts) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let mut named = BTreeMap::new();
        for &(ref name, covers, test, suite) in tests.iter().take(MOST_READ).chain(home) {
            let Some((class, name)) = name.split_once('#') else { continue };
            // A new test would also run in each subclass, where it has not been verified.
            if *extended.entry(class).or_insert_with(|| is_extended(class, sources)) {
                continue;
            }
            let files = lineage(class, sources, &mut trees);
            let roots = Vec::from_iter(files.iter().filter_map(|it| Some(trees.get(it.path())?.as_ref()?.root(it))));
            let is_heavy = session.cold_time(&test.class) > HEAVY;
            let Some((own, origin)) = declarations(class, name, &roots) else { continue };
            let file = |node: Node<'_>| files.iter().copied().find(|it| it.path() == node.source().path());
            let fields = [own, origin]
                .into_iter()
                .take(if own.parent() == origin.parent() { 1 } else { 2 })
                .flat_map(|it| fields(it, it == own));
            let all = named.entry(class).or_insert_with(|| with_named(&files, sources));
            hosts.extend(own.field(Field::Body).zip(file(own)).zip(file(origin)).map(|((body, source), file)| {
                Self {
                    source,
                    span: own.span(),
                    body: body.span(),
                    origin: file,
                    declaration: origin.span(),
                    files: Arc::clone(all),
                    suite,
                    run_class: Arc::clone(&test.class),
                    class: class.to_owned(),
                    name: name.to_owned(),
                    annotation: annotation(origin),
                    modifiers: if has_modifier(origin, "public") { "public void" } else { "void" },
                    throws: origin.child(Kind::Throws).map_or(String::new(), |clause| format!(" {}", clause.text())),
                    suppression: annotations(origin)
                        .find(|(name, _)| *name == "SuppressWarnings")
                        .map(|(_, it)| Vec::from_iter(it.text().split_whitespace()).join(" ")),
                    fields: fields.collect(),
                    covers,
                    is_heavy,
                }
            }));
        }
        hosts.sort_by_cached_key(|host| {
            let text = &host.origin.text()[host.declaration.range()];
            let calls = text.contains(&format!("{}(", target.method_name()));
            let is_preferred = preferred.contains(&&*host.full_name());
            (!host.covers, !is_preferred, host.is_heavy, !calls, !target.is_home(&host.run_class), text.len())
        });
        Ok(hosts)
    }

    pub(super) fn full_name(&self) -> String {
        format!("{}#{}", self.class, self.name)
    }

    /// As `CartTest#adds`.
    pub(super) fn short_name(&self) -> String {
        format!("{}#{}", simple_name(&self.class), self.name)
    }

    /// A `line` of the test, or else that of its name.
    pub(super) fn line(&self, line: Option<u32>) -> TestLine {
        let name = self.origin.text()[self.declaration.range()].find(&format!("{}(", self.name)).unwrap_or(0);
        let line = line.unwrap_or_else(|| self.origin.line(self.declaration.start + name as u32));
        TestLine { name: self.full_name(), file: self.origin.path().to_owned(), line }
    }

    /// The `wanted` name for a new test, with a number if the file has that name or it `is_taken`.
    pub(super) fn free_name(&self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let mut all = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}Case{number}")));
        all.find(|name| !self.source.text().contains(&format!(" {name}(")) && !is_taken(name)).unwrap_or_default()
    }

    /// A method to put after this one, indented like it. A tab at the start of a line stands for one more level.
    /// Its annotations name the exception that is `expected`, and it `suppresses` the warnings that this one does.
    pub(super) fn neighbour(
        &self,
        name: &str,
        throws: &str,
        expected: Option<&str>,
        suppresses: bool,
        lines: &[String],
    ) -> String {
        let text = self.source.text();
        let outer = indent_at(self.source, self.span.start);
        let first = text[self.body.range()][1..].find(|c: char| !c.is_whitespace()).unwrap_or(0) as u32;
        let level = indent_at(self.source, self.body.start + 1 + first)
            .strip_prefix(outer)
            .filter(|it| !it.is_empty())
            .unwrap_or("    ");
        let indented = |line: &String| {
            let rest = line.trim_start_matches('\t');
            format!("{}{rest}", level.repeat(1 + line.len() - rest.len()))
        };
        let is_brace_alone = text[..self.body.start as usize].trim_end_matches([' ', '\t']).ends_with('\n');
        let header = format!("{} {name}(){throws}", self.modifiers);
        let header = if is_brace_alone { vec![header, "{".to_owned()] } else { vec![header + " {"] };
        let arguments = expected.map_or(String::new(), |class| format!("(expected = {class}.class)"));
        let test = self.annotation.iter().map(|it| format!("{it}{arguments}"));
        let annotations = test.chain(self.suppression.clone().filter(|_| suppresses));
        let all = annotations.chain(header).chain(lines.iter().map(indented)).chain(["}".to_owned()]);
        let has_text_block = lines.iter().any(|line| line.contains("\"\"\""));
        let (end, width) = (line_end(self.source), if has_text_block { usize::MAX } else { usual_width(&self.files) });
        let all = all.flat_map(|line| wrap(&format!("{outer}{line}"), level, width));
        all.fold(end.to_owned(), |text, line| format!("{text}{end}{line}"))
    }
}

/// The file of a test class, and those of its superclasses. Their trees are added to `trees`.
fn lineage<'s>(
    class: &str,
    sources: &'s [SourceFile],
    trees: &mut BTreeMap<&'s str, Option<Tree>>,
) -> Vec<&'s SourceFile> {
    let file = |name: &str| {
        let end = format!("/{}.java", name.replace('.', "/"));
        sources.iter().find(|source| source.path().ends_with(&end) || source.path() == &end[1..])
    };
    let (top, mut files) = (class.split('$').next().unwrap_or_default(), Vec::new());
    let mut next = file(top);
    while let Some(source) = next.filter(|_| files.len() <= MOST_ANCESTORS) {
        files.push(source);
        let root =
            trees.entry(source.path()).or_insert_with(|| Tree::parse(source).ok()).as_ref().map(|it| it.root(source));
        let parent = root.and_then(|it| it.child(Kind::ClassDeclaration)?.field(Field::Superclass));
        let name =
            parent.and_then(|it| it.descendants().find(|part| part.kind() == Kind::TypeIdentifier)).map(Node::text);
        next = name.and_then(|name| file(&format!("{}.{name}", super::target::package(top))).or_else(|| file(name)));
    }
    files
}

/// The `files`, and those of the `sources` whose classes they name.
fn with_named<'s>(files: &[&'s SourceFile], sources: &'s [SourceFile]) -> Arc<[&'s SourceFile]> {
    let names = BTreeSet::from_iter(files.iter().flat_map(|it| words(it.text())));
    let others = sources.iter().filter(|it| files.iter().all(|own| own.path() != it.path()));
    let named = others.filter(|it| it.path().rsplit(['/', '.']).nth(1).is_some_and(|name| names.contains(name)));
    files.iter().copied().chain(named.take(MOST_NAMED)).collect()
}

/// The method in the first of the `roots` that a new test is to follow, and the test `name` of `class` in any of them.
fn declarations<'t>(class: &str, name: &str, roots: &[Node<'t>]) -> Option<(Node<'t>, Node<'t>)> {
    let is_named = |method: &Node<'_>| method.field(Field::Name).is_some_and(|it| it.text() == name);
    let of_class = methods(*roots.first()?).into_iter().filter(|method| class_of(&method.name) == class);
    let own = Vec::from_iter(of_class.map(|method| method.declaration).filter(|it| it.field(Field::Body).is_some()));
    let mut inherited = roots[1..].iter().flat_map(|root| methods(*root)).map(|method| method.declaration);
    let pair = own
        .iter()
        .copied()
        .find(is_named)
        .map(|test| (test, test))
        .or_else(|| own.last().copied().zip(inherited.find(is_named)));
    // A JUnit 3 test, or one that a class's annotation marks, takes no arguments.
    pair.filter(|(_, test)| annotation(*test).is_some() || parameters(*test).next().is_none())
}

/// Each with its name.
fn annotations(test: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let modifiers = test.child(Kind::Modifiers).into_iter().flat_map(Node::children);
    modifiers.filter_map(|it| Some((it.field(Field::Name)?.text(), it)))
}

fn annotation(test: Node<'_>) -> Option<String> {
    annotations(test).find_map(|(name, _)| match simple_name(name) {
        "Test" => Some(format!("@{name}")),
        "ParameterizedTest" | "RepeatedTest" => Some("@Test".to_owned()),
        _ => None,
    })
}

/// The instance fields beside a `method`.
fn fields(method: Node<'_>, with_private: bool) -> Vec<(String, String)> {
    let is_seen = |it: &Node<'_>| !has_modifier(*it, "static") && (with_private || !has_modifier(*it, "private"));
    let lists = method.parent().into_iter().flat_map(Node::children).filter(|it| it.kind() == Kind::FieldDeclaration);
    let variable = |list: Node<'_>, it: Node<'_>| Some((it.field(Field::Name)?.text().to_owned(), declared(list, it)?));
    lists
        .filter(is_seen)
        .flat_map(|list| list.fields(Field::Declarator).filter_map(move |it| variable(list, it)))
        .collect()
}

/// The type of a variable in a declaration, as far as that is plain to see.
pub(super) fn declared(list: Node<'_>, declarator: Node<'_>) -> Option<String> {
    let made = declarator
        .field(Field::Value)
        .filter(|it| it.kind() == Kind::ObjectCreationExpression)
        .and_then(|it| it.field(Field::Type));
    let ty = list.field(Field::Type)?.text();
    Some(made.filter(|_| ty == "var").map_or(ty, Node::text).to_owned())
}

fn is_extended(class: &str, sources: &[SourceFile]) -> bool {
    let clause = format!("extends {}", simple_name(class).rsplit('$').next().unwrap_or_default());
    sources
        .iter()
        .flat_map(|source| source.text().split(&clause).skip(1))
        .any(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The white space that starts the line at `offset`.
pub(super) fn indent_at(source: &SourceFile, offset: u32) -> &str {
    let line = &source.text()[source.line_span(source.line(offset)).range()];
    &line[..line.len() - line.trim_start().len()]
}

pub(super) fn line_end(source: &SourceFile) -> &'static str {
    if source.text().contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn class_of(test: &str) -> &str {
    test.split('#').next().unwrap_or_default()
}
