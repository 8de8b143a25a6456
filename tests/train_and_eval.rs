//! `mutility train` and `mutility eval`, on a few small releases of the real corpus.

mod common;

use std::fs;
use std::path::Path;

use common::{Project, mutants};
use serde_json::Value;

const DEVELOPMENT: [&str; 2] = ["commons-csv-1.7", "commons-text-1.6"];
const HOLD_OUT: &str = "commons-cli-1.4";

fn with_releases(releases: &[&str]) -> Project {
    let project = Project::sources();
    for file in releases.iter().map(|release| format!("corpus/{release}.json.zst")) {
        project.write(&file, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(&file)).unwrap());
    }
    project
}

fn names(libraries: &Value) -> Vec<&str> {
    libraries.as_array().unwrap().iter().map(|library| library["library"].as_str().unwrap()).collect()
}

#[test]
fn train_writes_a_model_that_ranks_and_owes_nothing_to_the_hold_out_or_the_thread_count() {
    let project = with_releases(&[DEVELOPMENT[0], DEVELOPMENT[1], HOLD_OUT]);
    let result = project.json("train --output my.model");
    assert_eq!(names(&result["trained_on"]), ["commons-csv", "commons-text"]);

    let other = with_releases(&DEVELOPMENT);
    assert!(other.command("train -o my.model").env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert_eq!(project.read("my.model"), other.read("my.model"));

    let (own, built_in) = (project.json("rank src --model my.model"), project.json("rank src"));
    assert_eq!(mutants(&own).len(), mutants(&built_in).len());
    assert_ne!(mutants(&own), mutants(&built_in));
    assert_eq!(own["summary"]["expected"]["measured_on"], result["expectations"]["measured_on"]);
    assert!(own["summary"]["expected"]["faults_revealed"].is_number());
}

#[test]
fn one_command_fits_both_models() {
    let localized = ["localization/commons-csv-1.7-1", "localization/commons-text-1.6-1"];
    let project = with_releases(&[DEVELOPMENT, localized].concat());
    project.mutility("train --all -o models").refuses(2, "cannot write the models", "a folder that exists");
    project.mutility("train --all -o .").exits(0).prints("Trained on 2 faults").prints("Powers chosen");
    project.mutility("rank src --model utility.jsonl.zst").exits(0);
    project.mutility("train --localize -o alone").exits(0);
    assert_eq!(project.read("localize.json.zst"), project.read("alone"));
}

#[test]
fn a_teams_own_faults_refine_the_built_in_model_whichever_side_their_library_is_on() {
    let project = with_releases(&[DEVELOPMENT[0], HOLD_OUT]);
    let result = project.json("train --refine --corpus corpus -o my.model");
    assert_eq!(names(&result["refined_on"]), ["commons-cli", "commons-csv"]);
    assert!(names(&result["trained_on"]).contains(&"commons-math3"));
    let validation = &result["cross_validation"];
    assert!(
        validation["faults_revealed"]["gain"].is_object() && validation["verdict"] == "too_few_classes",
        "{result:#}"
    );
    assert_ne!(mutants(&project.json("rank src --model my.model")), mutants(&project.json("rank src")));
}

#[test]
fn eval_scores_the_hold_out_only_when_asked() {
    let project = with_releases(&[DEVELOPMENT[0], DEVELOPMENT[1], HOLD_OUT]);
    let result = project.json("eval");
    assert_eq!(names(&result["development"]["libraries"]), ["commons-csv", "commons-text"]);
    assert_eq!((result.get("hold_out"), &result["unmatched_mutants"]), (None, &0.into()));
    let text = project.mutility("eval --hold-out").exits(0).prints("gain over random, spread").out;
    let (development, hold_out) = text.split_once("Hold-out libraries").unwrap();
    assert!(hold_out.contains("commons-cli") && !development.contains("commons-cli"), "{text}");
    assert!(["FaRM", "--completeness 80%", "Tests removed"].iter().all(|part| hold_out.contains(part)), "{text}");
}

#[test]
fn completeness_is_observed_on_the_whole_matrix_of_a_library_that_has_one() {
    let releases = ["commons-csv-1.8", DEVELOPMENT[1]];
    let observed = |files: &[&str]| {
        let result = with_releases(files).json("eval");
        assert_eq!(result["unmatched_mutants"], 0);
        ["classes", "libraries"].map(|unit| result["development"]["completeness"][unit]["cuts"][2]["observed"].clone())
    };
    let (without, with) = (observed(&releases), observed(&[releases[0], releases[1], "whole/commons-csv-1.8"]));
    assert!(with[0] == without[0] && with[1] != without[1], "{with:?}, {without:?}");
}

#[test]
fn a_corpus_that_is_missing_or_too_small_and_a_missing_output_folder_are_refused() {
    let project = with_releases(&[DEVELOPMENT[0]]);
    project.mutility("eval --corpus nowhere").refuses(2, "there is no corpus in nowhere", "--corpus");
    project.mutility("eval").refuses(2, "2 development libraries", "Mine more libraries");
    project.mutility("train -o nowhere/my.model").refuses(2, "cannot write the model", "a folder that exists");
}
