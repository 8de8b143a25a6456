//! Verdicts do not depend on what earlier mutants or tests left in static state.

use mutility::execute::Status::{Killed, Survived};

use crate::fixture::{Fixture, JUNIT_4, JUNIT_5};

#[test]
fn code_that_runs_once_is_mutated_before_it_runs() {
    let code = "public class Code {
        enum Size { SMALL(half(8)); final int width; Size(int width) { this.width = width; } }
        static final int[] TABLE = new int[1];
        static { TABLE[0] = square(3); }
        static int square(int n) { return n * n; }
        static int half(int n) { return n / 2; }
        private static Code instance;
        final int answer;
        private Code() { answer = 42; }
        static Code get() { if (instance == null) { instance = new Code(); } return instance; }
        static final Set<String> NAMES = new HashSet<>();
        static boolean register(String name) { NAMES.add(name); return NAMES.contains(name); }
        static int spare() { return 5; }
    }";
    let test = "public class CodeTest {
        @Test public void aTouchesEverything() { Code.get(); Code.Size.values(); Code.register(\"x\"); Code.spare(); }
        @Test public void table() { assertEquals(9, Code.TABLE[0]); }
        @Test public void size() { assertEquals(4, Code.Size.SMALL.width); }
        @Test public void singleton() { assertEquals(42, Code.get().answer); }
        @Test public void registry() { assertTrue(Code.register(\"x\")); }
    }";
    Fixture::new(JUNIT_4, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("5", "6", Survived),
        ("n * n", "n + n", Killed),
        ("n / 2", "n * 2", Killed),
        ("half(8)", "half(6)", Killed),
        ("42", "41", Killed),
        ("instance == null", "instance != null", Killed),
        ("NAMES.add(name);", "", Killed),
    ]);
}

#[test]
fn damage_to_shared_state_is_not_blamed_on_the_next_mutant() {
    let code = "public class Code {
        static int limit = 10;
        static void reset() { limit = 10 + 0; }
        static int limit() { return limit + spare() * 0; }
        static int spare() { return 5; }
    }";
    let first = "public class ATest { @Test public void limits() { assertEquals(\"10.0\", String.format(\"%.1f\", 1f * Code.limit())); } }";
    let second = "public class BTest { @Test public void resets() { Code.reset(); } }";
    Fixture::new(JUNIT_4, code, &[("ATest", first), ("BTest", second)]).assert_verdicts(&[
        ("10 + 0", "11", Survived),
        ("5", "6", Survived),
        ("limit = 10 + 0;", "Locale.setDefault(Locale.GERMANY);", Survived),
        ("5", "7", Survived),
    ]);
}

#[test]
fn tests_that_build_on_each_other_run_together() {
    let code = "public class Code {
        static int made() { return 3; }
        static int used(int n) { return n + 1; }
        static int spare() { return 5; }
        static int calls;
        static int next() { return ++calls; }
    }";
    let declared = "@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class DeclaredTest {
        static int made;
        @Test public void a() { made = Code.made(); }
        @Test public void b() { assertEquals(3, made); }
    }";
    // JUnit 4 orders methods by the hash of their names, which here is alphabetical.
    let hidden = "public class HiddenTest {
        static int ready;
        @Test public void a() { ready = 1; }
        @Test public void b() { Code.spare(); assertEquals(2, Code.used(ready)); }
    }";
    let once = "public class OnceTest { @Test public void isFirst() { assertEquals(1, Code.next()); } }";
    Fixture::new(JUNIT_4, code, &[("DeclaredTest", declared), ("HiddenTest", hidden), ("OnceTest", once)])
        .assert_verdicts(&[
            ("3", "4", Killed),
            ("5", "6", Survived),
            ("n + 1", "n - 1", Killed),
            ("++calls", "calls += 1", Survived),
            ("++calls", "calls++", Killed),
        ]);
}

#[test]
fn leftovers_neither_kill_a_mutant_nor_save_it() {
    let code = "public class Code {
        static int level;
        static void leave() { level = 0; }
        static int spare() { return 5; }
        static void save(java.io.File file) throws Exception { file.createNewFile(); }
    }";
    let leaves = "public class ATest { @Test public void leaves() { Code.leave(); } }";
    let cleans = "public class BTest {
        @After public void cleanUp() { Code.level = 0; }
        @Test public void isClean() { Code.spare(); assertEquals(0, Code.level); }
        @Test public void saves() throws Exception { Code.save(new java.io.File(\"out\")); assertTrue(new java.io.File(\"out\").exists()); }
    }";
    Fixture::new(JUNIT_4, code, &[("ATest", leaves), ("BTest", cleans)]).assert_verdicts(&[
        ("level = 0;", "level = 1;", Survived),
        ("5", "6", Survived),
        ("file.createNewFile();", "", Killed),
    ]);
}

#[test]
fn a_test_that_checks_what_another_computed_kills() {
    let code = "public class Code {
        private Integer sum;
        int sum() { if (sum == null) { sum = 2 + 3; } return sum; }
        int total;
        void add(int n) { total += n; }
    }";
    let shared = "class SharedTest {
        static Code code;
        @BeforeAll static void make() { code = new Code(); }
        @Test void a() { code.sum(); }
        @Test void b() { assertEquals(5, code.sum()); }
    }";
    let nested = "class StepsTest { @Nested @TestMethodOrder(MethodOrderer.MethodName.class) class Steps {
        static Code code;
        @Test void a() { code = new Code(); code.add(4); }
        @Test void b() { assertEquals(4, code.total); }
    } }";
    let fixture = Fixture::new(JUNIT_5, code, &[("SharedTest", shared), ("StepsTest", nested)]);
    fixture.assert_verdicts(&[("2 + 3", "2 - 3", Killed), ("total += n", "total -= n", Killed)]);
}

#[test]
fn a_test_with_a_class_loader_of_its_own_meets_the_mutants() {
    let code = "public class Code {
        public static int byPath() { return 11; }
        public static int byResource() { return 22; }
        public static int spare() { return 33; }
    }";
    let test = "public class CodeTest {
        static Object call(ClassLoader loader, String name) throws Exception { return loader.loadClass(\"a.Code\").getMethod(name).invoke(null); }
        @Test public void byPath() throws Exception {
            List<java.net.URL> urls = new ArrayList<>();
            for (String entry : System.getProperty(\"java.class.path\").split(\":\")) urls.add(new java.io.File(entry).toURI().toURL());
            ClassLoader loader = new java.net.URLClassLoader(urls.toArray(new java.net.URL[0]), null);
            assertEquals(11, call(loader, \"byPath\"));
            call(loader, \"spare\");
        }
        @Test public void byResource() throws Exception {
            assertEquals(22, call(new ClassLoader(null) {
                @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                    try (java.io.InputStream in = CodeTest.class.getResourceAsStream(\"/\" + name.replace('.', '/') + \".class\")) {
                        byte[] bytes = in.readAllBytes();
                        return defineClass(name, bytes, 0, bytes.length);
                    } catch (java.io.IOException e) { throw new ClassNotFoundException(name); }
                }
            }, \"byResource\"));
        }
    }";
    let fixture = Fixture::new(JUNIT_4, code, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[
        ("11", "0", Killed),
        ("22", "0", Killed),
        ("22", "20 + 2", Survived),
        ("33", "0", Survived),
    ]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_class_that_only_our_class_loader_hides_kills_no_mutant() {
    let code = "public class Code {
        static Class<?> find() {
            try { return Code.class.getClassLoader().loadClass(\"a.\" + \"Code\"); }
            catch (Exception e) { throw new IllegalStateException(\"lost\", e); }
        }
    }";
    let test = "public class CodeTest { @Test public void finds() { assertEquals(Code.class, Code.find()); } }";
    Fixture::new(JUNIT_4, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("Code.class.getClassLoader()", "org.junit.Test.class.getClassLoader()", Survived),
        ("\"a.\"", "\"b.\"", Killed),
    ]);
}

#[test]
fn a_hidden_class_changes_no_verdict_even_if_the_exception_is_swallowed() {
    let code = "public class Code {
        static Class<?> find() {
            try { return Class.forName(\"a.\" + \"Code\", true, Code.class.getClassLoader()); }
            catch (ClassNotFoundException absent) { return null; }
        }
        static boolean isInJdk() {
            try { return Class.forName(Code.class.getName(), true, String.class.getClassLoader()) != null; }
            catch (ClassNotFoundException absent) { return false; }
        }
    }";
    let test = "public class CodeTest {
        @Test public void finds() { assertEquals(Code.class, Code.find()); }
        @Test public void isOurs() { assertFalse(Code.isInJdk()); }
    }";
    Fixture::new(JUNIT_4, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("Code.class.getClassLoader()", "org.junit.Test.class.getClassLoader()", Survived),
        ("Code.class.getClassLoader()", "ClassLoader.getSystemClassLoader()", Survived),
        ("String.class.getClassLoader()", "org.junit.Test.class.getClassLoader()", Killed),
        ("\"a.\"", "\"b.\"", Killed),
    ]);
}

#[test]
fn test_classes_share_no_static_state_where_the_build_forks_for_each() {
    let code = "public class Code {
        private static Integer rate;
        static int rate(int zone) { return rate == null ? rate = zone + 4 : rate; }
    }";
    let first = "public class ATest { @Test public void local() { Code.rate(0); } }";
    let second = "public class BTest { @Test public void overseas() { assertTrue(Code.rate(10) != 6); } }";
    let mut fixture = Fixture::new(JUNIT_4, code, &[("ATest", first), ("BTest", second)]);
    fixture.project.modules[0].tests.as_mut().unwrap().forks_for_classes = true;
    fixture.assert_verdicts(&[("zone + 4", "zone - 4", Killed)]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}
