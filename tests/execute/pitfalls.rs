//! Situations that have broken other mutation tools.

use mutility::ErrorKind;
use mutility::execute::Status::{Invalid, Killed, Survived};

use crate::fixture::{Fixture, JUNIT_4, names, one_worker};

#[test]
fn weaving_copes_with_full_initializers_far_errors_side_effects_long_chains_and_reflection() {
    // At 8 bytes an entry, the table leaves the class initializer room for one bulky mutant.
    let table: String = (1000..9000).map(|entry| format!("{entry},")).collect();
    let chain = " + n".repeat(500);
    let code = format!(
        "public class Code {{
            static int first = 3 + 4;
            static final int[] TABLE = {{ {table} }};
            static long size;
            static {{ size = TABLE.length; }}
            static int parse(String text) {{
                int value;
                try {{ value = Integer.parseInt(text); }} catch (Exception e) {{ throw new Error(e); }}
                return value * 2;
            }}
            static int grow(int n) {{ while (true) {{ if (n > 20) {{ return n; }} n += 5; }} }}
            static boolean next(Iterator<Integer> all) {{ return all.hasNext() && all.next() < all.next(); }}
            static int sum(int n) {{ return n * 7{chain}; }}
            static class Bean implements java.io.Serializable {{ static int made; int half(int n) {{ return n / 2; }} }}
        }}"
    );
    let test = "public class CodeTest {
        @Test public void initializes() { assertEquals(7, Code.first); assertEquals(8000, Code.size); }
        @Test public void parses() { assertEquals(6, Code.parse(\"3\")); }
        @Test public void grows() { assertEquals(21, Code.grow(1)); }
        @Test public void evaluatesOnce() {
            assertTrue(Code.next(List.of(1, 2).iterator()));
            assertFalse(Code.next(Collections.emptyIterator()));
        }
        @Test public void sums() { assertEquals(507, Code.sum(1)); }
        @Test public void reflects() {
            new Code.Bean().half(4);
            assertEquals(2, Code.Bean.class.getDeclaredFields().length + Code.Bean.class.getDeclaredMethods().length);
            assertEquals(8801565908176153788L, java.io.ObjectStreamClass.lookup(Code.Bean.class).getSerialVersionUID());
        }
    }";
    let bulky = |end: &str| format!("size = {}{end};", "size * 1234567 + ".repeat(130));
    let [wrong, right] = ["0", "8000"].map(bulky);
    let fixture = Fixture::new(JUNIT_4, &code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[
        ("3 + 4", "3 - 4", Killed),
        ("size = TABLE.length;", &wrong, Killed),
        ("size = TABLE.length;", &right, Survived),
        ("throw new Error(e);", "", Invalid),
        ("value * 2", "value + 2", Killed),
        ("true", "false", Invalid),
        ("n > 20", "n >= 20", Survived),
        ("all.next() < all.next()", "all.next() <= all.next()", Survived),
        ("&&", "||", Killed),
        ("n * 7", "n / 7", Killed),
        ("n / 2", "n * 2", Survived),
    ]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

const CODE: &str = "public class Code { static int one() { var one = 1; return one; } static void hook() { idle(); } static void idle() {} }";

#[test]
fn tests_that_see_the_weaving_or_are_flaky_are_named_and_a_wrong_setting_is_not_blamed_on_mutants() {
    let inspects = "public class BytesTest { @Test public void hasNoOtherDependency() throws Exception {
        assertFalse(new String(Code.class.getResourceAsStream(\"Code.class\").readAllBytes()).contains(\"mutility\"));
        assertEquals(1, Code.one());
    } }";
    let outside = tempfile::tempdir().unwrap();
    let flaky = format!(
        "public class OnceTest {{ @Test public void passes() {{ Code.one(); assertTrue(new java.io.File({:?}).mkdir()); }} }}",
        outside.path().join("made")
    );
    let mut fixture = Fixture::new(JUNIT_4, CODE, &[("BytesTest", inspects), ("OnceTest", &flaky)]);
    fixture.assert_verdicts(&[("= 1", "= 2", Killed), ("return one;", "return one * one;", Survived)]);
    let warnings = fixture.warnings.lock().unwrap().clone();
    assert!(warnings[0].starts_with("a.BytesTest fails on woven code with no mutant on"), "{warnings:?}");
    assert!(warnings[1].starts_with("a.OnceTest#passes passes and fails by turns"), "{warnings:?}");

    let cause = |fixture: &Fixture| {
        let error = fixture.execute(&[fixture.job("= 1", "= 2")], &one_worker()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Project);
        error.cause().to_owned()
    };
    fixture.project.modules[0].tests.as_mut().unwrap().jvm_args.push("-Xwrong".into());
    assert!(cause(&fixture).starts_with("a JVM did not start:\nUnrecognized option: -Xwrong"));
    fixture.project.modules[0].main.as_mut().unwrap().options = vec!["--release".into(), "8".into()];
    assert!(cause(&fixture).starts_with("main/a/Code.java:1 does not compile even without mutants"));
}

#[test]
fn a_jvm_that_tests_wear_out_or_a_runaway_thread_costs_no_verdict() {
    // Like Mockito's inline mocks, each run leaves something that the JVM cannot collect.
    let test = "public class CodeTest { @Test public void leaks() {
        byte[] kept = new byte[12 << 20];
        Runtime.getRuntime().addShutdownHook(new Thread(() -> kept[0]++));
        Code.hook();
        assertEquals(1, Code.one());
    } }";
    let mut fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", test)]);
    fixture.project.modules[0].tests.as_mut().unwrap().jvm_args.push("-Xmx64m".into());
    let harmless: Vec<_> = (1..=7).map(|n| format!("Math.abs({n});")).collect();
    let mut changes: Vec<_> = harmless.iter().map(|call| ("idle();", call.as_str(), Survived)).collect();
    changes.push((
        "idle();",
        "new Thread(() -> java.util.stream.IntStream.generate(() -> 0).sum()).start();",
        Survived,
    ));
    changes.push(("= 1", "= 2", Killed));
    fixture.assert_verdicts(&changes);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_projects_annotation_may_share_its_name_with_one_of_junit() {
    let test = "public class CodeTest {
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Rule {}
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Listeners { String value(); }
        @Rule @Listeners(\"all\") static class Marked {}
        @Test public void isOne() { assertEquals(1, Code.one()); }
    }";
    Fixture::new(JUNIT_4, CODE, &[("CodeTest", test)]).assert_verdicts(&[("= 1", "= 2", Killed)]);
}

#[test]
fn an_old_testng_runs_only_the_tests_that_reach_a_mutant() {
    let test = "public class CodeTest {
        @DataProvider Object[][] values() { return new Object[][] {{1}, {1}}; }
        @Test(dataProvider = \"values\") public void isOne(int one) { assertEquals(Code.one(), one); }
        @Test public void other() {}
    }";
    let set_up =
        "public class SetUpTest { @BeforeClass public void hooks() { Code.hook(); } @Test public void runs() {} }";
    let fixture = Fixture::new("org.testng:testng:6.1.1", CODE, &[("CodeTest", test), ("SetUpTest", set_up)]);
    let execution = fixture.assert_verdicts(&[
        ("= 1", "= 2", Killed),
        ("idle();", "throw new Error();", Killed),
        ("idle();", "", Survived),
    ]);
    assert_eq!(names(&execution, &execution.verdicts[0].covered_by), ["CodeTest#isOne"]);
}
