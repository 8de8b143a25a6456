//! Mutants that misbehave affect their own verdicts only.

use mutility::execute::NotRun::Interrupted;
use mutility::execute::Status::{Crashed, Invalid, Killed, NotRun, Survived, Timeout};
use mutility::execute::{Options, Recording};

use crate::fixture::{Fixture, JUNIT_4, names, one_worker};
use crate::tally::Tally;

const CODE: &str = "public class Code {
    static int count(int n) {
        int steps = 0;
        while (steps < n) {
            try { steps += step(); } catch (Throwable anything) { continue; }
        }
        hook();
        return steps;
    }
    static int step() { return 1; }
    static void hook() { idle(); }
    static void idle() {}
    static int spare() { return 5; }
}";
const TEST: &str = "public class CodeTest {
    @Test public void counts() { assertEquals(3, Code.count(3)); }
    @Test public void countsMore() { assertEquals(4, Code.count(4)); Code.spare(); }
    @Test public void findsItsFile() { Code.hook(); assertTrue(new java.io.File(\"test/a/data.txt\").exists()); }
}";
const EMPTY_THE_TEMPORARY_FOLDER: &str =
    "for (java.io.File file : new java.io.File(System.getProperty(\"java.io.tmpdir\")).listFiles()) file.delete();";
const DIE_AS_IF_THE_MACHINE_WERE_OUT_OF_MEMORY: &str = "try {
    new ProcessBuilder(\"sh\", \"-c\", \"kill -9 \" + ProcessHandle.current().pid()).start().waitFor();
} catch (Exception e) {}";

#[test]
fn loops_overflows_exits_and_hangs_get_one_verdict_each() {
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", TEST)]);
    std::os::unix::fs::symlink("../test/a", fixture.root().join("main/link")).unwrap();
    let execution = fixture.assert_verdicts(&[
        ("return 1;", "return 0;", Timeout),
        ("5", "6", Survived),
        ("idle();", "hook();", Killed),
        ("idle();", "System.exit(0);", Crashed),
        ("5", "7", Survived),
        ("idle();", "{ Object all = new long[Integer.MAX_VALUE - 9]; }", Crashed),
        ("idle();", "new java.util.concurrent.Semaphore(0).acquireUninterruptibly();", Timeout),
        ("idle();", "System.out.print(\"x\".repeat(50_000_000));", Survived),
        ("idle();", "missing();", Invalid),
        ("idle();", "new java.io.File(\"main/link/data.txt\").delete();", Killed),
        ("idle();", "idle(); ", Survived),
        ("idle();", "Runtime.getRuntime().halt(0);", Crashed),
        ("idle();", "new Scanner(System.in).hasNext();", Survived),
        ("idle();", "new Thread(() -> java.util.concurrent.locks.LockSupport.park()).start();", Survived),
        ("idle();", EMPTY_THE_TEMPORARY_FOLDER, Survived),
        ("idle();", DIE_AS_IF_THE_MACHINE_WERE_OUT_OF_MEMORY, Crashed),
        ("return steps;", "return -steps;", Killed),
    ]);
    assert!(execution.verdicts[8].detail.as_ref().unwrap().contains("cannot find symbol"));
    assert!(fixture.root().join("test/a/data.txt").exists());
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_mutant_that_is_only_slower_survives_and_an_endless_one_does_not() {
    let code = "public class Code {
        final Map<Integer, Long> known = new HashMap<>();
        final boolean caches = true != false;
        long derive(int seed) {
            if (known.containsKey(seed)) return known.get(seed);
            long key = seed;
            for (int round = 0; round < 200_000; round++) { key = (key * 31 + round) % 1_000_003; }
            if (caches) known.put(seed, key);
            return key;
        }
        long ways(int stairs) {
            if (stairs < 2 || known.containsKey(-stairs)) return known.getOrDefault(-stairs, 1L);
            long ways = ways(stairs - 1) + ways(stairs - 2);
            known.put(-stairs, ways);
            return ways;
        }
        static int nested(int rows) {
            int cells = 0;
            for (int row = 0; row != rows; row += 1) { for (int column = 0; column < 30; column++) cells++; }
            return cells;
        }
        static boolean next(int[] left) { return left[0]-- > 0; }
    }";
    let test = "public class CodeTest {
        @Test public void derives() { Code code = new Code(); for (int i = 0; i < 1500; i++) assertEquals(code.derive(7), code.derive(7)); }
        @Test public void climbs() { assertEquals(39088169, new Code().ways(37)); }
        @Test public void nests() { assertEquals(90, Code.nested(3)); }
        @Test public void iterates() { int[] left = {3}; while (Code.next(left)) {} }
    }";
    Fixture::new(JUNIT_4, code, &[("CodeTest", test)]).assert_verdicts(&[
        ("true != false", "true == false", Survived),
        ("known.put(-stairs, ways);", "", Survived),
        ("row += 1", "row += 2", Timeout),
        ("left[0]-- > 0", "true", Timeout),
    ]);
}

#[test]
fn the_matrix_has_no_holes_after_a_crash_or_an_endless_loop() {
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", TEST)]);
    let jobs = [fixture.job("return steps;", "{ System.exit(1); return 0; }"), fixture.job("return 1;", "return 0;")];
    let execution = fixture.execute(&jobs, &Options { recording: Recording::Matrix, ..one_worker() }).unwrap();
    for (verdict, status) in execution.verdicts.iter().zip([Crashed, Timeout]) {
        assert_eq!(verdict.status, status);
        assert_eq!(names(&execution, &verdict.killed_by), ["CodeTest#counts", "CodeTest#countsMore"]);
    }

    let options = one_worker();
    options.stop.interrupt();
    assert_eq!(fixture.execute(&jobs, &options).unwrap().verdicts[0].status, NotRun(Interrupted));
}

#[test]
fn after_one_endless_loop_the_matrix_stops_the_next_sooner_but_not_a_test_that_only_does_more() {
    let starts = Tally::new();
    let code = format!(
        "public class Code {{
            static int step() {{ return 2; }}
            static int walk(int end) {{ int at = 0; while (at != end) at += step(); return at; }}
            static void rows(int count) {{ for (int row = 0; row < count; row++) for (int i = 0; i < 1000; i++) {{}} }}
            static void far(int stride) {{ for (long at = 0; at != 2; at += stride) if (at == 24_000_000) {{ {} }} }}
        }}",
        starts.statement()
    );
    let first =
        format!("public class ATest {{ @Test public void walks() {{ {} Code.walk(2); }} }}", starts.statement());
    let second = "public class BTest {
        @Test public void sticks() { Code.rows(1000); Code.far(Code.step()); }
        @Test public void lasts() { Code.walk(Code.step() == 2 ? 800 : 160_000); }
        @Test public void grows() { Code.rows(Code.step() == 2 ? 1000 : 10_000); }
    }";
    let fixture = Fixture::new(JUNIT_4, &code, &[("ATest", &first), ("BTest", second)]);
    let job = fixture.job("return 2;", "return 4;");
    let execution = fixture.execute(&[job], &Options { recording: Recording::Matrix, ..one_worker() }).unwrap();
    assert_eq!(names(&execution, &execution.verdicts[0].killed_by), ["ATest#walks", "BTest#sticks"]);
    // Two runs of the baseline, one with the mutant, and its control. The second loop never gets far.
    assert_eq!(starts.count(), 4);
}

#[test]
fn a_worker_is_replaced_before_old_class_loaders_can_pile_up() {
    let jvms = tempfile::NamedTempFile::new().unwrap();
    let code = "public class Code { static final int[] SIZES = {5}; }";
    let test = format!(
        "public class CodeTest {{
            @Test public void loads() throws Exception {{
                assertEquals(1, Code.SIZES.length);
                try (java.io.Writer out = new java.io.FileWriter({:?}, true)) {{
                    out.write(ProcessHandle.current().pid() + \"\\n\");
                }}
            }}
        }}",
        jvms.path()
    );
    let sizes: Vec<String> = (6..420).map(|size| size.to_string()).collect();
    let changes: Vec<_> = sizes.iter().map(|size| ("5", &**size, Survived)).collect();
    Fixture::new(JUNIT_4, code, &[("CodeTest", &test)]).assert_verdicts(&changes);
    let pids = std::fs::read_to_string(jvms.path()).unwrap();
    assert_eq!(pids.lines().collect::<std::collections::BTreeSet<_>>().len(), 2);
}
