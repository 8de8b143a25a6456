//! `mutility show`.

mod common;

use std::process::Command;

use common::{Ended, GAUGE, Project, SOURCE, id, mutant, mutants, saved_forms, spliced};

#[test]
fn it_gives_the_diff_and_the_reasons_for_a_prefix_of_an_id() {
    let project = Project::sources();
    let ranking = project.json("rank");
    let id = id(mutant(&ranking, "age > 18"));
    let ended = project.mutility(&format!("show {}", id[..7].to_uppercase())).exits(0);
    let ended = ended.prints(&format!("{id}  {SOURCE}:10:41  Gauge#isAdult")).prints("no stored run");
    let ended = ended.prints("10 -     return /* Volljährigkeit */ age >= 18;").prints("+     return /* Voll");
    assert!(ended.out.contains("Raised by") || ended.out.contains("Lowered by"), "{}", ended.out);
}

#[test]
fn it_gives_the_last_verdict_until_the_file_changes() {
    let project = Project::tested();
    let ranking = project.json("rank");
    let id = id(mutant(&ranking, "age > 18"));
    project.mutility(&format!("run --mutant {id}")).exits(0);
    let show = || project.mutility(&format!("show {id}")).exits(0);
    show().prints("survived").prints("Covered by  demo.GaugeTest#tellsAges");
    project.write(SOURCE, GAUGE.replace("a + b", "b + a"));
    assert!(!show().prints("the file has changed").out.contains("survived"));
}

#[test]
fn git_applies_the_patch_to_files_however_they_are_saved() {
    for (name, stored, encode) in saved_forms() {
        let (project, file) = (Project::empty(), "in a repository/src/Größe 1.java");
        let git = |words: &[&str], folder| {
            let mut git = Command::new("git");
            git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
            Ended::from(git.args(words).current_dir(project.path(folder)).output().unwrap()).exits(0)
        };
        let mutility = |words: &str| {
            Ended::from(project.command(words).current_dir(project.path("in a repository")).output().unwrap()).exits(0)
        };
        git(&["init", "--quiet"], "");
        project.write(file, &stored);
        let ranking = mutility("rank --format json").json();
        let by_place = |key: &'static str| move |mutant: &&serde_json::Value| mutant[key].as_u64();
        let all = mutants(&ranking).iter();
        let longest = all.clone().max_by_key(|mutant| mutant["original"].as_str().map(str::len));
        for mutant in [all.clone().min_by_key(by_place("start")), all.max_by_key(by_place("end")), longest] {
            let mutant = mutant.unwrap();
            project.write(file, &stored);
            project.write("mutant.patch", mutility(&format!("show {} --patch", id(mutant))).bytes);
            git(&["apply", "../mutant.patch"], "in a repository");
            assert_eq!(project.read(file), spliced(&stored, mutant, encode), "{name}");
        }
    }
}

#[test]
fn an_unknown_malformed_or_ambiguous_id_is_refused() {
    let project = Project::sources();
    for command in ["show", "run --mutant"] {
        project.mutility(&format!("{command} 0123456789abcdef")).refuses(2, "no mutant has the id", "mutility rank");
        project.mutility(&format!("{command} nonsense")).refuses(2, "`nonsense` is not a mutant id", "hex digits");
    }
    let ranking = project.json("rank");
    let mut digits: Vec<_> = mutants(&ranking).iter().map(|mutant| &id(mutant)[..1]).collect();
    digits.sort_unstable();
    let shared = digits.windows(2).find(|pair| pair[0] == pair[1]).unwrap()[0];
    project.mutility(&format!("show {shared}")).refuses(2, "ids start with", "more digits");
}

#[test]
fn it_says_why_a_survivor_is_held_back() {
    let project = Project::empty();
    project.write("A.java", "class A { int n; public int hashCode() { return 31 * n; } }");
    let ranking = project.json("rank");
    let shown = project.mutility(&format!("show {}", id(mutant(&ranking, "32")))).exits(0);
    shown.prints("to the end, as any hash code will do");
}
