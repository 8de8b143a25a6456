//! A run knows the types in the project's jars, and so has mutants that `rank` lacks.

mod common;

use std::collections::BTreeMap;
use std::process::Command;

use common::{Ended, JUNIT, Project, commit, mutant, mutants};
use serde_json::Value;

const LIBRARY: &str = "package lib;
public class Parcel<T> {
    public enum Speed { SLOW, FAST }
    private int grams;
    public static <T> Parcel<T> of(T content) { return new Parcel<>(); }
    public Parcel<T> plus(int more) { grams += more; return this; }
    public Parcel<T> at(Speed speed) { return plus(speed.ordinal() * 100); }
    public int grams() { return grams; }
}";
const POST: &str = "package demo;
import lib.*;
class Post {
    static Parcel<String> pack(String text) { return Parcel.of(text).plus(7).at(Parcel.Speed.FAST); }
    static int extra(Parcel<?> parcel) { return parcel.at(Parcel.Speed.SLOW).grams() - 7; }
}";
const SLOWER: &str = "Parcel.Speed.SLOW";
const FASTER: &str = "Parcel.Speed.FAST";
const TEST: &str = "test/demo/PostTest.java";
const OPERATORS: &str = "--jobs 1 --operators math,chain-step,enum-constant";

fn test(check: &str) -> String {
    format!("package demo; public class PostTest {{ @org.junit.Test public void packs() {{ assert {check}; }} }}")
}

fn project() -> Project {
    let (project, library) = (Project::empty(), Project::empty());
    library.write("Parcel.java", LIBRARY);
    let tool = |name, words: &str| Command::new(name).args(words.split(' ')).current_dir(library.path("")).output();
    Ended::from(tool("javac", "-d . Parcel.java").unwrap()).exits(0);
    Ended::from(tool("jar", "cf parcel.jar lib").unwrap()).exits(0);
    project.write("parcel.jar", library.read("parcel.jar"));
    project.write("src/demo/Post.java", POST);
    project.write(TEST, test("Post.pack(\"\").grams() == 107"));
    project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = 'parcel.jar:{}'\n", *JUNIT));
    project.write(".gitignore", ".mutility\n");
    project
}

fn by_replacement<'r>(result: &'r Value, field: &str) -> BTreeMap<&'r str, &'r str> {
    mutants(result).iter().map(|it| (it["replacement"].as_str().unwrap(), it[field].as_str().unwrap_or(""))).collect()
}

#[test]
fn a_run_adds_the_mutants_that_need_a_jar_and_the_other_commands_know_them() {
    let project = project();
    let (ranked, run) = (project.json(&format!("rank {OPERATORS}")), project.json(&format!("run {OPERATORS}")));
    let (known, mut added) = (by_replacement(&ranked, "id"), by_replacement(&run, "status"));
    assert!(!known.is_empty() && known.iter().all(|(text, id)| mutant(&run, text)["id"] == *id), "{known:?}");
    added.retain(|text, _| !known.contains_key(text));
    assert_eq!(added, [(SLOWER, "killed"), (FASTER, "no_coverage")].into());

    let id = mutant(&run, FASTER)["id"].as_str().unwrap();
    project.mutility(&format!("show {id} {OPERATORS}")).exits(0).prints(FASTER);
    project.mutility(&format!("show 0123456789 {OPERATORS}")).refuses(2, "no mutant has the id", "types from a jar");
    project.write(TEST, test("Post.extra(Post.pack(\"\")) == 100"));
    let recheck = project.json(&format!("run --mutant {id} {OPERATORS}"));
    assert_eq!(mutant(&recheck, FASTER)["status"], "killed");
}

#[test]
fn a_diff_compares_them_with_those_of_its_base() {
    let project = project();
    commit(&project);
    let gate = format!("run --diff HEAD --max-survivors 0 --format json {OPERATORS}");
    project.write("src/demo/Post.java", POST.replace("extra", "surplus"));
    let renamed = project.mutility(&gate).exits(0).json();
    assert_eq!(mutant(&renamed, FASTER)["since"], "as_before");

    project.write(TEST, test("Post.pack(\"\").grams() % 100 == 7"));
    let weakened = project.mutility(&gate).exits(1).json();
    assert_eq!(mutant(&weakened, SLOWER)["since"], "lost");
}

#[test]
fn a_gate_sees_them_even_if_there_are_no_others() {
    let project = project();
    commit(&project);
    let gate = "run --jobs 1 --operators enum-constant --max-survivors 0";
    project.mutility(gate).exits(1).warns("1 mutant went undetected");
    project.write("src/demo/Post.java", POST.replace("Speed.SLOW", "Speed.FAST"));
    project.mutility(&format!("{gate} --diff HEAD")).exits(1);
}

#[test]
fn a_recheck_of_another_mutant_does_not_let_them_be_pruned() {
    let project = project();
    let run = project.json("run --jobs 1");
    project.mutility("accept").exits(0);
    project.write("src/demo/Post.java", format!("{POST} // changed"));
    let id = mutant(&run, "Parcel.of(text)")["id"].as_str().unwrap();
    project.mutility(&format!("run --jobs 1 --mutant {id}")).exits(0);
    project.mutility("accept --prune").exits(0).warns("Removed 0 mutants");
}

#[test]
fn a_shard_whose_time_is_spent_before_its_build_ends_is_merged_with_those_that_have_them() {
    let project = project();
    project.write(".mutility/1.json", "");
    for (shard, budget) in [(1, "1ms"), (2, "10m")] {
        let words = format!("run {OPERATORS} --shard {shard}/2 --budget {budget} --format json=.mutility/{shard}.json");
        project.mutility(&words).exits(0);
    }
    let (merged, whole) =
        (project.json("merge .mutility/1.json .mutility/2.json"), project.json(&format!("run {OPERATORS}")));
    assert_eq!(by_replacement(&merged, "id"), by_replacement(&whole, "id"));
    for (at, (merged, whole)) in mutants(&merged).iter().zip(mutants(&whole)).enumerate() {
        let expected = if at % 2 == 0 { "out_of_time" } else { whole["status"].as_str().unwrap() };
        assert_eq!(merged.get("reason").unwrap_or(&merged["status"]), expected);
    }
}
