//! Diffs, shards, samples and accepted survivors, as CI uses them.

mod common;

use std::collections::BTreeSet;
use std::fs;

use common::{Ended, GAUGE, Project, SOURCE, TEST, commit, gauge_test, git, id, mutant, mutants, selected};
use serde_json::Value;

/// The values that the mutants have for these keys.
fn distinct(result: &Value, keys: &[&str]) -> Vec<String> {
    let values = |mutant: &Value| keys.iter().map(|&key| mutant[key].to_string()).collect::<Vec<_>>().join(" ");
    let all: BTreeSet<String> = mutants(result).iter().map(|mutant| values(mutant).replace('"', "")).collect();
    all.into_iter().collect()
}

#[test]
fn a_diff_leaves_the_lines_changed_since_the_merge_base() {
    let project = Project::empty();
    let class = |name: &str| GAUGE.replace("Gauge", name);
    let write = |name: &str, text: String| project.write(format!("app/src/{name}.java"), text);
    ["Größe", "Kept", "Old", "Upstream"].iter().for_each(|name| write(name, class(name)));
    project.write("other/Other.java", class("Other"));
    project.write(".gitattributes", "Kept.java -diff\n");
    commit(&project);
    git(&project, "branch work");
    write("Upstream", class("Upstream").replace("18", "21"));
    commit(&project);
    git(&project, "checkout -q work");
    assert_eq!(project.json("rank app --diff main")["summary"]["mutants"], 0);

    write("Größe", class("Größe").replace("a + b", "a + b + 1"));
    git(&project, "mv app/src/Old.java app/src/New.java");
    write("New", class("New").replace("width * height", "height * width"));
    project.write("other/Other.java", class("Other").replace("18", "19"));
    project.write("app/logo.png", b"\x89PNG\0\xff");
    commit(&project);
    project.write("the.patch", git(&project, "diff main...HEAD"));
    let committed = project.json("rank app --diff main --budget 50%");
    assert_eq!(distinct(&committed, &["file", "line"]), ["src/Größe.java 6", "src/New.java 15"]);
    assert_eq!(selected(&committed).len(), mutants(&committed).len().div_ceil(2));
    assert_eq!(project.json("rank app --diff-file the.patch --budget 50%"), committed);
    let all = project.json("rank app");
    let utility = |wanted| mutants(&all).iter().find(|it| id(it) == wanted).map(|it| &it["utility"]);
    assert!(mutants(&committed).iter().all(|mutant| utility(id(mutant)) == Some(&mutant["utility"])));

    write("Kept", class("Kept").replace("18", "16").replace('\n', "\r\n"));
    write("Fresh", "class Fresh {\n int f(int a) { return a + 1; }\n}".into());
    fs::rename(project.path("app/src/Upstream.java"), project.path("app/Upstream.java")).unwrap();
    project.write("app/mutility.toml", "diff = 'HEAD'");
    assert_eq!(distinct(&project.json("rank app"), &["file", "line"]), ["src/Fresh.java 2", "src/Kept.java 10"]);
    assert_eq!(project.mutility("rank app --diff-file -").exits(0).out.lines().count(), 2);

    project.mutility("rank app --diff mian").refuses(2, "no commit `mian`", "origin/main");
    project.mutility("rank app --diff=--output=x").refuses(2, "no commit", "Name the branch");
    git(&project, "clone -q --no-local --depth 1 --no-single-branch . shallow");
    project.mutility("rank shallow/app --diff main").refuses(2, "no commit `main`", "`origin/main`");
    project.mutility("rank shallow/app --diff origin/main").refuses(2, "no commit in common", "fetch-depth: 0");
    Project::sources().mutility("rank --diff main").refuses(2, "git", "--diff-file");
}

#[test]
fn a_change_to_tests_alone_reruns_what_they_cover_or_covered() {
    let project = Project::tested();
    let area =
        "package demo;\npublic class AreaTest {\n@org.junit.Test public void runs() { Gauge.area(\"\", 1, 1); }\n}";
    project.write("test/demo/AreaTest.java", area);
    commit(&project);
    project.write(SOURCE, GAUGE.replace("Größen", "Sizes"));
    project.mutility("run --diff HEAD --fail-under 100 --max-survivors 0 --format json=empty.json").exits(0);
    assert_eq!(mutants(&serde_json::from_slice(&project.read("empty.json")).unwrap()).len(), 0);

    project.write(TEST, gauge_test("@Test public void comesOfAge() { assertTrue(Gauge.isAdult(18)); }"));
    fs::remove_file(project.path("test/demo/AreaTest.java")).unwrap();
    project.write(SOURCE, GAUGE.replace("a + b;", "a + b; // mutility: ignore hides no change to the tests"));
    project.mutility("rank --diff HEAD").exits(0).warns("tests have changed");
    project.write(SOURCE, GAUGE);
    let result = project.json("run --diff HEAD");
    assert_eq!(distinct(&result, &["line"]), ["10", "14", "17"]);
    assert_eq!([&mutant(&result, "age > 18")["status"], &mutant(&result, "1")["status"]], ["killed", "no_coverage"]);
    assert_eq!(result["summary"]["diff"], "tests");
}

#[test]
fn merged_shards_are_one_run_whose_survivors_can_be_accepted() {
    let project = Project::tested();
    project.write(SOURCE, GAUGE.replace("return 0;", "return 0; // mutility: ignore no caller looks"));
    let mut whole = project.json("run --sample 20 --state-dir whole");
    assert_eq!(
        distinct(&whole, &["reason", "suppressed"]),
        ["null null", "suppressed no caller looks", "unselected null"]
    );
    let [low, score, high] = ["low", "score", "high"].map(|key| whole["summary"]["estimate"][key].as_f64().unwrap());
    assert!(low < score && score < high);

    for (shard, index) in [("1/2", "x"), ("auto/2", "1")] {
        let words = format!("run --sample 20 --shard {shard} --max-survivors 0 --state-dir {index} --format json");
        let mut command = project.command(&words);
        command.env_remove("SLURM_ARRAY_TASK_ID").env("JOB_COMPLETION_INDEX", index);
        let ended = Ended::from(command.output().unwrap()).exits(0).warns("leaves the gates");
        assert!(distinct(&ended.json(), &["reason"]).contains(&"other_shard".into()));
        project.write(format!("{index}.json"), ended.out);
    }
    project.mutility("merge x.json").refuses(2, "missing: 2/2", "all shards");
    let merged = project.mutility("merge 1.json x.json --max-survivors 0 --format json").exits(1).json();
    assert_eq!(merged, whole);
    assert_eq!(project.json("report"), whole);
    project.mutility("report --max-survivors 0 --min-utility 1").exits(0).prints("95% confidence");

    let elsewhere = Project::empty();
    ["1.json", "x.json"].iter().for_each(|file| elsewhere.write(file, project.read(file)));
    assert_eq!(elsewhere.mutility("merge x.json 1.json").exits(0).out, elsewhere.mutility("report").exits(0).out);

    let first = id(mutants(&merged).iter().find(|mutant| mutant["priority"] == 1).unwrap());
    project.mutility(&format!("accept --mutant {} --reason known", &first[..6])).exits(0).warns("Added 1 mutant");
    assert!(!project.mutility("report --max-survivors 0").exits(1).out.contains(first));
    project.mutility("accept").exits(0);
    project.mutility("accept --prune").exits(0).warns("Removed 0 mutants");
    project.mutility("merge --project . 1.json x.json --max-survivors 0").exits(0).prints("Accepted");
    whole = project.json("run --sample 20 --state-dir whole --max-survivors 0");
    assert!(mutants(&whole).iter().all(|mutant| mutant["priority"].is_null() == mutant["accepted"].is_null()));
}
