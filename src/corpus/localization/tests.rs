use super::measure::{affordable, history, nearest};
use super::*;
use crate::corpus::{Split, file};
use crate::execute::Job;
use crate::java::{SourceFile, Span};
use crate::localize::tests::{evidence, mutate, tally};
use crate::localize::{Kill, Offer, Trial};
use crate::mutate::MutantId;

fn class(body: &str) -> SourceFile {
    SourceFile::from_text("A.java", format!("class A {{ void f() {{{body}}} void g() {{}} }}"))
}

/// Each defect as its lines, after `+` for an omission.
fn defect_lines(faulty: &str, fixed: &str) -> Vec<String> {
    let faulty = class(faulty);
    let found = defects::between(&faulty, &class(fixed), "A#f()", |span| Some(faulty.line(span.start) as usize));
    found.iter().map(|it| format!("{}{:?}", if it.omission { "+" } else { "" }, it.statements)).collect()
}

#[test]
fn defects_are_changed_statements_and_the_neighbours_of_missing_ones() {
    let body = "a();\nif (x)\nb(1,\n2);\nc();";
    assert_eq!(defect_lines(body, &body.replace("2)", "3)")), ["[3]"]);
    assert_eq!(defect_lines(body, "if (y) { b(1, 2); } c();"), ["[1]", "[2]"]);
    assert_eq!(defect_lines(body, &body.replace("a();", "a(); int later; z();")), ["+[1, 2]"]);
    assert_eq!(defect_lines(body, &format!("{body} z();")), ["+[5]"]);
    assert_eq!(defect_lines("int x = 1;\nb();", "final int x = 1; c();"), ["[2]"]);
    assert_eq!(defect_lines("", "a();"), ["+[1]"]);
    assert_eq!(defect_lines("if (x) a();\nb();", "if (x) { a(); b(); }"), ["[1, 1, 2]"]);
}

#[test]
fn history_is_what_the_release_before_the_fix_changed() {
    let (earlier, previous) = ([class("a();")], [class("b();")]);
    assert_eq!(Vec::from_iter(history(&previous, Some(&earlier), "A.java")), ["A#f()"]);
    assert!(history(&previous, Some(&previous), "A.java").is_empty());
    // Neither a file that came with the fix nor a release without a known past looks recent.
    assert!(history(&previous, Some(&earlier), "New.java").is_empty() && history(&previous, None, "A.java").is_empty());
}

#[test]
fn the_test_classes_nearest_to_the_failing_ones_are_kept() {
    let far: Vec<String> = (0..60).map(|number| format!("a.a.Far{number}")).collect();
    let classes = far.iter().map(String::as_str).chain(["a.z.Near", "a.z.Own"]);
    let kept = nearest(classes, &["a.z.Own$Inner#fails".to_owned()]);
    assert!(kept.len() == 40 && kept.contains("a.z.Near") && kept.contains("a.z.Own"));
}

#[test]
fn every_method_gets_a_mutant_however_little_the_effort_and_utility_has_no_say() {
    let (evidence, source) = (evidence(&[(0, tally(2, 0)), (1, tally(1, 8)), (2, tally(2, 8))]), class(""));
    let chosen = |effort, utility: fn(u64) -> f32| {
        let job = Job { source: &source, span: Span { start: 0, end: 0 }, replacement: "", keeps_type: false };
        let trial =
            |id| Trial { offer: Offer { id: MutantId(id), statement: id as usize % 3, utility: utility(id) }, job };
        let trials: Vec<_> = (0..30).map(trial).collect();
        affordable(&evidence, &trials, effort).iter().map(|trial| trial.offer.id.0).collect::<Vec<_>>()
    };
    assert_eq!(chosen(0, |_| 0.0).iter().map(|id| id % 3).collect::<Vec<_>>(), [0, 2, 1]);
    assert!((4..30).contains(&chosen(400, |_| 0.0).len()));
    assert_eq!(chosen(400, |_| 0.0), chosen(400, |id| id as f32 / 30.0));
}

#[test]
fn storing_keeps_the_fault_and_the_reached_methods_and_a_file_that_does_not_fit_is_refused() {
    let mut evidence = evidence(&[(0, tally(0, 3)), (1, tally(2, 1)), (2, tally(0, 0)), (2, tally(0, 0))]);
    mutate(&mut evidence, 1, &[(1, Kill::Type)]);
    let defects = vec![Defect { statements: vec![3], omission: false }];
    let (library, split) = ("it".to_owned(), Split::Development);
    let solved =
        Solved { library, split, evidence, methods: vec![2], defects, reached_mutants: 1, cost: None, replay: None };
    let dir = tempfile::tempdir().unwrap();
    let path = solved.store(dir.path(), "one").unwrap();
    let mut read = Solved::load(dir.path()).unwrap().remove(0);
    assert_eq!(read.evidence.methods[read.methods[0]].name, "a.B#m2()");
    let lines =
        [read.defects[0].statements[0], read.evidence.mutants[0].statement].map(|at| read.evidence.statements[at].line);
    assert_eq!((read.evidence.statements.len(), lines), (3, [4, 2]));

    read.evidence.mutants[0].statement = 3;
    file::encode(&path, &read).unwrap();
    assert!(Solved::load(dir.path()).unwrap_err().cause().contains("is damaged"));
}

#[test]
fn the_sample_of_format_2_is_read() {
    let Solved { evidence, methods, defects, .. } =
        Solved::read(&crate::samples::path("localization-2.json.zst")).unwrap();
    assert_eq!((&*evidence.failing[0], evidence.assertions), ("shop.PriceTest#bound", tally(1, 5)));
    assert_eq!(evidence.methods[methods[0]].name, "shop.Price#isFree(int)");
    assert_eq!((evidence.statements[defects[0].statements[0]].line, evidence.mutants.len()), (6, 16));
    assert_eq!(Vec::from_iter(evidence.mutants[0].tests.iter()), [(0, Kill::Message), (1, Kill::PassFail)]);
}
