use std::sync::LazyLock;

use serde_json::{Value, json};

use super::*;

/// The columns that the toy model learns from.
const FIRST: usize = 3;
const SECOND: usize = 7;

fn row(first: f32, second: f32) -> Vec<f32> {
    let mut row = vec![0.0; features::names().len()];
    (row[FIRST], row[SECOND]) = (first, second);
    row
}

/// A model of made-up rows, in which the first column raises the label and the second lowers it.
pub(crate) fn toy_model() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(fit_toy_model);
    &MODEL
}

fn fit_toy_model() -> Model {
    let lesson = |_| {
        let mut examples = Examples::default();
        for (first, second) in (0..400).map(|index| ((index % 5) as f32, (index % 2) as f32)) {
            examples.values.extend(row(first, second));
            examples.labels.push(0.3 + 0.15 * first - 0.2 * second);
            examples.classes.push(0);
        }
        Ok((examples, Growth { trees: 60, depth: 2, learning_rate: 0.5, classes_per_leaf: 0 }))
    };
    let spreading = Spreading { expression: 1.0, statement: 0.5, branch: 0.25, method: 0.25 };
    let blend = Blend { fault: 0.5, dominator: 1.0, killable: 0.0 };
    let reference = Reference::of(vec![(0..100).map(|step| step as f32 / -10.0).collect()]).unwrap();
    let trained_on = vec![TrainedOn { library: "toy".to_owned(), faults: 1, classes: 1, mutants: 400 }];
    let policy = Policy { blend, spreading, survivor_spreading: spreading, returns: Returns::default() };
    Model::new(Predictor::fit(lesson).unwrap(), policy, reference, trained_on).expecting(Some(toy_table()))
}

/// The best fifth of the mutants gives three fifths of the completeness.
pub(crate) fn toy_table() -> Expectations {
    let rows = [(0.8, 0.2, 0.6, 0.3), (0.0, 1.0, 1.0, 0.7)].map(|(min_utility, share, completeness, faults)| {
        Expectation { min_utility, share, completeness, faults_revealed: Some(faults) }
    });
    Expectations { measured_on: Basis::Classes(9), rows: rows.into() }
}

fn score(model: &Model, row: &[f32]) -> f32 {
    model.predictor.scores(model.policy.blend, row).unwrap()[0]
}

fn toy_bytes() -> Vec<u8> {
    file::encode(toy_model(), features::names()).unwrap()
}

fn decode(bytes: &[u8]) -> Result<Model> {
    file::decode(bytes, features::names(), &"m.zst")
}

/// What is wrong with the toy model's file once its lines are edited.
fn error_after(edit: impl FnOnce(&mut Vec<Value>)) -> crate::Error {
    decode_after(edit).unwrap_err()
}

fn decode_after(edit: impl FnOnce(&mut Vec<Value>)) -> Result<Model> {
    let text = stamp::decompress(toy_bytes().as_slice()).unwrap();
    let mut lines = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    edit(&mut lines);
    let text: Vec<String> = lines.iter().map(Value::to_string).collect();
    decode(&stamp::compress(&text.join("\n")).unwrap())
}

/// The predictions come from walking the file's XGBoost JSON without the boosting library.
#[test]
fn the_sample_of_version_1_is_read() {
    let (model, row) = (Model::load(&crate::samples::path("model-1.jsonl.zst")).unwrap(), row(4.0, 1.0));
    assert_eq!(model.policy().blend, Blend { fault: 0.5, dominator: 1.0, killable: 0.0 });
    assert_eq!((model.trained_on()[0].mutants, model.reference().percentile(-1.5)), (400, 0.5));
    assert_eq!(model.expectations().unwrap().rows[0].completeness, 0.6);
    assert_eq!((model.predictor.risk(), model.policy().returns), (None, Returns::default()));
    for (target, expected) in Target::ALL.into_iter().zip([0.582693, 0.557157, 0.531614, 0.506065]) {
        let predicted = model.predictor.predict(target, [&row[..]].into_iter()).unwrap()[0].exp();
        assert!((predicted - expected).abs() < 1e-5, "{target:?}: {predicted}");
    }
}

#[test]
fn a_file_without_a_table_of_expectations_loads() {
    let model = decode_after(|lines| drop(lines[0].as_object_mut().unwrap().remove("expectations").unwrap())).unwrap();
    assert_eq!((model.expectations(), model.policy()), (None, toy_model().policy()));
}

#[test]
fn the_trees_learn_soft_labels() {
    let model = toy_model();
    let rows = [row(0.0, 1.0), row(2.0, 0.0), row(4.0, 0.0)];
    let predicted = model.predictor.predict(Target::Fault, rows.iter().map(Vec::as_slice)).unwrap();
    for (prediction, label) in predicted.into_iter().zip([0.1, 0.6, 0.9]) {
        assert!((prediction.exp() - label).abs() < 0.05, "{} for {label}", prediction.exp());
    }
}

#[test]
fn refining_keeps_what_was_learned_and_adds_a_feature_that_the_trees_did_not_test() {
    const THIRD: usize = 1;
    let marked = |first, third| {
        let mut row = row(first, 0.0);
        row[THIRD] = third;
        row
    };
    let mut examples = Examples::default();
    (0..400).for_each(|index| examples.push(&marked(2.0, (index % 2) as f32), [0.6, 0.1][index % 2], 0));
    let growth = Growth { trees: 60, depth: 2, learning_rate: 0.5, classes_per_leaf: 0 };
    let refined = toy_model().predictor.clone().refined(Target::Dominator, examples, growth).unwrap();
    let rows = [marked(0.0, 0.0), marked(4.0, 0.0), marked(2.0, 1.0)];
    let predict = |predictor: &Predictor, target| predictor.predict(target, rows.iter().map(Vec::as_slice)).unwrap();
    for (prediction, label) in predict(&refined, Target::Dominator).into_iter().zip([0.3, 0.9, 0.1]) {
        assert!((prediction.exp() - label).abs() < 0.06, "{} for {label}", prediction.exp());
    }
    assert_eq!(predict(&refined, Target::Fault), predict(&toy_model().predictor, Target::Fault));
}

#[test]
fn within_classes_trees_learn_the_order_in_a_class_and_not_what_tells_classes_apart() {
    // The first column only says which class it is, and the better tested one has the higher labels.
    let gains = |prepare: fn(Examples) -> Examples| {
        let mut examples = Examples::default();
        for (class, second) in (0..2000).map(|index| (index % 2, (index / 2 % 2) as f32)) {
            examples.push(&row(class as f32, second), 0.1 + 0.6 * class as f32 + 0.2 * second, class);
        }
        let growth = Growth { trees: 60, depth: 2, learning_rate: 0.5, classes_per_leaf: 0 };
        let trees = Ensemble::fit(prepare(examples), features::names().len(), growth).unwrap();
        let rows = [row(0.0, 0.0), row(1.0, 0.0), row(0.0, 1.0)];
        let margins = trees.margins(rows.iter().map(Vec::as_slice)).unwrap();
        [margins[1] - margins[0], margins[2] - margins[0]]
    };
    let (plain, within) = (gains(|examples| examples), gains(Examples::within_classes));
    assert!(plain[0] > 2.5 && within[0].abs() < 0.5 && within[1] > 1.0, "{plain:?} {within:?}");
}

#[test]
fn every_class_is_held_out_once_and_never_learned_from_then() {
    for classes in [0, 1, 10, 23] {
        let folds = class_folds(classes);
        let mut held_out: Vec<usize> = folds.iter().flat_map(|(held_out, _)| held_out.clone()).collect();
        held_out.sort_unstable();
        assert_eq!((held_out, folds.len()), (Vec::from_iter(0..classes), classes.min(10)));
        assert!(
            folds
                .iter()
                .all(|(out, rest)| out.len() + rest.len() == classes && !out.iter().any(|it| rest.contains(it)))
        );
    }
}

#[test]
fn a_saved_model_loads_with_the_same_predictions_and_training_repeats_exactly() {
    let (model, folder) = (&fit_toy_model(), tempfile::tempdir().unwrap());
    let path = folder.path().join("model");
    model.save(&path).unwrap();
    let loaded = Model::load(&path).unwrap();
    assert_eq!(score(&loaded, &row(3.0, 1.0)), score(model, &row(3.0, 1.0)));
    assert_eq!((loaded.policy(), loaded.trained_on()), (model.policy(), model.trained_on()));
    assert_eq!((loaded.reference(), loaded.expectations()), (model.reference(), Some(&toy_table())));
    assert_eq!(fs::read(&path).unwrap(), toy_bytes());
}

#[test]
fn features_are_found_by_name_and_only_those_that_the_trees_test_are_needed() {
    let names = ["new".to_owned(), features::names()[SECOND].clone(), features::names()[FIRST].clone()];
    let moved = file::decode(toy_bytes().as_slice(), &names, &"m.zst").unwrap();
    let predict = |model: &Model, row: &[f32]| model.predictor.predict(Target::Fault, [row].into_iter()).unwrap();
    assert_eq!(predict(&moved, &[9.0, 1.0, 4.0]), predict(toy_model(), &row(4.0, 1.0)));
}

#[test]
fn a_feature_that_this_build_lacks_is_named() {
    let error = error_after(|lines| lines[0]["features"][1][0] = json!("PhaseOfMoon"));
    assert_eq!(error.cause(), "m.zst needs the feature `PhaseOfMoon`, which this mutility does not compute");
    assert!(error.remedy().starts_with("Upgrade mutility"));
}

#[test]
fn a_newer_format_is_named_whatever_else_its_header_holds() {
    let error = error_after(|lines| lines[0] = json!({"format": "mutility-model", "version": 3}));
    assert_eq!(error.cause(), "m.zst has format version 3, and this mutility reads up to 2");
}

#[test]
fn a_file_that_is_cut_altered_or_something_else_is_called_damaged() {
    let bytes = toy_bytes();
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 0x10], &bytes[at + 1..]].concat();
    let files = [Vec::new(), b"{}".to_vec(), bytes[..bytes.len() - 1].to_vec(), flipped(bytes.len() / 2)];
    let tree = "/learner/gradient_booster/model/trees/0";
    let edited = [
        error_after(|lines| lines.truncate(3)),
        error_after(|lines| lines[0]["format"] = json!("other")),
        error_after(|lines| lines[0]["reference"] = json!([2.0, 1.0])),
        error_after(|lines| lines[0]["policy"]["spreading"]["method"] = json!(-1.0)),
        error_after(|lines| lines[0]["expectations"]["rows"] = json!([])),
        error_after(|lines| lines[0]["expectations"]["rows"][0]["share"] = json!(0.0)),
        error_after(|lines| lines[0]["features"][0] = json!([])),
        error_after(|lines| lines[1].pointer_mut(tree).unwrap()["left_children"] = json!([7])),
    ];
    for error in files.iter().map(|file| decode(file).unwrap_err()).chain(edited) {
        assert!(error.cause().starts_with("m.zst is damaged"), "{error}");
        assert_eq!(error.kind(), crate::ErrorKind::Input);
    }
}

#[test]
fn reasons_say_what_raised_and_what_lowered_the_score() {
    let reasons = toy_model().reasons(&row(4.0, 1.0)).unwrap();
    let told: Vec<_> = reasons.iter().map(|reason| (reason.description.clone(), reason.factor > 1.0)).collect();
    assert_eq!(
        told,
        [(features::describe(FIRST, &row(4.0, 1.0)), true), (features::describe(SECOND, &row(4.0, 1.0)), false)]
    );
}

#[test]
fn the_reasons_account_for_the_whole_difference_between_two_scores() {
    let model = toy_model();
    let explained = |row: &[f32]| model.reasons(row).unwrap().iter().map(|reason| reason.factor.ln()).sum::<f32>();
    let (good, bad) = (row(4.0, 0.0), row(0.0, 1.0));
    let gap = score(model, &good) - score(model, &bad);
    assert!(gap > 1.0 && (explained(&good) - explained(&bad) - gap).abs() < 1e-3);
}

#[test]
fn a_small_library_weighs_as_much_in_the_reference_as_a_large_one() {
    let (small, large) = (vec![0.0, 1.0], (0..10_000).map(|step| 2.0 + step as f32).collect());
    let percentile = Reference::of(vec![small, large]).unwrap().percentile(1.5);
    assert!((percentile - 0.5).abs() < 0.002, "{percentile}");
}

/// The values come from walking the file's XGBoost JSON without the boosting library. Retraining changes them.
#[test]
fn the_built_in_model_gives_its_golden_predictions() {
    let model = Model::embedded().unwrap();
    let value = |name: &String, modulus: u32| (name.bytes().map(u32::from).sum::<u32>() % modulus) as f32;
    let rows = [2, 7].map(|modulus| features::names().iter().map(|name| value(name, modulus)).collect::<Vec<_>>());
    let golden = [[0.048184, 0.048124], [0.308523, 0.198081], [0.740999, 0.256175], [0.122952, 0.151482]];
    for (target, expected) in Target::ALL.into_iter().zip(golden) {
        let predicted = model.predictor.predict(target, rows.iter().map(Vec::as_slice)).unwrap();
        let predicted = [predicted[0].exp(), predicted[1].exp()];
        assert!((0..2).all(|row| (predicted[row] - expected[row]).abs() < 1e-5), "{target:?}: {predicted:?}");
    }
}

/// Rows of two columns, in which the odds are 1 to 4 and four times as high if the first is 1.
fn odds_by_first_column(true_is_rare: bool) -> (ndarray::Array2<f32>, Vec<bool>) {
    let rows = ndarray::Array2::from_shape_fn((2000, 2), |(row, column)| [row % 2, row / 1000][column] as f32);
    let label = |row: usize| if row.is_multiple_of(2) { row.is_multiple_of(10) } else { row % 4 == 1 };
    (rows, (0..2000).map(|row| label(row) == true_is_rare).collect())
}

#[test]
fn a_regression_finds_the_odds_ratio_whichever_label_is_rare() {
    for (true_is_rare, expected) in [(true, 4.0), (false, 0.25)] {
        let (rows, labels) = odds_by_first_column(true_is_rare);
        let Linear { weights, .. } = Linear::fit(rows.view(), &labels, 0.01, None).unwrap();
        assert!((weights[0].exp() / expected - 1.0).abs() < 0.01 && weights[1].abs() < 0.01, "{weights}");
    }
}

#[test]
fn a_strong_ridge_keeps_the_proportions_of_a_prior() {
    let (rows, labels) = odds_by_first_column(true);
    let prior = Linear { level: 0.0, weights: vec![1.0, 0.5].into(), means: vec![0.0; 2].into() };
    let Linear { weights, .. } = Linear::fit(rows.view(), &labels, 1e4, Some(&prior)).unwrap();
    assert!(weights[0] > 0.5 && (weights[1] / weights[0] - 0.5).abs() < 0.05, "{weights}");
}

#[test]
fn the_sample_of_version_2_is_read() {
    let model = Model::load(&crate::samples::path("model-2.jsonl.zst")).unwrap();
    assert_eq!(model.policy().returns, Returns { value: 0.5, place: -0.25, size: -0.5 });
    let structure = features::Structure { nodes: 19, ..Default::default() };
    let risks = [None, Some(Default::default())].map(|events| model.predictor.log_risk(&Profile { structure, events }));
    assert_eq!(risks, [0.5, 1.25]);
}

#[test]
fn a_risk_model_with_an_unknown_feature_or_an_impossible_weight_is_refused() {
    let with = |name: &str, weight: f64| {
        let linear = json!({"level": 0, "features": {name: {"weight": weight, "mean": 0}}});
        error_after(|lines| lines[0]["risk"] = json!({"with_history": linear, "without_history": linear}))
    };
    assert!(with("Moon", 1.0).cause().contains("needs the feature `Moon`"));
    assert!(with("Nodes", 1e30).cause().contains("impossible numbers"));
}
