//! Execution for fault localization: statements, failures, assertions, and what mutants change in them.

mod traced;

use std::num::NonZeroUsize;
use std::time::Duration;

use mutility::execute::Event;
use mutility::localize::trace::{Ending, Options, Pace, RowStatus, SetAside};

use crate::fixture::{Fixture, JUNIT_3, JUNIT_4, JUNIT_5_WITH_VINTAGE};
use traced::Traced;

const JUPITER: &str = "org.junit.jupiter:junit-jupiter:6.1.3 org.assertj:assertj-core:3.27.7 org.hamcrest:hamcrest:3.0";

/// No limit depends on how busy the machine is.
fn options() -> Options {
    let (pace, turn) = (Pace::Patient, Duration::MAX);
    Options { workers: NonZeroUsize::MIN, compare_with_build: false, pace, turn, ..Options::default() }
}

#[test]
fn statements_are_covered_before_they_throw_and_failures_are_confirmed() {
    let code = "public class Code {
        static final int LIMIT = 3;
        static final List<String> NAMES = new ArrayList<>();
        enum Size { BIG(LIMIT); Size(int limit) {} }
        interface Defaults { Object NONE = new Object(); }
        int[] counts = {1, 2};
        Code(String text) { this(text.length()); }
        Code(int length) { super(); }
        static int size(String text) {
            return 1 + text
                .length();
        }
        static String tell(int kind) {
            rows: for (int i = 0; i < kind; i++) continue rows;
            if (kind > 9) return null; else if (kind > 8) kind--;
            return switch (kind) { case 1 -> Size.BIG + \"\" + Defaults.NONE; default -> throw new Error(); };
        }
        static void spin() { while (NAMES.isEmpty()); }
    }";
    let test = "public class CodeTest {
        @Test public void sizes() { Code.size(null); }
        @Test public void makes() { new Code(1); }
        @Test(expected = NullPointerException.class) public void refuses() { new Code(null); }
        @Test public void tells() { Code.tell(1); }
        @Test public void exits() { System.exit(1); }
        @Test public void once() throws Exception { assertFalse(new java.io.File(\"MARK\").createNewFile()); }
        @Test public void loader() { assertSame(ClassLoader.getSystemClassLoader(), getClass().getClassLoader()); }
        @Test public void late() { assertEquals(1, BeforeTest.runs); }
    }";
    let outside = tempfile::tempdir().unwrap();
    let test = test.replace("MARK", outside.path().join("mark").to_str().unwrap());
    let before = "public class BeforeTest { static int runs; @Test public void counts() { runs++; } }";
    let set_up = "public class SetUpTest { @BeforeClass public static void size() { Code.size(null); } @Test public void never() {} }";
    let fixture = Fixture::new(JUNIT_4, code, &[("BeforeTest", before), ("CodeTest", &test), ("SetUpTest", set_up)]);
    let traced = Traced::new(&fixture, &[], &Options { compare_with_build: true, ..options() });

    let names = "NAMES = new ArrayList<>()";
    assert_eq!(traced.covered("sizes"), [names, "return 1 + text"]);
    assert_eq!(traced.covered("SetUpTest"), traced.covered("sizes"));
    assert_eq!(traced.covered("makes"), [names, "counts =", "super();"]);
    assert_eq!(traced.covered("refuses"), [names, "this(text.length());"]);
    let tells = traced.covered("tells");
    assert_eq!(tells[1..4], ["BIG(LIMIT)", "{}", "NONE = new Object()"]);
    assert_eq!(
        tells[5..],
        [
            "continue rows;",
            "if (kind > 9) return null; else if (kind > 8) kind--;",
            "if (kind > 8) kind--;",
            "return switch (kind)",
            "Size.BIG + \"\" + Defaults.NONE;"
        ]
    );

    let failure = traced.test("sizes").failure.as_ref().unwrap();
    assert_eq!((failure.ending, &*failure.exception), (Ending::Exception, "java.lang.NullPointerException"));
    let frames: Vec<_> =
        failure.frames.iter().map(|frame| (&*frame.file, &*frame.method, frame.line, frame.statement)).collect();
    let statement = traced.test("sizes").covered.last().copied();
    assert_eq!(frames, [("main/a/Code.java", "size", 11, statement), ("test/a/CodeTest.java", "sizes", 2, None)]);

    let reasons = ["sizes", "SetUpTest", "exits", "once", "loader", "late"].map(|name| traced.test(name).set_aside);
    let (lost, unrepeated, dependent) = (SetAside::LosesJvm, SetAside::DoesNotRepeat, SetAside::PassesInBuild);
    assert_eq!(reasons, [None, None, Some(lost), Some(unrepeated), None, Some(dependent)]);
    assert_eq!(traced.test("loader").failure, None);
    assert_eq!(traced.warnings(), [""; 0]);
}

#[test]
fn a_test_that_fails_only_in_a_shared_jvm_passes_and_meets_mutants_in_one_of_its_own() {
    let code = "public class Code { static int add(int a, int b) { return a - b; } }";
    let test = "public class CodeTest {
        @Test public void adds() { assertEquals(3, Code.add(1, 2)); }
        @Test public void loader() {
            assertSame(ClassLoader.getSystemClassLoader(), getClass().getClassLoader());
            assertEquals(1, Code.add(1, 0));
        }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    let changes = [("a - b", "a + b"), ("a - b", "b - a")];
    let traced = Traced::new(&fixture, &changes, &Options { compare_with_build: true, ..options() });
    assert_eq!((&traced.test("loader").failure, traced.covered("loader")), (&None, vec!["return a - b;"]));
    assert_eq!(traced.tests(0), ["adds Verdict Passed"]);
    assert_eq!(traced.tests(1), ["adds Message Assertion", "loader Verdict Assertion"]);
}

#[test]
fn failures_differ_at_the_right_level_and_rows_have_no_holes() {
    let code = "public class Code {
        static int total, start = 40 + 2;
        Code() { this(77); }
        Code(int size) { total = size - size; }
        static void check(int value) throws Exception {
            Runnable unused = () -> {};
            int next = value + 1;
            for (int i = 0; i < next; i++) { new Code(); }
            if (value < 0) { deeper(value); }
            if (value > 5) { refuse(value,
                \"too big\"); }
            if (value == 100) { total = 100; }
        }
        static void deeper(int value) throws Exception { refuse(value, \"too big\"); }
        static void refuse(int value, String why) throws Exception {
            String text = why + new Object() + java.io.File.createTempFile(\"any\", null);
            if (value == 99) { throw new IllegalStateException(text); }
            Runnable thrower = () -> { throw new IllegalStateException(text); };
            thrower.run();
        }
    }";
    let test = "public class CodeTest {
        @Test public void big() throws Exception { Code.check(6); }
        @Test public void one() throws Exception { Code.check(1); assertEquals(0, Code.total); }
        @Test public void two() throws Exception { Code.check(2); assertEquals(42, Code.start); }
        @Test public void unchosen() throws Exception { Code.check(7); }
    }";
    let changes = [
        ("value > 5", "value > 6"),
        (
            "Runnable thrower = () -> { throw new IllegalStateException(text); };",
            "Runnable thrower = () -> { throw new Error(text); };",
        ),
        ("why + new Object()", "value + why + new Object()"),
        ("value == 99", "value == 6"),
        ("value < 0", "value > 5"),
        ("refuse(value,\n", "refuse(value + 1,\n"),
        ("i++", "i += 0"),
        ("int next = value + 1;", "int next = 1; System.exit(0);"),
        ("40 + 2", "40 - 2"),
        ("total = size - size;", "start++;"),
        ("value + 1", "value + 2"),
        ("77", "78"),
        ("total = 100;", ""),
        ("() -> {};", "5;"),
    ];
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    let traced =
        Traced::new(&fixture, &changes, &Options { chosen_tests: vec!["CodeTest#big".to_owned()], ..options() });
    assert_eq!(traced.test("unchosen").set_aside, Some(SetAside::NotChosen));
    let expected: [&[&str]; 14] = [
        &["big Verdict Passed"],
        &["big Type Exception"],
        &["big Message Exception"],
        &["big Location Exception"],
        &["big Trace Exception"],
        &[],
        &["big Kind Timeout", "one Verdict Timeout", "two Verdict Timeout"],
        &["big Kind Crash", "one Verdict Crash", "two Verdict Crash"],
        &["two Verdict Assertion"],
        &["two Verdict Assertion"],
        // What the mutant before did to static state is gone.
        &[],
        &[],
        &[],
        &[],
    ];
    for (job, expected) in expected.into_iter().enumerate() {
        assert_eq!(traced.tests(job), expected, "{:?}", changes[job]);
        assert_eq!(traced.impacts.rows[job].unknown, []);
    }
    let statuses: Vec<RowStatus> = traced.impacts.rows[11..].iter().map(|row| row.status).collect();
    assert_eq!(statuses, [RowStatus::Ran, RowStatus::Unreached, RowStatus::Invalid]);
    assert_eq!(traced.impacts.rows[0].covered_by.len(), 3);
    assert_eq!(traced.warnings(), [""; 0]);
}

#[test]
fn a_mutant_whose_turn_is_over_meets_its_other_tests_later_and_only_slow_tests_are_left_out() {
    let code = "public class Code {
        static int sum(int n) { int sum = 1; for (int i = 0; i < n; i++) sum += 2; return sum; }
    }";
    let test = "public class CodeTest {
        @Test public void fails() { assertEquals(0, Code.sum(0)); }
        @Test public void heavy() { assertTrue(Code.sum(3000000) > 0); }
        @Test public void one() { assertEquals(3, Code.sum(1)); }
        @Test public void two() { assertEquals(5, Code.sum(2)); }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    let changes = [("return sum;", "System.exit(1); return sum;"), ("sum = 1", "sum = 0")];
    let traced = Traced::new(&fixture, &changes, &Options { pace: Pace::Counted, turn: Duration::ZERO, ..options() });
    assert_eq!(traced.tests(0), ["fails Kind Crash", "one Verdict Crash", "two Verdict Crash"]);
    assert_eq!(traced.tests(1), ["fails Verdict Passed", "one Verdict Assertion", "two Verdict Assertion"]);
    for row in &traced.impacts.rows {
        assert_eq!(Vec::from_iter(row.unknown.iter().map(|&test| traced.name(test))), ["heavy"]);
    }
    assert!(traced.impacts.complete);
    assert!(matches!(&traced.warnings()[..], [only] if only.starts_with("finishing 2 mutants")));
}

const SUMS: &str = "public class Code {
    static class Ring { Ring next = this; int[] cells = {0}; Set<Object> marks = new HashSet<>(); }
    static int add(int a, int b) { return a - b; }
    static Ring ring() {
        Ring ring = new Ring();
        ring.next = new Ring();
        ring.next.next = ring;
        ring.next.cells[0] = 11;
        for (int i = 0; i < 9; i++) { ring.marks.add(new int[] {i}); }
        return ring;
    }
}";

#[test]
fn tests_go_on_past_the_assertions_of_jupiter_hamcrest_and_assertj() {
    let test = "class CodeTest {
        @Test void adds() {
            assertEquals(3, Code.add(1, 2)); // jupiter
            org.hamcrest.MatcherAssert.assertThat(Code.add(2, 2), org.hamcrest.Matchers.is(4)); // hamcrest
            org.assertj.core.api.Assertions.assertThat(Code.add(3, 2)).isPositive().isEqualTo(5); // assertj
            assertAll(() -> assertEquals(1, Code.add(1, 0)), () -> assertNotEquals(9, Code.add(1, 1))); // all
            assertNotNull(Code.ring()); // ring
            assertNotEquals(0, System.nanoTime() + Code.add(0, 0)); // clock
            if (Code.add(0, 0) != 0) fail();
        }
        static void isTwo(int value) { assertEquals(2, value); }
        @Test void expects() {
            assertThrows(AssertionError.class, () -> isTwo(Code.add(1, 1))); // expected
        }
        @Test void catches() {
            try { isTwo(Code.add(3, 1)); } catch (AssertionError tolerated) { return; }
        }
        @Test void hides() {
            new java.util.concurrent.FutureTask<Void>(() -> { isTwo(Code.add(5, 0)); }, null).run();
        }
    }";
    let changes = [
        ("a - b", "a + b"),
        ("11", "12"),
        ("i < 9", "i != 9"),
        ("a - b", "a / b"),
        ("a - b", "a + b + (a == 0 ? 1 : 0)"),
    ];
    let fixture = Fixture::new(JUPITER, SUMS, &[("CodeTest", test)]);
    let traced = Traced::new(&fixture, &changes, &options());
    assert_eq!(traced.failed_assertions(), ["jupiter", "hamcrest", "assertj"]);

    assert_eq!(traced.tests(0), ["adds Verdict Passed", "expects Verdict Assertion"]);
    let mended = ["jupiter Verdict Passed", "hamcrest Verdict Passed", "assertj Verdict Passed", "all Value Passed"];
    assert_eq!(traced.assertions(0)[..4], mended);
    assert!(traced.assertions(0).contains(&"expected Verdict Assertion".to_owned()));
    assert_eq!((traced.tests(1), traced.assertions(1)), (Vec::new(), vec!["ring Value Passed".to_owned()]));
    assert_eq!((traced.impacts.rows[2].status, traced.assertions(2)), (RowStatus::Ran, Vec::new()));
    for expected in ["adds Verdict Exception", "all Verdict Assertion"] {
        assert!(traced.assertions(3).contains(&expected.to_owned()), "{:?}", traced.assertions(3));
    }
    assert_eq!(traced.assertions(4)[0], "adds Verdict Assertion");
    assert_eq!(traced.warnings(), [""; 0]);
}

#[test]
fn each_row_of_a_parameterized_or_dynamic_test_is_a_test_of_its_own() {
    let code = "public class Code {
        static int abs(int n) { if (n < 0) return n * 1; return n; }
        static int[] inputs() { return new int[] {1, -2, -3}; }
    }";
    let test = "class CodeTest {
        static java.util.stream.IntStream inputs() { return java.util.Arrays.stream(Code.inputs()); }
        @ParameterizedTest @MethodSource(\"inputs\") void rows(int n) { assertEquals(Math.abs(n), Code.abs(n)); }
        @TestFactory java.util.stream.Stream<DynamicTest> made() {
            return java.util.stream.Stream.of(-4, 5)
                .map(n -> DynamicTest.dynamicTest(\"n\", () -> assertTrue(Code.abs(n) > 0)));
        }
        @RepeatedTest(2) void shifting() { assertTrue(new java.io.File(\"MARK\").mkdir()); }
    }";
    let old = "@org.junit.runner.RunWith(org.junit.runners.Parameterized.class) public class OldTest {
        @org.junit.runners.Parameterized.Parameters public static Object[] data() { return new Object[] {6, -7}; }
        @org.junit.runners.Parameterized.Parameter public int n;
        @org.junit.Test public void old() { assertTrue(Code.abs(n) > 0); }
    }";
    let outside = tempfile::tempdir().unwrap();
    let test = test.replace("MARK", outside.path().join("mark").to_str().unwrap());
    let fixture = Fixture::new(JUNIT_5_WITH_VINTAGE, code, &[("CodeTest", &test), ("OldTest", old)]);
    let chosen_tests = ["CodeTest#rows[2]", "CodeTest#made", "CodeTest#shifting", "OldTest"].map(String::from).into();
    let changes = [("n * 1", "n * -1"), ("return n;", "return 0;"), ("n < 0", "n < 2")];
    let traced = Traced::new(&fixture, &changes, &Options { chosen_tests, ..options() });

    let failing = Vec::from_iter(traced.spectrum.failing().map(|(test, _)| traced.name(test)));
    assert_eq!(failing, ["made[1]", "rows[2]", "shifting", "old[1]"]);
    assert_eq!(traced.test("rows[3]").set_aside, Some(SetAside::NotChosen));
    assert_eq!(traced.test("rows[2]").failure.as_ref().unwrap().message, "expected: <2> but was: <-2>");
    assert_eq!(traced.covered("rows[1]")[1..], ["return n;", "return new int[]"]);
    assert_eq!(traced.covered("rows[2]")[1..], ["return n * 1;", "return new int[]"]);
    assert_eq!(traced.covered("old[0]")[1..], ["return n;"]);
    assert_eq!(traced.tests(0), ["made[1] Verdict Passed", "rows[2] Verdict Passed", "old[1] Verdict Passed"]);
    assert_eq!(traced.impacts.rows[1].status, RowStatus::Unreached);
    assert_eq!((traced.impacts.rows[2].covered_by.len(), traced.tests(2)), (6, Vec::new()));
    assert_eq!(traced.warnings(), [""; 0]);
}

#[test]
fn a_long_array_is_read_whole_if_it_is_asserted_on_and_in_part_if_it_lies_inside_the_value() {
    let code = "public class Code {
        final byte[] pool = new byte[100_000];
        Code() { pool[5] = 21; pool[90_000] = 31; }
    }";
    let test = "public class CodeTest extends TestCase {
        public void testPool() {
            assertNotNull(new Code()); // inside
            assertNotNull(new Code().pool); // itself
            fail();
        }
    }";
    let fixture = Fixture::new(JUNIT_3, code, &[("CodeTest", test)]);
    let traced = Traced::new(&fixture, &[("21", "22"), ("31", "32")], &options());
    assert_eq!(traced.assertions(0), ["inside Value Passed", "itself Value Passed"]);
    assert_eq!(traced.assertions(1), ["itself Value Passed"]);
}

#[test]
fn junit_3_tests_go_on_and_those_that_cannot_be_woven_still_count() {
    let test = "public class CodeTest extends TestCase {
        public void testAdds() {
            assertEquals(3, Code.add(1, 2)); // first
            assertEquals(4, Code.add(2, 2)); // second
        }
    }";
    let other = "public class OtherTest extends TestCase {
        public void testZero() { assertEquals(0, Code.add(1, 1)); } /* here */
    }";
    let fixture = Fixture::new(JUNIT_3, SUMS, &[("CodeTest", test), ("OtherTest", other)]);
    let options = options();
    let stop_after_one = |event: &Event| _ = matches!(event, Event::Judged { .. }).then(|| options.stop.interrupt());
    let spoil = |text: String| text.replace("/* here */", "Missing missing;");
    let traced = Traced::with(&fixture, &[("a - b", "a + b"), ("a - b", "a * b")], &options, spoil, &stop_after_one);
    assert_eq!(traced.failed_assertions(), ["first", "second"]);
    assert_eq!(traced.tests(0), ["testAdds Verdict Passed", "testZero Verdict Assertion"]);
    assert_eq!(traced.assertions(0), ["first Verdict Passed", "second Verdict Passed", "testZero Verdict Assertion"]);
    assert_eq!((traced.impacts.rows[1].status, traced.impacts.complete), (RowStatus::NotRun, false));
    assert!(matches!(&traced.warnings()[..], [only] if only.starts_with("test/a/OtherTest.java:2 does not compile")));
}

#[test]
fn a_test_that_fails_by_looping_keeps_its_coverage() {
    let code = "public class Code { static int half(int n) { while (n != 0) n %= 2; return n; } }";
    let test = "public class CodeTest {
        @Test public void odd() { assertEquals(0, Code.half(3)); }
        @Test(expected = AssertionError.class) public void rejects() { assertEquals(1, Code.half(2)); }
        @Test(timeout = 600000) public void timed() {
            assertEquals(1, Code.half(4)); // first
            assertEquals(2, Code.half(6)); // second
        }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    let options = Options { longest_test: Duration::from_millis(200), most_passing_tests: 0, ..options() };
    let traced = Traced::new(&fixture, &[("n %= 2", "n /= 2")], &options);
    assert_eq!(traced.test("odd").failure.as_ref().map(|failure| failure.ending), Some(Ending::Timeout));
    assert_eq!(traced.covered("odd"), ["while (n != 0) n %= 2;", "n %= 2;"]);
    assert_eq!(traced.tests(0), ["odd Verdict Passed"]);
    assert_eq!(traced.failed_assertions(), ["odd", "first", "second"]);
    assert_eq!(Vec::from_iter(traced.impacts.rows[0].unknown.iter().map(|&test| traced.name(test))), ["rejects"]);
}

#[test]
fn each_row_of_a_testng_data_provider_is_a_test_of_its_own() {
    let test = "public class CodeTest {
        @org.testng.annotations.DataProvider Object[][] pairs() { return new Object[][] {{1, 0}, {1, 2}, {3, 0}}; }
        @Test(dataProvider = \"pairs\") public void adds(int a, int b) { assertEquals(Code.add(a, b), a + b); }
    }";
    let fixture = Fixture::new("org.testng:testng:7.12.0", SUMS, &[("CodeTest", test)]);
    let traced = Traced::new(&fixture, &[("a - b", "a + b"), ("a - b", "a * b")], &options());
    assert_eq!(Vec::from_iter(traced.spectrum.failing().map(|(test, _)| traced.name(test))), ["adds[1]"]);
    assert_eq!(traced.tests(0), ["adds[1] Verdict Passed"]);
    assert_eq!(
        traced.tests(1),
        ["adds[0] Verdict Assertion", "adds[1] Message Assertion", "adds[2] Verdict Assertion"]
    );
}

#[test]
fn a_test_does_not_meet_a_mutant_that_changes_no_value_in_it() {
    let code = "public class Code { static boolean isBig(int n) { if (n > 10) return true; return false; } }";
    let test = "public class CodeTest {
        static boolean isBig(int n) throws Exception {
            try (var log = new java.io.FileWriter(\"LOG\", true)) { log.write(n + \" \"); }
            return Code.isBig(n);
        }
        @Test public void ten() throws Exception { assertTrue(isBig(10)); }
        @Test public void five() throws Exception { assertFalse(isBig(5)); }
    }";
    let runs_of_five = |mutant| {
        let outside = tempfile::tempdir().unwrap();
        let log = outside.path().join("log");
        let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", &test.replace("LOG", log.to_str().unwrap()))]);
        let traced = Traced::new(&fixture, &[("n > 10", mutant)], &options());
        assert_eq!(traced.tests(0), ["ten Verdict Passed"]);
        assert!(traced.impacts.rows[0].covered_by.len() == 2 && traced.impacts.rows[0].unknown.is_empty());
        std::fs::read_to_string(log).unwrap().matches("5 ").count()
    };
    // Only the first is probed.
    assert_eq!(runs_of_five("n >= 10") + 1, runs_of_five("n > 9"));
}

#[test]
fn testng_tests_go_on_also_on_the_thread_of_a_time_limit() {
    let test = "public class CodeTest {
        @Test(timeOut = 600000) public void adds() {
            assertEquals(Code.add(1, 2), 3); // first
            assertEquals(new int[] {Code.add(2, 2)}, new int[] {4}); // second
        }
        @Test(expectedExceptions = AssertionError.class) public void rejects() { assertEquals(Code.add(1, 1), 2); }
    }";
    let fixture = Fixture::new("org.testng:testng:7.12.0", SUMS, &[("CodeTest", test)]);
    let traced = Traced::new(&fixture, &[("a - b", "a + b")], &options());
    assert_eq!(traced.failed_assertions(), ["first", "second"]);
    assert_eq!(traced.tests(0), ["adds Verdict Passed", "rejects Verdict Exception"]);
    assert_eq!(traced.warnings(), [""; 0]);
}
