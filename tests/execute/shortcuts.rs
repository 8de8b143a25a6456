//! What is left out for speed changes no verdict, and is really left out.

use mutility::execute::Status::{Killed, Survived, Timeout};

use crate::fixture::{Fixture, JUNIT_5, JUNIT_5_WITH_VINTAGE};

/// Counts events in a file outside the project, which no reset touches.
struct Tally(tempfile::NamedTempFile);

impl Tally {
    fn new() -> Self {
        Self(tempfile::NamedTempFile::new().unwrap())
    }

    fn statement(&self) -> String {
        format!(
            "try (java.io.OutputStream out = new java.io.FileOutputStream({:?}, true)) {{ out.write(0); }} \
             catch (java.io.IOException e) {{ throw new Error(e); }}",
            self.0.path()
        )
    }

    fn count(&self) -> u64 {
        self.0.path().metadata().unwrap().len()
    }
}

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
            static class Plugin {{ static {{ KNOWN.put(\"plugin\", 1); }} static void touch() {{}} }}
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
            Code.add(\"new\"); Code.Plugin.touch(); Code.spare();
            assertEquals(Set.of(\"new\", \"plugin\"), Code.KNOWN.keySet());
            assertEquals(Code.COUNT.get() + 1, Code.next());
        }
    }";
    let fixture = Fixture::new(JUNIT_5, &code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[
        ("5;", "6;", Survived),
        ("KNOWN.put(name, 3);", "", Killed),
        ("COUNT.incrementAndGet()", "COUNT.addAndGet(COUNT.get() + 1)", Survived),
        ("idle();", "KNOWN.clear();", Killed),
        ("5;", "7;", Survived),
    ]);
    assert_eq!(loads.count(), 2, "once for the baseline, and once for all mutants");

    fixture.assert_verdicts(&[
        ("KNOWN.put(name, 3);", "{ Late.touch(); KNOWN.remove(\"late\"); KNOWN.put(name, 3); }", Survived),
        ("idle();", "Late.touch();", Killed),
        ("KNOWN.put(\"plugin\", 1);", "", Killed),
        ("COUNT.incrementAndGet()", "0", Killed),
        ("5;", "6;", Survived),
    ]);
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
