//! A run with a diff is compared with its base, and a gate fails only if the change makes things worse.

mod common;

use std::fs;

use common::{Ended, GAUGE, Project, SOURCE, TEST, commit, gauge_test, git, mutant, mutants};
use serde_json::Value;

const GATE: &str = "run --operators math,conditionals-boundary --jobs 1 --max-survivors 0 --diff HEAD";
const METER: &str = "src/demo/Meter.java";
/// `of` is tested only through `read`.
const METER_CODE: &str = "package demo;
class Meter {
    static int read(int level) { return Scale.of(level); }
}
class Scale {
    static int of(int level) { return level * 3; }
}
";

fn repository() -> Project {
    let project = Project::tested();
    project.write(METER, METER_CODE.replace("Scale.of(level)", "Scale.of(level + 1)"));
    project.write(TEST, gauge_test("@Test public void reads() { assertEquals(9, Meter.read(2)); }"));
    project.write(".gitignore", ".mutility\n*.json\n*.md\n*.patch\n");
    commit(&project);
    project
}

/// Each mutant's replacement, with what the change did to it.
fn changes(result: &Value) -> Vec<String> {
    let mut all = Vec::from_iter(
        mutants(result).iter().map(|it| format!("{} {}", it["replacement"], it["since"]).replace('"', "")),
    );
    all.sort();
    all
}

fn text(project: &Project, file: &str) -> String {
    String::from_utf8(project.read(file)).unwrap()
}

#[test]
fn a_new_test_and_moved_code_pass_and_a_copy_of_a_survivor_does_not() {
    let project = repository();
    let tests = text(&project, TEST)
        .replace("assertFalse(Gauge.isAdult(4));", "assertTrue(Gauge.isAdult(18)); Gauge.area(\"m\\u00b2\", 1, 1);");
    project.write(TEST, &tests);
    let passed = project.mutility(&format!("{GATE} --format json=a.json --format markdown")).exits(0);
    passed
        .prints("### Mutation testing: no gap opened, 1 gap closed")
        .warns("undetected on the base too, and so not counted: 2 mutants");
    let result: Value = serde_json::from_slice(&project.read("a.json")).unwrap();
    assert_eq!(changes(&result), ["age > 18 gained", "width / height as_before", "width >= 0 as_before"]);

    commit(&project);
    let area = &GAUGE[GAUGE.find("    public static int area").unwrap()..];
    project.write(SOURCE, GAUGE.replace(area, "}\n"));
    project.write(
        "src/demo/Shapes.java",
        format!("package demo;\nclass Shapes {{\n{}", area.replace("width * height", "width\n* /* by */ height")),
    );
    project.write(TEST, tests.replace("Gauge.area", "Shapes.area"));
    let result = project.mutility(&format!("{GATE} --format json")).exits(0).json();
    assert!(
        mutants(&result).iter().all(|it| it["since"] == "as_before")
            && mutant(&result, "width >= 0")["file"] == "src/demo/Shapes.java"
    );

    project.write(SOURCE, GAUGE);
    let result =
        project.mutility(&format!("{GATE} --fail-under 1 --format json")).exits(1).warns("0.0% (0 of 2)").json();
    assert_eq!(
        (&mutant(&result, "width >= 0")["since"], &result["summary"]["base"]["new"]),
        (&"new".into(), &2.into())
    );
}

#[test]
fn a_kill_that_a_caller_loses_in_untouched_code_fails_the_gate_with_shards_and_with_a_patch() {
    let project = repository();
    let (caller, callee) = METER_CODE.split_once("class Scale").unwrap();
    project.write(METER, caller);
    project.write("src/demo/Scale.java", format!("package demo;\nclass Scale{callee}"));
    project.write(TEST, gauge_test("@Test public void reads() { assertEquals(6, Meter.read(2)); }"));
    commit(&project);
    project.write(METER, caller.replace("Scale.of(level)", "Scale.of(level) == 9 ? 0 : 6"));
    let ended = project.mutility(&format!("{GATE} --format json --format markdown=comment.md")).exits(1);
    let whole = ended.json();
    assert_eq!(changes(&whole), ["level / 3 lost"]);
    let comment = text(&project, "comment.md");
    for words in
        ["1 gap opened", "[`src/demo/Scale.java:3`](src/demo/Scale.java#L3)", "A test noticed this before the change."]
    {
        assert!(comment.contains(words) && !comment.contains("mutility show"), "{comment}");
    }

    project.write("the.patch", git(&project, "diff"));
    for shard in [1, 2] {
        let words =
            GATE.replace("--diff HEAD", &format!("--diff-file the.patch --shard {shard}/2 --format json={shard}.json"));
        project.mutility(&words).exits(0);
    }
    assert_eq!(project.mutility("merge 1.json 2.json --max-survivors 0 --format json").exits(1).json(), whole);

    // A change that keeps the kill shows nothing of the code that it calls.
    project.write(METER, caller.replace("Scale.of(level)", "Math.abs(Scale.of(level))"));
    let result = project.mutility(&format!("{GATE} --format json")).exits(0).warns("loses no kill").json();
    assert_eq!((changes(&result).len(), &result["summary"]["base"]["held"]), (0, &1.into()));
}

#[test]
fn without_a_base_that_builds_every_survivor_on_a_changed_line_counts() {
    let project = repository();
    project.write("src/demo/Broken.java", "package demo;\nclass Broken { Missing one; }\n");
    commit(&project);
    fs::remove_file(project.path("src/demo/Broken.java")).unwrap();
    project.write(SOURCE, GAUGE.replace("age >= 18", "age >=  18"));
    let failed = project.mutility(&format!("{GATE} --format markdown")).exits(1);
    failed.warns("Missing").prints("The base does not build, so every survivor on a changed line counts.");
}

#[test]
fn the_comment_names_what_a_change_accepts_and_suppresses_and_links_to_the_service() {
    let project = repository();
    project.write(SOURCE, GAUGE.replace("a + b;", "a + b; // mutility: ignore old"));
    commit(&project);
    let source = text(&project, SOURCE).replace("age >= 18", "age >= 18 && age >= 0");
    project.write(
        SOURCE,
        source
            .replace("    public static int area", "    // mutility: ignore @nobody cares\n    public static int area"),
    );
    let run = GATE.replace("math,", "absolute-value,constant-replacement,");
    let gaps = project.mutility(&format!("{run} --format gaps")).exits(1).json();
    let [gap] = &gaps["gaps"].as_array().unwrap()[..] else { panic!("{gaps}") };
    let size = gap["mutants"].as_array().unwrap().len();
    assert!(size > 1 && gap["statement"].as_str().unwrap().ends_with("age >= 18 && age >= 0;"), "{gap}");
    project.mutility(&format!("accept --gap {} --reason equivalent", gap["id"].as_str().unwrap())).exits(0);

    let mut command = project.command(&format!("{run} --format markdown"));
    command.envs([("GITHUB_SERVER_URL", "https://example.com"), ("GITHUB_REPOSITORY", "a/b"), ("GITHUB_SHA", "1f")]);
    let comment = Ended::from(command.output().unwrap()).exits(0).out;
    assert!(comment.matches("Reason: `equivalent`").count() >= size && !comment.contains("`old`"), "{comment}");
    assert!(comment.contains("(https://example.com/a/b/blob/1f/src/demo/Gauge.java#L15) suppresses"), "{comment}");
    assert!(comment.contains("Reason: `@nobody cares`"), "{comment}");
}
