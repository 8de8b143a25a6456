//! No gate passes on code that it has not judged. `src/run/tests/gates.rs` has the variants that need no JVM.

mod common;

use std::fs;

use common::{GAUGE, JUNIT, Project, SOURCE, TEST, commit, gauge_test, git, mutant, mutants};

/// One mutant in `sum`, which the tests kill, and one in `area`, which they do not reach.
const RUN: &str = "run --operators math --jobs 1";
const DIFF: &str = "run --operators math --jobs 1 --max-survivors 0 --diff HEAD";

fn repository() -> Project {
    let project = Project::tested();
    project.write(".gitignore", ".mutility\n");
    commit(&project);
    project
}

#[test]
fn a_test_that_is_weakened_beside_a_change_to_main_code_fails_the_gate() {
    let project = Project::tested();
    let area = "assertEquals(6, Gauge.area(\"m\\u00b2\", 2, 3));";
    project.write(TEST, gauge_test(&format!("@Test public void multiplies() {{ {area} }}")));
    commit(&project);
    project.write(SOURCE, GAUGE.replace("a + b", "b + a"));
    project.write(TEST, gauge_test("@Test public void multiplies() {}"));
    assert_eq!(mutants(&project.json("rank --operators math --diff HEAD")).len(), 1);
    let result = project.mutility(&format!("{DIFF} --format json")).exits(1).json();
    let statuses = ["b - a", "width / height"].map(|replacement| &mutant(&result, replacement)["status"]);
    assert_eq!(statuses, ["killed", "no_coverage"]);
    assert_eq!(result["summary"]["diff"], "lines_and_tests");
}

#[test]
fn a_test_that_is_dropped_while_its_class_is_renamed_fails_the_gate() {
    let project = Project::tested();
    let area = "assertEquals(6, Gauge.area(\"m\\u00b2\", 2, 3));";
    project.write(TEST, gauge_test(&format!("@Test public void multiplies() {{ {area} }}")));
    commit(&project);
    fs::remove_file(project.path(SOURCE)).unwrap();
    project.write("src/demo/Meter.java", GAUGE.replace("Gauge", "Meter"));
    project.write(TEST, gauge_test("").replace("Gauge.", "Meter."));
    let result = project.mutility(&format!("{DIFF} --format json")).exits(1).json();
    assert_eq!(mutant(&result, "width / height")["status"], "no_coverage");
}

#[test]
fn a_line_that_is_added_to_a_resource_and_switches_a_test_off_fails_the_gate() {
    let project = Project::tested();
    let test = "@Test public void multiplies() throws Exception {
        org.junit.Assume.assumeTrue(getClass().getResourceAsStream(\"skipped.txt\").readAllBytes().length < 9);
        assertEquals(6, Gauge.area(\"m\\u00b2\", 2, 3)); }";
    project.write(TEST, gauge_test(test));
    project.write("test/demo/skipped.txt", "none\n");
    commit(&project);
    project.write("test/demo/skipped.txt", "none\nmultiplies\n");
    let result = project.mutility(&format!("{DIFF} --format json")).exits(1).json();
    assert_eq!(mutant(&result, "width / height")["status"], "no_coverage");
}

#[test]
fn changes_without_mutants_pass() {
    let project = Project::tested();
    project.write("src/demo/Legacy.java", "package demo;\nclass Legacy { int one = 1 + 0; }\n");
    project.write("src/demo/Escaped.java", "package demo;\nclass Escaped { int one = 1 \\u002b 0; }\n");
    commit(&project);
    project.write("README.md", "A gauge.\n");
    project.write(SOURCE, GAUGE.replace("Größen", "Sizes"));
    project.write(TEST, gauge_test("// More to come."));
    fs::remove_file(project.path("src/demo/Legacy.java")).unwrap();
    project.mutility(DIFF).exits(0).warns("gate passed: the change has no mutants");
    project.mutility("report --fail-under 100").exits(0);
    project.write("the.patch", git(&project, "diff"));
    project.mutility("run --diff-file the.patch --fail-under 100").exits(0);

    project.write("src/demo/Escaped.java", "package demo;\nclass Escaped { int two = 1 \\u002b 1; }\n");
    project.mutility(DIFF).exits(1).warns("gate failed: 1 file could not be mutated: src/demo/Escaped.java");
}

#[test]
fn report_passes_only_on_a_finished_run_of_the_files_as_they_are() {
    let project = repository();
    let tested = GAUGE.replace("a + b;", "b + a;\n    }\n    int next = 1 + 1; { // mutility: ignore a hint");
    project.write(SOURCE, &tested);
    let sentence = "1 of the change's 2 mutants was not judged: 1 suppressed";
    let passed = project.mutility(&format!("{DIFF} --format markdown")).exits(0);
    passed.warns(&format!("gate passed: {sentence}")).prints(sentence);
    let report = || project.mutility("report --max-survivors 0");
    report().exits(0).warns(sentence);

    project.write(TEST, gauge_test("// Edited."));
    report().exits(1).warns("test/demo/GaugeTest.java differs").prints("Summary");
    project.mutility("report").exits(0);
    project.write(TEST, gauge_test(""));
    report().exits(0);

    let other = Project::sources();
    other.write(".mutility/last-run.json", project.read(".mutility/last-run.json"));
    other.mutility("report --max-survivors 0").exits(1).warns("is not of the project as it is now");

    project.mutility(&DIFF.replace("HEAD", "mian")).exits(2);
    report().exits(1).warns("the latest run did not finish");
}

#[test]
fn neither_a_spent_budget_nor_one_shard_nor_shards_of_other_files_pass() {
    let project = repository();
    for shard in [1, 2] {
        project.mutility(&format!("{RUN} --budget 1ms --shard {shard}/2 --format json={shard}.json")).exits(0);
    }
    project.mutility("report --max-survivors 9").exits(1).warns("shard 2/2 alone");
    project.mutility("merge 1.json 2.json --max-survivors 9").exits(1).warns("the time was spent");
    project.mutility("report --fail-under 0").exits(1).warns("the time was spent");

    project.write("test/demo/cases.csv", "1,2\n");
    project.mutility("merge 1.json 2.json --max-survivors 9").exits(1).warns("test/demo/cases.csv differs");
    project.mutility(&format!("{RUN} --budget 1ms --shard 2/2 --format json=2.json")).exits(0);
    project.mutility("merge 1.json 2.json").refuses(2, "the tests, resources or build files", "same commit");
}

#[test]
fn a_copy_of_an_accepted_survivor_is_not_accepted() {
    let project = repository();
    project.mutility(RUN).exits(0);
    project.mutility("accept").exits(0);
    commit(&project);
    let copy = "if (height < 0) return width * height;\n        if (unit.equals";
    project.write(SOURCE, GAUGE.replace("if (unit.equals", copy));
    let result = project.mutility(&format!("{DIFF} --format json")).exits(1).json();
    let accepted = |line: u32| &mutants(&result).iter().find(|mutant| mutant["line"] == line).unwrap()["accepted"];
    assert!(accepted(14).is_null() && accepted(16) == true);

    project.mutility("accept").exits(0).warns("Added 1 mutant");
    project.mutility("report --max-survivors 0").exits(0);
    fs::remove_file(project.path("mutility-accepted.txt")).unwrap();
    project.mutility("report --max-survivors 0").exits(1).warns("1 mutant went undetected");
}

#[test]
fn a_diff_sees_sources_that_git_shows_no_lines_of_or_is_refused() {
    let project = Project::empty();
    project.write("ignored/Gauge.java", GAUGE);
    project.write("wide/Gauge.java", GAUGE.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    project.write("app/Main.java", "class Main {}");
    project.write(".gitignore", "ignored\n");
    commit(&project);
    project.mutility("rank ignored --diff HEAD").refuses(2, "ignores every source", "own checkout");

    let changed = GAUGE.replace("a + b", "b + a");
    project.write("wide/Gauge.java", changed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(mutant(&project.json("rank wide --encoding UTF-16LE --diff HEAD"), "b - a")["line"], 6);

    project.write("app/module/Gauge.java", changed);
    git(&project, "init -q app/module");
    assert_eq!(mutant(&project.json("rank app --diff HEAD"), "b - a")["file"], "module/Gauge.java");
}

#[test]
fn a_changed_source_that_only_the_build_knows_of_fails_the_gate() {
    let project = Project::empty();
    project.write("settings.gradle", "rootProject.name = 'app'\n");
    let junit = format!("dependencies {{ testImplementation files('{}'.split(':')) }}", *JUNIT);
    project.write("build.gradle", format!("plugins {{ id 'java' }}\nsourceSets.main.java.srcDir 'extra'\n{junit}\n"));
    project.write("src/main/java/demo/Gauge.java", GAUGE.replace(|it: char| !it.is_ascii(), "?"));
    project.write("src/test/java/demo/GaugeTest.java", gauge_test(""));
    commit(&project);
    project.write("extra/Extra.java", "class Extra { int two = 1 + 1; }\n");
    project.write("samples/Sample.java", "class Sample { int two = 1 + 1; }\n");
    let failed = project.mutility(DIFF).exits(1).warns("1 file could not be mutated: extra/Extra.java");
    failed.warns("samples/Sample.java has changed, but is not among the project's sources");
}
