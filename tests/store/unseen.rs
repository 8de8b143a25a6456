//! What tests read without the sandbox seeing it.

use std::fs;

use crate::common::{Project, SOURCE, mutants};
use crate::reused;

#[test]
fn a_verdict_is_not_reused_if_its_tests_read_line_numbers_and_is_tied_to_the_day_if_they_read_the_clock() {
    let project = Project::tested();
    fs::remove_dir_all(project.path("test")).unwrap();
    let write = |header: &str| {
        let code = "package demo; public class Gauge { static int weigh(int a) { return a * 2; }
            static int line() { return new Throwable().getStackTrace()[0].getLineNumber(); }
            static int year(int b) { return java.time.Year.now().getValue() + b; } }";
        project.write(SOURCE, format!("{header}{code}"));
    };
    let test = |name: &str, body: &str| {
        let text = format!("package demo; public class {name} {{ @org.junit.Test public void it() {{ {body} }} }}");
        project.write(format!("test/demo/{name}.java"), text);
    };
    write("");
    test("LineTest", "int weight = Gauge.weigh(3); if (Gauge.line() > 2) org.junit.Assert.assertEquals(6, weight);");
    test("YearTest", "Gauge.year(1);");
    let run = || project.mutility("run --operators math --store cache --format json").exits(0);
    let statuses = |ended: &crate::common::Ended| {
        let mut all =
            Vec::from_iter(mutants(&ended.json()).iter().map(|it| format!("{} {}", it["original"], it["status"])));
        all.sort();
        all
    };
    assert!(statuses(&run())[0].ends_with("\"survived\""));

    write("// A new first line.\n");
    let moved = run();
    assert!(statuses(&moved)[0].ends_with("\"killed\""), "{:?}", statuses(&moved));
    assert!(reused(&moved) <= 1, "only the verdict that depends on the day may be reused");
    let stored = fs::read_dir(project.path("cache")).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let texts = stored.filter_map(|bytes| zstd::decode_all(bytes.splitn(3, |&byte| byte == b'\n').nth(2)?).ok());
    assert!(texts.into_iter().any(|text| String::from_utf8_lossy(&text).contains("\"date\"")));
}
