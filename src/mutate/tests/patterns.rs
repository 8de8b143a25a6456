//! Where patterns apply, what they write, and how their mutants join the others.

use std::collections::{BTreeMap, BTreeSet};

use super::{HAZARDS, class, config, edit, file, generated};
use crate::java::SourceFile;
use crate::mutate::{Config, Filter, Operator, Pattern};

const NONE: [&str; 0] = [];

fn own(target: &str, change: &str) -> Vec<Pattern> {
    let (fixed, buggy) = change.split_once('→').unwrap();
    let text =
        format!("format = 1\n[[pattern]]\nname = 'own'\ntarget = '{target}'\nfixed = '{fixed}'\nbuggy = '{buggy}'");
    Pattern::parse(&SourceFile::from_text("ops.toml", text)).unwrap()
}

fn apply(target: &str, change: &str, members: &str) -> Vec<String> {
    let (source, config) = (class(members), Config::with_patterns(&own(target, change), &["file"], &NONE).unwrap());
    generated(&source, &config).mutants.iter().map(|mutant| edit(&source, mutant).replace('≡', "→")).collect()
}

#[test]
fn an_expression_changes_only_where_its_types_allow() {
    let code = "void f(int n, boolean b, String s, Other o) { g(n, b, s, o.get()); if (o.test()) g(n < 1); }";
    assert_eq!(apply("expression", "$a → !$a", code), ["b → !b", "o.test() → !o.test()", "n < 1 → !(n < 1)"]);
    assert_eq!(
        apply("expression", "$a → $a + 1", "int f(int n, String s) { s = s; return 2 * n; }"),
        ["2 * n → 2 * n + 1", "n → (n + 1)"]
    );
    let code = "boolean f(String s, Object o, List<String> l) { return s.equals(o) || s.equals(l) || l.isEmpty(); }";
    assert_eq!(apply("expression", "$a.$m($b) → $a == $b", code), ["s.equals(o) → s == o"]);
}

#[test]
fn a_changed_call_must_resolve_and_throw_nothing_new() {
    let code = "void g(int a) {} void g(int a, int b) {} void h(int a) throws Exception {} void h(int a, int b) {}
        void k(int a, int b) {} void f(int x, int y) { g(x, y); h(x, y); k(x, y); }";
    assert_eq!(apply("expression", "$f($$a, $b) → $f($$a)", code), ["g(x, y) → g(x)"]);
    let code = "void f(List<String> l, int i, String s) { l.add(i, s); }";
    assert_eq!(apply("expression", "$l.$m($$a, $b, $$c) → $l.$m($$a, $$c)", code), ["l.add(i, s) → l.add(s)"]);
}

#[test]
fn a_variable_that_occurs_twice_matches_the_same_code() {
    let code =
        "boolean f(String a, String b) { return a != null && (a).isEmpty() ? a != null && b.isEmpty() : false; }";
    assert_eq!(apply("expression", "$a != null && $a.$m() → $a.$m()", code).len(), 1);
}

#[test]
fn dropping_this_matters_only_where_a_parameter_hides_the_field() {
    let code = "int a, b; final int c; A(int a, int c) { this.a = a; this.b = a; this.c = c; }";
    assert_eq!(apply("expression", "this.$a → $a", code), ["this.a → a"]);
}

#[test]
fn statements_keep_their_variables_and_stay_reachable() {
    let code = "int f(int a) { if (a > 0) g(a); if (a > 1) return 1; if (a > 2) { int b = a; } g(a); return 0; }";
    assert_eq!(apply("statement", "if ($c) { $$s; } → $$s;", code), ["if (a > 0) g(a); → g(a);"]);
    let code = "int f(int a) { int b = a; g(b); h(a); return b; }";
    assert_eq!(apply("statement", "$a; $b; → $b; $a;", code), ["g(b); h(a); → h(a); g(b);"]);
    let code = "int f() { return 1; } void g() { f(); } void h(boolean b) { while (true) { if (b) { break; } } f(); }";
    assert_eq!(apply("statement", "{ $a; } → {}", code), ["f(); →"]);
    let code = "void f(int a) { switch (a) { case 1: g(); break; default: h(); } }";
    assert_eq!(apply("statement", "break; →", code), ["break; →"]);
}

#[test]
fn a_type_changes_with_its_value_if_every_use_still_compiles() {
    let code = "String f() { StringBuilder a = new StringBuilder(); return a.append(1).toString(); }
        StringBuilder g() { StringBuilder b = new StringBuilder(); return b; }";
    let changed = "StringBuilder a = new StringBuilder(); → StringBuffer a = new StringBuffer();";
    assert_eq!(apply("type", "StringBuilder → StringBuffer", code), [changed]);
    let code = "private long total; long f(int a, long b) { long c = a; long d = b; total += c; return total + d; }";
    assert_eq!(apply("type", "long → int", code), ["long → int", "long → int"]);
    let code = "void f() { throw new IllegalStateException(); }";
    assert_eq!(apply("type", "IllegalStateException → IOException", code), NONE);
}

#[test]
fn a_class_that_is_not_imported_gets_its_qualified_name() {
    let code = "Map<String, A> f() { return new HashMap<>(); }";
    assert_eq!(apply("type", "HashMap → TreeMap", code), ["new HashMap<>() → new TreeMap<>()"]);
    let qualified = "new HashMap<>() → new java.util.concurrent.ConcurrentHashMap<>()";
    assert_eq!(apply("type", "HashMap → ConcurrentHashMap", code), [qualified]);
}

#[test]
fn modifiers_change_where_that_compiles_and_can_matter() {
    let code = "private int a; int b; private final int c = f(); public synchronized int f() { return a; } private void g() {}";
    assert_eq!(apply("modifiers", "→ static", code), ["private → private static"]);
    assert_eq!(apply("modifiers", "synchronized →", code), ["public synchronized → public"]);
    assert_eq!(apply("modifiers", "public → private", code), NONE);
    let widening = Config::with_patterns(&own("modifiers", "private → public"), &["file"], &NONE).unwrap();
    assert_eq!(generated(&class(code), &widening).dropped.count(Filter::Equivalent), 3);
}

#[test]
fn filters_drop_learned_mutants_too() {
    let code = "void f(String s) { log.debug(s); if (s.isEmpty()) throw new IllegalStateException(s); }";
    assert_eq!(apply("expression", "$a → $a.trim()", code), ["s → s.trim()"]);
    assert_eq!(apply("expression", "$a.isEmpty() → $a.length() == 0", code), NONE);
}

#[test]
fn a_mutant_that_a_pattern_and_a_built_in_operator_both_make_appears_once_with_one_id() {
    let source = file(HAZARDS);
    let programs = |set| {
        let mutants = generated(&source, &config(&[set], &[])).mutants;
        let tokens = |text: String| text.replace("++", "⊕").split_whitespace().collect::<String>();
        let count = mutants.len();
        let by_text: BTreeMap<_, _> = mutants
            .into_iter()
            .map(|it| (blake3::hash(tokens(source.spliced(it.span, &it.replacement)).as_bytes()).to_hex(), it))
            .collect();
        assert_eq!(by_text.len(), count, "{set} makes a program twice");
        by_text
    };
    let [classic, best, learned, all] = ["classic", "learned:100", "learned", "all"].map(programs);
    assert!(best.iter().all(|(text, mutant)| learned[text].id == mutant.id));
    let shared: Vec<_> = learned.keys().filter(|text| classic.contains_key(*text)).collect();
    assert!(shared.len() > 50, "only {} are shared", shared.len());
    assert!(
        shared.iter().all(|text| classic[*text].id == learned[*text].id && all[*text].operator != Operator::Learned)
    );
    assert!(classic.iter().all(|(text, mutant)| all[text].id == mutant.id));
    assert_eq!(all.values().map(|mutant| mutant.id).collect::<BTreeSet<_>>().len(), all.len());
}

#[test]
fn sets_of_patterns_are_chosen_by_name() {
    let own = own("expression", "1 → 0");
    let counts = |names: &[&str]| {
        Config::with_patterns(&own, names, &NONE).map(|config| (config.operators.len(), config.patterns.len())).ok()
    };
    let shipped = Pattern::shipped().len();
    assert_eq!(
        [counts(&[]), counts(&["pit"]), counts(&["own"]), counts(&["file"])],
        [(34, 1), (11, 1), (0, 1), (0, 1)].map(Some)
    );
    assert_eq!([counts(&["learned:100"]), counts(&["all"])], [Some((0, 101)), Some((36, shipped + 1))]);
    assert_eq!([counts(&["learned:0"]), counts(&["learned:ten"]), counts(&["other"])], [None; 3]);
    assert!(Config::parse(&["file"], &NONE).is_err());
}

#[test]
fn huge_expressions_and_methods_give_a_linear_number_of_small_mutants() {
    let sum = format!("int f(int a) {{ return a{}; }}", " + a".repeat(5000));
    let calls = format!("void g(int a) {{ {} }}", "f(a); a++; ".repeat(1000));
    let mutants = generated(&class(&(sum + &calls)), &config(&["learned:100"], &[])).mutants;
    assert!(mutants.len() > 5000 && mutants.iter().map(|mutant| mutant.replacement.len()).sum::<usize>() < 2_000_000);
}
