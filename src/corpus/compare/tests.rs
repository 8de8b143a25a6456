//! The comparison's figures, against values worked out on paper.

use super::measure::{declarations, mutants_of};
use super::outcome::Outcome;
use super::*;
use crate::execute::{NotRun, Status};
use crate::java::{SourceFile, TypeIndex};
use crate::mutate::MutantId;

fn method(mutants: &[(u8, Status, bool)]) -> MethodOutcome {
    let outcome = |&(sets, status, reveals)| Outcome { id: MutantId(0), sets, status, reveals };
    MethodOutcome { method: "a.B#m()".to_owned(), mutants: mutants.iter().map(outcome).collect() }
}

#[test]
fn scores_are_means_over_methods_and_rates_count_the_mutants_that_were_tried() {
    let first = method(&[
        (0b11, Status::Killed, false),
        (0b10, Status::Killed, true),
        (0b11, Status::Survived, false),
        (0b10, Status::Timeout, false),
        (0b10, Status::Invalid, false),
        (0b10, Status::NotRun(NotRun::Unselected), false),
    ]);
    let second =
        method(&[(0b10, Status::NoCoverage, false), (0b10, Status::Survived, false), (0b10, Status::Survived, false)]);
    let methods = [&first, &second];
    let narrow = Figures { made: 1.0, valid: 1.0, score: 0.75, faults_revealed: 0.0, revealing_per_100: 0.0 };
    assert_eq!(Figures::of(&methods, 0), narrow);
    let wide = Figures { made: 4.5, valid: 0.875, score: 0.375, faults_revealed: 0.5, revealing_per_100: 12.5 };
    assert_eq!(Figures::of(&methods, 1), wide);
    assert_eq!((overlap(&methods, 0, 1), overlap(&methods, 1, 0)), (1.0, 2.0 / 9.0));
}

#[test]
fn a_mutant_of_several_sets_is_executed_once() {
    let source =
        SourceFile::from_text("A.java", "class A { boolean f(int a) { return a >= 7; } int g() { return 1; } }");
    let index = TypeIndex::new(declarations(&source).into_iter().collect());
    let mutants = mutants_of("A#f(int)", &source, &index).unwrap();
    let sets =
        |text: &str| -> Vec<u8> { mutants.iter().filter(|it| *it.0.replacement == *text).map(|it| it.1).collect() };
    assert_eq!(sets("a > 7"), [0b11_1111]);
    assert_eq!(sets("!(a >= 7)"), [0b01_1100]);
    assert!(mutants.iter().all(|(mutant, _)| *mutant.method == *"A#f(int)"));
}
