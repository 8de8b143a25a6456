//! What a job is, whatever moves around it, and where in the compiled code it lives.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::once;

use rayon::prelude::*;

use super::code::Code;
use super::print::Print;
use crate::execute::Job;
use crate::java::{Field, Kind, Node, NodeId, SourceFile, Tree};
use crate::jvm::{Part, Parts, sorted};
use crate::{Error, Result};

pub(super) struct Subject {
    /// Of the file's path, the member's tokens, the imports that it may use, and the change.
    pub key: Print,
    /// No test reaches it without touching one of these.
    pub home: Parts,
    /// The classes of its file.
    pub file: Parts,
    /// What the names in its member and its replacement may stand for. This decides what it compiles to.
    pub names: Vec<Parts>,
}

/// A method, field, initializer or the like, of a class that is not inside one.
struct Member<'t> {
    print: Print,
    tokens: Vec<Node<'t>>,
    words: BTreeSet<&'t str>,
    names: Parts,
    home: Parts,
}

/// One for each job.
pub(super) fn subjects(jobs: &[Job<'_>], code: &Code) -> Result<Vec<Subject>> {
    let mut by_file: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    jobs.iter().enumerate().for_each(|(at, job)| by_file.entry(job.source.path()).or_default().push(at));
    let of_file = |positions: Vec<usize>| -> Result<Vec<(usize, Subject)>> {
        let source = jobs[positions[0]].source;
        let tree = Tree::parse(source)
            .map_err(|error| Error::input(format_args!("{}: {error}", source.path()), "Fix the syntax error."))?;
        let mut file = File::new(source, &tree, code);
        Ok(positions.into_iter().map(|at| (at, file.subject(&jobs[at]))).collect())
    };
    let files: Vec<Vec<_>> = by_file.into_par_iter().map(|(_, positions)| of_file(positions)).collect::<Result<_>>()?;
    let mut subjects: Vec<_> = files.into_iter().flatten().collect();
    subjects.sort_by_key(|(at, _)| *at);
    Ok(subjects.into_iter().map(|(_, subject)| subject).collect())
}

struct File<'t> {
    root: Node<'t>,
    code: &'t Code,
    /// With slashes, and one at the end unless it is empty.
    package: String,
    /// The simple name that each brings in, or `*`, and its text.
    imports: Vec<(&'t str, String)>,
    classes: Parts,
    members: BTreeMap<NodeId, Member<'t>>,
}

impl<'t> File<'t> {
    fn new(source: &'t SourceFile, tree: &'t Tree, code: &'t Code) -> Self {
        let root = tree.root(source);
        let name = root.child(Kind::PackageDeclaration).and_then(|declaration| declaration.named_children().last());
        let package = name.map_or(String::new(), |name| (name.compact_text() + ".").replace('.', "/"));
        let imports = root.children().filter(|node| node.kind() == Kind::ImportDeclaration).map(|import| {
            let is_module = import.tokens().nth(1).is_some_and(|word| word.text() == "module");
            (import.tokens().nth_back(1).filter(|_| !is_module).map_or("*", Node::text), import.compact_text())
        });
        // A compact source file's class is named after the file.
        let stem = source.path().rsplit('/').next().and_then(|name| name.strip_suffix(".java"));
        let tops: Vec<String> =
            root.children().filter_map(name_of).chain(stem).map(|it| package.clone() + it).collect();
        let classes = sorted(tops.iter().flat_map(|top| code.nest(top)));
        Self { root, code, package, imports: imports.collect(), classes, members: BTreeMap::new() }
    }

    fn subject(&mut self, job: &Job<'_>) -> Subject {
        let changed = self.root.covering(job.span);
        let node = once(changed).chain(changed.ancestors()).filter(|node| is_member(*node)).last().unwrap_or(self.root);
        if !self.members.contains_key(&node.id()) {
            self.members.insert(node.id(), self.member(node));
        }
        let member = &self.members[&node.id()];

        let first = member.tokens.partition_point(|token| token.span().end <= job.span.start);
        let within = member.tokens.get(first).map(|token| job.span.start.saturating_sub(token.span().start));
        let change = (first, within, &job.source.text()[job.span.range()], job.replacement, job.keeps_type);
        let new: BTreeSet<&str> = words(job.replacement).filter(|word| !member.words.contains(word)).collect();
        let is_used = |(name, _): &&(&str, String)| *name == "*" || member.words.contains(name) || new.contains(name);
        let imports: BTreeSet<_> = self.imports.iter().filter(is_used).collect();
        Subject {
            key: Print::of((job.source.path(), &self.package, imports, member.print, change)),
            home: member.home.clone(),
            file: self.classes.clone(),
            names: vec![member.names.clone(), sorted(new.into_iter().map(Part::declared_as))],
        }
    }

    fn member(&self, node: Node<'t>) -> Member<'t> {
        let mut types: Vec<&str> = node.ancestors().filter_map(name_of).collect();
        types.reverse();
        let class = format!("{}{}", self.package, types.join("$"));
        let name = match node.kind() {
            Kind::MethodDeclaration => name_of(node),
            Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration => Some("<init>"),
            _ => None,
        };
        let methods = name.map(|name| self.code.methods(&class, name)).filter(|methods| !methods.is_empty());

        let tokens: Vec<Node<'t>> = node.tokens().collect();
        let texts = || tokens.iter().map(|token| token.text());
        // Only initializer blocks can be alike.
        let earlier = node.parent().into_iter().flat_map(Node::children).take_while(|other| *other != node);
        let twins = earlier.filter(|other| other.tokens().map(Node::text).eq(texts())).count();
        let print = Print::of((&class, twins, texts().collect::<Vec<_>>()));
        let identifiers = tokens.iter().filter(|token| matches!(token.kind(), Kind::Identifier | Kind::TypeIdentifier));
        let words: BTreeSet<&str> = identifiers.map(|token| token.text()).collect();
        let names = sorted(words.iter().map(|word| Part::declared_as(word)).chain([Part::named(&class)]));
        Member { print, tokens, words, names, home: methods.unwrap_or_else(|| self.classes.clone()) }
    }
}

fn is_member(node: Node<'_>) -> bool {
    use Kind::*;
    let in_body = node.parent().is_some_and(|parent| {
        matches!(parent.kind(), ClassBody | InterfaceBody | EnumBody | EnumBodyDeclarations | AnnotationTypeBody)
    });
    let is_type = matches!(
        node.kind(),
        ClassDeclaration
            | InterfaceDeclaration
            | EnumDeclaration
            | RecordDeclaration
            | AnnotationTypeDeclaration
            | EnumBodyDeclarations
    );
    in_body && !is_type
}

fn name_of(node: Node<'_>) -> Option<&str> {
    node.field(Field::Name).map(Node::text)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}
