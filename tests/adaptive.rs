//! `mutility run --adaptive`.

mod common;

use common::{Project, TEST, gauge_test, mutants};

#[test]
fn the_budget_goes_to_mutants_that_tests_reach_and_that_are_cheap_to_run() {
    let project = Project::tested();
    let slow = "@Test public void dawdles() throws Exception { Thread.sleep(150); Gauge.sum(1, 1); }";
    project.write(TEST, gauge_test(slow));
    let result = project.json("run --adaptive --budget 3 --jobs 1");
    let (chosen, others): (Vec<_>, Vec<_>) = mutants(&result).iter().partition(|it| it["selected"] == true);
    assert_eq!(Vec::from_iter(chosen.iter().map(|it| &it["method"])), ["demo.Gauge#isAdult(int)"; 3]);
    assert!(chosen.iter().all(|it| it["status"] == "killed" || it["status"] == "survived"));
    assert!(others.iter().all(|it| it["reason"] == "unselected"));
    let summary = &result["summary"];
    assert!(summary["complete"] == true && summary["expected"].get("completeness").is_none(), "{summary}");
    project.mutility("run --adaptive --shard 1/2").refuses(2, "cannot be used with --shard", "Leave out");
}
