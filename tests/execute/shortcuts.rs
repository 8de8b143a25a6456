//! What is left out for speed changes no verdict, and is really left out.

use mutility::execute::Job;
use mutility::execute::Status::{Killed, NoCoverage, Survived, Timeout};

use crate::fixture::{Fixture, JUNIT_4, JUNIT_5, JUNIT_5_WITH_VINTAGE, WITH_ARCHUNIT, one_worker};
use crate::tally::Tally;

#[test]
fn classes_are_loaded_again_only_after_their_static_state_has_changed() {
    let loads = Tally::new();
    let code = format!(
        "public class Code {{
            static final Map<String, int[]> SIZES = new HashMap<>();
            static {{ SIZES.put(\"s\", new int[] {{2}}); {} }}
            static class Late {{ static final int VALUE = spare(false); }}
            static class Plain {{ static int bonus; }}
            static int spare(boolean late) {{ idle(); return late ? Late.VALUE : 5; }}
            static void idle() {{}}
            static int size() {{ return SIZES.get(\"s\")[0] + Plain.bonus; }}
        }}",
        loads.statement()
    );
    let test = "class CodeTest {
        static int size;
        @Test void sizes() { size = Code.size(); assertEquals(2, size); Code.spare(false); }
    }";
    let fixture = Fixture::new(JUNIT_5, &code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[("5;", "6;", Survived), ("5;", "7;", Survived), ("+ Plain.bonus", "+ 1", Killed)]);
    assert_eq!(loads.count(), 2, "once for the baseline, and once for all mutants");

    // Each of the first mutants leaves behind just what would save the one after it.
    fixture.assert_verdicts(&[
        ("idle();", "SIZES.get(\"s\")[0] = 3;", Survived),
        ("+ Plain.bonus", "- 1", Killed),
        ("idle();", "Plain.bonus = 1;", Survived),
        ("+ Plain.bonus", "+ Plain.bonus - 1", Killed),
        ("late ? Late.VALUE : 5", "Late.VALUE + 2", Survived),
        ("SIZES.get(\"s\")[0] + Plain.bonus", "Late.VALUE", Killed),
    ]);
}

#[test]
fn changed_objects_are_put_back_without_losing_what_initializers_did() {
    let loads = Tally::new();
    let code = format!(
        "public class Code {{
            static final Map<String, Integer> KNOWN = new HashMap<>();
            static final java.util.concurrent.atomic.AtomicInteger COUNT = new java.util.concurrent.atomic.AtomicInteger();
            static {{ {} }}
            static class Late {{ static {{ KNOWN.put(\"late\", 2); }} static void touch() {{}} }}
            static void add(String name) {{ KNOWN.put(name, 3); }}
            static int next() {{ return COUNT.incrementAndGet(); }}
            static int spare() {{ idle(); return 5; }}
            static void idle() {{}}
        }}",
        loads.statement()
    );
    let test = "class CodeTest {
        @Test void adds() {
            Code.add(\"new\");
            assertEquals(Set.of(\"new\"), Code.KNOWN.keySet());
            assertEquals(Code.COUNT.get() + 1, Code.next());
        }
        @Test void spares() { Code.spare(); assertFalse(Code.KNOWN.containsKey(\"late\")); }
    }";
    let fixture = Fixture::new(JUNIT_5, &code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[
        ("5;", "6;", Survived),
        ("KNOWN.put(name, 3);", "", Killed),
        ("COUNT.incrementAndGet()", "COUNT.addAndGet(2)", Killed),
        ("idle();", "", Survived),
        ("5;", "7;", Survived),
    ]);
    assert_eq!(loads.count(), 2, "once for the baseline, and once for all mutants");

    fixture.assert_verdicts(&[
        ("KNOWN.put(name, 3);", "{ Late.touch(); KNOWN.remove(\"late\"); KNOWN.put(name, 3); }", Survived),
        ("idle();", "Late.touch();", Killed),
        ("COUNT.incrementAndGet()", "COUNT.addAndGet(COUNT.get() + 1)", Survived),
        ("5;", "6;", Survived),
    ]);
}

#[test]
fn an_initializer_runs_when_it_would_in_a_new_jvm() {
    let code = "public class Code {
        static final Map<String, Integer> KNOWN = new HashMap<>();
        static int limit;
        static class Plugin { static { KNOWN.put(\"plugin\", 1); } static void touch() {} }
        static class Copy { static final Object FOUND = KNOWN.get(\"size\"); }
        static class Limit { static final int VALUE = limit; }
        static void load() { idle(); Plugin.touch(); }
        static void configure() { KNOWN.put(\"other\", 3); }
        static void prepare() { rest(); }
        static int spare() { return 5; }
        static void idle() {}
        static void rest() {}
    }";
    let mutants = [
        ("Plugin.touch();", "", "Code.load(); assertTrue(Code.KNOWN.containsKey(\"plugin\"));"),
        ("\"other\"", "\"size\"", "Code.configure(); assertNull(Code.Copy.FOUND);"),
        ("rest();", "limit = 1;", "Code.prepare(); assertEquals(0, Code.Limit.VALUE);"),
    ];
    for (original, replacement, check) in mutants {
        let test = format!("class CodeTest {{ @Test void checks() {{ Code.spare(); {check} }} }}");
        Fixture::new(JUNIT_5, code, &[("CodeTest", &test)]).assert_verdicts(&[
            ("5;", "6;", Survived),
            ("5;", "7;", Survived),
            ("5;", "8;", Survived),
            ("return 5;", "return 9;", Survived),
            (original, replacement, Killed),
        ]);
    }
}

#[test]
fn parameterized_tests_get_the_arguments_that_their_engine_would_give_them() {
    let code = "public class Code {
        static int listed() { return 11; }
        static int provided() { return 22; }
        static int count() { return 1 + 1; }
        static long widened() { return 44; }
        static int closed() { return 55; }
        static int spare() { return 66; }
        @Override public String toString() { return \"name\"; }
    }";
    let test = "class CodeTest {
        @ParameterizedTest @ValueSource(strings = {\"a\", \"b\"}) void listed(String s) { assertTrue(s.equals(\"a\") || Code.listed() == 11); }
        static List<Arguments> provided() { return List.of(Arguments.of(0, 0), Arguments.of(Code.provided(), 22)); }
        @ParameterizedTest @MethodSource void provided(int a, Integer b) { assertEquals(b, a); Code.spare(); }
        static java.util.stream.Stream<Code> codes() { return java.util.stream.Stream.generate(Code::new).limit(Code.count()); }
        @ParameterizedTest @MethodSource(\"codes\") void named(Code code) {}
        @ParameterizedTest @ValueSource(strings = \"44\") void converted(long n) { assertEquals(n, Code.widened()); Code.spare(); }
        static List<AutoCloseable> resources() { return List.of(() -> assertEquals(55, Code.closed())); }
        @ParameterizedTest @MethodSource(\"resources\") void closes(AutoCloseable resource) {}
    }";
    Fixture::new(JUNIT_5, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("11", "0", Killed),
        ("return 22", "return 0", Killed),
        ("1 + 1", "0", Killed),
        ("1 + 1", "3", Survived),
        ("44", "0", Killed),
        ("55", "0", Killed),
        ("66", "0", Survived),
        ("return \"name\";", "throw new IllegalStateException();", Survived),
        ("return \"name\";", "while (spare() > 0) {} return \"\";", Timeout),
    ]);
}

#[test]
fn a_test_is_skipped_only_if_the_mutant_would_change_no_value_in_it() {
    let runs = Tally::new();
    let code = "public class Code {
        static int calls;
        static boolean small(int n) { return n < 10; }
        static boolean within(long n, Float limit) { return n <= limit; }
        static int sign(double x) { return x > 0 ? 1 : x >= 0.0 ? 0 : -1; }
        static int size(int[] all) { if (all == null) { return 0; } return all.length != 0 ? 1 : 2; }
        static int first(int[] all) { return all.length == 0 ? 0 : 1; }
        static int noted() { return note() ? 1 : 0; }
        static boolean note() { return ++calls != 0; }
    }";
    let test = format!(
        "class CodeTest {{
            @Test void far() {{ {} assertTrue(Code.small(3)); assertFalse(Code.small(11)); assertEquals(1, Code.size(new int[1])); }}
            @Test void promotes() {{ assertTrue(Code.within(16_777_217L, 16_777_216f)); }}
            @Test void signs() {{ assertEquals(-1, Code.sign(Double.NaN)); assertEquals(0, Code.sign(-0.0)); }}
            @Test void throwsFirst() {{ Code.first(new int[1]); assertThrows(NullPointerException.class, () -> Code.first(null)); }}
            @Test void notes() {{ int before = Code.calls; Code.noted(); assertEquals(before + 1, Code.calls); }}
        }}",
        runs.statement()
    );
    let fixture = Fixture::new(JUNIT_5, code, &[("CodeTest", &test)]);
    let changes = [
        ("n < 10", "n <= 10", Survived),
        ("all == null", "false", Survived),
        ("all.length != 0", "true", Survived),
        ("n <= limit", "n < limit", Killed),
        ("x > 0", "x >= 0", Killed),
        ("x >= 0.0", "x > 0.0", Killed),
        ("all.length == 0", "false", Killed),
        ("++calls != 0", "true", Killed),
    ];
    let jobs = changes.map(|(original, replacement, _)| Job { keeps_type: true, ..fixture.job(original, replacement) });
    let verdicts = fixture.execute(&jobs, &one_worker()).unwrap().verdicts;
    assert_eq!(Vec::from_iter(verdicts.iter().map(|verdict| verdict.status)), changes.map(|change| change.2));
    assert_eq!(verdicts[0].covered_by.len(), 1);
    assert_eq!(runs.count(), 2, "the two baseline runs");
}

#[test]
fn the_control_of_a_slow_killer_ends_early_but_still_finds_a_test_that_cannot_run_alone() {
    let ends = Tally::new();
    let code = "public class Code {
        static int early() { return 11; }
        static int spare() { return 22; }
        static void work(int millis) { for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end;) {} }
    }";
    let slow = format!(
        "public class SlowTest {{ @Test public void checks() {{ assertEquals(11, Code.early()); Code.work(1500); {} }} }}",
        ends.statement()
    );
    let needy = "public class NeedyTest {
        static boolean ready;
        @Test public void a() { ready = true; }
        @Test public void b() { Code.spare(); Code.work(150); assertTrue(ready); ready = false; }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("SlowTest", &slow), ("NeedyTest", needy)]);
    fixture.assert_verdicts(&[("22", "0", Survived)]);
    let in_baseline = ends.count();
    // The first failures in a JVM are slow, and so have long controls.
    fixture.assert_verdicts(&[("11", "0", Killed), ("11", "1", Killed), ("11", "2", Killed), ("11", "3", Killed)]);
    assert!(ends.count() - 2 * in_baseline < 4, "{} runs of the test came to its end", ends.count());
}

#[test]
fn the_first_survivors_are_judged_again_on_their_own() {
    // It stands for whatever woven code might hide from a test.
    let test = "class CodeTest { @Test void runs() throws Exception {
        Code.first(); Code.second(); Code.third();
        String compiled = new String(Code.class.getResourceAsStream(\"Code.class\").readAllBytes());
        assertTrue(compiled.contains(\"Switch\") || !compiled.contains(\"hidden\"));
    } }";
    let code = "public class Code {
        static String first() { return \"a\"; }
        static String second() { return \"b\"; }
        static String third() { return \"c\"; }
    }";
    let fixture = Fixture::new(JUNIT_5, code, &[("CodeTest", test)]);
    let jobs = [("\"a\"", "\"hidden\""), ("\"b\"", "\"plain\""), ("\"c\"", "\"hidden\"")]
        .map(|(old, new)| fixture.job(old, new));
    assert_eq!(fixture.confirming(1, &jobs), [Killed, Survived, Survived]);
}

#[test]
fn plain_tests_run_as_their_engines_would_run_them() {
    let invocations = Tally::new();
    let code = "public class Code {
        static int inner() { return 11; }
        static int last() { return 22; }
        static int assumed() { return 33; }
        static int hidden() { return 44; }
        static int twice(int n) { return n + n; }
        static int old() { return 55; }
        static int spare() { return 66; }
    }";
    let base = "abstract class Base {
        String steps = \"\";
        @BeforeEach void outer() { steps += 1; }
        @AfterEach void checks() { fail(); }
    }
    abstract class Middle extends Base {
        @AfterEach void outermost() { assertEquals(\"123\", steps); }
        @Test void inherited() { assertEquals(11, Code.inner()); }
        @Test void overridden() { assertEquals(44, Code.hidden()); }
    }";
    let plain = format!(
        "class PlainTest extends Middle {{
            int last = 22;
            @BeforeEach void inner() {{ steps += 2; }}
            @Override @AfterEach void checks() {{ steps += 3; assertEquals(22, last); }}
            @Test void checkedAfterwards() {{ last = Code.last(); Code.spare(); }}
            @Test void assumes() {{ Assumptions.assumeTrue(Code.assumed() == 33); }}
            @Override @Test void overridden() {{ Code.hidden(); }}
            @ParameterizedTest @ValueSource(ints = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}})
            void doubles(int n) {{ {} assertEquals(2 * n, Code.twice(n)); }}
        }}",
        invocations.statement()
    );
    let old = "public class OldTest {
        @org.junit.Test public void checks() { assertEquals(55, Code.old()); }
        @org.junit.Test(expected = Error.class) public void throwsIt() { Code.spare(); throw new Error(); }
    }";
    Fixture::new(JUNIT_5_WITH_VINTAGE, code, &[("Base", base), ("PlainTest", &plain), ("OldTest", old)])
        .assert_verdicts(&[
            ("11", "0", Killed),
            ("22", "0", Killed),
            ("33", "0", Survived),
            ("44", "0", Survived),
            ("n + n", "n", Killed),
            ("66", "0", Survived),
            ("55", "0", Killed),
            ("66", "1", Survived),
        ]);
    assert_eq!(invocations.count(), 10 + 10 + 1 + 10 + 1, "two baseline runs, the kill, its control and its repeat");
}

#[test]
fn a_test_that_passes_many_switches_gets_classes_with_only_its_mutants() {
    let loads = Tally::new();
    let code = format!(
        "public class Code {{
            static {{ {} }}
            static int step(int x) {{ return x < 0 ? 7 : x; }}
            static boolean low(double x) {{ return x < 1.0; }}
            static int spare() {{ return 5; }}
        }}",
        loads.statement()
    );
    // It sleeps so as to count as slow on any machine, which keeps it from being tried in warm classes.
    let test = "class CodeTest { @Test void steps() throws Exception {
        for (int i = 0; i < 60_000_000; i++) if (Code.step(i) != i) fail();
        assertFalse(Code.low(Double.NaN) || Code.low(1));
        Code.spare();
        Thread.sleep(110);
    } }";
    let fixture = Fixture::new(JUNIT_5, &code, &[("CodeTest", test)]);
    let changes = [("x < 0", "x <= 0"), ("x < 1.0", "x <= 1.0"), ("5;", "6;"), ("5;", "7;"), ("5;", "8;")];
    let jobs = changes.map(|(old, new)| Job { keeps_type: old != "5;", ..fixture.job(old, new) });
    let verdicts = fixture.execute(&jobs, &one_worker()).unwrap().verdicts;
    assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it.status)), [Killed, Killed, Survived, Survived, Survived]);
    assert!(loads.count() > 5, "each pass has its own classes, but there were {}", loads.count());
}

#[test]
fn a_test_that_inspects_class_files_meets_only_mutants_that_change_a_dependency_or_that_it_may_run() {
    let runs = Tally::new();
    let code = "public class Code { static int size(int x) { return x > 0 ? x + 1 : Integer.signum(x); } }";
    let rules = |then: &str| {
        format!(
            "public class RulesTest {{ @Test public void needsNoLibrary() {{
                {}
                com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses().that().haveSimpleName(\"Code\")
                    .should().dependOnClassesThat().resideOutsideOfPackages(\"a\", \"java.lang\")
                    .check(new com.tngtech.archunit.core.importer.ClassFileImporter().importUrl(RulesTest.class.getResource(\"Code.class\")));
                {then}
            }} }}",
            runs.statement()
        )
    };
    let fixture = Fixture::new(WITH_ARCHUNIT, code, &[("RulesTest", &rules(""))]);
    fixture.assert_verdicts(&[("x + 1", "x - 1", Survived)]);
    let in_baseline = runs.count();
    fixture.assert_verdicts(&[
        ("x + 1", "x - 1", Survived),
        ("x > 0", "x < 0", Survived),
        ("Integer.signum(x)", "Objects.hashCode(x)", Killed),
    ]);
    assert_eq!(runs.count(), 2 * in_baseline + 2, "only the last mutant and its control");

    let calling = rules("assertEquals(3, Code.size(2));");
    Fixture::new(WITH_ARCHUNIT, code, &[("RulesTest", &calling)]).assert_verdicts(&[("x + 1", "x - 1", Killed)]);
}

#[test]
fn archunit_finds_only_the_builds_classes_in_a_package() {
    let test = "public class RulesTest { @Test public void needsNoLibrary() {
        assertEquals(1, Arrays.stream(System.getProperty(\"java.class.path\").split(\":\"))
            .filter(entry -> new java.io.File(entry, \"a/Code.class\").exists()).count());
        com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses().should().dependOnClassesThat()
            .resideInAPackage(\"mutility..\").check(new com.tngtech.archunit.core.importer.ClassFileImporter().importPackages(\"a\"));
    } }";
    let fixture =
        Fixture::new(WITH_ARCHUNIT, "class Code { int next(int x) { return x + 1; } }", &[("RulesTest", test)]);
    fixture.assert_verdicts(&[("x + 1", "x - 1", NoCoverage)]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_class_that_is_nowhere_needs_no_other_class_loader() {
    let jvms = Tally::new();
    let code = "public class Code { static Object find() throws Exception { return Class.forName(\"a.Code\"); } }";
    let test = format!(
        "class CodeTest {{ @Test void finds() throws Exception {{
            if (CodeTest.class.getClassLoader() == ClassLoader.getSystemClassLoader()) {{ {} }}
            Code.find();
        }} }}",
        jvms.statement()
    );
    Fixture::new(JUNIT_5, code, &[("CodeTest", &test)]).assert_verdicts(&[("a.Code", "a.Absent", Killed)]);
    assert_eq!(jvms.count(), 0);
}

#[test]
fn a_long_test_runs_once_in_the_baseline_unless_it_fills_static_state() {
    let code = "public class Code {
        static class Table { static final int SIZE = size(); }
        static int cached;
        static int size() { return 3; }
        static int cache() { return cached == 0 ? cached = 4 : cached; }
        static int step(int x) { return x + 1; }
    }";
    for (fills, expected) in [("", 1), ("Math.abs(Code.Table.SIZE);", 2), ("Code.cache();", 2)] {
        let runs = Tally::new();
        let test = format!(
            "class CodeTest {{
                @Test void first() {{ assertEquals(2, Code.step(1)); }}
                @Test void loops() {{ {} {fills} for (int i = 0; i < 11_000_000; i++) Code.step(i); }}
            }}",
            runs.statement()
        );
        Fixture::new(JUNIT_5, code, &[("CodeTest", &test)]).assert_verdicts(&[("x + 1", "x - 1", Killed)]);
        assert_eq!(runs.count(), expected, "{fills}");
    }
}
