//! Budgets that are spent by what the run learns.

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

#[test]
fn a_time_budget_works_in_shards_and_takes_stored_verdicts_without_running_a_test() {
    let project = Project::tested();
    let whole = project.json("run --no-store");
    for shard in [1, 2] {
        project.mutility(&format!("run --budget 10m --shard {shard}/2 --format json=shard-{shard}.json")).exits(0);
    }
    let verdicts =
        |result| Vec::from_iter(mutants(result).iter().map(|it| (&it["id"], &it["status"], &it["priority"])));
    let merged = project.json("merge shard-1.json shard-2.json");
    assert_eq!(verdicts(&merged), verdicts(&whole));
    let again = project.mutility("run --budget 10m --format json").exits(0);
    assert!(!again.err.contains("Running the tests"), "{}", again.err);
    assert_eq!(again.json(), whole);
}
