//! `mutility run`.

mod common;

use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use common::{Ended, GAUGE, JUNIT, Project, SOURCE, TEST, gauge_test, id, mutant, mutants, test_names};
use serde_json::Value;

fn with_reason(result: &Value, reason: &str) -> usize {
    mutants(result).iter().filter(|mutant| mutant["status"] == "not_run" && mutant["reason"] == reason).count()
}

#[test]
fn each_mutant_gets_its_verdict_and_the_sources_are_not_written_to() {
    let project = Project::tested();
    std::fs::remove_file(project.path("mutility.toml")).unwrap();
    let before = (project.snapshot("src"), project.snapshot("test"));
    let mut command = project.command("run --sources src --tests test --state-dir state --format json --classpath");
    let result = Ended::from(command.arg(&*JUNIT).output().unwrap()).exits(0).json();
    assert_eq!((project.snapshot("src"), project.snapshot("test")), before);
    assert!(project.path("state/last-run.json").exists() && !project.path(".mutility").exists());

    let [killed, survivor, uncovered] = ["a - b", "age > 18", "width / height"].map(|text| mutant(&result, text));
    assert_eq!([&killed["status"], &survivor["status"], &uncovered["status"]], ["killed", "survived", "no_coverage"]);
    assert!(killed.get("killed_by").is_none(), "the first kill depends on timing");
    assert_eq!(test_names(&result, survivor, "covered_by"), ["demo.GaugeTest#tellsAges"]);
    let mut priorities: Vec<u64> = mutants(&result).iter().filter_map(|it| it["priority"].as_u64()).collect();
    priorities.sort_unstable();
    assert_eq!(priorities, Vec::from_iter(1..=result["summary"]["undetected"].as_u64().unwrap()));
    assert!(killed.get("priority").is_none());
    assert_eq!([&result["summary"]["complete"], &result["summary"]["score_covers_all"]], [true, true]);
}

#[test]
fn the_selection_and_the_whole_matrix_are_the_same_whatever_the_jobs() {
    let project = Project::tested();
    let [one, three] = [1, 3].map(|jobs| project.json(&format!("run --budget 90% --matrix --no-store --jobs {jobs}")));
    assert_eq!(one, three);
    assert_eq!(with_reason(&one, "unselected"), mutants(&one).len() / 10);
    let both = ["demo.GaugeTest#adds", "demo.GaugeTest#addsAgain"];
    assert!(mutants(&one).iter().any(|mutant| test_names(&one, mutant, "killed_by") == both));
}

#[test]
fn rechecking_a_survivor_updates_the_last_run() {
    let project = Project::tested();
    let first = project.mutility("run --max-survivors 0 --format json").exits(1).warns("gate failed").json();
    let survivor = id(mutant(&first, "age > 18"));
    let advice = format!("mutility accept --gap {survivor} --reason");
    project.mutility(&format!("run --mutant {survivor}")).exits(0).prints(&advice);
    project.write(TEST, gauge_test("@Test public void comesOfAge() { assertTrue(Gauge.isAdult(18)); }"));
    let recheck = format!("run --mutant {} --max-survivors 0", &survivor[..8]);
    let ended = project.mutility(&recheck).exits(0).prints("killed").prints("GaugeTest#comesOfAge");
    assert!(!ended.out.contains("accept"), "{}", ended.out);

    let updated = project.json("report");
    assert_eq!(
        test_names(&updated, mutant(&updated, "age > 18"), "covered_by"),
        ["demo.GaugeTest#comesOfAge", "demo.GaugeTest#tellsAges"]
    );
    let changed = mutants(&first).iter().zip(mutants(&updated)).filter(|(old, new)| old["status"] != new["status"]);
    assert_eq!(changed.map(|(_, new)| id(new)).collect::<Vec<_>>(), [survivor]);
}

#[test]
fn a_spent_time_budget_leaves_a_valid_report_that_fails_the_gates() {
    let result = Project::tested().mutility("run --budget 1ms --fail-under 100 --format json").exits(1).json();
    assert_eq!(with_reason(&result, "out_of_time"), mutants(&result).len());
    assert_eq!((&result["summary"]["complete"], &result["summary"]["score"]), (&false.into(), &Value::Null));
}

#[test]
fn ctrl_c_and_sigterm_leave_a_valid_report() {
    for signal in ["-INT", "-TERM"] {
        let project = Project::tested();
        let marker = project.path("a mutant is running");
        let stall = "@Test public void stalls() throws Exception {
                if (Gauge.area(\"m\\u00b2\", 2, 3) == 6) return;
                java.nio.file.Files.write(java.nio.file.Paths.get(System.getenv(\"MARKER\")), new byte[0]);
                Thread.sleep(600000);
            }";
        project.write(TEST, gauge_test(stall));
        let mut command = project.command("run --jobs 1 --format json=result.json");
        command.arg("--allow-write").arg(&marker);
        command.env("MARKER", &marker).env("LC_ALL", "C.UTF-8").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        while !marker.exists() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(20));
        }
        assert!(marker.exists(), "{}", Ended::from(child.wait_with_output().unwrap()).err);
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        Ended::from(child.wait_with_output().unwrap()).exits(130).prints("interrupted");

        let result: Value = serde_json::from_slice(&project.read("result.json")).unwrap();
        assert!(with_reason(&result, "interrupted") > 0 && result["summary"]["complete"] == false);
        assert_eq!(project.json("report"), result);
        project.mutility("report --max-survivors 999").exits(130).warns("interrupted");
    }
}

#[test]
fn a_byte_order_mark_or_a_locale_that_stops_javac_is_named() {
    let project = Project::tested();
    let run = |locale| Ended::from(project.command("run").env("LC_ALL", locale).output().unwrap());
    if cfg!(target_os = "linux") {
        run("C").refuses(3, "do not compile", "Set LC_ALL=C.UTF-8");
    }
    project.write(SOURCE, format!("\u{feff}{GAUGE}"));
    run("C.UTF-8").refuses(3, "do not compile", "javac takes no byte-order mark");
}

#[test]
fn without_a_jdk_it_says_so() {
    let project = Project::tested();
    let output = project.command("run").env_remove("JAVA_HOME").env("PATH", project.path("src")).output().unwrap();
    Ended::from(output).refuses(2, "JDK", "JAVA_HOME");
}

#[test]
fn without_tests_it_says_so() {
    let project = Project::tested();
    std::fs::remove_file(project.path(TEST)).unwrap();
    project.mutility("run").refuses(3, "no tests found in", "sources with --tests");
    project.write(TEST, "package demo; public class GaugeTest {}");
    project.mutility("run").refuses(3, "no tests were found", "Write a JUnit test");
}

#[test]
fn a_build_that_fails_shows_the_compilers_message() {
    let project = Project::tested();
    project.write(SOURCE, GAUGE.replace("a + b", "a + missing"));
    project.mutility("run").refuses(3, "Gauge.java:6", "Fix");

    let project = Project::example();
    project.write("examples/checkout/src/main/java/shop/Broken.java", "package shop;\nclass Broken { int f( }\n");
    project.mutility("run examples/checkout").warns("skipped src/main/java/shop/Broken.java").refuses(
        3,
        "Broken",
        "JAVA_HOME chooses another",
    );
}

#[test]
fn a_library_that_the_jdk_locks_out_is_told_from_a_wrong_test() {
    let project = Project::tested();
    let library = r#"static class Old { static { String.class.getDeclaredFields()[0].setAccessible(true); } }"#;
    project.write(TEST, gauge_test(&format!("{library} @Test public void usesIt() {{ assertNotNull(new Old()); }}")));
    project.mutility("run").refuses(3, r#"does not "opens java.lang""#, "set JAVA_HOME");
}

#[test]
fn failing_tests_are_named_and_can_be_set_aside() {
    let project = Project::tested();
    project.write(TEST, gauge_test("@Test public void isWrong() { assertFalse(Gauge.isAdult(18)); }"));
    project.mutility("run").refuses(3, "GaugeTest#isWrong", "--allow-failing-tests");

    let result = project.json("run --allow-failing-tests");
    assert_eq!([&mutant(&result, "age > 18")["status"], &mutant(&result, "a - b")["status"]], ["survived", "killed"]);
    let failing = result["tests"].as_array().unwrap().iter().filter(|test| test["failing"] == true);
    assert_eq!(failing.map(|test| &test["name"]).collect::<Vec<_>>(), ["demo.GaugeTest#isWrong"]);
}
