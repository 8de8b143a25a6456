use super::candidates::FIXES;
use super::site::{Site, enum_names};
use super::{conditions, substitutions};
use crate::analyze::Analyzer;
use crate::java::{FileTypes, SourceFile, Tree};

const OTHER: &str = "class B { enum Mode { STRICT, LOOSE, ANY } B(String text) {} B(String text, Mode mode) {} }";

/// What the templates make of the `statement` in a class with these `members`, each class on one line.
fn repaired(members: &str, statement: &str) -> Vec<String> {
    let sources = [("A.java", &*format!("class A {{ {members} }}")), ("B.java", OTHER)];
    let sources = sources.map(|(path, text)| SourceFile::from_text(path, text));
    let (analyzer, trees) = (Analyzer::new(&sources), sources.each_ref().map(|source| Tree::parse(source).unwrap()));
    let (root, enums) = (trees[0].root(&sources[0]), Vec::from_iter(enum_names(trees[1].root(&sources[1]))));
    let types = FileTypes::new(analyzer.types(), root);
    let node = root.descendants().find(|node| node.is_statement() && node.text().starts_with(statement)).unwrap();
    let site = Site::new(node, &types, &enums);
    let edits = substitutions::edits(&site).into_iter().chain(conditions::edits(&site));
    let texts = edits.map(|edit| sources[0].spliced(edit.span, &edit.replacement));
    let parses = |text: &String| assert!(Tree::parse(&sources[0].with_text(text)).is_ok(), "{text}");
    texts.inspect(parses).map(|text| Vec::from_iter(text.split_whitespace()).join(" ")).collect()
}

#[test]
fn templates_propose_the_usual_fixes_and_nothing_that_is_out_of_scope() {
    let check = |members: &str, statement: &str, wanted: &[&str], unwanted: &[&str]| {
        let texts = repaired(members, statement);
        let has = |code: &str| texts.iter().any(|text| text.contains(code));
        wanted.iter().for_each(|code| assert!(has(code), "no `{code}` in {texts:#?}"));
        unwanted.iter().for_each(|code| assert!(!has(code), "`{code}` in {texts:#?}"));
    };
    check(
        "B f(String s) { return new B(s); }",
        "return",
        &["new B(s, B.Mode.LOOSE)", "if (s.isEmpty()) { return null; } return new B(s);", "if (s == null) { throw"],
        &["new B(s, true)", "return s;"],
    );
    check("B f() { return new B(null, B.Mode.LOOSE); }", "return", &["B.Mode.ANY", "B.Mode.STRICT"], &["LOOSE"]);
    check(
        "int size; static int f(int[] a, int i) { int unset; int x = a[i]; int later = 0; return x; }",
        "int x",
        &["if (i >= a.length) { return -1; } int x", "a[i - 1]"],
        &["a[size]", "a[later]", "a[unset]", "a[x]", "throw", "continue"],
    );
    check(
        "boolean on; void f(String[] all, int n) { for (String s : all) { if (s.length() < n || n > 9) n--; } }",
        "if",
        &[
            "s != null && (s.length() < n || n > 9)",
            "!on || s.length()",
            "s.length() != n",
            "if (s == null) { continue; }",
        ],
        &["throw"],
    );
    check(
        "java.util.List<A> all; void f(A a) { all.get(0).f(a); }",
        "all",
        &["if (all.get(0) != null) { all.get(0).f(a); }", "if (0 >= all.size()) { return; }"],
        &[],
    );
    check("double f(int a, int b) { return a / b; }", "return", &["(double) a / b", "a % b", "b / b"], &[]);
}

#[test]
fn the_learned_fixes_are_the_learned_operators_in_reverse() {
    let has = |before: &str, after: &str| FIXES.patterns.iter().any(|it| it.fixed() == before && it.buggy() == after);
    assert!(has("$a == $b", "$a.equals($b)"));
    // Nothing says what the condition of this fix would be.
    assert!(!has("$a;", "if ($b) { $a; }"));
}
