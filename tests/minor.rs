//! Undetected mutants that few would write a test for.

mod common;

use common::{Project, SOURCE, TEST, mutant};

#[test]
fn wording_and_hash_codes_are_marked_and_folded_away_and_fail_a_gate_only_on_request() {
    let project = Project::tested();
    let code = "package demo; public class Gauge {
        int size = 1;
        @Override public int hashCode() { return size * 31; }
        @Deprecated static int old(int a) { return a + 2; }
        static int unreached(int b) { return b - 3 / b; }
    }";
    let test = "package demo; public class GaugeTest {
        @org.junit.Test public void runs() { new Gauge().hashCode(); Gauge.old(1); } }";
    project.write(SOURCE, code);
    project.write(TEST, test);
    let text = project.mutility("run --operators math --format text --format json=all.json").exits(0);
    assert!(!text.out.contains("Survivors"), "{}", text.out);
    text.prints("Minor  2 undetected mutants").prints("Gauge#unreached  2 mutants").prints("--top all");
    let result = serde_json::from_slice(&project.read("all.json")).unwrap();
    let reasons = ["size / 31", "a - 2", "3 * b"].map(|text| mutant(&result, text)["minor"].as_str());
    assert_eq!(reasons, [Some("hash_code"), Some("deprecated"), None]);
    project
        .mutility("report --top all")
        .exits(0)
        .prints("minor: any hash code will do")
        .prints("minor: the code is deprecated");

    let comment = project.mutility("report --format markdown").exits(0);
    assert_eq!(comment.out.matches("```diff").count(), 2, "{}", comment.out);
    comment.prints("3 mutants to kill").prints("Left out: 1 undetected").prints("The gap has 1 more mutant");

    project
        .mutility("report --max-survivors 3")
        .exits(0)
        .warns("1 undetected mutant in wording or hash codes did not count");
    project.mutility("report --max-survivors 2").exits(1);
    project.mutility("report --max-survivors 3 --gate-wording").exits(1);
}
