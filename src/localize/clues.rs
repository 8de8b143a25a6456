//! What the sources, the stack traces and the history say about the places that failing tests reach.

use std::collections::{BTreeSet, HashMap};

use super::inquiry::Inquiry;
use super::witness::{Names, Witness};
use super::words::{Words, class_and_member, cosines, words_in};
use super::{Level, Since};
use crate::features::Member;
use crate::java::{Kind, Node, SourceFile, Tree};
use crate::mutate;

/// So many of the passing tests that are most like the failing ones are told apart.
const NEAREST: usize = u16::BITS as usize;

/// The code around a failure.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    /// The main sources, as they were traced.
    pub sources: &'a [&'a SourceFile],
    pub tests: &'a [&'a SourceFile],
    /// The names of the members that have changed in the file at a path.
    pub history: &'a dyn Fn(&str, Since) -> BTreeSet<String>,
    /// The logarithm of the risk of each of these members of a file.
    pub risks: &'a dyn Fn(&SourceFile, &[Member]) -> Vec<f32>,
}

impl Inquiry<'_> {
    pub(super) fn gather_clues(&mut self) {
        self.follow_stack_traces();
        self.compare_with_nearest_tests();
        let (methods, documents): (Vec<usize>, Vec<Words>) = self.read_methods().into_iter().unzip();
        let witnesses: Vec<Witness> =
            self.spectrum.failing().map(|(_, test)| Witness::of(test, self.scene.tests)).collect();
        let query: Words = witnesses.iter().flat_map(|witness| witness.words.iter().cloned()).collect();
        for (method, cosine) in methods.into_iter().zip(cosines(&query, &documents)) {
            let facts = &mut self.evidence.methods[method];
            let name = class_and_member(&facts.name).1;
            let share = |calls: fn(&Witness) -> &Names| {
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

    /// Tests are alike by the share of their statements that both execute.
    fn compare_with_nearest_tests(&mut self) {
        let failing = BTreeSet::from_iter(self.spectrum.failing().flat_map(|(_, test)| test.covered.iter().copied()));
        let passing = self.spectrum.tests.iter().filter(|test| test.failure.is_none() && test.set_aside.is_none());
        let likeness = |covered: &[u32]| {
            let shared = covered.iter().filter(|origin| failing.contains(origin)).count();
            shared as f64 / (covered.len() + failing.len() - shared).max(1) as f64
        };
        let mut nearest = Vec::from_iter(passing.map(|test| (likeness(&test.covered), &test.covered)));
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (place, (_, covered)) in nearest.into_iter().take(NEAREST).enumerate() {
            for &origin in covered {
                self.evidence.statements[self.positions[origin as usize]].nearest_tests |= 1 << place;
            }
        }
    }

    /// Notes the size, the history and the risk of each reached method, and gives its words.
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
            let root = tree.root(source);
            let members = mutate::members(root).into_iter();
            let members = Vec::from_iter(members.filter_map(|it| Some((*reached.get(&(file, it.name.clone()))?, it))));
            let risks = (self.scene.risks)(source, &Vec::from_iter(members.iter().map(|it| Member::new(&it.1, root))));
            for ((method, member), risk) in members.into_iter().zip(risks) {
                let facts = &mut self.evidence.methods[method];
                facts.risk = risk;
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
