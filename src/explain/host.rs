//! An existing test, beside which a new one can stand.

use std::sync::Arc;

use super::target::{Target, simple_name};
use crate::execute::{Isolation, Session};
use crate::java::written::{has_modifier, parameters};
use crate::java::{Field, Kind, Node, SourceFile, Span, Tree};
use crate::mutate::methods;

/// How many tests are read in search of the nearest.
const MOST_READ: usize = 60;

#[derive(Clone)]
pub(super) struct Host<'s> {
    pub source: &'s SourceFile,
    pub suite: usize,
    /// The class to run, and the one that declares the test, which may be nested in it.
    pub run_class: Arc<str>,
    pub class: String,
    /// The test's bare name.
    pub name: String,
    /// Its annotation and its modifiers up to `void`, and its `throws` clause with a space before it.
    pub annotation: Option<String>,
    pub modifiers: &'static str,
    pub throws: String,
    pub span: Span,
    pub body: Span,
    /// The instance fields of its class.
    pub fields: Vec<String>,
    /// Whether it reaches the mutant.
    pub covers: bool,
}

impl<'s> Host<'s> {
    /// The plain tests that reach `target`, or are in the class that is named for it. The nearest come first.
    pub(super) fn near(target: &Target<'_>, session: &Session<'_>, sources: &'s [SourceFile]) -> Vec<Self> {
        let usable =
            session.placed_tests().filter(|(test, _, isolation)| !test.set_aside && *isolation <= Isolation::Fresh);
        let covers = |name: &str| target.covered_by.contains(&name) || target.covered_by.contains(&class_of(name));
        let mut tests = Vec::from_iter(usable.filter(|(test, ..)| covers(&test.name) || target.is_home(&test.class)));
        let method = target.method_name().to_lowercase();
        tests.sort_by_cached_key(|(test, ..)| {
            (!covers(&test.name), !target.is_home(&test.class), !test.name.to_lowercase().contains(&method))
        });
        tests.truncate(MOST_READ);

        let mut hosts = Vec::new();
        for source in sources {
            let is_in_file = |name: &str| {
                let top = class_of(name).split('$').next().unwrap_or_default();
                format!("/{}", source.path()).ends_with(&format!("/{}.java", top.replace('.', "/")))
            };
            let own = Vec::from_iter(tests.iter().filter(|(test, ..)| is_in_file(&test.name)));
            let Some(tree) = own.first().and_then(|_| Tree::parse(source).ok()) else { continue };
            for method in methods(tree.root(source)) {
                let Some((test, suite, _)) =
                    own.iter().find(|(test, ..)| method.name.strip_suffix("()") == Some(&test.name))
                else {
                    continue;
                };
                let place = (*suite, Arc::clone(&test.class), class_of(&test.name).to_owned());
                hosts.extend(Self::read(source, method.declaration, place, covers(&test.name)));
            }
        }
        // A new test would also run in each subclass, where it has not been verified.
        let is_extended = |host: &Self| {
            let clause = format!("extends {}", simple_name(&host.class).rsplit('$').next().unwrap_or_default());
            let mut rests = sources.iter().flat_map(|source| source.text().split(&clause).skip(1));
            rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let mut known = std::collections::BTreeMap::new();
        hosts.retain(|host| !*known.entry(host.class.clone()).or_insert_with(|| is_extended(host)));
        hosts.sort_by_cached_key(|host| {
            let text = &host.source.text()[host.body.range()];
            let calls = text.contains(&format!("{}(", target.method_name()));
            (!host.covers, !calls, !target.is_home(&host.run_class), text.len())
        });
        hosts
    }

    fn read(
        source: &'s SourceFile,
        method: Node<'_>,
        (suite, run_class, class): (usize, Arc<str>, String),
        covers: bool,
    ) -> Option<Self> {
        let annotations = method.child(Kind::Modifiers).into_iter().flat_map(Node::children);
        let mut names = annotations.filter_map(|annotation| Some(annotation.field(Field::Name)?.text()));
        let annotation = names.find(|name| simple_name(name) == "Test").map(|name| format!("@{name}"));
        let name = method.field(Field::Name)?.text().to_owned();
        let fields = method
            .parent()?
            .children()
            .filter(|it| it.kind() == Kind::FieldDeclaration && !has_modifier(*it, "static"));
        let fields = fields.flat_map(|list| list.fields(Field::Declarator)).filter_map(|it| it.field(Field::Name));
        (parameters(method).next().is_none() && (annotation.is_some() || name.starts_with("test"))).then_some(Self {
            source,
            suite,
            run_class,
            class,
            name,
            annotation,
            modifiers: if has_modifier(method, "public") { "public void" } else { "void" },
            throws: method.child(Kind::Throws).map_or(String::new(), |clause| format!(" {}", clause.text())),
            span: method.span(),
            body: method.field(Field::Body)?.span(),
            fields: fields.map(|name| name.text().to_owned()).collect(),
            covers,
        })
    }

    /// As `CartTest#adds`.
    pub(super) fn short_name(&self) -> String {
        format!("{}#{}", simple_name(&self.class), self.name)
    }

    /// A method to put after this one, indented like it. A tab at the start of a line stands for one more level.
    pub(super) fn neighbour(&self, name: &str, throws: &str, lines: &[String]) -> String {
        let text = self.source.text();
        let indent_at = |offset: u32| {
            let line = &text[self.source.line_span(self.source.line(offset)).range()];
            &line[..line.len() - line.trim_start().len()]
        };
        let outer = indent_at(self.span.start);
        let first = text[self.body.range()][1..].find(|c: char| !c.is_whitespace()).unwrap_or(0) as u32;
        let level =
            indent_at(self.body.start + 1 + first).strip_prefix(outer).filter(|it| !it.is_empty()).unwrap_or("    ");
        let indented = |line: &String| {
            let rest = line.trim_start_matches('\t');
            format!("{}{rest}", level.repeat(1 + line.len() - rest.len()))
        };
        let is_brace_alone = text[..self.body.start as usize].trim_end_matches([' ', '\t']).ends_with('\n');
        let header = format!("{} {name}(){throws}", self.modifiers);
        let header = if is_brace_alone { vec![header, "{".to_owned()] } else { vec![header + " {"] };
        let all =
            self.annotation.clone().into_iter().chain(header).chain(lines.iter().map(indented)).chain(["}".to_owned()]);
        let end = line_end(self.source);
        all.fold(end.to_owned(), |text, line| format!("{text}{end}{outer}{line}"))
    }
}

pub(super) fn line_end(source: &SourceFile) -> &'static str {
    if source.text().contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn class_of(test: &str) -> &str {
    test.split('#').next().unwrap_or_default()
}
