//! Each framework's ways of declaring tests.

use mutility::execute::Status::{Killed, NoCoverage, Survived};

use crate::fixture::{
    Fixture, JUNIT_3, JUNIT_4, JUNIT_5, JUNIT_6, MOCKITO, MOCKITO_JUNIT_4, MOCKITO_VINTAGE, TESTNG, names,
};

const CODE: &str = "public class Code {
    static int add(int a, int b) { return a + b; }
    static int twice(int a) { return a * 2; }
    static int seed() { return 7; }
    static int unchecked() { return 11; }
    static int unused() { return 13; }
}";

/// `add` is checked plainly, `twice` by the framework's special form, and `seed` in class-level set-up.
fn assert_framework(fixture: &Fixture, special: &str) {
    let execution = fixture.assert_verdicts(&[
        ("a + b", "a - b", Killed),
        ("a * 2", "a + 2", Killed),
        ("7", "0", Killed),
        ("11", "0", Survived),
        ("13", "0", NoCoverage),
    ]);
    assert_eq!(names(&execution, &execution.verdicts[0].covered_by), ["CodeTest#testAdd"]);
    assert_eq!(names(&execution, &execution.verdicts[1].killed_by), [special]);
    assert_eq!(names(&execution, &execution.verdicts[3].covered_by), ["CodeTest#testUnchecked"]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

const SUITE: &str = "public class SuiteTest extends junit.framework.TestCase {
    public SuiteTest(String name) { super(name); }
    public static junit.framework.Test suite() {
        return new junit.extensions.TestSetup(new junit.framework.TestSuite(SuiteTest.class)) {
            protected void setUp() { assertEquals(7, Code.seed()); }
        };
    }
    public void testTwice() { assertEquals(6, Code.twice(3)); }
}";

#[test]
fn junit_3_cases_and_decorated_suites_run() {
    let plain = "public class CodeTest extends TestCase {
        public void testAdd() { assertEquals(3, Code.add(1, 2)); }
        public void testUnchecked() { Code.unchecked(); }
    }";
    let tests = [("CodeTest", plain), ("SuiteTest", SUITE), ("Helper", "public class Helper {}")];
    assert_framework(&Fixture::new(JUNIT_3, CODE, &tests), "SuiteTest#testTwice");
}

#[test]
fn junit_4_parameterized_tests_and_old_suites_run() {
    let plain = "public class CodeTest {
        @Test public void testAdd() { assertEquals(3, Code.add(1, 2)); }
        @Test public void testUnchecked() { Code.unchecked(); }
        @Test @Ignore public void ignored() { Code.unused(); }
        @Test public void assumed() { Assume.assumeTrue(false); }
    }";
    let parameterized = "@RunWith(Parameterized.class) public class ManyTest {
        @Parameterized.Parameter public int value;
        @Parameterized.Parameters(name = \"{0}\") public static Object[] data() { return new Object[] {Code.twice(2), Code.twice(3)}; }
        @Test public void isEven() { assertEquals(0, value % 2); }
    }";
    let suite = SUITE.replace("assertEquals(6, Code.twice(3));", "");
    let tests =
        [("CodeTest", plain), ("ManyTest", parameterized), ("SuiteTest", &suite), ("Helper", "public class Helper {}")];
    assert_framework(&Fixture::new(JUNIT_4, CODE, &tests), "ManyTest#isEven");
}

const JUPITER: &str = "class CodeTest {
    @Test void testAdd() { assertEquals(3, Code.add(1, 2)); }
    @Test void testUnchecked() { Code.unchecked(); }
    @Test @Disabled void disabled() { Code.unused(); }
    @Test void findsResources() { assertNotNull(ClassLoader.getSystemResource(\"a/data.txt\")); }
    @Nested class Inner { SPECIAL }
}";
const SET_UP: &str =
    "class SetUpTest { @BeforeAll static void check() { assertEquals(7, Code.seed()); } @Test void nothing() {} }";

#[test]
fn junit_5_nested_parameterized_tests_run() {
    let special =
        "@ParameterizedTest @ValueSource(ints = {2, 3}) void doubles(int a) { assertEquals(a + a, Code.twice(a)); }";
    let tests = [("CodeTest", &*JUPITER.replace("SPECIAL", special)), ("SetUpTest", SET_UP)];
    assert_framework(&Fixture::new(JUNIT_5, CODE, &tests), "CodeTest$Inner#doubles");
}

#[test]
fn junit_6_dynamic_tests_run() {
    let special = "@TestFactory List<DynamicTest> doubles() {
        return List.of(DynamicTest.dynamicTest(\"three\", () -> assertEquals(6, Code.twice(3))));
    }";
    let tests = [("CodeTest", &*JUPITER.replace("SPECIAL", special)), ("SetUpTest", SET_UP)];
    assert_framework(&Fixture::new(JUNIT_6, CODE, &tests), "CodeTest$Inner#doubles");
}

#[test]
fn testng_runs_providers_factories_dependent_tests_and_shared_set_up_beside_junit() {
    let plain = "public class CodeTest {
        @Test public void testAdd() { assertEquals(Code.add(1, 2), 3); }
        @Test public void testUnchecked() { assertTrue(SetUp.ready); Code.unchecked(); }
        @Test(enabled = false) public void disabled() { Code.unused(); }
        @Test(expectedExceptions = Error.class) public void throwsUp() { throw new Error(); }
        @Test public void skipped() { throw new org.testng.SkipException(\"not here\"); }
        @DataProvider(parallel = true) Object[][] values() { return new Object[][] {{2}, {3}}; }
        @Test(dataProvider = \"values\") public void doubles(int a) { assertEquals(Code.twice(a), a + a); }
    }";
    let set_up = "public class SetUp { static boolean ready; @BeforeSuite public void start() { ready = true; } }";
    let checked = "public class SeedTest {
        @BeforeMethod public void check() { assertEquals(Code.seed(), 7); }
        @Test(groups = \"seeded\") public void nothing() {}
    }";
    let chain = "public class ChainTest {
        int value;
        @Test(dependsOnGroups = \"seeded\") public void write() { value = Code.first(); }
        @Test(dependsOnMethods = \"write\") public void read() { assertEquals(value, 17); }
    }";
    let maker = "public class Maker { @Factory public Object[] all() { return new Object[] {new Made(19)}; } }";
    let made = "public class Made {
        final int expected;
        Made(int expected) { this.expected = expected; }
        @Test public void matches() { assertEquals(Code.second(), expected); }
    }";
    let old = "public class OldTest { @org.junit.Test public void runs() { assertEquals(Code.third(), 23); } }";
    let more =
        "{ static int first() { return 8 + 9; } static int second() { return 19; } static int third() { return 23; }";
    let tests = [("CodeTest", plain), ("SetUp", set_up), ("SeedTest", checked), ("ChainTest", chain)];
    let tests = [&tests[..], &[("Maker", maker), ("Made", made), ("OldTest", old)]].concat();
    let fixture = Fixture::new(TESTNG, &CODE.replacen('{', more, 1), &tests);
    assert_framework(&fixture, "CodeTest#doubles");
    let execution = fixture.assert_verdicts(&[("8 + 9", "8", Killed), ("19", "0", Killed), ("23", "0", Killed)]);
    let killers = execution.verdicts.iter().flat_map(|verdict| names(&execution, &verdict.killed_by));
    assert_eq!(killers.collect::<Vec<_>>(), ["ChainTest", "Made#matches", "OldTest#runs"]);
}

#[test]
fn a_testng_suite_listener_is_a_fixture() {
    let code = "public class Code { static int first() { return 11; } static int second() { return 12; } }";
    let listener = "public class Opening implements org.testng.ISuiteListener {
        static int stock;
        public void onStart(org.testng.ISuite suite) { stock = Code.first(); }
        public void onFinish(org.testng.ISuite suite) { stock = Code.second() * 0; }
    }";
    let test = "public class StockTest { @Test public void isOpen() { assertEquals(Opening.stock, 11); } }";
    let mut fixture = Fixture::new(TESTNG, code, &[("Opening", listener), ("StockTest", test)]);
    fixture.project.modules[0].tests.as_mut().unwrap().jvm_args.push("-Dmutility.testng.listeners=a.Opening".into());
    fixture.assert_verdicts(&[("11", "0", Killed), ("12", "0", Survived)]);
}

#[test]
fn testng_groups_are_chosen_by_an_expression() {
    let code = "public class Code {
        static int first() { return 11; } static int second() { return 12; } static int third() { return 13; }
    }";
    let test = "public class CodeTest {
        @Test(groups = \"fast\") public void fast() { assertEquals(Code.first(), 11); }
        @Test(groups = {\"fast\", \"db.remote\"}) public void remote() { assertEquals(Code.second(), 12); }
        @Test public void plain() { assertEquals(Code.third(), 13); }
    }";
    let mut fixture = Fixture::new(TESTNG, code, &[("CodeTest", test)]);
    fixture.project.modules[0].tests.as_mut().unwrap().included_tags = vec!["fast AND NOT db.*".into()];
    fixture.assert_verdicts(&[("11", "0", Killed), ("12", "0", NoCoverage), ("13", "0", NoCoverage)]);
}

#[test]
fn mockito_mocks_reloaded_classes_in_a_shared_jvm() {
    let code = "public class Code {
        static final class Mail { void send(String text) { throw new IllegalStateException(); } }
        static void greet(Mail mail, int times) { if (times > 0) { mail.send(\"hello\"); } }
    }";
    let test = "class CodeTest { @Test void greets() {
        Code.Mail mail = org.mockito.Mockito.mock(Code.Mail.class);
        Code.greet(mail, 2);
        org.mockito.Mockito.verify(mail).send(\"hello\");
    } }";
    let fixture = Fixture::new(MOCKITO, code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[
        ("times > 0", "times > 1", Survived),
        ("hello", "bye", Killed),
        ("times > 0", "times >= 0", Survived),
        ("throw new IllegalStateException();", "", NoCoverage),
    ]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_stub_that_a_mutant_leaves_unused_kills_it_under_mockitos_runner() {
    let code = "public class Code {
        static void ask(java.util.function.IntSupplier source) { source.getAsInt(); idle(); }
        static void idle() {}
    }";
    let test = "@org.junit.runner.RunWith(org.mockito.junit.MockitoJUnitRunner.class) public class CodeTest {
        @org.mockito.Mock java.util.function.IntSupplier source;
        @org.junit.Test public void asks() { org.mockito.Mockito.when(source.getAsInt()).thenReturn(1); Code.ask(source); }
        @org.junit.Test public void rests() {}
    }";
    for libraries in [MOCKITO_JUNIT_4, MOCKITO_VINTAGE] {
        Fixture::new(libraries, code, &[("CodeTest", test)])
            .assert_verdicts(&[("idle();", "", Survived), ("source.getAsInt();", "", Killed)]);
    }
}

#[test]
fn a_test_that_an_extension_skips_only_in_a_shared_jvm_gets_its_own() {
    let test = "import org.junit.jupiter.api.extension.*;
    @ExtendWith(CodeTest.Beans.class) class CodeTest {
        static class Beans implements ExecutionCondition {
            public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext test) {
                boolean isFound = Code.class.getClassLoader() == Test.class.getClassLoader();
                return !test.getTestMethod().isPresent() || isFound && test.getDisplayName().equals(\"adds()\")
                    ? ConditionEvaluationResult.enabled(\"\")
                    : ConditionEvaluationResult.disabled(\"no bean\");
            }
        }
        @Test void adds() { assertEquals(3, Code.add(1, 2)); }
        @Test void doubles() { assertEquals(4, Code.twice(2)); }
    }";
    let fixture = Fixture::new(JUNIT_5, CODE, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[("a + b", "a - b", Killed), ("a * 2", "a / 2", NoCoverage)]);
    let [warning] = &fixture.warnings.lock().unwrap()[..] else { panic!("one warning is due") };
    assert!(warning.starts_with("a.CodeTest skips tests in a shared JVM"), "{warning}");
}
