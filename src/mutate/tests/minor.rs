//! Which survivors are held back, and which that look alike are not.

use super::{class, edit, generated};
use crate::java::Tree;
use crate::mutate::{Config, Minor};

/// The edits that have the reason `wanted`, and how many other mutants there are. No other reason may occur.
#[track_caller]
fn held_back(wanted: Minor, members: &str) -> (Vec<String>, usize) {
    let source = class(members);
    let mutants = generated(&source, &Config::default()).mutants;
    let reasons = Minor::of_each(Tree::parse(&source).unwrap().root(&source), &mutants);
    assert!(reasons.iter().flatten().all(|reason| *reason == wanted), "{reasons:?}");
    let minor = mutants.iter().zip(reasons).filter(|(_, reason)| reason.is_some());
    let edits: Vec<_> = minor.map(|(mutant, _)| edit(&source, mutant).replace('≡', "→")).collect();
    let others = mutants.len() - edits.len();
    (edits, others)
}

#[test]
fn hash_codes_descriptions_and_printing_are_held_back_whole() {
    let cases = [
        (Minor::HashCode, "int n; public int hashCode() { return 31 * n; }", "int hashCode(int n) { return 31 * n; }"),
        (
            Minor::Wording,
            "int n; public String toString() { return \"n\" + n; }",
            "String toString(int n) { return \"n\" + n; }",
        ),
        (
            Minor::Wording,
            "class AnError { String createMessage(int n) { return \"\" + n; } }",
            "class Mail { String createMessage(int n) { return \"\" + n; } }",
        ),
        (
            Minor::Console,
            "void f(int n) { System.err.println(n + 1); }",
            "java.io.PrintStream out; void f(int n) { this.out.println(n + 1); }",
        ),
    ];
    for (reason, minor, alike) in cases {
        assert!(matches!(held_back(reason, minor), (edits, 0) if !edits.is_empty()), "{minor}");
        assert!(matches!(held_back(reason, alike), (edits, 1..) if edits.is_empty()), "{alike}");
    }
}

#[test]
fn only_skipping_the_identity_test_of_equals_is_a_shortcut() {
    let members = "public boolean equals(Object o) { if (this == o) return true; return o instanceof A; }
        boolean isMe(Object me) { if (me == this) return true; return false; }";
    assert_eq!(held_back(Minor::Shortcut, members).0, ["this == o → false"]);
}

#[test]
fn a_comparison_may_return_any_number_of_the_same_sign() {
    let members = "int compare(int a, int b) { return a == 3 ? 1 : -1; } int size() { return 1; }";
    assert_eq!(held_back(Minor::Sign, members).0, ["1 → 2"]);
}

#[test]
fn the_boundary_of_a_clamp_counts_only_if_more_happens_there() {
    let members = "int f(int a, int b, int c) {
        if (a > b) a = b;
        if (a < c) { c = a; }
        if (b > c) { b = c; a++; }
        if (c >= a) c = a; else b++;
        if (b <= a) b += a;
        return a + b + c; }";
    assert_eq!(held_back(Minor::Clamp, members).0, ["a > b → a >= b", "a < c → a <= c"]);
}

#[test]
fn emptying_a_sentence_is_wording_but_emptying_a_key_or_a_query_is_not() {
    let members = r#"void f(List<String> all) {
        all.add(" must not be null"); all.add("user name"); all.add("SELECT a FROM b"); }"#;
    assert_eq!(held_back(Minor::Wording, members).0, [r#"" must not be null" → """#]);
}

#[test]
fn only_the_array_that_is_given_to_to_array_may_have_any_size() {
    let members = "Object f(List<String> all) { return Arrays.equals(all.toArray(new String[0]), new String[2]); }";
    assert_eq!(held_back(Minor::Capacity, members).0, ["0 → 1"]);
}

#[test]
fn order_counts_in_a_list_but_not_in_a_set() {
    let members = "Object f(int a, int b, int c) { return c > 0 ? Set.of(a, b) : List.of(b, c); }";
    assert_eq!(held_back(Minor::SetOrder, members).0, ["(a, b) → (b, a)"]);
}

#[test]
fn what_is_joined_to_a_sentence_is_wording_too() {
    let members = r#"void f(List<String> all, String a, String b) { all.add(a + " is not a " + b); all.add(b + a); }"#;
    let (edits, _) = held_back(Minor::Wording, members);
    assert!(edits.contains(&r#"a + " is not a " + b → b"#.to_owned()), "{edits:?}");
    assert!(edits.iter().all(|edit| edit.contains("is not a")), "{edits:?}");
}

#[test]
fn deprecated_code_and_the_name_that_a_validator_prints_are_held_back() {
    let (edits, others) =
        held_back(Minor::Deprecated, "@Deprecated int old() { return 1; } @Override int now() { return 1; }");
    assert_eq!((edits.len(), others), (2, 2));
    let calls = "void f(String id) { nonEmpty(id, \"id\"); put(\"id\", id); check(id, \"a\"); }";
    assert_eq!(held_back(Minor::Wording, calls).0, ["\"id\" → \"\""]);
}

#[test]
fn a_branch_or_a_loop_that_only_prints_is_held_back_with_its_condition() {
    let printing =
        "void f(int n, int[] all) { if (n > 1) System.out.println(n); else for (int a : all) System.err.print(a); }";
    assert_eq!(held_back(Minor::Console, printing).1, 0);
    let (edits, _) =
        held_back(Minor::Console, "int f(int n) { if (n > 1) { System.out.println(); return 1; } return 2; }");
    assert_eq!(edits.len(), 1, "{edits:?}");
}

#[test]
fn what_only_saves_work_is_held_back() {
    let guards = "String f(String s) { if (s.length() == 0) return \"\"; return s.trim(); }
        String g(String s) { if (s.isEmpty()) { return \"none\"; } return s.trim(); }";
    assert_eq!(held_back(Minor::Shortcut, guards).0, ["s.length() == 0 → false"]);
    let caches = "Object kept; java.util.Map<String, String> nameCache, names;
        Object f() { if (kept == null) { kept = new Object(); } return kept; }
        Object g(Object given) { if (given == null) given = new Object(); return given; }
        Object h() { Object own = f(); if (own == null) own = this; return own; }
        void k(String a) { nameCache.put(a, a); names.put(a, a); }";
    let (edits, _) = held_back(Minor::Cache, caches);
    assert!(edits[0] == "kept == null → true" && edits.len() == 2 && edits[1].starts_with("nameCache"), "{edits:?}");
}

#[test]
fn changes_that_hardly_any_value_shows_are_held_back() {
    let tolerances = "boolean f(double a, int n) { return Math.abs(a) < 1e-9 || Math.abs(n) < 5 || a < 0.01; }";
    assert_eq!(held_back(Minor::Tolerance, tolerances).0, ["Math.abs(a) < 1e-9 → Math.abs(a) <= 1e-9"]);
    let same = "static boolean equalsLoosely(String a, String b) { return true; }
        boolean f(String a, String b) { return equalsLoosely(a, b); }
        String g(String s, String t) { if (s.isEmpty()) return t; if (t.isEmpty() && s != t) return t; return s; }";
    assert_eq!(held_back(Minor::SameValue, same).0, ["(a, b) → (b, a)"]);
    let wrapped =
        "java.util.Set<String> f(java.util.Set<String> all) { return java.util.Collections.unmodifiableSet(all); }";
    assert_eq!(held_back(Minor::Unmodifiable, wrapped).0, ["java.util.Collections.unmodifiableSet(all) → all"]);
}
