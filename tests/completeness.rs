//! What `rank` expects of a selection, and `--completeness`.

mod common;

use common::{Project, selected};

const RANK: &str = "rank examples/checkout";

#[test]
fn a_completeness_picks_a_threshold_that_is_expected_to_reach_it() {
    let project = Project::example();
    let aimed = project.json(&format!("{RANK} --completeness 80%"));
    let (summary, expected) = (&aimed["summary"], &aimed["summary"]["expected"]);
    assert!((0.8..0.85).contains(&expected["completeness"].as_f64().unwrap()), "{summary:#}");
    let [selected_count, mutants] = ["selected", "mutants"].map(|name| summary[name].as_f64().unwrap());
    assert_eq!(expected["mutants"].as_f64().unwrap(), selected_count);
    assert!((expected["share"].as_f64().unwrap() - selected_count / mutants).abs() < 0.01, "{summary:#}");
    assert!((0.2..0.7).contains(&(selected_count / mutants)), "{summary:#}");
    let by_threshold = project.json(&format!("{RANK} --min-utility {}", expected["min_utility"]));
    assert_eq!((selected(&by_threshold), &by_threshold["summary"]), (selected(&aimed), summary));

    let capped = project.json(&format!("{RANK} --completeness 80% --budget 5"));
    assert_eq!(selected(&capped), selected(&aimed)[..5]);
    assert!((0.05..0.5).contains(&capped["summary"]["expected"]["completeness"].as_f64().unwrap()), "{capped:#}");
    let all = project.json(&format!("{RANK} --completeness 100%"));
    assert_eq!(all["summary"]["selected"], summary["mutants"]);

    let text = project.mutility(&format!("{RANK} --completeness 80%")).exits(0);
    text.prints("about 80% test completeness").prints("as simulated on");
    project.mutility(RANK).exits(0).prints("test completeness from killing the best tenth");
    project.mutility(&format!("{RANK} --completeness 0.8")).refuses(2, "is not a percentage", "80%");
}

#[test]
fn a_model_without_a_table_ranks_but_promises_nothing() {
    let project = Project::sources();
    let text =
        String::from_utf8(zstd::decode_all(&include_bytes!("../models/utility.jsonl.zst")[..]).unwrap()).unwrap();
    let (header, trees) = text.split_once('\n').unwrap();
    let mut header: serde_json::Value = serde_json::from_str(header).unwrap();
    header.as_object_mut().unwrap().remove("expectations").unwrap();
    project.write("old.model", zstd::encode_all(format!("{header}\n{trees}").as_bytes(), 1).unwrap());

    let (old, built_in) = (project.json("rank src --model old.model --budget 3"), project.json("rank src --budget 3"));
    assert_eq!((old["summary"].get("expected"), &old["mutants"]), (None, &built_in["mutants"]));
    project.mutility("rank src --model old.model --completeness 80%").refuses(2, "does not say what", "--budget");
}
