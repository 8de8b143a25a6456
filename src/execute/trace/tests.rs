//! What counts as a statement and as an assertion, and which tests are slow.

use std::time::Duration;

use super::rewrite::Draft;
use super::{Pace, assertions, probes};
use crate::java::{SourceFile, Tree};

#[test]
fn statements_count_once_with_their_own_lines() {
    let source = SourceFile::from_text(
        "A.java",
        "class A {
            static final int LIMIT = 3;
            int[] counts = {1,
                2};
            A() {}
            int f(int a) {
                int b;
                for (int i = 0;
                     i < a; i++) {
                    try {
                        a = a
                            + 1;
                    } catch (Exception e) {
                    }
                }
                if (a > 0) return 1;
                else
                    return 2;
            }
        }",
    );
    let tree = Tree::parse(&source).unwrap();
    let (statements, edits) = probes::statements(tree.root(&source), 0, 0);
    let listed: Vec<String> = statements.iter().map(|one| format!("{} {:?}", one.method, one.lines)).collect();
    let in_f = ["[8, 9]", "[11, 12]", "[16]", "[16]", "[18]"].map(|lines| format!("A#f(int) {lines}"));
    assert_eq!(listed[..2], ["A#counts [3, 4]", "A#<init>() [5]"]);
    assert_eq!(listed[2..], in_f);
    assert_eq!(Draft::new(&source, edits).render().text.lines().count(), source.text().lines().count());
}

#[test]
fn assertions_are_known_by_their_calls() {
    let source = SourceFile::from_text(
        "T.java",
        "class T { void t() {
            assertEquals(1, f());
            org.junit.Assert.fail();
            assertThat(f()).as(name).isEqualTo(2);
            then(f()).isZero();
            assert f() > 0;
            when(f()).then(answer);
            Object thrown = assertThrows(Exception.class, () -> f());
            assertEquals(1, a = f());
            failover();
        } }",
    );
    let (tree, mut lines) = (Tree::parse(&source).unwrap(), Vec::new());
    let text = Draft::new(&source, assertions::edits(tree.root(&source), &mut lines)).render().text;
    assert_eq!(lines, [2, 3, 4, 5, 6]);
    assert!(
        text.replace("mutility.runner.Assertions.", "").contains("assertThat(see(f())).as(see(name)).isEqualTo(2);")
    );
}

#[test]
fn a_slow_test_is_left_out_only_where_all_its_runs_add_up() {
    let is_slow = |pace: Pace, milliseconds, mutants| pace.is_slow(Duration::from_millis(milliseconds), mutants);
    let timed = [(100, 1_000), (300, 10), (300, 100)].map(|(time, mutants)| is_slow(Pace::Timed, time, mutants));
    assert_eq!(timed, [false, false, true]);
    assert!(!is_slow(Pace::Patient, 300, 100) && !is_slow(Pace::Counted, 300, 100));
}
