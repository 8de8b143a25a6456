//! An incremental run equals a cold one. `MUTILITY_EDIT_SEED` gives other edits.

use std::fs;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use serde_json::Value;

use crate::common::{JUNIT, Project, mutants, test_names};
use crate::features::{FEATURES, Feature};
use crate::reused;

const STEPS: usize = 2;
const RUN: &str = "run --include Code --jobs 1 --format json";

fn write(project: &Project, feature: &Feature, second: bool) {
    for (path, text) in feature.form(second) {
        match text {
            Some(text) => project.write(path, text),
            None => _ = fs::remove_file(project.path(path)),
        }
    }
}

/// What became of each of a feature's mutants.
fn outcomes<'a>(result: &'a Value, feature: &Feature) -> Vec<(&'a str, &'a str, Vec<&'a str>)> {
    let own = mutants(result).iter().filter(|mutant| mutant["file"] == format!("src/{}/Code.java", feature.name));
    let text = |mutant: &'a Value, key: &str| mutant[key].as_str().unwrap();
    let mut all: Vec<_> =
        own.map(|it| (text(it, "id"), text(it, "status"), test_names(result, it, "covered_by"))).collect();
    all.sort();
    all
}

#[test]
fn after_random_edits_an_incremental_run_gives_the_bytes_of_a_cold_one() {
    let seed = std::env::var("MUTILITY_EDIT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let project = Project::empty();
    project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT));
    let mut forms: Vec<(&Feature, bool)> = FEATURES.iter().map(|feature| (feature, random.r#gen())).collect();
    forms.iter().for_each(|&(feature, second)| write(&project, feature, second));
    let mut before = project.mutility(RUN).exits(0).json();

    // Every feature changes once, and some change back. They are independent, so one edit hides no other.
    forms.shuffle(&mut random);
    for step in 0..STEPS {
        let mut edited = Vec::new();
        for (at, (feature, second)) in forms.iter_mut().enumerate() {
            if at % STEPS == step || at % STEPS < step && random.gen_bool(0.5) {
                *second = !*second;
                write(&project, feature, *second);
                edited.push(feature.name);
            }
        }
        let incremental = project.mutility(RUN).exits(0);
        let cold = project.mutility(&format!("{RUN} --no-store")).exits(0);
        assert_eq!(reused(&cold), 0);
        let (result, truth) = (incremental.json(), cold.json());
        let mut untouched = 0;
        for feature in &FEATURES {
            let (name, now) = (feature.name, outcomes(&truth, feature));
            assert_eq!(outcomes(&result, feature), now, "{name}, after edits to {edited:?}");
            let matters = feature.matters && edited.contains(&name);
            assert_eq!(now != outcomes(&before, feature), matters, "the edits to {name} do not test what they should");
            untouched += if matters { 0 } else { now.len() };
        }
        assert_eq!(incremental.out, cold.out);
        assert!(
            reused(&incremental) >= untouched,
            "{untouched} could be reused after {edited:?}:\n{}",
            incremental.err
        );
        before = result;
    }
}
