use super::wilcoxon::p_value;
use super::*;
use crate::corpus::Defect;
use crate::localize::Kill;
use crate::localize::tests::{evidence, mutate, tally};

/// Four methods that coverage cannot tell apart. A mutant of `repaired` makes the failing tests pass.
fn fault(library: &str, split: Split, repaired: usize, faulty: usize) -> Solved {
    let mut evidence = evidence(&[0, 1, 2, 3].map(|method| (method, tally(2, 4))));
    (0..4).for_each(|at| mutate(&mut evidence, at, &[(if at == repaired { 0 } else { 5 }, Kill::PassFail)]));
    let defects = vec![Defect { statements: vec![faulty], omission: false }];
    Solved {
        library: library.to_owned(),
        split,
        evidence,
        methods: vec![faulty],
        defects,
        reached_mutants: 4,
        cost: None,
        replay: None,
    }
}

#[test]
fn wilcoxon_gives_the_exact_chances() {
    assert_eq!(p_value([1.0, 2.0, 3.0, 4.0, 5.0, 0.0]), 2.0 / 32.0);
    // Five of the 64 ways to sign six ranks have a sum of at most 3 on one side.
    assert_eq!(p_value([1.0, 2.0, -3.0, 4.0, 5.0, 6.0]), 2.0 * 5.0 / 64.0);
    // With all ranks tied it is the sign test.
    assert_eq!(p_value([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0]), 2.0 * 9.0 / 256.0);
    assert_eq!([p_value([]), p_value([2.0, -2.0])], [1.0, 1.0]);
}

#[test]
fn ties_omissions_and_unreached_defects_are_ranked_by_both_rules() {
    let mut solved = fault("a", Split::Development, 0, 0);
    solved.evidence.statements.push(solved.evidence.statements[3].clone());
    solved.evidence.statements[4].reach = tally(0, 1);
    let defect = |statements: &[usize]| Defect { statements: statements.to_vec(), omission: statements.len() > 1 };
    solved.defects = vec![defect(&[4]), defect(&[1]), defect(&[3, 0])];
    let standings = Standings::new(&solved, Level::Statement, [0.9, 0.1 + 0.2, 0.3, 0.0]);
    assert_eq!(standings.worst, [1.0, 3.0, 100.0]);
    assert_eq!(standings.scenarios(), [1.0, 2.5, 52.5]);
}

#[test]
fn the_figures_follow_the_ranks_and_the_hold_out_teaches_nothing() {
    // In the hold-out the repaired method is never the faulty one, and no other library says so.
    let faults = |library, split, shift| (0..4).map(move |at| fault(library, split, at, (at + shift) % 4));
    let development = || faults("a", Split::Development, 0).chain(faults("b", Split::Development, 0));
    let held = (0..5).flat_map(|_| faults("held", Split::HoldOut, 1));
    let faults = Faults::new(development().chain(held).collect()).unwrap();
    let evaluation = faults.evaluate(&|| {}).unwrap();
    let firsts = |figures: &Figures| figures.method.iter().map(|row| row.top[0]).collect::<Vec<_>>();
    // Coverage alone ties all four, which under the worst rank is never first.
    assert_eq!(firsts(&evaluation.development), [0, 0, 8, 8, 8, 0, 8, 8, 8, 8]);
    assert_eq!(firsts(evaluation.hold_out.as_ref().unwrap()), [0; 10]);
    let ochiai = &evaluation.development.method[0];
    assert_eq!((ochiai.mfr, ochiai.exam, ochiai.ours_better, ochiai.p_value), (4.0, 2.5 / 20.0, 8, 2.0 / 256.0));

    let bytes = |faults: Faults| faults.train(&|| {}).unwrap().0.0.encode(features::names()).unwrap();
    assert_eq!(bytes(faults), bytes(Faults::new(development().collect()).unwrap()));
}

#[test]
fn a_ranker_never_sees_the_library_that_it_is_scored_on() {
    // Only `b` has anything to learn from, so its own faults must be left tied.
    let blank = |at| fault("a", Split::Development, 9, at);
    let faults =
        Faults::new((0..4).map(blank).chain((0..4).map(|at| fault("b", Split::Development, at, at))).collect());
    let rank = |case: &Case, ranker: &Ranker| Ok(case.by_ranker(ranker, Level::Method)?.first());
    let ranks = faults.unwrap().unseen((Learner::RankSvm(1.0), FeatureSet::Trapt, Level::Method), |_| true, rank);
    assert_eq!(ranks.unwrap(), [4.0; 8]);
}

#[test]
fn a_learner_leads_only_by_more_than_the_standard_error() {
    assert!(leads(&[1.0, 1.0, 1.0, 0.5], &[0.5; 4]));
    assert!(!leads(&[1.0, 1.0, 0.1, 0.1], &[0.5; 4]));
    assert!(!leads(&[0.5; 4], &[0.5; 4]));
}
