//! What each operator makes of code.

use std::fmt::Write;

use super::{class, config, edit, edits, file, generated};
use crate::java::Tree;
use crate::mutate::{Config, Operator, methods};

const SAMPLE: &str = r#"
    static final int LIMIT = 10;
    final List<String> names;
    int count = 2;
    A(List<String> names) { this.names = new ArrayList<>(names); }
    int scale(int a, int b, boolean flip) {
        if (a < LIMIT && !flip) { count = a; return -a; }
        for (int i = 0; i != b; i++) a *= ~b >> a--;
        return Math.floorMod(a - b, b / 4);
    }
    boolean isKnown(String name) { names.sort(null); return names.contains(name.trim()); }
    String label(char c, double weight) { double w = weight; return c == 'x' ? "x" : "w" + w * 1.5; }
    Set<String> all() { return new TreeSet<>(names); }
    enum Size { SMALL, BIG }
    long distinct(Size size) { return size == Size.BIG ? 0 : names.stream().map(it -> it).distinct().count(); }
    int least(int low, int high) { return Math.min(low, high); }
    A self(int kind) {
        switch (kind) { case 1: kind = 7; break; case 2: case 3: count--; break; default: kind++; }
        return this;
    }
"#;

#[test]
fn each_operator_lists_its_mutants() {
    let mut listing = String::new();
    for operator in Operator::BUILT_IN {
        let edits = edits(SAMPLE, operator.name());
        assert!(!edits.is_empty(), "the sample has nothing for {operator}");
        writeln!(listing, "{operator}\n    {}", edits.join("\n    ")).unwrap();
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn a_changed_precedence_gets_parentheses() {
    let bits = edits("int f(int a, int b, int c) { return a & b & c; }", "math");
    assert_eq!(bits, ["a & b & c ≡ a & b | c", "a & b ≡ (a | b)"]);
    let logic = edits("boolean f(boolean a, boolean b, boolean c) { return a || b || c; }", "logical-connector");
    assert_eq!(logic, ["a || b || c ≡ (a || b) && c", "a || b ≡ a && b"]);
    let swapped = edits("int f(int a, int b, int c) { return a - b - c; }", "operand-swap");
    assert_eq!(swapped, ["a - b - c ≡ c - (a - b)", "a - b ≡ b - a"]);
}

#[test]
fn tokens_never_run_together() {
    let source = class("int f(int a, int b) { return-a+-b*/**/a; }");
    let mutants = generated(&source, &config(&["math", "invert-negs"], &[])).mutants;
    let programs: Vec<String> = mutants.iter().map(|mutant| source.spliced(mutant.span, &mutant.replacement)).collect();
    for expected in ["return-a- -b*/**/a;", "return a+-b", "-b/ /**/a"] {
        assert!(programs.iter().any(|program| program.contains(expected)), "no {expected} in {programs:#?}");
    }
}

#[test]
fn a_plus_is_arithmetic_only_when_that_is_certain() {
    let members = "void f(Foo x, String s) { s = x.a + x.b; s = s + 1; int n = x.c + 1; n = x.d - x.e; }";
    assert_eq!(edits(members, "math"), ["x.c + 1 ≡ x.c - 1", "x.d - x.e ≡ x.d + x.e"]);
}

#[test]
fn the_type_is_not_kept_across_promotion_boxing_or_narrowing() {
    assert_eq!(edits("int f(char c) { return c; }", "primitive-returns"), ["c → 0"]);
    assert_eq!(edits("boolean f(Boolean b) { return b; }", "true-returns"), ["b → true"]);
    assert_eq!(edits("int f(byte b) { return -b; }", "invert-negs"), ["-b → b"]);
    assert_eq!(edits("Object f(boolean b, char c) { return b ? c : 0; }", "inline-constant"), ["0 → 1"]);
    assert_eq!(edits("int f(Integer i) { return i++; }", "increments"), ["i++ → i--"]);
}

#[test]
fn annotations_and_case_labels_are_left_alone() {
    let members = "void f(int n) { @Size(max = 1 + 2) int m; switch (n) { case 1 + 2: n = 5; } }";
    assert_eq!(edits(members, "inline-constant"), ["5 ≡ 6"]);
}

#[test]
fn a_method_that_promises_a_value_does_not_return_null() {
    assert_eq!(edits("@NonNull A f() { return this; } A g(A a) { return a; }", "null-returns"), ["a → null"]);
}

#[test]
fn the_pit_set_wins_a_duplicate() {
    let source = class("boolean f() { return true; }");
    let mutants = generated(&source, &Config::default()).mutants;
    let made: Vec<_> = mutants.iter().map(|mutant| (mutant.operator, edit(&source, mutant))).collect();
    assert_eq!(made, [(Operator::FalseReturns, "true ≡ false".to_owned())]);
}

#[test]
fn the_text_of_the_mutants_of_a_long_chain_grows_linearly() {
    let size = |link: &str, terms: usize| {
        let source = class(&format!(
            "A g(int a) {{ return this; }} Object f(int a) {{ return {}; }}",
            vec![link; terms].concat() + "g(a).hashCode()"
        ));
        let mutants = generated(&source, &Config::default()).mutants;
        assert!(mutants.len() >= terms);
        mutants.iter().map(|mutant| mutant.span.range().len() + mutant.replacement.len()).sum::<usize>()
    };
    for link in ["a - ", "g(a).", "a > 0 ? a : "] {
        assert!(size(link, 5000) < 3 * size(link, 2500), "{link}");
    }
}

#[test]
fn methods_are_named_by_class_and_parameter_types() {
    let source = file(
        "package a.b; class C { static {} {} C(int[] x, String... y) {} abstract void none();
         <T extends Map<?, ?>> void f(T t, java.util.List<T> l[]) { new Object() { void hidden() {} }; }
         Runnable r = new Runnable() { public void run() {} };
         record R(int x) { R {} } enum E { X { void g() {} }; void g() {} } }",
    );
    let tree = Tree::parse(&source).unwrap();
    let names: Vec<String> = methods(tree.root(&source)).iter().map(|method| method.name.to_string()).collect();
    let expected = [
        "a.b.C#<clinit>()",
        "a.b.C#<init>",
        "a.b.C#<init>(int[],String[])",
        "a.b.C#f(Map,java.util.List[])",
        "a.b.C$r#run()",
        "a.b.C$R#<init>(int)",
        "a.b.C$E$X#g()",
        "a.b.C$E#g()",
    ];
    assert_eq!(names, expected);
}

#[test]
fn names_choose_operators_and_filters() {
    assert_eq!(config(&["pit"], &[]).operators.len(), 11);
    assert_eq!(config(&["pit", "REMOVE_CONDITIONALS"], &[]).operators.len(), 12);
    assert_eq!(config(&["classic"], &[]), Config::default());
    assert_eq!(config(&[], &["arid"]).filters.len(), 5);
    let error = Config::parse(&["maths"], &[""; 0]).unwrap_err();
    assert_eq!(error.cause(), "unknown operator `maths`");
    assert!(error.remedy().contains("math,"));
}

#[test]
fn a_step_of_a_chain_is_dropped_where_the_type_is_kept() {
    let steps = |code: &str| edits(&format!("Object f(List<String> l, Other o) {{ {code} }}"), "chain-step");
    assert_eq!(
        steps("return l.stream().map(s -> s).sorted().toList();"),
        ["l.stream().map(s -> s).sorted() → l.stream().map(s -> s)"]
    );
    assert_eq!(
        steps("return Http.newBuilder().a(1).b().build();"),
        ["Http.newBuilder().a(1).b() → Http.newBuilder().a(1)", "Http.newBuilder().a(1) → Http.newBuilder()"]
    );
    assert_eq!(
        steps("new StringBuilder().append(1).append(2); return l;"),
        ["new StringBuilder().append(1).append(2) → new StringBuilder().append(1)"]
    );
    for unsure in [
        "o.a().b().build()",
        "Http.builder().a().b()",
        "Http.builder().in().a().and().build()",
        "Streams.filter(l).x()",
    ] {
        assert_eq!(steps(&format!("return {unsure};")), [""; 0]);
    }
}

#[test]
fn an_enum_constant_becomes_its_neighbour() {
    let code = "enum E { A(null), B(A), C(null); E(E e) {} boolean f() { return this == C; } } enum One { X }
        Object f(E e) { switch (e) { case B: return E.A; case C: return One.X; default: return java.math.RoundingMode.HALF_UP; } }";
    let rounding = "java.math.RoundingMode.HALF_UP → java.math.RoundingMode.HALF_EVEN";
    assert_eq!(edits(code, "enum-constant"), ["C → B", "E.A → E.B", rounding]);
}

#[test]
fn mix_ups_take_a_name_that_fits() {
    let code = "int low, high; static int count; long wide;
        int f(int a, long b, int c) { int blank; int d = a; return this.low + d; }
        int g(int high) { return low; }";
    assert_eq!(edits(code, "other-variable"), ["a ≡ c", "this.low ≡ this.high", "d ≡ a"]);
    let code = "int first() { return last(); } int last() { return 1; }
        int f(String s) { return s.indexOf(\"a\", 1) + first() + s.length(); }";
    let from = "s.indexOf(\"a\", 1)";
    let expected =
        [format!("{from} → s.lastIndexOf(\"a\", 1)"), format!("{from} → s.indexOf(\"a\")"), "first() → last()".into()];
    assert_eq!(edits(code, "sibling-method"), expected);
}
