//! Tests of the formats that other programs read. `tests/browser` hands them to some of those programs.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{gauge, run_of, written};
use crate::execute::Status;
use crate::report::text::View;
use crate::report::{Changed, Origin, Report, SkippedFile};

const FORMATS: [&str; 11] =
    ["text", "json", "gaps", "csv", "html", "markdown", "stryker", "pit-xml", "sarif", "github", "gitlab"];

fn export(report: &Report, format: &str) -> String {
    let view = &View::default();
    written(|out| match format {
        "text" => view.write(report, out),
        "json" => report.write_json(out),
        "gaps" => report.write_gaps(view, out),
        "csv" => report.write_csv(None, out),
        "html" => report.write_html(view, out),
        "markdown" => report.write_markdown(view, out),
        "stryker" => report.write_stryker(out),
        "pit-xml" => report.write_pit_xml(out),
        "sarif" => report.write_sarif(out),
        "github" => report.write_github(view, out),
        "gitlab" => report.write_gitlab(out),
        other => panic!("no format is called {other}"),
    })
}

fn parsed(report: &Report, format: &str) -> Value {
    serde_json::from_str(&export(report, format)).unwrap()
}

/// The text of every element called `name` in the `pit-xml` format.
fn pit_elements(report: &Report, name: &str) -> Vec<String> {
    let xml = export(report, "pit-xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(name));
    elements.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

/// [`gauge`] in a folder of its repository, with its last undetected mutant accepted.
fn nested() -> Report {
    let mut report = Report { origin: Origin { name: "app".into(), folder: "services/app/".into() }, ..gauge() };
    report.entries[0].listed = true;
    report
}

#[test]
fn github_annotates_the_first_changed_line_of_each_mutant_to_kill() {
    insta::assert_snapshot!(export(&nested(), "github"));
}

#[test]
fn markdown_gives_the_score_its_caveats_and_the_diffs() {
    insta::assert_snapshot!(export(&nested(), "markdown"));
}

#[test]
fn gitlab_and_sarif_know_a_mutant_by_its_id() {
    let entries = parsed(&nested(), "gitlab");
    let location = json!({"path": "services/app/src/Gauge.java", "lines": {"begin": 3}});
    assert_eq!((&entries[0]["fingerprint"], &entries[0]["location"]), (&json!("4444444444444444"), &location));
    let severities: Vec<_> = entries.as_array().unwrap().iter().map(|entry| &entry["severity"]).collect();
    assert_eq!(severities, ["major", "major", "minor"]);

    let results = &parsed(&nested(), "sarif")["runs"][0]["results"];
    assert_eq!(results[0]["partialFingerprints"], json!({"mutantId/v1": "4444444444444444"}));
    assert_eq!([&results[0]["ruleId"], &results[2]["ruleId"]], ["surviving-mutant", "uncovered-mutant"]);
    assert!(results[3].is_null());
}

#[test]
fn the_formats_for_pull_requests_say_what_of_a_change_was_not_judged() {
    const SENTENCE: &str = "2 of the change's 9 mutants were not judged: 1 out of time, 1 not selected.";
    const SKIPPED: &str = "This file was skipped, so none of its mutants was judged: line 3: `;` is missing.";
    let mut report = nested();
    report.extent.diff = Some(Changed::Lines);
    assert!(export(&report, "markdown").contains(SENTENCE));
    let notice = |file, line, text| format!("::notice file=services/app/{file},line={line},title=Not judged::{text}\n");
    let notices = notice("src/Gauge.java", 3, SENTENCE) + &notice("Broken.java", 1, SKIPPED);
    assert!(export(&report, "github").ends_with(&notices));
    let entries = parsed(&report, "gitlab");
    assert_eq!([&entries[3]["description"], &entries[4]["description"]], [SENTENCE, SKIPPED]);
    assert_eq!([&entries[3]["check_name"], &entries[3]["severity"]], ["not-judged", "info"]);
}

#[test]
fn a_crash_counts_as_detected_and_an_invalid_mutant_as_nothing() {
    let mut report = gauge();
    let crash = report.entries[4].outcome.as_mut().unwrap();
    crash.status = Status::Crashed;
    report.names.iter_mut().for_each(|name| *name = name.replace("demo.", ""));
    let mutants = &parsed(&report, "stryker")["files"]["src/Gauge.java"]["mutants"];
    let statuses: Vec<_> = mutants.as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap()).collect();
    let in_source_order = "CompileError Survived Timeout Pending Survived Killed Ignored NoCoverage NoCoverage";
    assert_eq!(statuses.join(" "), in_source_order);
    insta::assert_snapshot!(export(&report, "pit-xml"));
}

#[test]
fn no_format_depends_on_which_test_killed_first() {
    let mut reports = [gauge(), gauge()];
    for (report, first) in reports.iter_mut().zip([0, 2]) {
        report.entries[4].outcome.as_mut().unwrap().killed_by.clear();
        report.entries[4].killer = Some(crate::execute::TestIndex(first));
    }
    for format in FORMATS {
        assert!(export(&reports[0], format) == export(&reports[1], format), "{format}");
    }
}

#[test]
fn a_run_without_mutants_still_has_every_report() {
    let report = run_of("G.java", "class G {}", &[]);
    assert_eq!((export(&report, "github"), parsed(&report, "gitlab")), (String::new(), json!([])));
    assert_eq!(parsed(&report, "sarif")["runs"][0]["results"], json!([]));
    assert_eq!(parsed(&report, "stryker")["files"], json!({}));
    assert_eq!(pit_elements(&report, "mutation"), [""; 0]);
    assert!(export(&report, "markdown").contains("no mutant was tested"));
}

#[test]
fn many_survivors_stay_within_the_limits_of_github() {
    let long = "x".repeat(90);
    let mut report = run_of("G.java", &format!("int {long} = a + b + {long};"), &[("a + b", "a", Status::Survived)]);
    report.entries = vec![report.entries[0].clone(); 5_001];
    for (entry, number) in report.entries.iter_mut().zip(0..) {
        entry.outcome.as_mut().unwrap().gap = Some(crate::mutate::MutantId(number));
    }
    let commands = export(&report, "github");
    assert_eq!(commands.matches("::warning ").count(), 10);
    assert!(commands.contains("leave out 4,991 more gaps"));
    assert_eq!(export(&report, "sarif").matches("ruleId").count(), 5_000);
    let comment = written(|out| report.write_markdown(&View { top: Some(usize::MAX), ..View::default() }, out));
    assert!((50_000..65_536).contains(&comment.len()) && comment.contains(" more gaps.\n"));
}

#[test]
fn the_users_text_stays_text_in_every_format() {
    const ODD: &str = "\x1b[2J\u{9b}\u{202e}\u{ffff}</script>]]>&%0A,[a](b){0}\r\n::error::x";
    let (path, original) = (format!("a,b{ODD}.java"), format!("f({ODD})"));
    let mutants = [(&*original, "null", Status::Survived), ("1", ODD, Status::Killed), ("2", "3", Status::Invalid)];
    let mut report = run_of(&path, &format!("int a = 1 + 2 + {original};"), &mutants);
    report.tests.as_mut().unwrap().iter_mut().for_each(|test| test.name = format!("T#{ODD}"));
    report.names.iter_mut().for_each(|name| *name = format!("C{ODD}#m{ODD}"));
    report.skipped = vec![SkippedFile { file: ODD.into(), reason: ODD.into() }];
    report.entries[2].outcome.as_mut().unwrap().detail = Some(ODD.into());
    report.origin.name = ODD.into();
    let (id, odd) = (report.entries[0].id, || ODD.to_owned());
    let test = Some(crate::explain::TestLine { name: odd(), file: odd(), line: 1 });
    report.add_causes([(id, crate::explain::Explained { cause: crate::explain::Cause::Lost, evidence: odd(), test })]);
    report.advice.tests.push(crate::report::SuggestedTest {
        name: odd(),
        file: odd(),
        lines: vec![odd()],
        kills: vec![id],
    });
    let outside_code = String::from_iter(
        export(&report, "markdown")
            .lines()
            .filter(|it| it.starts_with("Cause"))
            .flat_map(|it| it.split('`').step_by(2)),
    );
    assert!(outside_code.starts_with("Cause") && !outside_code.contains(['<', '[']), "{outside_code}");

    for format in FORMATS {
        let text = export(&report, format);
        assert!(text.contains("\\u001b") && !text.contains(['\x1b', '\u{9b}', '\u{202e}']), "{format}: {text:?}");
        // A line end is at home in a quoted cell.
        assert!(format == "csv" || !text.lines().any(|line| line.trim_start().starts_with("::error")), "{format}");
    }
    assert_eq!(export(&report, "html").matches("</script>").count(), 2);
    assert_eq!(parsed(&report, "json")["mutants"][0]["original"], original);
    assert_eq!(parsed(&report, "gitlab")[0]["location"]["path"], path);
    assert!(pit_elements(&report, "killingTest").concat().contains(r"\uffff</script>]]>&%0A"));
    let sarif = &parsed(&report, "sarif")["runs"][0]["results"][0];
    assert!(sarif["message"]["text"].as_str().unwrap().contains(r"\[a\](b){{0}}"));
    let command = export(&report, "github");
    assert_eq!(command.lines().count(), 1);
    assert!(command.starts_with("::warning file=a%2Cb") && command.contains("%250A%2C[a](b){0}%0D%0A%3A%3Aerror"));
}

#[test]
fn paths_count_from_the_nearest_checkout() {
    let top = tempfile::tempdir().unwrap();
    let root = top.path().join("services/app");
    assert_eq!(Origin::of(&root).path_of("src/A.java"), "src/A.java");
    fs::write(top.path().join(".git"), "gitdir: elsewhere").unwrap();
    let paths = ["src/A.java", "../lib/B.java"].map(|file| Origin::of(&root).path_of(file));
    assert_eq!(paths, ["services/app/src/A.java", "services/lib/B.java"]);
}

#[test]
fn pit_xml_has_the_descriptors_that_javac_writes() {
    const SHAPES: &str = "package a.b;
        import java.time.Duration;
        import java.util.*;
        import java.util.Map.Entry;
        class Shapes<T extends Comparable<T>, U> {
            static int made = f(1);
            Shapes(long size, String... names) { f(2); }
            static int f(int x) { return x + 3; }
            T[] most(List<? extends T> all, U other, byte grid[][]) { f(4); return null; }
            <V extends T> Entry<V, U> pair(V first, Map.Entry<T, U> second, Duration time) { f(5); return null; }
            java.io.File nested(Inner inner, Shapes.Inner.Deep deep, Other other) { f(6); return null; }
            static class Inner { record Deep(char c, Inner up) { Deep { f(7); } } }
        }
        class Other {}";
    let originals = ["1", "2", "3", "4", "5", "6", "7"];
    let mut report = run_of("a/b/Shapes.java", SHAPES, &originals.map(|original| (original, "0", Status::Killed)));
    let tree = crate::java::Tree::parse(&report.sources[0]).unwrap();
    report.names = crate::mutate::members(tree.root(&report.sources[0])).iter().map(|it| it.name.to_string()).collect();
    report.entries.iter_mut().zip(0..).for_each(|(entry, method)| entry.method = method);

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Shapes.java"), SHAPES).unwrap();
    let tool = |words: &[&str]| Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().unwrap();
    assert!(tool(&["javac", "Shapes.java"]).status.success());
    let listing = String::from_utf8(tool(&["javap", "-s", "Shapes.class", "Shapes$Inner$Deep.class"]).stdout).unwrap();
    let methods = pit_elements(&report, "mutatedMethod");
    assert_eq!(methods, ["<clinit>", "<init>", "f", "most", "pair", "nested", "<init>"]);
    for descriptor in pit_elements(&report, "methodDescription") {
        assert!(listing.contains(&format!("descriptor: {descriptor}\n")), "{descriptor} is not in {listing}");
    }
}
