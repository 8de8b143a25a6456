//! Ranking by a project's git history, and the commands that fit and measure the model of risk.

mod common;

use common::{Ended, Project, commit, git, id, mutants};
use serde_json::Value;

const SHOP: &str = "src/main/java/Shop.java";
const WITHOUT: &str = "without history";

/// Sixty methods that differ only in a number, of which the seventh has then been fixed three times.
fn shop() -> Project {
    let project = Project::empty();
    for fixes in 0..=3 {
        let method = |number| {
            let limit = if number == 7 { 1000 + fixes } else { number };
            format!("  int f{number}(int a) {{\n    return a < {limit} ? a + 2 : a * 3;\n  }}\n")
        };
        project.write(SHOP, format!("class Shop {{\n{}}}\n", String::from_iter((2..62).map(method))));
        project.write("src/test/java/ShopTest.java", format!("class ShopTest {{ int fixes = {fixes}; }}\n"));
        git(&project, "init -q -b main");
        git(&project, "add -A");
        git(&project, if fixes == 0 { "commit -q -m start" } else { "commit -q -m fix" });
    }
    project
}

fn first_method(ranking: &Value) -> &str {
    mutants(ranking)[0]["method"].as_str().unwrap()
}

#[test]
fn a_method_that_was_fixed_lately_gets_more_of_a_budget_and_show_says_why() {
    let project = shop();
    let ended = project.mutility("rank --budget 25% --format json").exits(0);
    let ranking = ended.json();
    assert!(!ended.err.contains(WITHOUT), "{}", ended.err);
    assert_eq!(first_method(&ranking), "Shop#f7(int)");
    let share =
        |name: &str| mutants(&ranking).iter().filter(|it| it["selected"] == true && it["method"] == name).count();
    let others = (2..62).filter(|&number| number != 7).map(|number| share(&format!("Shop#f{number}(int)")));
    assert!(Some(share("Shop#f7(int)")) > others.max());
    assert!(mutants(&ranking).is_sorted_by_key(|mutant| -mutant["utility"].as_f64().unwrap()));

    let show = format!("show {}", id(&mutants(&ranking)[0]));
    project.mutility(&show).exits(0).prints("the method was fixed 3 times in the last year");
    let json = project.mutility(&format!("{show} --json")).exits(0).json();
    let fixes = json["reasons"].as_array().unwrap().iter().find(|it| it["feature"] == "RecentFixes").unwrap();
    assert!(fixes["factor"].as_f64() > Some(1.0) && json["risk"].as_f64() > Some(0.0), "{json}");
}

#[test]
fn a_file_or_a_folder_inside_the_repository_has_the_same_history() {
    let project = shop();
    let utilities = |path: &str| {
        Vec::from_iter(mutants(&project.json(&format!("rank {path}"))).iter().map(|it| it["utility"].as_f64()))
    };
    assert_eq!([utilities(SHOP), utilities("src/main/java")], [utilities("."), utilities(".")]);
}

#[test]
fn a_shallow_clone_or_a_missing_git_ranks_by_structure_and_says_so_in_one_line() {
    let project = shop();
    let url = format!("file://{}", project.path("").display());
    let clone = ["clone", "-q", "--depth=1", &url, "shallow"];
    assert!(std::process::Command::new("git").args(clone).current_dir(project.path("")).status().unwrap().success());
    let shallow = project.mutility("rank shallow/src/main/java --format json").exits(0).warns("the clone is shallow");
    let without_git = project.command("rank src/main/java --format json").env("PATH", "").output().unwrap();
    let without_git = Ended::from(without_git).exits(0).warns("there is no git");
    assert_eq!([shallow.err.lines().count(), without_git.err.lines().count()], [1, 1]);
    assert_eq!(shallow.json(), without_git.json());
}

#[test]
fn merge_refuses_shards_that_saw_different_histories() {
    let project = Project::tested();
    project.write(".gitignore", "*.json\n");
    let run = |shard: u32| project.mutility(&format!("run --budget 2 --shard {shard}/2 --format json={shard}.json"));
    run(1).exits(0).warns(WITHOUT);
    commit(&project);
    run(2).exits(0);
    project.mutility("merge 1.json 2.json").refuses(
        2,
        "the git history that they saw, none and up to",
        "whole history",
    );
    run(1).exits(0);
    project.mutility("merge 1.json 2.json").exits(0);
}

#[test]
fn a_team_can_score_the_built_in_model_on_its_fixes_and_refit_it() {
    let project = shop();
    let scored = project.json("eval --risk --git .");
    assert_eq!((&scored["built_in"]["projects"][0]["fixes"], &scored["controls"]), (&3.into(), &Value::Null));
    project.mutility("eval --risk --git .").exits(0).prints("size alone");

    let refit = project.json("train --risk -o my.model");
    assert_eq!(
        (&refit["refined_on"][0]["fixes"], &refit["validation"]["verdict"]),
        (&3.into(), &"too_few_fixes".into())
    );
    let own = project.json("rank --model my.model");
    assert!(first_method(&own) == "Shop#f7(int)" && own != project.json("rank"));

    project.mutility("corpus fixes --git . --name shop --corpus ours").exits(0).warns("Stored 3 fixing commits");
    project.mutility("train --risk --corpus ours -o other.model").exits(0).prints("3 commits of shop");
    assert_eq!(project.read("other.model"), project.read("my.model"));
    project.mutility("eval --risk --corpus ours").refuses(2, "2 development projects", "--git");
}

#[test]
fn a_folder_without_a_history_or_without_fixes_is_refused() {
    let project = Project::sources();
    let commands = ["train --risk -o my.model", "eval --risk --git .", "corpus fixes --git ."];
    commands.iter().for_each(|it| project.mutility(it).refuses(2, "cannot read the history", "a git repository"));
    commit(&project);
    commands.iter().for_each(|it| project.mutility(it).refuses(2, "no fix was found", "changes a test"));
    project.mutility("eval --risk").refuses(2, "there are no mined fixes", "--corpus");
}
