//! What the sources, the stack traces and the history say about the places that failing tests reach.

use std::collections::{BTreeSet, HashMap};

use super::inquiry::Inquiry;
use super::words::{Words, class_and_member, cosines, words};
use super::{Level, Since};
use crate::java::{Kind, Node, SourceFile, Tree};
use crate::localize::trace::{Failure, Test};
use crate::mutate;

/// The code around a failure.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    /// The main sources, as they were traced.
    pub sources: &'a [&'a SourceFile],
    pub tests: &'a [&'a SourceFile],
    /// The names of the members that have changed in the file at a path.
    pub history: &'a dyn Fn(&str, Since) -> BTreeSet<String>,
}

/// What the source of a failing test tells.
#[derive(Default)]
struct Witness {
    calls: BTreeSet<String>,
    calls_at_failure: BTreeSet<String>,
    words: Words,
}

impl Inquiry<'_> {
    pub(super) fn gather_clues(&mut self) {
        self.follow_stack_traces();
        let (methods, documents): (Vec<usize>, Vec<Words>) = self.read_methods().into_iter().unzip();
        let witnesses: Vec<Witness> =
            self.spectrum.failing().map(|(_, test)| witness(test, self.scene.tests)).collect();
        let query: Words = witnesses.iter().flat_map(|witness| witness.words.iter().cloned()).collect();
        for (method, cosine) in methods.into_iter().zip(cosines(&query, &documents)) {
            let facts = &mut self.evidence.methods[method];
            let name = class_and_member(&facts.name).1;
            let share = |calls: fn(&Witness) -> &BTreeSet<String>| {
                witnesses.iter().filter(|witness| calls(witness).contains(name)).count() as f32 / witnesses.len() as f32
            };
            (facts.named, facts.named_at_failure) = (share(|it| &it.calls), share(|it| &it.calls_at_failure));
            facts.shared_words = cosine as f32;
        }
    }

    fn follow_stack_traces(&mut self) {
        let failing = self.evidence.tests.failing as f32;
        for failure in self.spectrum.failing().filter_map(|(_, test)| test.failure.as_ref()) {
            let mut seen = BTreeSet::new();
            let frames = failure.frames.iter().filter_map(|frame| frame.statement);
            for (above, origin) in frames.filter(|&origin| seen.insert(origin)).enumerate() {
                let stack = &mut self.evidence.statements[self.positions[origin as usize]].stack;
                *stack = (*stack + 1.0 / (above + 1) as f32 / failing).min(1.0);
            }
        }
    }

    /// Notes the size and the history of each reached method, and gives its words.
    fn read_methods(&mut self) -> Vec<(usize, Words)> {
        let mut reached = HashMap::new();
        for method in self.evidence.candidates(Level::Method) {
            let first = self.statement(method.statements.start);
            reached.insert((first.file, first.method.clone()), method.index);
        }
        let mut documents = Vec::new();
        for file in self.reached_files() {
            let source = self.scene.sources[file];
            let Ok(tree) = Tree::parse(source) else { continue };
            let [uncommitted, recent] =
                [Since::LastCommit, Since::RecentCommits].map(|since| (self.scene.history)(source.path(), since));
            for member in mutate::members(tree.root(source)) {
                let Some(&method) = reached.get(&(file, member.name.clone())) else { continue };
                let facts = &mut self.evidence.methods[method];
                facts.uncommitted = uncommitted.contains(&*member.name);
                facts.recently_changed = recent.contains(&*member.name);
                documents.push((method, words_in(member.declaration)));
                // Braces and `final` are a matter of style.
                for token in member.body.tokens().filter(|token| !matches!(token.text(), "{" | "}" | "final")) {
                    let Some(origin) = self.spectrum.statement_at(file, token.span()) else { continue };
                    let facts = &mut self.evidence.statements[self.positions[origin as usize]];
                    facts.tokens += 1;
                    facts.decisions += u32::from(decides(token));
                }
            }
        }
        documents
    }
}

fn decides(token: Node<'_>) -> bool {
    matches!(token.text(), "if" | "for" | "while" | "case" | "catch" | "&&" | "||" | "?")
        && token.parent().is_some_and(|parent| parent.kind() != Kind::Wildcard)
}

/// The words of names and strings. Comments are left out: they may describe what the code ought to do.
fn words_in(node: Node<'_>) -> Words {
    let speaks = |token: &Node| matches!(token.kind(), Kind::Identifier | Kind::TypeIdentifier | Kind::StringLiteral);
    node.tokens().filter(speaks).flat_map(|token| words(token.text())).collect()
}

/// The names of the methods and constructors that are called or referred to.
fn calls_in(node: Node<'_>) -> BTreeSet<String> {
    let tokens: Vec<&str> = node.tokens().map(Node::text).collect();
    let called = tokens.array_windows().filter_map(|pair| match *pair {
        ["new" | "::", name] | [name, "("] => Some(name.to_owned()),
        _ => None,
    });
    called.collect()
}

fn witness(test: &Test, sources: &[&SourceFile]) -> Witness {
    let Some(Failure { frames, message, .. }) = &test.failure else { return Witness::default() };
    let (class, name) = class_and_member(&test.name);
    let mut witness = Witness { words: words(message), ..Witness::default() };
    for source in sources {
        let lines: Vec<u32> = frames.iter().filter(|frame| frame.file == source.path()).map(|it| it.line).collect();
        let is_own = source.path().rsplit('/').next().and_then(|file| file.strip_suffix(".java")) == Some(class);
        let Some(Ok(tree)) = (is_own || !lines.is_empty()).then(|| Tree::parse(source)) else { continue };
        let holds =
            |node: Node<'_>, line: &u32| (source.line(node.span().start)..=source.line(node.span().end)).contains(line);
        for method in mutate::methods(tree.root(source)) {
            if class_and_member(&method.name).1 == name || lines.iter().any(|line| holds(method.body, line)) {
                witness.calls.extend(calls_in(method.body));
                witness.words.extend(words_in(method.declaration));
            }
            for line in lines.iter().filter(|line| holds(method.body, line)) {
                let mut statements = method.body.descendants().filter(|node| node.is_statement() && holds(*node, line));
                witness.calls_at_failure.extend(statements.next_back().into_iter().flat_map(calls_in));
            }
        }
    }
    witness
}
