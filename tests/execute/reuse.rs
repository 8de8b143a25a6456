//! What a run with a store takes over from the one before: woven classes, verdicts, and former killers.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use mutility::Judging;
use mutility::execute::Event;
use mutility::execute::Status::{self, Invalid, Killed, Survived};
use mutility::store::Store;

use crate::fixture::{Fixture, JUNIT_4, one_worker};
use crate::tally::Tally;

fn statuses(fixture: &Fixture, changes: &[(&str, &str)], store: &str) -> Vec<Status> {
    run(fixture, changes, store).0
}

/// The statuses, and how many of them are reused.
fn run(fixture: &Fixture, changes: &[(&str, &str)], store: &str) -> (Vec<Status>, usize) {
    let jobs = Vec::from_iter(changes.iter().map(|(original, replacement)| fixture.job(original, replacement)));
    let (options, store) = (one_worker(), Store { dir: fixture.project.state_dir.join(store), limit: u64::MAX });
    let mut judging = Judging::new(&fixture.project, &jobs, &options);
    judging.store = Some(&store);
    let reused = AtomicUsize::new(0);
    let execution = judging.run(&|event| match event {
        Event::Reused { verdicts } => reused.store(verdicts, Relaxed),
        Event::Warning(warning) => panic!("{warning}"),
        _ => {}
    });
    (execution.unwrap().verdicts.iter().map(|verdict| verdict.status).collect(), reused.into_inner())
}

fn archives(fixture: &Fixture) -> BTreeMap<PathBuf, SystemTime> {
    let files = fs::read_dir(fixture.project.state_dir.join("woven")).unwrap().map(|entry| entry.unwrap().path());
    files.map(|file| (file.clone(), file.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
fn a_file_is_woven_again_only_if_it_may_compile_to_other_classes() {
    let code = "public class Code { static int size() { return 7; } static class Inner { int one() { return 1; } } }";
    let test = "public class CodeTest { @Test public void sizes() { assertEquals(8, Code.size() + new Code.Inner().one()); } }";
    let other = |limit: u32, body: &str| format!("class Other {{ static final int LIMIT = {limit}; {body} }}");
    let mut fixture = Fixture::with_more_code(JUNIT_4, code, &[("Other", &other(7, ""))], &[("CodeTest", test)]);
    let changes = [("7", "\"text\""), ("7", "Other.LIMIT"), ("1", "2")];
    assert_eq!(statuses(&fixture, &changes, "first"), [Invalid, Survived, Killed]);

    // Each store is empty, so all mutants run.
    let before = archives(&fixture);
    fixture.rewrite("Other", &other(7, "private void more() { new Object() {}; }"));
    assert_eq!(statuses(&fixture, &[changes[2], changes[1], changes[0]], "reordered"), [Killed, Survived, Invalid]);
    assert_eq!((archives(&fixture), before.len()), (before.clone(), 1));

    let archive = before.keys().next().unwrap();
    let mut bytes = fs::read(archive).unwrap();
    let magic = bytes.windows(4).position(|word| word == [0xca, 0xfe, 0xba, 0xbe]).unwrap();
    bytes[magic] = 0;
    fs::write(archive, bytes).unwrap();
    assert_eq!(statuses(&fixture, &changes, "damaged"), [Invalid, Survived, Killed]);

    // Only a mutant has a copy of the constant.
    fixture.rewrite("Other", &other(9, ""));
    assert_eq!(statuses(&fixture, &changes, "constant"), [Invalid, Killed, Killed]);
    assert_eq!(statuses(&fixture, &[changes[0], changes[1], ("1", "2 - 1")], "mutant"), [Invalid, Killed, Survived]);
}

#[test]
fn a_verdict_depends_on_code_that_an_earlier_mutant_ran_to_fill_a_cache() {
    // A provider is a map that lasts as long as the JVM, as a library's cache does.
    let code = "public class Code {
        static Object size(int n) { return get(n - 1); }
        static Object get(int n) { return n < 10 ? 7 : java.security.Security.getProviders()[0].computeIfAbsent(n, Other::size); }
    }";
    let own = "public class CodeTest { @Test public void sizes() { assertEquals(7, Code.size(10)); } }";
    let direct = "public class OtherTest { @Test public void sizes() { assertEquals(1, Other.size(1)); } }";
    let other =
        |size: u32| format!("class Other {{ static Object size(Object n) {{ return n.equals(1) ? 1 : {size}; }} }}");
    let tests = [("CodeTest", own), ("OtherTest", direct)];
    let mut fixture = Fixture::with_more_code(JUNIT_4, code, &[("Other", &other(8))], &tests);
    let changes = [("n - 1", "n + 1"), ("n - 1", "11")];
    for (status, next) in [(Killed, 7), (Survived, 8), (Killed, 8)] {
        assert_eq!(statuses(&fixture, &changes, "store"), [status; 2]);
        fixture.rewrite("Other", &other(next));
    }
}

#[test]
fn an_outdated_kill_needs_other_test_classes_only_if_its_killer_has_lost_it() {
    let runs = Tally::new();
    let code = "public class Code { static int size() { return 7; } }";
    let first = "public class ATest { @Test public void checks() { assertTrue(Code.size() > Other.least()); } }";
    let second = format!(
        "public class BTest {{ @Test public void checks() {{ {} assertNotEquals(0, Code.size()); }} }}",
        runs.statement()
    );
    let other = |least: i32| format!("class Other {{ static int least() {{ return {least}; }} }}");
    let tests = [("ATest", first), ("BTest", &second)];
    let mut fixture = Fixture::with_more_code(JUNIT_4, code, &[("Other", &other(1))], &tests);
    let changes = [("7", "0"), ("7", "1")];
    assert_eq!(statuses(&fixture, &changes, "store"), [Killed, Killed]);

    let before = runs.count();
    fixture.rewrite("Other", &other(2));
    assert_eq!((run(&fixture, &changes, "store"), runs.count()), ((vec![Killed, Killed], 0), before));
    fixture.rewrite("Other", &other(-1));
    assert_eq!(statuses(&fixture, &changes, "store"), [Killed, Survived]);
}
