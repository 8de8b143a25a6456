//! Tests of the formats, on results written out in full so that no model decides them.

mod exports;
mod saved;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::diff::{Diff, changed_parts};
use super::result::{Entry, SCHEMA};
use super::style::Palette;
use super::text::View;
use super::{Counts, Gates, Outcome, Report, SkippedFile, TestName};
use crate::execute::{NotRun, Status, TestIndex};
use crate::java::SourceFile;
use crate::mutate::MutantId;

const GAUGE: &str = "class Gauge {
\tint clamp(int value, int limit) {
\t\tif (value > limit) {
\t\t\tlog(value,
\t\t\t    limit);
\t\t}
\t\treturn -value;
\t}
\tint area(int w, int h) {
\t\tint a = w * h;
\t\treturn a + 1;
\t}
}
";

/// A run on one file. Each mutant is its original text, its replacement and its status.
fn run_of(path: &str, text: &str, mutants: &[(&str, &str, Status)]) -> Report {
    let entry = |(&(original, replacement, status), number): (&(&str, &str, Status), u64)| {
        let start = text.find(original).unwrap() as u32;
        let span = [start, start + original.len() as u32];
        let reached = status.is_detected() || status == Status::Survived;
        let outcome = Outcome {
            covered_by: (0..if reached { 3 } else { 0 }).map(TestIndex).collect(),
            killed_by: if status.is_detected() { vec![TestIndex(1)] } else { vec![] },
            ..Outcome::bare(status)
        };
        Entry {
            id: MutantId(number * 0x1111_1111_1111_1111),
            file: 0,
            span,
            stored: span,
            line: None,
            statement: None,
            risk: None,
            indirect: false,
            held: false,
            replacement: replacement.into(),
            operator: 0,
            method: if status == Status::NoCoverage { 2 } else { 1 },
            utility: (10 - number) as f64 / 10.0,
            selected: status != Status::NotRun(NotRun::Unselected),
            other_shard: false,
            suppressed: None,
            listed: false,
            killer: outcome.killed_by.first().copied(),
            outcome: Some(Box::new(outcome)),
            why: None,
        }
    };
    let test = |name| TestName { name: format!("demo.GaugeTest#{name}"), failing: false };
    let mut report = Report {
        schema: SCHEMA,
        flags: Vec::new(),
        origin: Default::default(),
        tests: Some(["low", "high", "zero"].map(test).into()),
        extent: Default::default(),
        joint: None,
        inputs: None,
        displaced: BTreeMap::new(),
        comparison: None,
        breadths: Vec::new(),
        advice: Default::default(),
        expectations: None,
        filtered: BTreeMap::from([("duplicate".into(), 1200), ("logging".into(), 3), ("assertion".into(), 0)]),
        skipped: vec![SkippedFile { file: "Broken.java".into(), reason: "line 3: `;` is missing".into() }],
        sources: vec![SourceFile::from_text(path, text)],
        names: ["math", "demo.Gauge#clamp(int,int)", "demo.Gauge#area(int,int)"].map(String::from).into(),
        entries: mutants.iter().zip(1..).map(entry).collect(),
    };
    let mut undetected = report.undetected_positions();
    undetected.reverse();
    report.prioritize(&undetected);
    report
}

fn gauge() -> Report {
    let mutants = [
        ("w * h", "w / h", Status::NoCoverage),
        ("a + 1", "a - 1", Status::NoCoverage),
        ("log(value,\n\t\t\t    limit);", "", Status::Survived),
        ("value > limit", "value >= limit", Status::Survived),
        ("-value", "value", Status::Killed),
        ("value > limit", "true", Status::Timeout),
        ("limit", "0", Status::Invalid),
        ("value > limit", "false", Status::NotRun(NotRun::OutOfTime)),
        ("-value", "0", Status::NotRun(NotRun::Unselected)),
    ];
    run_of("src/Gauge.java", GAUGE, &mutants)
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn text(report: &Report, view: &View) -> String {
    written(|out| view.write(report, out))
}

#[test]
fn the_text_of_a_run_lists_survivors_by_priority_and_uncovered_code_by_method() {
    insta::assert_snapshot!(text(&gauge(), &View::default()), @r"
    Survivors  no test notices these changes; the first is the most worth a test

      1. 4444444444444444  src/Gauge.java:3:13  Gauge#clamp
           3 - if (value > limit) {
             + if (value >= limit) {
         covered by GaugeTest#low, GaugeTest#high and 1 more

      2. 3333333333333333  src/Gauge.java:4:4  Gauge#clamp
           4 - log(value,
           5 -     limit);
             + (removed)
         covered by GaugeTest#low, GaugeTest#high and 1 more

    Not covered  no test reaches these lines

         2222222222222222  src/Gauge.java:11:12  Gauge#area  2 mutants in lines 10–11

    Summary
      Mutants     9 in 1 file, 8 selected
      Filtered    1,203 (1,200 duplicate, 3 logging)
      Skipped     Broken.java: line 3: `;` is missing
      Detected    2 (1 killed, 1 timed out)
      Undetected  4 (2 survived, 2 not covered)
      Invalid     1 did not compile
      Not run     1 out of time
      Score       33.3% of mutants chosen by utility: not an estimate of the project's score

    Next
      Look closer       mutility show 4444444444444444
      Get tests         mutility suggest
      Add a test, then  mutility run --mutant 4444444444444444
    ");
}

#[test]
fn the_text_of_a_ranking_has_a_line_for_each_selected_mutant() {
    let ranking = Report { tests: None, ..gauge() };
    insta::assert_snapshot!(text(&ranking, &View { top: Some(4), ..View::default() }), @r"
    utility  id                place              change
     0.9000  1111111111111111  src/Gauge.java:10  int a = w «* → /» h;
     0.8000  2222222222222222  src/Gauge.java:11  return a «+ → -» 1;
     0.7000  3333333333333333  src/Gauge.java:4   «log(value, limit); → ∅»
     0.6000  4444444444444444  src/Gauge.java:3   if (value «> → >=» limit) {
    … and 4 more; --top all lists them

    Summary
      Mutants     9 in 1 file, 8 selected
      Filtered    1,203 (1,200 duplicate, 3 logging)
      Skipped     Broken.java: line 3: `;` is missing

    Next
      See why the first ranks high  mutility show 1111111111111111
      Run the best tenth            mutility run --budget 10%
    ");
}

#[test]
fn colour_marks_only_the_changed_operator() {
    let coloured = text(&gauge(), &View { palette: Palette::new(true), ..View::default() });
    assert!(
        coloured.contains("\x1b[32mif (value \x1b[0m\x1b[1m\x1b[7m\x1b[32m>=\x1b[0m\x1b[32m limit) {"),
        "{coloured:?}"
    );
}

#[test]
fn a_marked_part_never_splits_a_pair_of_parentheses() {
    let (old, new) = ("a.size()", "Math.abs(a.size())");
    assert_eq!(changed_parts(old, new), (0..old.len(), 0..new.len()));
}

#[test]
fn a_score_over_every_mutant_has_no_caveat() {
    let report = run_of("G.java", GAUGE, &[("-value", "0", Status::Killed), ("w * h", "w", Status::Survived)]);
    assert!(text(&report, &View::default()).contains("Score       50.0%\n"));
}

#[test]
fn json_and_csv_carry_status_reason_and_priority() {
    let report = gauge();
    let json: serde_json::Value = serde_json::from_str(&written(|out| report.write_json(out))).unwrap();
    assert_eq!(
        json["mutants"][3],
        serde_json::json!({"id": "4444444444444444", "file": "src/Gauge.java", "line": 3, "start": 55, "end": 68,
            "original": "value > limit", "replacement": "value >= limit", "operator": "math", "utility": 0.6,
            "method": "demo.Gauge#clamp(int,int)", "selected": true, "status": "survived", "priority": 1,
            "covered_by": [0, 1, 2], "gap": "4444444444444444"})
    );
    assert_eq!((&json["summary"]["complete"], &json["summary"]["detected"]), (&false.into(), &2.into()));

    let csv = written(|out| report.write_csv(None, out));
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 9);
    for (row, mutant) in rows.iter().zip(json["mutants"].as_array().unwrap()) {
        for key in ["id", "status", "reason", "method", "original"] {
            assert_eq!(row[key].trim_start_matches('\''), mutant[key].as_str().unwrap_or(""), "{key}");
        }
    }
    assert_eq!(rows[4]["killed_by"], "demo.GaugeTest#high");
}

#[test]
fn the_users_text_steers_neither_a_terminal_nor_a_spreadsheet() {
    let mutants = [("-f(\"\x1b[2J\u{9b}\u{202e}\")", "-1", Status::Survived), ("'x'", "+x", Status::Killed)];
    let mut report = run_of("=cmd\x1b]0;\x07.java", "int a = -f(\"\x1b[2J\u{9b}\u{202e}\") + 'x';", &mutants);
    report.tests.as_mut().unwrap().iter_mut().for_each(|test| test.name = "@T#\x1b[1m".into());
    let csv = written(|out| report.write_csv(None, out));
    let ranking = Report { tests: None, ..report.clone() };
    for output in [&text(&report, &View::default()), &text(&ranking, &View::default()), &csv] {
        assert!(
            !output.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']) && output.contains("\\u001b[2J"),
            "{output:?}"
        );
    }
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(rows[0][1].starts_with("'=cmd") && rows[0][5].starts_with("'-f(") && rows[1][15].starts_with("'@T"));
    assert_eq!([&rows[0][6], &rows[1][5], &rows[1][6]], ["-1", "''x'", "'+x"]);
}

#[test]
fn a_change_in_a_very_long_line_is_shown_with_its_surroundings_only() {
    let text = format!("int a = {0}x * y{1};", "é + ".repeat(5000), " + é".repeat(5000));
    let report = run_of("G.java", &text, &[("x * y", "x / y", Status::Survived)]);
    let diff = Diff::of(&report.mutants().next().unwrap(), 3);
    let [lead, changed, trail] = &diff.added[0];
    assert!(lead.starts_with('…') && lead.ends_with("x ") && changed == "/" && trail.ends_with('…'));
    assert!(lead.len() + trail.len() < 300);
}

#[test]
fn gates_compare_unrounded_values_and_zero_is_a_limit() {
    let statuses = |killed| std::iter::repeat_n(Status::Killed, killed).chain([Status::NoCoverage, Status::Invalid]);
    let failures = |fail_under, max_survivors, counts| {
        Gates { fail_under, max_survivors, ..Gates::default() }.failures_of(&counts)
    };
    assert_eq!(
        failures(Some(100.0), Some(0), Counts::of(statuses(99_999))),
        [
            "the score, 99.9% (99999 of 100000), is below --fail-under 100",
            "1 mutant went undetected, more than --max-survivors 0"
        ]
    );
    assert_eq!(failures(Some(80.0), Some(1), Counts::of(statuses(4))), [""; 0]);
    assert_eq!(failures(Some(100.0), Some(0), Counts::of([].into_iter())), [""; 0]);
}

#[test]
fn a_stored_run_renders_the_same_and_a_damaged_one_is_refused() {
    let (folder, report) = (tempfile::tempdir().unwrap(), gauge());
    assert!(Report::load(folder.path()).unwrap().is_none());
    report.store(folder.path()).unwrap();
    let loaded = Report::load(folder.path()).unwrap().unwrap();
    assert_eq!(written(|out| loaded.write_json(out)), written(|out| report.write_json(out)));
    assert_eq!(text(&loaded, &View::default()), text(&report, &View::default()));

    let file = folder.path().join("last-run.json");
    let stored = std::fs::read_to_string(&file).unwrap();
    let damages = [
        ("\"schema\":1", "\"schema\":2", "has schema 2"),
        ("\"entries\"", "", "is damaged"),
        ("\"duplicate\":1200", "\"duplicate\":18446744073709551615", "a count is too large"),
        ("\"file\":0", "\"file\":1", "points outside"),
        ("\"span\":[55,68]", "\"span\":[55,6800]", "points outside"),
        ("\"method\":2", "\"method\":3", "points outside"),
        ("\"killed_by\":[1]", "\"killed_by\":[3]", "points outside"),
    ];
    for (from, to, message) in damages {
        std::fs::write(&file, stored.replace(from, to)).unwrap();
        assert!(Report::load(folder.path()).unwrap_err().cause().contains(message), "{from}");
    }
}

#[test]
fn an_update_changes_one_verdict_and_closes_the_gap_in_the_priorities() {
    let mut recheck = gauge();
    recheck.entries.iter_mut().for_each(|entry| entry.outcome = None);
    recheck.tests = Some(vec![TestName { name: "demo.GaugeTest#added".into(), failing: false }]);
    let tests = vec![TestIndex(0)];
    let outcome = Outcome { covered_by: tests.clone(), killed_by: tests, ..Outcome::bare(Status::Killed) };
    recheck.entries[3].outcome = Some(Box::new(outcome));

    let mut report = gauge();
    report.update(&recheck);
    let outcomes: Vec<_> = report.mutants().map(|row| row.outcome.unwrap()).collect();
    assert_eq!(outcomes[..4].iter().map(|it| it.priority).collect::<Vec<_>>(), [Some(3), Some(2), Some(1), None]);
    assert_eq!(report.test_name(outcomes[3].killed_by[0]), "demo.GaugeTest#added");
    assert_eq!(report.test_name(outcomes[4].killed_by[0]), "demo.GaugeTest#high");

    recheck.sources[0] = SourceFile::from_text("src/Gauge.java", format!("{GAUGE}// edited"));
    report.update(&recheck);
    let counts = report.summary().run.unwrap();
    assert_eq!((counts.killed, counts.judged(), counts.not_run), (1, 1, 8), "verdicts on other code must go");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_changed_parts_hold_the_whole_difference(old in "[aé<= \t\r\n]{0,8}", new in "[aé<= \t\r\n]{0,8}") {
        let (in_old, in_new) = changed_parts(&old, &new);
        prop_assert_eq!(&old[..in_old.start], &new[..in_new.start]);
        prop_assert_eq!(&old[in_old.end..], &new[in_new.end..]);
        let report = run_of("G.java", &format!("x\r\n ({old})\ny"), &[(&old, &new, Status::Survived)]);
        prop_assert!(!Diff::of(&report.mutants().next().unwrap(), 2).removed.is_empty());
    }
}

#[test]
fn text_cannot_give_orders_to_a_ci_job() {
    assert_eq!(super::style::printable("// ##[error]no"), "// ##\\u005berror]no");
    assert_eq!(super::style::printable_lines("a\n##[group]"), "a\n##\\u005bgroup]");
}
