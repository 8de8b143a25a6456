//! `mutility report`.

mod common;

use common::{GAUGE, Project, SOURCE};

#[test]
fn it_writes_the_last_run_again_in_every_format_and_applies_the_gates() {
    let project = Project::tested();
    let text = project.mutility("run --top 1 --format json=run.json --format csv=run.csv").exits(0).out;
    project.write(SOURCE, "class Rewritten {}");
    assert_eq!(project.mutility("report --top 1").exits(0).prints("Gauge#area").out, text);
    assert_eq!(project.mutility("report --format json").exits(0).bytes, project.read("run.json"));
    assert_eq!(project.mutility("report --format csv").exits(0).bytes, project.read("run.csv"));

    project.write(SOURCE, GAUGE);
    let summary = &project.json("report")["summary"];
    let (score, undetected) = (summary["score"].as_f64().unwrap(), summary["undetected"].as_u64().unwrap());
    project.mutility(&format!("report --fail-under {} --max-survivors {undetected}", score.floor())).exits(0);
    project
        .mutility(&format!("report --fail-under {}", score + 0.001))
        .exits(1)
        .prints("Summary")
        .warns("--fail-under");
    project.mutility(&format!("report --max-survivors {}", undetected - 1)).exits(1).warns("--max-survivors");
}

#[test]
fn a_missing_or_damaged_run_is_refused() {
    let project = Project::sources();
    project.mutility("report").refuses(2, "no stored run", "mutility run");
    project.write("state/last-run.json", "{\"schema\": 1, \"entr");
    project.mutility("report --state-dir state").refuses(2, "damaged", "mutility run");
}
