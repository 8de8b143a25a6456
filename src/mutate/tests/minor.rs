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
