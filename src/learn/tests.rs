//! Each stage of learning, on pairs small enough to work out on paper.

use super::*;
use crate::java::SourceFile;

fn pairs(rows: &[(&str, &str)]) -> Vec<Pair> {
    rows.iter().map(|(buggy, fixed)| Pair { buggy: (*buggy).to_owned(), fixed: (*fixed).to_owned() }).collect()
}

fn shown(pattern: &Pattern) -> String {
    format!("{} → {}", pattern.fixed(), pattern.buggy()).trim().to_owned()
}

/// The patterns of rows of buggy and fixed code, each after its support.
fn learned(rows: &[(&str, &str)], min_support: u32) -> Vec<String> {
    let lesson = learn(&pairs(rows), &Options { min_support, ..Options::default() });
    assert_eq!(lesson.unparsable, 0, "{rows:?}");
    lesson.patterns.iter().map(|pattern| format!("{}: {}", pattern.support(), shown(pattern))).collect()
}

/// The canonical edits of one pair, innermost first.
fn cuts(buggy: &str, fixed: &str) -> Vec<Edit> {
    edits(&pairs(&[(buggy, fixed)])[0], &Options::default()).unwrap()
}

fn text(edit: &Edit) -> String {
    Pattern::learned(edit, 1).map_or("unusable".to_owned(), |pattern| shown(&pattern))
}

#[test]
fn an_edit_is_cut_at_every_level_with_canonical_names_and_numbers() {
    let levels: Vec<String> = cuts("int n = a.length() * 60;", "int n = a.size() * 60;").iter().map(text).collect();
    let expected = [
        "$a.size() → $a.length()",
        "$a.size() * $b → $a.length() * $b",
        "int $a = $b.size() * $c; → int $a = $b.length() * $c;",
        "{ int $a = $b.size() * $c; } → { int $a = $b.length() * $c; }",
    ];
    assert_eq!(levels[1..], expected);
    assert_eq!(text(&cuts("wait(0);", "wait(250);")[0]), "$NUMBER → 0");
}

#[test]
fn line_fragments_are_completed() {
    for line in [
        "if (a > b) {",
        "} else if (a > b) {",
        "} while (a > b);",
        "for (int i = 0; a > b; i++)",
        "&& a > b) {",
        "a > b ||",
        ".filter(x -> a > b)",
        "f(\"(\", a > b, // why {",
        "a > b, c);",
        "? a > b",
        "return c ? a > b :",
        "case 1: return a > b;",
        "private static final boolean B = a > b;",
        "@Override public boolean f() { return a > b; }",
        "package p; import q.R; class A { boolean f() { return a > b; } }",
    ] {
        assert_eq!(learned(&[(line, &line.replace("a > b", "a >= b"))], 1), ["1: $a >= $b → $a > $b"], "{line}");
    }
    assert_eq!(learned(&[("} catch (Exception e) {", "} catch (Throwable t) {"); 2], 1), [""; 0]);
    assert_eq!(learned(&[("void f(int a,", "synchronized void f(long a,")], 1), ["1: synchronized →", "1: long → int"]);
}

#[test]
fn rows_that_do_not_parse_or_repeat_are_counted_and_skipped() {
    let deep = format!("f({}1{});", "g(".repeat(5000), ")".repeat(5000));
    let rows =
        [("a > b", "a >= b"), ("a > b", "a >= b"), ("# no Java", "a"), ("\"open", "'"), (&deep, "f();"), ("/*", "é")];
    let lesson = learn(&pairs(&rows), &Options::default());
    assert_eq!((lesson.repeated, lesson.unparsable, lesson.patterns[0].support()), (1, 3, 1));
}

#[test]
fn anti_unification_keeps_what_is_shared_and_uses_one_variable_on_both_sides() {
    let merged = |a: (&str, &str), b: (&str, &str)| {
        let level = |(buggy, fixed)| cuts(buggy, fixed).into_iter().rev().nth(2).unwrap();
        unify::anti_unify(&level(a), &level(b)).map(|edit| text(&edit)).unwrap()
    };
    // A keeps `null`, and C goes into the operators.
    let (first, second) = (("return a;", "return a || b == null;"), ("return c;", "return c || d == null;"));
    assert_eq!(merged(first, second), "$a || $b == null → $a");
    // B: both calls are unmodified, so they become one variable although their labels agree.
    let (first, second) = (("return f(a);", "return !f(a);"), ("return g(1);", "return !g(1);"));
    assert_eq!(merged(first, second), "!$a → $a");
    // D: what differs becomes a variable, and a list of another length a `$$` variable.
    let (first, second) = (("return a;", "return a.trim();"), ("return b;", "return b.substring(1);"));
    assert_eq!(merged(first, second), "$a.$b($$c) → $a");
}

#[test]
fn clusters_generalize_bottom_up_and_rank_by_support_times_specificity() {
    let rows = [
        ("if (a.b()) {", "if (a != null && a.b()) {"),
        ("return c.d();", "return c != null && c.d();"),
        ("while (e) {", "while (i < n && e) {"),
        ("x = false;", "x = true;"),
        ("f(false);", "f(true);"),
    ];
    assert_eq!(learned(&rows, 2), ["2: true → false", "2: $a != null && $a.$b() → $a.$b()", "3: $a && $b → $b"]);
    let top = learn(&pairs(&rows), &Options { top: Some(1), ..Options::default() }).patterns;
    assert_eq!(top.iter().map(Pattern::score).collect::<Vec<_>>(), [2.0]);
}

#[test]
fn statements_are_aligned_so_that_each_change_is_its_own_edit() {
    let found = learned(&[("void f() { a(); b(1); c(); }", "void f() { x = y; a(); b(0); c(); }")], 1);
    assert!(found.contains(&"1: 0 → 1".to_owned()) && found.contains(&"1: $a = $b; →".to_owned()), "{found:?}");
    let swaps = [("a(); b = 1;", "b = 1; a();"), ("c++; d.e();", "d.e(); c++;")];
    assert_eq!(learned(&swaps, 2), ["2: $a; $b; → $b; $a;"]);
}

#[test]
fn each_elimination_rule_drops_its_kind_of_pattern() {
    let first = |buggy, fixed, support| eliminate::reason(&cuts(buggy, fixed)[0], support);
    assert_eq!(first("f(20);", "f(30);", 9), Some(Rule::NoOp));
    assert_eq!(first("f(a + b);", "f(a);", 9), Some(Rule::UnboundVariable));
    assert_eq!(first("f(null);", "f(a);", 9), Some(Rule::DestructiveRoot));
    let (buggy, fixed) = ("f(null);", "f(Cache.open(Mode.FAST, true).first());");
    assert_eq!([1, 2].map(|support| first(buggy, fixed, support)), [Some(Rule::OversizedSingleton), None]);
    assert_eq!([1, 2].map(|support| first("Set a;", "List a;", support)), [Some(Rule::IdentifierOnly), None]);
}

#[test]
fn portable_patterns_keep_only_the_names_of_the_jdk() {
    let rows = pairs(&[("a.charge(b);", "a.refund(b);"), ("c.floor(d);", "c.ceil(d);")]);
    let all = |portable| {
        learn(&rows, &Options { portable, ..Options::default() }).patterns.iter().map(shown).collect::<Vec<_>>()
    };
    assert_eq!(all(false), ["$a.ceil($b) → $a.floor($b)", "$a.refund($b) → $a.charge($b)"]);
    assert_eq!(all(true), ["$a.ceil($b) → $a.floor($b)"]);
}

#[test]
fn neither_the_order_of_the_pairs_nor_the_threads_change_the_file() {
    let values = ["a", "b.c()", "!d", "e < 1", "f(g, 7)", "h == null", "true", "i && j"];
    let rows =
        values.iter().flat_map(|x| values.map(|y| [(*x).to_owned(), format!("{x} || {y}"), format!("k({x}, {y})")]));
    let mut pairs: Vec<Pair> = rows
        .flat_map(|[a, b, c]| [(a.clone(), b), (a, c)])
        .map(|(buggy, fixed)| Pair { buggy: format!("return {buggy};"), fixed: format!("return {fixed};") })
        .collect();
    let file = |pairs: &[Pair], threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        Pattern::file(&pool.install(|| learn(pairs, &Options::default())).patterns, &[])
    };
    let first = file(&pairs, 1);
    pairs.reverse();
    assert_eq!(file(&pairs, 3), first);
    assert!(Pattern::parse(&SourceFile::from_text("ops.toml", first)).unwrap().len() > 1);
}
