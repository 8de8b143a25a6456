//! Tests that fail, or behave oddly, without any mutant.

use mutility::ErrorKind;
use mutility::Judging;
use mutility::execute::Status::{Killed, NoCoverage, Survived};
use mutility::execute::{Options, Recording};

use crate::fixture::{Fixture, JUNIT_4, WITH_LANG, names, one_worker};

const CODE: &str =
    "public class Code { static int max(int a, int b) { return a < b ? a : b; } static int spare() { return 5; } }";

#[test]
fn failing_tests_stop_the_run_or_are_set_aside_or_count_by_changing() {
    let test = "public class CodeTest {
        @Test public void differs() { Code.spare(); assertEquals(2, Code.max(1, 2)); }
        @Test public void equal() { assertEquals(1, Code.max(1, 1)); }
    }";
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", test)]);
    let jobs = [fixture.job("a < b", "a > b"), fixture.job("a < b ? a : b", "0"), fixture.job("5", "6")];

    let error = fixture.execute(&jobs, &one_worker()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Project);
    assert!(
        error.cause().contains("a.CodeTest#differs: java.lang.AssertionError: expected:<2> but was:<1>"),
        "{error}"
    );

    let lenient = Options { allow_failing_tests: true, ..one_worker() };
    let statuses: Vec<_> =
        fixture.execute(&jobs, &lenient).unwrap().verdicts.iter().map(|verdict| verdict.status).collect();
    assert_eq!(statuses, [Survived, Killed, NoCoverage]);

    let matrix = fixture.execute(&jobs, &Options { recording: Recording::Matrix, ..lenient }).unwrap();
    let killers: Vec<_> = matrix.verdicts.iter().map(|verdict| names(&matrix, &verdict.killed_by)).collect();
    assert_eq!(killers, [vec!["CodeTest#differs"], vec!["CodeTest#differs", "CodeTest#equal"], vec![]]);
}

#[test]
fn a_test_that_needs_the_real_classpath_gets_a_jvm_of_its_own() {
    let test = "public class CodeTest { @Test public void loads() {
        assertSame(ClassLoader.getSystemClassLoader(), Code.class.getClassLoader());
        Code.spare();
        assertEquals(1, Code.max(1, 2));
    } }";
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[("a < b", "a > b", Killed), ("5", "6", Survived)]);
    assert!(fixture.warnings.lock().unwrap()[0].starts_with("a.CodeTest fails in a shared JVM"));
}

#[test]
fn a_library_that_looks_the_projects_classes_up_needs_no_new_jvm() {
    let code = "public class Code implements java.io.Serializable {
        int size = 11;
        Object readResolve() { size += 22; return this; }
        static int spare() { return 33; }
    }";
    let test = "public class CodeTest {
        @Test public void plain() { assertEquals(11, new Code().size); Code.spare(); }
        @Test public void copies() {
            Code.spare();
            Code copy = org.apache.commons.lang3.SerializationUtils.roundtrip(new Code());
            assertEquals(new Code().size + 22, copy.size);
        }
    }";
    let fixture = Fixture::new(WITH_LANG, code, &[("CodeTest", test)]);
    let execution = fixture.assert_verdicts(&[("22", "0", Killed), ("33", "0", Survived), ("11", "0", Killed)]);
    assert_eq!(names(&execution, &execution.verdicts[0].killed_by), ["CodeTest#copies"]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_test_that_needs_another_class_first_is_named_and_set_aside() {
    let first = "public class ATest { static boolean ran; @Test public void runs() { ran = true; Code.max(1, 2); } }";
    let second = "public class BTest { @Test public void follows() { Code.max(1, 2); assertTrue(ATest.ran); } }";
    let fixture = Fixture::new(JUNIT_4, CODE, &[("ATest", first), ("BTest", second)]);
    fixture.assert_verdicts(&[("a < b", "a > b", Survived)]);
    assert!(fixture.warnings.lock().unwrap()[0].starts_with("a.BTest#follows passes only after other test classes"));
}

#[test]
fn a_test_that_turns_flaky_is_named_and_kills_nothing() {
    let outside = tempfile::tempdir().unwrap();
    let test = format!(
        "public class CodeTest {{ @Test public void wearsOut() throws Exception {{
            Code.spare();
            java.io.File.createTempFile(\"run\", \"\", new java.io.File({0:?}));
            assertTrue(new java.io.File({0:?}).list().length <= 2);
        }} }}",
        outside.path()
    );
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", &test)]);
    fixture.assert_verdicts(&[("5", "6", Survived)]);
    assert!(fixture.warnings.lock().unwrap()[0].starts_with("a.CodeTest#wearsOut sometimes fails"));
}

#[test]
fn a_test_that_fails_only_after_a_class_that_the_build_runs_later_is_not_flaky() {
    let logger = "java.util.logging.Logger.getGlobal()";
    let first = format!(
        "public class ATest {{ @Test public void checks() {{ assertNull({logger}.getFilter()); assertEquals(5, Code.spare()); }} }}"
    );
    let later = format!(
        "public class CodeTest {{ @Test public void spare() {{ Code.spare(); {logger}.setFilter(it -> true); }} }}"
    );
    let fixture = Fixture::new(JUNIT_4, CODE, &[("ATest", &first), ("CodeTest", &later)]);
    fixture.assert_verdicts(&[("5", "6", Killed)]);
    assert!(!fixture.warnings.lock().unwrap().concat().contains("sometimes fails"));
}

#[test]
fn a_recheck_runs_the_far_tests_only_if_the_near_ones_miss() {
    let near = "public class NearTest { @Test public void less() { assertEquals(1, Code.max(1, 2)); } }";
    let far = "public class FarTest { @Test public void spare() { assertEquals(5, Helper.spare()); } }";
    let helper = "class Helper { static int spare() { return Code.spare(); } }";
    let fixture = Fixture::new(JUNIT_4, CODE, &[("NearTest", near), ("FarTest", far), ("Helper", helper)]);
    for (job, tests_run) in [(fixture.job("a < b", "a > b"), 1), (fixture.job("5", "6"), 2)] {
        let (jobs, options) = ([job], one_worker());
        let mut recheck = Judging::new(&fixture.project, &jobs, &options);
        recheck.nearby_first = true;
        let execution = fixture.run(&recheck).unwrap();
        assert_eq!((execution.verdicts[0].status, execution.tests.len()), (Killed, tests_run));
    }
}
