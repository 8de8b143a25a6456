use super::*;
use crate::analyze::FileAnalysis;
use crate::corpus::WholeFile;
use crate::execute::NotRun;
use crate::mutate::Config;

fn matrix(killers: &[&[u32]]) -> KillMatrix {
    KillMatrix {
        triggers: vec![true, false, false, false],
        killers: killers.iter().map(|tests| tests.to_vec()).collect(),
    }
}

#[test]
fn the_fault_label_is_the_share_of_killing_tests_that_are_triggers() {
    let matrix = matrix(&[&[0], &[0, 1, 2, 3], &[1], &[]]);
    assert_eq!([0, 1, 2, 3].map(|mutant| matrix.fault_share(mutant)), [1.0, 0.25, 0.0, 0.0]);
}

#[test]
fn dominators_are_the_minimal_sets_of_killing_tests_and_equal_sets_are_one_group() {
    // 0 is subsumed by 1 and 4, and 5 by 2. Nothing kills 3. 2 and 6 overlap, but neither contains the other.
    let matrix = matrix(&[&[0, 1], &[0], &[1, 2], &[], &[0], &[1, 2, 3], &[2, 3]]);
    assert_eq!(matrix.dominators(), [vec![1, 4], vec![2], vec![6]]);
}

#[test]
fn triggers_new_tests_and_about_a_quarter_of_the_rest_are_withheld() {
    let withheld = |trigger, new| {
        (0..1000)
            .filter(|number| {
                is_withheld(&TestColumn { name: format!("a.BTest#t{number}"), trigger, new, micros: None })
            })
            .count()
    };
    assert_eq!((withheld(true, false), withheld(false, true)), (1000, 1000));
    assert!((200..300).contains(&withheld(false, false)));
}

fn source() -> SourceFile {
    SourceFile::from_text("A.java", "class A { int f(int a, int b) { return a < b ? a + 1 : b * 2; } }")
}

fn analysis() -> FileAnalysis {
    let sources = [source()];
    Analyzer::new(&sources).analyze(&sources[0], "", &Config::default()).unwrap()
}

/// Joins outcomes in which test 0 is a trigger and test 1 belongs to the existing suite.
fn join(analysis: &FileAnalysis, rows: &[(u64, Status, &[u32], &[u32])]) -> Case {
    let test = |number, trigger| TestColumn { name: format!("ATest#t{number}"), trigger, ..TestColumn::default() };
    let existing = (1..).map(|number| test(number, false)).find(|test| !is_withheld(test)).unwrap();
    let row = |&(id, status, covered_by, killed_by): &(u64, Status, &[u32], &[u32])| MutantRow {
        covered_by: covered_by.to_vec(),
        killed_by: killed_by.to_vec(),
        ..MutantRow::bare(id, status)
    };
    let (tests, rows) = ([test(0, true), existing], Vec::from_iter(rows.iter().map(row)));
    let mut case = Case::new(&Library { group: "g".to_owned(), artifact: "a".to_owned() }, "A.java", &tests);
    let recency = Recency::from([("A#f(int,int)".to_owned(), 1)]);
    case.join(&Sheet::of(&source(), analysis, u64::MAX), &tests, &rows, "A#f(int,int)", Some(&recency));
    case
}

#[test]
fn outcomes_are_joined_by_id_and_those_without_a_verdict_are_left_out() {
    let analysis = analysis();
    let id = |row: usize| analysis.mutants[row].id.0;
    let rows: [(u64, Status, &[u32], &[u32]); 7] = [
        (id(5), Status::Killed, &[0, 1], &[0, 1]),
        (id(1), Status::Invalid, &[], &[]),
        (id(2), Status::NotRun(NotRun::OutOfTime), &[1], &[]),
        (id(3), Status::Timeout, &[0, 1], &[0]),
        (id(4), Status::Crashed, &[0], &[]),
        (id(0), Status::Survived, &[0], &[]),
        (12345, Status::Killed, &[1], &[1]),
    ];
    let case = join(&analysis, &rows);
    assert!(case.mutants.iter().all(|mutant| mutant.put_back && mutant.recency == Some(0.5)));
    assert_eq!(case.unmatched, 1);
    let subjects: Vec<_> = case.mutants.iter().map(|mutant| (mutant.id.0, mutant.covered, mutant.survives)).collect();
    assert_eq!(subjects, [(id(5), true, false), (id(3), true, true), (id(0), false, true)]);
    let bits = |row: &[f32]| row.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    assert!(case.rows().map(bits).eq([5, 3, 0].map(|row| bits(analysis.features.row(row)))));
    assert_eq!(case.matrix.killers, [vec![0, 1], vec![0], vec![]]);
    assert_eq!(case.beyond_existing_suite().killers, [vec![], vec![0], vec![]]);
}

#[test]
fn the_files_of_a_whole_matrix_share_no_place_and_one_that_no_test_reaches_is_left_out() {
    let analysis = analysis();
    let file = |name: &str, status, covered_by: &[u32]| WholeFile {
        file: name.to_owned(),
        mutants: vec![MutantRow {
            covered_by: covered_by.to_vec(),
            ..MutantRow::bare(analysis.mutants[0].id.0, status)
        }],
        sheet: Some(Sheet::of(&source(), &analysis, u64::MAX)),
    };
    let files =
        vec![file("A", Status::Survived, &[0]), file("B", Status::NoCoverage, &[]), file("C", Status::Survived, &[0])];
    let library = Library { group: String::new(), artifact: "a".to_owned() };
    let release = Release::new(&library, "2", "1");
    let whole = Whole { library, version: "2".to_owned(), all_mutants: 3, tests: vec![TestColumn::default()], files };
    let [a, c] = Labeller::new(&release).unwrap().whole(&whole).unwrap().mutants[..] else { panic!("two are reached") };
    assert!(a.locus.statement != c.locus.statement && a.locus.method != c.locus.method);
}

#[test]
fn stored_features_are_found_by_name_and_those_that_were_not_stored_are_zero() {
    let analysis = analysis();
    let mut stored = serde_json::json!(Sheet::of(&source(), &analysis, u64::MAX));
    stored["features"] = serde_json::json!([features::names()[2], "Gone", features::names()[0]]);
    stored["mutants"][0]["values"] = serde_json::json!([7, 8, 9]);
    let sheet: Sheet = serde_json::from_value(stored).unwrap();
    assert_eq!(Vec::from_iter(sheet.mutants[0].row(&sheet.columns()).take(4)), [9.0, 0.0, 7.0, 0.0]);
    assert!(!sheet.is_sound(), "the other rows are longer than the names");
}

#[test]
fn a_run_pays_for_existing_tests_up_to_the_first_killer_at_the_pace_that_was_measured() {
    let test = |name: &str, micros| TestColumn { name: name.to_owned(), micros: Some(micros), ..TestColumn::default() };
    let tests = [test("Other#t", 50_000), test("BTest#t", 10_000), test("BTest#withheld", 40_000)];
    let overhead = crate::select::adaptive::OVERHEAD.as_micros() as u32;
    let micros_for = |killed_by: &[u32]| {
        let (covered_by, killed_by, micros) = (vec![0, 1, 2], killed_by.to_vec(), Some(2 * (overhead + 100_000)));
        let row = MutantRow { covered_by, killed_by, micros, ..MutantRow::bare(0, Status::Killed) };
        let expense = Expense::of(&row, "a.B#f()", &tests, &[true, true, false]);
        assert_eq!((expense.reach.tests, expense.reach.duration.as_millis()), (2, 60));
        (expense.seconds * 1e6).round() as u32 / 2 - overhead
    };
    assert_eq!([micros_for(&[0, 1]), micros_for(&[2])], [30_000, 60_000]);

    let (covered_by, unchanged_in) = (vec![0, 1, 2], Some(vec![0]));
    let row = MutantRow { covered_by, unchanged_in, ..MutantRow::bare(0, Status::Survived) };
    let Expense { reach, seconds, .. } = Expense::of(&row, "a.B#f()", &tests, &[true, true, false]);
    assert_eq!((reach.tests, reach.infected, (seconds * 1e6).round() as u32 - overhead), (2, 1, 10_000));
}
