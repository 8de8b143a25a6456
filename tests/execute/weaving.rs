//! Woven code means what the spliced code means.

use mutility::execute::Status::{self, Invalid, Killed, Survived};
use mutility::execute::{Job, Options, Recording};
use mutility::java::{Declarations, FileTypes, Span, Tree, TypeIndex};
use mutility::mutate::{self, Config};

use crate::fixture::{Fixture, JUNIT_4};

/// Code where a careless switch changes a type, a scope, a line number or what is reachable.
const AWKWARD: &str = r#"public class Code {
    final int base;
    Long boxed = nothing();
    Code(int a) { this(a + 1, "x"); }
    Code(int a, String unused) { if (a > 2) { base = a; } else { base = -a; } }
    static Long nothing() { return null; }
    static String kind(char c) { return "char" + c; }
    static String kind(int i) { return "int" + i; }
    static String overloads(char c, boolean first) {
        byte small = 1 + 2;
        return kind(first ? c : 66) + kind(c + small);
    }
    static int length(Object o) {
        if (!(o instanceof String s) || s.isEmpty()) { return -1; }
        return s.length();
    }
    static int root(int n) {
        int[] tried = {0, 1};
        search: while (true) {
            for (int i = tried[0]; i < n; i++) { // a comment in a copied statement
                if (i * i >= n) { tried[1] = i; break search; }
            }
            return 0;
        }
        return tried[1];
    }
    static int captured(String day) {
        int weight;
        switch (day) { case "sat": weight = 2; break; default: weight = 3; }
        java.util.function.IntUnaryOperator times = x -> x * weight;
        return switch (day) { case "sun" -> 0; default -> times.applyAsInt(day.length()); };
    }
    static int line() { return Math.abs(
        new Throwable().getStackTrace()[0].getLineNumber()); }
}"#;
const TEST: &str = r#"public class CodeTest {
    @Test public void constructs() { assertEquals(3, new Code(2).base); assertNull(new Code(0).boxed); }
    @Test public void overloads() { assertEquals("charBint68", Code.overloads('A', false)); }
    @Test public void patterns() { assertEquals(2, Code.length("ab")); assertEquals(-1, Code.length(7)); }
    @Test public void loops() { assertEquals(3, Code.root(9)); }
    @Test public void switches() { assertEquals(6, Code.captured("sat")); assertEquals(9, Code.captured("mon")); }
    @Test public void lines() { assertTrue(Math.abs(Code.line() - 34) <= 1); }
}"#;

#[test]
fn every_woven_mutant_has_the_killers_of_the_spliced_file() {
    let fixture = Fixture::new(JUNIT_4, AWKWARD, &[("CodeTest", TEST)]);
    let source = &fixture.source;
    let tree = Tree::parse(source).unwrap();
    let root = tree.root(source);
    let index = TypeIndex::new(vec![Declarations::of(root)]);
    let mutants = mutate::generate(root, &FileTypes::new(&index, root), "", &Config::default()).mutants;
    assert!(mutants.len() > 60, "only {} mutants", mutants.len());

    // A change to the whole file cannot be woven. It has no loop counters either, so endless mutants are left out.
    let options = Options { recording: Recording::Matrix, ..Options::default() };
    let woven =
        fixture.execute(&mutants.iter().map(|mutant| Job::new(source, mutant)).collect::<Vec<_>>(), &options).unwrap();
    let ending: Vec<_> =
        mutants.iter().zip(&woven.verdicts).filter(|(_, verdict)| verdict.status != Status::Timeout).collect();
    let files: Vec<String> =
        ending.iter().map(|(mutant, _)| source.spliced(mutant.span, &mutant.replacement)).collect();
    let whole = Span { start: 0, end: source.text().len() as u32 };
    let jobs: Vec<_> =
        files.iter().map(|file| Job { source, span: whole, replacement: file, keeps_type: false }).collect();
    let spliced = fixture.execute(&jobs, &options).unwrap();

    for ((mutant, woven), spliced) in ending.iter().zip(&spliced.verdicts) {
        let change = format!("{} → {}", &source.text()[mutant.span.range()], mutant.replacement);
        assert_eq!(
            (woven.status == Invalid, &woven.killed_by),
            (spliced.status == Invalid, &spliced.killed_by),
            "{change}"
        );
    }
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn compile_errors_cost_only_the_guilty_mutants() {
    let long_method = (0..900).map(|i| format!("sum = sum * 31 + (seed ^ {i});\n")).collect::<String>();
    let code = format!(
        "public class Code {{
            static int sign(int n) {{ int sign; if (n < 0) {{ sign = -1; }} else {{ sign = +1; }} return sign; }}
            static long hash(long seed) {{ long sum = 0; {long_method} return sum; }}
        }}"
    );
    let test = "public class CodeTest {
        @Test public void signs() { assertEquals(-1, Code.sign(-5)); Code.sign(5); }
        @Test public void hashes() { long sum = 0; for (int i = 0; i < 900; i++) sum = sum * 31 + (7 ^ i); assertEquals(sum, Code.hash(7)); }
    }";
    let fixture = Fixture::new(JUNIT_4, &code, &[("CodeTest", test)]);
    let mut changes =
        vec![("sign = -1;", "", Invalid), ("n < 0", "n > 0", Killed), ("sign = +1;", "sign = 2;", Survived)];
    // Each of these is small, and together they overfill the method.
    let bulky = format!("sum = {}seed;", "seed * 1234567 + sum * 7654321 + ".repeat(70));
    let statements: Vec<String> = (0..60).map(|i| format!("sum = sum * 31 + (seed ^ {i});")).collect();
    changes.extend(statements.iter().map(|statement| (&**statement, &*bulky, Killed)));
    fixture.assert_verdicts(&changes);
}

#[test]
fn more_compile_errors_than_javac_shows_and_errors_of_its_later_rounds_are_all_found() {
    let methods = (100..210).map(|i| format!("static int m{i}() {{ return {i}; }}\n")).collect::<String>();
    let code = format!("public class Code {{ {methods} static int last() {{ int n; n = 7; return n + 1; }} }}");
    let test = "public class CodeTest { @Test public void all() throws Exception {
        for (int i = 100; i < 210; i++) Code.class.getDeclaredMethod(\"m\" + i).invoke(null);
        assertEquals(8, Code.last());
    } }";
    let returns: Vec<String> = (100..210).map(|i| format!("return {i};")).collect();
    let mut changes: Vec<_> = returns.iter().map(|original| (&**original, "return missing;", Invalid)).collect();
    changes.extend([("n = 7;", "", Invalid), ("n + 1", "n - 1", Killed), ("return 209;", "return 0;", Survived)]);
    Fixture::new(JUNIT_4, &code, &[("CodeTest", test)]).assert_verdicts(&changes);
}
