use super::*;
use crate::features;
use crate::model::tests::toy_model;

/// A class of `size` mutants whose predicted chances fall from 0.95 to 0.45.
fn class(size: usize, detected: impl Fn(usize) -> bool) -> (Vec<f32>, Vec<bool>) {
    (0..size).map(|mutant| (0.95 - 0.5 * mutant as f32 / size as f32, detected(mutant))).unzip()
}

/// Its tests detect the likeliest seven tenths.
fn usual() -> (Vec<f32>, Vec<bool>) {
    class(100, |mutant| mutant < 70)
}

fn compared(classes: &[(Vec<f32>, Vec<bool>)]) -> Vec<Comparison> {
    compare(&classes.iter().map(|(chances, detected)| (&chances[..], &detected[..])).collect::<Vec<_>>())
}

fn flags(classes: &[(Vec<f32>, Vec<bool>)]) -> Vec<Vec<Flag>> {
    compared(classes).into_iter().map(|class| class.flags).collect()
}

#[test]
fn a_class_with_the_usual_score_is_flagged_if_it_detects_the_wrong_mutants() {
    let classes = [usual(), usual(), usual(), class(100, |mutant| mutant >= 30)];
    assert_eq!(flags(&classes), [vec![], vec![], vec![], vec![Flag::LowAuc]]);
}

#[test]
fn a_class_without_an_auc_is_flagged_if_it_detects_nothing_and_not_if_it_detects_all() {
    let found = compared(&[class(100, |_| false), class(100, |_| true), usual(), usual(), usual()]);
    assert_eq!((found[0].auc, &found[0].flags[..]), (None, &[Flag::Shortfall][..]));
    assert_eq!((found[1].auc, &found[1].flags[..]), (None, &[][..]));
    assert!((found[0].expected() - 70.0).abs() < 1.0, "{}", found[0].expected());
}

#[test]
fn the_standard_is_the_projects_own() {
    let weak = || class(100, |mutant| mutant < 20);
    assert_eq!(flags(&[weak(), weak(), weak()]), [[]; 3]);
    assert_eq!(flags(&[weak(), usual(), usual()]), [vec![Flag::Shortfall], vec![], vec![]]);
}

#[test]
fn too_few_mutants_or_classes_prove_nothing() {
    let untested = |size| class(size, |_| false);
    for classes in [vec![untested(9), usual(), usual(), usual()], vec![untested(100), usual(), untested(9)]] {
        let first = &compared(&classes)[0];
        assert!(!first.compared && first.flags.is_empty());
    }
    // One undetected mutant gives an AUC of 0 by luck.
    assert_eq!(flags(&[class(10, |mutant| mutant > 0), usual(), class(100, |mutant| mutant % 2 == 0)])[0], []);
    assert!(compared(&[]).is_empty());
}

#[test]
fn a_class_is_predicted_from_the_others_only() {
    // The first column tells the verdicts: one way in the first class, and the other way in the second.
    let width = features::names().len();
    let table: Vec<f32> = (0..400 * width).map(|cell| f32::from(cell % (2 * width) == 0)).collect();
    let evidence = |parity| Evidence { features: &table, detected: (0..400).map(|row| row % 2 == parity).collect() };
    let classes = [evidence(0), evidence(1)];
    for (chances, class) in chances(toy_model().predictor(), &classes).unwrap().iter().zip(&classes) {
        assert_eq!(compare(&[(chances, &class.detected)])[0].auc, Some(0.0));
    }
}
