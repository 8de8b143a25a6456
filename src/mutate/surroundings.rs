//! The code around a mutant, which tells the mutants that belong together and finds a mutant again after a move.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::java::{Field, Kind, Node, Span};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surroundings {
    /// The statement around the change. Of one that holds other statements, only the head.
    pub statement: Span,
    /// The condition around the change, as one operand of `&&` or `||`. Without one, the statement.
    pub subject: Span,
    /// A hash of the statement and the change, whatever their layout and comments.
    pub change: u64,
    /// The same, whatever the names in the statement are.
    pub shape: u64,
}

impl Surroundings {
    /// Of the change of `span` to `replacement` in the file whose tree starts at `root`.
    pub(crate) fn of(root: Node<'_>, span: Span, replacement: &str) -> Self {
        let node = root.covering(span);
        let upwards = || std::iter::once(node).chain(node.ancestors());
        let is_whole = |it: &Node<'_>| {
            it.is_statement()
                || matches!(it.kind(), Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::EnumConstant)
        };
        let holder = upwards().find(is_whole).unwrap_or(node);
        let is_body =
            |it: &Node<'_>| it.role() != Some(Field::Init) && (it.is_statement() || it.kind() == Kind::SwitchBlock);
        let mut statement = if matches!(holder.kind(), Kind::Block | Kind::Program) { span } else { holder.span() };
        for body in holder.children().filter(is_body).map(Node::span) {
            if body.start >= span.end {
                statement.end = statement.end.min(body.start);
            } else if body.end <= span.start {
                statement.start = statement.start.max(body.end);
            }
        }
        let is_operand = |it: &Node<'_>| {
            let operator = it.parent().and_then(|above| above.field(Field::Operator));
            it.role() == Some(Field::Condition)
                || operator.is_some_and(|operator| matches!(operator.text(), "&&" | "||"))
        };
        let subject = upwards().take_while(|it| *it != holder).find(is_operand).map_or(statement, Node::span);

        let tokens = Vec::from_iter(holder.tokens().filter(|token| statement.contains(token.span())));
        let place = [span.start, span.end].map(|offset| tokens.partition_point(|token| token.span().end <= offset));
        // An operator keeps the comments of the text that it changes.
        let between = tokens
            .array_windows()
            .map(|[a, b]| root.source().text()[a.span().end as usize..b.span().start as usize].trim());
        let replacement = between
            .filter(|it| !it.is_empty())
            .fold(replacement.to_owned(), |text, comment| text.replace(comment, " "));
        let is_name = |token: &Node<'_>| matches!(token.kind(), Kind::Identifier | Kind::TypeIdentifier);
        let hash = |ignored: BTreeSet<&str>| {
            let words = replacement.split(|c: char| !c.is_alphanumeric() && c != '_');
            let signs = String::from_iter(replacement.chars().filter(char::is_ascii_punctuation).filter(|&c| c != '_'));
            let texts = tokens.iter().map(|token| token.text()).chain(words).filter(|text| !text.is_empty());
            FxBuildHasher.hash_one((
                Vec::from_iter(texts.map(|it| if ignored.contains(it) { "" } else { it })),
                signs,
                place,
            ))
        };
        let names = tokens.iter().filter(|token| is_name(token)).map(|token| token.text()).collect();
        Self { statement, subject, change: hash(BTreeSet::new()), shape: hash(names) }
    }
}

/// For each survivor, given with its file, the position of the first one of its gap. A gap has the survivors of one
/// condition or statement, which one test often kills, and those that make one change to equal statements of a file.
pub(crate) fn gaps<F: Copy + Eq + Hash>(survivors: &[(F, Surroundings)]) -> Vec<usize> {
    let mut sets = UnionFind::new(survivors.len());
    let (mut subjects, mut changes, mut firsts) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for (at, &(file, Surroundings { subject, change, .. })) in survivors.iter().enumerate() {
        sets.union(at, *subjects.entry((file, subject.start, subject.end)).or_insert(at));
        sets.union(at, *changes.entry((file, change)).or_insert(at));
    }
    (0..survivors.len()).map(|at| *firsts.entry(sets.find_mut(at)).or_insert(at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::{SourceFile, Tree};

    const CODE: &str = "class A {
        A low(int a) { if (a >= 0 && ok(a)) { sum = a + 1; } return this; }
        A high(int b) { do { sum = b /* more */ + 1; } while (b < 9); return  this; }
    }";

    /// The change of the text that follows `before`.
    fn of(before: &str, original: &str, replacement: &str) -> Surroundings {
        let source = SourceFile::from_text("A.java", CODE);
        let start = (CODE.find(&format!("{before}{original}")).unwrap() + before.len()) as u32;
        let span = Span { start, end: start + original.len() as u32 };
        Surroundings::of(Tree::parse(&source).unwrap().root(&source), span, replacement)
    }

    #[test]
    fn a_gap_has_one_condition_or_statement_or_one_change_to_equal_statements() {
        let changes = [
            of("", "a >= 0", "true"),
            of("a >= ", "0", "-1"),
            of("(", "a", "Math.abs(a)"),
            of("", "ok(a)", "true"),
            of("", "a + 1", "a - 1"),
            of("", "sum = a + 1;", ""),
            of("return ", "this", "null"),
            of("return  ", "this", "null"),
            of("", "b /* more */ + 1", "b /* more */ - 1"),
        ];
        assert_eq!(gaps(&changes.map(|it| (0, it))), [0, 0, 0, 3, 4, 4, 6, 6, 8]);
        assert_eq!(gaps(&[(0, changes[6]), (1, changes[7])]), [0, 1]);
        assert_eq!(changes[4].shape, changes[8].shape);
        assert_ne!(changes[4].shape, of("", "a + 1", "a * 1").shape);
    }

    #[test]
    fn the_statement_of_a_condition_is_its_head() {
        let heads = [of("a >= ", "0", "1"), of("b < ", "9", "1")].map(|it| CODE[it.statement.range()].trim());
        assert_eq!(heads, ["if (a >= 0 && ok(a))", "while (b < 9);"]);
    }
}
