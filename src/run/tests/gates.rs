//! What the gates make of real plans for a diff, with verdicts that the tests lay down.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::execute::{Execution, NotRun, Options, Status, Verdict};
use crate::mutate::Config;
use crate::project::Diff;
use crate::report::{Accepted, Gates, Report};
use crate::select::{Selection, Shard, Utility};
use crate::{Plan, PlanOptions};

const GATES: Gates = Gates { fail_under: None, max_survivors: Some(0), min_utility: None, counts_wording: false };
const NO_FAILURE: [&str; 0] = [];

/// A class with these `lines` in its one method.
fn class(lines: &[&str]) -> String {
    format!("class A {{\n int n;\n void f() {{\n{}\n }}\n}}\n", lines.join("\n"))
}

fn project(files: &[(&str, &[u8])]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(dir.path().join(name), bytes).unwrap());
    dir
}

/// Options that give one mutant for each `+`.
fn math() -> PlanOptions {
    PlanOptions { config: Config::with_patterns(&[], &["math"], &[""; 0]).unwrap(), ..PlanOptions::default() }
}

/// Changes the text of the file `name` to `new`, and gives the options for that diff.
fn edit(dir: &Path, name: &str, new: &str) -> PlanOptions {
    let old = fs::read_to_string(dir.join(name)).unwrap();
    let patch = similar::TextDiff::from_lines(&*old, new).unified_diff().header(name, name).to_string();
    fs::write(dir.join(name), new).unwrap();
    fs::write(dir.join("the.patch"), patch).unwrap();
    PlanOptions { diff: Some(Diff::File(dir.join("the.patch"))), ..math() }
}

/// Concludes `plan` with the `status` that each selected mutant's line calls for.
fn judge(plan: Plan, status: impl Fn(&str) -> Status) -> Report {
    let selected = plan.ranking.mutants.iter().enumerate().filter(|(_, ranked)| ranked.selected);
    let (positions, verdicts): (Vec<usize>, Vec<Verdict>) = selected
        .map(|(at, ranked)| {
            let line = plan.ranking.sources[ranked.file].text().lines().nth(ranked.line as usize - 1).unwrap();
            (at, Verdict::bare(status(line)))
        })
        .unzip();
    plan.conclude(&positions, Execution { verdicts, ..Execution::default() }, Default::default(), &Options::default())
        .unwrap()
}

fn as_commented(line: &str) -> Status {
    match line.split("// ").nth(1) {
        Some("killed") => Status::Killed,
        Some("invalid") => Status::Invalid,
        Some("late") => Status::NotRun(NotRun::OutOfTime),
        Some("interrupted") => Status::NotRun(NotRun::Interrupted),
        _ => Status::Survived,
    }
}

fn run(dir: &Path, options: PlanOptions, list: &Accepted) -> Report {
    let mut plan = Plan::new(dir, options).unwrap();
    plan.will_accept(list);
    let mut report = judge(plan, as_commented);
    report.accept(list);
    report
}

/// The result for a change that adds these `lines`.
fn adding(lines: &[&str], selection: Selection) -> Report {
    let dir = project(&[("A.java", class(&[""]).as_bytes())]);
    let options = edit(dir.path(), "A.java", &class(lines));
    run(dir.path(), PlanOptions { selection, ..options }, &Accepted::default())
}

#[test]
fn a_gate_fails_if_there_were_mutants_to_judge_and_none_was_tested() {
    let shard = Selection { shard: Shard::new(1, 2).ok(), ..Selection::default() };
    let cases = [
        (&["n = n + 1; // late"][..], Selection::default(), "the time was spent before any of the change's 1 mutant"),
        (&["n = n + 1; // late", "n = n + 2; // invalid"], Selection::default(), "the time was spent"),
        (&["n = n + 1; // invalid"], Selection::default(), "are invalid"),
        (&["n = n + 1; // killed", "n = n + 2; // interrupted"], Selection::default(), "was interrupted"),
        (&["n = n + 1; // killed", "n = n + 2; // killed"], shard, "shard 1/2 alone"),
    ];
    for (lines, selection, cause) in cases {
        let report = adding(lines, selection);
        for gates in [GATES, Gates { fail_under: Some(0.0), ..Gates::default() }] {
            assert!(gates.failures(&report).concat().contains(cause), "{cause}: {:?}", gates.failures(&report));
        }
        assert_eq!(Gates::default().failures(&report), NO_FAILURE);
    }

    let dir = project(&[("A.java", class(&["n = n + 1;"]).as_bytes())]);
    let ranking = Plan::new(dir.path(), math()).unwrap().into_report();
    assert_eq!(GATES.failures(&ranking), ["the mutants were ranked, but not run"]);
    let excluded = run(dir.path(), PlanOptions { exclude: vec!["*".into()], ..math() }, &Accepted::default());
    assert_eq!(GATES.failures(&excluded), ["--exclude leaves no file to mutate"]);
}

#[test]
fn a_gate_that_passes_says_how_many_mutants_it_did_not_judge() {
    let (killed, all) = ("n = n + 1; // killed", Selection::default());
    let one = Selection { budget: "1".parse().ok(), ..all };
    let above_all = Selection { min_utility: Utility::new(1.0).ok(), ..all };
    let cases = [
        (&["// a comment"][..], all, "the change has no mutants"),
        (&[killed, killed], all, "all of the change's 2 mutants were judged"),
        (&[killed, killed, killed], one, "2 of the change's 3 mutants were not judged: 2 not selected"),
        (&["n = n + 1; // mutility: ignore a hint"], all, "1 of the change's 1 mutant was not judged: 1 suppressed"),
        (
            &[killed, "n = n + 2; // late", "n = n + 3; // mutility: ignore a hint"],
            all,
            "2 of the change's 3 mutants were not judged: 1 out of time, 1 suppressed",
        ),
        (&["n = n + 1;"], above_all, "1 of the change's 1 mutant was not judged: 1 below --min-utility"),
    ];
    for (lines, selection, sentence) in cases {
        let (report, gates) = (adding(lines, selection), Gates { min_utility: selection.min_utility, ..GATES });
        assert_eq!((gates.failures(&report), &*gates.coverage(&report)), (Vec::new(), sentence));
    }
}

#[test]
fn a_skipped_file_fails_a_gate_if_it_is_in_scope_and_the_change_concerns_it() {
    let good = class(&["n = n + 1; // killed"]);
    let escaped = "class B {\n int b = 1 \\u002b 2;\n}\n";
    let utf32: Vec<u8> = "\u{feff}class C {}".chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
    let dir = project(&[("A.java", good.as_bytes()), ("B.java", escaped.as_bytes()), ("C.java", &utf32)]);
    let failures = |options| GATES.failures(&run(dir.path(), options, &Accepted::default())).concat();
    assert!(failures(math()).starts_with("2 files could not be mutated: B.java, C.java;"));
    assert_eq!(failures(PlanOptions { exclude: vec!["B".into(), "C".into()], ..math() }), "");
    assert_eq!(failures(PlanOptions { include: vec!["A".into()], ..math() }), "");
    assert_eq!(failures(edit(dir.path(), "A.java", &good.replace('1', "2"))), "");
    let of_b = edit(dir.path(), "B.java", &escaped.replace('1', "3"));
    assert!(failures(of_b.clone()).starts_with("1 file could not be mutated: B.java;"));
    assert_eq!(failures(PlanOptions { exclude: vec!["B".into()], ..of_b }), "");
}

#[test]
fn an_accepted_entry_stays_with_its_code_and_covers_no_copy() {
    let (accepted, copy, tested) = ("n = n + 1; // old", "n = n + 1; // new", "n = n + 1; // killed");
    let (other, below) = ("System.gc();", "Thread.yield();");
    // The lines before and after, and the lines of the survivors that are then not accepted.
    let cases: [(&[&str], &[&str], &[u32]); 10] = [
        (&[other, accepted], &[copy, other, accepted], &[4]),
        (&[other, accepted], &[copy, copy, other, accepted], &[4, 5]),
        (&[accepted, other], &[accepted, other, copy], &[6]),
        (&[other, accepted], &["Thread.sleep(n + 1);", other, accepted], &[4]),
        (&[other, accepted, accepted], &[copy, other, accepted, accepted], &[4]),
        (&[other, accepted, below, tested], &[copy, other, accepted, below], &[4]),
        (&[tested, other, accepted, below], &[other, accepted, below, copy], &[7]),
        (&[other, accepted], &[tested, other, accepted], &[]),
        (&[accepted, other, below], &[other, below, accepted], &[]),
        (&[accepted, tested], &["n =\n  n+1;", tested], &[]),
    ];
    for (before, after, expected) in cases {
        let (dir, mut list) = (project(&[("A.java", class(before).as_bytes())]), Accepted::default());
        list.add(run(dir.path(), math(), &list).undetected(), None);
        let options = edit(dir.path(), "A.java", &class(after));
        let report = run(dir.path(), options.clone(), &list);
        let mut lines: Vec<u32> = report.to_kill().iter().map(|row| row.line).collect();
        lines.sort_unstable();
        assert_eq!(lines, expected, "{after:?}");

        // A list that is given only to `report` finds the original not run.
        let mut unaware = run(dir.path(), options.clone(), &Accepted::default());
        unaware.accept(&list);
        assert_eq!(unaware.to_kill().len(), expected.len(), "{after:?}");

        assert_eq!(list.add(report.to_kill(), None), expected.len(), "{after:?}");
        assert_eq!(GATES.failures(&run(dir.path(), options, &list)), NO_FAILURE, "{after:?}");
    }
}

#[test]
fn a_result_knows_which_files_it_is_about() {
    let files = [
        ("pom.xml", "<project><artifactId>a</artifactId></project>"),
        ("src/main/java/A.java", &class(&["n = n + 1;"])),
        ("src/main/resources/rates.csv", "1"),
        ("src/test/java/ATest.java", "class ATest {}"),
        ("src/test/resources/cases.csv", "1"),
    ];
    let checkout = || {
        let dir = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| write(&dir.path().join(name), text));
        dir
    };
    let report = run(checkout().path(), math(), &Accepted::default());
    let changed = |dir: &TempDir| report.changed_file(dir.path(), &dir.path().join("target/mutility"));
    let added = ["src/main/java/B.java", "src/test/kotlin/BTest.kt", "src/test/resources/more.csv"];
    for name in files.map(|file| file.0).into_iter().chain(added) {
        let dir = checkout();
        write(&dir.path().join(name), "other");
        assert_eq!(changed(&dir).as_deref(), Some(name));
        fs::remove_file(dir.path().join(name)).unwrap();
        assert_eq!(changed(&dir).as_deref(), Some(name).filter(|name| !added.contains(name)));
    }
    let dir = checkout();
    for name in ["README.md", "src/site/index.md", "mutility-accepted.txt", "shard-1.json", "target/Made.java"] {
        write(&dir.path().join(name), "other");
    }
    assert_eq!(changed(&dir), None);
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
