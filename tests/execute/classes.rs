//! What a test class does as a whole, which running only some of its tests would miss.

use std::fs;

use mutility::execute::Status::{Killed, Survived};
use mutility::execute::{Options, Recording};

use crate::fixture::{Fixture, JUNIT_4, JUNIT_5_WITH_VINTAGE, JUNIT_6, WITH_LANG, names, one_worker};

#[test]
fn a_mutant_that_keeps_tests_from_being_built_is_killed() {
    let code = "public class Code {
        static int row(int n) { if (n < 0) { throw new Error(); } return n; }
        static int field(int m) { if (m < 0) { throw new Error(); } return m; }
    }";
    let rows = "@org.junit.runner.RunWith(org.junit.runners.Parameterized.class) public class RowsTest {
        @org.junit.runners.Parameterized.Parameters public static Object[] rows() { return new Object[] {Code.row(1)}; }
        @org.junit.runners.Parameterized.Parameter public int row;
        @org.junit.Test public void isOne() { org.junit.Assert.assertEquals(1, row); }
    }";
    let field = "public class FieldTest extends junit.framework.TestCase {
        final int field = Code.field(1);
        public void testIsOne() { assertEquals(1, field); }
    }";
    for junit in [JUNIT_4, JUNIT_5_WITH_VINTAGE] {
        let fixture = Fixture::new(junit, code, &[("RowsTest", rows), ("FieldTest", field)]);
        fixture.assert_verdicts(&[
            ("n < 0", "n >= 0", Killed),
            ("m < 0", "m >= 0", Killed),
            ("m < 0", "m < 1", Survived),
        ]);

        let jobs = [fixture.job("n < 0", "n >= 0"), fixture.job("m < 0", "m >= 0")];
        let matrix = fixture.execute(&jobs, &Options { recording: Recording::Matrix, ..one_worker() }).unwrap();
        let killers: Vec<_> = matrix.verdicts.iter().map(|verdict| names(&matrix, &verdict.killed_by)).collect();
        assert_eq!(killers, [["RowsTest#isOne"], ["FieldTest#testIsOne"]]);
        assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
    }
}

#[test]
fn tests_that_need_their_libraries_loaded_anew_share_set_up_and_initializers() {
    let code = "public class Code implements java.io.Serializable {
        int size;
        static Code of(int size) { Code code = new Code(); code.size = size; return code; }
        static class Table implements java.io.Serializable { static int limit = twice(4); int most = limit; }
        static int twice(int n) { return n * 2; }
    }";
    let set_up = "public class SetUpTest {
        static Code code;
        @BeforeClass public static void make() { code = Code.of(3); }
        @Test public void copies() { assertEquals(3, org.apache.commons.lang3.SerializationUtils.roundtrip(code).size); }
    }";
    let table = "public class TableTest {
        static Code.Table copy() { return org.apache.commons.lang3.SerializationUtils.roundtrip(new Code.Table()); }
        @Test public void a() { assertNotNull(copy()); }
        @Test public void b() { assertEquals(8, copy().most); }
    }";
    Fixture::new(WITH_LANG, code, &[("SetUpTest", set_up), ("TableTest", table)]).assert_verdicts(&[
        ("code.size = size;", "", Killed),
        ("n * 2", "0", Killed),
        ("n * 2", "n + n", Survived),
    ]);
}

#[test]
fn files_that_tests_overwrite_or_delete_are_put_back_in_every_worker() {
    let code = "import java.nio.file.*; public class Code {
        static void upgrade() throws Exception { Files.writeString(Path.of(\"version\"), \"v2\"); }
        static void unlock() throws Exception { Files.deleteIfExists(Path.of(\"lock\")); }
    }";
    let test = "import java.nio.file.*; public class CodeTest {
        @Test public void upgrades() throws Exception { Code.upgrade(); assertEquals(\"v2\", Files.readString(Path.of(\"version\"))); }
        @Test public void unlocks() throws Exception { Code.unlock(); assertFalse(Files.exists(Path.of(\"lock\"))); }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    ["version", "lock"].iter().for_each(|file| fs::write(fixture.root().join(file), "v1").unwrap());
    let (write, delete) =
        ("Files.writeString(Path.of(\"version\"), \"v2\");", "Files.deleteIfExists(Path.of(\"lock\"));");
    let harmless = ("\"v2\"", "\"v\" + 2", Survived);
    fixture.assert_verdicts(&[(write, "", Killed), (delete, "", Killed), harmless, (write, "{}", Killed)]);

    let jobs = [harmless.0, write, write, write]
        .map(|original| fixture.job(original, if original == write { "" } else { harmless.1 }));
    let both = fixture.execute(&jobs, &Options { workers: 2.try_into().unwrap(), ..one_worker() }).unwrap();
    assert_eq!(both.verdicts.iter().map(|it| it.status).collect::<Vec<_>>(), [Survived, Killed, Killed, Killed]);
    assert_eq!(fs::read(fixture.root().join("version")).unwrap(), b"v1");
}

#[test]
fn a_survivor_meets_the_tests_that_may_see_what_it_left_behind() {
    let code = "public class Code {
        int total;
        void add(int n) { total += n; }
        static int rate() { return 7; }
        static String user;
        static void runAs(String name) { user = name; user.length(); user = null; }
        static int base() { return 5; }
    }";
    let suite = "@RunWith(Suite.class) @Suite.SuiteClasses(Holder.Steps.class) public class AllTest {}";
    let member = "public class Holder { @FixMethodOrder(MethodSorters.NAME_ASCENDING) public static class Steps {
        static final Code CODE = new Code();
        @Test public void a() { CODE.add(3); }
        @Test public void b() { assertEquals(3, CODE.total); }
    } }";
    // JUnit 4 orders methods by the hash of their names, which here is alphabetical.
    let passes_on = "public class RateTest {
        static int rate;
        @Test public void a() { rate = Code.rate(); }
        @Test public void b() { assertEquals(7, rate); }
    }";
    let leaks = "public class UserTest {
        @Test public void a() { Code.runAs(\"x\"); }
        @Test public void b() { assertNull(Code.user); }
    }";
    let depends = "public class LateTest {
        static final List<String> SEEN = new ArrayList<>();
        @Test public void a() { SEEN.add(\"a\"); }
        @Test public void b() { assertEquals(6, Code.base() + SEEN.size()); }
    }";
    let tests =
        [("AllTest", suite), ("Holder", member), ("RateTest", passes_on), ("UserTest", leaks), ("LateTest", depends)];
    let mut fixture = Fixture::new(JUNIT_4, code, &tests);
    fixture.project.modules[0].tests.as_mut().unwrap().classes.retain(|class| class.ends_with("Test"));
    fixture.assert_verdicts(&[
        ("total += n", "total -= n", Killed),
        ("7", "0", Killed),
        ("user = null;", "", Killed),
        ("user.length();", "", Survived),
        ("5", "2 + 3", Survived),
        ("5", "0", Killed),
    ]);
    assert_eq!(
        *fixture.warnings.lock().unwrap(),
        ["a.LateTest#b fails when it runs alone, so its class runs as a whole."]
    );
}

#[test]
fn confirming_a_survivor_finds_what_it_leaks_through_state_that_cannot_be_watched() {
    let code = "public class Code {
        static final ThreadLocal<String> USER = new ThreadLocal<>();
        static void runAs(String name) { USER.set(name); USER.remove(); }
    }";
    let test = "public class CodeTest {
        @Test public void a() { Code.runAs(\"x\"); }
        @Test public void b() { assertNull(Code.USER.get()); }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    let jobs = [fixture.job("USER.remove();", ""), fixture.job("USER.set(name);", "")];
    assert_eq!(fixture.confirming(2, &jobs), [Killed, Survived]);
}

#[test]
fn a_test_that_only_the_mutant_enables_kills_it() {
    let code = "public class Code {
        static boolean isOld(int age) { return age > 90; }
        static boolean isNew(int days) { return days < 2; }
    }";
    let by_method = "class AgeTest {
        static boolean applies() { return Code.isOld(30); }
        @Test void other() {}
        @Test @org.junit.jupiter.api.condition.EnabledIf(\"applies\") void retires() { fail(); }
    }";
    let by_extension = "import org.junit.jupiter.api.extension.*;
    @ExtendWith(DaysTest.IfNew.class) class DaysTest {
        static class IfNew implements ExecutionCondition {
            public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
                return Code.isNew(5) ? ConditionEvaluationResult.enabled(null) : ConditionEvaluationResult.disabled(null);
            }
        }
        @Test void greets() { fail(); }
    }";
    Fixture::new(JUNIT_6, code, &[("AgeTest", by_method), ("DaysTest", by_extension)]).assert_verdicts(&[
        ("age > 90", "age <= 90", Killed),
        ("age > 90", "age > 91", Survived),
        ("days < 2", "days >= 2", Killed),
        ("days < 2", "days < 3", Survived),
    ]);
}
